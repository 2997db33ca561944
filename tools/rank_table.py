"""`python -m tools.rank_table FOLDER`: rebuild the table of figures by rank.

FOLDER holds `2v2.csv` and `3v3.csv`, with a row for each player: `account`, `rank` (such as
`diamond-2`), `rank-no`, and their averages under ballchasing.com's names. Only quartiles are kept.
Prints how closely each figure follows rank, and stops if one does not.
"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import quantiles
from typing import Any

from scipy.stats import spearmanr

from backpost.coaching import ranks
from backpost.coaching.ranks import RANK_FIGURES

# Below Platinum the source's players do not follow the trend, so their labels are doubtful.
RANKS = ("Platinum", "Diamond", "Champion", "Grand Champion", "Supersonic Legend")
CREDIT = "Ranks: ballchasing.com averages gathered in early 2026 by KrystianJP/rl-replay-analyser."
LEAST_CORRELATION = 0.55
_TEAM_SIZES = (2, 3)

Row = dict[str, str]


def _rank(row: Row) -> str:
    """Divisions are pooled, because each has only thirty players."""
    return row["rank"].rstrip("-123").replace("-", " ").title()


def read_players(path: Path) -> list[Row]:
    """Return one row for each account. An account that is listed at two ranks is left out."""
    by_account = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            by_account[row["account"]].append(row)
    sure = (rows[0] for rows in by_account.values() if len(set(map(_rank, rows))) == 1)
    return [row for row in sure if _rank(row) in RANKS]


def correlation(players: list[Row], column: str) -> float:
    """Return Spearman's correlation of a column with rank."""
    pairs = [[float(row[name]) for row in players] for name in ("rank-no", column)]
    return float(spearmanr(*pairs).statistic)


def build(folder: Path) -> dict[str, Any]:
    """Return the contents of `ranks.json`."""
    sizes = {}
    for size in _TEAM_SIZES:
        players = read_players(folder / f"{size}v{size}.csv")
        groups = [[row for row in players if _rank(row) == rank] for rank in RANKS]
        figures = {}
        for figure in RANK_FIGURES:
            follows = correlation(players, figure.name)
            print(f"{size}v{size} {figure.label}: {follows:.2f}")
            if abs(follows) < LEAST_CORRELATION:
                sys.exit(f"{figure.label} does not follow rank. Take it out of RANK_FIGURES.")
            figures[figure.name] = [
                [round(cut, 1) for cut in quantiles(float(row[figure.name]) for row in group)]
                for group in groups
            ]
        sizes[str(size)] = {"players": list(map(len, groups)), "figures": figures}
    return {"version": 1, "credit": CREDIT, "ranks": list(RANKS), "team_sizes": sizes}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    text = json.dumps(build(Path(sys.argv[1]))) + "\n"
    Path(ranks.__file__).with_name(ranks.TABLE_FILE).write_text(text, encoding="utf-8")
