"""Scores models by how well they predict series that they have not yet seen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from backpost.ratings.history import History
from backpost.ratings.ladder import Floats, Ints, Ladder
from backpost.ratings.models import as_ladder, chance, check_stats, end_of, run_model, start_of
from backpost.ratings.series import RatingsError
from backpost.ratings.settings import EloSettings, FilterSettings, Settings

_BANDS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_RESAMPLES = 2000
# With fewer events than this, a bootstrap's interval is far too narrow.
_FEWEST_EVENTS = 8


@dataclass(frozen=True)
class Band:
    """The series whose favourite was given a chance from `low` to `high`.

    `predicted` is the favourites' mean chance, and `observed` is how often they won.
    """

    low: float
    high: float
    series: int
    predicted: float
    observed: float


@dataclass(frozen=True)
class Gap:
    """A model's loss less the first model's, with a 95% interval from resampling whole events.

    `low` and `high` are None if there are fewer than 8 events.
    """

    loss: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Score:
    """How well one model predicted a set of series. The first model has no `gap`."""

    series: int
    accuracy: float
    """An even prediction counts as half right."""
    loss: float
    """Cross-entropy in nats. A coin scores 0.693."""
    calibration: tuple[Band, ...]
    gap: Gap | None


@dataclass(frozen=True)
class ModelScore:
    """One model's scores in a backtest, for all series and for those with a new roster."""

    model: str
    all: Score
    new_rosters: Score | None
    """Series in which a roster had played fewer than 10 games together."""
    logits: Floats = field(repr=False, compare=False, metadata={"json": False})
    """Blue's log-odds in every series up to the end of the period, scored or not."""

    @property
    def p_blue(self) -> list[float]:
        """Blue's predicted chance in each series, in the order of `Ladder.series`."""
        return list(map(chance, self.logits.tolist()))


@dataclass(frozen=True)
class Backtest:
    """Each model's scores on one ladder, for the series from `since` to `until` (ISO days)."""

    ladder: str
    since: str
    until: str
    models: tuple[ModelScore, ...]


def backtest(
    series: History | Ladder,
    models: Settings | Mapping[str, Settings] | None = None,
    *,
    since: date | None = None,
    until: date | None = None,
) -> Backtest:
    """Predict each series from all earlier ones, and score the predictions.

    Args:
        series: A ladder, or a history whose longest ladder is used.
        models: One model's settings, or several by name. Each is compared with the first. The
            default is the filter and Elo.
        since: The first day to score. The models still learn from earlier series.
        until: The last day to score.

    >>> history = read_history("synthetic-league.csv")
    >>> result = backtest(history, {"usual": EloSettings(), "even": EloSettings(gamma=0)})
    >>> losses = {model.model: model.all.loss for model in result.models}
    """
    ladder = as_ladder(series)
    if not models:
        models = {"filter": FilterSettings(), "elo": EloSettings()}
    named = models if isinstance(models, Mapping) else {models.model: models}
    scored = period(ladder, since, until)
    for settings in named.values():
        check_stats(ladder, settings)
    logits = {
        name: run_model(ladder, settings, scored.stop).logits for name, settings in named.items()
    }
    return score_logits(ladder, logits, scored)


def period(ladder: Ladder, since: date | None, until: date | None) -> slice:
    start = ladder.count_before(start_of(since)) if since else 0
    stop = ladder.count_through(end_of(until)) if until else len(ladder)
    if start >= stop:
        raise RatingsError(
            f"No {ladder.name} series falls in that period. "
            f"They run from {ladder.iso_day(0)} to {ladder.iso_day(-1)}."
        )
    return slice(start, stop)


def score_logits(ladder: Ladder, logits: Mapping[str, Floats], scored: slice) -> Backtest:
    """Score each model's log-odds for team 0, and compare it with the first model."""
    winner_signs, new = np.where(ladder.first_won[scored], 1, -1), ladder.new_roster[scored]
    blue_signs = np.where(ladder.blue_first[: scored.stop], 1, -1)
    events = _events(ladder, scored) if len(logits) > 1 else np.zeros(len(new), np.intp)
    first, scores = None, []
    for name, values in logits.items():
        winner_logits = winner_signs * values[scored]
        whole, fresh = (
            _score(winner_logits[part], None if first is None else first[part], events[part])
            for part in (slice(None), new)
        )
        assert whole
        scores.append(ModelScore(name, whole, fresh, blue_signs * values[: scored.stop]))
        first = winner_logits if first is None else first
    since, until = ladder.iso_day(scored.start), ladder.iso_day(scored.stop - 1)
    return Backtest(ladder.name, since, until, tuple(scores))


def _events(ladder: Ladder, scored: slice) -> Ints:
    """Number each series' event, as those of one event share their luck. Unnamed ones go by day."""
    numbers: dict[object, int] = {}
    keys = zip(ladder.series[scored], ladder.days[scored].astype(int).tolist(), strict=True)
    return np.array([numbers.setdefault(s.event_id or s.event or d, len(numbers)) for s, d in keys])


def _score(winner_logits: Floats, first_model: Floats | None, events: Ints) -> Score | None:
    if not len(winner_logits):
        return None
    losses, right = np.logaddexp(0, -winner_logits), (np.sign(winner_logits) + 1) / 2
    favourites = 1 / (1 + np.exp(-np.abs(winner_logits)))
    bands, calibration = np.searchsorted(_BANDS[1:-1], favourites, side="right"), []
    for band in np.unique(bands).tolist():
        inside = bands == band
        means = float(favourites[inside].mean()), float(right[inside].mean())
        calibration.append(Band(_BANDS[band], _BANDS[band + 1], int(inside.sum()), *means))
    gap = None if first_model is None else _gap(losses - np.logaddexp(0, -first_model), events)
    return Score(len(losses), float(right.mean()), float(losses.mean()), tuple(calibration), gap)


def _gap(differences: Floats, events: Ints) -> Gap:
    _, numbers, counts = np.unique(events, return_inverse=True, return_counts=True)
    if len(counts) < _FEWEST_EVENTS:
        return Gap(float(differences.mean()), None, None)
    sums, random = np.bincount(numbers, differences), np.random.default_rng(0)
    draws = (random.integers(len(counts), size=len(counts)) for _ in range(_RESAMPLES))
    low, high = np.percentile([sums[d].sum() / counts[d].sum() for d in draws], [2.5, 97.5])
    return Gap(float(differences.mean()), float(low), float(high))
