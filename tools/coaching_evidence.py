"""Measures what takeaways and coaching rest on, from a library of real matches.

    backpost import REPLAYS --library corpus.sqlite
    python -m tools.coaching_evidence corpus.sqlite [--write]

It prints the tables of docs/coaching.md. `--write` first refits `usual.json` and `prices.json`.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

from backpost.coaching.habits import HABITS, Measure
from backpost.coaching.my_match import my_match
from backpost.coaching.weighing import (
    FEWEST_MATCHES,
    MOST_FOCUS,
    PRICES_FILE,
    Game,
    find_weaknesses,
    price_group,
)
from backpost.library import Library
from backpost.library.db.real_matches import IS_REAL
from backpost.library.db.reports import typed_report
from backpost.match.teams import TEAMS, Team, opponent
from backpost.report.figures import Values, player_values, team_values
from backpost.report.findings import Finding, TakeawaySettings, list_findings
from backpost.report.results import Report
from backpost.report.takeaways import USUAL_FILE, find_takeaways

SIZES = (1, 2, 3)
_HIGH_PERCENTILE = 96  # of players, teams or goals; a match has several of each
_LEAST_Z = 2.7  # one-sided, 5% over the dozen figures that are tried
_MADE_UP_PLAYERS = 500
_REGULAR_MATCHES = 2 * FEWEST_MATCHES
# What coaches also talk of, measured so that the docs can say why it is left out.
_OTHERS = (
    Measure("rotation.chase_pct", "less"),
    Measure("rotation.back_post_pct", "more"),
    Measure("rotation.severe_double_commits", "less", per="played_s"),
    Measure("boost.consumed_supersonic", "less", per="boost.consumed"),
    Measure("movement.slow_s", "less", per="played_s"),
    Measure("mechanics.speed_flips", "more", per="played_s"),
    Measure("demos.inflicted", "more", per="played_s"),
)


class Played:
    """A real Soccar match, with the figures of each team's players."""

    def __init__(self, report: Report) -> None:
        self.report, self.size = report, report.match.team_size or 0
        self.lead = (report.match.score.blue or 0) - (report.match.score.orange or 0)
        self.teams: dict[Team, dict[str, Values]] = {
            team: {
                player.id: team_values(report, team) | player_values(player)
                for player in report.players
                if player.team == team and player.played_s and not player.is_ai
            }
            for team in TEAMS
        }
        self.games = {
            player: Game(values, list(self.teams[opponent(team)].values()))
            for team in TEAMS
            for player, values in self.teams[team].items()
        }


