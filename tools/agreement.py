"""`python -m tools.agreement FOLDER`: how far our figures are from ballchasing.com's.

FOLDER holds replays, each beside `<name>.ballchasing.json`, the site's answer to
`GET /replays/<id>`. Prints a Markdown table, and exits 1 if a limit is passed.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import backpost
from backpost.analysis.conventions import ConventionName
from backpost.report.results import PlayerReport

# The site's figures for older replays come from an earlier version of its own analysis.
_COMPARABLE_FROM = "2025"


@dataclass(frozen=True)
class Figure:
    name: str
    unit: str  # "%" compares relative to theirs
    ours: Callable[[PlayerReport], float | None]
    theirs: str
    limit: float | None = None


FIGURES = (
    Figure("Average boost", "points", lambda p: p.boost.average_pct, "boost.avg_amount", 1.5),
    Figure("Time at zero", "points", lambda p: p.boost.zero_pct, "boost.percent_zero_boost", 2.5),
    Figure("Time at full", "points", lambda p: p.boost.full_pct, "boost.percent_full_boost"),
    Figure("Collected", "%", lambda p: p.boost.collected, "boost.amount_collected", 1.5),
    Figure("Used a minute", "%", lambda p: p.boost.consumed_per_min, "boost.bpm"),
    Figure(
        "Used while supersonic",
        "boost",
        lambda p: p.boost.consumed_supersonic,
        "boost.amount_used_while_supersonic",
        3,
    ),
    Figure("Big pads", "pads", lambda p: p.boost.big_pads, "boost.count_collected_big", 2),
    Figure("Small pads", "pads", lambda p: p.boost.small_pads, "boost.count_collected_small", 3),
    Figure("Big pads stolen", "pads", lambda p: p.boost.big_pads_stolen, "boost.count_stolen_big"),
    Figure(
        "Average speed", "uu/s", lambda p: p.movement.average_speed_uups, "movement.avg_speed", 8
    ),
    Figure("Distance", "%", lambda p: p.movement.distance_uu, "movement.total_distance"),
    Figure(
        "Supersonic", "s", lambda p: p.movement.supersonic_s, "movement.time_supersonic_speed", 1
    ),
    Figure("On the ground", "s", lambda p: p.movement.ground_s, "movement.time_ground"),
    Figure("Powerslides", "slides", lambda p: p.movement.powerslides, "movement.count_powerslide"),
    Figure(
        "Defensive third",
        "points",
        lambda p: p.positioning.defensive_third_pct,
        "positioning.percent_defensive_third",
        1,
    ),
    Figure(
        "Middle third",
        "points",
        lambda p: p.positioning.middle_third_pct,
        "positioning.percent_neutral_third",
        1,
    ),
    Figure(
        "Offensive third",
        "points",
        lambda p: p.positioning.offensive_third_pct,
        "positioning.percent_offensive_third",
        1,
    ),
    Figure(
        "Behind the ball",
        "points",
        lambda p: p.positioning.behind_ball_pct,
        "positioning.percent_behind_ball",
    ),
    Figure(
        "Most back",
        "points",
        lambda p: p.positioning.most_back_pct,
        "positioning.percent_most_back",
    ),
    Figure(
        "Distance to ball",
        "%",
        lambda p: p.positioning.ball_distance_uu,
        "positioning.avg_distance_to_ball",
    ),
    Figure(
        "Distance to mates",
        "%",
        lambda p: p.positioning.teammate_distance_uu,
        "positioning.avg_distance_to_mates",
    ),
    Figure("Demos given", "demos", lambda p: p.demos.inflicted, "demo.inflicted", 0),
    Figure("Demos taken", "demos", lambda p: p.demos.taken, "demo.taken", 0),
)


def differences(folder: Path, convention: ConventionName) -> dict[str, list[float]]:
    """For each figure, every player's absolute difference."""
    found: dict[str, list[float]] = {figure.name: [] for figure in FIGURES}
    for ours, stats in _paired_players(folder, convention):
        for figure in FIGURES:
            section, key = figure.theirs.split(".")
            value, theirs = figure.ours(ours), stats[section].get(key)
            if theirs and value is None and figure.limit is not None:
                found[figure.name].append(float("inf"))
            elif theirs is not None and value is not None:
                gap = abs(value - theirs)
                found[figure.name].append(100 * gap / theirs if figure.unit == "%" else gap)
    return found


def _paired_players(folder: Path, convention: ConventionName) -> list[tuple[PlayerReport, Any]]:
    pairs = []
    for answer in sorted(folder.glob("*.ballchasing.json")):
        replay = answer.with_name(answer.name.replace(".ballchasing.json", ".replay"))
        report = backpost.analyze(backpost.load(replay, cache=False), convention=convention)
        if (report.match.started_at or "") < _COMPARABLE_FROM:
            continue
        site = json.loads(answer.read_text(encoding="utf-8"))
        for team in ("blue", "orange"):
            for row in site[team]["players"]:
                (ours,) = (
                    p
                    for p in report.players
                    if p.id.endswith(f":{row['id']['id']}") or p.name == row["name"]
                )
                pairs.append((ours, row["stats"]))
    return pairs


def main(folder: Path) -> int:
    matched, live = differences(folder, "ballchasing"), differences(folder, "live")
    if not any(matched.values()):
        sys.exit(f"{folder}: holds no .ballchasing.json from {_COMPARABLE_FROM} or later.")
    print("| Figure | Unit | Players | Mean | Worst | Limit | `live`: mean | Worst |")
    print("|---|---|---|---|---|---|---|---|")
    within = True
    for figure in FIGURES:
        if gaps := matched[figure.name]:
            within &= figure.limit is None or max(gaps) <= figure.limit
            limit = "" if figure.limit is None else f"{figure.limit:g}"
            print(
                f"| {figure.name} | {figure.unit} | {len(gaps)} | {fmean(gaps):.2f} "
                f"| {max(gaps):.2f} | {limit} "
                f"| {fmean(live[figure.name]):.2f} | {max(live[figure.name]):.2f} |"
            )
    return 0 if within else 1


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1])))
