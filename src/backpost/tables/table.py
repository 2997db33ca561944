"""A table that has been read, and the conversion of its columns to numbers, flags and dates."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from backpost.tables import spelling
from backpost.tables.dates import AmbiguousDateError, DateOrder, date_order, parse_date
from backpost.tables.files import SpreadsheetError

T = TypeVar("T")


class MissingColumnsError(SpreadsheetError):
    """A table lacks a column that is needed."""


@dataclass(frozen=True)
class Table:
    """A table, held by column. A column that is absent reads as one of empty cells."""

    name: str
    cells: Mapping[str, Sequence[str]]
    lines: Sequence[int]
    """Each row's line in the file, from 1."""
    separator: str = ","
    warnings: tuple[str, ...] = ()
    headings: Mapping[str, str] = field(default_factory=dict)
    """Each column's heading as it was written."""

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def rows(self) -> Iterator[dict[str, str]]:
        for row in zip(*self.cells.values(), strict=True):
            yield dict(zip(self.cells, row, strict=True))

    def texts(self, column: str) -> Sequence[str]:
        return self.cells.get(column) or [""] * len(self)

    def numbers(self, column: str, *, whole: bool = False) -> list[float | None]:
        """Return numbers, or None for empty cells. In a `whole` column, 1,234 is 1234."""
        distinct = set(self.texts(column))
        doubtful = any(map(spelling.could_be_thousands, distinct))
        mark = spelling.decimal_mark(distinct) if doubtful else None
        if doubtful and mark is None:
            if whole:
                mark = spelling.NO_DECIMALS
            elif self.separator == ",":
                mark = "."
            else:
                others = itertools.chain.from_iterable(map(set, self.cells.values()))
                mark = spelling.decimal_mark(others)
        return self.convert(column, lambda text: spelling.parse_number(text, mark))

    def flags(self, column: str) -> list[bool | None]:
        return self.convert(column, spelling.parse_flag)

    def dates(
        self, column: str, order: DateOrder | None = None, *, remedy: str = ""
    ) -> list[datetime | None]:
        """Return times in UTC. Without `order`, one date such as 25/03/2024 settles the column's.

        If none does, `remedy` ends the message: it tells the user how to give the order.
        """
        order = order or date_order(dict.fromkeys(self.texts(column)))

        def parse(text: str) -> datetime | None:
            try:
                return parse_date(text, order)
            except AmbiguousDateError as error:
                raise ValueError(f"{error} {remedy}".strip()) from None

        return self.convert(column, parse)

    def convert(self, column: str, parse: Callable[[str], T]) -> list[T]:
        """Apply `parse` to each cell, and report its ValueError with the cell's place and text."""
        texts = self.texts(column)
        parsed = {}
        for text in dict.fromkeys(texts):
            try:
                parsed[text] = parse(text)
            except ValueError as error:
                raise self.error(texts.index(text), column, str(error)) from None
        return list(map(parsed.__getitem__, texts))

    def error(self, row: int, column: str, problem: str) -> SpreadsheetError:
        cell = self.texts(column)[row][:60]
        return SpreadsheetError(
            f'{self.name}, line {self.lines[row]}, column {column}: "{cell}" {problem}'
        )

    def require(self, *columns: str) -> None:
        if missing := [column for column in columns if column not in self]:
            raise missing_columns(self.name, missing, self.cells)


def missing_columns(name: str, missing: list[str], found: Iterable[str]) -> SpreadsheetError:
    listed = ", ".join(filter(None, found))
    return MissingColumnsError(
        f"{name}: has no column named {' or '.join(missing)}. Add or rename it.\n"
        f"Columns found: {listed[:300] or 'none'}{'...' if listed[300:] else ''}"
    )
