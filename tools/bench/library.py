"""Importing on one core and on two, memory over a long import, and pages of a large library.

Every match is made from the reference replay. BACKPOST_BENCH_QUICK=1 runs a tenth of each.
"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import backpost
from backpost.decode.container import BLOCK_PREFIX
from backpost.decode.crc import replay_crc
from backpost.library import Library, MatchFilter, Progress, Upload, player_page, review_queue
from backpost.library.db.appearances import PlayerGames
from backpost.library.players.accounts import list_players
from backpost.replay import container_of
from backpost.workers.pool import usable_cores
from tools.bench.measure import ROOT, Row, bench_replay, best_ms

_SCALE = 10 if os.environ.get("BACKPOST_BENCH_QUICK") else 1
_TIMED = 500 // _SCALE
_SHORT, _LONG = 500 // _SCALE, 5000 // _SCALE
_STORED = 100_000 // _SCALE
_ROUNDS = 2
_PAGE_MS = 300
_REGULARS = 20_000  # accounts that take turns; one more plays in every match


def distinct_matches(count: int) -> Iterator[bytes]:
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


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return [*_import_rows(folder), _memory_row(folder), *_page_rows(folder)]


def _seconds(*arguments: object) -> float:
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=ROOT)
    return time.perf_counter() - start


def _import_rows(folder: Path) -> list[Row]:
    replays = folder / "replays"
    replays.mkdir()
    for number, data in enumerate(distinct_matches(_TIMED)):
        (replays / f"{number}.replay").write_bytes(data)
    times = []
    for attempt in range(_ROUNDS):
        paths = [folder / f"{attempt}-{jobs}.sqlite" for jobs in (1, 2)]
        imports = [
            _seconds("-m", "backpost", "import", replays, "--library", path, "--jobs", jobs)
            for jobs, path in enumerate(paths, start=1)
        ]
        times.append([*imports, _seconds("-m", __name__, "analyse", replays)])
        for path in paths:
            _check_count(path, _TIMED)
    one, two, alone = map(min, zip(*times, strict=True))
    again = _seconds("-m", "backpost", "import", replays, "--library", paths[0])
    name, gain = f"Import {_TIMED} matches", 1.7 if usable_cores() > 1 else None
    return [
        Row(f"{name} on one core", one, "s", "analysis alone", alone, at_most=1.3),
        Row(f"{name} on one core", one, "s", "on two", two, at_least=gain),
        Row(f"{name} again", again, "s"),
    ]


def _check_count(path: Path, expected: int) -> None:
    with Library(path) as library:
        if (count := library.count(MatchFilter(complete=True))) != expected:
            raise RuntimeError(f"{count} whole matches were stored, not {expected}")


def _memory_row(folder: Path) -> Row:
    command = [sys.executable, "-m", __name__, "memory", str(folder / "memory.sqlite")]
    output = subprocess.run(command, check=True, capture_output=True, cwd=ROOT).stdout
    _check_count(folder / "memory.sqlite", _LONG)
    short, long = json.loads(output)
    return Row(f"Peak memory after {_LONG:,} replays", long, "MB", f"after {_SHORT}", short, 1.1)


def _watch_memory(path: str) -> None:
    """The peaks of the importer and its workers together, part way and at the end."""
    import multiprocessing

    import psutil  # type: ignore[import-untyped, unused-ignore]

    peaks, peak_mb = [], 0.0

    def measure(step: Progress) -> None:
        nonlocal peak_mb
        ids = [os.getpid(), *(child.pid for child in multiprocessing.active_children())]
        peak_mb = max(peak_mb, sum(psutil.Process(pid).memory_info().rss for pid in ids) / 2**20)
        if step.done in (_SHORT, _LONG):
            peaks.append(peak_mb)
        # The library keeps what it is handed in memory, which would take 7 GB of disk.
        library.kept_replays.discard(step.outcome.sha256 or "")

    uploads = (Upload(f"{n}.replay", data) for n, data in enumerate(distinct_matches(_LONG)))
    with Library(path) as library:
        library.import_files(uploads, jobs=2, progress=measure)
    print(json.dumps(peaks))


def _page_rows(folder: Path) -> list[Row]:
    with Library(folder / "large.sqlite") as library:
        library.import_files(bench_replay())
        everywhere = library.matches().matches[0].blue.players[0].id
        with library.database.writing() as db:
            _multiply(db, everywhere)
        _check_count(library.path, _STORED)
        pages = {
            "First page of matches": library.matches,
            "Last page of matches": lambda: library.matches(offset=_STORED - 50),
            "Matches of one week": lambda: library.matches(MatchFilter(league="bench", week="7")),
            "Search of matches": lambda: library.matches(MatchFilter(search="player 1234")),
            "Matches of a player in all": lambda: library.matches(MatchFilter(player=everywhere)),
            "List of players": lambda: list_players(library),
            "Page of a regular player": lambda: player_page(library, "Player 1234"),
            "Page of a player in all": lambda: player_page(library, everywhere),
            "Every figure of 200 games": lambda: _latest_games(library, everywhere),
        }
        times = best_ms(*pages.values(), lambda: review_queue(library), rounds=3)
    rows = [
        Row(f"{name}, {_STORED:,} stored", ms, "ms", at_most=_PAGE_MS)
        for name, ms in zip(pages, times, strict=False)
    ]
    return [*rows, Row(f"Review queue, {_STORED:,} stored", times[-1], "ms")]


def _latest_games(library: Library, account: str) -> None:
    with library.database.reading() as db:
        PlayerGames(db, [account], MatchFilter()).latest(200)


def _multiply(db: sqlite3.Connection, everywhere: str) -> None:
    """Copies the one stored match with new ids, times and players. No page reads the reports."""
    regular = f"((n * 7 + seat * 2857) % {_REGULARS})"

    def theirs(column: str, made_up: str) -> str:
        return f"iif(account = :everywhere, {column}, {made_up} || {regular})"

    at, account = "at + n * 600", theirs("account", "'steam:'")
    changes = {
        "matches": {
            **{
                "number": "n",
                "id": "'m' || n",
                "copy": "n",
                "guid": "printf('%032X', n)",
                "at": at,
            },
            **{
                "league": "'bench'",
                "week": "n / 500",
                "words": f"words || ' player ' || (n % {_REGULARS})",
            },
        },
        "copies": {
            **{"number": "n", "match": "n", "sha256": "printf('%064x', n)", "body": "n"},
            **{"guid": "printf('%032X', n)"},
        },
        "appearances": {
            **{"match": "n", "at": at, "account": account, "won": "n % 2"},
            **{"name": theirs("name", "'Player '"), "folded": theirs("folded", "'player '")},
        },
        "figures": {"match": "n", "account": account},
        "evidence": {"match": "n", "account": account},
    }
    db.execute("PRAGMA cache_size = -500000")
    for table, changed in changes.items():
        columns = [row["name"] for row in db.execute(f"PRAGMA table_info({table})")]
        by_account = table in ("figures", "evidence")
        seats = "JOIN appearances USING (match, account) WHERE match = 1" if by_account else ""
        db.execute(f"CREATE TEMP TABLE one AS SELECT * FROM {table} {seats}")
        db.execute(
            "WITH RECURSIVE up(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM up WHERE n < :last) "
            f"INSERT INTO {table} SELECT {', '.join(changed.get(c, c) for c in columns)} "
            "FROM up CROSS JOIN one",
            {"everywhere": everywhere, "last": _STORED},
        )
        db.execute("DROP TABLE one")
    db.execute("PRAGMA cache_size = -2000")


if __name__ == "__main__":
    if sys.argv[1] == "memory":
        _watch_memory(sys.argv[2])
    else:
        for file in sorted(Path(sys.argv[2]).iterdir()):
            backpost.analyze(backpost.load(file, cache=False))
