"""How a report is stored, and how a stored one becomes a `Report` again."""

import json
import sqlite3
import zlib
from collections.abc import Hashable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

from backpost.jsonable import Plain, to_plain
from backpost.library.errors import LibraryError
from backpost.match_keys import timestamp_fields

if TYPE_CHECKING:
    from pydantic import TypeAdapter

    from backpost.report.results import Report

Part = TypeVar("Part")

_QUICKEST_ZLIB_LEVEL = 1
_PACKED = "CAST(packed AS BLOB)"  # a flipped bit can also turn the bytes into invalid text


class DamagedReportError(LibraryError):
    """One stored report cannot be unpacked. The rest of the library may be sound."""


def pack(result: object) -> bytes:
    """Return a report, or a part of one, as compressed JSON."""
    text = json.dumps(to_plain(result), separators=(",", ":"))
    return zlib.compress(text.encode(), _QUICKEST_ZLIB_LEVEL)


def unpack(packed: bytes, name: str = "A match") -> Plain:
    """Return the JSON that `pack` compressed. `name` is what an error calls its match."""
    try:
        stored: Plain = json.loads(zlib.decompress(packed))
    except (zlib.error, ValueError, TypeError) as error:
        raise DamagedReportError(
            f"{name}: its stored report is damaged. `backpost matches refresh` mends it."
        ) from error
    return stored


def unpack_if_sound(packed: bytes) -> Plain | None:
    """Return what `unpack` does, or None if it is damaged."""
    try:
        return unpack(packed)
    except DamagedReportError:
        return None


def stored_report(db: sqlite3.Connection, match_id: str) -> Plain:
    """Return the report of the copy that counts for a match."""
    packed, file = db.execute(
        f"SELECT {_PACKED}, file FROM matches LEFT JOIN reports USING (copy) WHERE id = ?",
        (match_id,),
    ).fetchone()
    report = unpack(packed, f"Match {match_id} ({file})")
    # The first release stored no timestamp, and a match keeps its id when a fuller copy arrives.
    report["match"] |= timestamp_fields(report["match"]["started_at"])
    return report | {"match_id": match_id}


def damaged_copies(db: sqlite3.Connection, condition: str, values: Sequence[object]) -> set[int]:
    """Return the copies whose report or bot evidence is damaged, among the matches that fit."""
    fitting = f"(SELECT number FROM matches WHERE {condition})"
    rows = db.execute(
        f"SELECT copy, {_PACKED} FROM reports JOIN copies ON number = copy "
        f"WHERE match IN {fitting} UNION ALL "
        f"SELECT copy, {_PACKED} FROM evidence JOIN matches ON number = match "
        f"WHERE match IN {fitting}",
        (*values, *values),
    )
    return {copy for copy, packed in rows if unpack_if_sound(packed) is None}


def typed_report(stored: Plain) -> "Report":
    """Return the `Report` that a stored report's JSON describes.

    A field that an older backpost did not store takes its default, which means "unknown".

    Example:
        report = typed_report(library.report("final.replay"))
    """
    # This loads NumPy and every analysis, which listing matches does not need.
    from backpost.report.results import Report

    return typed(Report, stored)


def typed(kind: type[Part], stored: Plain) -> Part:
    """Build a report, or a part of one such as a `PlayerBot`, from its stored JSON."""
    try:
        part: Part = _adapter(cast(Hashable, kind)).validate_python(stored)
    except ValueError as error:
        raise LibraryError(
            f"{stored.get('file', 'A match')}: its stored report cannot be read. Upgrade "
            "backpost, or remove the match and import the replay again with --restore."
        ) from error
    return part


@cache
def _adapter(kind: Any) -> "TypeAdapter[Any]":
    # pydantic is slow to import, and most commands read no stored report.
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
