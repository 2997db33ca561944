"""`matches`: list, tag, remove and refresh what the library holds.

Commands import the figures and signing when they need them, so that listing starts quickly.
"""

from dataclasses import replace
from pathlib import Path

import click
from rich.table import Table

from backpost.cli.options.common import jobs_option, json_option, scheduler_option
from backpost.cli.options.library import (
    DefaultGroup,
    league_tag,
    page_options,
    with_filter,
    with_library,
)
from backpost.cli.subcommands import matches_disputes
from backpost.cli.views import library as views
from backpost.cli.views.terminal import (
    console,
    number,
    print_error,
    print_json,
    print_warning,
    say,
    show,
    styled,
    table,
)
from backpost.errors import BackpostError
from backpost.library import Library, MatchEntry, MatchFilter
from backpost.library.db.reports import typed_report
from backpost.library.results import EVERY_MATCH, MatchCopy
from backpost.text import counted

_MARKS = {"!": "to review", "h": "header only", "u": "unfinished"}
_WIDTH_BESIDE_NAMES = 40

matches_argument = click.argument("named", nargs=-1, metavar="[MATCH]...")
every_option = click.option("--all", "every", is_flag=True, help="Every match in the library.")


@click.group(cls=DefaultGroup)
def matches() -> None:
    """List, tag and remove the matches in your library.

    With no command, lists them; `matches list --help` shows the filters. A MATCH is an id, a GUID
    or a file's name.
    """


@matches.command("list")
@with_filter
@click.option("--header-only", is_flag=True, help="Only those whose frames could not be read.")
@page_options(limit=30)
@click.option("--all", "every", is_flag=True, help="No limit. With --json, the default.")
@json_option
@with_library
def list_matches(
    library: Library,
    where: MatchFilter,
    header_only: bool,
    limit: int,
    offset: int,
    every: bool,
    as_json: bool,
) -> None:
    """List matches, the latest first."""
    where = replace(where, complete=False if header_only else None)
    source = click.get_current_context().get_parameter_source("limit")
    if every or (as_json and source is click.core.ParameterSource.DEFAULT):
        limit = library.count()
    page = library.matches(where, limit=limit, offset=offset)
    if as_json:
        for match in page.matches:
            print_json(match.to_dict())
    elif not page.total:
        views.warn_of_unused_label(library, where)
        say(views.nothing_found(library))
    else:
        used = "".join(map(_marks, page.matches))
        key = [f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in used]
        more = "; --all shows the rest" if len(page.matches) < page.total else ""
        show(_match_table(page.matches))
        say("   ".join([f"{len(page.matches):,} of {page.total:,}{more}.", *key]))


def _marks(match: MatchEntry) -> str:
    applies = match.alarmed or match.disputed, not match.complete, not match.winner
    return "".join(mark for mark, true in zip(_MARKS, applies, strict=True) if true)


