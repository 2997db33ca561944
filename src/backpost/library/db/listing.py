"""Finds matches by a filter, or by the id, GUID, file name or hash that a user types."""

import calendar
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from backpost.disk import base_name
from backpost.library.db import identities
from backpost.library.db.identities import IN_LIST, as_list
from backpost.library.errors import AmbiguousError, NotFoundError
from backpost.library.labels import label, week_label
from backpost.library.results import SIDES, MatchEntry, MatchFilter, Participant, SideEntry
from backpost.match_keys import timestamp_fields
from backpost.text import fold, storable

_LEAST_PREFIX = 6
_MOST_OFFERED = 8
_MOST_LABELS = 20
_MOST_SEARCH_WORDS = 50
_DAY_S = 86_400
LARGEST_INTEGER = 2**63 - 1
_AS_STORED = (
    *("id", "guid", "file", "sha256", "title", "started_at", "mode", "map", "playlist"),
    *("match_type", "team_size", "duration_s", "winner", "copies", "league", "week"),
)
_FLAGS = ("overtime", "forfeit", "ended_early", "complete", "alarmed", "disputed")


def within_range(limit: int, offset: int) -> tuple[int, int]:
    """Hold a page's limit and offset to the numbers that SQLite accepts."""
    return max(0, min(limit, LARGEST_INTEGER)), max(0, min(offset, LARGEST_INTEGER))


def conditions(db: sqlite3.Connection, where: MatchFilter) -> tuple[str, list[object]]:
    """Return the SQL condition on `matches` that a filter stands for, and its parameters."""
    size = where.team_size
    wanted: list[tuple[str, object]] = [
        ("matches.league = ?", label(where.league)),
        ("matches.week = ?", week_label(where.week)),
        ("matches.number IN (SELECT match FROM tags WHERE tag = ?)", label(where.tag)),
        ("replace(lower(matches.mode), ' ', '') = replace(?, ' ', '')", label(where.mode)),
        ("lower(matches.playlist) = ?", label(where.playlist)),
        ("matches.team_size = ?", size and max(-1, min(size, LARGEST_INTEGER))),
        ("matches.at >= ?", where.since and _midnight(where.since)),
        ("matches.at BETWEEN 1 AND ?", where.until and _midnight(where.until) + _DAY_S - 1),
        ("matches.complete = ?", where.complete),
        (f"matches.id {IN_LIST}", None if where.ids is None else as_list(where.ids)),
    ]
    words = fold(where.search or "").split(maxsplit=_MOST_SEARCH_WORDS)
    wanted += [("instr(matches.words, ?)", word) for word in words]
    if where.player:
        accounts = identities.accounts_of(db, identities.resolve(db, where.player))
        played = f"SELECT match FROM appearances WHERE account {IN_LIST} AND played"
        wanted.append((f"matches.number IN ({played})", as_list(accounts)))
    given = [(sql, value) for sql, value in wanted if value is not None]
    return " AND ".join(sql for sql, _ in given) or "1", [value for _, value in given]


def unused_label(db: sqlite3.Connection, where: MatchFilter) -> str | None:
    """Return a warning if the filter names a league, week or tag that no stored match has."""
    for column, table, wanted in (
        ("league", "matches", label(where.league)),
        ("week", "matches", week_label(where.week)),
        ("tag", "tags", label(where.tag)),
    ):
        found = f"SELECT 1 FROM {table} WHERE {column} = ?"
        if wanted is None or db.execute(found, (wanted,)).fetchone():
            continue
        rows = db.execute(f"SELECT DISTINCT {column} FROM {table} WHERE {column} IS NOT NULL")
        if not (used := sorted((row[0] for row in rows), key=week_order)):
            return f'No match has the {column} "{wanted}", or any. `backpost matches tag` sets one.'
        listed = ", ".join(used[:_MOST_LABELS]) + (", ..." if len(used) > _MOST_LABELS else "")
        return f'No match has the {column} "{wanted}". The library has: {listed}.'
    return None


def _midnight(day: date) -> int:
    return calendar.timegm((day.year, day.month, day.day, 0, 0, 0))


