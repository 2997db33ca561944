"""Fitting settings to the early part of a ladder, and judging them on the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any

import numpy as np

from backpost.errors import SettingsError
from backpost.ratings.formula import Formula
from backpost.ratings.history import History
from backpost.ratings.ladder import Floats, Ladder
from backpost.ratings.models import as_ladder, check_stats, start_of, walk
from backpost.ratings.scoring import Backtest, judge, period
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
# In steps. The filter's single precision would drown a smaller probe.
_PROBE = 0.02
# A weight's step moves its term by this part of the main term.
_WEIGHT_STEP = 0.1


@dataclass(frozen=True)
class Tuning:
    before: Settings
    after: Settings
    early: Backtest
    """The series fitted to. Here and in `later`, the models are "before" and "tuned"."""
    later: Backtest


@dataclass(frozen=True)
class _Dial:
    name: str
    value: float
    step: float
    low: float = -np.inf
    high: float = np.inf
    is_weight: bool = False


def tunable(settings: Settings) -> list[str]:
    return [one.name for one in fields(settings) if one.metadata.get("step")] + [WEIGHTS]


def tune(
    series: History | Ladder,
    settings: Settings,
    fit: Sequence[str] = (),
    *,
    since: date | None = None,
    split: date | None = None,
    progress: Callable[[int], object] | None = None,
) -> Tuning:
    """Fit the settings named in `fit` to the loss from `since` until the day before `split`.

    `split` defaults to three quarters of the way through. Each value is held near its start by
    a prior, so a small league moves it little. `progress` is called for each pass over the
    series, with the most passes that there can be.
    """
    from scipy.optimize import least_squares

    ladder = as_ladder(series)
    check_stats(ladder, settings)
    early, later = _slices(ladder, since, split)
    dials = _dials(ladder, settings, fit or USUALLY_FITTED[settings.model], early)
    signs = np.where(ladder.first_won[early], 1, -1)

    def residuals(steps: Floats) -> Floats:
        """Half their sum of squares is the total loss plus a unit normal prior on `steps`."""
        logits = walk(ladder, _turned(settings, dials, steps), early.stop).logits[early]
        if progress:
            progress(_MOST_ROUNDS * (len(dials) + 1))
        return np.concatenate([np.sqrt(2 * np.logaddexp(0, -signs * logits)), steps])

    lows, highs = (
        np.array([(getattr(dial, end) - dial.value) / dial.step for dial in dials])
        for end in ("low", "high")
    )
    # The solver's probe is relative to the value, so the values are shifted well away from zero.
    shift = 100.0
    found = least_squares(
        lambda shifted: residuals(shifted - shift),
        np.full(len(dials), shift),
        bounds=(lows + shift, highs + shift),
        method="dogbox",
        diff_step=_PROBE / shift,
        ftol=_SETTLED,
        max_nfev=_MOST_ROUNDS,
    )
    tuned = _turned(settings, dials, found.x - shift, digits=3)
    both = {"before": settings, "tuned": tuned}
    logits = {name: walk(ladder, one, len(ladder)).logits for name, one in both.items()}
    return Tuning(settings, tuned, judge(ladder, logits, early), judge(ladder, logits, later))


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


def _dials(ladder: Ladder, settings: Settings, names: Sequence[str], early: slice) -> list[_Dial]:
    if unknown := [name for name in names if name not in tunable(settings)]:
        raise SettingsError(
            f'"{unknown[0]}" cannot be tuned for {settings.model}. '
            f"Choose from {', '.join(tunable(settings))}."
        )
    dials = [
        _Dial(one.name, getattr(settings, one.name), one.metadata["step"], *one.metadata["range"])
        for one in fields(settings)
        if one.name in names
    ]
    if WEIGHTS in names:
        terms = Formula.parse(getattr(settings, _share_setting(settings))).terms
        sizes = [float(np.nansum(np.abs(ladder.stat(column)[early]))) for column, _ in terms]
        # Only ratios of the stat matter, so its main weight stays.
        main = abs(terms[0][1]) * sizes[0] if terms else 0
        weights = [
            _Dial(column, weight, _WEIGHT_STEP * main / size, is_weight=True)
            for (column, weight), size in zip(terms[1:], sizes[1:], strict=True)
            if size and main
        ]
        if not weights:
            raise SettingsError("The stat has no weights to tune. Give a sum of several columns.")
        dials += weights
    return dials


def _turned(settings: Settings, dials: list[_Dial], steps: Floats, digits: int = 12) -> Settings:
    changes: dict[str, Any] = {}
    weights: dict[str, float] = {}
    for dial, step in zip(dials, steps.tolist(), strict=True):
        value = min(max(float(f"{dial.value + step * dial.step:.{digits}g}"), dial.low), dial.high)
        (weights if dial.is_weight else changes)[dial.name] = value
    if weights:
        name = _share_setting(settings)
        terms = dict(Formula.parse(getattr(settings, name)).terms) | weights
        changes[name] = str(Formula(tuple(terms.items())))
    return replace(settings, **changes)
