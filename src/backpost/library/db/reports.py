"""How a report is stored, and how a stored one becomes a `Report` again."""

import json
import zlib
from collections.abc import Hashable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

from backpost.jsonable import Plain, to_plain
from backpost.library.errors import LibraryError
from backpost.report.results import Report

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Part = TypeVar("Part")

_QUICKEST_ZLIB_LEVEL = 1


def pack(result: object) -> bytes:
    """Return a report, or a part of one, as compressed JSON."""
    text = json.dumps(to_plain(result), separators=(",", ":"))
    return zlib.compress(text.encode(), _QUICKEST_ZLIB_LEVEL)


def unpack(packed: bytes) -> Plain:
    """Return the JSON that `pack` compressed."""
    try:
        stored: Plain = json.loads(zlib.decompress(packed))
    except (zlib.error, ValueError) as error:
        raise LibraryError(
            f"A report in the library is damaged ({error}). Remove its match, and import the "
            "replay again with --restore."
        ) from error
    return stored


def typed_report(stored: Plain) -> Report:
    """Return the `Report` that a stored report's JSON describes.

    A field that an older backpost did not store takes its default, which means "unknown".

    Example:
        report = typed_report(library.report("final.replay"))
    """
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
