"""The labels of leagues, weeks and tags."""

import re
from collections.abc import Iterable

from backpost.text import fold

_WEEK = re.compile(r"(?:week|wk|w)?\s*0*([0-9]+)")


def label(text: str | None) -> str | None:
    """Return a league's name or a tag as it is stored: without case, and None if it is empty."""
    return fold(text or "") or None


def tag_labels(tags: str | Iterable[str]) -> tuple[str, ...]:
    """Return one tag or several as they are stored, without any that is empty."""
    return tuple(filter(None, map(label, [tags] if isinstance(tags, str) else tags)))


def week_label(week: str | int | None) -> str | None:
    """Return a week as it is stored. `03` and `Week 3` become `3`; a word such as `final` stays."""
    text = label(None if week is None else str(week))
    numbered = _WEEK.fullmatch(text or "")
    return numbered[1] if numbered else text


def week_name(week: str | None) -> str:
    """Return a stored week as it is shown: `week 3`, `final`, or nothing for no week."""
    return f"week {week}" if week and week.isdecimal() else week or ""
