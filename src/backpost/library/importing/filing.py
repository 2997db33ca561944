"""Putting a file under its match, and deciding which of a match's copies counts.

Every distinct file is stored. Nothing that a copy says is lost when another one counts instead.
"""

import itertools
import json
import sqlite3
from dataclasses import dataclass, replace

from backpost.disk import base_name
from backpost.jsonable import Plain
from backpost.library.db import decisions, listing
from backpost.library.db.database import insert, note_change, now, update
from backpost.library.db.reports import typed_report, unpack
from backpost.library.db.rows import Rows, rows_of, store_rows
from backpost.library.errors import RefusedError
from backpost.library.importing.game_facts import GameFacts, disagreement, same_game
from backpost.library.importing.intake import AnalysedFile
from backpost.library.importing.ranking import Copy, is_unconfirmed, load_copies, load_copy
from backpost.library.results import Outcome, Status
from backpost.match_keys import make_match_id
from backpost.sources.replay_file import ReplayFile
from backpost.text import fold, storable

# A new file is compared with at most this many. That is more than a full lobby could save.
_MOST_COMPARED = 64
_BEST_READ = "AND complete = (SELECT max(complete) FROM copies AS c WHERE c.match = copies.match)"
_STRAY_SIDECAR = "It is unchanged since it was signed on receipt. The sidecar is another file's."
_MERGED = "One game was stored twice, and is now one match. Check any ruling on the other, {}."


@dataclass(frozen=True)
class Labels:
    league: str | None = None
    week: str | None = None
    tags: tuple[str, ...] = ()


def store_copy(
    db: sqlite3.Connection, file: ReplayFile, analysed: AnalysedFile, *, broke_signature: bool
) -> Outcome:
    """Store a file, or its new analysis if it is already there."""
    stored = db.execute("SELECT * FROM copies WHERE sha256 = ?", (analysed.sha256,)).fetchone()
    message = None
    if stored:
        number = stored["number"]
        if _is_stray(db, analysed):
            message, broke_signature = _STRAY_SIDECAR, False
        else:
            _store_signature(db, number, analysed)
        status = _refresh_copy(db, stored, analysed, broke_signature)
        if status == "refreshed" and (gone := _merge_with_twin(db, stored, analysed.facts)):
            message = _MERGED.format(gone)
    else:
        match = _find_match(db, analysed.facts)
        is_new = match is None
        match = match or new_match(db, analysed.facts)
        name = storable(file.name)
        row = {
            "match": match,
            "sha256": analysed.sha256,
            "size": analysed.size,
            "name": name,
            "base_name": fold(base_name(name)),
            "received_at": now(),
            "broke_signature": broke_signature,
        }
        number = insert(db, "copies", row | _analysis_columns(analysed))
        insert(db, "reports", {"copy": number, "packed": analysed.packed})
        _store_signature(db, number, analysed)
        if is_new:
            store_rows(db, match, number, analysed.rows)
            copies = load_copies(db, match)
            _note_doubts(db, match, copies[0], copies)
        status = "added" if is_new else _add_copy(db, match, number, analysed.rows)
    outcome = _outcome(db, file, number, status)
    return replace(outcome, message=message or outcome.message)


def _store_signature(db: sqlite3.Connection, copy: int, analysed: AnalysedFile) -> None:
    if check := analysed.signature:
        # Signing loads the cryptography package, which an import with no sidecar never needs.
        from backpost.signing.trust import own_public_key

        # Only our own key's word says which file this one was edited from.
        own = own_public_key() if check.signed_hash else None
        if not (own and own.fingerprint == check.signer):
            check = replace(check, signed_hash=None)
        insert(db, "signatures", {"copy": copy, **vars(check)}, clash="OR REPLACE")


def _is_stray(db: sqlite3.Connection, analysed: AnalysedFile) -> bool:
    """Return whether a sidecar that does not fit has come for a file that was signed on receipt."""
    if not analysed.signature or analysed.signature.status != "modified":
        return False
    receipt = db.execute("SELECT 1 FROM receipts WHERE sha256 = ?", (analysed.sha256,))
    return receipt.fetchone() is not None


def _analysis_columns(analysed: AnalysedFile) -> Plain:
    facts = analysed.facts
    return {
        "analysis_version": analysed.analysis_version,
        "alarms": json.dumps(analysed.alarms) if analysed.alarms else None,
        "story": facts.to_json(),
        **{
            key: getattr(facts, key)
            for key in ("complete", "guid", "recording", "body", "likeness", "play")
        },
    }


