"""Demolitions, which the replay records, and bumps, which have to be inferred."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from backpost.analysis.declaration import Declaration, declare_inside
from backpost.analysis.touches import closest_approach
from backpost.analysis.view import Moment, Point, View, point
from backpost.arrays import Ints, dot, length, pick, pick_frames, where_true
from backpost.match.model import Match

_STALE_UU = 900.0  # how far two cars can part between updates
_LONGEST_GAP_S = 0.3  # between a car's updates; across a longer one a shove cannot be told
_PARKED_FRAMES = 3  # a parked car sends nothing, so it is taken to have stood there until then
_JOLTS_AT_ONCE = 4096  # each is set against every car, so this bounds memory


class BumpSettings(NamedTuple):
    reach_uu: float = 170.0  # between centres: two half-lengths and a margin
    shove_uups: float = 350.0  # the victim's change of velocity, away from the attacker
    closing_uups: float = 350.0  # the attacker's speed towards the victim
    merge_s: float = 0.5


@dataclass(frozen=True)
class Collision(Moment):
    """One car demolishing or bumping another. Both players are given by id."""

    attacker: str
    victim: str
    position_uu: Point | None  # the victim's


@dataclass(frozen=True)
class CollisionCounts:
    """How many demolitions, or bumps, one player inflicted and took."""

    inflicted: int | None = None
    taken: int | None = None


DEMO_FIGURES = declare_inside(
    inflicted=Declaration(
        "Demolitions",
        "Demolitions of others",
        "sum",
        better="more",
        average_digits=2,
        short="Demos",
    ),
    taken=Declaration("Demolished", "Times demolished", "sum", better="less", average_digits=2),
)
BUMP_FIGURES = declare_inside(
    inflicted=Declaration("Bumps", "Bumps of others, teammates included", "sum"),
    taken=Declaration("Bumped", "Times bumped", "sum"),
)


def list_demolitions(view: View) -> tuple[Collision, ...] | None:
    demolitions = view.match.demolitions
    if demolitions is None:
        return None
    return tuple(_collision(view, *event) for event in demolitions if view.counted[event.frame - 1])


def find_bumps(view: View, settings: BumpSettings) -> tuple[Collision, ...]:
    """Return each sudden change in a car's velocity that another car caused without wrecking it."""
    match, time_s = view.match, view.match.timeline.time_s
    cars = match.cars
    # Between updates a velocity is held, so the frame before an update has the previous one.
    shove = cars.velocity[:, 1:] - cars.velocity[:, :-1]
    victim, before = where_true((dot(shove, shove) > settings.shove_uups**2) & view.counted[1:])
    events: list[tuple[int, int, int]] = []
    for start in range(0, len(victim), _JOLTS_AT_ONCE):
        jolt = victim[start : start + _JOLTS_AT_ONCE], before[start : start + _JOLTS_AT_ONCE]
        events += _shoves(match, *jolt, settings)

    wrecks_s: dict[frozenset[int], list[float]] = {}
    for at, by, on in match.demolitions or ():
        wrecks_s.setdefault(frozenset((by, on)), []).append(float(time_s[at]))
    last_s: dict[frozenset[int], float] = {}
    bumps = []
    for at, by, on in sorted(events):
        pair, now_s = frozenset((by, on)), float(time_s[at])
        times_s = wrecks_s.get(pair, [])
        after = bisect_right(times_s, now_s - settings.merge_s)
        wrecked = after < len(times_s) and times_s[after] - now_s < settings.merge_s
        if not wrecked and now_s - last_s.get(pair, -np.inf) >= settings.merge_s:
            bumps.append(_collision(view, at, by, on))
        last_s[pair] = now_s
    return tuple(bumps)


def _shoves(
    match: Match, victim: Ints, before: Ints, settings: BumpSettings
) -> Iterator[tuple[int, int, int]]:
    """Return the frame, attacker and victim of each jolt that another car accounts for."""
    cars, time_s = match.cars, match.timeline.time_s
    frame, previous = before + 1, cars.last_update[victim, before]
    moving = cars.speed[victim, previous] > 0
    previous = np.where(moving, previous, np.maximum(frame - _PARKED_FRAMES, 0))
    # Most such jolts are flips and landings, with no other car anywhere near.
    apart = length(pick_frames(cars.position, frame) - pick(cars.position, victim, frame))
    crowded = (apart < settings.reach_uu + _STALE_UU).sum(axis=0) > 1
    victim, frame, previous = victim[crowded], frame[crowded], previous[crowded]
    shove = pick(cars.velocity, victim, frame) - pick(cars.velocity, victim, frame - 1)
    each = np.arange(len(frame))
    start, end = match.car_positions_at(previous), match.car_positions_at(frame)
    offset = pick(start, victim, each) - start  # (attacker, event, xyz)
    gap = closest_approach(offset, pick(end, victim, each) - end)
    direction = offset / np.maximum(length(offset), 1)[..., None]
    charge = dot(pick_frames(cars.velocity, previous), direction)
    hit = (gap < settings.reach_uu) & (dot(shove, direction) > settings.shove_uups)
    hit &= charge > settings.closing_uups
    # When two meet head on, the quicker did the bumping.
    hit &= charge > -dot(pick(cars.velocity, victim, previous), direction)
    hit &= time_s[frame] - time_s[previous] < _LONGEST_GAP_S
    attacker, event = np.nonzero(hit)
    return zip(frame[event].tolist(), attacker.tolist(), victim[event].tolist(), strict=True)


def count_collisions(view: View, collisions: tuple[Collision, ...] | None) -> list[CollisionCounts]:
    inflicted = Counter(collision.attacker for collision in collisions or ())
    taken = Counter(collision.victim for collision in collisions or ())
    return [
        CollisionCounts(inflicted[player.id], taken[player.id])
        if collisions is not None and seconds
        else CollisionCounts()
        for player, seconds in zip(view.match.players, view.seconds_played, strict=True)
    ]


def _collision(view: View, frame: int, attacker: int, victim: int) -> Collision:
    match = view.match
    # A wreck is gone from the frame of its demolition.
    seen = frame if match.cars.present[victim, frame] else match.cars.last_update[victim, frame]
    place = point(match.cars.position[victim, seen])
    return Collision(*view.when(frame), match.players[attacker].id, match.players[victim].id, place)
