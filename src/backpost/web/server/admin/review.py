"""The review queue, and those of its remedies that are not rulings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Response

from backpost.errors import BackpostError
from backpost.library import (
    League,
    Library,
    MatchFilter,
    NotFoundError,
    Remedy,
    ReviewItem,
    compare_copies,
    dismiss,
    reopen,
    review_queue,
)
from backpost.library.league.counting import place_of
from backpost.library.league.remembered import league_names
from backpost.library.players.accounts import find_player, list_players
from backpost.library.results import SIDES
from backpost.library.review.corrections import (
    add_fixture_with_reason,
    choose_with_reason,
    dismiss_with_reason,
    merge_with_reason,
)
from backpost.library.review.effects import ChangeRequest, Effect
from backpost.library.review.queue import add_note
from backpost.library.submissions.records import list_submissions
from backpost.text import fold
from backpost.web.pages.rendering import player_url
from backpost.web.server.admin.changes import Change, change_page
from backpost.web.server.admin.forms import (
    AnyLeague,
    Field,
    Typed,
    go_to,
    league_page,
    require_stored,
    tag_of,
)
from backpost.web.server.admin.ruling_forms import remedy_url
from backpost.web.server.admin.rulings import about_game, line_ups
from backpost.web.server.admin.schedule import fixture_fields, typed_fixture
from backpost.web.server.paging import Pager
from backpost.web.server.state import Shared

routes = APIRouter()

_MOST_PLAYERS_OFFERED = 5000
_MOST_GAMES_NAMED = 10
# An item about a player offers these once for each series or game that the player was in.
_REPEATED = {"forfeit": "Award a series to the opponents", "void": "Void a game"}


@dataclass
class _ItemForm:
    """What the forms under a review item send. `dismissed` says which list the item is on."""

    note: Annotated[str, Form(max_length=2000)] = ""
    league: Annotated[str | None, Form(max_length=2000)] = None
    by: Annotated[str | None, Form(max_length=2000)] = None
    dismissed: Annotated[bool, Form()] = False

    @property
    def where(self) -> MatchFilter:
        return MatchFilter(league=self.league)

    def required_note(self) -> str:
        if not self.note.strip():
            raise BackpostError("The note is empty. Go back, and write one.")
        return self.note


ItemForm = Annotated[_ItemForm, Depends()]


def _folded_remedies(item: ReviewItem) -> dict[str, list[Remedy]]:
    """Return the remedies that an item offers more than once, under a heading for each kind."""
    # A series' two forfeits are one for each team, and are the main thing to choose between.
    headings = _REPEATED if item.player_id else {"void": _REPEATED["void"]}
    groups = {
        heading: [remedy for remedy in item.remedies if remedy.action == action]
        for action, heading in headings.items()
    }
    return {heading: remedies for heading, remedies in groups.items() if len(remedies) > 1}


@routes.get("/review")
def review(
    state: Shared, pager: Pager, league: AnyLeague, dismissed: bool = False, done: bool = False
) -> Response:
    where = MatchFilter(league=tag_of(league) or None)
    queue = review_queue(state.library, where=where, dismissed=True)
    items = [item for item in queue if item.dismissed == dismissed]
    return league_page(
        "app/review.html",
        league,
        items=items[pager.rows],
        paging=pager.links(len(items)),
        open_count=sum(not item.dismissed for item in queue),
        dismissed_count=sum(item.dismissed for item in queue),
        dismissed=dismissed,
        done=done,
        leagues=league_names(state.library),
        player_url=player_url,
        remedy_url=remedy_url,
        folded_remedies=_folded_remedies,
    )


@routes.post("/review/{item_id}/dismiss")
def dismiss_item(state: Shared, item_id: str, form: ItemForm) -> Response:
    """Dismiss with no preview. The pages use `/review/dismiss`, but this address was released."""
    dismiss(state.library, item_id, form.required_note(), where=form.where, by=form.by)
    return go_to("/review", form.league)


@routes.post("/review/{item_id}/reopen")
def reopen_item(state: Shared, item_id: str, form: ItemForm) -> Response:
    reopen(state.library, item_id, where=form.where, note=form.note, by=form.by)
    return go_to("/review", form.league)


@routes.post("/review/{item_id}/note")
def note_item(state: Shared, item_id: str, form: ItemForm) -> Response:
    add_note(state.library, item_id, form.required_note(), form.where, by=form.by)
    return go_to("/review", form.league, dismissed=form.dismissed or None)


def _item(library: Library, league: League | str, item_id: str) -> ReviewItem:
    where = MatchFilter(league=tag_of(league) or None)
    for item in review_queue(library, where=where, dismissed=True):
        if item.id == item_id:
            return item
    raise NotFoundError("This is no longer in the queue. Someone else may have settled it.")


@change_page(routes, "/review/dismiss")
def _dismissal(library: Library, league: League | str, typed: Typed) -> Change:
    item = _item(library, league, typed.get("item", ""))
    games = [found.game for found in item.occurrences if found.game and found.note is None]
    subject = [item.title, *games[:_MOST_GAMES_NAMED]]
    if more := len(games[_MOST_GAMES_NAMED:]):
        subject.append(f"And {more:,} more.")
    if item.dismissed:
        subject.append(f"Already dismissed: {item.occurrences[-1].note}")
    return Change(
        item.remedies[-1].label,
        "The item leaves the queue. You can reopen it from the dismissed items.",
        lambda how: dismiss_with_reason(library, item.id, how),
        [Field("item", kind="hidden")],
        subject,
    )


@routes.get("/review/copies")
def copies_page(state: Shared, league: AnyLeague, match: str) -> Response:
    library = state.library
    copies = sorted(library.copies(match), key=lambda copy: not copy.counts)
    comparisons = [compare_copies(library, copies[0].sha256, copy.sha256) for copy in copies[1:]]
    entry = library.match(match)
    subject = about_game(library, league, entry.id)
    sides: dict[str, str] = {side: side for side in SIDES} | line_ups(entry)
    if place := place_of(library, entry.id):
        sides = {side: getattr(place, side) or sides[side] for side in SIDES}
    senders: dict[str | None, list[str]] = {}
    for sent in list_submissions(library, tag_of(league)) if isinstance(league, League) else ():
        for file in sent.files:
            senders.setdefault(file.sha256, []).append(sent.team)
    return league_page(
        "admin/copies.html",
        league,
        entry=entry,
        subject=subject,
        comparisons=comparisons,
        senders=senders,
        sides=sides,
        named=partial(_with_side_named, sides),
    )


def _with_side_named(sides: Mapping[str, str], subject: str, value: str | None) -> str | None:
    """Put a side's name in place of the colour that a winner, a goal or a team is told by."""
    if value and re.fullmatch(r"Winner|Goal \d+|.*: team", subject):
        for side, name in sides.items():
            if value.startswith(side):
                return name + value.removeprefix(side)
    return value


