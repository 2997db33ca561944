"""`standings` and `league stats`: a league's table, series, leaders and season stats."""

import json
from collections.abc import Iterator
from dataclasses import astuple
from functools import partial
from pathlib import Path

import click
from rich.table import Table

from backpost.cli.options.common import json_option
from backpost.cli.options.league import refuse_own_file, with_league
from backpost.cli.options.table_files import refuse_other_formats
from backpost.cli.views import library as views
from backpost.cli.views import stats as stats_views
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
from backpost.library import (
    League,
    Library,
    MatchFilter,
    SeasonStats,
    Standings,
    TeamRow,
    league_standings,
    league_stats,
)
from backpost.library.stats.sheet import Who, stats_sheet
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


@click.command()
@click.argument("named", metavar="[TAG]", required=False)
@with_league
@click.option("--teams", is_flag=True, help="A row for each team, and not for each player.")
@click.option("--stage", metavar="NAME", help="Only this stage, such as Playoffs.")
@click.option("--per-game", is_flag=True, help="Show averages in place of totals.")
@click.option(
    "--show",
    "shown",
    multiple=True,
    metavar="NAME",
    help="A subject such as boost, a figure such as saves, or all.  [default: scoreboard]",
)
@click.option("--sort", metavar="FIGURE", help="Put the highest of this figure first.")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write every figure, in total and per game, to a .csv or .json file.",
)
@json_option
def stats(
    library: Library,
    where: MatchFilter,
    league: League | None,
    teams: bool,
    stage: str | None,
    per_game: bool,
    shown: tuple[str, ...],
    sort: str | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Season stats for each player or team, over the games that count.

    TAG is a league's name or its file, as --league takes.
    """
    who: Who = "teams" if teams else "players"
    if output and output.suffix.lower() not in (".csv", ".json"):
        raise click.UsageError(f"{output}: name a .csv or .json file. Excel opens .csv.")
    sorted_by = stats_views.figure_called(who, sort) if sort else None
    groups = stats_views.chosen_groups(who, shown or ("scoreboard",), sorted_by)
    result = league_stats(library, league, where, stage=stage)
    for warning in result.warnings:
        print_warning(warning)
    if sorted_by:
        result = stats_views.highest_first(result, sorted_by, per_game)
    if output:
        if not result.games:
            raise BackpostError(f"{output}: not written, as no game counts. See `standings`.")
        refuse_own_file(output, league)
        if output.suffix.lower() == ".json":
            _write_json(output, result)
        else:
            write_csv(output, *stats_sheet(result, who))
        say(f"Wrote {output}.", err=as_json)
    if as_json:
        print_json(_as_json(result))
    elif not result.games:
        say("No game counts. `backpost standings` lists any that were left out.")
    elif not output:
        stats_views.print_stats(result, who, groups, per_game)


def _as_json(result: Standings | SeasonStats) -> dict[str, object]:
    return {"schema": 1, **result.to_dict()}


def _write_json(output: Path, result: Standings | SeasonStats) -> None:
    write_atomically(output, json.dumps(_as_json(result)).encode() + b"\n")


def _write(
    library: Library, league: League | None, where: MatchFilter, result: Standings, to: Path
) -> None:
    if to.suffix.lower() == ".json":
        _write_json(to, result)
    elif to.suffix.lower() == ".csv":
        refuse_own_file(to, league)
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
