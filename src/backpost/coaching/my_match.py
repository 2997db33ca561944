"""One match from one player's side. Nothing here needs the library."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from backpost.analysis.goals import Defender, GoalReport
from backpost.analysis.lapses import COSTLY_GOALS, HORIZON_S, Lapse
from backpost.analysis.possession import Touch
from backpost.analysis.view import Moment
from backpost.coaching.habits import describe_outcome, describe_slip
from backpost.match.teams import Team
from backpost.report.results import PlayerReport, Report
from backpost.text import counted

if TYPE_CHECKING:
    from backpost.coaching.baselines import Baselines

_MOST_MOMENTS = 3
_GOOD_TOUCH_GOALS = COSTLY_GOALS / 2
_OWN_TOUCH_S = 1.0  # a defender's touch this soon before a goal was an attempt to stop it
_TOUCHES = {
    "goal": "Scored",
    "save": "Made a save",
    "pass": "Passed",
    "kept": "Took a touch and kept the ball",
    "challenge": "Challenged for the ball",
}


@dataclass(frozen=True)
class MyMoment(Moment):
    """A moment of the player's, in a sentence."""

    text: str
    threat: float | None = None  # what their team gained by it, in goals


@dataclass(frozen=True)
class MyGoal(Moment):
    """The player's part in one goal."""

    team: Team  # that scored
    is_for: bool
    text: str


@dataclass(frozen=True)
class MyMatch:
    """A player's part in each goal, their costliest and best moments, and their usual figures."""

    player: str
    name: str
    team: Team
    goals: tuple[MyGoal, ...]
    costliest: tuple[MyMoment, ...]
    best: tuple[MyMoment, ...]
    baselines: "Baselines | None"  # None unless the library has other matches like this one


def my_match(report: Report, player: PlayerReport, baselines: "Baselines | None" = None) -> MyMatch:
    """Tell a match from the side of one of its players."""
    lapses = [lapse for lapse in report.lapses or () if lapse.player == player.id]
    goals = tuple(
        MyGoal(
            *_when(goal),
            goal.team,
            goal.team == player.team,
            _part_in_scoring(goal, player)
            if goal.team == player.team
            else _part_in_conceding(report, goal, player, lapses),
        )
        for goal in report.goals
    )
    costliest = _apart(_costliest(lapses))
    best = _apart(_best(report, player)) or (() if costliest else _any_moment(report, player))
    return MyMatch(player.id, player.name, player.team, goals, costliest, best, baselines)


def _when(moment: Moment) -> tuple[int | None, float | None, int | None, bool | None]:
    return moment.frame, moment.time_s, moment.clock_s, moment.overtime


def _part_in_scoring(goal: GoalReport, player: PlayerReport) -> str:
    if goal.scorer == player.id:
        kinds = " and ".join(kind.replace("_", " ") for kind in goal.mechanics or ())
        return f"You scored ({kinds})." if kinds else "You scored."
    by = f"{goal.scorer_name}'s goal" if goal.scorer_name else "their own goal"
    if goal.assister == player.id:
        return f"You assisted {by}."
    if goal.sequence is None:
        return f"You neither scored nor assisted {by}."
    if touches := sum(touch.player == player.id for touch in goal.sequence.touches):
        return f"You had {counted(touches, 'touch', 'touches')} in the move for {by}."
    return f"You had no touch in the move for {by}."


def _part_in_conceding(
    report: Report, goal: GoalReport, player: PlayerReport, lapses: list[Lapse]
) -> str:
    if goal.sequence is None or goal.frame is None:
        return "The replay shows no shot for this goal."
    me = next((d for d in goal.sequence.defenders if d.player == player.id), None)
    if me is None:
        return "You were not on the field."
    # A spell is left out, since the place and the boost at the shot say the same.
    slips = [lapse for lapse in lapses if lapse.goal_frame == goal.frame and lapse.lasted_s is None]
    parts = [f"{describe_slip(slip)}." for slip in slips[-1:]]
    parts.append(f"At the shot you were {_place(me, len(goal.sequence.defenders))}.")
    last = [touch for touch in report.touches or () if (touch.frame or 0) <= goal.frame][-1]
    if last.player == player.id:
        is_late = (goal.time_s or 0) - (last.time_s or 0) <= _OWN_TOUCH_S
        parts.append("You got a touch but it went in." if is_late else "It went in off you.")
    return " ".join(parts)


