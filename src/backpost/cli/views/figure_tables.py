"""Tables of figures. A caller lists keys, and the catalogue gives the headings and formats."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from rich.table import Table
from rich.text import Text

from backpost.analysis.view import Moment, clock_text
from backpost.cli.views.terminal import (
    COLUMN_GAP,
    SCREEN_WIDTH,
    TEAM_STYLES,
    UNKNOWN,
    number,
    shortened,
    styled,
    table,
)
from backpost.match.teams import TEAMS, Team
from backpost.report.figures import Figure, player_figures, team_figures
from backpost.report.results import PlayerReport, Report

NAME_WIDTH = 22
_LEAST_NAME_WIDTH = 12


def marked_name(name: str, is_ai: bool, width: int, style: str = "") -> Text:
    """Cut a name to `width`, leaving room to mark one of the game's AI players."""
    mark = " (AI)" if is_ai else ""
    return shortened(name, width - len(mark), style).append(mark)


def player_name(report: Report, player_id: str | None, width: int = NAME_WIDTH) -> Text:
    player = next((p for p in report.players if p.id == player_id), None)
    if player is None:
        return styled(UNKNOWN)
    return marked_name(player.name, player.is_ai, width, TEAM_STYLES[player.team])


def team_name(team: Team | None) -> Text:
    return styled(team.title(), TEAM_STYLES[team]) if team else styled(UNKNOWN)


def clock(moment: Moment) -> str:
    return clock_text(moment.clock_s, moment.overtime)


def cell(figure: Figure, value: float | None) -> str:
    """Format a value. A percent sign goes in the cell, and any other unit in the heading."""
    return number(value, figure.digits, "%" if figure.unit == "%" else "")


def heading(figure: Figure) -> str:
    return figure.short if figure.unit in ("", "%") else f"{figure.short} {figure.unit}"


def player_table(report: Report, title: str, *keys: str, seconds_as_share: bool = False) -> Table:
    """Build a table with a row for each player who drove, and a column for each figure's key.

    With `seconds_as_share`, a figure in seconds is shown as a share of the player's time.
    """
    players = [player for player in report.players if player.played_s]
    figures = [player_figures()[key] for key in keys]
    columns = [_column(figure, players, seconds_as_share) for figure in figures]
    headings = _wrap_headings([column[0] for column in columns])
    used = sum(
        COLUMN_GAP + max(map(len, [*wrapped.splitlines(), *column[1:]]))
        for wrapped, column in zip(headings, columns, strict=True)
    )
    name_width = min(NAME_WIDTH, max(_LEAST_NAME_WIDTH, SCREEN_WIDTH - used))
    names = [player_name(report, player.id, name_width) for player in players]
    rows = zip(names, *(column[1:] for column in columns), strict=True)
    return table(title, ["Player", *headings], rows)


def team_table(report: Report, title: str | None, *keys: str) -> Table:
    """Build a table with a row for each team, and a column for each team figure's key."""
    figures = [team_figures()[key] for key in keys]
    rows = [
        [team_name(team), *(cell(figure, figure.of(report.teams[team])) for figure in figures)]
        for team in TEAMS
    ]
    return table(title, ["Team", *map(heading, figures)], rows)


def _column(figure: Figure, players: Sequence[PlayerReport], seconds_as_share: bool) -> list[str]:
    """Return a figure's heading, followed by a cell for each player."""
    values = [figure.of(player) for player in players]
    if seconds_as_share and figure.unit == "s":
        figure = replace(figure, unit="%")
        values = [
            None if seconds is None else 100 * seconds / (player.played_s or 1)
            for seconds, player in zip(values, players, strict=True)
        ]
    return [heading(figure), *(cell(figure, value) for value in values)]


def _wrap_headings(headings: list[str]) -> list[str]:
    """Wrap headings between words, if they do not fit beside the names on one line."""
    room = SCREEN_WIDTH - NAME_WIDTH - COLUMN_GAP * len(headings)
    if sum(map(len, headings)) <= room:
        return headings
    width = room // len(headings)
    return [textwrap.fill(text, max(width, *map(len, text.split()))) for text in headings]
