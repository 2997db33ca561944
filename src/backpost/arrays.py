"""Type names for NumPy arrays, and the few operations on them that several packages need."""

from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def differs_from_previous(values: Array) -> Bools:
    """Mark each item that differs from the one before it on the last axis. The first does."""
    differs = np.empty(values.shape, bool)
    differs[..., :1] = True
    np.not_equal(values[..., 1:], values[..., :-1], out=differs[..., 1:])
    return differs


def runs(mask: Bools) -> tuple[Ints, Ints]:
    """Return where each run of True in a 1-D mask starts, and where it stops (exclusive)."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    (edges,) = (padded[1:] != padded[:-1]).nonzero()
    return edges[::2], edges[1::2]


def runs_by_row(mask: Bools) -> tuple[Ints, Ints, Ints]:
    """Return the row, the start and the stop of each run of True in a 2-D mask."""
    padded = np.zeros((len(mask), mask.shape[1] + 2), bool)
    padded[:, 1:-1] = mask
    rows, edges = where_true(padded[:, 1:] != padded[:, :-1])
    return rows[::2], edges[::2], edges[1::2]


def dot(a: Floats, b: Floats) -> Floats:
    """Return the dot products of vectors along the last axis.

    Tracks store x, y and z as separate blocks, so summing axis by axis reads memory in order.
    """
    total: Floats = a[..., 0] * b[..., 0]
    for axis in range(1, a.shape[-1]):
        total += a[..., axis] * b[..., axis]
    return total


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def pick(vectors: Floats, *index: Ints) -> Floats:
    """Return `vectors[frame]` or `vectors[player, frame]`, for indices that are not negative.

    Unlike plain indexing, this leaves x, y and z in separate blocks, and so is several times
    quicker both here and in the arithmetic that follows.
    """
    cell = index[0] if len(index) == 1 else index[0] * vectors.shape[1] + index[1]
    blocks = vectors.reshape(-1, vectors.shape[-1]).T.take(cell, axis=1)
    return blocks.transpose(*range(1, blocks.ndim), 0)


def pick_frames(vectors: Floats, frames: Ints) -> Floats:
    """Return `vectors[:, frames]`, laid out as `pick` does."""
    return vectors.transpose(2, 0, 1).take(frames, axis=2).transpose(1, 2, 0)


def where_true(mask: Bools) -> tuple[Ints, Ints]:
    """Return the rows and columns of a 2-D mask's True items. `np.nonzero` is far slower."""
    return np.divmod(np.flatnonzero(mask), max(mask.shape[1], 1))


def first_true(mask: Bools) -> int | None:
    """Return the index of the first True in a 1-D mask, or None if there is none."""
    found = mask.nonzero()[0]
    return found.item(0) if len(found) else None


def short_repr(record: Any) -> str:
    """Show each array by its type and shape, and each collection by its length."""
    shown = (f"{f.name}={_short(getattr(record, f.name))}" for f in fields(record) if f.repr)
    return f"{type(record).__name__}({', '.join(shown)})"


def _short(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"<{value.dtype} array {value.shape}>"
    if isinstance(value, tuple | list | dict):
        return f"<{type(value).__name__} of {len(value)}>"
    return repr(value)
