"""The ball: which actor it is, who last hit it, and who carries it in modes that allow that."""

from dataclasses import dataclass

import numpy as np

from backpost.arrays import Ints, differs_from_previous, short_repr
from backpost.match.actors import NOBODY, Actors, Rows
from backpost.match.attributes import Attribute
from backpost.match.drivers import Drivers, spans
from backpost.match.tracks import Bodies, Track

_NOT_THE_BALL = (
    "BallComponent_KeepUp",
    "Ball_Trajectory",
    "Ball_Fire_Obstacle",
    "Ball_RingSpawner",
)
_SECOND_BALL_SHARE = 0.1  # of the main ball's updates; some files hold an idle twin
_BALL_POWER_UPS = ("BallSpring", "BallLasso", "BallFreeze", "Batarang")
_CARRIED_ABOVE_UU = 110.0


@dataclass(frozen=True, eq=False, repr=False)
class BallState:
    """What is known of the ball besides its motion, such as which team last hit it."""

    last_hit_team: Ints  # at each frame: 0, 1, or -1 before this ball's first touch
    carrier: Ints  # at each frame: the player to whose car it is stuck, or -1
    power_ups: tuple[tuple[int, int], ...]  # (frame, player): used on the ball from afar
    kinds: frozenset[str]
    several: bool
    scale: float
    gravity_scale: float

    __repr__ = short_repr


def read_ball(drivers: Drivers, bodies: Bodies, cars: Track) -> tuple[Track, BallState]:
    """Return the ball's track and state. A match has a new ball actor for each kickoff."""
    actors = drivers.actors
    count = actors.frame_count
    rows = bodies.rows
    updates = np.bincount(rows.life + 1, minlength=len(actors.kind) + 1)[1:]
    balls = np.flatnonzero(actors.of_kind(*filter(_is_ball, actors.kinds.values())) & (updates > 0))
    ball = np.full(count, NOBODY)
    # Where two live at once, the busier is followed.
    for life in balls[np.argsort(updates[balls], kind="stable")].tolist():
        ball[actors.start[life] : actors.end[life]] = life
    new_ball = np.flatnonzero(differs_from_previous(ball))

    def of_the_ball(sent: Rows) -> Ints:
        return np.flatnonzero((ball.take(sent.frame) == sent.life) & (sent.life != NOBODY))

    def in_force(sent: Rows, index: Ints) -> Ints:
        return np.repeat(*spans(count, new_ball, index, sent.frame[index]))

    followed = of_the_ball(rows)
    hits = actors.rows(Attribute.HIT_TEAM)
    last_hit = in_force(hits, of_the_ball(hits))
    hit_team = np.append(np.where(hits.value < 2, hits.value, NOBODY), NOBODY)[last_hit]
    carrier = _carrier(drivers, balls)
    track = bodies.track(in_force(rows, followed))
    _follow_carrier(track, cars, carrier)
    state = BallState(
        last_hit_team=hit_team,
        carrier=carrier,
        power_ups=_power_ups(drivers),
        kinds=frozenset(actors.kinds.get(int(kind), "") for kind in actors.kind[balls]),
        several=bool(updates[balls].sum() > (1 + _SECOND_BALL_SHARE) * len(followed)),
        scale=_mutator(actors, Attribute.BALL_SCALE),
        gravity_scale=_mutator(actors, Attribute.BALL_GRAVITY_SCALE),
    )
    return track, state


def _carrier(drivers: Drivers, balls: Ints) -> Ints:
    carrier = np.full(drivers.shape[1], NOBODY)
    if len(welds := drivers.actors.links(Attribute.WELDED_TO)):
        holds = Rows(welds.frame, welds.life, np.isin(welds.values, balls), [])
        player, frame = np.nonzero(drivers.held(holds, 0, bool))
        carrier[frame] = player
    return carrier


def _follow_carrier(ball: Track, cars: Track, carrier: Ints) -> None:
    """Move a carried ball with its car, since the ball sends nothing while it is carried."""
    frame = np.flatnonzero(carrier != NOBODY)
    frame = frame[cars.present[carrier[frame], frame] & ball.present[frame]]
    ball.position[frame] = cars.position[carrier[frame], frame] + (0, 0, _CARRIED_ABOVE_UU)
    ball.velocity[frame] = cars.velocity[carrier[frame], frame]
    ball.updated[frame] = cars.updated[carrier[frame], frame]


def _power_ups(drivers: Drivers) -> tuple[tuple[int, int], ...]:
    rows = drivers.component_rows(Attribute.COMPONENT_ACTIVE, *_BALL_POWER_UPS, changes=True)
    rows = rows.where(rows.value % 2 == 1)
    used = zip(rows.frame.tolist(), drivers.player_of_life[rows.life].tolist(), strict=True)
    return tuple((frame, player) for frame, player in used if player != NOBODY)


def _mutator(actors: Actors, attribute: Attribute) -> float:
    value = actors.last(attribute)
    return float(value) if value is not None and 0 < value < 100 else 1.0


def _is_ball(name: str) -> bool:
    return name.startswith("Archetypes.Ball.") and not name.endswith(_NOT_THE_BALL)