def entries(db: sqlite3.Connection, numbers: Sequence[int]) -> list[MatchEntry]:
    """Return the matches with these row numbers, in the same order."""
    wanted = (as_list(numbers),)
    players = defaultdict(list)
    for match, team, account, name, is_ai in db.execute(
        "SELECT match, team, account, name, is_ai FROM appearances "
        f"WHERE match {IN_LIST} AND played ORDER BY seat",
        wanted,
    ):
        players[match, team].append(Participant(account, name, bool(is_ai)))
    tags = defaultdict(list)
    for match, tag in db.execute(f"SELECT * FROM tags WHERE match {IN_LIST} ORDER BY tag", wanted):
        tags[match].append(tag)
    found = {}
    for row in db.execute(
        "SELECT *, (SELECT sha256 FROM copies WHERE number = copy) AS sha256, "
        "(SELECT count(*) FROM copies WHERE match = matches.number) AS copies "
        f"FROM matches WHERE number {IN_LIST}",
        wanted,
    ):
        number = row["number"]
        fields = {key: row[key] for key in _AS_STORED}
        fields |= {key: None if row[key] is None else bool(row[key]) for key in _FLAGS}
        fields |= timestamp_fields(row["started_at"])
        for side in SIDES:
            line_up = tuple(players[number, side])
            fields[side] = SideEntry(row[f"{side}_name"], row[f"{side}_score"], line_up)
        found[number] = MatchEntry(**fields, tags=tuple(tags[number]))
    return [found[number] for number in numbers]


def id_of(db: sqlite3.Connection, number: int) -> str:
    """Return the id of the match with this row number."""
    return str(db.execute("SELECT id FROM matches WHERE number = ?", (number,)).fetchone()[0])


def resolve(db: sqlite3.Connection, typed: str) -> int:
    """Return the row number of the match with this id, GUID, file name or file hash.

    The start of a GUID or of a hash is enough.
    """
    text = storable(typed).strip()
    row = db.execute(
        "SELECT number FROM matches WHERE id = ?1 UNION SELECT match FROM former_ids WHERE id = ?1",
        (text.lower(),),
    ).fetchone()
    if row:
        return int(row[0])
    numbers = list(dict.fromkeys(copy["match"] for copy in _copies_called(db, text)))
    if not numbers:
        raise NotFoundError(f"{text}: no match goes by that. See `backpost matches`.")
    if len(numbers) > 1:
        lines = [f"{match.id}  {match.file}" for match in entries(db, numbers[:_MOST_OFFERED])]
        raise AmbiguousError(
            f"{text}: fits {len(numbers):,} matches. Name one by its id:\n" + "\n".join(lines)
        )
    return int(numbers[0])


def resolve_copy(db: sqlite3.Connection, typed: str) -> sqlite3.Row:
    """Return the row of `copies` for the file with this name or hash."""
    text = storable(typed).strip()
    copies = _copies_called(db, text)
    if not copies:
        raise NotFoundError(f"{text}: no stored file goes by that. See `backpost matches show`.")
    if len(copies) > 1:
        lines = [f"{copy['sha256'][:12]}  {copy['name']}" for copy in copies[:_MOST_OFFERED]]
        raise AmbiguousError(
            f"{text}: fits {len(copies):,} files. Name one by its hash:\n" + "\n".join(lines)
        )
    return copies[0]


def _copies_called(db: sqlite3.Connection, text: str) -> list[sqlite3.Row]:
    name = fold(base_name(text))
    named = db.execute(
        "SELECT * FROM copies WHERE base_name IN (?, ?) ORDER BY number", (name, f"{name}.replay")
    ).fetchall()
    if named:
        ending = _slashed(text)
        return [copy for copy in named if _slashed(copy["name"]).endswith(ending)] or named
    digits = text.replace("-", "")
    if len(digits) < _LEAST_PREFIX:
        return []
    return db.execute(
        "SELECT * FROM copies WHERE guid BETWEEN ?1 AND ?1 || '~' "
        "OR sha256 BETWEEN ?2 AND ?2 || '~' ORDER BY number",
        (digits.upper(), digits.lower()),
    ).fetchall()


def _slashed(name: str) -> str:
    return "/" + fold(name).replace("\\", "/").removeprefix("./").lstrip("/")


def week_order(week: str | None) -> tuple[int, int, str]:
    """Return a sort key that puts numbered weeks in order, and named weeks after them."""
    numbered = week is not None and week.isdecimal()
    return (0, len(week or ""), week or "") if numbered else (1, 0, week or "")
