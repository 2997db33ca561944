"""The network's inputs at chosen frames. None reads a later frame.

Each team is described from its own side, so that it attacks +y, and the pitch is mirrored to put
the ball at +x. Vectors have xyz as their first axis here, and the ball's are (xyz, team, moment).
Every input is scaled to about -1 to 1. The weights must be fitted again after any change.
"""

from typing import NamedTuple

import numpy as np

from backpost.analysis.value.flight import FLIGHT_TIMES_S, Flight, predict_flight
from backpost.arrays import Array, Bools, Floats, Ints, pick
from backpost.match.arena import GOAL_HALF_WIDTH_UU, STANDARD
from backpost.match.model import Match
from backpost.match.tracks import rotation_at

HORIZON_S = 10
BALL_X, BALL_Y, BALL_Y_SPEED = 0, 1, 4  # their places among the ball's inputs
TEAM_SIZE = slice(-3, -1)  # the place of two more: whether it is a 1v1, and whether a 3v3
_PITCH_UU = np.array([4096, 5120, 1000], np.float32)
_TOP_SPEED_UUPS = 2300.0
_LARGEST_UU = 7000.0  # a place or a speed past this is damage
_LONGEST_SILENCE_S = 0.3
_USUAL_BOOST = 45.0  # for replays from before 2016, which record none
_LARGEST_FITTED_TEAM = 3
_PATH_STEPS = (3, 6, 10, 15)
# A rough model of a car that goes for the ball. The network learns how far to trust it.
_REACH_UU = 160.0
_THROTTLE_UUPS2, _BOOST_UUPS2 = 900.0, 700.0
_CLIMB_UUPS = 450.0
_LATE_UUPS = 1200.0
_NEVER_S = 6.0


class Features(NamedTuple):
    """What the network reads. A team's cars are in order of their distance from the ball."""

    ball: Array  # (team, moment, input)
    cars: Array  # (slot, team, moment, input); the first input is 0 in an empty slot, and else 1
    toucher: Array  # (slot, team, moment, 1): 1 for the car that is about to touch the ball


def read_features(match: Match, frames: Ints, touchers: Ints, mirrored: Bools) -> Features:
    """Describe the play at each frame.

    Args:
        touchers: For each frame, the player who is about to touch the ball, or -1.
        mirrored: For each frame, whether to turn x round.
    """
    position, velocity = ball_at(match, frames)
    flip = np.ones((3, 2, len(frames)), np.float32)
    flip[0, :, mirrored] = flip[1, 1] = -1
    flight = predict_flight(position, velocity)
    path = flight.position[:, :, None] * flip[:, None]
    place = _finite(match.car_positions_at(frames))
    player, present = _fill_slots(match, frames, _norm(place - position[:, None]))
    ball_velocity = velocity[:, None] * flip
    cars = _car_inputs(match, frames, player, present, place, flip, path, ball_velocity)
    ball = _ball_inputs(match, frames, present, flight, path, ball_velocity)
    return Features(
        np.moveaxis(np.array(ball, np.float32), 0, -1),
        np.moveaxis(np.array(cars, np.float32), 0, -1),
        ((player == touchers) & present)[..., None],
    )


def ball_at(match: Match, frames: Ints) -> tuple[Floats, Floats]:
    """Return the ball's position and velocity as (xyz, moment), moved on from its last update."""
    ball, time_s = match.ball, match.timeline.time_s
    age_s = np.minimum(time_s[frames] - time_s[ball.last_update[frames]], _LONGEST_SILENCE_S)
    velocity = _finite(pick(ball.velocity, frames))
    return _finite(pick(ball.position, frames)) + velocity * age_s.astype(np.float32), velocity


def _finite(vectors: Floats) -> Floats:
    """Put the last axis first, and replace what is unknown or damaged with zero."""
    axes = np.ascontiguousarray(np.moveaxis(vectors, -1, 0))
    return np.where(np.abs(axes) < _LARGEST_UU, axes, 0)


def _norm(vectors: Floats) -> Floats:
    return np.sqrt(_dot(vectors, vectors))


def _unit(vectors: Floats) -> Floats:
    return vectors / (_norm(vectors) + 1)


def _dot(first: Floats, second: Floats) -> Floats:
    products: Floats = np.add.reduce(first * second)
    return products


def _to_goal(place: Floats, end: int) -> Floats:
    """Return the offset along the floor to the middle of the goal at +y (1) or at -y (-1)."""
    return np.array([-place[0], end * STANDARD.half_length_uu - place[1]])


def _fill_slots(match: Match, frames: Ints, distance: Floats) -> tuple[Ints, Bools]:
    """Return the player in each (slot, team, moment), and whether the slot holds a car."""
    driving = match.cars.present[:, frames]
    slots = int(match.cars_on_field[:, frames].max(initial=1))
    belongs = (match.side[:, None] == np.arange(2))[..., None] & driving[:, None]
    player = np.where(belongs, distance[:, None], np.inf).argsort(axis=0, kind="stable")[:slots]
    return player, np.take_along_axis(belongs, player, axis=0)


