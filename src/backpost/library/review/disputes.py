"""What an admin needs to settle a doubtful result: two copies side by side, and patch day."""

import sqlite3
from dataclasses import dataclass, replace

from backpost.library.db import listing
from backpost.library.errors import RefusedError
from backpost.library.importing.game_facts import GameFacts, Goal
from backpost.library.results import EVERY_MATCH, MatchCopy, MatchFilter, Record
from backpost.library.review.queue import dismiss, review_queue
from backpost.library.store import Library
from backpost.library.times import utc_moment

PATCH_DAY_NOTE = "Accepted from its header, as its frames cannot be read yet."


@dataclass(frozen=True)
class CopyDifference(Record):
    """One thing that two files tell differently. A value is None where a file has none."""

    subject: str  # such as "Score" or "Ada: saves"
    first: str | None
    second: str | None


@dataclass(frozen=True)
class CopyComparison(Record):
    """Two stored files, and all that they tell differently. `Library.choose` takes either hash."""

    first: MatchCopy
    second: MatchCopy
    differences: tuple[CopyDifference, ...]


def compare_copies(library: Library, first: str, second: str | None = None) -> CopyComparison:
    """Return the differences between two stored files in result, date, goals and scoreboard.

    Args:
        library: The library that holds the files.
        first: A file's name or hash. Without `second` it names a match instead, and the copy that
            counts is set beside the latest one that contradicts it, or else the latest other one.
        second: Another file's name or hash.

    Raises:
        LibraryError: A file is not there, or the match has only one.

    Example:
        >>> compare_copies(library, "ours.replay", "theirs.replay").differences  # doctest: +SKIP
        (CopyDifference(subject='Ada: saves', first='2', second='40'),)
    """
    hashes = (first, second) if second else _rivals(library, first)
    with library.database.reading() as db:
        rows = [listing.resolve_copy(db, name) for name in hashes]
    here, there = (GameFacts.from_json(row["story"]) for row in rows)
    names = {line.id: line.name for line in (*there.lines, *here.lines)}
    told, retold = _statements(here, names), _statements(there, names)
    differences = tuple(
        CopyDifference(subject, told.get((subject, account)), retold.get((subject, account)))
        for subject, account in told | retold
        if told.get((subject, account)) != retold.get((subject, account))
    )
    return CopyComparison(_described(library, rows[0]), _described(library, rows[1]), differences)


def accept_header_only(
    library: Library,
    where: MatchFilter = EVERY_MATCH,
    *,
    note: str = PATCH_DAY_NOTE,
    by: str | None = None,
) -> tuple[str, ...]:
    """Let every game of which only the header could be read count, and return their match ids.

    This is for the days after a game patch. Once the frames can be read, `Library.refresh` checks
    each game against them, and holds any whose header was edited. A game that is also held for
    another reason stays held.

    Args:
        library: The library that holds the matches.
        where: Which matches to accept.
        note: Why they are accepted, for the record.
        by: Who accepts them.

    Example:
        >>> with Library() as library:
        ...     accept_header_only(library, MatchFilter(league="spring"))
        ()
    """
    where = replace(where, complete=False)
    for item in review_queue(library, where=where):
        if item.kind == "header_only":
            dismiss(library, item.id, note, where=where, by=by)
            waiting = (found for found in item.occurrences if found.note is None)
            return tuple(found.match_id for found in waiting if found.match_id)
    return ()


def _rivals(library: Library, match: str) -> tuple[str, str]:
    copies = sorted(library.copies(match), key=lambda copy: (copy.counts, bool(copy.disagreement)))
    if len(copies) < 2:
        raise RefusedError(f"{match}: has only one copy. Import another, or name a second file.")
    return copies[-1].sha256, copies[-2].sha256


def _described(library: Library, row: sqlite3.Row) -> MatchCopy:
    return next(copy for copy in library.copies(row["sha256"]) if copy.sha256 == row["sha256"])


def _start_text(facts: GameFacts) -> str | None:
    """A start that is not the server's is by the recorder's clock, whose zone is unknown."""
    zone = "Z" if facts.at == facts.epoch else ""
    return f"{utc_moment(facts.at):%Y-%m-%d %H:%M:%S}{zone}" if facts.at else None


def _statements(facts: GameFacts, names: dict[str, str]) -> dict[tuple[str, str], str | None]:
    """Return what a file says, by subject and, since players can share a name, by account."""
    claims = ("start time" if key == "started_at" else key for key in facts.header_claims or ())
    of_game = {
        "Score": facts.score_text(),
        "Winner": facts.winner,
        "Only in the header": ", ".join(claims) or None,
        "Start": _start_text(facts),
        "Match GUID": facts.guid,
        "Saved by": facts.recorded_by,
        "Play recorded": f"{facts.recorded_s:.0f} s" if facts.complete else None,
        **{f"Goal {number}": _goal_text(goal) for number, goal in enumerate(facts.goals, start=1)},
    }
    statements = {(subject, ""): value for subject, value in of_game.items()}
    for line in facts.lines:
        for name, value in {"account": line.id, "team": line.team, **line.figures}.items():
            statements[f"{names[line.id]}: {name}", line.id] = None if value is None else str(value)
    return statements


def _goal_text(goal: Goal) -> str:
    if goal.clock_s is None:
        return goal.team
    minutes, seconds = divmod(goal.clock_s, 60)
    return f"{goal.team} at {'+' if goal.overtime else ''}{minutes}:{seconds:02}"
