"""Making or previewing an admin's change, and working out its effect on the standings."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from backpost.library.errors import RefusedError, StaleRevisionError
from backpost.library.league.remembered import rules_for
from backpost.library.league.season import Season
from backpost.library.league.standings import Standings, standings_of
from backpost.library.league.stored import Log
from backpost.library.results import MatchFilter
from backpost.library.store import Library


@dataclass(frozen=True)
class Effect:
    """A league's standings without a change, and with it."""

    before: Standings
    after: Standings


@dataclass(frozen=True)
class ChangeRequest:
    """Why a change is asked for, by whom, and whether it is only to be previewed.

    Attributes:
        reason: Why, for the record.
        league: The league whose standings are returned.
        by: Who decides.
        seen: The `decision_count` that they saw. If it has moved on, StaleRevisionError is raised.
        preview: Whether to store nothing.
    """

    reason: str
    league: str | None = None
    by: str | None = None
    seen: int | None = None
    preview: bool = False


def decision_count(library: Library) -> int:
    """Return a number that rises with each ruling, dismissal, correction and league edit."""
    with library.database.reading() as db:
        return _decision_count(db)


def require_unchanged(library: Library, seen: int) -> None:
    """Raise StaleRevisionError if anything was decided since `decision_count` gave `seen`."""
    with library.database.reading() as db:
        _require_unchanged(db, seen)


def _decision_count(db: sqlite3.Connection) -> int:
    query = "SELECT (SELECT count(*) FROM decisions) + (SELECT count(*) FROM league_entries)"
    return int(db.execute(query).fetchone()[0])


def _require_unchanged(db: sqlite3.Connection, seen: int | None) -> None:
    if seen is not None and seen != _decision_count(db):
        raise StaleRevisionError("Someone else has decided something since. Nothing was stored.")


def apply_change(
    library: Library, how: ChangeRequest, change: Callable[[sqlite3.Connection], None]
) -> Effect:
    """Make a change, and work out the standings on both sides of it. A preview is rolled back."""
    if not how.reason.strip():
        raise RefusedError("This needs a reason that says why.")
    where = MatchFilter(league=how.league)
    rules = rules_for(library, where)

    def standings(db: sqlite3.Connection) -> Standings:
        league = Log(db, rules.tag).league() if rules.tag and rules.revision else rules
        if how.league is None and league.source is None:
            return Standings(None, (), (), (), (), (), ())  # loose matches make no table
        return standings_of(Season(db, league, where), 0)

    with library.database.writing() as db:
        _require_unchanged(db, how.seen)
        before = standings(db)
        db.execute("SAVEPOINT change")
        change(db)
        effect = Effect(before, standings(db))
        if how.preview:
            db.execute("ROLLBACK TO change")
    return effect
