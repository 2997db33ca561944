"""The review queue: findings, gathered into items that an admin can dismiss with a note."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass, replace

from backpost.library.db.database import note_change, now
from backpost.library.errors import LibraryError, NotFoundError
from backpost.library.labels import short_id
from backpost.library.league.findings import Dismissals, Finding, Findings, ReviewKind
from backpost.library.league.remembered import remembered_league
from backpost.library.league.rules import League
from backpost.library.league.season import Season, league_filter
from backpost.library.results import EVERY_MATCH, MatchFilter, Record
from backpost.library.store import Library
from backpost.text import storable

# The gravest first, each with what can be done about it.
ADVICE: dict[ReviewKind, str] = {
    "conflict": "See both with `backpost matches show`, and pick one with `matches choose`.",
    "alarm": "Ask another player for their copy, or rule on the game in the league file.",
    "signature": "Ask the signer for the original, or `backpost trust add` a key that you know.",
    "bot": "Watch the play and see `backpost player` before you act. A flag is no proof.",
    "unregistered": "Add them to the roster, merge their accounts, or rule on the games.",
    "unknown_team": "Mend the rosters, or name blue and orange in an override.",
    "shared_guid": "If one was abandoned or is false, void it in the league file or remove it.",
    "series": "Import the missing replay, award the series, or void the extra games.",
    "unfinished": "If it stands, give its winner in an override.",
    "lower_score": "Ask the leaders whether they gave up. If not, give the winner in an override.",
    "restart": "If goals from before the restart stand, give the score in an override.",
    "uneven_teams": "Check whether your rules call for the game to be played again.",
    "header_only": "Upgrade backpost and run `backpost matches refresh`, or get another copy.",
    "unreadable": "Ask for the file again.",
}
_ABOUT_THE_RESULT = ("unfinished", "lower_score", "restart", "uneven_teams", "shared_guid")


@dataclass(frozen=True)
class Occurrence(Record):
    match_id: str | None
    file: str | None
    reason: str
    note: str | None  # set once it is dismissed
    dismissed_at: str | None


@dataclass(frozen=True)
class ReviewItem(Record):
    """One matter, in one match or several. A further match opens a dismissed item again."""

    id: str
    kind: ReviewKind
    title: str
    advice: str
    player_id: str | None
    holds_result: bool  # its game does not count while this is open
    dismissed: bool
    occurrences: tuple[Occurrence, ...]


def review_queue(
    library: Library,
    league: League | None = None,
    where: MatchFilter = EVERY_MATCH,
    *,
    dismissed: bool = False,
) -> tuple[ReviewItem, ...]:
    """The open items, the gravest first; with `dismissed`, the others too.

    With no `league`, the remembered file for `where.league` is used, if there is one.
    """
    league = league or remembered_league(library, where.league)
    with library.database.reading() as db:
        dismissals = Dismissals(db)
        groups = _gather(db, league, where)
    items = [_item(item_id, findings, dismissals) for item_id, findings in groups.items()]
    kinds = list(ADVICE)
    items.sort(key=lambda item: (item.dismissed, kinds.index(item.kind)))
    return tuple(item for item in items if dismissed or not item.dismissed)


def dismiss(
    library: Library,
    item_id: str,
    note: str,
    league: League | None = None,
    where: MatchFilter = EVERY_MATCH,
) -> ReviewItem:
    """Close an item as the queue for this `league` and `where` shows it."""
    if not note.strip():
        raise LibraryError("A dismissal needs a note that says why.")
    findings = _findings_of(library, item_id, league, where)
    with library.database.writing() as db:
        earlier = Dismissals(db)
        # Earlier matches keep the note that they were dismissed with.
        for finding in [one for one in findings if not earlier.of(one)] or findings:
            rows = [(finding.match_id, key, storable(note).strip(), now()) for key in finding.keys]
            db.executemany("INSERT OR REPLACE INTO dismissals VALUES (?, ?, ?, ?)", rows)
        note_change(db)
        return _item(_id_of(findings[0]), findings, Dismissals(db))


def reopen(
    library: Library, item_id: str, league: League | None = None, where: MatchFilter = EVERY_MATCH
) -> ReviewItem:
    findings = _findings_of(library, item_id, league, where)
    with library.database.writing() as db:
        keys = [(finding.match_id, key) for finding in findings for key in finding.keys]
        db.executemany("DELETE FROM dismissals WHERE match_id = ? AND finding = ?", keys)
        note_change(db)
        return _item(_id_of(findings[0]), findings, Dismissals(db))


def _findings_of(
    library: Library, item_id: str, league: League | None, where: MatchFilter
) -> list[Finding]:
    league = league or remembered_league(library, where.league)
    with library.database.reading() as db:
        if findings := _gather(db, league, where).get(item_id.strip().lower()):
            return findings
    raise NotFoundError(
        f"{item_id}: is not in the queue. See `backpost review`, and give the same --league."
    )


def _id_of(finding: Finding) -> str:
    return short_id("r", finding.kind, finding.subject)


def _gather(
    db: sqlite3.Connection, league: League | None, where: MatchFilter
) -> dict[str, list[Finding]]:
    findings = list(Findings(db, league_filter(db, league, where) if league else where).all())
    if league:
        season = Season(db, league, where)
        findings = [
            replace(one, holds=False) if season.is_ruled_on(one.match_id) else one
            for one in findings
            if not _is_settled(one, season)
        ]
        findings += season.findings
    groups = defaultdict(list)
    for finding in findings:
        groups[_id_of(finding)].append(finding)
    return groups


def _is_settled(finding: Finding, season: Season) -> bool:
    """A ruling answers a question about the result. It leaves any about conduct open."""
    return finding.kind in _ABOUT_THE_RESULT and (
        season.is_ruled_on(finding.match_id) or finding.match_id in season.outside
    )


def _item(item_id: str, findings: list[Finding], dismissals: Dismissals) -> ReviewItem:
    notes = [dismissals.of(finding) for finding in findings]
    occurrences = tuple(
        Occurrence(
            match_id=finding.match_id or None,
            file=finding.file,
            reason=finding.reason,
            note=note["note"] if note else None,
            dismissed_at=note["dismissed_at"] if note else None,
        )
        for finding, note in zip(findings, notes, strict=True)
    )
    last = findings[-1]
    return ReviewItem(
        id=item_id,
        kind=last.kind,
        title=last.title,
        advice=ADVICE[last.kind],
        player_id=last.player_id,
        holds_result=any(one.holds and not note for one, note in zip(findings, notes, strict=True)),
        dismissed=all(notes),
        occurrences=occurrences,
    )