def _table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (heading, ["---"] * len(heading), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print()


def _fit_usual(matches: list[Played]) -> dict[str, dict[str, float]]:
    found: dict[str, list[Finding]] = defaultdict(list)
    for match in matches:
        for finding in list_findings(match.report, TakeawaySettings()):
            found[finding.kind].append(finding)
    usual = {}
    for kind, findings in sorted(found.items()):
        amounts = [finding.amount for finding in findings]
        if findings[0].out_of is None:
            median, high = np.percentile(amounts, [50, _HIGH_PERCENTILE]).round(1).tolist()
            usual[kind] = {"median": median, "high": high}
        else:
            usual[kind] = {"share": round(sum(amounts) / sum(f.out_of or 0 for f in findings), 3)}
    return usual


def _price(measure: Measure, matches: Iterable[Played]) -> tuple[float, float, float] | None:
    """Return the goals that go with a unit, how often the better team won, and Wilcoxon's z."""
    rows = []
    for match in matches:
        blue, orange = (measure.of(list(match.teams[team].values())) for team in TEAMS)
        if blue is not None and orange is not None:
            rows.append((match.size * measure.shortfall(orange, blue), match.lead))
    gap, lead = np.array(rows).reshape(-1, 2).T
    if not gap.any():
        return None
    # Signs and ranks are used, since a rout of an idle player would outweigh fifty real matches.
    for_winners = (gap * np.sign(lead))[gap * lead != 0]
    ranks = rankdata(np.abs(for_winners))
    z = np.sign(for_winners) @ ranks / np.linalg.norm(ranks)
    price = np.sign(gap) @ lead / np.abs(gap).sum()
    return float(price), float(np.mean(for_winners > 0)), float(z)


def _winning(matches: list[Played]) -> dict[str, dict[str, float]]:
    prices: dict[str, dict[str, float]] = {"duel": {}, "team": {}}
    rows = []
    for kind, measure in [*((h.kind, h.measure) for h in HABITS), *((None, m) for m in _OTHERS)]:
        overall = _price(measure, matches)
        cells = [f"{overall[1]:.0%} ({overall[2]:+.1f})" if overall else ""]
        overall_z = overall[2] if overall else 0
        for group, priced in prices.items():
            fit = _price(measure, (m for m in matches if price_group(m.size) == group))
            cells.append(f"{fit[1]:.0%} ({fit[2]:+.1f})" if fit else "")
            if kind and fit and max(overall_z, fit[2]) >= _LEAST_Z and fit[0] > 0 and fit[1] > 0.5:
                priced[kind] = round(fit[0], 4)
                cells[-1] += f", **{fit[0]:.3f}**"
        rows.append([f"`{measure.figure}`, {measure.better}", *cells])
    _table(["Figure, and the better way", "All", "1v1", "2v2 and 3v3"], rows)
    return prices


def _told(by_size: dict[int, list[Played]]) -> None:
    told = Counter(
        (kind, size)
        for size, matches in by_size.items()
        for match in matches
        for kind in {t.kind for t in find_takeaways(match.report, TakeawaySettings())}
    )
    _table(
        ["Kind", *(f"{size}v{size} ({len(by_size[size])})" for size in SIZES)],
        (
            [f"`{kind}`", *(f"{told[kind, size] / len(by_size[size]):.0%}" for size in SIZES)]
            for kind in sorted({kind for kind, _ in told})
        ),
    )


def _false_advice(by_size: dict[int, list[Played]]) -> None:
    chooser = random.Random(1)

    def rate(size: int, count: int) -> str:
        deals = (chooser.sample(by_size[size], count) for _ in range(_MADE_UP_PLAYERS))
        players = ([chooser.choice(list(m.games.values())) for m in deal] for deal in deals)
        return f"{sum(bool(find_weaknesses(g, size)) for g in players) / _MADE_UP_PLAYERS:.1%}"

    rows = ([count, *(rate(size, count) for size in SIZES)] for count in (5, 15, 30))
    _table(["Matches dealt", *(f"{size}v{size}" for size in SIZES)], rows)


def _halves(by_size: dict[int, list[Played]]) -> None:
    rows = []
    for size, matches in by_size.items():
        careers = defaultdict(list)
        for match in matches:
            for player, game in match.games.items():
                careers[player].append(game)
        for games in sorted(careers.values(), key=len, reverse=True):
            if len(games) >= _REGULAR_MATCHES:
                halves = games[: len(games) // 2], games[len(games) // 2 :]
                advice = (find_weaknesses(half, size)[:MOST_FOCUS] for half in halves)
                kinds = (", ".join(w.habit.kind for w in found) or "none" for found in advice)
                rows.append([f"{size}v{size}", len(games), *kinds])
    _table(["Regular player", "Matches", "First half", "Second half"], rows)


def _moments(reports: Iterable[Report]) -> None:
    told = [my_match(r, player) for r in reports for player in r.players if player.played_s]
    shown = sum(bool(mine.costliest or mine.best) for mine in told)
    print(f"{shown:,} of {len(told):,} players who drove have a costliest or a best moment.")


def main(path: Path, *, write: bool) -> None:
    with Library(path, create=False) as library:
        with library.database.reading() as db:
            real = {row[0] for row in db.execute(f"SELECT id FROM matches WHERE {IS_REAL}")}
        reports = {entry.id: typed_report(stored) for entry, stored in library.iter_reports()}
    matches = [Played(r) for key, r in reports.items() if key in real and r.value and r.touches]
    by_size = {size: [match for match in matches if match.size == size] for size in SIZES}
    prices = _winning([match for match in matches if match.size in SIZES])
    if write:
        usual = {size: _fit_usual(some) for size, some in by_size.items()}
        for file, fitted in ((USUAL_FILE, usual), (PRICES_FILE, prices)):
            file.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
    _told(by_size)
    _false_advice(by_size)
    _halves(by_size)
    _moments(reports.values())


if __name__ == "__main__":
    main(Path(sys.argv[1]), write="--write" in sys.argv[2:])
