"""The review queue: findings, gathered into items that an admin can dismiss with a note."""

import re
import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field, replace

from backpost.library.db import decisions
from backpost.library.db.identities import IN_LIST, as_list
from backpost.library.errors import NotFoundError, RefusedError
from backpost.library.findings import Dismissals, Finding, Findings, unreadable_files
from backpost.library.league.counting import seasons
from backpost.library.league.remembered import names_a_league
from backpost.library.league.rules import League
from backpost.library.league.season import Season
from backpost.library.league.series import Meeting
from backpost.library.results import EVERY_MATCH, SIDES, MatchFilter
from backpost.library.review.items import ADVICE, Decision, Occurrence, ReviewItem
from backpost.library.review.remedies import remedies_for
from backpost.library.review.series_findings import findings_about_series
from backpost.library.store import Library
from backpost.match_keys import short_id

# No ruling on a result answers these, so only a dismissal closes them.
_ABOUT_CONDUCT = ("alarm", "signature", "bot")
_NO_LONGER_PLAYED = ("void", "extra", "forfeited")
_COLOUR = re.compile(r"(?<![\w/.-])(blue|orange)(?![\w/-]|\.\w)")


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
        league: The rules and rosters to check against. Without them, those of the league that
            `where` names are used or, if it names none, those of every league that is known.
        where: Which matches to look at.
        dismissed: Whether to list dismissed items too, after the open ones.

    Example:
        >>> library = Library("league.sqlite")
        >>> _ = library.import_files("match.replay", league="spring")
        >>> [item.title for item in review_queue(library, League(best_of=3))]
        ['Synthetic Blue against Synthetic Orange stands at 0-1']
        >>> library.close()
    """
    queue = _Queue(library, league, where)
    items = queue.items(list(queue.matters))
    kinds = list(ADVICE)
    items.sort(key=lambda item: (item.dismissed, kinds.index(item.kind)))
    return tuple(item for item in items if dismissed or not item.dismissed)


def dismiss(
    library: Library,
    item_id: str,
    note: str,
    league: League | None = None,
    where: MatchFilter = EVERY_MATCH,
    *,
    by: str | None = None,
) -> ReviewItem:
    """Close a review item with a note, and return it as it then stands.

    The dismissal covers the matches that the item lists now. A held game then counts as it is.

    Args:
        library: The library that holds the matches.
        item_id: The item's `id`.
        note: Why it is dismissed, for the record.
        league: The same as was given to `review_queue`.
        where: The same as was given to `review_queue`, or narrower to cover fewer matches.
        by: Who dismisses it, for the record.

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
        raise RefusedError("A dismissal needs a note that says why.")
    queue = _Queue(library, league, where)
    item_id = queue.require(item_id)
    findings = queue.to_dismiss(item_id)
    with library.database.writing() as db:
        for finding in findings:
            decisions.record(db, finding.match_id, finding.keys, note, by)
    return queue.items([item_id])[0]


def reopen(
    library: Library,
    item_id: str,
    league: League | None = None,
    where: MatchFilter = EVERY_MATCH,
    *,
    note: str = "",
    by: str | None = None,
) -> ReviewItem:
    """Open a dismissed item again, and return it. Its earlier notes stay in its `decisions`.

    The arguments are those of `dismiss`.

    Example:
        >>> library, league = Library("league.sqlite"), League(best_of=3)
        >>> _ = library.import_files("match.replay", league="spring")
        >>> item = dismiss(library, review_queue(library, league)[0].id, "Later.", league)
        >>> reopen(library, item.id, league).occurrences[0].decisions[0].note
        'Later.'
        >>> library.close()
    """
    queue = _Queue(library, league, where)
    item_id = queue.require(item_id)
    with library.database.writing() as db:
        earlier = Dismissals(db)
        for finding in filter(earlier.of, queue.matters[item_id].findings):
            decisions.record(db, finding.match_id, finding.keys, note, by, reopens=True)
    return queue.items([item_id])[0]


def findings_of(library: Library, item_id: str, where: MatchFilter) -> list[Finding]:
    """Return the findings that dismissing an item would cover."""
    queue = _Queue(library, None, where)
    return queue.to_dismiss(queue.require(item_id))


def add_note(
    library: Library, item_id: str, note: str, where: MatchFilter, *, by: str | None = None
) -> None:
    """Keep a note with a review item, which stays as open or as dismissed as it was."""
    if not note.strip():
        raise RefusedError("The note is empty.")
    item_id = _Queue(library, None, where).require(item_id)
    with library.database.writing() as db:
        decisions.record(db, "", [f"note {item_id}"], note, by)


@dataclass
class _Matter:
    """The findings of one item, with the league and the series that it is about, if any."""

    season: Season | None
    meeting: Meeting | None
    findings: list[Finding] = field(default_factory=list)


