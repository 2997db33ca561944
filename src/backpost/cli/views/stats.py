"""A league's stats in the terminal: which figures to show, in what order, and their tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from textwrap import fill

import click
from rich.table import Table

from backpost.cli.views.terminal import (
    COLUMN_GAP,
    SCREEN_WIDTH,
    number,
    say,
    shortened,
    show,
    styled,
    table,
)
from backpost.library import PlayerStats, SeasonStats, TeamStats
from backpost.library.stats.sheet import Who, figure_groups, figures_of
from backpost.report.figures import Figure
from backpost.text import counted, fold

_NAME_WIDTH, _TEAM_WIDTH = 18, 14
_HEADING_WIDTH = 9

Row = PlayerStats | TeamStats


def figure_called(who: Who, typed: str) -> Figure:
    for figure in figures_of(who).values():
        if fold(typed) in map(fold, (figure.key, figure.name, figure.column, figure.label)):
            return figure
    subjects = ", ".join(figure_groups(who))
    raise click.UsageError(
        f'The {who} have no figure "{typed}". --show all lists them, and also takes {subjects}.'
    )


def chosen_groups(
    who: Who, shown: Sequence[str], sorted_by: Figure | None
) -> dict[str, list[Figure]]:
    known = figure_groups(who)
    names = [fold(name) for text in shown for name in text.split(",")]
    if "all" in names:
        return known
    groups = {name: known[name] for name in names if name in known}
    single = [figure_called(who, name) for name in names if name not in known]
    if sorted_by and sorted_by not in chain(single, *groups.values()):
        single.insert(0, sorted_by)
    return {"": single, **groups} if single else groups


def _value(row: Row, figure: Figure, per_game: bool) -> float | None:
    return (row.per_game if per_game else row.totals).get(figure.key)


def highest_first(stats: SeasonStats, figure: Figure, per_game: bool) -> SeasonStats:
    """Sort the players and the teams by a figure. Those for whom it is unknown come last."""

    def rank(row: Row) -> tuple[bool, float]:
        value = _value(row, figure, per_game)
        return value is None, -(value or 0)

    players, teams = sorted(stats.players, key=rank), sorted(stats.teams, key=rank)
    return replace(stats, players=tuple(players), teams=tuple(teams))


def print_stats(
    result: SeasonStats, who: Who, groups: dict[str, list[Figure]], per_game: bool
) -> None:
    name = ", ".join(filter(None, [result.name, result.stage])) or "Stats"
    how = "per game" if per_game else "totals"
    say(f"{name}: {how} over {counted(result.games, 'game')}.")
    rows = getattr(result, who)
    for title, figures in groups.items():
        show(*_tables(title.capitalize(), rows, figures, per_game))
    if not result.stage and len(result.stages) > 1:
        say(f"--stage shows one of: {', '.join(result.stages)}.")


def _tables(
    title: str, rows: Sequence[Row], figures: Sequence[Figure], per_game: bool
) -> Iterator[Table]:
    """Yield as many tables as these figures need in order to fit the screen."""
    names = [["Team", *(shortened(row.team, _TEAM_WIDTH).plain for row in rows)]]
    if players := [row.name for row in rows if isinstance(row, PlayerStats)]:
        names.insert(0, ["Player", *(shortened(name, _NAME_WIDTH).plain for name in players)])
    first = [*names, ["Games", *(str(row.games) for row in rows)]]
    parts = [list(first)]
    for figure in figures:
        column = _column(figure, rows, per_game)
        if sum(map(_width, [*parts[-1], column])) > SCREEN_WIDTH + COLUMN_GAP:
            parts.append(list(first))
        parts[-1].append(column)
    for columns in parts:
        headings, *cells = zip(*columns, strict=True)
        yield table(title, headings, cells, left=len(names))


def _column(figure: Figure, rows: Sequence[Row], per_game: bool) -> list[str]:
    digits = figure.average_digits if per_game else figure.digits
    label = f"{figure.label} ({figure.unit})" if figure.unit else figure.label
    heading = fill(label, _HEADING_WIDTH, break_long_words=False)
    return [heading, *(number(_value(row, figure, per_game), digits) for row in rows)]


def _width(column: Sequence[str]) -> int:
    return COLUMN_GAP + max(styled(line).cell_len for cell in column for line in cell.split("\n"))
