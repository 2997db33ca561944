"""What every benchmark shares: the row that it reports, the timer and the input files."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("BACKPOST_BENCH_DATA", ROOT.parent / "shared"))
REFERENCE_REPLAY = DATA / "replays" / "recent-ranked-standard-2026-03-10-a.replay"
SAMPLE_REPLAY = ROOT / "src" / "backpost" / "samples" / "synthetic-2v2.replay"
KEPT = ROOT / "build" / "bench"  # inputs and environments that are slow to make
GROWTH = 10  # how many times larger the large input is, where two sizes are compared
_MOST_GROWTH_COST = 1.2

# A child's peak counts its parent's memory at the fork, so a small process does the forking.
_PEAK_OF_COMMAND = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


@dataclass(frozen=True)
class Row:
    """A measurement. Its limits apply to value / baseline, or to the value if it has none."""

    name: str
    value: float
    unit: str
    baseline_name: str = ""
    baseline: float | None = None
    at_most: float | None = None
    at_least: float | None = None
    decoder: Literal["native", "portable", ""] = ""  # empty if the result depends on neither

    @property
    def figure(self) -> float:
        return self.value / self.baseline if self.baseline else self.value

    @property
    def met(self) -> bool:
        too_high = self.at_most is not None and self.figure > self.at_most
        return not too_high and (self.at_least is None or self.figure >= self.at_least)


def bench_replay() -> Path:
    """Return the real match that the targets are set on, or the synthetic sample without it."""
    return REFERENCE_REPLAY if REFERENCE_REPLAY.exists() else SAMPLE_REPLAY


def best_ms(*functions: Callable[[], object], rounds: int) -> list[float]:
    """Return each function's quickest run. They take turns, so a busy spell slows all alike."""
    best = [float("inf")] * len(functions)
    for _ in range(rounds):
        for index, function in enumerate(functions):
            start = time.perf_counter()
            function()
            best[index] = min(best[index], (time.perf_counter() - start) * 1000)
    return best


def growth_row(
    name: str, small: Callable[[], object], large: Callable[[], object], *, rounds: int
) -> Row:
    """Set some work on `GROWTH` times the input against `GROWTH` runs of it on the small input.

    A short run can dodge a busy spell and a long one cannot, so both are timed for as long.
    """

    def small_repeated() -> None:
        for _ in range(GROWTH):
            small()

    repeated_ms, large_ms = best_ms(small_repeated, large, rounds=rounds)
    baseline = f"{GROWTH} runs at the small size"
    return Row(name, large_ms, "ms", baseline, repeated_ms, at_most=_MOST_GROWTH_COST)


def run_python(*arguments: object) -> str:
    """Run this Python in a new process, and return what it prints."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def run_for_peak_mb(*command: object) -> tuple[str, float]:
    """Run a command, and return what it prints and its peak resident memory."""
    output, _, peak_mb = run_python("-c", _PEAK_OF_COMMAND, *command).rstrip().rpartition("\n")
    return output, float(peak_mb)