@change_page(routes, "/review/choose")
def _choice(library: Library, league: League | str, typed: Typed) -> Change:
    file = typed.get("copy", "")
    names = {copy.sha256: copy.file for copy in library.copies(file)}
    name, *decided = about_game(library, league, library.match(file).id)
    return Change(
        "Choose the copy that counts",
        "The game's result and stats are taken from this file. The others are kept.",
        lambda how: choose_with_reason(library, file, how),
        [Field("copy", kind="hidden")],
        [name, f"The file: {names.get(file, file)}", *decided],
    )


@change_page(routes, "/review/merge")
def _merging(library: Library, league: League | str, typed: Typed) -> Change:
    player = find_player(library, typed.get("player", ""))
    others = list_players(library, limit=_MOST_PLAYERS_OFFERED, league=tag_of(league)).players
    by_name = sorted(others, key=lambda other: fold(other.name))
    options = tuple((p.id, f"{p.name} ({p.id})") for p in by_name if p.id != player.id)
    fields = [
        Field("player", kind="hidden"),
        Field("main", "Their other account", "select", True, options),
    ]

    def merge(how: ChangeRequest) -> Effect:
        typed.require(fields)
        return merge_with_reason(library, typed["main"], player.id, how)

    meaning = "For one person with two accounts. Their games and stats are joined, in every league."
    return Change("Merge two accounts", meaning, merge, fields, [f"{player.name} ({player.id})"])


@change_page(routes, "/review/fixture", require_stored)
def _scheduling(library: Library, league: League, typed: Typed) -> Change:
    return Change(
        "Add a series to the schedule",
        "The teams get a fixture in this week, so what they played in it counts.",
        lambda how: add_fixture_with_reason(library, typed_fixture(league, typed), how),
        fixture_fields(league),
    )
