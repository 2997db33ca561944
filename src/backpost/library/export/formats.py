"""Chunks of rows as CSV, JSON lines or Parquet. Workers encode them; one process writes."""

import codecs
import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

from backpost.disk import replacing
from backpost.tables import csv_text
from backpost.tables.arrow import arrow_batch, arrow_schema, encodable, import_pyarrow
from backpost.tables.chunks import Chunk, cells
from backpost.tables.columns import FLAG, INTEGER, NUMBER, TEXT, Column, ExportError

_FLAGS = {True: "true", False: "false"}
# A Parquet row group is held in memory, as many small pieces or a few large ones.
_GROUP_CHUNKS = 250
_GROUP_ROWS = 100_000

Encode = Callable[[Sequence[Column], Chunk], Any]


@dataclass(frozen=True)
class Format:
    """How a file format encodes one match's chunk, and how it writes the encoded chunks."""

    encode: Encode
    write: Callable[[BinaryIO, Sequence[Column], Iterable[Any]], None]

    def save(self, path: Path, columns: Sequence[Column], pieces: Iterable[Any]) -> None:
        """Write the file whole or not at all."""
        with replacing(path) as scratch, scratch.open("xb") as file:
            self.write(file, columns, pieces)
            file.flush()
            os.fsync(file.fileno())


def format_of(path: Path) -> Format:
    found = _FORMATS.get(path.suffix.lower())
    if found is None:
        excel = " Excel opens .csv." if path.suffix.lower().startswith(".xls") else ""
        raise ExportError(
            f"{path}: the extension chooses the format. Use .csv, .jsonl or .parquet.{excel}"
        )
    if path.is_dir():
        raise ExportError(f"{path}: is a folder. Name a file to write.")
    if found is _PARQUET:
        import_pyarrow()
    return found


def as_dicts(columns: Sequence[Column], chunk: Chunk) -> list[dict[str, Any]]:
    names = [column.name for column in columns]
    return [dict(zip(names, row, strict=True)) for row in zip(*map(cells, chunk), strict=True)]


def _rows_as_text(
    columns: Sequence[Column], chunk: Chunk, text: Callable[[Any], str], unknown: str
) -> Iterable[tuple[str, ...]]:
    """Return the rows with each cell as the text that stands for it.

    Each distinct value is turned into text once, which matters for the millions of cells in the
    frames table.
    """
    to_text: dict[str, Callable[[Any], str]] = {
        TEXT: text,
        FLAG: lambda value: _FLAGS.get(value, unknown),
        INTEGER: lambda value: unknown if value is None else repr(value),
    }
    to_text[NUMBER] = to_text[INTEGER]
    pairs = zip(columns, chunk, strict=True)
    return zip(*(cells(values, to_text[column.kind]) for column, values in pairs), strict=True)


@lru_cache(maxsize=4096)
def _csv_text(text: str | None) -> str:
    if not text:
        return ""
    return csv_text([encodable(text) or ""], [], newline="")


def _encode_csv(columns: Sequence[Column], chunk: Chunk) -> bytes:
    return "\r\n".join([*map(",".join, _rows_as_text(columns, chunk, _csv_text, "")), ""]).encode()


def _write_csv(file: BinaryIO, columns: Sequence[Column], pieces: Iterable[bytes]) -> None:
    # Without the byte-order mark Excel reads UTF-8 as the machine's own code page.
    file.write(codecs.BOM_UTF8 + csv_text([c.name for c in columns], [], "\r\n").encode())
    file.writelines(pieces)


def _encode_json_lines(columns: Sequence[Column], chunk: Chunk) -> bytes:
    line = "{" + ",".join(f'"{column.name}":%s' for column in columns) + "}\n"
    rows = _rows_as_text(columns, chunk, lambda text: json.dumps(encodable(text)), "null")
    return "".join(line % row for row in rows).encode()


def _write_json_lines(file: BinaryIO, _: Sequence[Column], pieces: Iterable[bytes]) -> None:
    file.writelines(pieces)


def _write_parquet(file: BinaryIO, columns: Sequence[Column], batches: Iterable[Any]) -> None:
    from pyarrow import Table, parquet

    with parquet.ParquetWriter(file, arrow_schema(tuple(columns)), compression="zstd") as writer:
        group, rows = [], 0
        for batch in batches:
            group.append(batch)
            rows += len(batch)
            if rows >= _GROUP_ROWS or len(group) >= _GROUP_CHUNKS:
                writer.write_table(Table.from_batches(group))
                group, rows = [], 0
        if group:
            writer.write_table(Table.from_batches(group))


_PARQUET = Format(arrow_batch, _write_parquet)
_FORMATS = {
    ".csv": Format(_encode_csv, _write_csv),
    ".jsonl": Format(_encode_json_lines, _write_json_lines),
    ".ndjson": Format(_encode_json_lines, _write_json_lines),
    ".parquet": _PARQUET,
}
