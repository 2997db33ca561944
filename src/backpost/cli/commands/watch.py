"""`watch`: import replays as the game saves them."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from backpost.cli.options.common import json_option
from backpost.cli.options.library import label_options, league_tag, with_new_library
from backpost.cli.views.library import print_problem, score_text
from backpost.cli.views.terminal import Bar, print_json, printable
from backpost.errors import BackpostError
from backpost.sources.game_folders import candidate_folders, game_folders

if TYPE_CHECKING:
    from backpost.library import Library, MatchEntry, Outcome

_MOST_LISTED = 10  # a larger batch, as on a first run, gets one line in all
_NOT_NEW = {
    "fuller": "a fuller copy of a stored match",
    "duplicate": "another copy of a stored match",
    "conflict": "contradicts a stored match",
    "refreshed": "analysed again",
}


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(path_type=Path), metavar="[FOLDER]...")
@click.option("--new-only", is_flag=True, help="Leave out the replays that are already there.")
@click.option("--keep", is_flag=True, help="Keep a copy of each replay in the library.")
@label_options
@json_option
@with_new_library
def watch(
    library: "Library", folders: tuple[Path, ...], new_only: bool, as_json: bool, **options: Any
) -> None:
    """Import replays as they are saved, until you press Ctrl-C.

    Watches the game's replay folders, or each FOLDER and those below it.
    """
    from backpost.sources.watch import Arrivals, watch_folders

    options["league"] = league_tag(options["league"])
    arrivals = Arrivals(_checked(folders), skip_existing=new_only)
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
        news = [one for one in summary.outcomes if one.status not in ("known", "removed")]
        for outcome in news:
            print_problem(outcome)
            if as_json:
                print_json(outcome.to_dict())
            elif outcome.status != "failed" and len(news) <= _MOST_LISTED:
                click.echo(printable(f"{time.strftime('%H:%M')}  {_describe(library, outcome)}"))
        if len(news) > _MOST_LISTED or len(news) < len(batch):
            click.echo(summary.describe(), err=True)


def _checked(folders: tuple[Path, ...]) -> list[Path]:
    for folder in folders:
        if not folder.is_dir():
            raise BackpostError(f"{folder}: no such folder. Name one that replays are saved in.")
    if found := list(folders) or game_folders():
        return found
    raise BackpostError(
        "None of the game's replay folders was found. Save a replay in the game first, or name a "
        f"folder: backpost watch FOLDER\nThe first place tried was {candidate_folders()[0]}"
    )


def _describe(library: "Library", outcome: "Outcome") -> str:
    if outcome.status in _NOT_NEW:
        return f"{outcome.match_id}  {Path(outcome.file).name}: {_NOT_NEW[outcome.status]}"
    return f"{outcome.match_id}  {_result(library.match(outcome.match_id or ''))}"


def _result(match: "MatchEntry") -> str:
    result = f"{match.blue.name or 'Blue'} {score_text(match)} {match.orange.name or 'Orange'}"
    return ", ".join(filter(None, [result, match.playlist or match.mode, match.map]))