def _place(me: Defender, defenders: int) -> str:
    if me.demolished:
        return "demolished"
    place = "goal-side" if me.goal_side else "upfield of the ball"
    if me.last_defender and defenders > 1:
        place = f"last man{' and' if me.goal_side else ' but'} {place}"
    return place if me.boost_pct is None else f"{place}, with {me.boost_pct:.0f} boost"


def _costliest(lapses: list[Lapse]) -> list[MyMoment]:
    # A ball that the player lost was their own doing, while a spell may only have gone with it.
    ranked = sorted(
        lapses,
        key=lambda lapse: (lapse.cost < COSTLY_GOALS, lapse.lasted_s is not None, -lapse.cost),
    )
    costly = [lapse for lapse in ranked if lapse.cost >= COSTLY_GOALS]
    return [
        MyMoment(
            *_when(lapse), f"{describe_slip(lapse)}{describe_outcome(lapse)}.", -lapse.cost + 0.0
        )
        for lapse in costly or sorted(lapses, key=lambda lapse: -lapse.cost)[:1]
    ]


def _best(report: Report, player: PlayerReport) -> list[MyMoment]:
    own = [touch for touch in report.touches or () if touch.player == player.id]
    ranked = sorted(own, key=lambda touch: -(touch.threat_added or 0))
    # One goal is enough, since each is listed anyway. Saves count where no model values them.
    goals = [touch for touch in ranked if touch.outcome == "goal"]
    notable = goals[:1] + [
        touch
        for touch in ranked
        if touch.outcome != "goal"
        and (touch.outcome == "save" or (touch.threat_added or 0) >= _GOOD_TOUCH_GOALS)
    ]
    return [
        MyMoment(*_when(touch), _describe_touch(touch), touch.threat_added)
        for touch in notable or ranked[:1]
    ]


def _describe_touch(touch: Touch) -> str:
    what = _TOUCHES.get(touch.outcome, "Hit the ball") + (" in the air" if touch.aerial else "")
    points = round(100 * (touch.threat_added or 0))
    if points <= 0 or touch.outcome == "goal":
        return f"{what}."
    return f"{what}, which swung the play {counted(points, 'point')} your way."


def _any_moment(report: Report, player: PlayerReport) -> tuple[MyMoment, ...]:
    """Return where to start watching a player who never touched the ball."""
    for verb, collisions in (("Demolished", report.demolitions), ("Bumped", report.bumps)):
        for hit in collisions or ():
            if player.id == hit.attacker:
                return (MyMoment(*_when(hit), f"{verb} {report.name_of(hit.victim)}."),)
            if player.id == hit.victim:
                return (MyMoment(*_when(hit), f"{verb} by {report.name_of(hit.attacker)}."),)
    for kickoff in report.kickoffs or ():
        if any(role.player == player.id for role in kickoff.players):
            return (MyMoment(*_when(kickoff), "Your first kickoff. No touch of yours was found."),)
    return ()


def _apart(moments: list[MyMoment]) -> tuple[MyMoment, ...]:
    """Keep the first few moments that are of different plays, the weightiest first."""
    kept: list[MyMoment] = []
    for moment in moments:
        if all(abs((moment.time_s or 0) - (other.time_s or 0)) > HORIZON_S for other in kept):
            kept.append(moment)
    return tuple(sorted(kept[:_MOST_MOMENTS], key=lambda moment: -abs(moment.threat or 0)))
