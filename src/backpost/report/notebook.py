"""How a report shows itself in a notebook."""

from typing import Any

from backpost.jsonable import Plain
from backpost.match.teams import TEAMS
from backpost.report.figures import player_figures
from backpost.report.tables import REPORT_TABLES
from backpost.tables.notebook import html_note, html_table, html_view

_FIGURES = (
    *("scoreboard.score", "scoreboard.goals", "scoreboard.assists", "scoreboard.saves"),
    *("scoreboard.shots", "value.xg", "touches.count", "demos.inflicted"),
)


def report_repr(report: Any) -> str:
    """Return a report's file, mode, score and players on one line, leaving out what is unknown."""
    score = report.match.score
    names = ", ".join(repr(player.name) for player in report.players)
    facts = (
        report.match.mode,
        score.blue is not None and f"blue {score.blue} - {score.orange} orange",
        f"players {names}" if names else "no players",
    )
    return f"<Report of {report.file!r}: {', '.join(fact for fact in facts if fact)}>"


def report_html(report: Plain) -> str:
    """Return the result, the scoreboard, any doubts, and the tables that a report's JSON has."""
    match, size = report["match"], report["match"]["team_size"]
    blue, orange = (report["teams"][team]["name"] or team.title() for team in TEAMS)
    score = "{blue} - {orange}".format_map(match["score"])
    title = report["file"] if None in match["score"].values() else f"{blue} {score} {orange}"
    facts = (
        size and f"{size}v{size}",
        match["mode"],
        match["map"],
        match["overtime"] and "overtime",
        match["forfeit"] and f"won by {match['winner']} on a forfeit",
        match["started_at"],
        report["file"],
    )
    figures = [player_figures()[key] for key in _FIGURES]
    players = sorted(report["players"], key=lambda p: (p["team"], -(p["scoreboard"]["score"] or 0)))
    tables = [name for name, table in REPORT_TABLES.items() if table.rows(report) is not None]
    return html_view(
        title,
        html_note(" · ".join(fact for fact in facts if fact)),
        html_table(
            ("Player", "Team", *(figure.short for figure in figures)),
            ((p["name"], p["team"], *(figure.of(p) for figure in figures)) for p in players),
        ),
        *(html_note(f"Alarm: {alarm}") for alarm in report["alarms"]),
        *(html_note(f"Warning: {warning}") for warning in report["warnings"]),
        html_note(f"Its table() gives {', '.join(tables)}."),
    )
