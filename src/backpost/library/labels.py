"""The labels of leagues, weeks and tags, and the short ids of matches and review items."""

import base64
import hashlib
import re

from backpost.text import fold, storable

_ID_BYTES = 5  # eight characters: easy to type, and a clash is rare among 100,000
_WEEK = re.compile(r"(?:week|wk|w)?\s*0*([0-9]+)")


def label(text: str | None) -> str | None:
    """Return a league's name or a tag as it is stored: without case, and None if it is empty."""
    return fold(text or "") or None


def week_label(week: str | int | None) -> str | None:
    """Return a week as it is stored. `03` and `Week 3` become `3`; a word such as `final` stays."""
    text = label(None if week is None else str(week))
    numbered = _WEEK.fullmatch(text or "")
    return numbered[1] if numbered else text


def week_name(week: str | None) -> str:
    """Return a stored week as it is shown: `week 3`, `final`, or nothing for no week."""
    return f"week {week}" if week and week.isdecimal() else week or ""


def short_id(prefix: str, *parts: object) -> str:
    """Return a short hash of the parts. A letter in front stops a spreadsheet altering it."""
    digest = hashlib.sha256(storable("\0".join(map(str, parts))).encode()).digest()
    return prefix + base64.b32encode(digest[:_ID_BYTES]).decode().lower()