class _Queue:
    """Everything that is found in the matches that a filter selects, by item."""

    def __init__(self, library: Library, league: League | None, where: MatchFilter) -> None:
        self.library = library
        self.matters: dict[str, _Matter] = {}
        problems: list[str] = []
        judged = list(seasons(library, league, where, problems))
        self.places = {id_: place for season in judged for id_, place in season.places.items()}
        season_of = {id_: season for season in judged for id_ in season.places}
        outside = {id_ for season in judged for id_ in season.outside} - self.places.keys()
        selected, in_league = where, False
        is_named = names_a_league(where, league)
        if judged and (is_named or all(season.takes_untagged for season in judged)):
            where, in_league = judged[0].where, judged[0].takes_untagged
            selected = judged[0].filter_for(judged[0].selected)
        with library.database.reading() as db:
            in_files = [*Findings(db, selected, in_league).all(), *unreadable_files(db, where)]
            self._name_games_of_other_leagues(db, in_files)
        for finding in in_files:
            if season := season_of.get(finding.match_id):
                self._add_unless_settled(_in_teams_names(finding, season), season)
            elif finding.match_id not in outside or finding.kind in (*_ABOUT_CONDUCT, "conflict"):
                self._add(finding)
        for season in judged:
            for finding in season.judge.findings:
                if finding.match_id in season.places:
                    self._add_unless_settled(finding, season)
            for meeting in season.meetings:
                for finding in findings_about_series(season, meeting):
                    self._add(finding, season, meeting)
        for problem in problems:
            title, keys = "A league cannot be read, so it was not checked", (f"league {problem}",)
            self._add(Finding("unreadable", problem, title, problem, "", keys))

    def _name_games_of_other_leagues(self, db: sqlite3.Connection, found: list[Finding]) -> None:
        """A league without rules has its teams worked out from the replays."""
        unplaced = as_list({finding.match_id for finding in found} - self.places.keys())
        query = f"SELECT DISTINCT league FROM matches WHERE league NOTNULL AND id {IN_LIST}"
        for (tag,) in db.execute(query, (unplaced,)).fetchall():
            self.places = Season(db, League(tag=tag), EVERY_MATCH).places | self.places

    def _add(
        self, finding: Finding, season: Season | None = None, meeting: Meeting | None = None
    ) -> None:
        item_id = short_id("r", finding.kind, finding.subject)
        matter = self.matters.setdefault(item_id, _Matter(season, meeting))
        matter.season = season or matter.season
        matter.findings.append(finding)

    def _add_unless_settled(self, finding: Finding, season: Season) -> None:
        """A ruling closes what was asked about a game's result, but not about conduct."""
        place = season.places[finding.match_id]
        if not (place.ruled or place.status in _NO_LONGER_PLAYED):
            self._add(finding, season)
        elif finding.kind in _ABOUT_CONDUCT:
            self._add(replace(finding, holds=False), season)

    def require(self, typed: str) -> str:
        """Return an item's id as it is spelled."""
        if (item_id := typed.strip().lower()) in self.matters:
            return item_id
        raise NotFoundError(
            f"{typed}: is not in the queue. See `backpost review`, and give the same --league."
        )

    def to_dismiss(self, item_id: str) -> list[Finding]:
        """Return an item's open findings, as earlier ones keep their note, or else all of them."""
        findings = self.matters[item_id].findings
        with self.library.database.reading() as db:
            earlier = Dismissals(db)
        return [finding for finding in findings if not earlier.of(finding)] or findings

    def items(self, ids: list[str]) -> list[ReviewItem]:
        """Return these items, with the decisions that are stored now."""
        history: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        with self.library.database.reading() as db:
            dismissals = Dismissals(db)
            for row in db.execute("SELECT * FROM decisions ORDER BY number"):
                made = Decision(bool(row["reopens"]), row["note"], row["made_by"], row["made_at"])
                history[row["match_id"], row["finding"]].append(made)

        def occurrence(finding: Finding) -> Occurrence:
            note, place = dismissals.of(finding), self.places.get(finding.match_id)
            fullest = max((history[finding.match_id, key] for key in finding.keys), key=len)
            return Occurrence(
                match_id=finding.match_id or None,
                file=finding.file,
                reason=finding.reason,
                note=note["note"] if note else None,
                dismissed_at=note["dismissed_at"] if note else None,
                game=place.name if place else None,
                place=place,
                decisions=tuple(fullest),
                frame=finding.frame,
            )

        items = []
        for item_id in ids:
            matter = self.matters[item_id]
            findings, season, last = matter.findings, matter.season, matter.findings[-1]
            still_open = [finding for finding in findings if not dismissals.of(finding)]
            holds = any(finding.holds for finding in still_open)
            items.append(
                ReviewItem(
                    id=item_id,
                    kind=last.kind,
                    title=last.title,
                    advice=ADVICE[last.kind],
                    player_id=last.player_id,
                    holds_result=holds,
                    dismissed=not still_open,
                    occurrences=tuple(map(occurrence, findings)),
                    league=(season.where.league or season.league.name) if season else None,
                    remedies=remedies_for(still_open or findings, season, matter.meeting),
                    notes=tuple(history["", f"note {item_id}"]),
                )
            )
        return items


def _in_teams_names(finding: Finding, season: Season) -> Finding:
    """Put the teams' names in place of their colours, unless a player goes by a colour."""
    game, pairing = season.stored[finding.match_id]
    names = (driver.name for side in SIDES for driver in game.sides[side].drivers)
    if any(map(_COLOUR.search, names)):
        return finding
    teams: dict[str, str] = {side: pairing[side] or side for side in SIDES}
    return replace(finding, reason=_COLOUR.sub(lambda colour: teams[colour[0]], finding.reason))
