"""A `repr` that fits on a screen, for dataclasses that hold arrays."""

from dataclasses import fields
from typing import Any

import numpy as np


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
