"""Each car's boost. The amount is sent about every 1.5 s, and is simulated in between."""

from dataclasses import dataclass, replace

import numpy as np

from backpost.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    differs_from_previous,
    short_repr,
    where_true,
)
from backpost.match.actors import Rows
from backpost.match.attributes import Attribute
from backpost.match.drivers import Drivers
from backpost.match.pads import ECHO_S, FULL_TANK, SMALL_PAD, Pads, nearest_pads, places_at
from backpost.match.timeline import Timeline
from backpost.match.tracks import Track

TO_PERCENT = 100 / FULL_TANK
_DRAIN_PER_S = 85.0
_STARTING_AMOUNT = 85.0
_SURPRISE = 20  # a rise this far above the simulation is a refill, not drift
_SAME_PICKUP_S = 0.6  # how far apart a pad event and its amount can arrive
_PAD_REACH_UU = 350.0  # a big pad reaches 208 uu, and a car's place can be over 100 uu out
_NEARLY_FULL_PCT = 90.0
_NEW_CAR, _PAD, _AMOUNT = range(3)  # their order within a frame


@dataclass(frozen=True, eq=False, repr=False)
class BoostSamples:
    """The amounts as sent, 0 to 255, ordered by player and frame, keyframe repeats included."""

    player: Ints
    frame: Ints
    amount: Ints
    grant_count: Ints | None  # only in the format used since April 2024
    first_of_car: Bools
    held: Floats  # (player, frame): the last one sent, or NaN

    __repr__ = short_repr


@dataclass(frozen=True, eq=False, repr=False)
class Boost:
    """Each player's boost at each frame, from 0 to 100. `problem` says why, if it is unknown."""

    level: Floats  # (player, frame); NaN with no car, or when `problem` is set
    gained: Floats  # (player, frame): what went into the tank
    spent: Floats  # (player, frame); slightly negative where a sent amount corrects the drain
    pickup_gain: Floats  # for each of `Pads`' pickups, what fitted in the tank
    samples: BoostSamples
    problem: str | None  # why the tank cannot be followed

    __repr__ = short_repr


def read_samples(drivers: Drivers) -> BoostSamples:
    rows = drivers.component_rows(Attribute.BOOST, "Boost")
    has_grants = len(rows) > 0
    if not has_grants:
        rows = drivers.component_rows(Attribute.BOOST_AMOUNT, "Boost")
    index, cell = drivers.cells(rows)
    order = np.argsort(cell, kind="stable")
    index = index[order]
    player, frame = np.divmod(cell[order], max(drivers.shape[1], 1))
    return BoostSamples(
        player,
        frame,
        amount=rows.value[index],
        grant_count=rows.values[index, 1] if has_grants else None,
        first_of_car=differs_from_previous(rows.life[index]),
        held=drivers.held(rows, np.nan, np.float32),
    )


def read_boost(
    drivers: Drivers,
    samples: BoostSamples,
    pads: Pads,
    boosting: Bools,
    present: Bools,
    timeline: Timeline,
) -> Boost:
    """Follow each tank through the match, or return a `Boost` that says why that cannot be done."""
    in_play = present & timeline.live

    def applies(attribute: Attribute) -> Bools | None:
        rows = drivers.component_rows(attribute, "Boost")
        flags = Rows(rows.frame, rows.life, rows.values > 0, [])
        return drivers.held(flags, 0, bool) if len(rows) else None

    def mostly(mask: Bools | None) -> bool:
        return mask is not None and (mask & in_play).sum() * 2 > in_play.sum()

    unlimited = applies(Attribute.UNLIMITED_BOOST)
    problem = None
    if not len(samples.amount):
        problem = "this replay records no boost amounts"
    elif mostly(unlimited):
        problem = "boost is unlimited in this match"
    elif mostly(applies(Attribute.BOOST_RECHARGE)):
        problem = "boost recharges by itself in this match, and the replay does not record when"
    elif mostly(applies(Attribute.NO_BOOST)):
        problem = "boost is switched off in this match"
    if problem:
        unknown = np.full(drivers.shape, np.nan, np.float32)
        return Boost(unknown, unknown, unknown, np.full(len(pads.pad), np.nan), samples, problem)
    draining = boosting & present if unlimited is None else boosting & present & ~unlimited
    return _simulate(drivers, samples, pads, draining, present, timeline)


