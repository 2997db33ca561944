"""`backup` and `restore`: a whole season as one file."""

from functools import partial
from pathlib import Path

import click

from backpost.cli.options.library import library_option, with_library, zip_output_option
from backpost.cli.views.terminal import Bar, print_warning, say
from backpost.library import Library
from backpost.library.backup.restoring import restore_backup
from backpost.library.backup.saving import write_backup
from backpost.signing.keys import has_key
from backpost.text import counted


@click.command()
@zip_output_option
@click.option("--with-key", is_flag=True, help="Put in your private key too. Keep the zip secret.")
@with_library
def backup(library: Library, output: Path, with_key: bool) -> None:
    """Save your library and all that it needs as one file.

    That is its replays, chains, league files with their sheets, your trust list and tuned rating
    settings. It is safe while backpost is running. Exits 1 if it was written but lacks a file.
    """
    with Bar("Backing up") as bar:
        summary = write_backup(
            library, output, private_key=with_key, progress=partial(bar.update, None)
        )
    for warning in summary.warnings:
        print_warning(warning)
    say(
        f"Wrote {output}: {counted(summary.matches, 'match', 'matches')}, "
        f"{counted(summary.replays, 'replay')}, {counted(summary.chains, 'chain')} and "
        f"{counted(summary.league_files, 'league file')}."
    )
    if summary.leagues_without_rules:
        say(
            f"It holds no rules for {', '.join(summary.leagues_without_rules)}. If you have a "
            "league file, run `backpost standings --league FILE --remember` and back up again."
        )
    if summary.senders_sidecars:
        sidecars = counted(summary.senders_sidecars, "sidecar")
        say(f"Of the {sidecars} that came with replays, it holds only the verdicts.")
    if with_key:
        say("It holds your private key. Whoever has it can sign as you.")
    elif has_key():
        say("Your private key is not in it; --with-key puts it in.")
    if summary.warnings:
        click.get_current_context().exit(1)


@click.command()
@click.argument("file", type=click.Path(path_type=Path), metavar="FILE.zip")
@click.option("--force", is_flag=True, help="Replace a library that is there. It is renamed.")
@library_option
def restore(file: Path, force: bool, library_path: Path | None) -> None:
    """Bring back a library from a backup, here or on another machine.

    The keys that the backup trusts become trusted here, so restore only your own league's.
    """
    with Bar("Restoring") as bar:
        summary = restore_backup(
            file, library_path, overwrite=force, progress=partial(bar.update, None)
        )
    for warning in summary.warnings:
        print_warning(warning)
    matches = counted(summary.matches, "match", "matches")
    say(
        f"Restored {matches}, as of {summary.made_at}, to {summary.library}",
        *(f"Chain: {path}" for path in summary.chains),
        *(f"League file: {path}" for path in summary.league_files),
        *(f"Now trusted: {key.name} ({key.fingerprint})" for key in summary.newly_trusted),
        *(f"Set aside: {path}" for path in summary.set_aside),
    )
    if summary.restored_private_key:
        say("Your private key is restored.")
    elif summary.chains and not has_key():
        say("The backup has no private key. Adding to a chain needs the key that began it.")
