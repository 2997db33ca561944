"""A league's stats laid out: in groups for a screen, and in full as a spreadsheet."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from backpost.library.stats.games import all_team_figures
from backpost.library.stats.totals import PlayerStats, SeasonStats, TeamStats
from backpost.report.figures import Figure, Values, player_figures

Who = Literal["players", "teams"]

_COUNTS = {
    "players": ("player_id", "name", "team", "games", "wins"),
    "teams": ("team", "games", "wins", "goals_for", "goals_against"),
}
# Subjects that are too small for a table of their own join another's.
_GROUPS = {"played_s": "scoreboard", "xg": "scoreboard", "demos": "contact", "bumps": "contact"}


def figures_of(who: Who) -> Mapping[str, Figure]:
    return player_figures() if who == "players" else all_team_figures()


def figure_groups(who: Who, rows: Sequence[Values] | None = None) -> dict[str, list[Figure]]:
    """Return the figures by subject. Given rows, any that none of them knows is left out."""
    groups: dict[str, list[Figure]] = {}
    for key, figure in figures_of(who).items():
        if rows is None or any(row.get(key) is not None for row in rows):
            subject = figure.subject or key
            groups.setdefault(_GROUPS.get(subject, subject), []).append(figure)
    return groups


def stats_sheet(stats: SeasonStats, who: Who) -> tuple[list[str], Iterable[list[object]]]:
    """Return a spreadsheet's headings and rows. Each sum is followed by its `_per_game`."""
    headings = ["stage", *_COUNTS[who]]
    for figure in figures_of(who).values():
        headings.append(figure.column)
        if figure.adds_up == "sum":
            headings.append(f"{figure.column}_per_game")

    def cells(row: PlayerStats | TeamStats) -> list[object]:
        values: list[object] = [stats.stage, *(getattr(row, name) for name in _COUNTS[who])]
        for key, figure in figures_of(who).items():
            values.append(row.totals[key])
            if figure.adds_up == "sum":
                values.append(row.per_game[key])
        return values

    return headings, map(cells, stats.players if who == "players" else stats.teams)
