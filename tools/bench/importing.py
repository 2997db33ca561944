"""Importing on one core and on two, and memory over a long import.

Run as a program, this makes the long import, which needs a process of its own.
"""

import json
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil  # type: ignore[import-untyped, unused-ignore]

import backpost
from backpost.decode.container import BLOCK_PREFIX
from backpost.decode.crc import replay_crc
from backpost.library import Library, MatchFilter, Progress, Upload
from backpost.replay import container_of
from backpost.workers.pool import usable_cores
from tools.bench.measure import GROWTH, Row, bench_replay, best_ms, run_python

_TIMED = 200
_SHORT, _LONG = 100, 100 * GROWTH
_ROUNDS = 2
_ANALYSE_FOLDER = """
import pathlib, sys, backpost
for path in pathlib.Path(sys.argv[1]).iterdir():
    backpost.analyze(backpost.load(path, cache=False))
"""


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        return [*_timed_rows(Path(folder)), _memory_row(Path(folder, "memory.sqlite"))]


def _distinct_matches(count: int) -> Iterator[bytes]:
    """Yield the replay with a new GUID and a new Epic account each time.

    A new GUID alone would not do: the same people making the same moves are one game.
    """
    replay = backpost.load(bench_replay(), cache=False)
    data, body_start = replay.data, container_of(replay).body_start
    account = next(player.id for player in replay.match.players if player.id.startswith("epic:"))
    guid, epic_id = (replay.match.info.guid or "").encode(), account.removeprefix("epic:").encode()
    places = {text: list(_places(data, text)) for text in (guid, epic_id)}
    for number in range(count):
        edited = bytearray(data)
        for old, new in ((guid, b"%032X" % number), (epic_id, b"e%031x" % number)):
            change = int.from_bytes(old, "little") ^ int.from_bytes(new, "little")
            for at, shift in places[old]:
                span = slice(at, at + len(old) + 1)
                patched = int.from_bytes(edited[span], "little") ^ change << shift
                edited[span] = patched.to_bytes(len(old) + 1, "little")
        for start in (0, body_start):
            size = BLOCK_PREFIX.unpack_from(edited, start)[0]
            block = bytes(edited[start + BLOCK_PREFIX.size :][:size])
            BLOCK_PREFIX.pack_into(edited, start, size, replay_crc(block))
        # Real files differ in size, which spares the importer from hashing them twice.
        yield bytes(edited) + bytes(number)


def _places(data: bytes, text: bytes) -> Iterator[tuple[int, int]]:
    """Yield each byte and bit at which `text` starts. In the frames, that can be any bit."""
    whole = int.from_bytes(data, "little")
    for shift in range(8):
        shifted, at = (whole >> shift).to_bytes(len(data), "little"), -1
        while (at := shifted.find(text, at + 1)) >= 0:
            yield at, shift


def _timed_rows(folder: Path) -> list[Row]:
    replays = folder / "replays"
    replays.mkdir()
    for number, data in enumerate(_distinct_matches(_TIMED)):
        (replays / f"{number}.replay").write_bytes(data)
    libraries: list[Path] = []

    def import_afresh(jobs: int) -> None:
        libraries.append(folder / f"{len(libraries)}.sqlite")
        import_into_latest(jobs)

    def import_into_latest(jobs: int) -> None:
        run_python("-m", "backpost", "import", replays, "--library", libraries[-1], "--jobs", jobs)

    times_ms = best_ms(
        lambda: run_python("-c", _ANALYSE_FOLDER, replays),
        lambda: import_afresh(jobs=1),
        lambda: import_afresh(jobs=2),
        lambda: import_into_latest(jobs=2),
        rounds=_ROUNDS,
    )
    for library in libraries:
        check_count(library, _TIMED)
    alone_s, one_s, two_s, again_s = (ms / 1000 for ms in times_ms)
    name, gain = f"Import {_TIMED} matches", 1.7 if usable_cores() > 1 else None
    row = partial(Row, decoder="native")
    return [
        row(f"{name} on one core", one_s, "s", "analysis alone", alone_s, at_most=1.3),
        row("The same", one_s, "s", "on two cores", two_s, at_least=gain),
        Row(f"{name} again", again_s, "s"),
    ]


def check_count(path: Path, expected: int) -> None:
    with Library(path) as library:
        if (count := library.count(MatchFilter(complete=True))) != expected:
            raise RuntimeError(f"{count} whole matches were stored, not {expected}")


def _memory_row(library: Path) -> Row:
    short_mb, long_mb = json.loads(run_python("-m", __name__, library))
    check_count(library, _LONG)
    name = f"Peak memory after importing {_LONG:,}"
    return Row(name, long_mb, "MB", f"after {_SHORT}", short_mb, at_most=1.1, decoder="native")


def _peaks_of_a_long_import(path: str) -> list[float]:
    """Return the peak MB of the importer and its workers together, part way and at the end."""
    peaks, peak_mb = [], 0.0

    def measure(step: Progress) -> None:
        nonlocal peak_mb
        ids = [os.getpid(), *(child.pid for child in multiprocessing.active_children())]
        peak_mb = max(peak_mb, sum(psutil.Process(pid).memory_info().rss for pid in ids) / 2**20)
        if step.done in (_SHORT, _LONG):
            peaks.append(peak_mb)
        # The library saves a copy of each upload, which would take over a gigabyte of disk.
        library.kept_replays.discard(step.outcome.sha256 or "")

    uploads = (Upload(f"{n}.replay", data) for n, data in enumerate(_distinct_matches(_LONG)))
    with Library(path) as library:
        library.import_files(uploads, jobs=2, progress=measure)
    return peaks


if __name__ == "__main__":
    print(json.dumps(_peaks_of_a_long_import(sys.argv[1])))
