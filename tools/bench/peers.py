"""Other Python replay tools, each in its own environment. They compute other sets of figures."""

import subprocess
import sys
from pathlib import Path

from tools.bench.measure import REFERENCE_REPLAY, ROOT, Row

_OURS = "import backpost", "backpost.analyze(backpost.load(path, cache=False))"
_PEERS = {
    "subtr-actor-py==1.5.1": ("import subtr_actor", "subtr_actor.get_summed_stats(path)"),
    "sprocket-rl-parser==1.4.0": ("import carball", "carball.analyze_replay_file(path)"),
}
# The best of three, after imports. The peak is the whole process's, from Linux's own count.
_TIMER = """
import re, sys, time
path, best = sys.argv[1], float("inf")
{}
for _ in range(3):
    start = time.perf_counter()
    {}
    best = min(best, time.perf_counter() - start)
print(best * 1000, int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) / 1024)
"""


def run() -> list[Row]:
    if sys.platform != "linux" or not REFERENCE_REPLAY.exists():  # one cannot read our sample
        return []
    our_ms, our_mb = _measure(Path(sys.executable), *_OURS)
    rows = []
    for requirement, (setup, call) in _PEERS.items():
        ms, mb = _measure(_environment(requirement), setup, call)
        name = f"{requirement.replace('==', ' ')}, `{call.partition('(')[0]}`"
        rows += [
            Row(name, ms, "ms", "backpost", our_ms),
            Row(f"{name}, peak memory", mb, "MB", "backpost", our_mb),
        ]
    return rows


def _environment(requirement: str) -> Path:
    venv = ROOT / "build" / "bench" / requirement.partition("=")[0]
    uv = (sys.executable, "-m", "uv", "--quiet")
    subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, venv], check=True)
    subprocess.run([*uv, "pip", "install", "--python", venv, requirement], check=True)
    return venv / "bin" / "python"


def _measure(python: Path, setup: str, call: str) -> tuple[float, float]:
    command: list[str | Path] = [python, "-c", _TIMER.format(setup, call), REFERENCE_REPLAY]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    ms, mb = output.split()[-2:]
    return float(ms), float(mb)
