"""Names for the NumPy arrays that pass between packages, and the moves on them that recur."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

_WORKING_SET_BYTES = 24 * 2**20


@cache
def keep_freed_memory() -> None:
    """Have glibc keep one replay's freed memory for the next, which saves a quarter of the time.

    It sizes what it keeps by the largest block freed so far. This one is never touched, so it
    costs nothing, here or under another allocator.
    """
    np.empty(_WORKING_SET_BYTES, np.uint8)


def differs_from_previous(values: Array) -> Bools:
    """Along the last axis. The first item has no previous one and counts as different."""
    differs = np.ones(values.shape, bool)
    np.not_equal(values[..., 1:], values[..., :-1], out=differs[..., 1:])
    return differs


def runs(mask: Bools) -> tuple[Ints, Ints]:
    """Where each run of True in a one-dimensional mask starts, and where it stops (exclusive)."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return edges[::2], edges[1::2]


def where_true(mask: Bools) -> tuple[Ints, Ints]:
    """Rows and columns of a two-dimensional mask, several times quicker than np.nonzero."""
    return np.divmod(np.flatnonzero(mask), mask.shape[1])


def at_least_zero(values: Floats) -> Floats:
    """NaN becomes zero too. Against a row of zeros, fmax is four times quicker than against 0."""
    return np.fmax(values, np.zeros(values.shape[-1], values.dtype))


def at_frames(vectors: Floats, frames: Ints) -> Floats:
    """`vectors[:, frames]` for (player, frame, xyz), keeping each axis contiguous."""
    return vectors.transpose(2, 0, 1).take(frames, axis=2).transpose(1, 2, 0)


def dot(a: Floats, b: Floats) -> Floats:
    """Of vectors along the last axis. Tracks store each axis contiguously, which this suits."""
    total: Floats = a[..., 0] * b[..., 0]
    for axis in range(1, a.shape[-1]):
        total += a[..., axis] * b[..., axis]
    return total


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))
