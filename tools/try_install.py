"""`python -m tools.try_install VENV DECODER`: check that an install has all of its files."""

import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from tools.program import Program, expect


def try_install(venv: Path, decoder: str, environment: Mapping[str, str]) -> None:
    """Run the first commands of the README in an empty home, and exit at the first that fails."""
    (sample,) = venv.absolute().rglob("synthetic-2v2.replay")
    with tempfile.TemporaryDirectory() as home:
        environment = {**environment, "BACKPOST_DECODER": "", "BACKPOST_HOME": home}
        backpost = Program(venv.absolute() / "bin" / "backpost", Path(home), environment)
        version = backpost.run("--version")
        expect(f"({decoder} decoder" in version, f"the decoder is {decoder}", version)
        expect("analyze" in backpost.run("--help"), "the help lists the commands")
        expect("Scoreboard" in backpost.run("demo"), "the demo has a scoreboard")
        (report,) = backpost.records("analyze", sample)
        expect(report["complete"], "the frames are read", report["warnings"])
        backpost.run("report", sample, "-o", "match.html")
        expect("<canvas" in Path(home, "match.html").read_text("utf-8"), "the report has a viewer")
        with backpost.serving("serve", "--no-browser", "--host", "127.0.0.1", "--port", "0") as app:
            expect("backpost" in app.get("/").raise_for_status().text, "the web app has a page")


if __name__ == "__main__":
    try_install(Path(sys.argv[1]), sys.argv[2], os.environ)
    print("ok: the install")
