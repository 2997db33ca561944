"""`python -m tools.bench [PART...]`: print the benchmarks as a Markdown table."""

import argparse
import importlib
import os
import platform
import sys
import tempfile
import time
from importlib import metadata

from tools.bench.measure import Row, bench_replay

PARTS = (
    "analysis",
    "commands",
    "peers",
    "signing",
    "importing",
    "library",
    "league",
    "coaching",
    "ratings",
)
_COLUMNS = ("Measurement", "Decoder", "Result", "Baseline", "Ratio", "Target")


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _cells(row: Row) -> list[str]:
    limits = [("at most", row.at_most), ("at least", row.at_least)]
    target = ", ".join(f"{word} {limit:g}" for word, limit in limits if limit is not None)
    return [
        row.name,
        row.decoder,
        f"{row.value:,.1f} {row.unit}",
        f"{row.baseline_name}: {row.baseline:,.1f} {row.unit}" if row.baseline else "",
        f"{row.figure:.2f}" if row.baseline else "",
        target + ("" if row.met else " (MISSED)"),
    ]


def _print_table(parts: list[str]) -> bool:
    """Run the parts, and return whether every target was met."""
    print(
        f"{platform.system()} on {platform.machine()} with {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, NumPy {metadata.version('numpy')}. "
        f"The replay is `{bench_replay().stem}`.\n"
    )
    print(_line(*_COLUMNS), "|---" * len(_COLUMNS) + "|", sep="\n")
    all_met, durations = True, []
    for part in parts:
        start = time.perf_counter()
        for row in importlib.import_module(f"tools.bench.{part}").run():
            print(_line(*_cells(row)), flush=True)
            all_met &= row.met
        durations.append(f"{part} {time.perf_counter() - start:.0f} s")
    print(f"\nThe parts took: {', '.join(durations)}.", file=sys.stderr)
    return all_met


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parts = parser.parse_args().parts
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}. Choose from {', '.join(PARTS)}.")
    with tempfile.TemporaryDirectory() as home:
        # The commands would otherwise read the library and settings of whoever runs this.
        os.environ["BACKPOST_HOME"] = home
        os.environ.pop("BACKPOST_LIBRARY", None)
        # Without the extension, this fails instead of timing the portable decoder unannounced.
        os.environ["BACKPOST_DECODER"] = "native"
        # The `backpost` command sets this for itself, so every baseline gets it too.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        return 0 if _print_table(parts or list(PARTS)) else 1


if __name__ == "__main__":
    sys.exit(main())
