"""The remedies that are not rulings: choosing a copy, merging players and adding a fixture.

Like a ruling, each has a reason, can be previewed, and can be undone. A choice and a merge belong
to the library, so they hold in every league.
"""

import json
import sqlite3
from dataclasses import dataclass, replace
from typing import Literal

from backpost.disk import base_name
from backpost.library.db import decisions, identities, listing
from backpost.library.db.database import update
from backpost.library.errors import NotFoundError, RefusedError
from backpost.library.importing.filing import choose_copy, choose_counting_copy
from backpost.library.labels import label, week_name
from backpost.library.league.league_file import checked
from backpost.library.league.rules import Fixture, League
from backpost.library.league.rulings import Undoing
from backpost.library.league.stored import Log, require_tag
from backpost.library.players.accounts import absorb
from backpost.library.results import MatchFilter
from backpost.library.review.effects import ChangeRequest, Effect, apply_change
from backpost.library.review.queue import findings_of
from backpost.library.store import Library
from backpost.text import counted

# A correction is a decision whose key is this, then a JSON list of its kind and its subjects.
_PREFIX = "correction "


@dataclass(frozen=True)
class Correction:
    """A choice of copy, a merge or an added fixture, with who made it, when and why.

    Attributes:
        number: What `undo_correction` takes.
        kind: `choice`, `merge` or `fixture`.
        subjects: The chosen file's hash; the main account and then those that joined it; or the
            fixture's league, week and teams.
        match_id: The match whose copy was chosen, or else empty.
        text: What it does, in a few words.
        undone: How it was undone or replaced, or None while it stands.
    """

    number: int
    kind: Literal["choice", "merge", "fixture"]
    subjects: tuple[str, ...]
    match_id: str
    text: str
    reason: str
    by: str | None
    at: str
    undone: Undoing | None = None


def _key(kind: str, *subjects: str) -> str:
    return _PREFIX + json.dumps([kind, *subjects])


def choose_with_reason(library: Library, file: str, how: ChangeRequest) -> Effect:
    """Make a file, given by name or hash, the copy that counts, as `Library.choose` does."""

    def change(db: sqlite3.Connection) -> None:
        copy = listing.resolve_copy(db, file)
        match_id = listing.id_of(db, copy["match"])
        for earlier in _corrections(db):
            if earlier.match_id == match_id and not earlier.undone:
                _record_undoing(db, earlier, "A later choice replaced it.", how.by)
        choose_copy(db, copy)
        decisions.record(db, match_id, [_key("choice", copy["sha256"])], how.reason, how.by)

    return apply_change(library, how, change)


def merge_with_reason(library: Library, main: str, other: str, how: ChangeRequest) -> Effect:
    """Treat two players as one person, as `merge_players` does."""

    def change(db: sqlite3.Connection) -> None:
        player, absorbed = identities.resolve(db, main), identities.resolve(db, other)
        if player == absorbed:
            raise RefusedError("These two are one player already.")
        key = _key("merge", player, *identities.accounts_of(db, absorbed))
        absorb(db, player, absorbed)
        decisions.record(db, "", [key], how.reason, how.by)

    return apply_change(library, how, change)


def add_fixture_with_reason(library: Library, fixture: Fixture, how: ChangeRequest) -> Effect:
    """Add a fixture to the league's schedule, and keep who added it and why."""
    tag = require_tag(library, how.league or "")

    def change(db: sqlite3.Connection) -> None:
        log = Log(db, tag, how.by)
        league = checked(log.league(), fixtures=[*log.league().fixtures, fixture])
        log.add_setup(league)
        added = league.fixtures[-1]
        key = _key("fixture", tag, added.week, added.home, added.away)
        decisions.record(db, "", [key], how.reason, how.by)

    return apply_change(library, how, change)


def dismiss_with_reason(library: Library, item_id: str, how: ChangeRequest) -> Effect:
    """Close a review item, as `dismiss` does. That may let a held game count."""
    findings = findings_of(library, item_id, MatchFilter(league=how.league))

    def change(db: sqlite3.Connection) -> None:
        for finding in findings:
            decisions.record(db, finding.match_id, finding.keys, how.reason, how.by)

    return apply_change(library, how, change)


