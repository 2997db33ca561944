"""Which habits set a player apart from their opponents by more than chance, and at what cost.

`prices.json` lists the habits that go with winning, in duels and in teams, with the goals a match
that go with one unit of each. `python -m tools.coaching_evidence` measures it.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean, variance
from typing import Literal, NamedTuple

from scipy.special import stdtr

from backpost.coaching.habits import HABITS, Habit
from backpost.report.figures import Values

PRICES_FILE = Path(__file__).with_name("prices.json")
FEWEST_MATCHES = 5  # fewer say too little about how much a player varies
MOST_FOCUS = 3
# The chance of any advice for a player who is just like their opponents. The habits share it.
FALSE_ADVICE_RATE = 0.05
_FALSE_CHANGE_RATE = 0.05  # in each direction, for one habit
_LEAST_COST_GOALS = 0.05  # a match; a smaller gap is not worth practice, however sure it is

Change = Literal["improved", "worse", "no_clear_change"]


class Game(NamedTuple):
    """A player's figures in one match, and each opponent's."""

    own: Values
    opponents: Sequence[Values]


class Weakness(NamedTuple):
    """A habit in which a player is worse than their opponents. The figures are averages."""

    habit: Habit
    own: float
    opponents: float
    matches: int
    matches_worse: int
    cost: float  # goals a match


def price_group(team_size: int) -> str:
    """Return the key in `prices.json`. The corpus has too few 2v2s to price them alone."""
    return "duel" if team_size == 1 else "team"


@cache
def _prices() -> dict[str, dict[str, float]]:
    prices: dict[str, dict[str, float]] = json.loads(PRICES_FILE.read_bytes())
    return prices


def find_weaknesses(games: Sequence[Game], team_size: int) -> list[Weakness]:
    """Return the habits that pass a paired t-test with Bonferroni's correction, costliest first."""
    prices = _prices()[price_group(team_size)]
    found = []
    for habit in (habit for habit in HABITS if habit.kind in prices):
        pairs = _readings(habit, games)
        if len(pairs) < FEWEST_MATCHES:
            continue
        gaps = [habit.measure.shortfall(*pair) for pair in pairs]
        cost = prices[habit.kind] * fmean(gaps)
        chance = _chance(fmean(gaps), variance(gaps) / len(gaps), len(gaps) - 1)
        if cost >= _LEAST_COST_GOALS and chance <= FALSE_ADVICE_RATE / len(prices):
            own, opponents = map(fmean, zip(*pairs, strict=True))
            worse = sum(gap > 0 for gap in gaps)
            found.append(Weakness(habit, own, opponents, len(gaps), worse, cost))
    return sorted(found, key=lambda weakness: -weakness.cost)


def change_in(
    habit: Habit, earlier: Sequence[Game], recent: Sequence[Game]
) -> tuple[Change, float] | None:
    """Return how a player's own measure has moved, and its recent average, if enough is known."""
    before, after = ([own for own, _ in _readings(habit, games)] for games in (earlier, recent))
    fewest = min(len(before), len(after))
    if fewest < FEWEST_MATCHES:
        return None
    gain = habit.measure.shortfall(fmean(before), fmean(after))
    squared_error = variance(before) / len(before) + variance(after) / len(after)
    # Welch's test, with the cautious count of its degrees of freedom.
    if _chance(abs(gain), squared_error, fewest - 1) > _FALSE_CHANGE_RATE:
        return "no_clear_change", fmean(after)
    return "improved" if gain > 0 else "worse", fmean(after)


def _readings(habit: Habit, games: Sequence[Game]) -> list[tuple[float, float]]:
    pairs = ((habit.measure.of([game.own]), habit.measure.of(game.opponents)) for game in games)
    return [(own, other) for own, other in pairs if own is not None and other is not None]


def _chance(gap: float, squared_error: float, freedom: int) -> float:
    """Return how often chance alone gives a gap this far above zero."""
    if not squared_error:
        return 0.0 if gap > 0 else 1.0
    return float(stdtr(freedom, -gap / math.sqrt(squared_error)))
