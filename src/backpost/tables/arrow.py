"""Columns and their values as pyarrow's tables, which pandas and Polars take as they are."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from backpost.tables.chunks import Chunk, Coded
from backpost.tables.columns import FLAG, INTEGER, NUMBER, TEXT, Column, ExportError

_SURROGATE = re.compile("[\ud800-\udfff]")


def encodable(text: str | None) -> str | None:
    """Replace halves of characters, which names from a replay can hold and UTF-8 cannot."""
    return text if text is None or text.isascii() else _SURROGATE.sub("\ufffd", text)


def import_pyarrow() -> Any:
    try:
        import pyarrow
    except ImportError:
        raise ExportError(
            "Parquet files and Arrow tables need pyarrow: pip install pyarrow\n"
            "CSV and JSON lines need nothing more."
        ) from None
    return pyarrow


@lru_cache
def arrow_schema(columns: tuple[Column, ...]) -> Any:
    pa = import_pyarrow()
    types = {TEXT: pa.string(), INTEGER: pa.int64(), NUMBER: pa.float64(), FLAG: pa.bool_()}
    return pa.schema(
        pa.field(
            column.name,
            pa.timestamp("us", "UTC") if column.is_timestamp else types[column.kind],
            metadata={"description": column.meaning},
        )
        for column in columns
    )


def arrow_batch(columns: Sequence[Column], chunk: Chunk) -> Any:
    pa, schema = import_pyarrow(), arrow_schema(tuple(columns))
    arrays = []
    for column, kind, values in zip(columns, schema.types, chunk, strict=True):
        listed = values.values if isinstance(values, Coded) else values
        if column.kind == TEXT:
            array = pa.array(list(map(encodable, listed)), pa.string())
            array = array.cast(kind) if column.is_timestamp else array
        else:
            array = pa.array(listed, kind)
        arrays.append(array.take(values.index) if isinstance(values, Coded) else array)
    return pa.record_batch(arrays, schema=schema)


def arrow_table(columns: Sequence[Column], chunk: Chunk | None) -> Any:
    """Return a `pyarrow.Table`. Without a chunk it has the same columns, and no rows."""
    batch = arrow_batch(columns, chunk or [[] for _ in columns])
    return import_pyarrow().Table.from_batches([batch])
