"""`matches compare` and `matches accept`: settling a result that is in doubt."""

import click

from backpost.cli.options.common import json_option
from backpost.cli.options.library import with_filter, with_library
from backpost.cli.views.terminal import print_json, say, show, table
from backpost.library import Library, MatchFilter
from backpost.library.review.disputes import PATCH_DAY_NOTE, accept_header_only, compare_copies
from backpost.text import counted

HASH_DIGITS = 12


@click.command()
@click.argument("first", metavar="MATCH | FILE")
@click.argument("second", metavar="[FILE]", required=False)
@json_option
@with_library
def compare(library: Library, first: str, second: str | None, as_json: bool) -> None:
    """Show how two copies of a match differ.

    Name a match, or two of its files by name or hash.
    """
    comparison = compare_copies(library, first, second)
    if as_json:
        print_json(comparison.to_dict())
        return
    copies = comparison.first, comparison.second
    hashes = [copy.sha256[:HASH_DIGITS] for copy in copies]
    for copy, short in zip(copies, hashes, strict=True):
        say(f"{short}  {copy.file}{' (counts)' if copy.counts else ''}")
        for alarm in copy.alarms:
            say(f"  Alarm: {alarm}")
    if not comparison.differences:
        say("They tell the same result, goals and scoreboard.")
        return
    rows = ([row.subject, row.first or "-", row.second or "-"] for row in comparison.differences)
    show(table(None, ["", *hashes], rows, left=3))
    say("`backpost matches choose HASH` makes one of them count.")


@click.command()
@with_filter
@click.option("--note", default=PATCH_DAY_NOTE, metavar="TEXT", help="Why, for the record.")
@click.option("--by", metavar="NAME", help="Who accepts them, for the record.")
@with_library
def accept(library: Library, where: MatchFilter, note: str, by: str | None) -> None:
    """Count every header-only game, as after a game patch.

    Their results are taken on trust until `matches refresh` can check them against their frames.
    """
    accepted = accept_header_only(library, where, note=note, by=by)
    if not accepted:
        say("No header-only game is waiting.")
        return
    say(
        f"Accepted {counted(len(accepted), 'header-only game')}. After upgrading backpost, "
        "run `backpost matches refresh` to check them."
    )
