"""How people spell a heading, a number or a yes. `Table` applies these to whole columns.

Each parser returns None for an empty value. The message of its ValueError continues a sentence
that starts with the value, as in `"abc" is not a number.`
"""

import re
import unicodedata
from collections.abc import Iterable

from backpost.text import fold

NO_DECIMALS = ""
"""In place of a decimal mark: both points and commas group thousands."""

EMPTY = frozenset({"", "-", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none", "nat"})
_YES = frozenset({"1", "1.0", "1,0", "true", "yes", "y", "t", "wahr", "vrai", "verdadero"})
_NO = frozenset({"0", "0.0", "0,0", "false", "no", "n", "f", "falsch", "faux", "falso"})
# Beyond this a float no longer holds every whole number.
_LARGEST = 2.0**53
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SIMPLE = re.compile(r"[0-9]{1,15}(?:\.(?![0-9]{3}$)[0-9]+)?")
_SPACED_GROUP = re.compile(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"
        rf"|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+(?:[{mark}]\d*)?)"
    )
    for mark, group in (".,", ",.")
}

ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
"""What a spreadsheet leaves of a long account number."""
LOST_AS_NUMBER = re.compile(r"'*\s*(?:[0-9]{12,}|0[0-9]+|[0-9]+[eE][+-]?[0-9]+)\s*")
"""Text that a spreadsheet would turn into a number and never give back: long ids, 007, 12E45."""
FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@])")
"""The start of a cell that a spreadsheet would run, with any apostrophes that guard it."""


def column_key(heading: str) -> str:
    """Return a column's name: `Player ID`, `player-id` and `playerId` are all `player_id`."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading))
    return re.sub(r"[\W_]+", "_", fold(words)).strip("_")


def clean_text(cell: str) -> str:
    """Strip a cell's padding and the apostrophe that `csv_text` adds, and compose accents."""
    text = unicodedata.normalize("NFC", cell.replace("\xa0", " ")).strip().strip("\0\ufeff")
    return text[1:] if text.startswith("'") and needs_guard(text) else text


def needs_guard(text: str) -> bool:
    """Return whether a spreadsheet would run or round this text, were no apostrophe before it."""
    return bool(FORMULA.match(text) or LOST_AS_NUMBER.fullmatch(text))


def keyword(text: str) -> str:
    """Fold `text` and drop any final full stop, so that it can be compared with a fixed word."""
    return folded_value(text).rstrip(".")


def folded_value(text: str) -> str:
    """Fold a number or a date as a name is folded, and give it the ASCII minus sign."""
    return fold(text).replace("\u2212", "-")


def parse_flag(text: str) -> bool | None:
    word = keyword(text)
    if word in EMPTY:
        return None
    if word not in _YES | _NO:
        raise ValueError("is neither yes nor no. Write 1 or 0.")
    return word in _YES


def could_be_thousands(text: str) -> bool:
    return bool(_THOUSANDS.fullmatch(text if text.isascii() else folded_value(text)))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """Return the decimal mark that these values use, if they show exactly one."""
    shown = set()
    for text in texts:
        if "." in text or "," in text:
            digits = _SPACED_GROUP.sub("", folded_value(text))
            fits = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(digits)]
            if len(fits) == 1:
                shown.add(fits[0])
    return shown.pop() if len(shown) == 1 else None


def parse_number(text: str, mark: str | None = ".") -> float | None:
    """Read a number. The decimal `mark` settles a value such as 1,234, which reads both ways."""
    if _SIMPLE.fullmatch(text):
        return float(text)
    digits = _SPACED_GROUP.sub("", folded_value(text))
    if digits in EMPTY:
        return None
    readings = {
        point: float(digits.replace("," if point == "." else ".", "").replace(",", "."))
        for point, pattern in _NUMBER.items()
        if pattern.fullmatch(digits)
    }
    if not readings:
        raise ValueError("is not a number. Correct it, or leave the cell empty.")
    if max(map(abs, readings.values())) > _LARGEST:
        raise ValueError("is too large. Correct it, or leave the cell empty.")
    if len(set(readings.values())) == 1 or mark == NO_DECIMALS:
        return max(readings.values(), key=abs)
    if mark is None:
        low, high = sorted(readings.values(), key=abs)
        raise ValueError(f"could be {high:g} or {low:g}. Save it without thousands separators.")
    return readings[mark]
