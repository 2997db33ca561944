"""The frames table: a row for each player in each frame, with the ball beside them."""

import numpy as np

from backpost.arrays import Array, Bools
from backpost.library.export.chunks import Chunk, Coded
from backpost.match.timeline import Phase
from backpost.replay import Replay
from backpost.report.columns import (
    FLAG,
    INTEGER,
    MATCH_ID,
    NUMBER,
    TEXT,
    Column,
    vector,
)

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
)


def frame_chunk(match_id: str, replay: Replay) -> Chunk:
    match = replay.match
    timeline, cars, ball, inputs = match.timeline, match.cars, match.ball, match.inputs
    frames, players = len(timeline), len(match.players)
    frame, player = np.divmod(np.arange(frames * players, dtype=np.int32), max(players, 1))

    def by_frame(values: Array, digits: int = 2, known: Bools | None = None) -> Coded:
        column = _coded(values, digits, known)
        return Coded(column.values, column.index[frame])

    def by_car(values: Array, digits: int = 2, known: Bools = cars.present) -> Coded:
        return _coded(values.T.ravel(), digits, known.T.ravel())

    def control(name: str) -> Coded:
        return by_car(getattr(inputs, name), known=cars.present & (name not in inputs.unrecorded))

    phases = [phase.name.lower() if timeline.has_phases else None for phase in Phase]
    always = np.ones_like(cars.present)
    columns = {
        "match_id": Coded([match_id], np.zeros_like(frame)),
        "frame": Coded(list(range(frames)), frame),
        "time_s": by_frame(timeline.time_s, 4),
        "clock_s": by_frame(timeline.clock_s, known=timeline.clock_s >= 0),
        "overtime": by_frame(timeline.overtime),
        "phase": Coded(phases, timeline.phase[frame]),
        "player_id": Coded([p.id for p in match.players], player),
        "team": Coded([p.team for p in match.players], player),
        "on_field": by_car(cars.present, known=always),
        "updated": by_car(cars.updated),
        "heading_rad": by_car(cars.heading, 4),
        "boost_pct": by_car(match.boost.level),
        **{name: control(name) for name in ("throttle", "steer", *_BUTTONS)},
        "ping_ms": by_car(match.ping_ms, known=always),
        "ball_updated": by_frame(ball.updated, known=ball.present),
    }
    for index, axis in enumerate("xyz"):
        columns |= {
            f"{axis}_uu": by_car(cars.position[..., index]),
            f"v{axis}_uups": by_car(cars.velocity[..., index]),
            f"spin_{axis}_radps": by_car(cars.spin[..., index], 4),
            f"ball_{axis}_uu": by_frame(ball.position[:, index]),
            f"ball_v{axis}_uups": by_frame(ball.velocity[:, index]),
        }
    for index, part in enumerate("xyzw"):
        columns[f"rotation_{part}"] = by_car(cars.rotation[..., index], 4)
    return [columns[column.name] for column in FRAMES]


def _coded(values: Array, digits: int, known: Bools | None) -> Coded:
    """`digits` is the precision that the file stores; float32 would print noise beyond it."""
    known = np.ones(len(values), bool) if known is None else known
    if values.dtype.kind == "f":
        known = known & np.isfinite(values)
        values = values.astype(np.float64).round(digits) + 0.0  # -0.0 becomes 0.0
    distinct, places = np.unique(values[known], return_inverse=True)
    index = np.full(len(values), len(distinct), np.int32)
    index[known] = places
    return Coded([*distinct.tolist(), None], index)
