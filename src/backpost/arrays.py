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
    differs = np.ones(values.shape, bool)
    np.not_equal(values[..., 1:], values[..., :-1], out=differs[..., 1:])
    return differs


def runs(mask: Bools) -> tuple[Ints, Ints]:
    """Return where each run of True in a 1-D mask starts, and where it stops (exclusive)."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return edges[::2], edges[1::2]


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
