"""Writing a report, against printing the analysis: both as whole commands, with no cache."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tools.bench.measure import Row, bench_replay, best_ms

_MOST_TIMES_ANALYZE = 5
_MOST_MB = 1.5


def _command(*arguments: str) -> None:
    command = [sys.executable, "-m", "backpost", *arguments, str(bench_replay()), "--no-cache"]
    subprocess.run(command, check=True, capture_output=True)


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "match.html")
        analyzing, reporting = best_ms(
            lambda: _command("analyze"), lambda: _command("report", "-o", str(page)), rounds=7
        )
        megabytes = page.stat().st_size / 1e6
    return [
        Row("backpost report", reporting, "ms", "backpost analyze", analyzing, _MOST_TIMES_ANALYZE),
        Row("Size of the report", megabytes, "MB", at_most=_MOST_MB),
    ]
