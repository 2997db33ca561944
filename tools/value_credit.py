"""Compare the value model's credit with the scoreboard: python -m tools.value_credit FOLDER

For each stat it prints two correlations, with 95% intervals from resampling:

- Repeats: a player's stat in a match with their mean over their other matches, by player.
- Predicts: the teams' gap in their players' earlier means with the goal difference, by match.

A stat is per minute, in standard deviations among players in matches of the same team size.
"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np

import backpost
from backpost.arrays import Floats
from backpost.cli.views.terminal import each_result, show, table
from backpost.ratings.formula import Formula
from backpost.report.figures import player_figures
from backpost.sources.replay_file import ReplayFile
from backpost.sources.walker import Replays
from backpost.workers.files import run_files
from backpost.workers.pool import job_count

_BASELINE = "better_score"
_STATS = (_BASELINE, "score", "value_xg", "value_threat_added")
_SHORTEST_S = 120
_RESAMPLES = 2000

# A group that is resampled whole: the stats as (row, stat), and what they are compared with.
Group = tuple[Floats, Floats]


def _analyse(file: ReplayFile) -> backpost.Report:
    return backpost.analyze(backpost.load(file.read(), cache=False, name=file.name))


def _players(report: backpost.Report) -> list[backpost.PlayerReport]:
    return [p for p in report.players if (p.played_s or 0) >= _SHORTEST_S and not p.is_ai]


def _per_minute(player: backpost.PlayerReport) -> Floats:
    columns = {figure.column: figure.of(player) or 0 for figure in player_figures().values()}
    totals = [sum(columns[c] * w for c, w in Formula.parse(stat).terms) for stat in _STATS]
    return np.array([60 * total / columns["played_s"] for total in totals])


def _standardised(reports: list[backpost.Report]) -> list[dict[str, Floats]]:
    """Return each report's stats by player id."""
    stats = [{p.id: _per_minute(p) for p in _players(report)} for report in reports]
    for size in {report.match.team_size for report in reports}:
        own = [s for s, r in zip(stats, reports, strict=True) if r.match.team_size == size]
        every = np.array([values for match in own for values in match.values()])
        for match in own:
            for values in match.values():
                values[:] = (values - every.mean(axis=0)) / every.std(axis=0)
    return stats


def _repeats(stats: list[dict[str, Floats]]) -> list[Group]:
    games = defaultdict(list)
    for match in stats:
        for player, values in match.items():
            games[player].append(values)
    several = [np.array(own) for own in games.values() if len(own) > 1]
    return [((own.sum(axis=0) - own) / (len(own) - 1), own) for own in several]


def _predicts(reports: list[backpost.Report], stats: list[dict[str, Floats]]) -> list[Group]:
    earlier: dict[str, list[Floats]] = defaultdict(list)
    groups: list[Group] = []
    for report, match in zip(reports, stats, strict=True):
        gap, score = np.zeros((1, len(_STATS))), report.match.score
        for player in _players(report):
            if own := earlier[player.id]:
                # A newcomer counts as average, and so does one made-up match of everyone's.
                gap += np.sum(own, axis=0) / (len(own) + 1) * (1 if player.team == "blue" else -1)
            own.append(match[player.id])
        if gap.any():
            groups.append((gap, np.full_like(gap, (score.blue or 0) - (score.orange or 0))))
    return groups


def _correlations(groups: Iterable[Group]) -> Floats:
    x, y = (rows - rows.mean(axis=0) for rows in map(np.concatenate, zip(*groups, strict=True)))
    found: Floats = (x * y).sum(axis=0) / np.sqrt((x * x).sum(axis=0) * (y * y).sum(axis=0))
    return found


def _show(title: str, groups: list[Group]) -> None:
    draws = np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups)))
    drawn = np.array([_correlations(groups[index] for index in draw) for draw in draws])
    spreads = (np.percentile(each, [2.5, 97.5], axis=0).T for each in (drawn, drawn - drawn[:, :1]))
    rows = [
        [stat, f"{value:.2f}", *(f"{low:.2f} to {high:.2f}" for low, high in intervals)]
        for stat, value, *intervals in zip(_STATS, _correlations(groups), *spreads, strict=True)
    ]
    show(table(title, ["Stat", "Correlation", "Interval", f"Less {_BASELINE}"], rows))


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def main(folder: Path) -> None:
    files, by_match = Replays(folder), {}
    results = run_files(_analyse, files, jobs=job_count(None, files.count))
    for _, report in each_result(results, files.count, "Reading", as_json=False):
        if report and report.value and not report.value.caveat and len(_players(report)) > 1:
            by_match[report.match.guid or report.sha256] = report
    reports = sorted(by_match.values(), key=lambda report: report.match.started_at or "")
    stats = _standardised(reports)
    repeats, predicts = _repeats(stats), _predicts(reports, stats)
    if min(len(repeats), len(predicts)) < 10:
        raise click.UsageError("Too few players appear twice in that folder. Add more matches.")
    _show(f"Repeats, over {len(repeats)} players", repeats)
    _show(f"Predicts, over {len(predicts)} matches", predicts)


if __name__ == "__main__":
    main()