def _find_match(db: sqlite3.Connection, facts: GameFacts, other_than: int = 0) -> int | None:
    """Return the stored match that holds the same game, if there is one."""
    # A bare header can name any game, so it never brings a decoded file into a decoded match.
    vouching = _BEST_READ if facts.complete else ""
    # The columns run from the surest sign to the weakest.
    for column in ("body", "play", "guid", "recording", "likeness"):
        unless_told_apart = "AND guid IS NULL" if facts.guid and column == "recording" else ""
        candidates = db.execute(
            f"SELECT match, story FROM copies WHERE {column} = ? AND match != ? "
            f"{unless_told_apart} {vouching} ORDER BY number DESC LIMIT {_MOST_COMPARED}",
            (getattr(facts, column), other_than),
        ).fetchall()
        stored = ((int(match), GameFacts.from_json(story)) for match, story in candidates)
        fitting = [
            (bool(disagreement(facts, other)), match)
            for match, other in stored
            if same_game(facts, other)
        ]
        if fitting:
            return min(fitting)[1]  # one that agrees, and then the earliest
    return None


def natural_id(facts: GameFacts, attempt: int = 0) -> str:
    return make_match_id(facts.guid, facts.recording, facts.body, facts.epoch, attempt)


def new_match(db: sqlite3.Connection, facts: GameFacts) -> int:
    taken = "SELECT 1 FROM matches WHERE id = ?1 UNION ALL SELECT 1 FROM former_ids WHERE id = ?1"
    ids = (natural_id(facts, attempt) for attempt in itertools.count())
    free = next(match_id for match_id in ids if not db.execute(taken, (match_id,)).fetchone())
    return insert(db, "matches", {"id": free})


def _add_copy(db: sqlite3.Connection, match: int, number: int, rows: Rows) -> Status:
    """Weigh a match's newest copy against the copy that counts."""
    counting_number, chosen = db.execute(
        "SELECT copy, chosen FROM matches WHERE number = ?", (match,)
    ).fetchone()
    newcomer, counting = load_copy(db, number), load_copy(db, counting_number)
    differs = disagreement(newcomer.facts, counting.facts)
    replaces = newcomer.outranks(counting) and not (chosen and differs)
    if replaces:
        store_rows(db, match, newcomer.number, rows)
    # The other copies need no second look while a result that the frames show stays as it is.
    settled = not replaces and counting.facts.borne_out
    copies = [newcomer] if settled else load_copies(db, match)
    _note_doubts(db, match, newcomer if replaces else counting, copies)
    if differs:
        return "conflict"
    return "fuller" if replaces else "duplicate"


def _refresh_copy(
    db: sqlite3.Connection, stored: sqlite3.Row, analysed: AnalysedFile, broke: bool
) -> Status:
    """Store the new analysis of a file that is already there, if it is the better one."""
    number, match = stored["number"], stored["match"]
    before = stored["complete"], stored["analysis_version"]
    # A missing decoder or an older backpost must not undo a good analysis.
    better = (analysed.facts.complete, analysed.analysis_version) > before
    if broke:
        update(db, "copies", number, {"broke_signature": True})
    if better:
        update(db, "copies", number, _analysis_columns(analysed))
        db.execute("UPDATE reports SET packed = ? WHERE copy = ?", (analysed.packed, number))
    if better or broke:
        choose_counting_copy(db, match)
    return "refreshed" if better else "known"


def _merge_with_twin(db: sqlite3.Connection, stored: sqlite3.Row, facts: GameFacts) -> str | None:
    """Join two matches that a new analysis shows to be one game. Return the id that gave way.

    Before October 2024 the GUID is only in the frames, and version 1 did not compare the play.
    """
    twin = None if stored["play"] else _find_match(db, facts, other_than=stored["match"])
    if twin is None:
        return None
    # Decoded files were always joined unless their GUIDs differed, so an admin split these.
    alike = "SELECT 1 FROM copies WHERE match = ? AND (body = ? OR coalesce(guid = ?, 1))"
    if stored["complete"] and db.execute(alike, (twin, facts.body, facts.guid)).fetchone():
        return None
    return _merge_matches(db, *sorted((stored["match"], twin)))


def _merge_matches(db: sqlite3.Connection, kept: int, gone: int) -> str:
    old = db.execute("SELECT * FROM matches WHERE number = ?", (gone,)).fetchone()
    kept_id = listing.id_of(db, kept)
    for table in ("copies", "tags", "former_ids"):
        db.execute(f"UPDATE OR IGNORE {table} SET match = ? WHERE match = ?", (kept, gone))
    db.execute("UPDATE decisions SET match_id = ? WHERE match_id = ?", (kept_id, old["id"]))
    apply_labels(db, kept, Labels(old["league"], old["week"]))
    db.execute("DELETE FROM matches WHERE number = ?", (gone,))
    insert(db, "former_ids", {"id": old["id"], "match": kept})
    choose_counting_copy(db, kept)
    return str(old["id"])


