"""`import`: replays, folders and zips into the library."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from backpost.cli.options.common import jobs_option, json_option, paths_argument, scheduler_option
from backpost.cli.options.library import label_options, league_tag, with_new_library
from backpost.cli.views.library import reporting
from backpost.cli.views.terminal import print_error, print_warning, say
from backpost.text import counted

if TYPE_CHECKING:
    from backpost.library import Library


@click.command("import")
@paths_argument
@label_options
@click.option("--sign", is_flag=True, help="Sign each file on receipt, and add it to a chain.")
@click.option(
    "--chain",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The chain to sign into.  [default: one for the league, beside the library]",
)
@click.option("--keep", is_flag=True, help="Keep a copy of each loose file in the library.")
@click.option("--restore", is_flag=True, help="Bring back matches that were removed.")
@jobs_option
@scheduler_option
@json_option
@with_new_library
def import_files(
    library: "Library",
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
    from backpost.library.importing import receipts

    league, key = league_tag(league), None
    sign = sign or chain is not None
    chain = chain or receipts.default_chain(library, league)
    if sign:
        from backpost.cli.commands.keys import unlock_key

        key = unlock_key()
        receipts.open_chain(chain, league or "Replays received", key)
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
    if key:
        receipt = receipts.sign_received(library, summary.outcomes, chain, key)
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
