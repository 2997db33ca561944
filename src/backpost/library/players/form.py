"""Whether a player's figures have changed lately, or differ between their wins and losses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from backpost.library.db.appearances import Appearance
from backpost.library.players.rates import (
    FEWEST_MATCHES,
    Difference,
    chance_spread,
    difference,
    rate_digits,
    rate_label,
    rate_of,
)
from backpost.library.results import Record
from backpost.report.figures import Figure

RECENT_GAMES = 10
TREND_POINTS = 20


@dataclass(frozen=True)
class FigureForm(Record):
    """One figure over a player's real matches of one kind. Counts are per minute played."""

    name: str  # as in `FigureSummary`
    label: str
    digits: int  # the decimals worth showing
    lately: Difference  # the recent games against the earlier ones
    by_result: Difference  # wins against losses
    trend: tuple[float | None, ...]  # for each point of the page's `trend`
    # By chance alone, about 19 in 20 points of the trend are this close to the player's usual.
    trend_band: float | None


def recent_count(games: Sequence[Appearance]) -> int:
    """Return how many games count as recent, which is 0 if there are too few to tell a change."""
    recent = min(RECENT_GAMES, len(games) // 2)
    return recent if recent >= FEWEST_MATCHES else 0


def trend_runs(games: Sequence[Appearance]) -> list[Sequence[Appearance]]:
    """Split games that are given latest first into even runs, the earliest first."""
    count, points, in_order = len(games), min(TREND_POINTS, len(games)), games[::-1]
    return [in_order[count * n // points : count * (n + 1) // points] for n in range(points)]


def form_of(games: Sequence[Appearance], figures: Iterable[Figure]) -> tuple[FigureForm, ...]:
    """Return each figure's form over some games, which are given latest first."""
    every, recent = [game.figures for game in games], recent_count(games)
    wins, losses = ([game.figures for game in games if game.won is won] for won in (True, False))
    runs = [[game.figures for game in run] for run in trend_runs(games)]
    return tuple(
        FigureForm(
            name=figure.name,
            label=rate_label(figure),
            digits=rate_digits(figure),
            lately=difference(figure, every[:recent], every[recent:] if recent else []),
            by_result=difference(figure, wins, losses),
            trend=tuple(rate_of(figure, run).value for run in runs),
            trend_band=chance_spread(figure, every, len(runs)),
        )
        for figure in figures
    )
