"""A report and its costliest steps against a bare decode, with each decoder and at two lengths."""

import os
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter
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
from backpost.analysis.value.network import WEIGHTS_FILE
from backpost.analysis.view import View
from backpost.decode.portable import collector_paused
from backpost.fairplay.bots.classic import classic_scores
from backpost.report import analyze as report_steps
from backpost.report.settings import Settings
from tools.bench.measure import GROWTH, KEPT, Row, bench_replay, best_ms, run_python

_WHOLE_DECODES, _PUBLISHED_DECODES = 11, 5
# Functions of `report/analyze.py`, each with its row's name and its target in bare decodes.
_STEPS = {
    "_analyse_value": ("Of that, the value model", 3.5),
    "_analyse_mechanics": ("Of that, mechanics", 1.5),
    "assess_players": ("Of that, the bot assessment", 1.2),
}
_SHORT_S = 180


def run() -> list[Row]:
    path = bench_replay()
    weights_kb = WEIGHTS_FILE.stat().st_size / 1000
    return [
        *_against_a_bare_decode(path),
        _portable(path),
        *_long_match(),
        Row("The value model's weights", weights_kb, "KB", at_most=200),
    ]


def _report(path: Path) -> None:
    backpost.analyze(backpost.load(path, cache=False))


def _against_a_bare_decode(path: Path) -> list[Row]:
    data = path.read_bytes()
    with _steps_timed() as steps_ms:
        bare_ms, whole_ms, published_ms = best_ms(
            lambda: _native.count_frames(data),
            lambda: _report(path),
            lambda: _published_analyses(path),
            rounds=100,
        )
    results = [
        ("Load and whole report", whole_ms, _WHOLE_DECODES),
        *((name, min(steps_ms[step]), most) for step, (name, most) in _STEPS.items()),
        ("Load and rlr-tools' five analyses", published_ms, _PUBLISHED_DECODES),
    ]
    return [
        Row(name, ms, "ms", "a bare decode", bare_ms, at_most=most, decoder="native")
        for name, ms, most in results
    ]


@contextmanager
def _steps_timed() -> Iterator[dict[str, list[float]]]:
    """Time each of `_STEPS` whenever a report runs it."""
    times_ms: dict[str, list[float]] = {step: [] for step in _STEPS}

    def timed(step: str, function: Callable[..., Any], *arguments: Any) -> Any:
        start = perf_counter()
        result = function(*arguments)
        times_ms[step].append((perf_counter() - start) * 1000)
        return result

    with ExitStack() as stack:
        for step in _STEPS:
            wrapper = partial(timed, step, getattr(report_steps, step))
            stack.enter_context(mock.patch.object(report_steps, step, wrapper))
        yield times_ms


def _published_analyses(path: Path) -> None:
    """Work out only what rlr-tools does: summary, kickoff, boost, rotation and its bot score."""
    match, settings = backpost.load(path, cache=False).match, Settings()
    view = View(match, CONVENTIONS["live"])
    summarise(match, settings.summary)
    analyse_kickoffs(view, settings.kickoff)
    analyse_boost(view, settings.boost, match.cars.speed >= settings.movement.supersonic_uups)
    approaching, contacts = approaching_ball(view), find_contacts(match, settings.touch)
    commits = find_double_commits(view, approaching, contacts, settings.double_commit)
    analyse_rotation(view, approaching, commits, settings.rotation, graded=True)
    classic_scores(match, settings.classic, settings.kickoff)


def _portable(path: Path) -> Row:
    data = path.read_bytes()

    def parse() -> None:
        with collector_paused():  # as it is while the portable decoder makes the same call
            subtr_actor.parse_replay(data)

    with mock.patch.dict(os.environ, BACKPOST_DECODER="portable"):
        parse_ms, report_ms = best_ms(parse, lambda: _report(path), rounds=5)
    name, baseline = "Load and whole report", "`subtr_actor.parse_replay`"
    return Row(name, report_ms, "ms", baseline, parse_ms, at_most=1.5, decoder="portable")


def _long_match() -> list[Row]:
    short, long = _simulated(_SHORT_S), _simulated(_SHORT_S * GROWTH)
    short_ms, long_ms = best_ms(lambda: _report(short), lambda: _report(long), rounds=7)
    short_mb, long_mb = _traced_peak_mb(short), _traced_peak_mb(long)
    row = partial(Row, baseline_name="the short one", at_most=12, decoder="native")
    return [
        row("A match ten times as long", long_ms, "ms", baseline=short_ms),
        row("A match ten times as long, Python's memory", long_mb, "MB", baseline=short_mb),
    ]


def _simulated(length_s: int) -> Path:
    """Return a simulated match. It is kept, since the long one takes half a minute to make."""
    path = KEPT / f"simulated-{length_s}s.replay"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        run_python("-m", "tools.writer", path, "--length-s", length_s)
    return path


def _traced_peak_mb(path: Path) -> float:
    tracemalloc.start()
    _report(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20
