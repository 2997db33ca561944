"""The form in which one match's rows travel to a file: a column at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from backpost.arrays import Ints

# One match's rows, as the values of each column in order. They are a list, in which None is
# unknown, or a `Coded` in the tables that have a row for each frame.
Chunk = list[Any]


@dataclass(frozen=True)
class Coded:
    """A long column, held as its distinct values and the index of each row's value among them."""

    values: list[Any]
    index: Ints

    def __len__(self) -> int:
        return len(self.index)

    def take(self, rows: Ints) -> "Coded":
        """Return the column that holds these rows of this one."""
        return Coded(self.values, self.index[rows])


def cells(column: list[Any] | Coded, convert: Callable[[Any], Any] | None = None) -> list[Any]:
    """Return a value for each row. Of a `Coded`, each distinct value is converted only once."""
    values = column.values if isinstance(column, Coded) else column
    values = list(map(convert, values)) if convert else values
    if not isinstance(column, Coded):
        return values
    spread: list[Any] = np.array(values, object)[column.index].tolist()
    return spread