def choose_counting_copy(db: sqlite3.Connection, match: int) -> None:
    """Decide afresh which copy counts, unless the user has."""
    number, chosen = db.execute(
        "SELECT copy, chosen FROM matches WHERE number = ?", (match,)
    ).fetchone()
    copies = load_copies(db, match)
    counting = next((copy for copy in copies if chosen and copy.number == number), None)
    if counting is None:
        counting = copies[0]
        for copy in copies[1:]:
            counting = copy if copy.outranks(counting) else counting
    packed = db.execute("SELECT packed FROM reports WHERE copy = ?", (counting.number,)).fetchone()
    report = typed_report(unpack(packed[0], "Another copy of this match"))
    store_rows(db, match, counting.number, rows_of(report))
    _note_doubts(db, match, counting, copies)


def choose_copy(db: sqlite3.Connection, copy: sqlite3.Row) -> int:
    """Make this copy count, as the user asked, and return its match.

    The choice answers the contradictions that are known at the time, and no later ones.
    """
    match = int(copy["match"])
    update(db, "matches", match, {"copy": copy["number"], "chosen": True})
    choose_counting_copy(db, match)
    match_id = listing.id_of(db, match)
    rivals = "SELECT sha256 FROM copies WHERE match = ? AND disagreement IS NOT NULL"
    for (sha256,) in db.execute(rivals, (match,)).fetchall():
        decisions.record(db, match_id, [f"conflict {sha256}"], f"Chose {base_name(copy['name'])}.")
    return match


def split_off(db: sqlite3.Connection, copy: sqlite3.Row) -> int:
    """Move a copy to a new match, with the old one's league and week, and return that match."""
    old = db.execute("SELECT * FROM matches WHERE number = ?", (copy["match"],)).fetchone()
    if len(load_copies(db, old["number"])) == 1:
        raise RefusedError(f"{copy['name']}: is already a match of its own, {old['id']}.")
    match = new_match(db, GameFacts.from_json(copy["story"]))
    update(db, "copies", copy["number"], {"match": match})
    if old["copy"] == copy["number"]:
        update(db, "matches", old["number"], {"chosen": False})
    apply_labels(db, match, Labels(old["league"], old["week"]))
    choose_counting_copy(db, old["number"])
    choose_counting_copy(db, match)
    return match


def _note_doubts(db: sqlite3.Connection, match: int, counting: Copy, copies: list[Copy]) -> None:
    """Store how each copy contradicts the one that counts, and whether its win is unconfirmed."""
    for copy in copies:
        difference = disagreement(copy.facts, counting.facts)
        update(db, "copies", copy.number, {"disagreement": difference})
    db.execute(
        "UPDATE matches SET unconfirmed = ?2, disputed = EXISTS "
        "(SELECT 1 FROM copies WHERE match = ?1 AND disagreement IS NOT NULL) WHERE number = ?1",
        (match, is_unconfirmed(counting.facts, copies)),
    )
    note_change(db)


def _outcome(db: sqlite3.Connection, file: ReplayFile, number: int, status: Status) -> Outcome:
    row = db.execute(
        "SELECT id, file, copy, sha256, disagreement, alarms, copies.complete, "
        "forfeit AND blue_score = orange_score AND winner NOTNULL AS level FROM copies "
        "JOIN matches ON matches.number = match WHERE copies.number = ?",
        (number,),
    ).fetchone()
    message = None
    if status == "conflict" and row["copy"] == number:
        message = "It contradicts an earlier, more doubtful copy, and counts in its place."
    elif status == "conflict":
        message = f"It contradicts {base_name(row['file'])}: {row['disagreement']}."
    elif row["alarms"]:
        message = f"The audit raises an alarm. {json.loads(row['alarms'])[0]}"
    elif not row["complete"]:
        message = "Only its header could be read."
    elif row["level"] and row["copy"] == number:
        message = "It was given up while level, and only its header says by which team."
    return Outcome(file.name, status, row["id"], row["sha256"], message)


def apply_labels(db: sqlite3.Connection, match: int, labels: Labels) -> str | None:
    """Label a match, but keep a league or week that it has. Return a message if they differ.

    Last week's win, sent in again, must not move to this week.
    """
    if labels == Labels():
        return None
    league, week = db.execute(
        "SELECT league, week FROM matches WHERE number = ?", (match,)
    ).fetchone()
    changes = db.total_changes
    db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", [(match, t) for t in labels.tags])
    clashes = [
        f"{kind} {held}"
        for kind, held, given in (("league", league, labels.league), ("week", week, labels.week))
        if held and given and held != given
    ]
    filled = {"league": league or labels.league, "week": week or labels.week}
    if not clashes and filled != {"league": league, "week": week}:
        update(db, "matches", match, filled)
    if db.total_changes != changes:
        note_change(db)
    if not clashes:
        return None
    return f"This match is already in {', '.join(clashes)}, and stays there."
