"""What every benchmark shares: the row that it reports, the timer and the input files."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("BACKPOST_BENCH_DATA", ROOT.parent / "shared"))
REFERENCE_REPLAY = DATA / "replays" / "recent-ranked-standard-2026-03-10-a.replay"
SAMPLE_REPLAY = ROOT / "src" / "backpost" / "samples" / "synthetic-2v2.replay"
GROWTH = 10  # how many times larger the large input is, where two sizes are compared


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

    @property
    def figure(self) -> float:
        return self.value / self.baseline if self.baseline else self.value

    @property
    def met(self) -> bool:
        too_high = self.at_most is not None and self.figure > self.at_most
        return not too_high and (self.at_least is None or self.figure >= self.at_least)


def bench_replay() -> Path:
    """The real match that the targets are set on, or the synthetic sample without it."""
    return REFERENCE_REPLAY if REFERENCE_REPLAY.exists() else SAMPLE_REPLAY


def best_ms(*functions: Callable[[], object], rounds: int = 15) -> list[float]:
    """Each function's quickest run. They take turns, so that a busy spell slows all alike."""
    best = [float("inf")] * len(functions)
    for _ in range(rounds):
        for index, function in enumerate(functions):
            start = time.perf_counter()
            function()
            best[index] = min(best[index], (time.perf_counter() - start) * 1000)
    return best


def growth_ms(small: Callable[[], object], large: Callable[[], object]) -> tuple[float, float]:
    """The time of some work, and of the same work on `GROWTH` times the input."""

    # A short run can dodge a busy spell and a long one cannot, so both are timed for as long.
    def small_repeated() -> None:
        for _ in range(GROWTH):
            small()

    repeated_ms, large_ms = best_ms(small_repeated, large, rounds=2)
    return repeated_ms / GROWTH, large_ms
