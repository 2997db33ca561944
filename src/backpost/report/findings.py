"""Everything that a takeaway might say about a match, before any of it is found unusual."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from backpost.analysis.goals import GoalReport
from backpost.analysis.lapses import COSTLY_GOALS, HORIZON_S
from backpost.analysis.view import KPH_PER_UUPS, Moment
from backpost.match.teams import TEAMS, Team, opponent
from backpost.report.results import Report
from backpost.text import counted

_KICKOFF_GOAL_S = 6.0  # after the first touch; later goals mostly come from open play
_LEAST_SAVES = 4


class TakeawaySettings(NamedTuple):
    # These are floors. A finding that passes them must also be unusual for the team size.
    most: float = 5
    least_played_s: float = 60.0  # shares over less than this are noise
    low_boost_pct: float = 10.0
    empty_share_pct: float = 20.0  # of the time with no boost
    pressure_pct: float = 60.0
    wasted_share_pct: float = 20.0  # of boost used while already supersonic
    punished_s: float = 8.0  # a goal this soon after a double commit
    giveaway_s: float = 4.0  # a goal this soon after losing the ball


class Finding(NamedTuple):
    """A measurement of one team or player: `amount` cases `out_of` so many, or else a level."""

    kind: str
    text: str
    team: Team
    amount: float
    out_of: int | None = None
    floor: float = 1
    unit: str = ""  # follows the usual figure
    cost: float = 0  # the threat lost, in goals
    moments: Sequence[Moment] = ()
    player: str | None = None


def list_findings(report: Report, settings: TakeawaySettings) -> list[Finding]:
    """Measure every subject for both teams, however ordinary the result."""
    findings = [*_players(report, settings), *_goal_speeds(report)]
    for team in TEAMS:
        findings += [
            *_defending(report, team, settings),
            *_kickoffs(report, team),
            *_pressure(report, team, settings),
        ]
    return findings


def goal_cost(report: Report, goal: GoalReport) -> float:
    """Return the threat that a goal added to what its team had a few seconds before."""
    value = report.value
    if value is None or not value.time_s or goal.time_s is None:
        return 1.0
    before = min(bisect_left(value.time_s, goal.time_s - HORIZON_S), len(value.time_s) - 1)
    return 1 - (value.blue_scores if goal.team == "blue" else value.orange_scores)[before]


def _defending(report: Report, team: Team, settings: TakeawaySettings) -> Iterator[Finding]:
    conceded = [goal for goal in report.goals if goal.team != team]
    shots = {(shot.frame, shot.player) for shot in report.shots or ()}
    own = [touch for touch in report.touches or () if touch.team == team]
    commits = report.teams[team].rotation.double_commits or ()
    severe = {commit.severe_frame for commit in commits if commit.severe}
    committed_s = [touch.time_s or 0 for touch in report.touches or () if touch.frame in severe]
    low = f"with the last defender under {settings.low_boost_pct:g} boost"
    causes: dict[tuple[str, str], list[GoalReport]] = {}
    for goal in conceded:
        move, goal_s = goal.sequence, goal.time_s or 0
        if move is None or not move.defenders:
            continue
        last = next((defender for defender in move.defenders if defender.last_defender), None)
        before = [t for t in own if (t.frame or 0) < (move.touches[-1].frame or 0)]
        tests = {
            ("low_boost", low): (
                last and last.boost_pct is not None and last.boost_pct < settings.low_boost_pct
            ),
            ("caught_upfield", "with nobody goal-side of the shot"): (
                last and not any(defender.goal_side for defender in move.defenders)
            ),
            ("demolished", "while a defender was demolished"): any(
                defender.demolished for defender in move.defenders
            ),
            ("turnover", f"within {settings.giveaway_s:g} s of giving the ball away"): (
                not move.from_kickoff
                and bool(before)
                and before[-1].outcome == "turnover"
                and (before[-1].frame, before[-1].player) not in shots
                and goal_s - (before[-1].time_s or 0) <= settings.giveaway_s
            ),
            ("double_commits", f"within {settings.punished_s:g} s of a double commit"): any(
                0 <= goal_s - commit_s <= settings.punished_s for commit_s in committed_s
            ),
        }
        for cause, holds in tests.items():
            causes.setdefault(cause, []).extend([goal] if holds else [])
    for (kind, how), goals in causes.items():
        which = "its only goal" if len(conceded) == 1 else f"{len(goals)} of {len(conceded)} goals"
        text = f"{team.title()} conceded {which} {how}"
        cost = sum(goal_cost(report, goal) for goal in goals)
        yield Finding(
            kind, text, team, len(goals), len(conceded), unit=" of goals", cost=cost, moments=goals
        )


def _kickoffs(report: Report, team: Team) -> Iterator[Finding]:
    kickoffs = [k for k in report.kickoffs or () if k.first_touch_s is not None]
    if report.match.uneven_teams or not kickoffs:
        return
    lost = [
        kickoff
        for kickoff in kickoffs
        if kickoff.goal_for == opponent(team) and (kickoff.goal_after_s or 0) <= _KICKOFF_GOAL_S
    ]
    of_all = f"of {counted(len(kickoffs), 'kickoff')}"
    text = f"{team.title()} conceded straight from {len(lost)} {of_all}"
    # Neither team has any threat to speak of at a kickoff, so each such goal costs a whole one.
    yield Finding(
        "kickoff_goals", text, team, len(lost), len(kickoffs), cost=len(lost), moments=lost
    )
    won = sum(kickoff.gained == team for kickoff in kickoffs)
    text = f"{team.title()} took {won} {of_all} into the other half"
    yield Finding("kickoffs_won", text, team, won, len(kickoffs), max(4, 0.7 * len(kickoffs)))


def _pressure(report: Report, team: Team, settings: TakeawaySettings) -> Iterator[Finding]:
    share = report.teams[team].possession.pressure_pct
    if share is None or (report.match.duration_s or 0) < settings.least_played_s:
        return
    text = f"{team.title()} kept the ball in {opponent(team)}'s half for {share:.0f}% of the match"
    # What the pressure cost the other team is the chances that it conceded beyond its own.
    cost = max((report.teams[team].xg or 0) - (report.teams[opponent(team)].xg or 0), 0)
    yield Finding("pressure", text, team, share, floor=settings.pressure_pct, unit="%", cost=cost)


def _players(report: Report, settings: TakeawaySettings) -> Iterator[Finding]:
    for player in report.players:
        if (player.played_s or 0) < settings.least_played_s:
            continue
        name, boost = player.name, player.boost
        found = partial(Finding, team=player.team, player=player.id)
        if (empty := boost.zero_pct) is not None:
            spells = [
                lapse
                for lapse in report.lapses or ()
                if (lapse.kind, lapse.player) == ("empty_tank", player.id)
                and lapse.cost >= COSTLY_GOALS
            ]
            yield found(
                "empty_tank",
                f"{name} had no boost for {empty:.0f}% of their time on the field",
                amount=empty,
                floor=settings.empty_share_pct,
                unit="%",
                cost=sum(spell.cost for spell in spells),
                moments=spells,
            )
        if boost.consumed and boost.consumed_supersonic is not None:
            wasted = 100 * boost.consumed_supersonic / boost.consumed
            text = f"{name} used {wasted:.0f}% of their boost while already supersonic"
            yield found(
                "wasted_boost", text, amount=wasted, floor=settings.wasted_share_pct, unit="%"
            )
        if (saves := player.scoreboard.saves) is not None:
            made = [save for save in report.saves or () if save.player == player.id]
            text = f"{name} made {saves} saves"
            yield found("saves", text, amount=saves, floor=_LEAST_SAVES, moments=made)


def _goal_speeds(report: Report) -> Iterator[Finding]:
    for goal in report.goals:
        if goal.ball_speed_uups and goal.scorer_name:
            kph = goal.ball_speed_uups * KPH_PER_UUPS
            text = f"{goal.scorer_name} scored at {kph:.0f} km/h"
            yield Finding(
                "fastest_goal",
                text,
                goal.team,
                kph,
                unit=" km/h",
                moments=[goal],
                player=goal.scorer,
            )
