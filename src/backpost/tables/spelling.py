"""How people spell a number, a date or a yes. `spreadsheet` applies these to whole columns.

Each parser gives None for an empty value, and raises a ValueError whose message reads on from
the value itself.
"""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Literal

DateOrder = Literal["day-first", "month-first"]

NO_DECIMALS = ""
"""In place of a decimal mark: both points and commas group thousands."""

_EMPTY = frozenset({"", "-", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none", "nat"})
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

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(?:t|,? (?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)([.,]\d+)?)? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)? ?([+-]\d\d(?::?\d\d)?)?$"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.] ?(\d\d?)[-/.] ?(\d\d?)\.?|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_DAY, _MONTH, _YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th)?", r"(?P<m>[a-z]{3,9})", r"(?P<y>\d{4}|\d\d)"
_NAMED = [re.compile(r"[-/ .,]+".join(p)) for p in ((_DAY, _MONTH, _YEAR), (_MONTH, _DAY, _YEAR))]
# A date cell that lost its format shows days since this one. Five digits reach from 1927 to 2173.
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
"""What a spreadsheet leaves of a long account number."""
_UNIX_SECONDS = re.compile(r"\d{10}")


class AmbiguousDateError(ValueError):
    """A date reads both day-first and month-first."""


def keyword(text: str) -> str:
    """`text` as it is compared with a fixed word: no case, no full-width forms, no full stop."""
    return _plain(text).rstrip(".")


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\u2212", "-").split())


def parse_flag(text: str) -> bool | None:
    word = keyword(text)
    if word in _EMPTY:
        return None
    if word not in _YES | _NO:
        raise ValueError("is neither yes nor no. Write 1 or 0.")
    return word in _YES


def could_be_thousands(text: str) -> bool:
    return bool(_THOUSANDS.fullmatch(text if text.isascii() else _plain(text)))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that these values show to be the decimal one, if they show exactly one."""
    shown = set()
    for text in texts:
        if "." in text or "," in text:
            digits = _SPACED_GROUP.sub("", _plain(text))
            fits = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(digits)]
            if len(fits) == 1:
                shown.add(fits[0])
    return shown.pop() if len(shown) == 1 else None


def parse_number(text: str, mark: str | None = ".") -> float | None:
    """`mark` is the decimal mark, for a value such as 1,234 that reads both ways."""
    if _SIMPLE.fullmatch(text):
        return float(text)
    digits = _SPACED_GROUP.sub("", _plain(text))
    if digits in _EMPTY:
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


def date_order(texts: Iterable[str]) -> DateOrder | None:
    """The order shown by the first of these dates that can only be read one way."""
    for text in texts:
        if match := _YEAR_LAST.match(_WEEKDAY.sub("", _plain(text))):
            first, second = int(match[1]), int(match[3])
            if (first > 12) != (second > 12):
                return "day-first" if first > 12 else "month-first"
    return None


def parse_date(text: str, order: DateOrder | None = None) -> datetime | None:
    """The moment in UTC. A time without a zone is taken as UTC, and a bare date as midnight."""
    plain = _WEEKDAY.sub("", _plain(text))
    if plain in _EMPTY:
        return None
    if _SERIAL.fullmatch(plain):
        seconds = round(float(plain.replace(",", ".")) * 86_400)
        return _SPREADSHEET_EPOCH + timedelta(seconds=seconds)
    if _UNIX_SECONDS.fullmatch(plain):
        return datetime.fromtimestamp(int(plain), UTC)
    time = _TIME.search(plain)
    year, month, day = _calendar_day(plain[: time.start()] if time else plain, order)
    try:
        midnight = datetime(year + 2000 if year < 100 else year, month, day, tzinfo=UTC)
        return midnight + _since_midnight(time) if time else midnight
    except (ValueError, OverflowError):
        others = f" in a column that is {order}" if order else ""
        raise ValueError(f"is not a real date{others}. Write it like 2024-03-25.") from None


def _calendar_day(text: str, order: DateOrder | None) -> tuple[int, int, int]:
    if match := _YEAR_FIRST.fullmatch(text):
        return int(match[1]), int(match[2] or match[4]), int(match[3] or match[5])
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        # Nobody who writes dates with dots puts the month first.
        order = order or date_order([text]) or ("day-first" if match[2] == "." else None)
        if order is None and first != second and 0 < first <= 12 and 0 < second <= 12:
            raise AmbiguousDateError(
                f"could be {first} {_MONTHS[second - 1].title()} or {second} "
                f"{_MONTHS[first - 1].title()}. Write dates like 2024-03-25."
            )
        return (year, first, second) if order == "month-first" else (year, second, first)
    for pattern in _NAMED:
        if (match := pattern.fullmatch(text)) and match["m"][:3] in _MONTHS:
            return int(match["y"]), _MONTHS.index(match["m"][:3]) + 1, int(match["d"])
    raise ValueError("is not a date. Write it like 2024-03-25 or 2024-03-25 19:30.")


def _since_midnight(time: re.Match[str]) -> timedelta:
    hours, minutes, seconds = (int(part or 0) for part in time.group(1, 2, 3))
    if hours > (12 if time[5] else 24) or minutes > 59 or seconds > 60:
        raise ValueError
    if time[5]:
        hours = hours % 12 + (12 if time[5] == "p" else 0)
    if zone := (time[6] or "").replace(":", ""):
        minutes -= (int(zone[1:3]) * 60 + int(zone[3:] or 0)) * (-1 if zone[0] == "-" else 1)
    fraction = float((time[4] or "0").replace(",", "."))
    return timedelta(hours=hours, minutes=minutes, seconds=seconds + fraction)
