"""`pull`: downloading a ballchasing.com group into the library."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import click

from backpost.cli.options.common import json_option
from backpost.cli.options.library import label_options, league_tag, with_new_library
from backpost.cli.views.library import print_problem
from backpost.cli.views.terminal import Bar, print_json, print_warning, printable
from backpost.disk import data_folder
from backpost.errors import BackpostError
from backpost.library import ImportSummary, Library, Outcome
from backpost.sources import ballchasing
from backpost.sources.ballchasing import GET_A_TOKEN, Ballchasing
from backpost.sources.ballchasing_groups import RemoteReplay, download, list_group
from backpost.text import counted

_TOKEN_VARIABLE = "BALLCHASING_TOKEN"
_WORTH_TELLING_S = 10  # a shorter wait for the rate limit is not mentioned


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
    group, league = ballchasing.group_id(group), league_tag(league)
    folder = folder or data_folder() / "ballchasing"
    api = Ballchasing(_token(), address or ballchasing.DEFAULT_API, _tell_of_limit)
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
    if token := os.environ.get(_TOKEN_VARIABLE):
        return token
    if not sys.stdin.isatty():
        raise BackpostError(f"Set {_TOKEN_VARIABLE} to your ballchasing token. {GET_A_TOKEN}")
    click.echo(GET_A_TOKEN, err=True)
    return str(click.prompt("Paste it (nothing will show)", hide_input=True, err=True))


def _list_replays(
    api: Ballchasing, group: str, folder: Path, advance: Callable[[str, int, int | None], None]
) -> tuple[list[RemoteReplay], list[BackpostError]]:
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
