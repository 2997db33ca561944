"""A player's figures over several games."""

import sqlite3
from collections.abc import Sequence

from backpost.library.players.figures import FIGURES, Figure

Averages = dict[str, float | None]


def averages(games: Sequence[sqlite3.Row]) -> Averages:
    """Each figure's mean over the rows of `appearances` that know it."""
    if not games:
        return dict.fromkeys(figure.name for figure in FIGURES)
    columns = dict(zip(games[0].keys(), zip(*games, strict=True), strict=True))
    return {one.name: _mean(one, columns[one.name], columns["played_s"]) for one in FIGURES}


def _mean(
    figure: Figure, values: Sequence[float | None], played_s: Sequence[float | None]
) -> float | None:
    weights = played_s if figure.is_rate else [1.0] * len(values)
    known = [(v, w) for v, w in zip(values, weights, strict=True) if v is not None and w]
    if not known:
        return None
    return round(sum(v * w for v, w in known) / sum(w for _, w in known), 3)
