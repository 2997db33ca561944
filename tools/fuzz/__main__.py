"""`python -m tools.fuzz [TARGET...] [--seconds N | --runs N]`."""

import os
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from contextlib import chdir, suppress
from pathlib import Path

import click

from backpost import BackpostError
from tools.fuzz import TALLY_FILE
from tools.fuzz.games import REPLAYS_VARIABLE
from tools.fuzz.targets import TARGETS

_ROOT = Path(__file__).resolve().parents[2]
_INPUT_TIMEOUT_S = 20
_MEMORY_LIMIT_MB = 2048
_MAX_INPUT_BYTES = 32 * 1024
_START_UP_S = 300  # allowed beyond the fuzzing time, for instrumenting and running the seeds
_PATH = click.Path(exists=True, resolve_path=True, path_type=Path)


@click.command()
@click.argument("targets", nargs=-1, type=click.Choice(list(TARGETS)), metavar="[TARGET]...")
@click.option("--seconds", default=60, type=click.IntRange(1), help="For each target.")
@click.option("--runs", type=click.IntRange(1), help="Inputs for each target, in place of a time.")
@click.option("--finds", default=_ROOT / "build" / "fuzz", type=Path, help="Where finds are kept.")
@click.option("--replays", type=_PATH, help="Start from this folder's replays, not synthetic ones.")
@click.option("--repeat", type=_PATH, help="Run one find again, to see its traceback.")
def main(
    targets: tuple[str, ...],
    seconds: int,
    runs: int | None,
    finds: Path,
    replays: Path | None,
    repeat: Path | None,
) -> None:
    """Fuzz each TARGET in turn, or all of them. Exits 1 if anything is found."""
    if replays:
        os.environ[REPLAYS_VARIABLE] = str(replays)
    if repeat:
        if len(targets) != 1:
            raise click.UsageError("--repeat needs the one TARGET that made the find.")
        _repeat(targets[0], repeat.read_bytes())
        return
    click.echo(f"{'Target':<16}{'Inputs':>12}{'Finds':>7}  Stages reached")
    total = 0
    for name in targets or TARGETS:
        finds.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=finds.resolve()))
        counts = _fuzz(name, seconds, runs, folder)
        inputs = counts.pop("inputs", 0)
        stages = ", ".join(f"{stage} {count:,}" for stage, count in counts.most_common())
        found = sorted(folder.iterdir())
        total += len(found)
        click.echo(f"{name:<16}{inputs:>12,}{len(found):>7}  {stages}")
        for path in found:
            click.echo(f"  {path}")
        if not found:
            folder.rmdir()
    sys.exit(1 if total else 0)


def _fuzz(name: str, seconds: int, runs: int | None, finds: Path) -> Counter[str]:
    """Run one target in a worker, and count its inputs and the stages that they reached.

    A hang, an abort or a blow-up in memory ends the target, and leaves a find.
    """
    flags = {
        **({"runs": runs} if runs else {"max_total_time": seconds}),
        "timeout": _INPUT_TIMEOUT_S,
        "rss_limit_mb": _MEMORY_LIMIT_MB,
        "max_len": _MAX_INPUT_BYTES,
        "artifact_prefix": finds / f"{name}-",
    }
    command = [sys.executable, "-m", "tools.fuzz.worker", name, str(finds)]
    command += [f"-{flag}={value}" for flag, value in flags.items()]
    with tempfile.TemporaryDirectory() as scratch:
        imports = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(_ROOT)]))
        added = {"BACKPOST_HOME": scratch, "PYTHONPATH": imports, "OPENBLAS_NUM_THREADS": "1"}
        try:
            done = subprocess.run(
                command,
                cwd=scratch,
                env=os.environ | added,
                capture_output=True,
                timeout=None if runs else seconds + _START_UP_S,
            )
            log, failed = done.stderr, done.returncode != 0
        except subprocess.TimeoutExpired as error:
            log, failed = error.stderr or b"", True
        tally = Path(scratch, TALLY_FILE)
        lines = tally.read_text("utf-8").splitlines() if tally.exists() else []
    if failed:
        (finds / f"{name}-stopped.log").write_bytes(log)
    return Counter(stage for line in lines for stage in ("inputs", *line.split()))


def _repeat(name: str, data: bytes) -> None:
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), suppress(BackpostError):
        os.environ["BACKPOST_HOME"] = scratch
        _, run = TARGETS[name].load()
        run(data)
    click.echo("It ends in a result or in one of our errors.")


if __name__ == "__main__":
    main()
