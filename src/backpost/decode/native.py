"""The native decoder: our Rust extension over boxcars. Importing this fails where it is absent."""

from collections.abc import Sequence

import numpy as np

from backpost import _native
from backpost.decode.columns import Columns, Updates
from backpost.errors import StreamError

# glibc keeps free memory up to twice the largest block that it has unmapped. Without this untouched
# block, it hands a replay's memory back after each report, and the next pays to fault it in again.
np.empty(16 * 2**20, np.uint8)


def version() -> str:
    return f"native decoder, boxcars {_native.BOXCARS_VERSION}"


def decode(data: bytes, wanted: Sequence[str]) -> Columns:
    try:
        raw = _native.decode(data, list(wanted))
    except ValueError as error:
        raise StreamError(str(error)) from None
    return Columns(
        objects=raw["objects"],
        names=raw["names"],
        frames=np.frombuffer(raw["frames"], "<f4").reshape(-1, 2),
        spawns=np.frombuffer(raw["spawns"], "<i4").reshape(-1, 4),
        deletions=np.frombuffer(raw["deletions"], "<i4").reshape(-1, 2),
        updates={name: _updates(*table) for name, table in raw["tables"].items()},
    )


def to_json(data: bytes) -> bytes:
    try:
        return _native.to_json(data)
    except ValueError as error:
        raise StreamError(str(error)) from None


def _updates(keys: bytes, values: bytes, real: bool, texts: list[str]) -> Updates:
    key_rows = np.frombuffer(keys, "<i4").reshape(-1, 2)
    flat = np.frombuffer(values, "<f4" if real else "<i8")
    return Updates(key_rows, flat.reshape(len(key_rows), len(flat) // len(key_rows)), texts)
