"""`review`: what an admin should look at, and dismissing it."""

import click

from backpost.cli.options.common import json_option
from backpost.cli.options.league import by_option, with_league
from backpost.cli.options.library import DefaultGroup
from backpost.cli.views.league import local_time
from backpost.cli.views.library import nothing_found, warn_of_unused_label
from backpost.cli.views.terminal import (
    console,
    print_json,
    print_warning,
    say,
    say_indented,
    styled,
)
from backpost.library import League, Library, MatchFilter, ReviewItem, dismiss, reopen, review_queue
from backpost.library.league.remembered import remembered_leagues
from backpost.library.league.season import with_league_tag
from backpost.text import counted

_MOST_SHOWN = 3  # matches under one item
_HELD = "This does not count yet."
_ABOUT_FILES = ("conflict", "alarm", "signature")  # a match may have several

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
    library: Library, where: MatchFilter, league: League | None, every: bool, as_json: bool
) -> None:
    """List the queue, the gravest first."""
    for warning in league.warnings if league else ():
        print_warning(warning)
    scope = with_league_tag(where, league)
    warn_of_unused_label(library, scope)
    items = review_queue(library, league, where, dismissed=True)
    shown = [item for item in items if every or not item.dismissed]
    if as_json:
        for item in shown:
            print_json(item.to_dict())
        return
    for item, following in zip(shown, [*shown[1:], None], strict=False):
        # Advice is the same for every item of a kind, so it is printed under the last of them.
        is_last = not following or following.kind != item.kind or following.dismissed
        _show(item, league, every, advise=is_last)
    waiting = sum(not item.dismissed for item in items)
    hidden = len(items) - len(shown)
    closed = f" {hidden:,} dismissed; --all shows them." if hidden else ""
    if waiting:
        say(f"{counted(waiting, 'item')} to review.{closed}")
        say('Close one with `backpost review dismiss ITEM --note "why"`.')
    else:
        say(f"Nothing to review.{closed}" if library.count(scope) else nothing_found(library))
    checked = [league] if league else [] if where.league else remembered_leagues(library, [])
    if not any(each.has_rosters for each in checked) and library.facets().leagues:
        say("Rosters were not checked. Give --league FILE or --rosters FILE for that.")


def _show(item: ReviewItem, league: League | None, every: bool, *, advise: bool) -> None:
    style = "dim" if item.dismissed else "bold"
    console().print(styled(f"{item.id}  ", "cyan") + styled(item.title, style))
    occurrences = [found for found in item.occurrences if every or found.note is None]
    # The extra game could be any of its series, so all of them are shown.
    most = len(occurrences) if item.kind == "extra_games" else _MOST_SHOWN
    for found in occurrences if every else occurrences[:most]:
        if place := ", ".join(filter(None, [found.game or found.file, found.match_id])):
            say_indented(place, style="dim")
        if found.game and item.kind in _ABOUT_FILES and found.file:
            say_indented(found.file, style="dim")
        say_indented(found.reason, indent=4)
        for decision in found.decisions:
            what = "Reopened" if decision.reopens else "Dismissed"
            by = f" by {decision.by}" if decision.by else ""
            note = f": {decision.note}" if decision.note else "."
            say_indented(f"{what} {local_time(decision.at, league)}{by}{note}", indent=4)
    if not every and (more := len(occurrences) - most) > 0:
        say_indented(f"And {more:,} more.")
    if item.holds_result:
        say_indented(_HELD, style="yellow")
    if advise and not item.dismissed:
        say_indented(item.advice, style="italic")
    say("")


@review.command("dismiss")
@items_argument
@click.option("--note", "-m", required=True, metavar="TEXT", help="Why, for the record.")
@by_option
@with_league
def dismiss_items(
    library: Library,
    where: MatchFilter,
    league: League | None,
    items: tuple[str, ...],
    note: str,
    by: str | None,
) -> None:
    """Close items. The same matter in a further match opens one again."""
    for item_id in items:
        say(f"Dismissed: {dismiss(library, item_id, note, league, where, by=by).title}")


@review.command("reopen")
@items_argument
@click.option("--note", "-m", default="", metavar="TEXT", help="Why, for the record.")
@by_option
@with_league
def reopen_items(
    library: Library,
    where: MatchFilter,
    league: League | None,
    items: tuple[str, ...],
    note: str,
    by: str | None,
) -> None:
    """Undo dismissals. Their notes stay on record."""
    for item_id in items:
        say(f"Open again: {reopen(library, item_id, league, where, note=note, by=by).title}")
