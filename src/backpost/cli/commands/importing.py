"""`import` and `watch`: bringing this machine's replays into the library."""

import time
from pathlib import Path
from typing import Any

import click

from backpost.cli.commands.keys import unlock_key
from backpost.cli.options.common import jobs_option, json_option, paths_argument, scheduler_option
from backpost.cli.options.library import label_options, league_tag, with_new_library
from backpost.cli.views.library import print_problem, reporting, score_text
from backpost.cli.views.terminal import Bar, print_error, print_json, print_warning, printable, say
from backpost.errors import BackpostError
from backpost.library import Library, MatchEntry, Outcome, receipts
from backpost.sources.game_folders import candidate_folders, game_folders
from backpost.sources.watch import Arrivals, watch_folders
from backpost.text import counted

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
