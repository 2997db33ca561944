"""The score timeline: what each change in a player's score was paid for."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from math import inf
from operator import attrgetter
from typing import NamedTuple

from backpost.analysis.attempts import MOST_AT_ONCE
from backpost.analysis.declaration import declare
from backpost.analysis.view import Moment, View
from backpost.match.counters import CounterChange
from backpost.match.model import Match

_TOUCH, _CENTRE, _CLEAR, _STYLE_BONUS, _MILESTONE_BONUS = 2, 10, 20, 20, 25
_FIRST_PAID_TOUCH = "2018-11"
_CURRENT_FROM = "2018-08"
_TIME = attrgetter("time_s")
_MOST_NEAR = 32  # changes of score on either side of an award, which bounds the search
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


class AwardSettings(NamedTuple):
    pairing_s: float = 1.5  # between a counter and its points, either way
    epic_save_lead_s: float = 1.3  # between the game's announcement and the counter


class PointsTable(NamedTuple):
    """What each award paid in one era of the game."""

    current: bool
    points: dict[str, int]


_CURRENT = PointsTable(True, {"goal": 100, "assist": 50, "epic_save": 75, "save": 50, "shot": 10})
_EARLY = PointsTable(False, {"goal": 100, "assist": 50, "epic_save": 60, "save": 50, "shot": 30})
_EARLY_PRIVATE = PointsTable(False, {name: points // 2 for name, points in _EARLY.points.items()})


@dataclass(frozen=True)
class ScoreChange(Moment):
    """A change in one player's score, and the awards that it was paid for."""

    player: str
    points: int
    awards: tuple[str, ...]  # touch, shot, goal, assist, save, epic_save, clear, centre, bonus
    unexplained: int  # the points that those leave over


@dataclass(frozen=True)
class PlayerAwards:
    """What the game gave one player points for, beyond the scoreboard's counters."""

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
class _Payment:
    """A change of score, with the points that no award has accounted for yet."""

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
    """Return the timeline, each player's totals, and the reason why any totals are unknown."""
    match = view.match
    earned = _counted_awards(match, settings)
    date = match.info.started_at or "9999"
    # Around the change of scoring, and in early private matches, only the points tell which holds.
    tables = [_CURRENT] if date >= "2019" else [_EARLY, _EARLY_PRIVATE, _CURRENT]
    if _CURRENT_FROM <= date < "2019":
        tables.reverse()
    table = tables[0]
    if len(tables) > 1:
        table = min(tables, key=lambda era: _count_mismatches(match, earned, era, settings))
    payments, _ = _pay_counted_awards(match, earned, table, settings)
    names_clears = table.current and match.info.mode in _MODES_WITH_CLEARS
    if table.current:
        _pay_bonuses(match, earned, payments, settings)
        for payment in payments:
            _pay_small_awards(view, payment, names_clears, settings)

    counts: list[Counter[str]] = [Counter() for _ in match.players]
    for payment in payments:
        own = counts[payment.change.player]
        own["unexplained"] += payment.left
        for award in payment.awards:
            own[award] += 1
    pays_touches = table.current and (
        date[:7] > _FIRST_PAID_TOUCH or any(c["touch"] for c in counts)
    )
    epic = Counter(player for name, _, player in earned if name == "epic_save")
    # A game that announces nothing in a match with saves cannot tell the epic ones.
    knows_epic = match.counters.has_stat_events or (
        table.current and not match.counters.changes["saves"]
    )
    players = [
        PlayerAwards(
            touches=own["touch"] if pays_touches else None,
            clears=own["clear"] if names_clears else None,
            centres=own["centre"] if names_clears else None,
            epic_saves=epic[player] if knows_epic else None,
            bonuses=own["bonus"] if table.current else None,
            unexplained_points=own["unexplained"],
        )
        for player, own in enumerate(counts)
    ]
    moments = view.when_each([payment.change.frame for payment in payments])
    timeline = tuple(
        ScoreChange(
            *when,
            match.players[payment.change.player].id,
            payment.change.amount,
            tuple(payment.awards),
            payment.left,
        )
        for when, payment in zip(moments, payments, strict=True)
    )
    reason = None
    if not table.current:
        reason = "before August 2018, clears, centres and bonuses cannot be told apart"
    elif not names_clears:
        reason = f"clears and centres cannot be told from other awards in {match.info.mode}"
    elif not pays_touches:
        reason = "the game paid nothing for a touch before November 2018"
    return timeline, players, reason


def _counted_awards(match: Match, settings: AwardSettings) -> list[tuple[str, float, int]]:
    """Return the award, time and player of each rise of a counter, highest-paid kinds first."""
    time_s = match.timeline.time_s
    announced = [
        (float(time_s[f]), name) for f, name in match.counters.stat_events if "Save" in name
    ]
    earned = []
    for counter in ("goals", "assists", "saves", "shots"):
        for frame, player, amount in match.counters.changes[counter]:
            award, now_s = counter.removesuffix("s"), float(time_s[frame])
            if award == "save":
                name = _take_nearest(announced, now_s, settings.epic_save_lead_s)
                award = "epic_save" if name == "EpicSave" else award
            earned += [(award, now_s, player)] * min(amount, MOST_AT_ONCE)
    return earned


