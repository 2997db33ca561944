"""Where the ball would go if nobody touched it: a rough path, with no spin and no curved walls."""

from typing import NamedTuple

import numpy as np

from backpost.arrays import Floats, dot
from backpost.match.arena import (
    BALL_RADIUS_UU,
    CEILING_UU,
    CORNER_UU,
    GOAL_HALF_WIDTH_UU,
    GOAL_HEIGHT_UU,
    GRAVITY_UUPS2,
    STANDARD,
)

_STEP_S = 0.2
FLIGHT_TIMES_S = np.arange(16, dtype=np.float32) * np.float32(_STEP_S)
# The game's own sizes. Each is the farthest that the ball's centre can go.
_SIDE_UU = STANDARD.half_width_uu - BALL_RADIUS_UU
_END_UU = STANDARD.half_length_uu - BALL_RADIUS_UU
_CEILING_UU = CEILING_UU - BALL_RADIUS_UU
_CORNER_UU = CORNER_UU - BALL_RADIUS_UU * 2**0.5  # |x| + |y|
_POST_UU = GOAL_HALF_WIDTH_UU - BALL_RADIUS_UU
_CROSSBAR_UU = GOAL_HEIGHT_UU - BALL_RADIUS_UU
_WALLS_UU = np.array(
    [(-_SIDE_UU, -_END_UU, BALL_RADIUS_UU), (_SIDE_UU, _END_UU, _CEILING_UU)], np.float32
)[..., None]
_BOUNCE = 0.6  # the share of the speed into a surface that comes back
_DRAG_PER_S = 0.03


class Flight(NamedTuple):
    """The ball's path from each of several moments."""

    position: Floats  # (xyz, step, moment), at `FLIGHT_TIMES_S`
    goal_s: Floats  # (moment,): when it enters a goal, or infinity
    miss_uu: Floats  # (end, moment): how far outside the posts it meets the +y and the -y wall


def predict_flight(position: Floats, velocity: Floats) -> Flight:
    """Follow the ball for three seconds from these states, which are (xyz, moment)."""
    place, speed, count = position.copy(), velocity.copy(), position.shape[1]
    path = np.empty((3, len(FLIGHT_TIMES_S), count), np.float32)
    path[:, 0] = position
    goal_s = np.full(count, np.inf, np.float32)
    miss_uu = np.full((2, count), np.inf, np.float32)
    # Each ball has its own walls, so that an end wall can open for one that scores.
    low, high = _WALLS_UU.repeat(count, axis=-1)
    for step, time_s in enumerate(FLIGHT_TIMES_S[1:].tolist(), start=1):
        speed[2] -= GRAVITY_UUPS2 * _STEP_S / 2
        place += speed * _STEP_S
        speed[2] -= GRAVITY_UUPS2 * _STEP_S / 2
        speed *= 1 - _DRAG_PER_S * _STEP_S
        (at_wall,) = ((np.abs(place[1]) > high[1]) & (place[1] * speed[1] > 0)).nonzero()
        ago_s, outside_uu = _meet_end_wall(place.take(at_wall, 1), speed.take(at_wall, 1))
        end = (place[1, at_wall] < 0).astype(np.intp)
        missed_uu = miss_uu[end, at_wall]
        miss_uu[end, at_wall] = np.where(np.isinf(missed_uu), outside_uu, missed_uu)
        scored = at_wall[outside_uu < 0]
        goal_s[scored] = time_s - ago_s[outside_uu < 0]
        low[1, scored], high[1, scored] = -np.inf, np.inf
        _bounce(place, speed, low, high)
        _bounce_off_corner(place[:2], speed[:2])
        speed *= np.isinf(goal_s)
        path[:, step] = place
    return Flight(path, goal_s, miss_uu)


def _meet_end_wall(place: Floats, speed: Floats) -> tuple[Floats, Floats]:
    """Return how long ago balls beyond an end wall met it, and how far outside the goal."""
    past_uu = np.abs(place[1]) - _END_UU
    ago_s = np.minimum(past_uu / np.maximum(np.abs(speed[1]), 1), _STEP_S)
    met = place - speed * ago_s
    return ago_s, np.maximum(np.abs(met[0]) - _POST_UU, met[2] - _CROSSBAR_UU)


def _bounce(place: Floats, speed: Floats, low: Floats, high: Floats) -> None:
    past = place - np.minimum(np.maximum(place, low), high)
    place -= (1 + _BOUNCE) * past
    speed[past * speed > 0] *= -_BOUNCE


def _bounce_off_corner(place: Floats, speed: Floats) -> None:
    outward = np.sign(place)
    past = np.maximum(dot(place.T, outward.T) - _CORNER_UU, 0)
    into = np.maximum(dot(speed.T, outward.T), 0) * (past > 0)
    place -= (1 + _BOUNCE) / 2 * past * outward
    speed -= (1 + _BOUNCE) / 2 * into * outward
