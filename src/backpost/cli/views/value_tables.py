"""The tables that `value` prints."""

from rich.text import Text

from backpost.analysis.possession import Touch
from backpost.analysis.value.turning import TurningPoint
from backpost.cli.views.figure_tables import clock, player_name, player_table, team_name, team_table
from backpost.cli.views.match_tables import missing
from backpost.cli.views.terminal import Blocks, number, styled, table
from backpost.report.results import Report

_KEY = (
    "Threat is the chance of scoring within 10 s less that of conceding, so 1.00 is a goal. "
    "These figures are an account of one match, not a measure of skill."
)
_KINDS = {"goal": "Goal", "save": "Save", "miss": "Chance missed"}


def value(report: Report) -> Blocks:
    if report.value is None:
        return [missing(report, "Value", "value")]
    caveat = styled(report.value.caveat, "yellow") if report.value.caveat else None
    turns = [_turn(report, turn) for turn in report.value.turning_points or ()]
    columns = ["Clock", "What", "Who", "Favoured", "Their chance to win"]
    return [
        caveat,
        table("Where the match turned", columns, turns, left=4)
        if turns
        else missing(report, "Where the match turned", "win_probability"),
        *_credit(report),
        styled(_KEY, "dim"),
    ]


def _turn(report: Report, turn: TurningPoint) -> list[object]:
    chances = (turn.blue_wins_before, turn.blue_wins_after)
    own = [100 * (chance if turn.team == "blue" else 1 - chance) for chance in chances]
    return [
        clock(turn),
        _KINDS[turn.kind],
        player_name(report, turn.player),
        team_name(turn.team),
        " to ".join(number(percent, 0, "%") for percent in own),
    ]


def _credit(report: Report) -> Blocks:
    if reason := missing(report, "Expected goals", "touches"):
        return [reason]
    moments = [
        [player_name(report, p.id), _moments(p.value.best_moments), _moments(p.value.worst_moments)]
        for p in report.players
        if p.played_s
    ]
    return [
        team_table(report, None, "xg"),
        player_table(
            report,
            "What each player's touches were worth",
            "scoreboard.goals",
            "value.xg",
            "value.threat_created",
            "value.threat_given_away",
            "value.threat_added",
        ),
        table("Best and worst touches", ["Player", "Best", "Worst"], moments, left=3),
    ]


def _moments(touches: tuple[Touch, ...] | None) -> Text:
    lines = [
        f"{clock(touch):>5} {touch.threat_added:+.2f} {touch.outcome.replace('none', '')}"
        for touch in touches or ()
    ]
    return Text("\n".join(lines))
