"""The columns of a table, and how each finds its values."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from backpost.errors import BackpostError
from backpost.jsonable import Plain

Kind = Literal["text", "integer", "number", "flag"]
TEXT: Kind = "text"
INTEGER: Kind = "integer"
NUMBER: Kind = "number"
FLAG: Kind = "flag"


class ExportError(BackpostError):
    """A table cannot be made or exported as asked."""


@dataclass(frozen=True)
class Column:
    """One column of an exported table: its name, its kind of value and its meaning.

    `kind` is "text", "integer", "number" or "flag". A text column that `is_timestamp` holds
    ISO 8601 in UTC, and is a timestamp in Arrow and Parquet.
    """

    name: str
    kind: Kind
    meaning: str
    # Where its value is in a row, as keys and indices joined by dots. This is not public.
    _source: str = field(default="", repr=False)
    is_timestamp: bool = False


def section(prefix: str, source: str, *fields: tuple[str, Kind, str]) -> list[Column]:
    """Return a column for each field of the object at `source`, named `prefix` + field."""
    return [Column(prefix + name, kind, text, f"{source}.{name}") for name, kind, text in fields]


def vector(name: str, meaning: str, source: str = "") -> list[Column]:
    """Return a column for each axis, for which `{}` stands in `name` and `meaning`."""
    return [
        Column(name.format(axis), NUMBER, meaning.format(axis), source and f"{source}.{index}")
        for index, axis in enumerate("xyz")
    ]


def column_values(columns: Iterable[Column], rows: Sequence[Plain]) -> list[list[Any]]:
    """Return each column's values, found in the rows by its `_source`. None is unknown."""
    table = []
    for column in columns:
        values: list[Any] = list(rows)
        for key in column._source.split("."):
            # A report that an earlier release stored lacks the fields added since.
            if key.isdigit():
                values = [None if value is None else value[int(key)] for value in values]
            else:
                values = [None if value is None else value.get(key) for value in values]
        if column.kind == NUMBER:
            values = [None if v is None or not math.isfinite(v) else float(v) for v in values]
        table.append(values)
    return table


MATCH_ID = Column("match_id", TEXT, "The match, in every table", "match_id")
TIMESTAMP = (
    Column(
        "timestamp",
        TEXT,
        "`started_at` in one form, as UTC. It is a true timestamp in Arrow and Parquet",
        "match.timestamp",
        is_timestamp=True,
    ),
    Column(
        "timestamp_exact",
        FLAG,
        "False if it is only the recorder's clock, in an unknown zone, read as UTC",
        "match.timestamp_exact",
    ),
)
