"""The few findings that a report opens with. Each states a figure or a time, never a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from backpost.analysis.goals import GoalReport
from backpost.analysis.view import KPH_PER_UUPS, Moment, View, clock_text
from backpost.match.teams import TEAMS, Team, opponent
from backpost.report.results import Report, Takeaway
from backpost.text import counted

_MOST_CLOCKS = 4

Found = Iterator[tuple[float, Takeaway]]  # with a weight: roughly, the goals that it accounts for


@dataclass(frozen=True)
class TakeawaySettings:
    most: float = 5
    least_played_s: float = 60.0  # shares over less than this are noise
    low_boost_pct: float = 10.0
    empty_share_pct: float = 20.0  # of the time with no boost
    pressure_pct: float = 60.0
    wasted_share_pct: float = 20.0  # of boost used while already supersonic
    punished_s: float = 8.0  # a goal this soon after a double commit
    giveaway_s: float = 4.0  # a goal this soon after losing the ball


def find_takeaways(view: View, report: Report, settings: TakeawaySettings) -> tuple[Takeaway, ...]:
    """Return the findings that account for the most goals, the weightiest first."""
    found = [*_players(report, settings), *_fastest_goal(report)]
    for team in TEAMS:
        found += [
            *_defending(report, team, settings),
            *_kickoffs(report, team),
            *_double_commits(view, report, team, settings),
            *_pressure(report, team, settings),
        ]
    found.sort(key=lambda item: -item[0])
    return tuple(takeaway for _, takeaway in found[: int(settings.most)])


def _takeaway(
    kind: str, text: str, team: Team, moments: Sequence[Moment] = (), player: str | None = None
) -> Takeaway:
    clocks = [clock_text(m.clock_s, m.overtime) for m in moments if m.clock_s is not None]
    if clocks:
        text += f" ({', '.join(clocks[:_MOST_CLOCKS])}{', ...' if clocks[_MOST_CLOCKS:] else ''})"
    frames = tuple(moment.frame for moment in moments if moment.frame is not None)
    return Takeaway(kind, f"{text}.", team, player, frames)


def _defending(report: Report, team: Team, settings: TakeawaySettings) -> Found:
    conceded = [goal for goal in report.goals if goal.team != team]
    own = [touch for touch in report.touches or () if touch.team == team]
    causes: dict[tuple[str, str], list[GoalReport]] = {}
    for goal in conceded:
        move = goal.sequence
        if move is None or not move.defenders:
            continue
        last = next((defender for defender in move.defenders if defender.last_defender), None)
        before = [t for t in own if (t.frame or 0) < (move.touches[-1].frame or 0)]
        given_away = (
            not move.from_kickoff
            and bool(before)
            and before[-1].outcome == "turnover"
            and (goal.time_s or 0) - (before[-1].time_s or 0) <= settings.giveaway_s
        )
        tests = {
            ("low_boost", f"with the last defender under {settings.low_boost_pct:g} boost"): (
                last and last.boost_pct is not None and last.boost_pct < settings.low_boost_pct
            ),
            ("caught_upfield", "with nobody goal-side of the shot"): (
                last and not any(defender.goal_side for defender in move.defenders)
            ),
            ("demolished", "while a defender was demolished"): any(
                defender.demolished for defender in move.defenders
            ),
            ("turnover", f"within {settings.giveaway_s:g} s of giving the ball away"): given_away,
        }
        for cause, holds in tests.items():
            if holds:
                causes.setdefault(cause, []).append(goal)
    for (kind, how), goals in causes.items():
        which = "its only goal" if len(conceded) == 1 else f"{len(goals)} of {len(conceded)} goals"
        weight = len(goals) * (0.5 + len(goals) / len(conceded) / 2)
        yield weight, _takeaway(kind, f"{team.title()} conceded {which} {how}", team, goals)


def _kickoffs(report: Report, team: Team) -> Found:
    kickoffs = [k for k in report.kickoffs or () if k.first_touch_s is not None]
    if not report.match.uneven_teams:
        if lost := [k for k in kickoffs if k.goal_for == opponent(team)]:
            of_all = f"{len(lost)} of {counted(len(kickoffs), 'kickoff')}"
            text = f"{team.title()} conceded straight from {of_all}"
            yield 0.9 * len(lost), _takeaway("kickoff_goals", text, team, lost)
        won = [k for k in kickoffs if k.gained == team]
        if len(won) >= 4 and len(won) >= 0.7 * len(kickoffs):
            text = f"{team.title()} took {len(won)} of {len(kickoffs)} kickoffs into the other half"
            yield 1.2, _takeaway("kickoffs_won", text, team)


def _double_commits(view: View, report: Report, team: Team, settings: TakeawaySettings) -> Found:
    commits = report.teams[team].rotation.double_commits or ()
    frames = sorted({c.severe_frame for c in commits if c.severe_frame is not None})
    plays = [Moment(*view.when(frame)) for frame in frames]
    conceded_s = [goal.time_s or 0 for goal in report.goals if goal.team != team]
    punished = sum(
        any(0 <= goal_s - (play.time_s or 0) <= settings.punished_s for play in plays)
        for goal_s in conceded_s
    )
    if punished or len(plays) > 1:
        text = f"Two {team} players went for the same ball {counted(len(plays), 'time')}"
        if punished:
            text += f"; {counted(punished, 'goal')} followed within {settings.punished_s:g} s"
        yield punished + 0.2 * len(plays), _takeaway("double_commits", text, team, plays)


def _pressure(report: Report, team: Team, settings: TakeawaySettings) -> Found:
    share = report.teams[team].possession.pressure_pct
    long_enough = (report.match.duration_s or 0) >= settings.least_played_s
    if long_enough and share is not None and share >= settings.pressure_pct:
        text = (
            f"{team.title()} kept the ball in {opponent(team)}'s half for {share:.0f}% of the match"
        )
        yield (share - 50) / 12, _takeaway("pressure", text, team)


def _players(report: Report, settings: TakeawaySettings) -> Found:
    players = [p for p in report.players if (p.played_s or 0) >= settings.least_played_s]
    if not players:
        return
    emptiest = max(players, key=lambda p: p.boost.zero_pct or 0)
    if (share := emptiest.boost.zero_pct or 0) >= settings.empty_share_pct:
        text = f"{emptiest.name} had no boost for {share:.0f}% of their time on the field"
        yield share / 25, _takeaway("empty_tank", text, emptiest.team, player=emptiest.id)
    wasted = {
        p.id: 100 * (p.boost.consumed_supersonic or 0) / (p.boost.consumed or 1) for p in players
    }
    worst = max(players, key=lambda p: wasted[p.id])
    if (share := wasted[worst.id]) >= settings.wasted_share_pct:
        text = f"{worst.name} used {share:.0f}% of their boost while already supersonic"
        yield share / 35, _takeaway("wasted_boost", text, worst.team, player=worst.id)
    keeper = max(players, key=lambda p: p.scoreboard.saves or 0)
    if (saves := keeper.scoreboard.saves or 0) >= 4:
        text = f"{keeper.name} made {saves} saves"
        made = [save for save in report.saves or () if save.player == keeper.id]
        yield saves / 5, _takeaway("saves", text, keeper.team, made, keeper.id)


def _fastest_goal(report: Report) -> Found:
    if goals := [goal for goal in report.goals if goal.ball_speed_uups and goal.scorer_name]:
        goal = max(goals, key=lambda g: g.ball_speed_uups or 0)
        kph = (goal.ball_speed_uups or 0) * KPH_PER_UUPS
        which = "the fastest goal" if len(goals) > 1 else "their goal"
        text = f"{goal.scorer_name} scored {which} at {kph:.0f} km/h"
        yield 0.1, _takeaway("fastest_goal", text, goal.team, [goal], goal.scorer)
