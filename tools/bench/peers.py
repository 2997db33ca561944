"""Other Python replay tools against backpost: each one's first call in a new process."""

import sys
from functools import partial
from pathlib import Path

from tools.bench.measure import KEPT, REFERENCE_REPLAY, Row, run_for_peak_mb, run_python

_SUBTR_ACTOR, _SPROCKET = "subtr-actor-py==1.5.1", "sprocket-rl-parser==1.4.0"
# The modules of subtr-actor's stats whose subjects a report covers too.
_SHARED_SUBJECTS = [
    *("core", "boost", "movement", "positioning", "powerslide", "demo", "bump", "touch"),
    *("possession", "ball_half", "rotation", "kickoff", "fifty_fifty", "flip_reset"),
    *("speed_flip", "half_flip", "ball_carry", "flick", "air_dribble", "double_tap"),
    *("wall_aerial", "wavedash"),
]
# A row's name, what to install, what to import and the call to time.
_PEERS = (
    (
        "subtr-actor 1.5.1, totals of the subjects that we share",
        _SUBTR_ACTOR,
        "from subtr_actor import get_summed_stats",
        f"get_summed_stats(path, {_SHARED_SUBJECTS})",
    ),
    (
        "subtr-actor 1.5.1, events and expected goals",
        _SUBTR_ACTOR,
        "from subtr_actor import get_stats_events",
        "get_stats_events(path, frame_step_seconds=0.5, include_expected_goals=True)",
    ),
    (
        "sprocket-rl-parser 1.4.0, its analysis",
        _SPROCKET,
        "from carball import analyze_replay_file",
        "analyze_replay_file(path)",
    ),
)
_OURS = "from backpost import analyze, load", "analyze(load(path, cache=False))"
_TIMER = """
import logging, sys, time
logging.disable()
path = sys.argv[1]
{}
start = time.perf_counter()
{}
print((time.perf_counter() - start) * 1000)
"""
_ROUNDS = 2


def run() -> list[Row]:
    if not REFERENCE_REPLAY.exists():  # sprocket-rl-parser cannot read our sample
        return []
    our_ms, our_mb = _measure(Path(sys.executable), *_OURS)
    row = partial(Row, decoder="native")
    rows = []
    for name, requirement, setup, call in _PEERS:
        ms, mb = _measure(_environment(requirement), setup, call)
        rows += [
            row(name, ms, "ms", "backpost's first report", our_ms),
            row("The same, peak memory", mb, "MB", "backpost", our_mb),
        ]
    return rows


def _environment(requirement: str) -> Path:
    """Install a tool in an environment of its own, and return that environment's Python."""
    venv = KEPT / requirement.partition("=")[0]
    run_python("-m", "uv", "--quiet", "venv", "--allow-existing", "--python", sys.executable, venv)
    run_python("-m", "uv", "--quiet", "pip", "install", "--python", venv, requirement)
    return venv / "bin" / "python"


def _measure(python: Path, setup: str, call: str) -> tuple[float, float]:
    """Return the call's time in ms after `setup`, and the process's peak memory in MB."""
    script = _TIMER.format(setup, call)
    runs = [run_for_peak_mb(python, "-c", script, REFERENCE_REPLAY) for _ in range(_ROUNDS)]
    return min(float(output.split()[-1]) for output, _ in runs), min(mb for _, mb in runs)
