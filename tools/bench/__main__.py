"""`python -m tools.bench [PART...]`: print the benchmarks as a Markdown table."""

import importlib
import os
import sys
import tempfile

from tools.bench.measure import Row, bench_replay

PARTS = (
    "analysis",
    "bots",
    "signing",
    "ratings",
    "library",
    "coaching",
    "league",
    "report",
    "peers",
)


def _line(row: Row) -> str:
    baseline = f"{row.baseline_name}: {row.baseline:,.1f} {row.unit}" if row.baseline else ""
    limits = [("at most", row.at_most), ("at least", row.at_least)]
    target = ", ".join(f"{word} {limit:g}" for word, limit in limits if limit is not None)
    cells = [
        row.name,
        f"{row.value:,.1f} {row.unit}",
        baseline,
        f"{row.figure:.2f}" if row.baseline else "",
        target + ("" if row.met else " (MISSED)"),
    ]
    return f"| {' | '.join(cells)} |"


def main(parts: list[str]) -> int:
    print(f"Replay: {bench_replay().name}\n")
    print("| Measurement | Result | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    all_met = True
    for part in parts or PARTS:
        for row in importlib.import_module(f"tools.bench.{part}").run():
            print(_line(row), flush=True)
            all_met &= row.met
    return 0 if all_met else 1


if __name__ == "__main__":
    # The commands would otherwise read the library and settings of whoever runs this.
    with tempfile.TemporaryDirectory() as home:
        os.environ["BACKPOST_HOME"] = home
        os.environ.pop("BACKPOST_LIBRARY", None)
        sys.exit(main(sys.argv[1:]))