def _match_table(entries: tuple[MatchEntry, ...]) -> Table:
    widest_kind = max((len(views.kind_text(match)) for match in entries), default=0)
    widest_week = max((len(match.week or "") for match in entries), default=0)
    week_width = max(widest_week, len("Week")) + 2 if widest_week else 0
    beside = _WIDTH_BESIDE_NAMES + widest_kind + week_width
    width = max(8, (console().width - beside) // 2)
    columns = [
        "Id",
        "Date",
        *(["Week"] if week_width else []),
        "Kind",
        "Blue",
        "Score",
        "Orange",
        "",
    ]
    rows = (
        [
            match.id,
            views.day(match.started_at),
            *([match.week] if week_width else []),
            views.kind_text(match),
            views.side_name(match, "blue", width),
            views.score_text(match),
            views.side_name(match, "orange", width),
            styled(_marks(match), "yellow"),
        ]
        for match in entries
    )
    return table(None, columns, rows, left=len(columns))


@matches.command("show")
@click.argument("named", metavar="MATCH")
@click.option("--report", is_flag=True, help="Print the stored report, as `analyze --json` does.")
@json_option
@with_library
def show_match(library: Library, named: str, report: bool, as_json: bool) -> None:
    """One match, and every file that holds it."""
    from backpost.report.figures import player_figures

    match = library.match(named)
    copies, stored = library.copies(match.id), library.report(match.id)
    if report or as_json:
        files = {"files": [copy.to_dict() for copy in copies]}
        print_json(stored if report else match.to_dict() | files)
        return
    facts = [match.started_at, match.playlist, views.kind_text(match), match.map]
    labels = [match.league and f"league {match.league}", match.week and f"week {match.week}"]
    heading = styled(f"{match.id}  {' | '.join(filter(None, [*facts, *labels, *match.tags]))}")
    teams = f"{match.blue.name or 'Blue'} {views.score_text(match)} {match.orange.name or 'Orange'}"
    figures = [figure for figure in player_figures().values() if figure.subject == "scoreboard"]
    rows = (
        [player.name, player.team, *(number(figure.of(player)) for figure in figures)]
        for player in typed_report(stored).players
    )
    columns = ["Player", "Team", *(figure.label for figure in figures)]
    show(heading, table(teams, columns, rows, left=2))
    # Judging a league loads much that the other commands here do not need.
    from backpost.library.league.counting import place_of

    if place := place_of(library, match.id):
        verdict = f"It counts for {getattr(place, place.winner)}." if place.winner else None
        parts = f"{place.name}.", verdict or "It does not count.", place.reason
        say(" ".join(filter(None, parts)), "")
    for copy in copies:
        _show_copy(copy)


def _show_copy(copy: MatchCopy) -> None:
    score = f"{copy.score[0]}-{copy.score[1]}" if copy.score else "no score"
    facts = ["counts" if copy.counts else "", score, "" if copy.complete else "header only"]
    say(f"{copy.sha256[: matches_disputes.HASH_DIGITS]}  {copy.file}")
    say(f"  {', '.join(filter(None, facts))}, received {copy.received_at}")
    if copy.disagreement:
        say(f"  It contradicts the copy that counts: {copy.disagreement}.")
    for alarm in copy.alarms:
        say(f"  Alarm: {alarm}")


def _chosen_ids(
    library: Library, named: tuple[str, ...], where: MatchFilter, every: bool
) -> list[str]:
    if named and (every or where != EVERY_MATCH):
        raise click.UsageError(
            "Name matches or filter them, not both. --set-league and --set-week give new values."
        )
    if not named and not every and where == EVERY_MATCH:
        raise click.UsageError("Name some matches, give a filter such as --week 3, or use --all.")
    if ids := [library.match(m).id for m in named] or [m.id for m in library.iter_matches(where)]:
        return ids
    views.warn_of_unused_label(library, where)
    raise BackpostError(views.nothing_found(library))


def _match_count(count: int) -> str:
    return counted(count, "match", "matches")


@matches.command()
@matches_argument
@click.option("--set-league", metavar="NAME", help='Move them to this league; "" for none.')
@click.option("--set-week", metavar="WEEK", help='Move them to this week; "" for none.')
@click.option("--add", multiple=True, metavar="TAG", help="Add a tag. May be repeated.")
@click.option("--remove", multiple=True, metavar="TAG", help="Remove a tag. May be repeated.")
@with_filter
@every_option
@with_library
def tag(
    library: Library,
    named: tuple[str, ...],
    set_league: str | None,
    set_week: str | None,
    add: tuple[str, ...],
    remove: tuple[str, ...],
    where: MatchFilter,
    every: bool,
) -> None:
    """Set the league, week or tags of the matches named or filtered."""
    if set_league is None and set_week is None and not add and not remove:
        raise click.UsageError("Say what to change: --set-league, --set-week, --add or --remove.")
    ids = _chosen_ids(library, named, where, every)
    count = library.tag(ids, league=league_tag(set_league), week=set_week, add=add, remove=remove)
    say(f"Tagged {_match_count(count)}.")


@matches.command("remove")
@matches_argument
@with_filter
@every_option
@click.option("--yes", "-y", is_flag=True, help="Do not ask before removing by a filter.")
@with_library
def remove_matches(
    library: Library, named: tuple[str, ...], where: MatchFilter, every: bool, yes: bool
) -> None:
    """Take matches out of the library. Your own files stay as they are."""
    from backpost.library.receipts import chained_matches

    ids = _chosen_ids(library, named, where, every)
    if chained := chained_matches(library, ids):
        print_warning(
            f"A chain lists the replays of {_match_count(len(chained))} here. The library keeps "
            "those files and their signatures, so that the chain can still be verified."
        )
    if not named and not yes:
        click.confirm(f"Remove {_match_count(len(ids))}?", abort=True, err=True)
    say(f"Removed {_match_count(library.remove(ids))}. Only `import --restore` brings them back.")


@matches.command()
@with_filter
@jobs_option
@scheduler_option
@json_option
@with_library
def refresh(
    library: Library, where: MatchFilter, jobs: int | None, scheduler: str | None, as_json: bool
) -> None:
    """Analyse again what is header-only, damaged or from an older backpost."""
    with views.reporting("Refreshing", as_json=as_json) as progress:
        summary = library.refresh(where, jobs=jobs, scheduler=scheduler, progress=progress)
    line = summary.describe().replace("already in the library", "unchanged")
    say(line if summary.outcomes else "Everything is up to date.", err=as_json)
    if summary.failures:
        click.get_current_context().exit(1)


@matches.command()
@click.option("--clear", is_flag=True, help="Forget them all.")
@json_option
@with_library
def failures(library: Library, clear: bool, as_json: bool) -> None:
    """List the files that could not be imported, and why."""
    if clear:
        say(f"Failures forgotten: {library.forget_failures():,}.", err=as_json)
        return
    failed = library.failures()
    for failure in failed:
        if as_json:
            print_json(failure.to_dict())
        else:
            say(f"{views.day(failure.failed_at)}  {failure.error}")
    if not failed and not as_json:
        say("No file has failed.")


@matches.command()
@click.argument("file")
@with_library
def choose(library: Library, file: str) -> None:
    """Make FILE, by name or hash, the copy of its match that counts."""
    match = library.choose(file)
    say(f"{match.id} is now {views.score_text(match)}, as {match.file} has it.")


@matches.command()
@click.argument("file")
@with_library
def split(library: Library, file: str) -> None:
    """Count FILE, by name or hash, as a match of its own."""
    match = library.split(file)
    say(f"{match.file} is now match {match.id}.")


@matches.command()
@matches_argument
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, file_okay=False),
    required=True,
    metavar="FOLDER",
    help="Where to write them.",
)
@with_filter
@every_option
@with_library
def save(
    library: Library, named: tuple[str, ...], output: Path, where: MatchFilter, every: bool
) -> None:
    """Write out replays as ID.replay, with the signatures made on receipt.

    These are only the copies that count. `chain bundle` writes all that a chain lists.
    """
    from backpost.library.receipts import save_replay

    saved, ids = 0, _chosen_ids(library, named, where, every)
    for match_id in ids:
        try:
            save_replay(library, match_id, output)
            saved += 1
        except BackpostError as error:
            print_error(str(error))
    say(f"Saved {_match_count(saved)} in {output}.")
    if saved < len(ids):
        click.get_current_context().exit(1)


matches.add_command(matches_disputes.accept)
matches.add_command(matches_disputes.compare)
