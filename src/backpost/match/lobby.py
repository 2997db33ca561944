"""The lobby's rules: the length of the match, and the mutators that the stream gives away.

The game sends a rule only where it differs from Soccar's. It never sends gravity, game speed,
demolition rules or respawn time.
"""

import math

import numpy as np

from backpost.arrays import Bools
from backpost.match.actors import Actors, Rows
from backpost.match.attributes import Attribute
from backpost.match.ball import BallState
from backpost.match.drivers import Drivers
from backpost.match.timeline import ENDLESS_CLOCK_S, Timeline

Mutators = dict[str, bool | int | float]

# Each of these is a mutator's name, its attribute, and the value in an ordinary match.
_OF_THE_MATCH = (
    ("max_score", Attribute.MAX_SCORE, 0),
    ("ball_size", Attribute.BALL_SCALE, 1.0),
    ("ball_gravity", Attribute.BALL_GRAVITY_SCALE, 1.0),
    ("ball_max_speed", Attribute.BALL_SPEED_SCALE, 1.0),
    ("ball_bounciness", Attribute.BALL_BOUNCE_SCALE, 1.0),
    ("ball_car_bounce", Attribute.BALL_CAR_BOUNCE, 0.0),
)
_OF_THE_CARS = (
    ("car_size", Attribute.CAR_SCALE, 1.0),
    ("car_max_speed", Attribute.CAR_SPEED_SCALE, 1.0),
    ("unlimited_jumps", Attribute.UNLIMITED_JUMPS, False),
    ("unlimited_dodge_time", Attribute.UNLIMITED_DODGE_TIME, False),
)
_OF_THE_BOOST = (
    ("unlimited_boost", Attribute.UNLIMITED_BOOST, False),
    ("no_boost", Attribute.NO_BOOST, False),
    ("boost_recharge", Attribute.BOOST_RECHARGE, 0.0),
    ("boost_strength", Attribute.BOOST_STRENGTH, 1.0),
)
_BALL_TYPES = {
    "CubeBall": "cube_ball",
    "Ball_BasketBall_Mutator": "basketball",
    "Ball_Beachball": "beach_ball",
}
# What each mode's own playlists send, which is therefore no mutator there.
_PART_OF_THE_MODE: dict[str | None, Mutators] = {
    "Snow Day": {"ball_bounciness": 0.25},
    "Dropshot": {"boost_recharge": 0.1},
    "Heatseeker": {"unlimited_boost": True, "max_score": 7},
    "Gridiron": {"ball_bounciness": 0.25, "boost_recharge": 0.17, "no_boost": True},
    "Knockout": {"boost_recharge": 0.32, "unlimited_time": True},
}


def read_length(actors: Actors, timeline: Timeline) -> int | None:
    """Return the length of regulation time in seconds, or None if it is unlimited or unknown."""
    stated = actors.last(Attribute.GAME_TIME)
    if timeline.regulation_s and stated and 0 < stated <= ENDLESS_CLOCK_S:
        return int(stated)
    return timeline.regulation_s or None


def read_mutators(
    drivers: Drivers, timeline: Timeline, in_play: Bools, ball: BallState, mode: str | None
) -> Mutators | None:
    """Return the rules that are not the mode's own, or None if there are no frames to tell."""
    actors = drivers.actors
    if not actors.frame_count:
        return None
    sent = [(name, actors.last(attribute), usual) for name, attribute, usual in _OF_THE_MATCH]
    for name, attribute, usual in _OF_THE_CARS:
        sent.append((name, _mostly(drivers, actors.rows(attribute), in_play, usual), usual))
    for name, attribute, usual in _OF_THE_BOOST:
        rows = drivers.component_rows(attribute, "Boost")
        sent.append((name, _mostly(drivers, rows, in_play, usual), usual))
    mutators: Mutators = {}
    for name, value, usual in sent:
        if value is not None and math.isfinite(value) and round(value, 2) != usual:
            mutators[name] = type(usual)(round(value, 2))
    for kind in sorted(ball.kinds):
        if ball_type := _BALL_TYPES.get(kind.rpartition(".")[2]):
            mutators[ball_type] = True
    if ball.several:
        mutators["several_balls"] = True
    if timeline.regulation_s is None and actors.last(Attribute.CLOCK) is not None:
        mutators["unlimited_time"] = True
    own = _PART_OF_THE_MODE.get(mode, {})
    return {name: value for name, value in mutators.items() if own.get(name) != value}


def _mostly(drivers: Drivers, rows: Rows, in_play: Bools, usual: float) -> float | None:
    """Return the cars' median value in play, since power-ups and podiums change it briefly."""
    if not len(rows) or not in_play.any():
        return None
    return float(np.median(drivers.held(rows, usual, np.float32)[in_play]))
