"""`import`, `watch` and `pull`: bringing replays into the library."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from backpost.cli.commands.keys import unlock_key
from backpost.cli.options.common import jobs_option, json_option, paths_argument, scheduler_option
from backpost.cli.options.library import label_options, league_tag, with_new_library
from backpost.cli.views.library import print_problem, reporting, score_text
from backpost.cli.views.terminal import Bar, print_error, print_json, print_warning, printable, say
from backpost.disk import data_folder
from backpost.errors import BackpostError
from backpost.library import ImportSummary, Library, MatchEntry, Outcome, receipts
from backpost.sources.game_folders import candidate_folders, game_folders
from backpost.sources.watch import Arrivals, watch_folders
from backpost.text import counted

# Only `pull` loads these, since the HTTP client is slow to import.
if TYPE_CHECKING:
    from backpost.sources.ballchasing import Ballchasing
    from backpost.sources.ballchasing_groups import RemoteReplay

_TOKEN_VARIABLE = "BALLCHASING_TOKEN"
_WORTH_TELLING_S = 10  # a shorter wait for the rate limit is not mentioned
_MOST_LISTED = 10  # a larger batch, as on a first run, gets one line in all
_NOT_NEW = {
    "fuller": "a fuller copy of a stored match",
    "duplicate": "another copy of a stored match",
    "conflict": "contradicts a stored match",
    "refreshed": "analysed again",
}


@click.command("import")
@paths_argument
@label_options
@click.option("--sign", is_flag=True, help="Sign each file on receipt, and add it to a chain.")
@click.option(
    "--chain",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The chain to sign into.  [default: the league's, or a new one beside the library]",
)
@click.option("--keep", is_flag=True, help="Keep a copy of each loose file in the library.")
@click.option("--restore", is_flag=True, help="Bring back matches that were removed.")
@jobs_option
@scheduler_option
@json_option
@with_new_library
def import_files(
    library: Library,
    paths: tuple[str, ...],
    league: str | None,
    week: str | None,
    tags: tuple[str, ...],
    sign: bool,
    chain: Path | None,
    keep: bool,
    restore: bool,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Add replays, folders and zips to your library.

    A match counts once, however many copies arrive. It is safe to stop this and run it again.
    Your own files are never changed.
    """
    league, key = league_tag(league), None
    sign = sign or chain is not None
    if sign:
        key = unlock_key()
        chain, warnings = receipts.open_chain(library, league, key, chain)
        for warning in warnings:
            print_warning(warning)
    with reporting("Importing", as_json=as_json) as progress:
        summary = library.import_files(
            paths,
            league=league,
            week=week,
            tags=tags,
            keep=keep or sign,
            restore=restore,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    say(summary.describe(), err=as_json)
    failed = bool(summary.failures)
    if key and chain:
        receipt = receipts.sign_received(library, summary.outcomes, league, chain, key)
        for warning in receipt.warnings:
            print_warning(warning)
        for error in receipt.errors:
            print_error(error)
        failed = failed or bool(receipt.errors)
        say(f"Signed {counted(receipt.signed, 'new file')} into {chain}", err=as_json)
        say(f"Last hash: {receipt.last_hash}", err=as_json)
    if summary.count("added", "fuller", "conflict") and not as_json:
        matches = counted(library.count(), "match", "matches")
        say(f"The library holds {matches}. See `backpost matches`, `standings` and `review`.")
    if failed:
        click.get_current_context().exit(1)


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(path_type=Path), metavar="[FOLDER]...")
@click.option("--new-only", is_flag=True, help="Leave out the replays that are already there.")
@click.option("--keep", is_flag=True, help="Keep a copy of each replay in the library.")
@label_options
@json_option
@with_new_library
def watch(
    library: Library, folders: tuple[Path, ...], new_only: bool, as_json: bool, **options: Any
) -> None:
    """Import replays as they are saved, until you press Ctrl-C.

    Watches the game's replay folders, or each FOLDER and those below it.
    """
    options["league"] = league_tag(options["league"])
    arrivals = Arrivals(_folders_to_watch(folders), skip_existing=new_only)
    for folder in arrivals.folders:
        click.echo(f"Watching {printable(folder)}", err=True)
    click.echo("Press Ctrl-C to stop.", err=True)
    for batch in watch_folders(arrivals):
        with Bar("Starting") as bar:
            summary = library.import_files(
                batch,
                jobs=None,
                progress=lambda p: bar.update("Importing", p.done, p.total),
                **options,
            )
        news = [item for item in summary.outcomes if item.status not in ("known", "removed")]
        for outcome in news:
            print_problem(outcome)
            if as_json:
                print_json(outcome.to_dict())
            elif outcome.status != "failed" and len(news) <= _MOST_LISTED:
                click.echo(printable(f"{time.strftime('%H:%M')}  {_describe(library, outcome)}"))
        if len(news) > _MOST_LISTED or len(news) < len(batch):
            click.echo(summary.describe(), err=True)


