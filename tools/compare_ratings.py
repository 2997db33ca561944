"""`python -m tools.compare_ratings [--parts | --stats] [FILE]`: the tables of ratings-method.md."""

import argparse
import math
from collections.abc import Mapping
from datetime import date
from pathlib import Path

import numpy as np
from openskill.models import PlackettLuce

from backpost.ratings import EloSettings, FilterSettings, backtest, read_history
from backpost.ratings.formula import Formula
from backpost.ratings.ladder import Floats, Ladder
from backpost.ratings.models import run_model
from backpost.ratings.scoring import Backtest, Score, period, score_logits
from backpost.ratings.settings import Settings
from tools.bench.measure import DATA

SERIES = DATA / "ratings" / "series.csv.gz"
TUNING = (date(2020, 1, 1), date(2022, 8, 31))
REPORTED = (date(2022, 9, 1), date(2023, 8, 31))
# The best of a grid on the tuning period.
_OPENSKILL_BETA, _OPENSKILL_TAU = 16.0, 0.05

MODELS: dict[str, Settings] = {
    "`filter`": FilterSettings(),
    "`elo`": EloSettings(),
    "`elo`, score": EloSettings(stat="score"),
    "`elo`, site rating, gamma 2": EloSettings(stat="site_rating", gamma=2),
    "`elo`, no stat": EloSettings(stat="none"),
}
FILTER_PARTS: dict[str, Settings] = {
    "`filter`": FilterSettings(),
    "no shares": FilterSettings(share_stat="none"),
    "no stat, for teams or shares": FilterSettings(stat="none", share_stat="none"),
    "better score for shares": FilterSettings(share_stat="better_score"),
    "96 players tracked": FilterSettings(tracked_players=96),
    "1,008 players tracked": FilterSettings(tracked_players=1008),
    "newcomers all start alike": FilterSettings(
        teammate_pull=0,
        opponent_pull=0,
        new_team_pull=0,
        entry_drift=0,
        gap_variance=0,
        gap_drift=0,
    ),
    "no growth": FilterSettings(growth=0),
    "no best-of length": FilterSettings(length_power=0),
    "fixed slope": FilterSettings(slope_variance=0),
}
ELO_PARTS: dict[str, Settings] = {
    "`elo`": EloSettings(),
    "form 10": EloSettings(form=10),
    "form 30": EloSettings(form=30),
    "lift 0.05": EloSettings(lift=0.05),
    "lift 0.2": EloSettings(lift=0.2),
}

# Each is added to the better score, weighted to be a quarter of it on average. The list and the
# weight were fixed before any result was seen.
ADDED_STATS = (
    *("touches", "time_on_ball", "passes_given", "interceptions", "possession_losses"),
    *("boost_gained", "distance_traveled"),
)
_ADDED_PART = 0.25


def openskill_defaults(ladder: Ladder) -> Floats:
    return _openskill(ladder, PlackettLuce(), per_game=False)


def openskill_tuned(ladder: Ladder) -> Floats:
    model = PlackettLuce(beta=_OPENSKILL_BETA, tau=_OPENSKILL_TAU)
    return _openskill(ladder, model, per_game=True)


def _openskill(ladder: Ladder, model: PlackettLuce, *, per_game: bool) -> Floats:
    """Team 0's log-odds before each series."""
    ratings = [model.rating() for _ in ladder.numbers]
    logits = []
    for line_ups, games in zip(ladder.players.tolist(), ladder.games.tolist(), strict=True):
        teams = [[ratings[player] for player in line_up] for line_up in line_ups]
        chance = min(max(model.predict_win(teams)[0], 1e-12), 1 - 1e-12)
        logits.append(math.log(chance / (1 - chance)))
        winner = int(games[1] > games[0])
        # The order of games is not kept, so the sides alternate and the winner takes the rest.
        winners = [winner, 1 - winner] * min(games) + [winner] * abs(games[0] - games[1])
        for side in winners if per_game else [winner]:
            teams = model.rate(teams, ranks=[side, 1 - side])
        for player, rating in zip(line_ups[0] + line_ups[1], teams[0] + teams[1], strict=True):
            ratings[player] = rating
    return np.array(logits)


def _logits(ladder: Ladder, models: Mapping[str, Settings], count: int) -> dict[str, Floats]:
    return {name: run_model(ladder, settings, count).logits for name, settings in models.items()}


def _cells(score: Score | None) -> str:
    if score is None:
        return " | "
    gap = score.gap
    interval = f" ({gap.low:+.4f} to {gap.high:+.4f})" if gap and gap.low is not None else ""
    return f"{score.accuracy:.1%} / {score.loss:.4f} | " + (
        f"{gap.loss:+.4f}{interval}" if gap else ""
    )


def _print(result: Backtest) -> None:
    first = result.models[0]
    new_count = first.new_rosters.series if first.new_rosters else 0
    print(f"{result.since} to {result.until}: {first.all.series:,} series, {new_count:,} new\n")
    print("| Model | All | Extra loss | New rosters | Extra loss |\n|---|---|---|---|---|")
    for model in result.models:
        print(f"| {model.model} | {_cells(model.all)} | {_cells(model.new_rosters)} |")
    print()


def _print_added_stats(ladder: Ladder) -> None:
    """Print what each further stat of a per-game sheet adds to the better score, in each model."""
    usual = np.nanmean(Formula.parse("better_score").values(ladder))
    formulas = {"better score": "better_score", "none": "none", "touches alone": "touches"}
    for stat in ADDED_STATS:
        weight = _ADDED_PART * usual / np.nanmean(ladder.stat(stat))
        sign = "-" if stat == "possession_losses" else "+"
        formulas[f"{sign} {weight:.2g} {stat}"] = f"better_score {sign} {weight:.2g}*{stat}"
    for models in (
        {name: FilterSettings(stat=text, share_stat=text) for name, text in formulas.items()},
        {name: EloSettings(stat=text) for name, text in formulas.items()},
    ):
        result = backtest(ladder, models)
        for model in result.models:
            gap = model.all.gap
            against = f"{gap.loss:+.4f} ({gap.low:+.4f} to {gap.high:+.4f})" if gap else ""
            print(f"| {model.model} | {model.all.loss:.4f} | {against} |")
        print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=SERIES)
    parser.add_argument("--parts", action="store_true", help="what each part of a model is worth")
    parser.add_argument("--stats", action="store_true", help="what a per-game sheet's stats add")
    arguments = parser.parse_args()
    ladder = read_history(arguments.file).ladder()
    if arguments.stats:
        _print_added_stats(ladder)
        return
    scored = period(ladder, *(TUNING if arguments.parts else REPORTED))
    if arguments.parts:
        for models in (FILTER_PARTS, ELO_PARTS):
            _print(score_logits(ladder, _logits(ladder, models, scored.stop), scored))
        return
    logits = _logits(ladder, MODELS, scored.stop)
    logits["OpenSkill, tuned, per game"] = openskill_tuned(ladder)
    logits["OpenSkill, defaults"] = openskill_defaults(ladder)
    _print(score_logits(ladder, logits, scored))


if __name__ == "__main__":
    main()
