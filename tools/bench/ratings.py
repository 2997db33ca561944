"""Backtests against OpenSkill's, their growth with the number of series, and tuning.

Every contender starts from the same ladder in memory, and its predictions are scored alike.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from backpost.ratings import EloSettings, FilterSettings, Team, backtest, read_history, tune
from backpost.ratings.ladder import Floats, Ladder
from backpost.ratings.scoring import score_logits
from backpost.ratings.settings import Settings
from tools.bench.measure import GROWTH, Row, best_ms, growth_row
from tools.compare_ratings import SERIES, openskill_defaults, openskill_tuned
from tools.synthetic_league import simulate


def _repeated(ladder: Ladder) -> Ladder:
    """Return the ladder again and again, each time later and with other players."""
    span = ladder.series[-1].date - ladder.series[0].date + timedelta(days=1)

    def renamed(team: Team, copy: int) -> Team:
        return Team(tuple(replace(player, id=f"{copy}:{player.id}") for player in team.players))

    return Ladder(
        [
            replace(s, date=s.date + n * span, blue=renamed(s.blue, n), orange=renamed(s.orange, n))
            for n in range(GROWTH)
            for s in ladder.series
        ]
    )


def _growth(ladder: Ladder, longer: Ladder, settings: Settings, rounds: int) -> Row:
    return growth_row(
        f"Ten times the series, {settings.model}",
        lambda: backtest(ladder, settings),
        lambda: backtest(longer, settings),
        rounds=rounds,
    )


def run() -> list[Row]:
    real = SERIES.exists()
    ladder = read_history(SERIES).ladder() if real else Ladder(simulate(seasons=200).series)
    longer = _repeated(ladder)

    def scored(model: Callable[[Ladder], Floats]) -> Callable[[], object]:
        return lambda: score_logits(ladder, {"openskill": model(ladder)}, slice(0, len(ladder)))

    elo_ms, filter_ms, plain_ms, tuned_ms = best_ms(
        lambda: backtest(ladder, EloSettings()),
        lambda: backtest(ladder, FilterSettings()),
        scored(openskill_defaults),
        scored(openskill_tuned),
        rounds=3,
    )
    (tuning_ms,) = best_ms(lambda: tune(ladder, EloSettings(), ["gamma", "k"]), rounds=1)
    series = f"{len(ladder):,} {'series' if real else 'synthetic series'}"
    plain, tuned = "OpenSkill, defaults", "OpenSkill, tuned, per game"
    return [
        Row(f"Backtest {series}, elo", elo_ms, "ms", plain, plain_ms, at_most=0.33),
        Row(f"Backtest {series}, filter", filter_ms, "ms", tuned, tuned_ms, at_most=0.33),
        Row("The same", filter_ms, "ms", plain, plain_ms),
        _growth(ladder, longer, EloSettings(), rounds=2),
        _growth(ladder, longer, FilterSettings(), rounds=1),
        Row("Tune gamma and K", tuning_ms / 1000, "s", at_most=60),
    ]