def _folders_to_watch(folders: tuple[Path, ...]) -> list[Path]:
    for folder in folders:
        if not folder.is_dir():
            raise BackpostError(f"{folder}: no such folder. Name one that replays are saved in.")
    if found := list(folders) or game_folders():
        return found
    raise BackpostError(
        "None of the game's replay folders was found. Save a replay in the game first, or name a "
        f"folder: backpost watch FOLDER\nThe first place tried was {candidate_folders()[0]}"
    )


def _describe(library: Library, outcome: Outcome) -> str:
    if outcome.status in _NOT_NEW:
        return f"{outcome.match_id}  {Path(outcome.file).name}: {_NOT_NEW[outcome.status]}"
    return f"{outcome.match_id}  {_result_text(library.match(outcome.match_id or ''))}"


def _result_text(match: MatchEntry) -> str:
    result = f"{match.blue.name or 'Blue'} {score_text(match)} {match.orange.name or 'Orange'}"
    return ", ".join(filter(None, [result, match.playlist or match.mode, match.map]))


@click.command()
@click.argument("group")
@click.option(
    "--to",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="FOLDER",
    help="Keep the replays here.  [default: in backpost's data folder]",
)
@click.option("--no-import", is_flag=True, help="Only download.")
@label_options
@click.option(
    "--api",
    "address",
    envvar="BALLCHASING_API",
    metavar="URL",
    help="The API's address, if not ballchasing.com's. The token is sent there.",
)
@json_option
@with_new_library
def pull(
    library: Library,
    group: str,
    folder: Path | None,
    no_import: bool,
    league: str | None,
    week: str | None,
    tags: tuple[str, ...],
    address: str | None,
    as_json: bool,
) -> None:
    """Download a ballchasing.com group and import it.

    GROUP is the link to the group's page, or its id. Subgroups come too. The token is read from
    BALLCHASING_TOKEN, or asked for. Run it again to fetch only what is new or missing.
    """
    from backpost.sources import ballchasing
    from backpost.sources.ballchasing_groups import download

    group, league = ballchasing.group_id(group), league_tag(league)
    folder = folder or data_folder() / "ballchasing"
    api = ballchasing.Ballchasing(_token(), address or ballchasing.DEFAULT_API, _tell_of_limit)
    imported: list[Outcome] = []
    fetched = 0

    def report(outcome: Outcome) -> None:
        if outcome.status != "removed":
            print_problem(outcome)
        if as_json:
            print_json(outcome.to_dict())

    with api, Bar("Starting") as bar:
        api.sign_in()
        replays, unlisted = _list_replays(api, group, folder, bar.update)
        for error in unlisted:
            report(Outcome(group, "failed", message=str(error)))
        for done, (replay, problem) in enumerate(download(api, replays), start=1):
            fetched += not (problem or replay.on_disk)
            if problem:
                report(Outcome(str(replay.path), "failed", message=str(problem)))
            elif not no_import:
                summary = library.import_files(
                    replay.path, league=league, week=week or replay.week, tags=tags + replay.groups
                )
                imported += summary.outcomes
                report(summary.outcomes[0])
            elif as_json:
                print_json({"file": str(replay.path), "downloaded": not replay.on_disk})
            bar.update("Pulling", done, len(replays))
    missing = sum(not replay.on_disk for replay in replays) - fetched
    _summarise_pull(len(replays), fetched, missing, folder, as_json)
    summary = ImportSummary(tuple(imported))
    if imported:
        click.echo(summary.describe(), err=as_json)
    if unlisted or missing or summary.failures:
        raise click.exceptions.Exit(1)


def _token() -> str:
    """Get the token. It is no option, since the shell's history would then show it."""
    from backpost.sources.ballchasing import GET_A_TOKEN

    if token := os.environ.get(_TOKEN_VARIABLE):
        return token
    if not sys.stdin.isatty():
        raise BackpostError(f"Set {_TOKEN_VARIABLE} to your ballchasing token. {GET_A_TOKEN}")
    click.echo(GET_A_TOKEN, err=True)
    return str(click.prompt("Paste it (nothing will show)", hide_input=True, err=True))


def _list_replays(
    api: "Ballchasing", group: str, folder: Path, advance: Callable[[str, int, int | None], None]
) -> tuple[list["RemoteReplay"], list[BackpostError]]:
    from backpost.sources.ballchasing_groups import list_group

    replays, errors = [], []
    for found in list_group(api, group, folder):
        if isinstance(found, BackpostError):
            errors.append(found)
        else:
            replays.append(found)
        advance("Listing", len(replays), None)
    return replays, errors


def _tell_of_limit(pause_s: float) -> None:
    if pause_s >= _WORTH_TELLING_S:
        until = time.strftime("%H:%M:%S", time.localtime(time.time() + pause_s))
        print_warning(f"Rate limit: waiting until {until}. Ctrl-C is safe; pull resumes.")


def _summarise_pull(listed: int, fetched: int, missing: int, folder: Path, as_json: bool) -> None:
    counts = {"downloaded": fetched, "already here": listed - fetched - missing, "failed": missing}
    parts = ", ".join(f"{count:,} {fate}" for fate, count in counts.items() if count)
    detail = f": {parts}" if parts else ""
    click.echo(f"{counted(listed, 'replay')} in the group{detail}.", err=as_json)
    if listed > missing:
        click.echo(f"They are in {printable(folder)}", err=as_json)
