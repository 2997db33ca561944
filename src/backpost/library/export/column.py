"""A column of an exported table, and the chunks in which a table travels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["text", "integer", "number", "flag"]
TEXT: Kind = "text"
INTEGER: Kind = "integer"
NUMBER: Kind = "number"
FLAG: Kind = "flag"

# One match's rows, as a value for each column in order. Each is a list, in which None is unknown,
# or for the tables that have a row a frame, a `Coded`.
Chunk = list[Any]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    meaning: str
    source: str = ""  # where its value is, as keys and indices joined by dots


@dataclass(frozen=True)
class Coded:
    """A long column as its distinct values, and a NumPy array of which one each row has."""

    values: list[Any]
    index: Any

    def __len__(self) -> int:
        return len(self.index)


def cells(column: list[Any] | Coded, convert: Callable[[Any], Any] | None = None) -> list[Any]:
    """A value for each row. Only a `Coded`'s distinct values go through `convert`."""
    values = column.values if isinstance(column, Coded) else column
    values = list(map(convert, values)) if convert else values
    if not isinstance(column, Coded):
        return values
    import numpy as np

    spread: list[Any] = np.array(values, object)[column.index].tolist()
    return spread


def section(prefix: str, source: str, *fields: tuple[str, Kind, str]) -> list[Column]:
    """Columns named `prefix` + field, for the fields of the object at `source`."""
    return [Column(prefix + name, kind, text, f"{source}.{name}") for name, kind, text in fields]


def vector(name: str, meaning: str, source: str = "") -> list[Column]:
    """Three columns. `{}` in `name` and `meaning` stands for the axis."""
    return [
        Column(name.format(axis), NUMBER, meaning.format(axis), source and f"{source}.{index}")
        for index, axis in enumerate("xyz")
    ]


MATCH_ID = Column("match_id", TEXT, "The match, in every table", "match_id")
