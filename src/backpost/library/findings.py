"""What an admin should look at, as far as the stored files tell it without a league's rules."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from backpost.disk import base_name
from backpost.jsonable import Plain
from backpost.library.db import identities, listing
from backpost.library.db.reports import unpack_if_sound
from backpost.library.importing.ranking import load_copy
from backpost.library.labels import label, week_label
from backpost.library.results import MatchFilter
from backpost.match_keys import short_id

ReviewKind = Literal[
    "conflict",
    "alarm",
    "signature",
    "bot",
    "unregistered",
    "suspended",
    "lobby",
    "stated_score",
    "extra_games",
    "unscheduled",
    "unplayed",
    "unknown_team",
    "shared_guid",
    "series",
    "unfinished",
    "lower_score",
    "restart",
    "uneven_teams",
    "unconfirmed",
    "header_only",
    "unreadable",
]
_FRAMES_DECIDE_FROM = 2  # the first analysis version that takes a result from the frames
_ORGANISED = "(league IS NOT NULL OR lower(match_type) IN ('private', 'tournament', 'lan'))"
_BEHIND = (
    "winner = CASE WHEN blue_score < orange_score THEN 'blue' "
    "WHEN blue_score > orange_score THEN 'orange' END"
)


@dataclass(frozen=True)
class Finding:
    """Something to review in one match. Those of the same kind and subject make one item."""

    kind: ReviewKind
    subject: str
    title: str
    reason: str
    match_id: str  # empty for a file that is no match
    keys: tuple[str, ...]  # what a dismissal is stored under; any one of them covers it
    file: str | None = None
    player_id: str | None = None
    holds: bool = False  # the game's result is in doubt, so it does not count while this is open
    frame: int | None = None  # where to start watching


class Dismissals:
    """Every stored dismissal, read once."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._rows = {(row[0], row[1]): row for row in db.execute("SELECT * FROM dismissals")}

    def of(self, finding: Finding) -> sqlite3.Row | None:
        """Return the dismissal that covers this finding, or None while it is open."""
        rows = (self._rows.get((finding.match_id, key)) for key in finding.keys)
        return next(filter(None, rows), None)


