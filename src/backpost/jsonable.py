"""Turns results into the plain dicts and lists that JSON holds."""

import dataclasses
import math
from collections.abc import Mapping
from datetime import date
from functools import cache
from typing import Any

Plain = dict[str, Any]

_AS_IS = frozenset({str, int, bool, type(None)})


def to_plain(value: Any) -> Any:
    """Return `value` with dataclasses as dicts, tuples as lists, and NaN or infinity as None.

    A day is in ISO 8601. A field whose metadata has `json=False` is left out.
    """
    kind: Any = type(value)
    if kind in _AS_IS:
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if kind is date:
        return value.isoformat()
    if isinstance(value, tuple | list):
        return [to_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        return {name: to_plain(getattr(value, name)) for name in _field_names(kind)}
    return value


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(f.name for f in dataclasses.fields(kind) if f.metadata.get("json", True))