def undo_correction(library: Library, number: int, how: ChangeRequest) -> Effect:
    """Undo a correction, which stays on record. Copies that disagree go back in the queue."""

    def change(db: sqlite3.Connection) -> None:
        standing = {made.number: made for made in _corrections(db) if not made.undone}
        if number not in standing:
            raise NotFoundError("That has been undone already, or was never made.")
        correction = standing[number]
        if correction.kind == "choice":
            _withdraw_choice(db, correction, how)
        elif correction.kind == "merge":
            main, *absorbed = correction.subjects
            identities.separate(db, identities.main_account(db, main), absorbed)
        else:
            tag, week, home, away = correction.subjects
            _unschedule(Log(db, tag, how.by), Fixture(week, home, away))
        _record_undoing(db, correction, how.reason, how.by)

    return apply_change(library, how, change)


def _record_undoing(db: sqlite3.Connection, made: Correction, reason: str, by: str | None) -> None:
    decisions.record(db, made.match_id, [_key(made.kind, *made.subjects)], reason, by, reopens=True)


def _withdraw_choice(db: sqlite3.Connection, choice: Correction, how: ChangeRequest) -> None:
    match = listing.resolve(db, choice.match_id)
    update(db, "matches", match, {"chosen": False})
    choose_counting_copy(db, match)
    settled = "SELECT finding FROM dismissals WHERE match_id = ? AND finding GLOB 'conflict *'"
    keys = [row[0] for row in db.execute(settled, (choice.match_id,))]
    decisions.record(db, choice.match_id, keys, how.reason, how.by, reopens=True)


def _unschedule(log: Log, added: Fixture) -> None:
    league = log.league()
    fixtures = list(league.fixtures)
    if added not in fixtures:
        raise RefusedError("That fixture has been changed or removed since. See the schedule.")
    fixtures.remove(added)
    log.add_setup(checked(league, fixtures=fixtures))


def corrections(library: Library, league: str | None = None) -> list[Correction]:
    """Return the corrections that bear on a league, undone ones included, the earliest first."""
    with library.database.reading() as db:
        every = _corrections(db)
        others = db.execute("SELECT id FROM matches WHERE league != ?", (label(league),))
        elsewhere = {row[0] for row in others}
    return [
        made
        for made in every
        if made.match_id not in elsewhere
        and (made.kind != "fixture" or made.subjects[0] == label(league))
    ]


def _corrections(db: sqlite3.Connection) -> list[Correction]:
    made: dict[int, Correction] = {}
    latest: dict[str, int] = {}
    query = "SELECT * FROM decisions WHERE finding GLOB ? ORDER BY number"
    for row in db.execute(query, (f"{_PREFIX}*",)).fetchall():
        key, stamp = row["finding"], (row["note"], row["made_by"], row["made_at"])
        if row["reopens"]:
            made[latest[key]] = replace(made[latest[key]], undone=Undoing(*stamp))
            continue
        kind, *subjects = json.loads(key.removeprefix(_PREFIX))
        number = latest[key] = row["number"]
        text = _describe(db, kind, subjects)
        made[number] = Correction(number, kind, tuple(subjects), row["match_id"], text, *stamp)
    return list(made.values())


def _describe(db: sqlite3.Connection, kind: str, subjects: list[str]) -> str:
    if kind == "choice":
        copy = db.execute("SELECT name FROM copies WHERE sha256 = ?", subjects).fetchone()
        return f"{base_name(copy[0]) if copy else 'A file since removed'} is the copy that counts"
    if kind == "fixture":
        _, week, home, away = subjects
        return f"{home} against {away} is added to {week_name(week)}"
    # Each account is named alone, since the player that they make up has only one name.
    query = "SELECT name FROM names WHERE account = ? ORDER BY last_at DESC"
    main, other = ((db.execute(query, (who,)).fetchone() or [who])[0] for who in subjects[:2])
    return f"{other} is the same person as {main}"


def left_out_of_league_file(library: Library, league: League) -> tuple[str, ...]:
    """Return a warning if a league's table may rest on decisions that its file cannot hold.

    Those are about this library's files and accounts, and their notes are for admins alone.
    """
    with library.database.reading() as db:
        games = db.execute(
            "SELECT count(*) FROM matches WHERE (?1 IS NULL OR league = ?1) "
            "AND (chosen OR id IN (SELECT match_id FROM dismissals) "
            "OR number IN (SELECT match FROM merges JOIN appearances USING (account)))",
            (league.tag,),
        ).fetchone()[0]
    if not games:
        return ()
    return (
        "A league file holds no dismissals, chosen copies or merged accounts. They bear on "
        f"{counted(games, 'game')} of this league, so its table may differ in another library. "
        "A backup has them all.",
    )
