import multiprocessing
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import chain, repeat
from pathlib import Path

import pytest

from backpost.errors import BackpostError
from backpost.library import Library, LibraryError, player_page, review_queue
from backpost.library.db import schema
from tests.library.making import add, dump, game, statuses, write_games

SAMPLE = Path(__file__).parent / "samples" / "version-1.sqlite"


def assert_sound(library, at_least):
    with library.database.reading() as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
    stored = list(library.iter_reports())
    assert len(stored) >= at_least
    assert all(len(match.blue.players) == 2 and report["complete"] for match, report in stored)


def test_killing_an_import_loses_nothing_and_a_rerun_finishes(library, tmp_path):
    write_games(tmp_path, 24)
    command = [sys.executable, "-m", "backpost", "import", tmp_path, "--json", "--keep", "-j", "1"]
    for reported in (1, 9):
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            for _ in range(reported):
                assert process.stdout.readline()
            assert library.matches().total >= reported
            process.kill()
        assert_sound(library, reported)
    library.import_files(tmp_path)
    assert library.count() == 24


def test_an_import_cut_short_at_any_step_stores_all_or_nothing(library):
    add(library, game())
    before = dump(library)
    with library.database.reading() as db:
        pass  # the import takes this connection again
    for step in range(1, 5000, 60):
        db.set_progress_handler(partial(next, chain(repeat(False, step), [True], repeat(False))), 1)
        with suppress(LibraryError):
            library.import_bytes(game(minute=10), "second.replay", week=1)
        db.set_progress_handler(None, 0)
        if library.count() == 2:
            break
        assert dump(library) == before
    assert step > 300
    assert library.match("second").week == "1"
    assert_sound(library, 2)


def test_a_worker_that_dies_costs_no_file(library, tmp_path):
    def kill_a_worker(step):
        if step.done == 1:
            multiprocessing.active_children()[0].kill()

    summary = library.import_files(write_games(tmp_path, 12), jobs=2, progress=kill_a_worker)
    assert summary.count("added") == 12


def test_a_full_database_stops_cleanly(library, tmp_path):
    write_games(tmp_path, 12)
    with library.database.reading() as db:
        pages = db.execute("PRAGMA page_count").fetchone()[0]
    db.execute(f"PRAGMA max_page_count = {pages + 12}")
    steps = []
    with pytest.raises(LibraryError, match="Free some disk space"):
        library.import_files(tmp_path, progress=steps.append)
    assert steps
    assert_sound(library, len(steps))
    db.execute("PRAGMA max_page_count = 1000000")
    assert library.import_files(tmp_path).count("added") == 12 - len(steps)


def test_no_match_is_stored_without_its_replay(library):
    library.kept_replays.folder.write_text("in the way")
    with pytest.raises(BackpostError, match="cannot be written"):
        add(library, game())
    assert library.count() == 0


def test_many_threads_import_and_read_a_new_library(tmp_path):
    files = [game(minute=10 * (n % 5)) for n in range(20)]

    def work(number):
        with Library(tmp_path / "new.sqlite") as library:
            (outcome,) = library.import_bytes(files[number], f"{number}.replay").outcomes
            assert library.replay_bytes(outcome.match_id) == files[number]
            return outcome.status

    with ThreadPoolExecutor(10) as pool:
        assert sorted(pool.map(work, range(20))) == ["added"] * 5 + ["known"] * 15


def test_a_reader_sees_one_moment_and_blocks_no_import(library):
    add(library, game(), game(minute=10))
    reading = library.iter_reports()
    next(reading)
    add(library, game(minute=20))
    library.remove("game2")
    assert [match.file for match, _ in reading] == ["game2.replay"]


@pytest.mark.parametrize(
    ("statement", "words"),
    [("PRAGMA user_version = 99", "newer backpost"), ("PRAGMA application_id = 7", "another")],
)
def test_what_is_not_ours_is_refused_untouched(tmp_path, statement, words):
    path = tmp_path / "other.sqlite"
    Library(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)
    before = path.read_bytes()
    with pytest.raises(LibraryError, match=words):
        Library(path)
    assert path.read_bytes() == before


def test_a_replay_named_as_the_library_is_left_alone(tmp_path):
    path = write_games(tmp_path, 1) / "00.replay"
    with pytest.raises(LibraryError, match="not a database"):
        Library(path)
    assert path.read_bytes() == game()


def test_a_migration_happens_whole_or_not_at_all(library, monkeypatch):
    add(library, game())
    steps, step = schema.STEPS, "ALTER TABLE matches ADD COLUMN extra;\n"
    monkeypatch.setattr(schema, "STEPS", (*steps, step + "SELECT * FROM missing;\n"))
    with pytest.raises(LibraryError):
        Library()
    monkeypatch.setattr(schema, "STEPS", (*steps, step))
    with Library() as migrated, migrated.database.reading() as db:
        assert [tuple(row) for row in db.execute("SELECT extra FROM matches")] == [(None,)]
        assert db.execute("PRAGMA user_version").fetchone()[0] == len(steps) + 1


def test_the_first_format_still_opens(tmp_path):
    with Library(shutil.copy(SAMPLE, tmp_path)) as library:
        (match,) = library.iter_matches()
        assert (match.week, match.copies, library.report(match.id)["match"]["winner"]) == (
            "1",
            2,
            "blue",
        )
        assert player_page(library, "me").wins == 1
        assert review_queue(library, dismissed=True)[0].occurrences[0].note == "Seen."
        assert statuses(add(library, game(minute=10))) == ["added"]
