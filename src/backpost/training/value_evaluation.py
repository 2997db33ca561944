"""Judging the value model on matches that it was not fitted on, beside plain baselines."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from backpost.analysis.value.features import BALL_X, BALL_Y, BALL_Y_SPEED, HORIZON_S, Features
from backpost.analysis.value.network import Model
from backpost.analysis.value.scope import FITTED_TEAM_SIZES
from backpost.analysis.value.winning import wins_by_score, wins_with_threat
from backpost.arrays import Array, Bools, Floats, Ints
from backpost.training.value_rows import MatchRows
from backpost.training.value_scores import Predictions, Scores, score

# The baselines' grid, in the units of the ball's inputs.
_X_EDGES = np.linspace(0, 1, 5)[1:-1]
_Y_EDGES = np.linspace(-1, 1, 13)[1:-1]
_Y_SPEED_EDGES = np.array([-0.8, -0.25, 0.25, 0.8])
_CELLS = (len(_X_EDGES) + 1, len(_Y_EDGES) + 1, len(_Y_SPEED_EDGES) + 1)
_PRIOR_ROWS = 20  # a cell with fewer rows than this leans on the overall rate

# What is predicted, such as "threat", then the team size, such as "2v2" or "all".
Evaluation = dict[str, dict[str, Scores]]


class Folds(NamedTuple):
    """Which fit each match is left out of."""

    of_match: list[int]
    total: int
    by_source: bool


def deal_folds(sources: Sequence[str], most: int) -> Folds:
    """Deal whole sources into folds of similar size, or single matches if there is one source."""
    by_source = len(set(sources)) > 1
    groups = list(sources) if by_source else [str(index) for index in range(len(sources))]
    sizes = [0] * min(most, len(set(groups)))
    fold = {}
    for group, matches in Counter(groups).most_common():
        fold[group] = sizes.index(min(sizes))
        sizes[fold[group]] += matches
    return Folds([fold[group] for group in groups], len(sizes), by_source)


def evaluate(
    matches: Sequence[MatchRows], folds: Folds, fit: Callable[[list[MatchRows]], Model], seed: int
) -> Evaluation:
    """Predict each match with a model and baselines that were fitted without its fold."""
    found: dict[str, list[tuple[int, Predictions]]] = defaultdict(list)
    dealt = list(zip(matches, folds.of_match, strict=True))
    for left_out in range(folds.total):
        fitted_on = [rows for rows, fold in dealt if fold != left_out]
        model = fit(fitted_on)
        for size in FITTED_TEAM_SIZES:
            peers = [rows for rows in fitted_on if rows.team_size == size] or fitted_on
            grids = _grid(peers, _threat_cells), _grid(peers, _touch_cells)
            for rows, fold in dealt:
                if fold == left_out and rows.team_size == size:
                    for subject, predictions in _predict(rows, model, *grids).items():
                        found[subject].append((size, predictions))
    return {subject: _by_team_size(own, seed) for subject, own in found.items()}


def _by_team_size(found: list[tuple[int, Predictions]], seed: int) -> dict[str, Scores]:
    groups = {f"{n}v{n}": [own for size, own in found if size == n] for n in FITTED_TEAM_SIZES}
    groups["all"] = [own for _, own in found]
    return {name: score(group, seed) for name, group in groups.items() if group}


def _predict(
    rows: MatchRows, model: Model, threat_grid: Floats, touch_grid: Floats
) -> dict[str, Predictions]:
    threat, _ = model.predict(_widened(rows.moments))
    _, xg = model.predict(_widened(rows.touches))
    cells, scores = _threat_cells(rows)
    predictions = {
        "threat": Predictions(threat.ravel(), threat_grid[cells], scores),
        "xg": Predictions(xg, touch_grid[_touch_cells(rows)[0]], rows.scored),
    }
    if rows.standing and rows.blue_won is not None:
        rate = float(model.goals_per_min[rows.team_size - 1])
        wins = wins_with_threat(rows.standing, threat, rate)
        plain = wins_by_score(rows.standing, rate)
        predictions["win"] = Predictions(wins, plain, np.full(len(wins), rows.blue_won))
    return predictions


def _widened(features: Features) -> Features:
    return Features(*(part.astype(np.float32) for part in features))


def _grid(matches: list[MatchRows], read: Callable[[MatchRows], tuple[Ints, Bools]]) -> Floats:
    """Return how often the event followed from each cell of the ball's place and y velocity."""
    cells, happened = map(np.concatenate, zip(*map(read, matches), strict=True))
    rows, events = (np.bincount(cells, total, np.prod(_CELLS)) for total in (None, happened))
    rates: Floats = (events + _PRIOR_ROWS * happened.mean()) / (rows + _PRIOR_ROWS)
    return rates


def _cells(ball: Array) -> Ints:
    axes = ((BALL_X, _X_EDGES), (BALL_Y, _Y_EDGES), (BALL_Y_SPEED, _Y_SPEED_EDGES))
    return np.ravel_multi_index([edges.searchsorted(ball[..., at]) for at, edges in axes], _CELLS)


def _threat_cells(rows: MatchRows) -> tuple[Ints, Bools]:
    scores = (rows.scorer == np.arange(2)[:, None]) & (rows.wait_s <= HORIZON_S)
    return _cells(rows.moments.ball).ravel(), scores.ravel()


def _touch_cells(rows: MatchRows) -> tuple[Ints, Bools]:
    blue, orange = _cells(rows.touches.ball)
    return np.where(rows.touches.toucher[:, 0].any(axis=(0, -1)), blue, orange), rows.scored
