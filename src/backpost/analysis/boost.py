"""Boost: how full each tank was, and what was collected and used. Amounts run from 0 to 100."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from backpost.analysis.declaration import declare
from backpost.analysis.view import View, ratio, rounded
from backpost.arrays import Array, Bools, Ints, differs_from_previous
from backpost.match.boost import TO_PERCENT
from backpost.match.model import Match
from backpost.match.pads import FULL_TANK, SMALL_PAD

_EMPTY_PCT, _FULL_PCT = 0.2, 99.8  # half a step of the stored byte
_BALLCHASING_GROUND_UU = 20.0
_MIDFIELD_UU = 300.0  # pads on the halfway line belong to nobody
_BALLCHASING_COUNTDOWN_S = 3.0


class BoostSettings(NamedTuple):
    # Rises in the stored byte, for the conventions that do not use pad events.
    classic_small_rise: float = 10
    classic_big_rise: float = 80
    ballchasing_big_rise: float = 32
    # Of the boost collected. With more than this outside pad events, pads are not counted.
    unexplained_share: float = 0.25


@dataclass(frozen=True)
class PlayerBoost:
    """One player's boost. Amounts run from 0 to 100 for a full tank."""

    average_pct: float | None = declare(
        "Average boost", "The mean amount in the tank", "mean", "%", short="Average"
    )
    zero_pct: float | None = declare(
        "Out of boost", "Time with an empty tank", "mean", "%", better="less", short="Empty"
    )
    full_pct: float | None = declare(
        "Full tank", "Time with a full tank", "mean", "%", short="Full"
    )
    collected: float | None = declare(
        "Boost collected",
        "What went into the tank. A new car's 33 does not count",
        "sum",
        average_digits=0,
        short="Collected",
    )
    consumed: float | None = declare(
        "Boost used",
        "What was used. Boost lost to a demolition does not count",
        "sum",
        average_digits=0,
        short="Used",
    )
    big_pads: int | None = declare("Big pads", "Big pads taken", "sum")
    small_pads: int | None = declare("Small pads", "Small pads taken", "sum")
    collected_per_min: float | None = declare(
        "Boost collected a minute",
        "Boost collected for each minute played",
        "mean",
        average_digits=0,
        short="Collected a minute",
    )
    consumed_per_min: float | None = declare(
        "Boost used a minute",
        "Boost used for each minute played",
        "mean",
        average_digits=0,
        short="Used a minute",
    )
    stolen: float | None = declare(
        "Boost stolen",
        "Boost collected in the opponents' half. The halfway pads are nobody's",
        "sum",
        better="more",
        average_digits=0,
        short="Stolen",
    )
    big_pads_stolen: int | None = declare(
        "Big pads stolen", "Big pads taken in the opponents' half", "sum", better="more"
    )
    small_pads_stolen: int | None = declare(
        "Small pads stolen", "Small pads taken in the opponents' half", "sum", better="more"
    )
    overfill: float | None = declare(
        "Overfill",
        "Boost that pads offered and the tank could not hold",
        "sum",
        better="less",
        average_digits=0,
    )
    consumed_supersonic: float | None = declare(
        "Boost used while supersonic",
        "Boost used while already supersonic",
        "sum",
        better="less",
        average_digits=0,
        short="Used while supersonic",
    )
    quarters_pct: tuple[float | None, ...] | None = None  # time at 0-25, 25-50, 50-75 and 75-100
    pickups_by_pad: tuple[int, ...] | None = None  # in the order of the report's `pads`


@dataclass(frozen=True)
class Pad:
    """A boost pad, and its place on the floor."""

    x_uu: float
    y_uu: float
    big: bool


@dataclass(frozen=True)
class Pickups:
    """Every pad that was taken, in order. The lists have the same length.

    A match has hundreds, and lists are much quicker to make and to store than an object for each.
    """

    frames: tuple[int, ...]
    time_s: tuple[float, ...]
    clock_s: tuple[int | None, ...]
    overtime: tuple[bool, ...]
    players: tuple[int, ...]  # indices into the report's `players`
    pads: tuple[int, ...]  # indices into the report's `pads`
    stolen: tuple[bool, ...]
    gained: tuple[float, ...] | None  # what fitted in the tank; None if that cannot be followed


