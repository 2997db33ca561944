"""Coaching over 200 stored matches, scripted so that there is advice and moments are looked up."""

import tempfile

from backpost.coaching.advice import coach
from backpost.library import Library
from tools.bench.measure import Row, best_ms
from tools.habit_games import store

_MATCHES = 200
_LIMIT_MS = 1000


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, Library(folder) as library:
        store(library, ["empty"] * _MATCHES)
        if library.count() != _MATCHES or not coach(library, "Ada").focus:
            raise RuntimeError(f"{library.count()} matches were stored, or they gave no advice")
        (coaching,) = best_ms(lambda: coach(library, "Ada"), rounds=3)
    return [Row(f"Coaching, {_MATCHES} stored", coaching, "ms", at_most=_LIMIT_MS)]
