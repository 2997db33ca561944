import os
import queue
import shutil
import threading
import time
from contextlib import suppress

import pytest
import watchfiles

from backpost.sources import watch
from backpost.sources.watch import GIVE_UP_S, SETTLE_S, Arrivals, watch_folders
from tools.writer import quick_game


@pytest.fixture(scope="module")
def replay():
    return quick_game(score=(1, 0), length_s=20).to_bytes()


def test_a_whole_replay_is_given_once_when_it_has_settled(tmp_path, replay):
    arrivals = Arrivals([tmp_path])
    path = tmp_path / "week 1" / "Final.REPLAY"
    path.parent.mkdir()
    path.write_bytes(replay)
    (tmp_path / "notes.txt").write_bytes(replay)
    assert [arrivals.collect(now) for now in (0, SETTLE_S / 2, SETTLE_S, 999)] == [
        [],
        [],
        [path],
        [],
    ]
    assert not arrivals.waiting


@pytest.mark.parametrize("filler", [b"", b"\0"], ids=["growing", "full size at once"])
def test_a_stalled_copy_is_waited_for(tmp_path, replay, filler):
    arrivals, path, half = Arrivals([tmp_path]), tmp_path / "a.replay", len(replay) // 2
    path.write_bytes(replay[:half] + filler * (len(replay) - half))
    before = path.stat()
    assert [arrivals.collect(now) for now in (0, 10, 20)] == [[], [], []]
    path.write_bytes(replay)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))  # as a copy may leave it
    assert arrivals.collect(30) + arrivals.collect(40) == [path]


def test_a_broken_file_is_given_in_the_end_and_again_when_mended(tmp_path, replay):
    arrivals, path = Arrivals([tmp_path]), tmp_path / "a.replay"
    path.write_bytes(replay[:100])
    assert [arrivals.collect(now) for now in (0, GIVE_UP_S, 200)] == [[], [path], []]
    path.write_bytes(replay)
    assert [arrivals.collect(now) for now in (300, 310)] == [[], [path]]


def test_existing_replays_can_be_skipped_and_a_vanished_one_is_forgotten(tmp_path, replay):
    (tmp_path / "old.replay").write_bytes(replay)
    arrivals = Arrivals([tmp_path], skip_existing=True)
    (tmp_path / "saving.replay").write_bytes(replay)
    assert arrivals.collect(0) == []
    (tmp_path / "saving.replay").rename(tmp_path / "new.replay")
    assert arrivals.collect(10) + arrivals.collect(20) == [tmp_path / "new.replay"]


def make_once_let_go(folder):
    """On Windows, a deleted folder keeps its name for as long as it is watched."""
    for _ in range(300):
        with suppress(FileExistsError, PermissionError):
            return folder.mkdir()
        time.sleep(0.1)
    return pytest.fail("the watcher never let go of the folder")


@pytest.mark.parametrize("trouble", [None, "folder replaced", "no events"])
def test_watching_a_real_folder(tmp_path, replay, monkeypatch, trouble):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watch, "SETTLE_S", 0.1)
    # Without trouble, only an event can reveal the second file.
    monkeypatch.setattr(watch, "RESCAN_S", 0.2 if trouble else 1e9)
    if trouble == "no events":
        monkeypatch.setattr(watchfiles, "watch", refuse)
    folder, stop, batches = tmp_path / "Demos", threading.Event(), queue.Queue()
    folder.mkdir()
    (folder / "first.replay").write_bytes(replay)
    found = watch_folders(Arrivals([folder]), stop)
    thread = threading.Thread(target=lambda: list(map(batches.put, found)))
    thread.start()
    try:
        assert batches.get(timeout=30) == [folder / "first.replay"]
        if trouble == "folder replaced":
            shutil.rmtree(folder)
            make_once_let_go(folder)
        (folder / "second.replay").write_bytes(replay)
        assert batches.get(timeout=30) == [folder / "second.replay"]
    finally:
        stop.set()
        thread.join()
