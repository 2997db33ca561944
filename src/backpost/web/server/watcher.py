"""Imports the game's replays while the server runs, and keeps count for the page that shows it."""

import logging
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from backpost.errors import BackpostError
from backpost.library import Library, Outcome, Progress
from backpost.library.importing.run import already_imported
from backpost.sources.game_folders import candidate_folders
from backpost.sources.watch import RESCAN_S, Arrivals, watch_folders
from backpost.workers.faults import describe_fault
from backpost.workers.pool import usable_cores

_FILES_BETWEEN_LOOKS = 50  # a replay that has just been saved waits behind no more than these
# With fewer than two, files would be analysed in the server's own process and hold up its pages.
_FEWEST_WORKERS, _MOST_WORKERS = 2, 4

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class WatchStatus:
    """What the watcher is doing.

    Attributes:
        done: The files that the import under way has finished.
        total: The files that it has found, or 0 if no import is under way.
        unfinished: The files that are waited for, because they may still be being written.
        failures: The files that could not be read since the server started.
        problem: Why nothing can be imported at present.
    """

    done: int = 0
    total: int = 0
    unfinished: int = 0
    failures: tuple[Outcome, ...] = ()
    problem: str | None = None


class Watcher:
    """A thread that imports what is in the game's folders, newest first, and what is saved later.

    Folders that do not exist are watched for too, since the game makes one at its first save.
    """

    def __init__(self, library: Library) -> None:
        self._library = library
        self._arrivals = Arrivals([])
        self._done = self._taken = 0
        self._failures: dict[str, Outcome] = {}
        self._problem: str | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Stop after the files in hand. The next start goes on where this one left off."""
        self._stop.set()
        self._thread.join()

    def status(self) -> WatchStatus:
        status = WatchStatus(failures=tuple(self._failures.values()), problem=self._problem)
        if self._taken:
            return replace(status, done=self._done, total=self._taken + self._arrivals.backlog)
        return replace(status, unfinished=self._arrivals.waiting)

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self._watch()
            except Exception as error:  # A full disk or a busy library may well pass.
                _log.debug("Watching failed", exc_info=True)
                known = isinstance(error, BackpostError)
                self._problem = str(error) if known else describe_fault(error, "your replays")
                self._stop.wait(RESCAN_S)

    def _watch(self) -> None:
        self._arrivals = Arrivals(candidate_folders(), newest=_FILES_BETWEEN_LOOKS)
        self._arrivals.skip(already_imported(self._library.database))
        self._problem = None
        # Half of the cores are left to the game.
        jobs = max(_FEWEST_WORKERS, min(usable_cores() // 2, _MOST_WORKERS))
        for batch in watch_folders(self._arrivals, self._stop):
            try:
                self._library.import_files(self._all_from(batch), jobs=jobs, progress=self._note)
            finally:
                self._done = self._taken = 0

    def _all_from(self, batch: list[Path]) -> Iterator[Path]:
        """Yield this batch and those that are ready after it, so that workers start only once."""
        while batch:
            self._taken += len(batch)
            for path in batch:
                if self._stop.is_set():
                    return
                yield path
            batch = self._arrivals.collect(time.monotonic()) if self._arrivals.backlog else []

    def _note(self, progress: Progress) -> None:
        self._done, outcome = progress.done, progress.outcome
        self._failures.pop(outcome.file, None)
        if outcome.status == "failed":
            self._failures[outcome.file] = outcome
