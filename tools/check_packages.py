"""`python -m tools.check_packages [PYTHON]`: install every way that users do, and try each.

A wheel, an sdist and a git URL, each with cargo and without, in clean environments outside the
checkout. The git URL sees only what is committed.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_UV = (sys.executable, "-m", "uv", "--quiet")
_SERVER_PATIENCE_S = 60


def main(python: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        with_cargo = os.environ | {
            "BACKPOST_DECODER": "",
            "BACKPOST_HOME": str(work / "home"),
            "CARGO_TARGET_DIR": str(ROOT / "native" / "target"),  # compile boxcars only once
            "UV_CACHE_DIR": str(work / "uv"),
        }
        without_cargo = with_cargo | {"PATH": _path_without_rust(work / "path")}
        _run([*_UV, "build", "--out-dir", work / "dist", ROOT], with_cargo, work)
        (wheel,), (sdist,) = (list(work.glob(f"dist/*.{kind}")) for kind in ("whl", "tar.gz"))
        _expect("-cp311-abi3-" in wheel.name, f"{wheel.name} is not an abi3 wheel")
        git_url = f"git+{ROOT.as_uri()}"
        cases: tuple[tuple[str, str | Path, dict[str, str], str], ...] = (
            ("wheel, with cargo", wheel, with_cargo, "native"),
            ("wheel, no cargo", wheel, without_cargo, "native"),
            ("sdist, with cargo", sdist, with_cargo, "native"),
            ("sdist, no cargo", sdist, without_cargo, "portable"),
            ("git URL, with cargo", git_url, with_cargo, "native"),
            ("git URL, no cargo", git_url, without_cargo, "portable"),
        )
        for number, (name, source, environment, decoder) in enumerate(cases):
            venv = work / f"venv{number}"
            _run([*_UV, "venv", "--python", python, venv], environment, work)
            # Or the wheel built for the last case would be used again.
            for built in (*work.glob("uv/git-v*"), *work.glob("uv/sdists-v*")):
                shutil.rmtree(built)
            _run([*_UV, "pip", "install", "--python", venv, source], environment, work)
            _try_out(venv, decoder, environment)
            print(f"ok: {name} ({decoder} decoder)", flush=True)


def _try_out(venv: Path, decoder: str, environment: dict[str, str]) -> None:
    def backpost(*arguments: str | Path) -> str:
        return _run([venv / "bin" / "backpost", *arguments], environment, venv)

    (sample,) = venv.rglob("synthetic-2v2.replay")
    _expect(f"({decoder} decoder" in backpost("--version"), f"the decoder is not {decoder}")
    _expect("Scoreboard" in backpost("demo"), "demo printed no scoreboard")
    _expect(json.loads(backpost("analyze", sample, "--json"))["complete"], "analyze read no frames")
    backpost("report", sample, "-o", "match.html")
    _expect("<canvas" in (venv / "match.html").read_text("utf-8"), "report has no viewer")

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [str(venv / "bin" / "backpost"), "serve", "--no-browser", "--host", "127.0.0.1"]
    with subprocess.Popen(
        [*command, "--port", str(port)], env=environment, cwd=venv, stdout=subprocess.DEVNULL
    ) as server:
        try:
            _expect("backpost" in _home_page(port), "serve gave no page")
        finally:
            server.terminate()


def _home_page(port: int) -> str:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + _SERVER_PATIENCE_S
    while time.monotonic() < deadline:
        try:
            with direct.open(f"http://127.0.0.1:{port}/", timeout=_SERVER_PATIENCE_S) as page:
                return str(page.read().decode())
        except OSError:
            time.sleep(0.2)
    return ""


def _path_without_rust(folder: Path) -> str:
    """A folder of links to every program on the PATH but Rust's."""
    folder.mkdir()
    for directory in filter(Path.is_dir, map(Path, os.get_exec_path())):
        for program in directory.iterdir():
            link = folder / program.name
            if not program.name.startswith(("cargo", "rust")) and not link.is_symlink():
                link.symlink_to(program)
    return str(folder)


def _run(command: list[str | Path], environment: dict[str, str], folder: Path) -> str:
    result = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
    _expect(result.returncode == 0, f"{' '.join(map(str, command))}\n{result.stderr}")
    return result.stdout


def _expect(holds: bool, failure: str) -> None:
    if not holds:
        sys.exit(f"failed: {failure}")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else sys.executable)
