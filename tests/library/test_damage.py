"""What a flipped bit, a read-only disk, a busy library or a stopped process may cost."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from backpost.disk import write_atomically
from backpost.library import Library, LibraryError, player_page
from backpost.library.db import database
from tests.library.making import add, game, script, statuses, with_header, write_games

VERSION_1 = Path(__file__).parent / "samples" / "version-1.sqlite"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def flip_a_bit(library, table):
    with library.database.writing() as db:
        row, packed = db.execute(f"SELECT rowid, packed FROM {table}").fetchone()
        flipped = packed[:40] + bytes([packed[40] ^ 1]) + packed[41:]
        db.execute(f"UPDATE {table} SET packed = ? WHERE rowid = ?", (flipped, row))


def test_a_damaged_report_is_named_passed_over_and_mended(library, run, tmp_path):
    first, _ = add(library, game(), game(minute=10))
    sound = library.report(first.match_id)
    flip_a_bit(library, "reports")
    result = run("export", "matches", "-o", tmp_path / "m.csv")
    assert first.match_id in result.stderr
    assert (result.exit_code, "1 row from 1 match" in result.stdout) == (1, True)
    with pytest.warns(UserWarning, match=first.match_id):
        assert len(list(library.iter_reports())) == 1
    assert library.refresh().count("refreshed") == 1
    assert library.report(first.match_id) == sound


def test_a_report_that_cannot_be_mended_stops_no_other(library):
    renamed = with_header(script(), ReplayName="Another copy")
    counting, _, _ = add(library, game(), renamed, game(minute=10))
    flip_a_bit(library, "reports")
    library.kept_replays.discard(counting.sha256)
    with library.database.writing() as db:
        db.execute("UPDATE copies SET analysis_version = 0")
    assert sorted(statuses(library.refresh().outcomes)) == ["failed", "failed", "refreshed"]


def test_damaged_bot_evidence_costs_no_page_and_is_mended(library):
    add(library, game())
    sound = player_page(library, "Ada")
    flip_a_bit(library, "evidence")
    assert player_page(library, "Ada").wins == 1
    assert library.refresh().count("refreshed") == 1
    assert player_page(library, "Ada") == sound


@pytest.mark.parametrize("upgraded", [True, False])
def test_a_read_only_library_is_read_untouched(tmp_path, monkeypatch, upgraded):
    path = Path(shutil.copy(VERSION_1, tmp_path / "50% of #1.sqlite"))
    if upgraded:
        Library(path).close()
    before = path.read_bytes()
    # Real permissions would not bind root.
    monkeypatch.setattr(os, "access", lambda place, _: tmp_path not in (place, place.parent))
    with Library(path) as library:
        assert player_page(library, "me").wins == 1
        with pytest.raises(LibraryError, match="is read-only"):
            library.forget_failures()
        assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == before


def test_a_busy_library_says_so_and_waits_outside_sqlite(library, monkeypatch, caplog):
    def press_ctrl_c(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(database, "_QUIET_WAIT_S", 0)
    monkeypatch.setattr(database.time, "sleep", press_ctrl_c)
    with closing(sqlite3.connect(library.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(KeyboardInterrupt):
            library.forget_failures()
    assert "is busy" in caplog.text


def test_nobody_can_commit_while_a_checkpoint_runs(library, monkeypatch):
    connect, refusals = sqlite3.connect, []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(library.path, timeout=0)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError as error:
                    refusals.append(str(error))

    def traced(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(try_to_write)
        return db

    with library.database.writing() as db:
        assert db.execute("PRAGMA wal_autocheckpoint").fetchone()[0] == 0
    monkeypatch.setattr(sqlite3, "connect", traced)
    library.close()
    assert refusals == ["database is locked"]


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_stopped_import_leaves_one_whole_file(tmp_path, name):
    games, path = write_games(tmp_path / "games", 24), tmp_path / "data" / "l.sqlite"
    command = [sys.executable, "-m", "backpost", "import", games, "--json", "--library", path]
    with subprocess.Popen(
        [*command, "-j", "1"],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # in case of nohup
    ) as process:
        reported = [process.stdout.readline() for _ in range(3)]
        process.send_signal(getattr(signal, name))
        reported += process.stdout.readlines()
    assert list(path.parent.iterdir()) == [path]
    with Library(path) as library:
        assert library.count() >= len(reported)


@posix_only
def test_only_the_scratch_files_of_dead_runs_are_cleared(tmp_path):
    code = (
        "import pathlib, sys; from backpost import disk\n"
        "print(disk.scratch_folder(pathlib.Path(sys.argv[1])), flush=True); input()"
    )
    command = [sys.executable, "-c", code, tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as live, subprocess.Popen(command, **pipes) as dead:
        wanted, _ = (Path(process.stdout.readline().strip()) for process in (live, dead))
        dead.kill()
        dead.wait()
        for old in (".0123456789ab.tmp", ".mine.tmp"):
            (tmp_path / old).touch()
            os.utime(tmp_path / old, (0, 0))
        write_atomically(tmp_path / "new", b"")
        assert {path.name for path in tmp_path.iterdir()} == {wanted.name, ".mine.tmp", "new"}
        live.kill()


def test_listing_matches_loads_no_analysis(library):
    add(library, game())
    command = [sys.executable, "-X", "importtime", "-m", "backpost", "matches"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "1 of 1" in result.stdout
    assert not [name for name in ("numpy", "cryptography", "pydantic") if name in result.stderr]
