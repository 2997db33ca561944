"""Noticing replays in folders, once the game or a copy has finished writing them."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from backpost.decode.container import parse_container, read_replay_bytes
from backpost.disk import REPLAY_SUFFIX
from backpost.errors import ReplayError
from backpost.sources.finding import find_files

SETTLE_S = 2.0  # unchanged for this long before a file is opened, so as not to be in the game's way
GIVE_UP_S = 60.0  # a file that stays unreadable for this long is broken, not being written
RESCAN_S = 15.0  # network drives send no events, nor does a folder that has only just been made
_TICK_S = 0.25

_log = logging.getLogger(__name__)


class _Stamp(NamedTuple):
    size: int
    changed_ns: int


@dataclass
class _Unsettled:
    stamp: _Stamp
    since_s: float
    next_look_s: float


class Arrivals:
    """Finds the replays in some folders that are new or changed, and whole. Each is given once.

    With `newest`, no more than that many are given at a time, the latest first. `backlog` then
    counts those that were due but left for the next time.
    """

    def __init__(
        self, folders: Sequence[Path], *, skip_existing: bool = False, newest: int | None = None
    ) -> None:
        self.folders = folders
        self.backlog = 0
        self._newest = newest
        self._given = self._stamps() if skip_existing else {}
        self._unsettled: dict[Path, _Unsettled] = {}

    @property
    def waiting(self) -> int:
        """The number of files that have been seen, but not given yet."""
        return len(self._unsettled)

    def skip(self, is_known: Callable[[Path, int, float], bool]) -> None:
        """Leave out, until they change, the files known by their path, size and time of change."""
        for path, stamp in self._stamps().items():
            if is_known(path, stamp.size, stamp.changed_ns / 1e9):
                self._given[path] = stamp

    def collect(self, now_s: float) -> list[Path]:
        """Look through the folders, and return the replays that have become ready."""
        stamps = self._stamps()
        self._given = {path: s for path, s in self._given.items() if stamps.get(path) == s}
        unsettled, backlog = {}, 0
        ready: list[Path] = []
        for path, stamp in stamps.items():
            if path in self._given:
                continue
            file = self._unsettled.get(path)
            if file is None or file.stamp != stamp:
                file = _Unsettled(stamp, now_s, now_s + SETTLE_S)
            if now_s >= file.next_look_s and len(ready) == self._newest:
                backlog += 1
            elif now_s >= file.next_look_s:
                if now_s - file.since_s >= GIVE_UP_S or _is_whole(path):
                    self._given[path] = stamp
                    ready.append(path)
                    continue
                file.next_look_s = now_s + SETTLE_S
            unsettled[path] = file
        self._unsettled, self.backlog = unsettled, backlog
        return ready

    def _stamps(self) -> dict[Path, _Stamp]:
        stamps = {}
        for path in find_files(self.folders):
            try:
                status = path.stat()
            except OSError:
                continue  # gone since it was listed
            if path.suffix.lower() == REPLAY_SUFFIX:
                stamps[path] = _Stamp(status.st_size, status.st_mtime_ns)
        if self._newest:
            return dict(sorted(stamps.items(), key=lambda item: -item[1].changed_ns))
        return stamps


def _is_whole(path: Path) -> bool:
    """Windows gives a copy its full size at once, so the checksums are what tell."""
    try:
        container = parse_container(read_replay_bytes(path), str(path))
    except ReplayError:
        return False
    return container.header_crc_ok and container.body_crc_ok


def watch_folders(arrivals: Arrivals, stop: threading.Event | None = None) -> Iterator[list[Path]]:
    """Yield replays as they become ready, a batch at a time, until `stop` is set."""
    scanned_s = -RESCAN_S
    for changed in _ticks(arrivals.folders, stop or threading.Event()):
        now_s = time.monotonic()
        if changed or now_s - scanned_s >= (SETTLE_S / 2 if arrivals.waiting else RESCAN_S):
            scanned_s = now_s
            if ready := arrivals.collect(now_s):
                yield ready


def _ticks(folders: Sequence[Path], stop: threading.Event) -> Iterator[bool]:
    """Yield, a few times a second, whether something may have changed."""
    import watchfiles  # Only watching needs it, and it is slow to load.

    logging.getLogger("watchfiles").setLevel(logging.ERROR)
    try:
        while not stop.is_set():
            events = watchfiles.watch(
                *filter(os.path.isdir, folders),
                watch_filter=None,
                rust_timeout=int(_TICK_S * 1000),
                yield_on_timeout=True,
                stop_event=stop,
                ignore_permission_denied=True,
            )
            # The watch is renewed, to take in new folders and let go of deleted ones. Until then,
            # Windows may refuse the game a new folder of the same name.
            renew_at = time.monotonic() + RESCAN_S
            with closing(events):
                for changes in events:
                    yield bool(changes)
                    if time.monotonic() >= renew_at:
                        break
    except (OSError, RuntimeError):
        # The system has run out of watches, or a folder went away. Rescans still find everything.
        _log.debug("Change notifications failed, so only rescans are left", exc_info=True)
        while not stop.wait(_TICK_S):
            yield False
