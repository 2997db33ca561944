"""How good a predicted chance is, with intervals that come from resampling whole matches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from backpost.arrays import Bools, Floats

_SUREST = 1e-6
_BINS = 1000  # of predicted chance; rows in one bin count as tied in the AUC
_CALIBRATION_BINS = 10
_RESAMPLES = 400


class Predictions(NamedTuple):
    """One match's predictions by the model and by a plain baseline, and what happened."""

    chance: Floats
    baseline: Floats
    happened: Bools


class Estimate(NamedTuple):
    """A measure with its 95% interval. It is NaN if the matches cannot give it."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Scores:
    """Predictions judged over a set of matches.

    Skill is the share of a constant's log loss that a model removes. The calibration error is
    the mean gap between chance and frequency, over ten bins of equal width.
    """

    matches: int
    skill: Estimate
    baseline_skill: Estimate
    skill_over_baseline: Estimate
    auc: Estimate
    baseline_auc: Estimate
    calibration_error: Estimate
    predicted_over_happened: Estimate
    calibration: tuple[tuple[float, float, int], ...]  # each bin's chance, frequency and rows


def _log_loss(chance: Floats, happened: Bools) -> Floats:
    """Return the log loss of each prediction."""
    return -np.log(np.maximum(np.where(happened, chance, 1 - chance), _SUREST))


def score(matches: Sequence[Predictions], seed: int) -> Scores:
    """Judge the predictions of one or more matches."""
    count = len(matches)
    drawn = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    weights = np.vstack([np.ones(count), drawn])  # the first row is the matches as they are
    model = _resample(weights, [_tally(match.chance, match.happened) for match in matches])
    baseline = _resample(weights, [_tally(match.baseline, match.happened) for match in matches])
    rows, happened, predicted, _ = _coarse(model)[:, 0]

    def estimate(measure: Callable[[Floats], Floats], tally: Floats = model) -> Estimate:
        # A few short matches may hold no goal, and so divide by zero.
        with np.errstate(divide="ignore", invalid="ignore"):
            value, *resampled = measure(tally).tolist()
        known = [each for each in resampled if np.isfinite(each)] or [np.nan]
        return Estimate(value, *np.percentile(known, [2.5, 97.5]).tolist())

    return Scores(
        matches=count,
        skill=estimate(_skill),
        baseline_skill=estimate(_skill, baseline),
        skill_over_baseline=estimate(lambda tally: _skill(tally) - _skill(baseline)),
        auc=estimate(_auc),
        baseline_auc=estimate(_auc, baseline),
        calibration_error=estimate(_calibration_error),
        predicted_over_happened=estimate(lambda t: t[2].sum(axis=-1) / t[1].sum(axis=-1)),
        calibration=tuple(
            (float(chance / n), float(times / n), int(n))
            for chance, times, n in zip(predicted, happened, rows, strict=True)
            if n
        ),
    )


def _tally(chance: Floats, happened: Bools) -> Floats:
    """Return for each bin of chance: the rows, the events, the sum of chances and the loss."""
    bins = np.minimum(chance * _BINS, _BINS - 1).astype(np.intp)
    totals = (None, happened, chance, _log_loss(chance, happened))
    return np.array([np.bincount(bins, total, _BINS) for total in totals], float)


def _resample(weights: Floats, tallies: list[Floats]) -> Floats:
    """Add up the matches' tallies, as (total, resample, bin)."""
    return weights @ np.stack(tallies, axis=1)


def _coarse(tally: Floats) -> Floats:
    coarse: Floats = tally.reshape(*tally.shape[:2], _CALIBRATION_BINS, -1).sum(axis=-1)
    return coarse


def _skill(tally: Floats) -> Floats:
    rows, happened, _, loss = tally.sum(axis=-1)
    rate = happened / rows
    skill: Floats = 1 + loss / (happened * np.log(rate) + (rows - happened) * np.log(1 - rate))
    return skill


def _auc(tally: Floats) -> Floats:
    positive, negative = tally[1], tally[0] - tally[1]
    outranked = negative.cumsum(axis=-1) - negative / 2
    auc: Floats = np.vecdot(positive, outranked) / positive.sum(axis=-1) / negative.sum(axis=-1)
    return auc


def _calibration_error(tally: Floats) -> Floats:
    rows, happened, predicted, _ = _coarse(tally)
    error: Floats = np.abs(happened - predicted).sum(axis=-1) / rows.sum(axis=-1)
    return error
