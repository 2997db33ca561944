"""Runs whichever model a set of settings belongs to."""

import math
from datetime import UTC, date, datetime, time

from backpost.errors import SettingsError
from backpost.ratings.elo import EloRun
from backpost.ratings.formula import NAMED, Formula
from backpost.ratings.history import History
from backpost.ratings.ladder import Ladder
from backpost.ratings.model_run import ModelRun
from backpost.ratings.settings import EloSettings, Settings


def run_model(ladder: Ladder, settings: Settings, count: int, *, record: bool = False) -> ModelRun:
    """Rate the first `count` series. `record` keeps how each moved its players."""
    if isinstance(settings, EloSettings):
        return EloRun(ladder, settings, count, record)
    # It imports scipy, which Elo can do without.
    from backpost.ratings.gaussian import FilterRun

    return FilterRun(ladder, settings, count, record)


def check_stats(ladder: Ladder, settings: Settings) -> None:
    """Refuse a stat that the user chose if the data lacks its columns, as that is a mistake."""
    defaults = type(settings)()
    for name in ("stat", "share_stat"):
        text = getattr(settings, name, None)
        if text is None or text == getattr(defaults, name):
            continue
        formula = Formula.parse(text)
        absent = formula.absent(ladder)
        if any(formula == Formula.parse(named) for named in NAMED):
            absent = [column for column, _ in formula.terms[:1] if column in absent]
        if absent:
            raise SettingsError(
                f'The stat "{text}" needs {", ".join(absent)}, which the {ladder.name} series lack.'
                f" They have: {', '.join(ladder.stat_names()) or 'no stats'}."
            )


def as_ladder(series: History | Ladder) -> Ladder:
    return series.ladder() if isinstance(series, History) else series


def start_of(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, time.min, UTC)


def end_of(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, time.max, UTC)


def chance(logit: float) -> float:
    """Turn log-odds into a chance, so that the two sides' chances mirror each other exactly."""
    favourite = 1 / (1 + math.exp(-abs(logit)))
    return favourite if logit >= 0 else 1 - favourite
