"""The score timeline: what each change in a player's score was paid for."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from math import inf
from operator import attrgetter

import numpy as np

from backpost.analysis.declaration import declare
from backpost.analysis.view import Moment, View
from backpost.match.counters import CounterChange
from backpost.match.model import Match

_TOUCH, _CENTRE, _CLEAR, _STYLE_BONUS, _MILESTONE_BONUS = 2, 10, 20, 20, 25
_FIRST_PAID_TOUCH = "2018-11"
_CURRENT_FROM = "2018-08"
_TIME = attrgetter("time_s")
_MOST_NEAR = 32  # changes of score on either side of a deed, which bounds the search
# Other modes pay for things that we cannot see, such as damage to tiles.
_MODES_WITH_CLEARS = (
    "Soccar",
    "Rumble",
    "Snow Day",
    "Heatseeker",
    "Hoops",
    "Season",
    "Spike Rush",
    "Gridiron",
)


@dataclass(frozen=True)
class AwardSettings:
    pairing_s: float = 1.5  # between a counter and its points, either way
    epic_save_lead_s: float = 1.3  # between the game's announcement and the counter


@dataclass(frozen=True)
class Tariff:
    current: bool
    points: dict[str, int]


_CURRENT = Tariff(True, {"goal": 100, "assist": 50, "epic_save": 75, "save": 50, "shot": 10})
_EARLY = Tariff(False, {"goal": 100, "assist": 50, "epic_save": 60, "save": 50, "shot": 30})
_EARLY_PRIVATE = Tariff(False, {name: points // 2 for name, points in _EARLY.points.items()})


@dataclass(frozen=True)
class ScoreChange(Moment):
    player: str
    points: int
    awards: tuple[str, ...]  # touch, shot, goal, assist, save, epic_save, clear, centre, bonus
    unexplained: int  # the points that those leave over


@dataclass(frozen=True)
class PlayerAwards:
    touches: int | None = declare(
        "Paid touches",
        "Touches that the game gave points for: at most one a second, across all players",
        "sum",
    )
    clears: int | None = declare(
        "Clears", "Clears that the game gave points for", "sum", better="more"
    )
    centres: int | None = declare(
        "Centres", "Centres that the game gave points for", "sum", better="more"
    )
    epic_saves: int | None = declare(
        "Epic saves",
        "Saves that the game announced as epic",
        "sum",
        better="more",
        average_digits=2,
    )
    bonuses: int | None = declare(
        "Bonuses",
        "Bonuses for a style of goal or for a milestone",
        "sum",
        better="more",
        average_digits=2,
    )
    unexplained_points: int | None = declare(
        "Unexplained points", "Points that no known award accounts for", "sum"
    )


@dataclass
class _Entry:
    change: CounterChange
    time_s: float
    left: int
    awards: list[str] = field(default_factory=list)

    def pay(self, award: str, points: int) -> bool:
        if self.left < points:
            return False
        self.left -= points
        self.awards.append(award)
        return True


def explain_scores(
    view: View, settings: AwardSettings
) -> tuple[tuple[ScoreChange, ...], list[PlayerAwards], str | None]:
    """The timeline, each player's totals, and the reason for any totals that are unknown."""
    match = view.match
    deeds = _deeds(match, settings)
    date = match.info.started_at or "9999"
    # Around the change of scoring, and in early private matches, only the points tell which holds.
    tariffs = [_CURRENT] if date >= "2019" else [_EARLY, _EARLY_PRIVATE, _CURRENT]
    if _CURRENT_FROM <= date < "2019":
        tariffs.reverse()
    tariff = (
        min(tariffs, key=lambda t: _misfit(match, deeds, t, settings)) if tariffs[1:] else _CURRENT
    )
    entries, _ = _pay_deeds(match, deeds, tariff, settings)
    names_clears = tariff.current and match.info.mode in _MODES_WITH_CLEARS
    if tariff.current:
        _pay_bonuses(match, deeds, entries, settings)
        for entry in entries:
            _pay_small_awards(view, entry, names_clears, settings)

    counts: list[Counter[str]] = [Counter() for _ in match.players]
    for entry in entries:
        own = counts[entry.change.player]
        own["unexplained"] += entry.left
        for award in entry.awards:
            own[award] += 1
    pays_touches = tariff.current and (
        date[:7] > _FIRST_PAID_TOUCH or any(c["touch"] for c in counts)
    )
    epic = Counter(player for name, _, player in deeds if name == "epic_save")
    # A game that announces nothing in a match with saves cannot tell the epic ones.
    knows_epic = match.counters.has_stat_events or (
        tariff.current and not match.counters.changes["saves"]
    )
    players = [
        PlayerAwards(
            touches=own["touch"] if pays_touches else None,
            clears=own["clear"] if names_clears else None,
            centres=own["centre"] if names_clears else None,
            epic_saves=epic[player] if knows_epic else None,
            bonuses=own["bonus"] if tariff.current else None,
            unexplained_points=own["unexplained"],
        )
        for player, own in enumerate(counts)
    ]
    timeline = tuple(
        ScoreChange(
            *view.when(entry.change.frame),
            match.players[entry.change.player].id,
            entry.change.amount,
            tuple(entry.awards),
            entry.left,
        )
        for entry in entries
    )
    reason = None
    if not tariff.current:
        reason = "before August 2018, clears, centres and bonuses cannot be told apart"
    elif not names_clears:
        reason = f"clears and centres cannot be told from other awards in {match.info.mode}"
    elif not pays_touches:
        reason = "the game paid nothing for a touch before November 2018"
    return timeline, players, reason


