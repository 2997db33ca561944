"""Fits settings to the early part of a ladder, and scores them on the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any

import numpy as np

from backpost.errors import SettingsError
from backpost.ratings.formula import Formula
from backpost.ratings.history import History
from backpost.ratings.ladder import Floats, Ladder
from backpost.ratings.models import as_ladder, check_stats, run_model, start_of
from backpost.ratings.scoring import Backtest, period, score_logits
from backpost.ratings.series import RatingsError
from backpost.ratings.settings import EloSettings, Settings

WEIGHTS = "weights"
"""In place of a setting's name: the weights of the stat that tells teammates apart."""
USUALLY_FITTED = {
    "elo": ("gamma", "k"),
    "filter": ("shots_weight", "stat_weight", "share_weight", "newcomer_variance", "drift"),
}
_EARLY_PART = 0.75
_FEWEST_SERIES = 20
_MOST_ROUNDS = 6
# A round that takes less than this part off the loss is the last.
_SETTLED = 2e-4
# Slopes are measured over this part of a step. Less would be lost in the filter's rounding.
_PROBE = 0.02
# A weight's step moves its term by this part of the main term.
_WEIGHT_STEP = 0.1


@dataclass(frozen=True)
class Tuning:
    """The settings before and after tuning, and how each scored on early and on later series."""

    before: Settings
    after: Settings
    early: Backtest
    """The series fitted to. Here and in `later`, the models are "before" and "tuned"."""
    later: Backtest


@dataclass(frozen=True)
class _Parameter:
    name: str
    value: float
    step: float
    low: float = -np.inf
    high: float = np.inf
    is_weight: bool = False


def tunable(settings: Settings) -> list[str]:
    return [field.name for field in fields(settings) if field.metadata.get("step")] + [WEIGHTS]


def tune(
    series: History | Ladder,
    settings: Settings,
    fit: Sequence[str] = (),
    *,
    since: date | None = None,
    split: date | None = None,
    progress: Callable[[int], object] | None = None,
) -> Tuning:
    """Fit settings to a ladder's early series, and score them on the later ones.

    A prior holds each value near its start, so a small league moves it little. Nothing is saved.
    With fewer than 20 series before the split, or none after it, this raises a `RatingsError`.

    Args:
        series: A ladder, or a history whose longest ladder is used.
        settings: The model, and the values to start from.
        fit: The names of the settings to fit, or `weights` for those of the stat. The default is
            the few that matter most.
        since: The first day whose series are fitted to.
        split: The first day held back. The default is three quarters of the way through.
        progress: Called after each pass over the series, with the most passes there can be.

    >>> history = read_history("synthetic-league.csv")
    >>> result = tune(history, EloSettings(), ["gamma", "k"])
    >>> ratings = Ratings(history, result.after)
    """
    # SciPy is slow to import, and only tuning and the filter need it.
    from scipy.optimize import least_squares

    ladder = as_ladder(series)
    check_stats(ladder, settings)
    early, later = _slices(ladder, since, split)
    parameters = _parameters(ladder, settings, fit or USUALLY_FITTED[settings.model], early)
    signs = np.where(ladder.first_won[early], 1, -1)

    def residuals(steps: Floats) -> Floats:
        """Half their sum of squares is the total loss plus a unit normal prior on `steps`."""
        logits = run_model(ladder, _moved_by(settings, parameters, steps), early.stop).logits[early]
        if progress:
            progress(_MOST_ROUNDS * (len(parameters) + 1))
        return np.concatenate([np.sqrt(2 * np.logaddexp(0, -signs * logits)), steps])

    lows, highs = (
        np.array(
            [
                (getattr(parameter, end) - parameter.value) / parameter.step
                for parameter in parameters
            ]
        )
        for end in ("low", "high")
    )
    # The solver's probe is relative to the value, so the values are shifted well away from zero.
    shift = 100.0
    found = least_squares(
        lambda shifted: residuals(shifted - shift),
        np.full(len(parameters), shift),
        bounds=(lows + shift, highs + shift),
        method="dogbox",
        diff_step=_PROBE / shift,
        ftol=_SETTLED,
        max_nfev=_MOST_ROUNDS,
    )
    tuned = _moved_by(settings, parameters, found.x - shift, digits=3)
    both = {"before": settings, "tuned": tuned}
    logits = {name: run_model(ladder, chosen, len(ladder)).logits for name, chosen in both.items()}
    return Tuning(
        settings, tuned, score_logits(ladder, logits, early), score_logits(ladder, logits, later)
    )


def _slices(ladder: Ladder, since: date | None, split: date | None) -> tuple[slice, slice]:
    start = period(ladder, since, None).start
    middle = start + int(_EARLY_PART * (len(ladder) - start))
    middle = ladder.count_before(start_of(split)) if split else middle
    if middle - start < _FEWEST_SERIES or middle == len(ladder):
        raise RatingsError(
            f"Tuning needs {_FEWEST_SERIES} series before the split and some after it; there are "
            f"{max(0, middle - start):,} and {len(ladder) - middle:,}. "
            "Move the split, or keep the defaults until more have been played."
        )
    return slice(start, middle), slice(middle, len(ladder))


def _share_setting(settings: Settings) -> str:
    return "stat" if isinstance(settings, EloSettings) else "share_stat"


def _parameters(
    ladder: Ladder, settings: Settings, names: Sequence[str], early: slice
) -> list[_Parameter]:
    if unknown := [name for name in names if name not in tunable(settings)]:
        raise SettingsError(
            f'"{unknown[0]}" cannot be tuned for {settings.model}. '
            f"Choose from {', '.join(tunable(settings))}."
        )
    parameters = [
        _Parameter(
            field.name,
            getattr(settings, field.name),
            field.metadata["step"],
            *field.metadata["range"],
        )
        for field in fields(settings)
        if field.name in names
    ]
    if WEIGHTS in names:
        terms = Formula.parse(getattr(settings, _share_setting(settings))).terms
        sizes = [float(np.nansum(np.abs(ladder.stat(column)[early]))) for column, _ in terms]
        # Only ratios of the stat matter, so its main weight stays.
        main = abs(terms[0][1]) * sizes[0] if terms else 0
        weights = [
            _Parameter(column, weight, _WEIGHT_STEP * main / size, is_weight=True)
            for (column, weight), size in zip(terms[1:], sizes[1:], strict=True)
            if size and main
        ]
        if not weights:
            raise SettingsError("The stat has no weights to tune. Give a sum of several columns.")
        parameters += weights
    return parameters


def _moved_by(
    settings: Settings, parameters: list[_Parameter], steps: Floats, digits: int = 12
) -> Settings:
    changes: dict[str, Any] = {}
    weights: dict[str, float] = {}
    for parameter, step in zip(parameters, steps.tolist(), strict=True):
        value = min(
            max(float(f"{parameter.value + step * parameter.step:.{digits}g}"), parameter.low),
            parameter.high,
        )
        (weights if parameter.is_weight else changes)[parameter.name] = value
    if weights:
        name = _share_setting(settings)
        terms = dict(Formula.parse(getattr(settings, name)).terms) | weights
        changes[name] = str(Formula(tuple(terms.items())))
    return replace(settings, **changes)
