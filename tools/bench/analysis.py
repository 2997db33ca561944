"""Decoding and analysis, against a bare decode and against starting NumPy."""

import gc
import os
import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import subtr_actor

import backpost
from backpost import _native
from backpost.analysis.boost import analyse_boost
from backpost.analysis.conventions import CONVENTIONS
from backpost.analysis.double_commits import find_double_commits
from backpost.analysis.kickoff import analyse_kickoffs
from backpost.analysis.rotation import analyse_rotation, approaching_ball
from backpost.analysis.summary import summarise
from backpost.analysis.touches import find_contacts
from backpost.analysis.value.credit import credit_players
from backpost.analysis.value.network import WEIGHTS_FILE
from backpost.analysis.value.valuation import value_match, value_shots
from backpost.analysis.view import View
from backpost.fairplay.bots.classic import classic_scores
from backpost.report.analyze import _analyse_mechanics
from backpost.report.settings import Settings
from tools.bench.measure import ROOT, Row, bench_replay, best_ms

# The targets, in bare decodes. The whole report has 6.5 for everything but these two.
_VALUE_DECODES, _MECHANICS_DECODES = 3.5, 1.5
_WHOLE_DECODES = 6.5 + _VALUE_DECODES + _MECHANICS_DECODES
_SHORT_S, _LONG_S = 180, 1800
# A child's peak counts its parent's memory at the fork, so a small process does the forking.
_PEAK_OF_COMMAND = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def run() -> list[Row]:
    path = bench_replay()
    data = path.read_bytes()
    bare, published, whole = best_ms(
        lambda: _native.count_frames(data),
        lambda: _published_analyses(path),
        lambda: _report(path),
        rounds=40,
    )
    baseline = "bare boxcars decode"
    rows = [
        Row("Load and rlr-tools' five analyses", published, "ms", baseline, bare, at_most=5),
        Row("Load and whole report", whole, "ms", baseline, bare, at_most=_WHOLE_DECODES),
    ]
    rows += [_mechanics(path, data), *_value(path, data)]
    return [*rows, *_command(path), *_scaling(), _portable(path, data)]


def _report(path: Path) -> backpost.Report:
    return backpost.analyze(backpost.load(path, cache=False))


def _published_analyses(path: Path) -> None:
    """Summary, kickoff, boost, rotation and the classic score: the like-for-like comparison."""
    match, settings = backpost.load(path, cache=False).match, Settings()
    view = View(match, CONVENTIONS["live"])
    summarise(match, settings.summary)
    analyse_kickoffs(view, settings.kickoff)
    analyse_boost(view, settings.boost, match.cars.speed >= settings.movement.supersonic_uups)
    approaching, contacts = approaching_ball(view), find_contacts(match, settings.touch)
    commits = find_double_commits(view, approaching, contacts, settings.double_commit)
    analyse_rotation(view, approaching, commits, settings.rotation, graded=True)
    classic_scores(match, settings.classic, settings.kickoff)


def _mechanics(path: Path, data: bytes) -> Row:
    """The step is timed within a report. The difference of two whole reports is mostly noise."""
    times_ms = []

    def timed(*arguments: Any) -> None:
        times_ms.extend(best_ms(lambda: _analyse_mechanics(*arguments), rounds=1))

    with mock.patch("backpost.report.analyze._analyse_mechanics", timed):
        bare, _ = best_ms(lambda: _native.count_frames(data), lambda: _report(path), rounds=40)
    baseline = "bare boxcars decode"
    return Row("Mechanics", min(times_ms), "ms", baseline, bare, at_most=_MECHANICS_DECODES)


def _value(path: Path, data: bytes) -> list[Row]:
    """All that the value model adds to a report, and the size of its weights."""
    match, report = backpost.load(path, cache=False).match, _report(path)
    view, contacts = View(match, CONVENTIONS["live"]), find_contacts(match, Settings().touch)

    def value() -> None:
        for track, name in ((match.cars, "rotation"), (match.ball, "last_update")):
            vars(track).pop(name, None)  # worked out on first use, which may be the model's
        _, touches = value_match(view, report.match, contacts, report.touches or ())
        credit_players(view, touches)
        value_shots(report.shots or (), touches)

    bare, value_ms = best_ms(lambda: _native.count_frames(data), value, rounds=40)
    return [
        Row("The value model", value_ms, "ms", "bare boxcars decode", bare, at_most=_VALUE_DECODES),
        Row("The value model's weights", WEIGHTS_FILE.stat().st_size / 1000, "KB", at_most=200),
    ]


def _command(path: Path) -> list[Row]:
    command = [sys.executable, "-m", "backpost", "analyze", "--no-cache", str(path)]

    def start(arguments: list[str]) -> None:
        subprocess.run(arguments, stdout=subprocess.DEVNULL, check=True)

    numpy_ms, tables_ms, json_ms = best_ms(
        lambda: start([sys.executable, "-c", "import numpy"]),
        lambda: start(command),
        lambda: start([*command, "--json"]),
    )
    baseline = 'python -c "import numpy"'
    rows = [
        Row("`backpost analyze`", tables_ms, "ms", baseline, numpy_ms, at_most=4),
        Row("`backpost analyze --json`", json_ms, "ms", baseline, numpy_ms, at_most=4),
    ]
    if sys.platform != "win32":
        peak_mb = float(subprocess.check_output([sys.executable, "-c", _PEAK_OF_COMMAND, *command]))
        rows.append(Row("`backpost analyze`, peak memory", peak_mb, "MB", at_most=120))
    return rows


def _scaling() -> list[Row]:
    short, long = _simulated(_SHORT_S), _simulated(_LONG_S)
    short_ms, long_ms = best_ms(lambda: _report(short), lambda: _report(long), rounds=7)
    name, baseline = "A match ten times as long", "the short one"
    return [
        Row(name, long_ms, "ms", baseline, short_ms, at_most=12),
        Row(
            f"{name}, Python's memory", _peak_mb(long), "MB", baseline, _peak_mb(short), at_most=12
        ),
    ]


def _simulated(length_s: int) -> Path:
    """Kept between runs, since the long one takes half a minute to simulate."""
    path = ROOT / "build" / "bench" / f"simulated-{length_s}s.replay"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "tools.writer", str(path), "--length-s", str(length_s)]
        subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    return path


def _peak_mb(path: Path) -> float:
    tracemalloc.start()
    _report(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def _portable(path: Path, data: bytes) -> Row:
    with _decoder("portable"):
        parse_ms, report_ms = best_ms(
            lambda: subtr_actor.parse_replay(data), lambda: _report(path), rounds=5
        )
    gc.collect()
    name = "Load and whole report, portable decoder"
    return Row(name, report_ms, "ms", "subtr_actor.parse_replay", parse_ms, at_most=1.5)


@contextmanager
def _decoder(name: str) -> Iterator[None]:
    before = os.environ.get("BACKPOST_DECODER", "")
    os.environ["BACKPOST_DECODER"] = name
    try:
        yield
    finally:
        os.environ["BACKPOST_DECODER"] = before
