"""Dates as people write them. dateutil parses them, but never chooses the day and month's order.

Errors are worded as in `spelling`.
"""

import re
from calendar import month_abbr
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Literal

from dateutil import parser

from backpost.tables.spelling import EMPTY, folded_value

DateOrder = Literal["day-first", "month-first"]

# A date cell that lost its format shows days since this one. Five digits reach from 1927 to 2173.
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_UNIX_SECONDS = re.compile(r"\d{10}")
_ISO_DAY = re.compile(r"\d{4}-?\d\d-?\d\d(?:$|[t ])")
_DAY_AND_MONTH = re.compile(r"(?:[a-z]+\.?,? )?(\d\d?)([-/.]) ?(\d\d?)\2")
# A date shows its own order if it starts with its year or names its month.
_ORDER_IS_PLAIN = re.compile(
    r"^\D*(?:\d{4}\D|\d{8})|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
)
# dateutil reads GMT+2 as two hours behind, and is confused by the spaces in "25. 3. 2024.".
_IGNORED = re.compile(r"(?:z|utc|gmt)(?= ?[+-]|$)|(?<=\d[-/.]) (?!\d+:)|(?<=\d)\.(?=,|$| \d+:)")
# A time typed as 17.32 after an ISO day, which would be read as a fraction of an hour.
_DOTTED_TIME = re.compile(r"^(\d{4}-\d\d-\d\d[t ]\d\d?)\.(\d\d)$")
# Three letters name a month in English, and in many spellings from other languages too.
_LONG_WORD = re.compile(r"([a-z]{3})[a-z]+")


class AmbiguousDateError(ValueError):
    """A date reads both day-first and month-first."""


def date_order(texts: Iterable[str]) -> DateOrder | None:
    """Return the order shown by the first of these dates that can be read only one way."""
    for text in texts:
        if match := _DAY_AND_MONTH.match(folded_value(text)):
            first, second = int(match[1]), int(match[3])
            if (first > 12) != (second > 12):
                return "day-first" if first > 12 else "month-first"
    return None


def parse_date(text: str, order: DateOrder | None = None) -> datetime | None:
    """Return the moment in UTC. A time without a zone is UTC, and a bare date is midnight."""
    plain = _DOTTED_TIME.sub(r"\1:\2", folded_value(text))
    if plain in EMPTY:
        return None
    if _SERIAL.fullmatch(plain):
        seconds = round(float(plain.replace(",", ".")) * 86_400)
        return _SPREADSHEET_EPOCH + timedelta(seconds=seconds)
    if _UNIX_SECONDS.fullmatch(plain):
        return datetime.fromtimestamp(int(plain), UTC)
    day_and_month = None
    if match := _DAY_AND_MONTH.match(plain):
        first, second = int(match[1]), int(match[3])
        # Nobody who writes dates with dots puts the month first.
        order = order or date_order([plain]) or ("day-first" if match[2] == "." else None)
        if order is None and first != second and 0 < first <= 12 and 0 < second <= 12:
            raise AmbiguousDateError(
                f"could be {first} {month_abbr[second]} or {second} {month_abbr[first]}. "
                "Write dates like 2024-03-25."
            )
        day_and_month = (second, first) if order == "month-first" else (first, second)
    with suppress(ValueError, ArithmeticError):
        moment = _parse(plain, day_first=bool(match) and order != "month-first")
        # dateutil swaps a day and month that do not fit the order that it was given.
        if day_and_month in (None, (moment.day, moment.month)):
            moment += timedelta(days=1 if " 24:" in plain else 0)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    if match and order:
        raise ValueError(
            f"is not a real date in a column that is {order}. Write it like 2024-03-25."
        )
    raise ValueError("is not a date. Write it like 2024-03-25 or 2024-03-25 19:30.")


def _parse(plain: str, *, day_first: bool) -> datetime:
    """Parse a date, and raise a ValueError unless the text itself gives every part of it.

    dateutil refuses 24:00, so that is read as 0:00 and the caller adds the day.
    """
    if _ISO_DAY.match(plain) and " 24:" not in plain:
        with suppress(ValueError):
            return parser.isoparse(plain.upper())
    plain = _LONG_WORD.sub(r"\1", _IGNORED.sub("", plain))
    if not (_DAY_AND_MONTH.match(plain) or _ORDER_IS_PLAIN.search(plain)):
        raise ValueError("The order of its numbers is unknown.")
    # What the text leaves out comes from the default, so the two readings then differ.
    first, second = (
        parser.parse(plain.replace(" 24:", " 0:"), dayfirst=day_first, default=default)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if first != second:
        raise ValueError("It lacks a day, a month or a year.")
    return first
