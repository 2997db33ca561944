"""The labels of leagues, weeks and tags, and the short ids of matches and review items."""

import base64
import hashlib
import re

from backpost.text import fold, storable

_ID_BYTES = 5  # eight characters: easy to type, and a clash is rare among 100,000
_WEEK = re.compile(r"(?:week|wk|w)?\s*0*([0-9]+)")


def label(text: str | None) -> str | None:
    """A league's name or a tag. Case never tells two apart."""
    return fold(text or "") or None


def week_label(week: str | int | None) -> str | None:
    """`3`, `03` and `Week 3` are one week. Other words, such as `playoffs`, stand as they are."""
    text = label(None if week is None else str(week))
    numbered = _WEEK.fullmatch(text or "")
    return numbered[1] if numbered else text


def short_id(prefix: str, *parts: object) -> str:
    """The leading letter stops a spreadsheet from reading it as a number."""
    digest = hashlib.sha256(storable("\0".join(map(str, parts))).encode()).digest()
    return prefix + base64.b32encode(digest[:_ID_BYTES]).decode().lower()
