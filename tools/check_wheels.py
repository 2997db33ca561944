"""`python -m tools.check_wheels`: no dependency needs a compiler on the platforms that we name.

It asks for wheels of the versions in constraints.txt, which are those that pip chooses. Left to
choose, the resolver would go back to an older version with a wheel, where pip compiles the newest.
"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# subtr-actor-py has no wheel for Windows on ARM or for musl, so those are not here.
PLATFORMS = {
    "Windows on x86-64": "x86_64-pc-windows-msvc",
    "macOS on Apple silicon": "aarch64-apple-darwin",
    "macOS on Intel": "x86_64-apple-darwin",
    "Linux on x86-64": "x86_64-manylinux_2_28",
    "Linux on ARM64": "aarch64-manylinux_2_28",
}
OLDEST_MACOS = "13.0"
UNAVAILABLE_EXTRAS = {"macOS on Intel": {"training"}}  # JAX is not built for it


def missing_wheels(target: str, python: str, extras: set[str]) -> str | None:
    """Return the resolver's explanation, or None if every dependency has a wheel."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "pyproject.toml"]
    command += ["--constraint", "constraints.txt", "--only-binary", ":all:"]
    command += ["--python-platform", target, "--python-version", python]
    command += [f"--extra={extra}" for extra in extras]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    return result.stderr if result.returncode else None


def main() -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pythons = re.findall(r"Python :: (3\.\d+)", " ".join(project["classifiers"]))
    failed = False
    for platform, target in PLATFORMS.items():
        extras = set(project["optional-dependencies"]) - UNAVAILABLE_EXTRAS.get(platform, set())
        for python in pythons:
            problem = missing_wheels(target, python, extras)
            case = f"{platform}, Python {python}"
            print(f"ok: {case}" if problem is None else f"failed: {case}\n{problem}")
            failed |= problem is not None
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
