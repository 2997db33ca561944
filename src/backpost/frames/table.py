"""The frames table: a row for each player in each frame, with the ball beside them."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from backpost.arrays import Array, Bools, Ints
from backpost.decode.container import MAX_FRAMES
from backpost.frames.states import States, even_times, resampled, turned
from backpost.match.model import Match
from backpost.match.timeline import Phase
from backpost.tables.chunks import Chunk, Coded
from backpost.tables.columns import (
    FLAG,
    INTEGER,
    MATCH_ID,
    NUMBER,
    TEXT,
    Column,
    ExportError,
    vector,
)

Attacking = Literal["blue", "orange", "each"]

_HIGHEST_RATE_HZ = 120  # the game's own physics
_BUTTONS = {
    "handbrake": "Powerslide or air roll is held",
    "boosting": "Boost is firing",
    "jumping": "A jump is under way",
    "double_jumping": "A second jump is under way",
    "dodging": "A dodge is under way",
    "ball_cam": "The camera follows the ball",
}

# Users' scripts rely on these names and places: add new columns at the end.
FRAMES = (
    MATCH_ID,
    Column("frame", INTEGER, "From 0, about 30 a second"),
    Column("time_s", NUMBER, "Since the match's first frame, with goal replays cut out"),
    Column("clock_s", INTEGER, "The game clock: down in regulation, up in overtime"),
    Column("overtime", FLAG, "In overtime"),
    Column("phase", TEXT, "countdown, live, post_goal or other"),
    Column("player_id", TEXT, "As in the players table"),
    Column("team", TEXT, "blue or orange"),
    Column("on_field", FLAG, "The player has a car. If not, its columns are unknown"),
    Column("updated", FLAG, "The car's state is new in this frame, not carried forward"),
    *vector("{}_uu", "The car's {}"),
    *vector("v{}_uups", "Its velocity along {}"),
    *vector("spin_{}_radps", "Its spin about {}"),
    Column("heading_rad", NUMBER, "Its yaw from +x towards +y, between -pi and pi"),
    Column("boost_pct", NUMBER, "The amount in the tank"),
    Column("throttle", INTEGER, "0 is reverse, 128 neutral and 255 full"),
    Column("steer", INTEGER, "0 is left, 128 straight and 255 right"),
    *(Column(name, FLAG, meaning) for name, meaning in _BUTTONS.items()),
    Column("ping_ms", NUMBER, "The player's ping"),
    Column("ball_updated", FLAG, "The ball's state is new in this frame"),
    *vector("ball_{}_uu", "The ball's {}"),
    *vector("ball_v{}_uups", "Its velocity along {}"),
    *(
        Column(f"rotation_{part}", NUMBER, f"The {part} of the car's orientation, a quaternion")
        for part in "xyzw"
    ),
    Column("turned", FLAG, "The row is turned by half a circle, so that orange attacks +y"),
)


@dataclass(frozen=True)
class FrameOptions:
    """How many rows a second the table has, and who attacks +y in it. See `Replay.frames`."""

    rate_hz: float | None = None
    attacking: Attacking = "blue"

    def __post_init__(self) -> None:
        rate = self.rate_hz
        if rate is not None and (isinstance(rate, str) or not 0 < rate <= _HIGHEST_RATE_HZ):
            raise ExportError(
                f"{rate!r} is not a usable rate. Give the samples a second, as a number above 0 "
                f"and up to {_HIGHEST_RATE_HZ}."
            )
        if self.attacking not in get_args(Attacking):
            raise ExportError(f"{self.attacking!r} cannot attack +y. Choose blue, orange or each.")


def frame_chunk(match_id: str, match: Match, options: FrameOptions) -> Chunk:
    """Return the rows of a match that has frames, by time and then by player."""
    timeline, inputs = match.timeline, match.inputs
    times = timeline.time_s
    frames: Ints = np.arange(len(timeline))
    cars, ball = States.as_sent(match.cars), States.as_sent(match.ball)
    if options.rate_hz:
        if times[-1] * options.rate_hz > MAX_FRAMES:
            raise ExportError(
                f"Match {match_id} would have over {MAX_FRAMES:,} samples. Give a lower rate."
            )
        times, frames = even_times(timeline.time_s, options.rate_hz)
        cars, ball = (resampled(sent, timeline, times, frames) for sent in (cars, ball))
    is_turned = np.array([_is_turned(p.team, options.attacking) for p in match.players], bool)
    # The ball is worked out for each direction that is in use, and not for each player.
    directions, direction = np.unique(is_turned, return_inverse=True)
    cars, ball = turned(cars, is_turned), turned(ball, directions)
    players = len(match.players)
    sample, player = np.divmod(np.arange(len(times) * players, dtype=np.int32), max(players, 1))

    def by_time(values: Array, digits: int = 2, known: Bools | None = None) -> Coded:
        return _coded(values, digits, known).take(sample)

    def by_ball(values: Array) -> Coded:
        return _coded(values.ravel(), 2, None).take(direction[player] * len(times) + sample)

    def by_car(values: Array, digits: int = 2, known: Bools = cars.present) -> Coded:
        return _coded(values.T.ravel(), digits, known.T.ravel())

    def control(name: str) -> Coded:
        known = cars.present & (name not in inputs.unrecorded)
        return by_car(getattr(inputs, name)[:, frames], known=known)

    phases = [phase.name.lower() if timeline.has_phases else None for phase in Phase]
    always, clock_s = np.ones_like(cars.present), timeline.clock_s[frames]
    columns = {
        "match_id": Coded([match_id], np.zeros_like(sample)),
        "frame": Coded(frames.tolist(), sample),
        "time_s": by_time(times, 4),
        "clock_s": by_time(clock_s, known=clock_s >= 0),
        "overtime": by_time(timeline.overtime[frames]),
        "phase": Coded(phases, timeline.phase[frames[sample]]),
        "player_id": Coded([p.id for p in match.players], player),
        "team": Coded([p.team for p in match.players], player),
        "on_field": by_car(cars.present, known=always),
        "updated": by_car(cars.updated),
        "heading_rad": by_car(cars.heading, 4),
        "boost_pct": by_car(match.boost.level[:, frames]),
        **{name: control(name) for name in ("throttle", "steer", *_BUTTONS)},
        "ping_ms": by_car(match.ping_ms[:, frames], known=always),
        "ball_updated": by_time(ball.updated[0], known=ball.present[0]),
        "turned": Coded(is_turned.tolist(), player),
    }
    for index, axis in enumerate("xyz"):
        columns |= {
            f"{axis}_uu": by_car(cars.position[..., index]),
            f"v{axis}_uups": by_car(cars.velocity[..., index]),
            f"spin_{axis}_radps": by_car(cars.spin[..., index], 4),
            f"ball_{axis}_uu": by_ball(ball.position[..., index]),
            f"ball_v{axis}_uups": by_ball(ball.velocity[..., index]),
        }
    for index, part in enumerate("xyzw"):
        columns[f"rotation_{part}"] = by_car(cars.rotation[..., index], 4)
    return [columns[column.name] for column in FRAMES]


def _is_turned(team: str, attacking: Attacking) -> bool:
    return (team if attacking == "each" else attacking) == "orange"


def _coded(values: Array, digits: int, known: Bools | None) -> Coded:
    """Return the values as a column, in which those that are not `known` or finite are None.

    `digits` is the precision that the replay stores. A float32 would print noise beyond it.
    """
    known = np.ones(len(values), bool) if known is None else known
    if values.dtype.kind == "f":
        known = known & np.isfinite(values)
        values = values.astype(np.float64).round(digits) + 0.0  # -0.0 becomes 0.0
    distinct, places = np.unique(values[known], return_inverse=True)
    index = np.full(len(values), len(distinct), np.int32)
    index[known] = places
    return Coded([*distinct.tolist(), None], index)
