"""`chain new|add|close|verify|bundle`: a tournament's signed log of replays."""

from functools import partial
from pathlib import Path

import click

from backpost.cli.commands.keys import key_option, trust_list, unlock_key
from backpost.cli.commands.signatures import CAVEAT, each_replay, print_verdict, replays_named
from backpost.cli.options.common import json_option, paths_argument
from backpost.cli.options.library import league_tag, with_library, zip_output_option
from backpost.cli.views.terminal import Bar, print_json, print_paragraph, print_warning, say
from backpost.errors import BackpostError
from backpost.library import Library
from backpost.signing import (
    ChainVerification,
    TrustList,
    close_chain,
    extend_chain,
    new_chain,
    verify_chain,
)
from backpost.signing.envelope import spoken_time
from backpost.text import counted

chain_argument = click.argument("file", metavar="CHAIN")


@click.group()
def chain() -> None:
    """Keep and check a tournament's signed log of replays."""


@chain.command()
@chain_argument
@click.option("--event", help="The tournament's name.  [default: the file's name]")
def new(file: str, event: str | None) -> None:
    """Start a chain in the new file CHAIN."""
    event = Path(file).stem if event is None else event
    new_chain(file, event, key=unlock_key())
    say(f'Started the chain for "{event}" in {file}.', "Next: backpost chain add CHAIN PATH...")


@chain.command()
@chain_argument
@paths_argument
@click.pass_context
def add(ctx: click.Context, file: str, paths: tuple[str, ...]) -> None:
    """Add replays in the order given; a folder's or a zip's go in by name."""
    files = replays_named(paths)
    with extend_chain(file, key=unlock_key()) as writer:
        adding = each_replay(lambda item: writer.add_bytes(item.read(), item.name), files, "Adding")
        # Only the names are kept, or a zip's replays would all stay in memory.
        outcomes = [(replay.name, outcome) for replay, outcome in adding]
    for path, outcome in outcomes:
        if outcome is not None:
            index, added = outcome
            say(f"{'added as' if added else 'already'} entry {index}: {path}")
    say(f"{file} holds {counted(writer.replay_count, 'replay')}.", f"Last hash: {writer.last_hash}")
    ctx.exit(1 if any(outcome is None for _, outcome in outcomes) else 0)


@chain.command()
@chain_argument
def close(file: str) -> None:
    """End the chain for good, and print the last hash to publish."""
    last_hash = close_chain(file, key=unlock_key())
    say(f"Closed {file}.", "Publish this where it cannot be edited.", f"Last hash: {last_hash}")


@chain.command()
@chain_argument
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--last-hash", metavar="HASH", help="The last hash that the organiser published.")
@key_option
@json_option
@click.pass_context
def verify(
    ctx: click.Context,
    file: str,
    paths: tuple[str, ...],
    last_hash: str | None,
    key_files: tuple[str, ...],
    as_json: bool,
) -> None:
    """Check a chain, and the replays in PATH... against it.

    Exits 0 only if it is sound, signed by a key that you trust, and either closed or ends at
    --last-hash.
    """
    trust = trust_list(key_files)
    try:
        if Path(file).is_dir():
            raise BackpostError(f"{file}: is a folder. Name the chain first, then its replays.")
        files = [found.name for found in replays_named(paths).files] if paths else None
        result = verify_chain(file, files, last_hash=last_hash, trust=trust)
    except BackpostError as error:
        if as_json:
            print_json({"file": file, "error": str(error)})
        raise
    if as_json:
        print_json(result.to_dict())
    else:
        _print_chain(result, trust)
    ctx.exit(0 if result else 1)


@chain.command()
@click.option("--league", metavar="NAME_OR_FILE", help="The league that the files were signed for.")
@zip_output_option
@with_library
def bundle(library: Library, league: str | None, output: Path) -> None:
    """Write a zip with which anyone can verify a league's replays.

    It holds the chain of `import --sign`, every replay in it, their sidecars and the public key.
    """
    from backpost.library.backup.bundle import write_bundle  # it loads the analyses

    with Bar("Bundling") as bar:
        summary = write_bundle(
            library, league_tag(league), output, progress=partial(bar.update, None)
        )
    for warning in summary.warnings:
        print_warning(warning)
    say(
        f"Wrote {output}: {counted(summary.replays, 'replay')}. Its README.txt says how to verify.",
        "Publish these two where they cannot be edited.",
        f"Fingerprint: {summary.fingerprint}",
        f"Last hash:   {summary.last_hash}",
    )


def _print_chain(result: ChainVerification, trust: TrustList) -> None:
    print_verdict(result.status, result.file)
    print_paragraph(
        f'"{result.event}": {counted(result.replay_count, "replay")}, '
        f"{'closed' if result.closed else 'open'}. Last signed by {trust.describe(result.signer)} "
        f"on {spoken_time(result.last_signed_at)}."
    )
    for problem in result.problems:
        print_paragraph(problem.message, indent="  - ")
    if trust.get(result.signer) is None:
        print_paragraph(
            "That key is not one you trust, and anyone can make a chain. "
            "Get the organiser's public key from them and `backpost trust add` it."
        )
    if not result.closed and not result.last_hash_matches:
        print_paragraph(
            "It has no closing entry: the event is still running, or entries were cut off its "
            "end. --last-hash tells the two apart."
        )
    if result.replays_matched is None:
        print_paragraph("No replays were checked. Name their folder after the chain.")
    else:
        print_paragraph(
            f"Replays that match: {result.replays_matched:,} of {result.replay_count:,}."
        )
    for name in result.unlisted:
        say(f"  Not in the chain: {name}")
    say(f"  Last hash: {result.last_hash}")
    if result.last_hash_matches:
        say("  That is the published hash.")
    if result:
        print_paragraph(CAVEAT, indent="")