def _deeds(match: Match, settings: AwardSettings) -> list[tuple[str, float, int]]:
    """(award, time, player) for each rise of a counter, the dearest kinds first."""
    time_s = match.timeline.time_s
    announced = [
        (float(time_s[f]), name) for f, name in match.counters.stat_events if "Save" in name
    ]
    deeds = []
    for counter in ("goals", "assists", "saves", "shots"):
        for frame, player, amount in match.counters.changes[counter]:
            award, now_s = counter.removesuffix("s"), float(time_s[frame])
            if award == "save":
                name = _take_nearest(announced, now_s, settings.epic_save_lead_s)
                award = "epic_save" if name == "EpicSave" else award
            deeds += [(award, now_s, player)] * min(max(amount, 0), 10)
    return deeds


def _take_nearest(announced: list[tuple[float, str]], now_s: float, within_s: float) -> str | None:
    after = bisect_left(announced, now_s, key=lambda event: event[0])
    neighbours = range(len(announced))[max(after - 1, 0) : after + 1]
    gap_s, index = min(((abs(now_s - announced[i][0]), i) for i in neighbours), default=(inf, 0))
    return announced.pop(index)[1] if gap_s <= within_s else None


def _pay_deeds(
    match: Match, deeds: list[tuple[str, float, int]], tariff: Tariff, settings: AwardSettings
) -> tuple[list[_Entry], int]:
    """Take each deed's points off the nearest change that can bear them; count those unpaid."""
    time_s = match.timeline.time_s
    entries = [_Entry(c, time_s.item(c.frame), c.amount) for c in match.counters.changes["score"]]
    unpaid = 0
    for award, now_s, player in deeds:
        near = _near(entries, player, now_s, settings)
        points = tariff.points[award]
        # An exact fit goes first: a shot's 10 often comes a second before its goal's 125.
        near.sort(key=lambda entry: entry.left - points not in (0, _TOUCH) and award != "goal")
        unpaid += not any(entry.pay(award, points) for entry in near)
    return entries, unpaid


def _misfit(
    match: Match, deeds: list[tuple[str, float, int]], tariff: Tariff, settings: AwardSettings
) -> int:
    entries, unpaid = _pay_deeds(match, deeds, tariff, settings)
    exact = sum(entry.left in (0, _TOUCH) for entry in entries if entry.awards)
    touches = sum(entry.left % 5 == _TOUCH for entry in entries)
    return 2 * unpaid - exact + (0 if tariff.current else touches)


def _near(
    entries: list[_Entry], player: int, now_s: float, settings: AwardSettings
) -> list[_Entry]:
    first = bisect_left(entries, now_s - settings.pairing_s, key=_TIME)
    last = bisect_right(entries, now_s + settings.pairing_s, key=_TIME)
    now = bisect_left(entries, now_s, first, last, key=_TIME)
    first, last = max(first, now - _MOST_NEAR), min(last, now + _MOST_NEAR)
    own = [entry for entry in entries[first:last] if entry.change.player == player]
    return sorted(own, key=lambda entry: abs(entry.time_s - now_s))


def _pay_bonuses(
    match: Match,
    deeds: list[tuple[str, float, int]],
    entries: list[_Entry],
    settings: AwardSettings,
) -> None:
    """25 for a third goal, assist or save and for an overtime goal; 20 for each style of goal."""
    timeline = match.timeline
    tallies: Counter[tuple[int, str]] = Counter()
    for award, now_s, player in deeds:
        if award == "shot":
            continue
        kind = award.removeprefix("epic_")
        tallies[player, kind] += 1
        total = tallies[player, kind] + getattr(match.counters.opening[player], f"{kind}s")
        in_overtime = kind == "goal" and bool(timeline.overtime[timeline.frame_at(now_s)])
        near = _near(entries, player, now_s, settings)
        for _ in range((total % 3 == 0) + in_overtime):
            # Everything else pays a multiple of ten, or two more, so an odd five marks this.
            odd = [entry for entry in near if entry.left % 10 in (5, 7) or entry.left >= 50]
            any(entry.pay("bonus", _MILESTONE_BONUS) for entry in odd)
        if kind == "goal":
            # A clear just before a goal also pays 20; styles come with the goal or after it.
            paid_s = min((e.time_s for e in near if "goal" in e.awards), default=now_s)
            for entry in near:
                while (
                    entry.time_s >= paid_s and entry.left % 10 in (0, _TOUCH) and entry.left < 200
                ):
                    if not entry.pay("bonus", _STYLE_BONUS):
                        break


def _pay_small_awards(
    view: View, entry: _Entry, names_clears: bool, settings: AwardSettings
) -> None:
    if entry.left % 5 == _TOUCH:
        entry.pay("touch", _TOUCH)
    elif entry.left % 5 == 2 * _TOUCH:  # two can share a frame after a stall
        entry.pay("touch", _TOUCH)
        entry.pay("touch", _TOUCH)
    if names_clears and entry.left in (_CENTRE, _CLEAR):
        match = view.match
        recent = slice(
            match.timeline.frame_at(entry.time_s - settings.pairing_s), entry.change.frame + 1
        )
        # A clear comes from the player's own half, and a centre from the other.
        award, half = ("clear", -1) if entry.left == _CLEAR else ("centre", 1)
        sign = half * view.attack.item(entry.change.player)
        if any(sign * y > 0 for y in match.ball.position[recent, 1].tolist()):
            entry.pay(award, entry.left)
