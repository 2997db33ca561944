"""The keys by which matches are joined and put in order: an id, and a timestamp."""

import base64
import hashlib
from typing import Any

from backpost.text import storable

_ID_BYTES = 5  # eight characters: easy to type, and a clash is rare among 100,000


def short_id(prefix: str, *parts: object) -> str:
    """Return a short hash of the parts. A letter in front stops a spreadsheet altering it."""
    digest = hashlib.sha256(storable("\0".join(map(str, parts))).encode()).digest()
    return prefix + base64.b32encode(digest[:_ID_BYTES]).decode().lower()


def make_match_id(
    guid: str | None, recording: str | None, body: str, epoch: int | None, attempt: int = 0
) -> str:
    """Return an id that is the same in every library, so that a league file fits any of them.

    A library counts `attempt` up while the id belongs to another of its matches.
    """
    key = (guid or "").upper() or recording or body
    return short_id("m", key, epoch, *([attempt] if attempt else []))


def timestamp_fields(started_at: str | None) -> dict[str, Any]:
    """Return a match's `timestamp`, which is always in UTC's form, and `timestamp_exact`.

    Before October 2024 a replay holds only the recorder's wall clock, with no zone. That is read
    as if it were UTC, and marked as not exact.
    """
    if not started_at:
        return {"timestamp": None, "timestamp_exact": None}
    return {
        "timestamp": started_at.removesuffix("Z") + "Z",
        "timestamp_exact": started_at.endswith("Z"),
    }
