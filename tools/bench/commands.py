"""`backpost analyze` and `backpost report` as whole processes, against importing NumPy."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from tools.bench.measure import Row, bench_replay, best_ms, run_for_peak_mb, run_python

_IMPORT = "import numpy"
# The command pauses the garbage collector while it imports, and spares it the work at exit.
_IMPORT_PAUSED = "import gc; gc.disable(); import numpy; gc.freeze()"


def run() -> list[Row]:
    analyze = ("-m", "backpost", "analyze", "--no-cache", bench_replay())
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "match.html")
        numpy_ms, paused_ms, tables_ms, json_ms, page_ms = best_ms(
            lambda: run_python("-c", _IMPORT),
            lambda: run_python("-c", _IMPORT_PAUSED),
            lambda: run_python(*analyze),
            lambda: run_python(*analyze, "--json"),
            lambda: run_python("-m", "backpost", "report", "--no-cache", analyze[-1], "-o", page),
            rounds=12,
        )
        page_mb = page.stat().st_size / 1e6
    _, peak_mb = run_for_peak_mb(sys.executable, *analyze)
    row = partial(Row, decoder="native")
    return [
        row("`backpost analyze`", tables_ms, "ms", "importing NumPy", numpy_ms, at_most=4),
        row("The same", tables_ms, "ms", "importing NumPy with the collector paused", paused_ms),
        row("`backpost analyze --json`", json_ms, "ms", "importing NumPy", numpy_ms, at_most=4),
        row("`backpost analyze`, peak memory", peak_mb, "MB", at_most=150),
        row("`backpost report`", page_ms, "ms", "`backpost analyze`", tables_ms, at_most=5),
        Row("Size of the report's file", page_mb, "MB", at_most=1.5),
    ]