def list_pickups(view: View) -> Pickups:
    match, timeline, pads = view.match, view.match.timeline, view.match.pads
    counted = view.counted[pads.frame]
    frame, player, pad = pads.frame[counted], pads.player[counted], pads.pad[counted]
    gained = match.boost.pickup_gain[counted].round(2)
    return Pickups(
        frames=tuple(frame.tolist()),
        time_s=tuple(timeline.time_s[frame].round(2).tolist()),
        clock_s=tuple([None if s < 0 else s for s in timeline.clock_s[frame].tolist()]),
        overtime=tuple(timeline.overtime[frame].tolist()),
        players=tuple(player.tolist()),
        pads=tuple(pad.tolist()),
        stolen=tuple((pads.position[pad, 1] * view.attack[player, 0] > _MIDFIELD_UU).tolist()),
        gained=None if match.boost.problem else tuple(gained.tolist()),
    )


def list_pads(match: Match) -> tuple[Pad, ...]:
    places = match.pads.position.round().tolist()
    return tuple(
        Pad(x, y, big) for (x, y), big in zip(places, match.pads.big.tolist(), strict=True)
    )


def boost_without_a_pad(match: Match) -> tuple[float, float]:
    """Return how much boost went into the tanks with no pickup, and how much went in at all."""
    gained = float(match.boost.gained.sum())
    return gained - float(match.boost.pickup_gain.sum()), gained


def pad_problem(match: Match, settings: BoostSettings) -> str | None:
    """Return the reason why pickups cannot be counted from pad events, or None if they can."""
    if match.boost.problem:
        return None if match.pads.recorded else "this replay records no pad pickups"
    unexplained, gained = boost_without_a_pad(match)
    allowance = 100 if match.pads.recorded else 0  # a tank, which is much of a short match's boost
    if unexplained > max(settings.unexplained_share * gained, allowance):
        return f"{unexplained / gained:.0%} of the boost collected has no pad event"
    return None


def analyse_boost(view: View, settings: BoostSettings, supersonic: Bools) -> list[PlayerBoost]:
    """Return each player's boost figures. Those that the replay cannot give are None."""
    match = view.match
    results = [PlayerBoost() for _ in match.players]
    if match.boost.problem is None:
        results = _from_tank(view, supersonic)
    if pad_problem(match, settings) is None:
        results = [_with_pads(view, player, result) for player, result in enumerate(results)]
    if view.convention.boost_from != "events" and match.boost.problem is None:
        results = [
            _with_samples(view, p, result, settings, supersonic[p])
            for p, result in enumerate(results)
        ]
    return [
        result if seconds else PlayerBoost()
        for result, seconds in zip(results, view.seconds_played, strict=True)
    ]


def _from_tank(view: View, supersonic: Bools) -> list[PlayerBoost]:
    boost = view.match.boost
    level = boost.level
    known = ~np.isnan(level) & view.counted
    weight = view.seconds * known
    spent = boost.spent * known
    below = [view.percent(level < edge, weight) for edge in (25, 50, 75)]
    results = []
    for average, zero, full, collected, consumed, wasted, seconds, *shares in zip(
        view.mean(level),
        view.percent(level < _EMPTY_PCT, weight),
        view.percent(level > _FULL_PCT, weight),
        (boost.gained * known).sum(axis=1).tolist(),
        np.maximum(spent.sum(axis=1), 0).tolist(),
        np.maximum((spent * supersonic).sum(axis=1), 0).tolist(),
        weight.sum(axis=1).tolist(),
        *below,
        strict=True,
    ):
        results.append(
            PlayerBoost(
                average,
                zero,
                full,
                rounded(collected),
                rounded(consumed),
                collected_per_min=ratio(collected, seconds, 60),
                consumed_per_min=ratio(consumed, seconds, 60),
                consumed_supersonic=rounded(wasted),
                quarters_pct=tuple(rounded(b - a) for a, b in pairwise([0, *shares, 100])),
            )
            if seconds
            else PlayerBoost()
        )
    return results