def _take_nearest(announced: list[tuple[float, str]], now_s: float, within_s: float) -> str | None:
    after = bisect_left(announced, now_s, key=lambda event: event[0])
    neighbours = range(len(announced))[max(after - 1, 0) : after + 1]
    gap_s, index = min(((abs(now_s - announced[i][0]), i) for i in neighbours), default=(inf, 0))
    return announced.pop(index)[1] if gap_s <= within_s else None


def _pay_counted_awards(
    match: Match, earned: list[tuple[str, float, int]], table: PointsTable, settings: AwardSettings
) -> tuple[list[_Payment], int]:
    """Take each award's points off the nearest change that has enough, and count the unpaid."""
    time_s = match.timeline.time_s
    payments = [
        _Payment(c, time_s.item(c.frame), c.amount) for c in match.counters.changes["score"]
    ]
    unpaid = 0
    for award, now_s, player in earned:
        near = _changes_near(payments, player, now_s, settings)
        points = table.points[award]
        # An exact fit goes first: a shot's 10 often comes a second before its goal's 125.
        near.sort(key=lambda payment: payment.left - points not in (0, _TOUCH) and award != "goal")
        unpaid += not any(payment.pay(award, points) for payment in near)
    return payments, unpaid


def _count_mismatches(
    match: Match, earned: list[tuple[str, float, int]], table: PointsTable, settings: AwardSettings
) -> int:
    """Return how badly a table of points fits the match. The lowest number fits best."""
    payments, unpaid = _pay_counted_awards(match, earned, table, settings)
    exact = sum(payment.left in (0, _TOUCH) for payment in payments if payment.awards)
    touches = sum(payment.left % 5 == _TOUCH for payment in payments)
    return 2 * unpaid - exact + (0 if table.current else touches)


def _changes_near(
    payments: list[_Payment], player: int, now_s: float, settings: AwardSettings
) -> list[_Payment]:
    """Return a player's changes of score around a time, nearest first."""
    first = bisect_left(payments, now_s - settings.pairing_s, key=_TIME)
    last = bisect_right(payments, now_s + settings.pairing_s, key=_TIME)
    now = bisect_left(payments, now_s, first, last, key=_TIME)
    first, last = max(first, now - _MOST_NEAR), min(last, now + _MOST_NEAR)
    own = [payment for payment in payments[first:last] if payment.change.player == player]
    return sorted(own, key=lambda payment: abs(payment.time_s - now_s))


def _pay_bonuses(
    match: Match,
    earned: list[tuple[str, float, int]],
    payments: list[_Payment],
    settings: AwardSettings,
) -> None:
    """Pay 25 for a third goal, assist or save or an overtime goal, and 20 for a goal's style."""
    timeline = match.timeline
    tallies: Counter[tuple[int, str]] = Counter()
    for award, now_s, player in earned:
        if award == "shot":
            continue
        kind = award.removeprefix("epic_")
        tallies[player, kind] += 1
        total = tallies[player, kind] + getattr(match.counters.opening[player], f"{kind}s")
        in_overtime = kind == "goal" and bool(timeline.overtime[timeline.frame_at(now_s)])
        near = _changes_near(payments, player, now_s, settings)
        for _ in range((total % 3 == 0) + in_overtime):
            # Everything else pays a multiple of ten, or two more, so an odd five marks this.
            odd = [payment for payment in near if payment.left % 10 in (5, 7) or payment.left >= 50]
            any(payment.pay("bonus", _MILESTONE_BONUS) for payment in odd)
        if kind == "goal":
            # A clear just before a goal also pays 20; styles come with the goal or after it.
            paid_s = min((paid.time_s for paid in near if "goal" in paid.awards), default=now_s)
            for payment in near:
                while (
                    payment.time_s >= paid_s
                    and payment.left % 10 in (0, _TOUCH)
                    and payment.left < 200
                ):
                    if not payment.pay("bonus", _STYLE_BONUS):
                        break


def _pay_small_awards(
    view: View, payment: _Payment, names_clears: bool, settings: AwardSettings
) -> None:
    if payment.left % 5 == _TOUCH:
        payment.pay("touch", _TOUCH)
    elif payment.left % 5 == 2 * _TOUCH:  # two can share a frame after a stall
        payment.pay("touch", _TOUCH)
        payment.pay("touch", _TOUCH)
    if names_clears and payment.left in (_CENTRE, _CLEAR):
        match = view.match
        recent = slice(
            match.timeline.frame_at(payment.time_s - settings.pairing_s), payment.change.frame + 1
        )
        # A clear comes from the player's own half, and a centre from the other.
        award, half = ("clear", -1) if payment.left == _CLEAR else ("centre", 1)
        sign = half * view.attack.item(payment.change.player)
        if any(sign * y > 0 for y in match.ball.position[recent, 1].tolist()):
            payment.pay(award, payment.left)
