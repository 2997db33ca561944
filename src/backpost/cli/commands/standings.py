"""`standings`: a league's table, series and stat leaders."""

import json
from collections.abc import Iterator
from dataclasses import astuple
from functools import partial
from pathlib import Path

import click
from rich.table import Table

from backpost.cli.options.common import json_option
from backpost.cli.options.league import with_league
from backpost.cli.options.table_files import refuse_other_formats
from backpost.cli.views import library as views
from backpost.cli.views.league import fixture_table, team_table
from backpost.cli.views.terminal import (
    number,
    print_json,
    print_warning,
    say,
    say_indented,
    show,
    table,
    with_progress,
)
from backpost.disk import write_atomically
from backpost.errors import BackpostError
from backpost.library import League, Library, MatchFilter, Standings, TeamRow, league_standings
from backpost.tables import write_csv

_MOST_LEFT_OUT = 10


@click.command()
@with_league
@click.option("--series", "with_series", is_flag=True, help="List every series too.")
@click.option(
    "--leaders",
    type=click.IntRange(min=0),
    default=3,
    metavar="N",
    show_default=True,
    help="How many leaders to show for each stat.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="Write the league's pages to a folder, or the table to a .csv or .json file.",
)
@json_option
def standings(
    library: Library,
    where: MatchFilter,
    league: League | None,
    with_series: bool,
    leaders: int,
    output: Path | None,
    as_json: bool,
) -> None:
    """A league's table and stat leaders, from your library.

    Without a league file or rosters, teams are worked out from the replays.
    """
    refuse_other_formats(output, "a folder for the pages, or a .csv or .json file")
    result = league_standings(library, league, where, leaders=leaders)
    for warning in result.warnings:
        print_warning(warning)
    if output:
        if not result.table:
            found = "`backpost review` has why no game counts." if result.left_out else None
            reason = found or views.nothing_found(library)
            raise BackpostError(f"{output}: not written, as there is no table. {reason}")
        _write(library, league, where, result, output)
        say(f"Wrote {output}.", err=as_json)
    if as_json:
        print_json(_as_json(result))
    elif not result.table and not result.left_out:
        say(views.nothing_found(library))
    else:
        if not output:
            series = _series_table(result) if with_series else None
            show(*_team_tables(result), series, _leaders_table(result))
        _print_notes(result)


def _as_json(result: Standings) -> dict[str, object]:
    return {"schema": 1, **result.to_dict()}


def _write(
    library: Library, league: League | None, where: MatchFilter, result: Standings, to: Path
) -> None:
    if to.suffix.lower() == ".json":
        write_atomically(to, json.dumps(_as_json(result)).encode() + b"\n")
    elif to.suffix.lower() == ".csv":
        if league and to.exists() and any(map(to.samefile, league.files)):
            raise click.UsageError(f"{to} is the league's own file. Write to another name.")
        # The division is the last column, and a league without any leaves it out.
        width = None if any(result.divisions) else -1
        write_csv(
            to, TeamRow.__match_args__[:width], (astuple(row)[:width] for row in result.table)
        )
    else:
        # The site loads the analysis, the charts and the templates, which a table does not need.
        from backpost.web.pages.site import write_site

        write_site(library, to, league, where, progress=partial(with_progress, label="Writing"))


def _team_tables(result: Standings) -> Iterator[Table]:
    name = result.name or "Standings"
    for division, rows in result.divisions.items():
        yield team_table(f"{name}: {division}" if division else name, rows)
    for stage in result.stages:
        for each in stage.rounds:
            yield fixture_table(f"{stage.name}: {each.name}", each.fixtures)


def _series_table(result: Standings) -> Table:
    rows = []
    for series in result.series:
        notes = ["{}-{}".format(*game.goals) if game.goals else "?" for game in series.games]
        if series.status != "played":
            notes.append(series.status)
        first, second = series.teams
        day, wins = views.day(series.started_at), "{}-{}".format(*series.wins)
        rows.append([series.week, day, first, wins, second, " ".join(notes)])
    return table("Series", ["Week", "Date", "", "", "", "Games"], rows, left=6)


def _leaders_table(result: Standings) -> Table | None:
    rows = [
        [
            board.label if place == 0 else "",
            leader.name,
            leader.team,
            number(leader.total),
            number(leader.per_game, 0 if board.stat == "score" else 2),
        ]
        for board in result.leaders
        for place, leader in enumerate(board.leaders)
    ]
    columns = ["", "Player", "Team", "Total", "A game"]
    return table("Leaders", columns, rows, left=3) if rows else None


def _print_notes(result: Standings) -> None:
    waiting = [
        f"{series.teams[0]} {series.wins[0]}-{series.wins[1]} {series.teams[1]}: {series.reason}"
        for series in result.series
        if not series.is_final
    ]
    left_out = [
        f"{game.game} ({game.match_id}). {game.reason}" for game in result.left_out[:_MOST_LEFT_OUT]
    ]
    if more := len(result.left_out) - len(left_out):
        left_out.append(f"And {more:,} more, which --json lists.")
    for heading, lines in (
        ("Rulings", result.rulings),
        ("Series that have earned no points yet", waiting),
        ("Games that do not count", left_out),
    ):
        if lines:
            click.secho(heading, bold=True)
            say_indented(*lines)
    if waiting or left_out:
        say("`backpost review` has what needs a decision.")
