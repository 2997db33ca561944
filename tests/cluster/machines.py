"""A real Dask scheduler and workers, as processes that listen on 127.0.0.1 alone."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from distributed import Client

ROOT = Path(__file__).resolve().parents[2]
LOCAL_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition, timeout_s=90):
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


class Machines:
    """They run in a folder of their own, so a relative path of the test's means nothing there."""

    def __init__(self, folder, allowed_failures=3):
        self.folder = folder
        self.allowed_failures = allowed_failures
        self.workers = []
        note = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(note))
        try:
            wait_until(lambda: note.exists() and note.read_text().rstrip().endswith("}"))
            self.address = json.loads(note.read_text())["address"]
            self.client = Client(self.address, set_as_default=False)
        except BaseException:
            self.scheduler.kill()
            raise

    def staff(self, count, python_path=None):
        """Start workers until `count` are alive."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        options = ["--nthreads", "1", "--no-nanny", "--death-timeout", "60"]
        while len(self.workers) < count:
            self.workers.append(self._start("worker", self.address, *options, path=python_path))
        wait_until(lambda: len(self.client.nthreads()) == count)

    def kill(self, worker):
        worker.kill()
        worker.wait()

    def stop(self):
        self.client.close()
        for process in [*self.workers, self.scheduler]:
            self.kill(process)

    def _start(self, role, *arguments, path=None):
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(map(str, filter(None, [path, ROOT]))),
            "BACKPOST_HOME": str(self.folder / "home"),
            "DASK_TEMPORARY_DIRECTORY": str(self.folder),
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": str(self.allowed_failures),
        }
        with (self.folder / f"{role}.log").open("ab") as log:
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments]
            return subprocess.Popen(
                [*command, *LOCAL_ONLY], cwd=self.folder, env=environment, stdout=log, stderr=log
            )
