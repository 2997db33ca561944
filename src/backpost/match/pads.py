"""Boost pads and who took them. The stream gives neither a pad's place nor its size."""

from dataclasses import dataclass

import numpy as np

from backpost.arrays import Bools, Floats, Ints, pick, short_repr
from backpost.match.actors import OPENING_FRAMES, Rows
from backpost.match.arena import Arena
from backpost.match.attributes import Attribute
from backpost.match.drivers import Drivers
from backpost.match.timeline import Timeline
from backpost.match.tracks import Track

FULL_TANK = 255
SMALL_PAD = 31
_NOT_PICKED_UP, _AVAILABLE = 0, 255  # in the older attribute, and in the newer
_ON_A_PAD_UU = 500.0  # a pad's reach plus a stale position; pads are over 1,000 uu from big ones
_KNOWN_LAYOUT_SHARE = 0.8  # of pickups; with fewer on its usual pads, an arena has other ones
ECHO_S = 1.0  # no pad returns this soon
_AMOUNT_LAG_FRAMES = 2
_NEARLY_FULL = 240  # a big pad leaves at least this, even while boosting


@dataclass(frozen=True, eq=False, repr=False)
class Pads:
    """The pads, and every pickup in frame order.

    In an arena whose layout is unknown, only the pads that were taken are listed.
    """

    position: Floats  # (pad, xy)
    big: Bools  # (pad,)
    player: Ints  # (pickup,)
    frame: Ints
    pad: Ints
    recorded: bool  # false if the stream has no pad events at all
    inferred: int = 0  # how many of the pickups have no event, and were told from the tank

    __repr__ = short_repr


def read_pads(
    drivers: Drivers, cars: Track, timeline: Timeline, arena: Arena, sent_amount: Floats
) -> Pads:
    """Return the pads and their pickups. A pad's place is told from where cars took it."""
    actors = drivers.actors
    sent = actors.rows(Attribute.PICKUP)
    # A pad's actor comes and goes, so its archetype is what identifies it.
    rows = Rows(sent.frame, actors.kind[sent.life], sent.values, []).changes()
    taken = (rows.values[:, 1] != _NOT_PICKED_UP) & (rows.values[:, 1] != _AVAILABLE)
    rows = rows.where((rows.value >= 0) & taken & (rows.frame >= OPENING_FRAMES))
    index, cell = drivers.cells(
        Rows(rows.frame, actors.life_of(rows.value, rows.frame), rows.values, [])
    )
    player, frame = np.divmod(cell, max(drivers.shape[1], 1))
    driving = cars.present[player, frame]
    player, frame = player[driving], frame[driving]
    kinds, pad = np.unique(rows.life[index[driving]], return_inverse=True)

    place = places_at(cars, timeline, player, frame)
    position = np.stack([_medians(place[:, axis], pad, len(kinds)) for axis in (0, 1)], axis=1)
    # Now and then an old event resurfaces, naming a car that is nowhere near.
    real = np.hypot(*(place - position[pad]).T) < 2 * _ON_A_PAD_UU
    player, frame, pad = player[real], frame[real], pad[real]

    known = np.array(arena.big_pads + arena.small_pads).reshape(-1, 2)
    nearest, on_known = nearest_pads(position, known, _ON_A_PAD_UU)
    if len(known) and on_known[pad].sum() >= _KNOWN_LAYOUT_SHARE * len(pad):
        position, big = known, np.arange(len(known)) < len(arena.big_pads)
        real = on_known[pad]
        player, frame, pad = player[real], frame[real], nearest[pad[real]]
    else:
        big = _fills_the_tank(sent_amount, player, frame, pad, len(kinds))

    # Some maps have two actors for one corner pad, and both report a pickup.
    order = np.lexsort((frame, player, pad))
    real = np.ones(len(pad), bool)
    real[order[1:]] = (np.diff(pad[order]) != 0) | (np.diff(player[order]) != 0)
    real[order[1:]] |= np.diff(timeline.time_s[frame[order]]) > ECHO_S
    return Pads(position, big, player[real], frame[real], pad[real], recorded=len(sent) > 0)


def places_at(cars: Track, timeline: Timeline, player: Ints, frame: Ints) -> Floats:
    """Return the x and y of each of these cars, moved on by its velocity since its last update."""
    age_s = timeline.time_s[frame] - timeline.time_s[cars.last_update[player, frame]]
    moved = pick(cars.velocity, player, frame) * age_s[:, None]
    return (pick(cars.position, player, frame) + moved)[:, :2]


def nearest_pads(places: Floats, pads: Floats, within_uu: float) -> tuple[Ints, Bools]:
    """Return the index of the pad nearest to each place, and whether it is that near."""
    if not len(pads):
        return np.zeros(len(places), np.intp), np.zeros(len(places), bool)
    gaps = places[:, None, :] - pads
    distance = np.hypot(gaps[..., 0], gaps[..., 1])
    return distance.argmin(axis=1), distance.min(axis=1) < within_uu


def _medians(values: Floats, group: Ints, count: int) -> Floats:
    """Return each group's middle value. It is always one that occurred, never an average of two."""
    sizes = np.bincount(group, minlength=count)
    return values[np.lexsort((values, group))[np.cumsum(sizes) - sizes + (sizes - 1) // 2]]


def _fills_the_tank(amount: Floats, player: Ints, frame: Ints, pad: Ints, count: int) -> Bools:
    """Tell big pads from small, by a vote of the pickups with room for more than a small pad."""
    before = amount[player, np.maximum(frame - _AMOUNT_LAG_FRAMES, 0)]
    after = amount[player, np.minimum(frame + _AMOUNT_LAG_FRAMES, amount.shape[1] - 1)]
    filled = after >= _NEARLY_FULL
    votes = np.where(filled, before < _NEARLY_FULL - SMALL_PAD, np.where(after >= 0, -1, 0))
    return np.bincount(pad, votes, minlength=count) > 0