class Findings:
    """Searches the matches that a filter selects, with a method for each kind of finding.

    A result that the frames do not bear out is held only in a league. That is a match with a
    league's tag or, with `in_league`, every match.
    """

    def __init__(self, db: sqlite3.Connection, where: MatchFilter, in_league: bool = False) -> None:
        self.db, self.in_league = db, in_league
        self.condition, self.values = listing.conditions(db, where)

    def all(self) -> Iterator[Finding]:
        yield from self._edits()
        yield from self._signatures()
        yield from self._bots()
        yield from self._shared_guids()
        yield from self._irregular_games()
        yield from self._unchecked_results()

    def held(self) -> dict[str, str]:
        """Return why each held match's result is in doubt, by match id."""
        # A large library has many unchecked results and signatures that can hold nothing.
        league_games = "1" if self.in_league else "league NOTNULL"
        changed = "signatures.copy IN (SELECT copy FROM signatures WHERE status = 'modified')"
        findings = (
            *self._unchecked_results(league_games),
            *self._edits(),
            *self._signatures(changed),
        )
        dismissals = Dismissals(self.db)
        return {
            each.match_id: each.title for each in findings if each.holds and not dismissals.of(each)
        }

    def _select(self, query: str, order: str = "") -> Iterable[sqlite3.Row]:
        # The plus keeps SQLite from walking every match in order, when only a few are wanted.
        sql = f"{query} AND {self.condition} ORDER BY +matches.at, id {order}"
        return self.db.execute(sql, self.values).fetchall()

    def _is_league_game(self, match: sqlite3.Row) -> bool:
        return self.in_league or match["league"] is not None

    def _edits(self) -> Iterator[Finding]:
        for row in self._select(
            "SELECT id, file, copy, copies.* "
            "FROM copies INDEXED BY copies_to_review CROSS JOIN matches ON matches.number = match "
            "WHERE (alarms IS NOT NULL OR disagreement IS NOT NULL)",
            ", copies.number",
        ):
            match, name, alarms = row["id"], row["name"], json.loads(row["alarms"] or "[]")
            counts = row["number"] == row["copy"]
            if row["disagreement"]:
                reason = f"{name} contradicts {row['file']}: {row['disagreement']}."
                reason += f" It also fails the audit: {alarms[0]}" if alarms else ""
                rival, counting = (load_copy(self.db, row[key]) for key in ("number", "copy"))
                as_good = rival.casts_doubt_on(counting)
                title, keys = "Two copies of a match disagree", (f"conflict {row['sha256']}",)
                yield Finding("conflict", match, title, reason, match, keys, name, holds=as_good)
            else:
                title = "The replay may have been edited"
                reason = " ".join(alarms) + ("" if counts else " A sound copy counts instead.")
                # A dismissal is stored under the file, so that it survives a reworded alarm, and
                # under the alarm's words, so that it survives a fuller copy.
                alarm_keys = f"alarm {row['sha256']}", f"alarm {short_id('', alarms)}"
                yield Finding("alarm", match, title, reason, match, alarm_keys, name, holds=counts)

    def _signatures(self, among: str = "1") -> Iterator[Finding]:
        rows = self._select(
            "SELECT id, matches.copy AS counted, name, sha256, signatures.* FROM signatures "
            "CROSS JOIN copies ON copies.number = signatures.copy "
            f"CROSS JOIN matches ON matches.number = match WHERE {among}",
            ", copies.number, sidecar_sha256",
        )
        if not rows:
            return
        # Signing loads the cryptography package, which a library with no sidecar never needs.
        from backpost.signing import load_trust_list

        trust = load_trust_list()
        proven = {r["sha256"] for r in rows if _is_intact(r) and trust.get(r["signer"] or "")}
        for row in rows:
            if row["sha256"] in proven:
                continue
            signer, match, reason = row["signer"], row["id"], row["message"]
            subject, title, holds = match, "A signature cannot be checked", False
            if _is_intact(row):
                subject = signer or "rlr-tools"
                whose = trust.describe(signer) if signer else "an rlr-tools key"
                title = f"Signed by {whose}, which you do not trust"
                reason = "Unchanged since it was signed." if signer else reason
            elif row["status"] == "modified":
                renamed = bool(row["only_renamed"])
                title = f"The replay was {'renamed' if renamed else 'changed'} after it was signed"
                trusted = trust.get(signer or "") is not None
                holds = trusted and not renamed and row["copy"] == row["counted"]
                reason += "" if trusted else " The signer is not one you trust."
            keys = (f"signature {row['sha256']} {row['status']} {signer}",)
            subject = f"{subject} {title}"
            yield Finding(
                "signature", subject, title, reason, match, keys, row["name"], None, holds
            )

    def _bots(self) -> Iterator[Finding]:
        for row in self._select(
            "SELECT id, file, account, packed FROM appearances INDEXED BY appearances_flagged "
            "CROSS JOIN evidence USING (match, account) CROSS JOIN matches ON number = match "
            "WHERE assessment = 'review' AND NOT is_ai"
        ):
            player = identities.describe(self.db, identities.main_account(self.db, row["account"]))
            title = f"{player.name}'s inputs look like a bot's"
            damaged = {"reason": "Its evidence is damaged. `backpost matches refresh` mends it."}
            evidence = unpack_if_sound(row["packed"]) or damaged
            reason, keys = evidence.get("reason", ""), (f"bot {row['account']}",)
            match, file, frame = row["id"], row["file"], _clearest_frame(evidence)
            yield Finding(
                "bot", player.id, title, reason, match, keys, file, player.id, frame=frame
            )

    def _shared_guids(self) -> Iterator[Finding]:
        guid = "(SELECT guid FROM copies WHERE copies.number = copy)"
        repeated = "SELECT guid FROM copies GROUP BY guid HAVING min(match) < max(match)"
        for row in self._select(
            f"SELECT id, file, started_at, blue_score, orange_score, {guid} AS shared FROM matches "
            f"WHERE number IN (SELECT match FROM copies WHERE guid IN ({repeated}))"
        ):
            title = "Different games share one match GUID"
            reason = f"{_score(row)} at {row['started_at']}. Each is counted as a game of its own."
            subject = row["shared"] or row["id"]
            yield Finding("shared_guid", subject, title, reason, row["id"], ("guid",), row["file"])

    def _irregular_games(self) -> Iterator[Finding]:
        unfinished = f"winner IS NULL AND blue_score NOTNULL AND {_ORGANISED}"
        behind = f"{_BEHIND} AND NOT alarmed"
        for row in self._select(
            f"SELECT *, {unfinished} AS unfinished, {behind} AS behind, {_ORGANISED} AS organised "
            "FROM matches WHERE (restarted OR uneven_s OR unfinished OR behind)"
        ):
            found: list[tuple[ReviewKind, str, str]] = []
            if row["unfinished"]:
                reason = f"The recording stops at {_score(row)}, so it counts for neither team."
                found.append(("unfinished", "The game was not finished", reason))
            if row["behind"] and not (row["unconfirmed"] and self._is_league_game(row)):
                how = " by forfeit" if row["forfeit"] else ""
                reason = f"It ends {_score(row)}, and counts as a win for {row['winner']}{how}."
                found.append(("lower_score", "The winner scored fewer goals", reason))
            if row["restarted"]:
                reason = f"The file holds more than one game. The last, {_score(row)}, counts."
                found.append(("restart", "The game was restarted", reason))
            if row["uneven_s"]:
                reason = f"One team had fewer cars for {row['uneven_s']:.0f} s of play."
                found.append(("uneven_teams", "The teams were uneven", reason))
            for kind, title, reason in found:
                # Public matches often lose a player, so they share one item.
                subject = row["id"] if row["organised"] else ""
                yield Finding(kind, subject, title, reason, row["id"], (kind,), row["file"])

    def _unchecked_results(self, among: str = "1") -> Iterator[Finding]:
        first_copy = "(SELECT min(number) FROM copies WHERE match = matches.number)"
        for row in self._select(
            f"SELECT *, copy = {first_copy} AS first, {_BEHIND} AS behind, "
            f"{_ORGANISED} AS organised FROM matches "
            f"WHERE (NOT complete OR unconfirmed) AND {among}"
        ):
            match, file, winner = row["id"], row["file"], row["winner"]
            holds = bool(winner) and self._is_league_game(row)
            # A dismissal accepts one result, and not another that a later copy may claim.
            result = f"{_score(row)} {winner}"
            if not row["complete"]:
                title = "Only the header could be read"
                reason = "Its result is taken from the header, unchecked against the play."
                keys = (f"header_only {result}", *(["header_only"] if row["first"] else []))
                # These share one item, since after a game update every file is header-only.
                yield Finding("header_only", "", title, reason, match, keys, file, holds=holds)
            elif holds or (row["organised"] and row["forfeit"] and not row["behind"]):
                what = "forfeit" if row["forfeit"] else "early win"
                title = f"The replay does not show the {what} that it claims"
                kind: ReviewKind = "unconfirmed"
                if row["behind"]:
                    kind, title = "lower_score", "The winner scored fewer goals"
                reason = (
                    f"It stops at {_score(row)}. Neither its frames nor a copy from the other "
                    f"team show that {winner} won."
                )
                keys = (f"{kind} {result}", *([kind] if row["first"] else []))
                yield Finding(kind, match, title, reason, match, keys, file, holds=holds)


