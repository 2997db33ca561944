"""The stat that tells teammates apart is a weighted sum of columns. It is never run as code."""

import math
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from backpost.errors import SettingsError
from backpost.ratings.ladder import Floats, Ladder
from backpost.tables import column_key

NAMED = {
    "none": "",
    "score": "score",
    "better_score": "score + 25*demos_inflicted + 10*goals + 10*assists - 15*saves",
    # Score less most of what goals, assists and saves pay: what is left follows time on the ball.
    "involvement": "score + 6*demos_inflicted - 60*goals - 20*assists - 45*saves + 8*shots",
    "site_rating": "site_rating",
}
STAT_ALIASES = {
    "demos": "demos_inflicted",
    "centers": "centres",
    "octane_rating": "site_rating",
    "rating": "site_rating",
    "advanced_rating": "site_rating",
    "demo_inflicted": "demos_inflicted",
    "demo_taken": "demos_taken",
    "kills": "demos_inflicted",
    "deaths": "demos_taken",
    "ball_touches": "touches",
}
_MAX_LENGTH = 1000
_MAX_WEIGHT = 1e9
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_TERM = re.compile(
    rf"\s*(?P<sign>[+-])\s*(?:(?P<before>{_NUMBER})\s*(?:[*\xd7]|x\s)?\s*)?(?P<column>[^\W\d][\w.]*)"
    rf"(?:\s*(?P<operator>[*/])\s*(?P<after>{_NUMBER}))?\s*"
)


@dataclass(frozen=True)
class Formula:
    terms: tuple[tuple[str, float], ...]
    """Each column and its weight. Without the first column, the stat is unknown."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a name in `NAMED`, or a sum such as `score + 25*demos - 15*saves`."""
        spelled = text.strip().lower().replace("\u2212", "-")
        named = re.sub(r"(?<=\w)[- ](?=\w)", "_", spelled)
        if named == "none":
            return cls(())
        spelled = NAMED.get(named, spelled)
        rest = spelled if spelled.startswith(("+", "-")) else "+" + spelled
        weights: dict[str, float] = {}
        while rest:
            match = _TERM.match(rest) if len(rest) <= _MAX_LENGTH else None
            weight = _weight(match) if match else math.nan
            if not match or not abs(weight) <= _MAX_WEIGHT:
                raise SettingsError(
                    f'The stat "{text[:80]}" cannot be read from "{rest.lstrip("+ ")[:30]}" on. '
                    f'Give {", ".join(NAMED)}, or a sum like "score + 25*demos - 15*saves".'
                )
            column = STAT_ALIASES.get(key := column_key(match["column"]), key)
            is_sum = NAMED.get(column, column) != column
            for name, part in cls.parse(column).terms if is_sum else [(column, 1.0)]:
                weights[name] = weights.get(name, 0.0) + weight * part
            rest = rest[match.end() :]
        return cls(tuple(weights.items()))

    def __str__(self) -> str:
        parts = [
            ("- " if weight < 0 else "+ ") + f"{abs(weight):.6g}*{column}".removeprefix("1*")
            for column, weight in self.terms
        ]
        return " ".join(parts).removeprefix("+ ") or "none"

    def values(self, ladder: Ladder) -> Floats:
        """Return the stat of each player in each series.

        A column that any player of a series lacks is left out for all of them. If that is the
        main column, the whole series is NaN.
        """
        total = np.full(ladder.players.shape, 0.0 if self.terms else np.nan)
        for index, (column, weight) in enumerate(self.terms):
            term = weight * ladder.stat(column)
            lacking = np.flatnonzero(np.isnan(term)) // term[0].size
            term[lacking] = 0.0 if index else np.nan
            total += term
        return total

    def absent(self, ladder: Ladder) -> list[str]:
        """Return the columns for which the ladder has no value at all."""
        return [column for column, _ in self.terms if np.isnan(ladder.stat(column)).all()]


def _weight(term: re.Match[str]) -> float:
    weight, after = float(term["sign"] + (term["before"] or "1")), float(term["after"] or 1)
    if term["operator"] == "/":
        return weight / after if after else math.nan
    return weight * after


def against_best(values: Floats, floor: float) -> Floats:
    """Return each value as a fraction of the highest along the last axis, and at least `floor`.

    Where they are unknown, or none is above zero, all are NaN.
    """
    best = np.maximum.reduce(list(np.moveaxis(values, -1, 0)))[..., None]
    fractions: Floats = np.maximum(values / np.where(best > 0, best, np.nan), floor)
    return fractions
