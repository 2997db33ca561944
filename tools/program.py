"""Running an installed backpost from outside, as a user does, and saying what went wrong."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import httpx
import psutil

T = TypeVar("T")

_PATIENCE_S = 300  # enough for Wine on a busy machine
_RETRY_PAUSE_S = 0.5


@dataclass(frozen=True)
class Program:
    path: Path
    folder: Path
    """Where it runs."""
    environment: dict[str, str]

    def run(self, *arguments: str | Path, exit_code: int = 0) -> str:
        """Return what a command prints."""
        with self._start(arguments, subprocess.PIPE) as process:
            output, errors = process.communicate(timeout=_PATIENCE_S)
        what = f"backpost {' '.join(map(str, arguments))}"
        found = process.returncode, output + errors
        expect(process.returncode == exit_code, f"{what} exits {exit_code}", found)
        return output

    def records(self, *arguments: str | Path, exit_code: int = 0) -> list[Any]:
        """Return each line that a command prints under --json."""
        output = self.run(*arguments, "--json", exit_code=exit_code)
        return [json.loads(line) for line in output.splitlines()]

    @contextmanager
    def serving(self, *arguments: str | Path) -> Iterator[httpx.Client]:
        """Start the web app, and yield a client for the address that it prints."""
        with self._start(arguments, subprocess.STDOUT) as process:
            try:
                address = _printed_address(process)
                with httpx.Client(base_url=address, timeout=_PATIENCE_S, trust_env=False) as client:
                    yield client
            finally:
                _end_with_children(process)

    def _start(self, arguments: tuple[str | Path, ...], errors: int) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self.path, *arguments],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
        )


def _printed_address(server: subprocess.Popen[str]) -> str:
    printed = ""
    for line in server.stdout or ():
        if address := re.search(r"http://127\.0\.0\.1:\d+", line):
            return address[0]
        printed += line
    sys.exit(f"The web app did not start:\n{printed}")


def _end_with_children(server: subprocess.Popen[str]) -> None:
    """Windows cannot delete a folder until every process that runs in it has gone."""
    if server.poll() is None:
        children = psutil.Process(server.pid).children(recursive=True)
        server.kill()
        _, alive = psutil.wait_procs(children, timeout=_PATIENCE_S)
        expect(not alive, "workers end with the server", alive)


def expect(holds: object, claim: str, found: object = "") -> None:
    """End the run unless `claim` holds, showing what was found instead."""
    if not holds:
        sys.exit(f"It is not so that {claim}. Found: {found!a}")


def wait_until(claim: str, look: Callable[[], T | None]) -> T:
    """Return what `look` gives, once that is true."""
    deadline = time.monotonic() + _PATIENCE_S
    while not (found := look()):
        expect(time.monotonic() < deadline, claim)
        time.sleep(_RETRY_PAUSE_S)
    return found