def _with_pads(view: View, player: int, result: PlayerBoost) -> PlayerBoost:
    match, pads = view.match, view.match.pads
    own = (pads.player == player) & view.counted[pads.frame]
    pad, gain = pads.pad[own], match.boost.pickup_gain[own]
    big = pads.big[pad]
    stolen = pads.position[pad, 1] * view.attack[player] > _MIDFIELD_UU
    offered = np.where(big, FULL_TANK, SMALL_PAD) * TO_PERCENT
    followed = result.collected is not None
    return replace(
        result,
        big_pads=int(big.sum()),
        small_pads=int((~big).sum()),
        stolen=rounded(gain[stolen].sum()) if followed else None,
        big_pads_stolen=int((big & stolen).sum()),
        small_pads_stolen=int((~big & stolen).sum()),
        overfill=rounded(np.maximum(offered - gain, 0).sum()) if followed else None,
        pickups_by_pad=tuple(np.bincount(pad, minlength=len(pads.big)).tolist()),
    )


def _with_samples(
    view: View, player: int, result: PlayerBoost, settings: BoostSettings, supersonic: Bools
) -> PlayerBoost:
    """Replace the main figures with those from the amounts sent, as other conventions do."""
    match, samples = view.match, view.match.boost.samples
    own = samples.player == player
    amount, first = samples.amount[own], samples.first_of_car[own]
    if not len(amount):
        return result
    rise = np.where(first, 0, np.diff(amount, prepend=0))
    collected, consumed = rise[rise > 0].sum() * TO_PERCENT, -rise[rise < 0].sum() * TO_PERCENT
    seconds = view.seconds_played[player]
    if view.convention.boost_from == "updates":
        grants = None if samples.grant_count is None else samples.grant_count[own]
        big, small = _classic_pads(amount, rise, first, grants, settings)
        zero, full = (rounded(100 * np.mean(amount == level)) for level in (0, FULL_TANK))
    else:
        big = rise > settings.ballchasing_big_rise
        small = (rise > 0) & ~big
        # The site counts a whole fall as wasted if it arrives with the car supersonic on the floor.
        frame = samples.frame[own]
        wasted = supersonic[frame] & (
            match.cars.position[player, frame, 2] <= _BALLCHASING_GROUND_UU
        )
        result = replace(
            result, consumed_supersonic=rounded(-rise[wasted & (rise < 0)].sum() * TO_PERCENT)
        )
        amount = amount[first | differs_from_previous(amount)]
        seconds = _ballchasing_seconds(view, player)
        live_s = view.seconds[player] * match.timeline.live
        zero, full = (
            ratio(live_s[samples.held[player] == level].sum(), seconds, 100)
            for level in (0, FULL_TANK)
        )
    return replace(
        result,
        average_pct=rounded(amount.mean() * TO_PERCENT),
        zero_pct=zero,
        full_pct=full,
        collected=rounded(collected),
        consumed=rounded(consumed),
        big_pads=int(big.sum()),
        small_pads=int(small.sum()),
        collected_per_min=ratio(collected, seconds, 60),
        consumed_per_min=ratio(consumed, seconds, 60),
    )


def _classic_pads(
    amount: Ints, rise: Array, first: Bools, grants: Ints | None, settings: BoostSettings
) -> tuple[Bools, Bools]:
    full = amount == FULL_TANK
    small = rise >= settings.classic_small_rise
    if grants is None:
        big = full & (rise >= settings.classic_big_rise)
        return big, small & ~big
    granted = (np.diff(grants, prepend=0) > 0) & ~first
    return granted & full, granted & small & ~full


def _ballchasing_seconds(view: View, player: int) -> float:
    """Return the time from the player's first frame to their last, less 3 s for each kickoff."""
    timeline = view.match.timeline
    driven = np.flatnonzero(view.on_field[player])
    if not len(driven):
        return 0.0
    kickoffs = sum(driven[0] <= kickoff.start <= driven[-1] for kickoff in timeline.kickoffs)
    span_s = timeline.delta_s[driven[0] : driven[-1] + 1].sum()
    return float(span_s - _BALLCHASING_COUNTDOWN_S * kickoffs)
