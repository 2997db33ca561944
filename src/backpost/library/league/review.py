"""The review queue: findings, gathered into items that an admin can dismiss with a note."""

from collections import defaultdict
from dataclasses import dataclass, replace

from backpost.library.db.database import note_change, now
from backpost.library.errors import LibraryError, NotFoundError
from backpost.library.labels import short_id
from backpost.library.league.findings import Dismissals, Finding, Findings, ReviewKind
from backpost.library.league.remembered import remembered_league
from backpost.library.league.rules import League
from backpost.library.league.season import Season
from backpost.library.results import EVERY_MATCH, MatchFilter, Record
from backpost.library.store import Library
from backpost.text import storable

# What an admin can do about each kind of item. The queue is in this order, the gravest first.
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
    "unconfirmed": "Ask the other team for their copy, or whether they gave up. Then dismiss this.",
    "header_only": "Upgrade backpost and run `backpost matches refresh`, or get another copy.",
    "unreadable": "Ask for the file again.",
}
_ABOUT_THE_RESULT = ("unfinished", "lower_score", "restart", "uneven_teams", "shared_guid")


@dataclass(frozen=True)
class Occurrence(Record):
    """One of the matches or files that a review item is about.

    Attributes:
        match_id: The match's id, or None for a file that could not be imported.
        file: The file's name, or None if the matter is about no one file.
        reason: What was found there.
        note: The admin's note, or None until this occurrence is dismissed.
        dismissed_at: When it was dismissed, in ISO 8601, or None.
    """

    match_id: str | None
    file: str | None
    reason: str
    note: str | None
    dismissed_at: str | None


@dataclass(frozen=True)
class ReviewItem(Record):
    """A matter for an admin to look at, in one match or several. It is a question, not a verdict.

    Attributes:
        id: What `dismiss` takes. It stays the same as further matches join the item.
        kind: The kind of matter, such as `conflict`. docs/leagues.md lists the kinds.
        title: The matter in one line.
        advice: What an admin can do about it.
        player_id: The player that it is about, or None if it is about no one player.
        holds_result: Whether a game does not count while this item is open.
        dismissed: Whether every occurrence is dismissed. A further match opens the item again.
        occurrences: Where it was found.
    """

    id: str
    kind: ReviewKind
    title: str
    advice: str
    player_id: str | None
    holds_result: bool
    dismissed: bool
    occurrences: tuple[Occurrence, ...]


def review_queue(
    library: Library,
    league: League | None = None,
    where: MatchFilter = EVERY_MATCH,
    *,
    dismissed: bool = False,
) -> tuple[ReviewItem, ...]:
    """Return the matters that an admin should look at, the gravest first.

    Args:
        library: The library that holds the matches.
        league: The rules and rosters to check against. Without them, the file that is remembered
            for `where.league` is used, if there is one.
        where: Which matches to look at.
        dismissed: Whether to list dismissed items too, after the open ones.

    Example:
        >>> library = Library("league.sqlite")
        >>> _ = library.import_files("match.replay", league="spring")
        >>> [item.title for item in review_queue(library, League(best_of=3))]
        ['Synthetic Blue against Synthetic Orange stands at 0-1']
        >>> library.close()
    """
    groups = _findings_by_item(library, league, where)
    with library.database.reading() as db:
        dismissals = Dismissals(db)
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
    """Close a review item with a note, and return it as it then stands.

    The dismissal covers the matches that the item lists now. A held game then counts as it is.

    Args:
        library: The library that holds the matches.
        item_id: The item's `id`.
        note: Why it is dismissed, for the record.
        league: The same as was given to `review_queue`.
        where: The same as was given to `review_queue`, or narrower to cover fewer matches.

    Raises:
        NotFoundError: The queue has no such item.
        LibraryError: The note is empty.

    Example:
        >>> library, league = Library("league.sqlite"), League(best_of=3)
        >>> _ = library.import_files("match.replay", league="spring")
        >>> (item,) = review_queue(library, league)
        >>> dismiss(library, item.id, "The rest is played on Friday.", league).dismissed
        True
        >>> library.close()
    """
    if not note.strip():
        raise LibraryError("A dismissal needs a note that says why.")
    findings = _findings_of(library, item_id, league, where)
    with library.database.writing() as db:
        earlier = Dismissals(db)
        # Earlier matches keep the note that they were dismissed with.
        still_open = [finding for finding in findings if not earlier.of(finding)]
        for finding in still_open or findings:
            rows = [(finding.match_id, key, storable(note).strip(), now()) for key in finding.keys]
            db.executemany("INSERT OR REPLACE INTO dismissals VALUES (?, ?, ?, ?)", rows)
        note_change(db)
        return _item(_id_of(findings[0]), findings, Dismissals(db))


def reopen(
    library: Library, item_id: str, league: League | None = None, where: MatchFilter = EVERY_MATCH
) -> ReviewItem:
    """Undo an item's dismissal, and return it as it then stands."""
    findings = _findings_of(library, item_id, league, where)
    with library.database.writing() as db:
        keys = [(finding.match_id, key) for finding in findings for key in finding.keys]
        db.executemany("DELETE FROM dismissals WHERE match_id = ? AND finding = ?", keys)
        note_change(db)
        return _item(_id_of(findings[0]), findings, Dismissals(db))


def _findings_of(
    library: Library, item_id: str, league: League | None, where: MatchFilter
) -> list[Finding]:
    if findings := _findings_by_item(library, league, where).get(item_id.strip().lower()):
        return findings
    raise NotFoundError(
        f"{item_id}: is not in the queue. See `backpost review`, and give the same --league."
    )


def _id_of(finding: Finding) -> str:
    return short_id("r", finding.kind, finding.subject)


def _findings_by_item(
    library: Library, league: League | None, where: MatchFilter
) -> dict[str, list[Finding]]:
    league = league or remembered_league(library, where.league)
    with library.database.reading() as db:
        season = Season(db, league, where) if league else None
        findings = list(Findings(db, season.where if season else where).all())
    if season:
        findings = [
            replace(finding, holds=False) if season.is_ruled_on(finding.match_id) else finding
            for finding in findings
            if not _is_settled(finding, season)
        ]
        findings += season.findings
    groups = defaultdict(list)
    for finding in findings:
        groups[_id_of(finding)].append(finding)
    return groups


def _is_settled(finding: Finding, season: Season) -> bool:
    """Return whether a ruling answers the finding. One about conduct always stays open."""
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
        holds_result=any(finding.holds and not dismissals.of(finding) for finding in findings),
        dismissed=all(notes),
        occurrences=occurrences,
    )
