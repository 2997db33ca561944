"""Figures as rates, so that long and short matches compare, and how far chance moves them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from backpost.library.results import Record
from backpost.report.figures import Figure, Values

# A player's page tests about thirty figures at once. At this level for each, chance alone marks
# any of them on about one page in ten.
FALSE_ALARM_RATE = 0.1 / 30
# With fewer matches on either side of a comparison, their spread says too little about chance.
FEWEST_MATCHES = 3
_OUTSIDE_TREND_BAND = 1 / 20
_DECIMALS = 4

_Reading = tuple[float, float]  # one player's rate in one match, and its weight


@dataclass(frozen=True)
class Rate(Record):
    """A figure over some games. A count or a time is per minute played.

    `games` counts those that know the figure, and `value` is None if none does.
    """

    value: float | None
    games: int


@dataclass(frozen=True)
class Difference(Record):
    """A figure over two sets of games. The last two fields are None if there are too few."""

    first: Rate
    second: Rate
    chance: float | None  # the widest gap between them that chance explains
    beyond_chance: bool | None


def is_per_minute(figure: Figure) -> bool:
    """Return whether the figure grows with the length of a match, and so is given per minute."""
    return figure.adds_up == "sum"


def rate_label(figure: Figure) -> str:
    """Return the heading of the figure's rate, such as "Shots a minute"."""
    return f"{figure.heading} a minute" if is_per_minute(figure) else figure.heading


def rate_digits(figure: Figure) -> int:
    """Return the decimals that are worth showing of the figure's rate."""
    if not is_per_minute(figure) or figure.unit:
        return figure.average_digits
    return figure.average_digits + 1


def rate_of(figure: Figure, games: Sequence[Values]) -> Rate:
    """Return a figure's rate over some games. Each game weighs as much as it was long."""
    readings = _readings(figure, games)
    if not readings:
        return Rate(None, 0)
    value = max(readings)[0] if figure.adds_up == "max" else _mean(readings)
    return Rate(round(value, _DECIMALS), len(readings))


def chance_gap(figure: Figure, first: Sequence[Values], second: Sequence[Values]) -> float | None:
    """Return the widest gap between two sets of games' rates that chance explains.

    This is Student's t-test, with each game weighted by its length. It is None if there are too
    few games, and for a figure that is a maximum.
    """
    groups = [_readings(figure, games) for games in (first, second)]
    if figure.adds_up == "max" or min(map(len, groups)) < FEWEST_MATCHES:
        return None
    freedom = sum(map(len, groups)) - len(groups)
    variance = sum(map(_squares, groups)) / freedom
    error = math.sqrt(variance * sum(1 / sum(weight for _, weight in group) for group in groups))
    return round(_student_t(freedom, FALSE_ALARM_RATE) * error, _DECIMALS)


def difference(figure: Figure, first: Sequence[Values], second: Sequence[Values]) -> Difference:
    """Compare a figure's rates over two sets of games."""
    left, right = rate_of(figure, first), rate_of(figure, second)
    gap = chance_gap(figure, first, second)
    if gap is None or left.value is None or right.value is None:
        return Difference(left, right, None, None)
    return Difference(left, right, gap, abs(left.value - right.value) > gap)


def chance_spread(figure: Figure, games: Sequence[Values], runs: int) -> float | None:
    """Return how far from the games' rate chance takes 19 in 20 of that many even runs of them."""
    readings = _readings(figure, games)
    if figure.adds_up == "max" or len(readings) < 2 * FEWEST_MATCHES:
        return None
    freedom = len(readings) - 1
    error = math.sqrt(_squares(readings) / freedom * runs / sum(weight for _, weight in readings))
    return round(_student_t(freedom, _OUTSIDE_TREND_BAND) * error, _DECIMALS)


def _student_t(freedom: int, outside: float) -> float:
    """Return how many standard errors, to either side, leave this share of chance outside."""
    # SciPy is slow to import, and `backpost analyze` needs only the rates.
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - outside / 2))


def _readings(figure: Figure, games: Iterable[Values]) -> list[_Reading]:
    per_minute = is_per_minute(figure)
    key, weight_key = figure.key, "played_s" if per_minute else figure.weight
    return [
        (60 * value / weight if per_minute else value, weight)
        for game in games
        if (value := game.get(key)) is not None and (weight := game.get(weight_key))
    ]


def _mean(readings: list[_Reading]) -> float:
    return sum(value * weight for value, weight in readings) / sum(w for _, w in readings)


def _squares(readings: list[_Reading]) -> float:
    mean = _mean(readings)
    return sum(weight * (value - mean) ** 2 for value, weight in readings)
