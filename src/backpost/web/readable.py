"""Makes users' text safe to show, on a page and in the viewer alike."""

import re
from typing import Any

from markupsafe import Markup

UNKNOWN = "\N{EN DASH}"
# Control characters, and the direction marks with which a name could reverse the text after it.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def readable(value: Any) -> Any:
    """Replace unsafe characters in text, and None with a dash. Templates call this on output."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return _UNSAFE.sub("\N{REPLACEMENT CHARACTER}", value)
    return UNKNOWN if value is None else value