def _ball_inputs(
    match: Match, frames: Ints, present: Bools, flight: Flight, path: Floats, velocity: Floats
) -> list[Array]:
    timeline, place, speed = match.timeline, path[:, 0], _norm(velocity)
    scale = _PITCH_UU[:, None, None]
    inputs = [*(place / scale), *(velocity / 1500), speed / _TOP_SPEED_UUPS, speed == 0]
    for step in _PATH_STEPS:
        inputs += [*(path[:, step] / scale)]
    for end, miss_uu in ((1, flight.miss_uu), (-1, flight.miss_uu[::-1])):
        x, y = offset = _to_goal(place, end)
        depth = np.maximum(y * end, 1)
        posts = [np.arctan2(x + side * GOAL_HALF_WIDTH_UU, depth) for side in (1, -1)]
        going_in = (path[1, -1] * end > 0) * np.isfinite(flight.goal_s)
        inputs += [
            np.exp(-_norm(offset) / 2000) * 2,
            posts[0] - posts[1],
            _dot(_unit(offset), velocity[:2]) / 1500,
            going_in,
            going_in * 2 * np.exp(-flight.goal_s),
            1 - np.tanh(miss_uu / 500),
            np.exp(-_norm(_to_goal(path, end)).min(axis=0) / 1500) * 2,
        ]
    hit = match.ball_state.last_hit_team[frames] == np.arange(2)[:, None]
    cars = np.minimum(present.sum(axis=0), _LARGEST_FITTED_TEAM)
    size = cars.max(axis=0)
    counting_down = ~timeline.overtime[frames] & (timeline.regulation_s is not None)
    ending = counting_down * np.clip(1 - timeline.clock_s[frames] / HORIZON_S, 0, 1)
    shared = [np.broadcast_to(row, speed.shape) for row in (size <= 1, size == 3, ending)]
    return [*inputs, hit, hit[::-1], size - cars, size - cars[::-1], *shared]


def _car_inputs(
    match: Match,
    frames: Ints,
    player: Ints,
    present: Bools,
    places: Floats,
    flip: Floats,
    path: Floats,
    ball_velocity: Floats,
) -> list[Array]:
    """Return the inputs of each car, as arrays of (slot, team, moment)."""
    flip, ball, ball_velocity = flip[:, None], path[:, :1], ball_velocity[:, None]
    place = places.reshape(3, -1).take(player * len(frames) + np.arange(len(frames)), 1) * flip
    velocity = _finite(pick(match.cars.velocity, player, frames)) * flip
    x, y, z, w = _finite(rotation_at(match.cars, player, frames))
    facing = np.array([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)]) * flip
    boost = np.nan_to_num(match.boost.level[player, frames], nan=_USUAL_BOOST).clip(0, 100) / 100
    offset = ball - place
    distance, toward = _norm(offset), _unit(offset)
    arrival_s, meeting = _arrival(place, velocity, boost, path)
    arrival_s = np.where(present, arrival_s, _NEVER_S)
    first_s = arrival_s.min(axis=0)
    approach = _unit(meeting[:2] - place[:2])
    home = _to_goal(place, -1)
    shot_line = _unit(_to_goal(ball, -1))
    scale = _PITCH_UU[:, None, None, None]
    return [
        present,
        *(place / scale),
        *(velocity / 1500),
        *facing,
        1 - 2 * (x * x + y * y),  # 1 when the roof is up
        _norm(velocity) / _TOP_SPEED_UUPS,
        np.tanh(place[2] / 100),
        np.sqrt(boost) * 2 - 1,
        match.inputs.boosting[player, frames],
        match.inputs.dodging[player, frames],
        *np.tanh(offset / 2500),
        *toward,
        *((ball_velocity - velocity) / 2000),
        distance / 4000,
        np.exp(-distance / 500) * 2,
        _dot(toward, velocity) / 1500,
        _dot(toward, velocity - ball_velocity) / 2000,
        _dot(toward, facing),
        arrival_s / 2 - 1,
        np.exp(-arrival_s) * 2,
        np.tanh(first_s[::-1] - arrival_s),
        np.tanh(arrival_s - first_s),
        *(meeting / scale),
        _dot(approach, _unit(_to_goal(meeting, 1))),
        _dot(approach, _unit(_to_goal(meeting, -1))),
        np.exp(-_norm(home) / 2000) * 2,
        _dot(_unit(home), velocity[:2]) / 1500,
        np.tanh((_norm(_to_goal(meeting, -1)) - _norm(home)) / 1500),
        np.tanh(np.abs(offset[0] * shot_line[1] - offset[1] * shot_line[0]) / 1000),
    ]


def _arrival(place: Floats, velocity: Floats, boost: Floats, path: Floats) -> tuple[Floats, Floats]:
    """Estimate how soon each car could meet the ball on its path, and where."""
    time_s = FLIGHT_TIMES_S[:, None, None, None]
    x, y, z = path[:, :, None] - place[:, None]
    distance = np.sqrt(x * x + y * y) + 1
    along = (x * velocity[0] + y * velocity[1]) / distance
    gain = (_THROTTLE_UUPS2 + _BOOST_UUPS2 * np.minimum(boost * 3, 1)) / 2
    covered = np.minimum(along + gain * time_s, _TOP_SPEED_UUPS) * time_s
    short = np.maximum(distance - covered, z - _CLIMB_UUPS * time_s) - _REACH_UU
    needed_s = time_s + np.maximum(short, 0) / _LATE_UUPS
    step = needed_s.argmin(axis=0)
    cell = np.arange(path[0, 0].size).reshape(path.shape[2:])
    meeting = path.reshape(3, -1).take(step * cell.size + cell, axis=1)
    return np.minimum(needed_s.min(axis=0), _NEVER_S), meeting
