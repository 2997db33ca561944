"""`python -m tools.check_packages [PYTHON]`: install every way that users do, and try each.

A wheel, an sdist and a git URL, each with cargo and without, in clean environments outside the
checkout. The git URL sees only what is committed. The packages stay in build/packages/dist.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.program import expect
from tools.try_install import try_install

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "build" / "packages" / "dist"
_UV = (sys.executable, "-m", "uv", "--quiet")
# The extension is compiled three times here. Optimising it would take most of the time, and shows
# nothing about a package; `make setup` builds the optimised one.
_QUICK_RUST = {
    "CARGO_TARGET_DIR": str(DIST.with_name("target")),
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
}


def main(python: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        with_cargo = os.environ | _QUICK_RUST
        with_cargo["UV_CACHE_DIR"] = str(work / "uv")
        # Every case has the same folder and the same dependencies, so they are compiled only once.
        with_cargo["PYTHONPYCACHEPREFIX"] = str(work / "bytecode")
        venv = work / "venv"
        without_cargo = with_cargo | {"PATH": _path_without_rust(work / "path")}
        wheel, sdist = _build(work / "source", with_cargo)
        git_url = f"git+{ROOT.as_uri()}"
        cases: tuple[tuple[str, str | Path, dict[str, str], str], ...] = (
            ("wheel, with cargo", wheel, with_cargo, "native"),
            ("wheel, no cargo", wheel, without_cargo, "native"),
            ("sdist, with cargo", sdist, with_cargo, "native"),
            ("sdist, no cargo", sdist, without_cargo, "portable"),
            ("git URL, with cargo", git_url, with_cargo, "native"),
            ("git URL, no cargo", git_url, without_cargo, "portable"),
        )
        for name, source, environment, decoder in cases:
            _run([*_UV, "venv", "--clear", "--python", python, venv], environment, ROOT)
            # Or the wheel built for the last case would be used again.
            for built in (*work.glob("uv/git-v*"), *work.glob("uv/sdists-v*")):
                shutil.rmtree(built)
            _run([*_UV, "pip", "install", "--python", venv, source], environment, work)
            try_install(venv, decoder, environment)
            print(f"ok: {name} ({decoder} decoder)", flush=True)


def _build(copy: Path, environment: dict[str, str]) -> tuple[Path, Path]:
    """Return a new wheel and sdist. Building writes beside the source, so it is done in a copy."""
    listing: list[str | Path] = [
        "git",
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
    ]
    for name in _run(listing, environment, ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    shutil.rmtree(DIST, ignore_errors=True)
    _run([*_UV, "build", "--out-dir", DIST], environment, copy)
    (wheel,), (sdist,) = DIST.glob("*.whl"), DIST.glob("*.tar.gz")
    expect("-cp311-abi3-" in wheel.name, "the wheel is abi3", wheel.name)
    return wheel, sdist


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
    """Return what a command prints, or exit with its errors if it fails."""
    result = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
    return result.stdout


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else sys.executable)
