"""`python -m tools.first_steps VENV DECODER`: try an installed backpost as a new user would."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import httpx

_SERVER_PATIENCE_S = 60


def take_first_steps(venv: Path, decoder: str, environment: Mapping[str, str]) -> None:
    """Run the first commands of the README in an empty home, and exit at the first that fails."""
    program = venv.absolute() / "bin" / "backpost"
    (sample,) = venv.absolute().rglob("synthetic-2v2.replay")
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        environment = {**environment, "BACKPOST_DECODER": "", "BACKPOST_HOME": scratch}

        def backpost(*arguments: str | Path) -> str:
            return run([program, *arguments], environment, home)

        expect(f"({decoder} decoder" in backpost("--version"), f"the decoder is not {decoder}")
        expect("analyze" in backpost("--help"), "the help lists no commands")
        expect("Scoreboard" in backpost("demo"), "demo printed no scoreboard")
        report = json.loads(backpost("analyze", sample, "--json"))
        expect(report["complete"], "analyze read no frames")
        backpost("report", sample, "-o", "match.html")
        expect("<canvas" in (home / "match.html").read_text("utf-8"), "report has no viewer")
        expect("backpost" in _home_page(program, environment), "serve gave no page")


def _home_page(program: Path, environment: Mapping[str, str]) -> str:
    command = [str(program), "serve", "--no-browser", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())
            if not address:
                return ""
            page = httpx.get(address[0], timeout=_SERVER_PATIENCE_S, trust_env=False)
            return page.raise_for_status().text
        finally:
            server.terminate()


def run(command: Sequence[str | Path], environment: Mapping[str, str], folder: Path) -> str:
    """Return what a command prints, or exit with its errors if it fails."""
    result = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
    expect(result.returncode == 0, f"{' '.join(map(str, command))}\n{result.stderr}")
    return result.stdout


def expect(holds: bool, failure: str) -> None:
    if not holds:
        sys.exit(f"failed: {failure}")


if __name__ == "__main__":
    take_first_steps(Path(sys.argv[1]), sys.argv[2], os.environ)
    print("ok: first steps")
