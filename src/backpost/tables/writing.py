"""Writes CSV that a spreadsheet opens as it was meant."""

import csv
import io
import itertools
import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from backpost.disk import write_atomically
from backpost.tables.spelling import needs_guard


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[object]], newline: str = "\n") -> str:
    """Return CSV. Unknown values are empty, and text like a formula or a long id gets a `'`."""
    out = io.StringIO()
    writer = csv.writer(out)
    records = []
    for row in itertools.chain([columns], rows):
        # The default line end makes the writer quote both CR and LF within a cell.
        writer.writerow(map(_cell, row))
        records.append(out.getvalue().removesuffix("\r\n") + newline)
        out.seek(0)
        out.truncate()
    return "".join(records)


def csv_bytes(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Return a CSV file. Unless it is plain ASCII, it has the byte-order mark that Excel needs."""
    text = csv_text(columns, rows, "\r\n")
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_atomically(path, csv_bytes(columns, rows))


def _cell(value: object) -> object:
    if isinstance(value, str):
        return "'" + value if needs_guard(value) else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value.isoformat(sep=" ") if isinstance(value, datetime) else value
