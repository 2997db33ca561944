"""`review`: what an admin should look at, and dismissing it."""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from backpost.cli.options.common import json_option
from backpost.cli.options.league import with_league
from backpost.cli.options.library import DefaultGroup
from backpost.cli.views.library import nothing_found, warn_of_unused_label
from backpost.cli.views.terminal import (
    console,
    print_json,
    print_warning,
    say,
    say_indented,
    styled,
)
from backpost.text import counted

if TYPE_CHECKING:
    from backpost.library import Library, MatchFilter
    from backpost.library.league.review import ReviewItem
    from backpost.library.league.rules import League

_MOST_SHOWN = 3  # matches under one item

items_argument = click.argument("items", nargs=-1, required=True, metavar="ITEM...")


@click.group(cls=DefaultGroup)
def review() -> None:
    """What an admin should look at, with the reasons.

    With no command, lists the queue; `review list --help` shows the options. An item is a
    question, never a verdict.
    """


@review.command("list")
@with_league
@click.option("--all", "every", is_flag=True, help="Dismissed items too, and every match of each.")
@json_option
def list_items(
    library: "Library", where: "MatchFilter", league: "League | None", every: bool, as_json: bool
) -> None:
    """The queue, the gravest first."""
    from backpost.library import review_queue

    for warning in league.warnings if league else ():
        print_warning(warning)
    scope = replace(where, league=where.league or (league.tag if league else None))
    warn_of_unused_label(library, scope)
    items = review_queue(library, league, where, dismissed=True)
    shown = [item for item in items if every or not item.dismissed]
    if as_json:
        for item in shown:
            print_json(item.to_dict())
        return
    for item, following in zip(shown, [*shown[1:], None], strict=False):
        _show(
            item, every, advise=not following or following.kind != item.kind or following.dismissed
        )
    waiting = sum(not item.dismissed for item in items)
    closed = f" {len(items) - waiting:,} dismissed; --all shows them." * (len(items) > len(shown))
    if waiting:
        say(f"{counted(waiting, 'item')} to review.{closed}")
        say('Close one with `backpost review dismiss ITEM --note "why"`.')
    else:
        say(f"Nothing to review.{closed}" if library.count(scope) else nothing_found(library))
    if not (league and league.has_rosters) and library.facets().leagues:
        say("Rosters were not checked. Give --league FILE or --rosters FILE for that.")


def _show(item: "ReviewItem", every: bool, *, advise: bool) -> None:
    style = "dim" if item.dismissed else "bold"
    console().print(styled(f"{item.id}  ", "cyan") + styled(item.title, style))
    occurrences = [one for one in item.occurrences if every or one.note is None]
    for one in occurrences if every else occurrences[:_MOST_SHOWN]:
        place = " ".join(filter(None, [one.match_id and f"{one.match_id},", one.file]))
        say_indented(place, style="dim")
        say_indented(one.reason, indent=4)
        if one.note is not None:
            say_indented(f"Dismissed {(one.dismissed_at or '')[:10]}: {one.note}", indent=4)
    if not every and (more := len(occurrences) - _MOST_SHOWN) > 0:
        say_indented(f"And {more:,} more.")
    if item.holds_result:
        held = (
            "This game does not count until you rule on it, or dismiss this to accept it as it is."
        )
        say_indented(held, style="yellow")
    if advise and not item.dismissed:
        say_indented(item.advice, style="italic")
    say("")


@review.command("dismiss")
@items_argument
@click.option("--note", "-m", required=True, metavar="TEXT", help="Why, for the record.")
@with_league
def dismiss_items(
    library: "Library",
    where: "MatchFilter",
    league: "League | None",
    items: tuple[str, ...],
    note: str,
) -> None:
    """Close items. The same matter in a further match opens one again."""
    from backpost.library import dismiss

    for item_id in items:
        say(f"Dismissed: {dismiss(library, item_id, note, league, where).title}")


@review.command("reopen")
@items_argument
@with_league
def reopen_items(
    library: "Library", where: "MatchFilter", league: "League | None", items: tuple[str, ...]
) -> None:
    """Undo dismissals."""
    from backpost.library.league.review import reopen

    for item_id in items:
        say(f"Open again: {reopen(library, item_id, league, where).title}")