def unreadable_files(db: sqlite3.Connection, where: MatchFilter) -> Iterator[Finding]:
    """Yield a finding for each file that could not be imported."""
    # A file that failed without a league or week might belong to any.
    for row in db.execute(
        "SELECT * FROM failures WHERE coalesce(league = ?, 1) AND coalesce(week = ?, 1) "
        "ORDER BY name",
        (label(where.league), week_label(where.week)),
    ).fetchall():
        name = row["name"]
        content = row["sha256"] or short_id("", row["source"])
        title, reason = f"{base_name(name)} cannot be read", row["reason"]
        reason = reason.removeprefix(f"{name}: ")
        reason = reason[:1].upper() + reason[1:]
        yield Finding("unreadable", content, title, reason, "", (f"file {content}",), name)


def results_from_headers(db: sqlite3.Connection) -> set[str]:
    """Return the ids of the matches whose results version 1 took from their headers, unchecked."""
    rows = db.execute(
        "SELECT id FROM matches JOIN copies ON copies.number = copy "
        "WHERE analysis_version < ? AND copies.complete",
        (_FRAMES_DECIDE_FROM,),
    )
    return {row[0] for row in rows}


def _is_intact(signature: sqlite3.Row) -> bool:
    return bool(signature["status"] == "unknown_signer")


def _score(match: sqlite3.Row) -> str:
    return f"{match['blue_score']}-{match['orange_score']}"


def _clearest_frame(evidence: Plain) -> int | None:
    """Return where a flag's most unusual signal shows best, in the match or in a stretch of it."""
    scores = (part.get("score") for part in (evidence, *evidence.get("stretches", ())))
    shown = [
        signal for score in scores if score for signal in score["signals"] if signal["moments"]
    ]
    clearest = max(shown, key=lambda signal: signal["spreads"], default=None)
    return int(clearest["moments"][0]["frame"]) if clearest else None