def add_missed_pickups(
    pads: Pads, boost: Boost, cars: Track, timeline: Timeline
) -> tuple[Pads, Boost]:
    """Count a refill that has no pad event as a pickup, if the car was on a pad of that size.

    Most replays of 2018 lack the event for a few pickups in a hundred.
    """
    if boost.problem or not pads.recorded:
        return pads, boost
    unexplained = boost.gained.copy()
    np.subtract.at(unexplained, (pads.player, pads.frame), boost.pickup_gain.astype(np.float32))
    player, frame = where_true(unexplained > 1)
    if not len(frame) or not len(pads.big):
        return pads, boost
    gain, time_s = unexplained[player, frame], timeline.time_s
    places = places_at(cars, timeline, player, frame)
    pad, found = nearest_pads(places, pads.position, _PAD_REACH_UU)
    filled = boost.level[player, frame] > _NEARLY_FULL_PCT
    found &= np.where(pads.big[pad], filled, gain < (SMALL_PAD + _SURPRISE) * TO_PERCENT)
    # A pad that was taken a moment before or after is not there to be taken again.
    first = time_s[pads.frame].searchsorted(time_s[frame] - ECHO_S)
    last = time_s[pads.frame].searchsorted(time_s[frame] + ECHO_S)
    for index in np.flatnonzero(found).tolist():
        found[index] = pad[index] not in pads.pad[first[index] : last[index]]
    order = np.argsort(np.append(pads.frame, frame[found]), kind="stable")

    def merged(recorded: Array, missed: Array) -> Array:
        return np.append(recorded, missed[found])[order]

    return (
        replace(
            pads,
            player=merged(pads.player, player),
            frame=merged(pads.frame, frame),
            pad=merged(pads.pad, pad),
            inferred=int(found.sum()),
        ),
        replace(boost, pickup_gain=merged(boost.pickup_gain, gain)),
    )


def _simulate(
    drivers: Drivers,
    samples: BoostSamples,
    pads: Pads,
    draining: Bools,
    present: Bools,
    timeline: Timeline,
) -> Boost:
    """Walk the events that set a tank's level, then drain from each until the next."""
    frames = drivers.shape[1]
    drain = np.zeros(drivers.shape)
    np.multiply(draining[:, :-1], timeline.delta_s[1:] * _DRAIN_PER_S, out=drain[:, 1:])
    drained = np.cumsum(drain.ravel(), out=drain.ravel())

    new_cars = drivers.car_changes
    # A keyframe repeats the last amount even while the tank is emptying.
    news = samples.first_of_car | differs_from_previous(samples.amount)
    offered = np.where(pads.big[pads.pad], FULL_TANK, SMALL_PAD)
    groups = (
        (_NEW_CAR, new_cars, np.full(len(new_cars), _STARTING_AMOUNT)),
        (_PAD, pads.player * frames + pads.frame, offered),
        (_AMOUNT, (samples.player * frames + samples.frame)[news], samples.amount[news]),
    )
    kind = np.concatenate([np.full(len(cells), code) for code, cells, _ in groups])
    cell = np.concatenate([cells for _, cells, _ in groups])
    order = np.argsort(cell, kind="stable")
    kind, cell = kind[order], cell[order]
    value = np.concatenate([values for _, _, values in groups])[order]
    levels, gains = _walk(
        kind.tolist(),
        value.tolist(),
        np.diff(drained[cell], prepend=0).tolist(),
        timeline.time_s[cell % frames].tolist(),
    )

    exact = np.repeat(levels + drained[cell], np.diff(cell, append=len(drained)))
    exact -= drained
    exact *= TO_PERCENT
    level = np.fmax(exact.astype(np.float32).reshape(drivers.shape), 0)
    gained = np.zeros(drivers.shape, np.float32)
    np.add.at(gained.ravel(), cell, (gains * TO_PERCENT).astype(np.float32))
    spent = gained.copy()
    spent[:, 1:] -= np.diff(level, axis=1)
    spent.ravel()[new_cars] = 0
    level[~present | np.isnan(samples.held)] = np.nan
    pickup_gain = np.empty(len(pads.pad))
    pickup_gain[order[kind == _PAD] - len(new_cars)] = gains[kind == _PAD] * TO_PERCENT
    return Boost(level, gained, spent, pickup_gain, samples, None)


def _walk(
    kinds: list[int], values: list[float], drains: list[float], times_s: list[float]
) -> tuple[Floats, Floats]:
    """Return the boost level after each event, and what each event added to the tank."""
    levels, gains = [0.0] * len(kinds), [0.0] * len(kinds)
    level, known, refill, pad = 0.0, False, -1, -1
    for index, (kind, value, drain) in enumerate(zip(kinds, values, drains, strict=True)):
        level = level - drain if level > drain else 0.0
        if kind == _AMOUNT:
            if known and value > level + _SURPRISE:
                # An older amount can overtake a pad's; the one that follows is no second refill.
                recent = pad >= 0 and times_s[index] - times_s[pad] < _SAME_PICKUP_S
                if not (recent and value <= levels[pad] + _SURPRISE):
                    gains[index], refill = value - level, index
            level, known = value, True
        elif kind == _NEW_CAR:
            level, known, refill, pad = value, False, -1, -1
        elif refill >= 0 and times_s[index] - times_s[refill] < _SAME_PICKUP_S:
            # The amount came first: the gain is this pad's, and is in the tank already.
            gains[index], gains[refill], refill = gains[refill], 0.0, -1
        else:
            gains[index] = min(value, FULL_TANK - level)
            level, pad = level + gains[index], index
        levels[index] = level
    return np.array(levels), np.array(gains)
