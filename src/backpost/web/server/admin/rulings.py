"""Making rulings, listing them with the corrections, and undoing either."""

from contextlib import suppress
from dataclasses import dataclass, replace

from fastapi import APIRouter, Response

from backpost.errors import BackpostError
from backpost.library import (
    League,
    Library,
    MatchEntry,
    MatchFilter,
    NotFoundError,
    Override,
    RulingEffect,
    Suspension,
    Undoing,
    add_ruling,
    describe_ruling,
    game_places,
    undo_ruling,
)
from backpost.library.league.rulings import AnyRuling
from backpost.library.players.accounts import find_player
from backpost.library.review.corrections import (
    corrections,
    undo_correction,
)
from backpost.library.review.effects import ChangeRequest, Effect, require_unchanged
from backpost.web.server.admin.changes import Change, change_page
from backpost.web.server.admin.forms import (
    AnyLeague,
    Field,
    Typed,
    league_page,
    require_stored,
    tag_of,
)
from backpost.web.server.admin.ruling_forms import KINDS, fields_of, ruling_from
from backpost.web.server.state import Shared

routes = APIRouter()


@dataclass(frozen=True)
class Entry:
    """A ruling or a correction, as the record lists it. `key` is its name in an address."""

    key: str
    text: str
    match_id: str | None
    reason: str
    by: str | None
    at: str | None
    undone: Undoing | None


def _game_names(library: Library, league: League | str) -> dict[str, str]:
    # A ruling that no longer fits its game leaves no season, and must still be listed.
    with suppress(BackpostError):
        places = game_places(library, where=MatchFilter(league=tag_of(league) or None))
        return {match_id: place.name for match_id, place in places.items()}
    return {}


def _player_name(library: Library, player: str) -> str:
    """Return the name behind an account id. Anything else is a name already."""
    with suppress(BackpostError):
        if player in (found := find_player(library, player)).accounts:
            return found.name
    return player


def _in_words(library: Library, ruling: AnyRuling, games: dict[str, str]) -> str:
    if isinstance(ruling, Suspension):
        ruling = replace(ruling, player=_player_name(library, ruling.player))
    text = describe_ruling(ruling)
    if isinstance(ruling, Override) and ruling.match in games:
        return text.replace(f"Game {ruling.match}", games[ruling.match], 1)
    return text


def _record(library: Library, league: League | str) -> list[Entry]:
    """Return the league's rulings and the library's corrections, the latest first."""
    games = _game_names(library, league)
    entries = [
        Entry(
            f"c{made.number}",
            f"{games[made.match_id]}: {made.text}" if made.match_id in games else made.text,
            made.match_id or None,
            *(made.reason, made.by, made.at, made.undone),
        )
        for made in corrections(library, tag_of(league))
    ]
    entries += [
        Entry(
            str(ruling.number),
            _in_words(library, ruling, games),
            ruling.match if isinstance(ruling, Override) else None,
            *(ruling.reason, ruling.by, ruling.at, ruling.undone),
        )
        for ruling in (league.rulings if isinstance(league, League) else ())
    ]
    return sorted(entries, key=lambda entry: entry.at or "")[::-1]


def line_ups(entry: MatchEntry) -> dict[str, str]:
    """Return the players' names by colour, for each side that has any."""
    sides = {"blue": entry.blue.players, "orange": entry.orange.players}
    return {side: ", ".join(p.name for p in players) for side, players in sides.items() if players}


def about_game(library: Library, league: League | str, match_id: str) -> list[str]:
    """Return a game's name, and a line for each decision that stands on it."""
    lines = [_game_names(library, league).get(match_id) or library.match(match_id).file]
    return lines + [
        f"Already decided{f' by {entry.by}' if entry.by else ''}: {entry.text}. {entry.reason}"
        for entry in _record(library, league)
        if entry.match_id == match_id and not entry.undone
    ]


@routes.get("/league/rulings")
def rulings_page(state: Shared, league: AnyLeague, done: bool = False) -> Response:
    kinds = {key: kind.title for key, kind in KINDS.items() if "match" not in kind.fields}
    entries = _record(state.library, league)
    return league_page("admin/rulings.html", league, entries=entries, kinds=kinds, done=done)


def _revision(library: Library, league: League, how: ChangeRequest) -> int | None:
    """Return the revision that the admin saw. The library refuses a change if it has moved on."""
    if how.seen is None:
        return None
    require_unchanged(library, how.seen)
    return league.revision


@change_page(routes, "/league/rule", require_stored)
def _ruling(library: Library, league: League, typed: Typed) -> Change:
    if (kind := typed.get("kind", "")) not in KINDS:
        raise NotFoundError("There is no such kind of ruling.")

    def make(how: ChangeRequest) -> RulingEffect:
        ruling = ruling_from(league, kind, typed, how.reason)
        revision = _revision(library, league, how)
        return add_ruling(
            library, tag_of(league), ruling, by=how.by, revision=revision, preview=how.preview
        )

    fields, subject = [Field("kind", kind="hidden"), *fields_of(league, kind)], []
    player = typed.get("player", "")
    if match := typed.text("match"):
        entry = library.match(match)
        subject = about_game(library, league, entry.id)
        labels = {side: f"The team of {names}" for side, names in line_ups(entry).items()}
        fields = [replace(f, label=labels.get(f.name, f.label)) for f in fields]
    elif kind == "suspend" and (name := _player_name(library, player)) != player:
        subject = [f"{name} ({player})"]
        fields = [replace(f, kind="hidden") if f.name == "player" else f for f in fields]
    return Change(KINDS[kind].title, KINDS[kind].meaning, make, fields, subject, is_public=True)


@change_page(routes, "/league/undo")
def _undoing(library: Library, league: League | str, typed: Typed) -> Change:
    entries = {entry.key: entry for entry in _record(library, league)}
    if not (entry := entries.get(typed.get("entry", ""))):
        raise NotFoundError("There is no such ruling.")
    number = int(entry.key.removeprefix("c"))

    def undo(how: ChangeRequest) -> RulingEffect | Effect:
        if entry.key.startswith("c") or not isinstance(league, League):
            return undo_correction(library, number, how)
        return undo_ruling(
            *(library, tag_of(league), number, how.reason),
            by=how.by,
            revision=_revision(library, league, how),
            preview=how.preview,
        )

    meaning = "It stops having any effect, and stays on record."
    subject = [entry.text, f"Its reason: {entry.reason}"]
    return Change("Undo a decision", meaning, undo, [Field("entry", kind="hidden")], subject)
