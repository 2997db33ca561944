"""Where the ball would go if nobody touched it: a rough path, with no spin and no curved walls."""

from typing import NamedTuple

import numpy as np

from backpost.arrays import Floats
from backpost.match.arena import BALL_RADIUS_UU, GOAL_HALF_WIDTH_UU, GOAL_HEIGHT_UU, STANDARD

_STEP_S = 0.2
FLIGHT_TIMES_S = np.arange(16, dtype=np.float32) * np.float32(_STEP_S)
# The game's own sizes. Each is the farthest that the ball's centre can go.
_SIDE_UU = STANDARD.half_width_uu - BALL_RADIUS_UU
_END_UU = STANDARD.half_length_uu - BALL_RADIUS_UU
_CEILING_UU = 2044.0 - BALL_RADIUS_UU
_CORNER_UU = 8064.0 - BALL_RADIUS_UU * 2**0.5  # |x| + |y|
_POST_UU = GOAL_HALF_WIDTH_UU - BALL_RADIUS_UU
_CROSSBAR_UU = GOAL_HEIGHT_UU - BALL_RADIUS_UU
_GRAVITY_UUPS2 = 650.0
_BOUNCE = 0.6  # the share of the speed into a surface that comes back
_DRAG_PER_S = 0.03


class Flight(NamedTuple):
    """The ball's path from each of several moments."""

    position: Floats  # (xyz, step, moment), at `FLIGHT_TIMES_S`
    goal_s: Floats  # (moment,): when it enters a goal, or infinity
    miss_uu: Floats  # (end, moment): how far outside the posts it meets the +y and the -y wall


def predict_flight(position: Floats, velocity: Floats) -> Flight:
    """Follow the ball for three seconds from these states, which are (xyz, moment)."""
    place, speed = position.copy(), velocity.copy()
    path = [position]
    goal_s = np.full(place.shape[1], np.inf, np.float32)
    miss_uu = np.full((2, place.shape[1]), np.inf, np.float32)
    for time_s in FLIGHT_TIMES_S[1:].tolist():
        speed[2] -= _GRAVITY_UUPS2 * _STEP_S / 2
        place = place + speed * _STEP_S
        speed[2] -= _GRAVITY_UUPS2 * _STEP_S / 2
        speed *= 1 - _DRAG_PER_S * _STEP_S
        # The end wall is judged where the ball met it, which is part of a step back.
        past_uu = np.abs(place[1]) - _END_UU
        at_wall = (past_uu > 0) & (place[1] * speed[1] > 0) & np.isinf(goal_s)
        ago_s = np.clip(past_uu / np.maximum(np.abs(speed[1]), 1), 0, _STEP_S)
        x, _, z = place - speed * ago_s
        outside_uu = np.maximum(np.abs(x) - _POST_UU, z - _CROSSBAR_UU)
        ends = np.stack([place[1] > 0, place[1] < 0])
        miss_uu = np.where(at_wall & ends & np.isinf(miss_uu), outside_uu, miss_uu)
        goal_s = np.where(at_wall & (outside_uu < 0), time_s - ago_s, goal_s)
        scored = np.isfinite(goal_s)
        _bounce(place[1], speed[1], -_END_UU, _END_UU, np.where(scored, 0, np.float32(1)))
        _bounce(place[0], speed[0], -_SIDE_UU, _SIDE_UU)
        _bounce(place[2], speed[2], BALL_RADIUS_UU, _CEILING_UU)
        _bounce_off_corner(place[:2], speed[:2])
        speed *= ~scored
        path.append(place)
    return Flight(np.stack(path, axis=1), goal_s, miss_uu)


def _bounce(place: Floats, speed: Floats, low: float, high: float, solid: Floats | int = 1) -> None:
    past = (place - np.minimum(np.maximum(place, low), high)) * solid
    place -= (1 + _BOUNCE) * past
    speed[past * speed > 0] *= -_BOUNCE


def _bounce_off_corner(place: Floats, speed: Floats) -> None:
    outward = np.sign(place)
    past = np.maximum(np.abs(place).sum(axis=0) - _CORNER_UU, 0)
    into = np.maximum((speed * outward).sum(axis=0), 0) * (past > 0)
    place -= (1 + _BOUNCE) / 2 * past * outward
    speed -= (1 + _BOUNCE) / 2 * into * outward
