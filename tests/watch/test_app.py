"""`serve --watch`, and the program that a player double-clicks."""

import os
import socket
import sys
import time
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest
from fastapi.testclient import TestClient

from backpost.cli import desktop
from backpost.cli.commands import serve
from backpost.errors import BackpostError
from backpost.library import Library, LibraryError
from backpost.library.importing.run import already_imported
from backpost.library.players.accounts import find_player
from backpost.sources import game_folders, watch
from backpost.sources.watch import Arrivals
from backpost.web import handover
from backpost.web.server import watcher
from backpost.web.server.app import create_app
from tests.watch.test_command import game


@pytest.fixture
def library():
    with Library() as library:
        yield library


@pytest.fixture
def demos(tmp_path, monkeypatch):
    """The game's folder, which is not there yet."""
    monkeypatch.setattr(game_folders, "_bases", lambda: [tmp_path])
    monkeypatch.setattr(watch, "SETTLE_S", 0.05)
    for module in (watch, watcher):
        monkeypatch.setattr(module, "RESCAN_S", 0.1)
    monkeypatch.setattr(watcher, "_FEWEST_WORKERS", 1)  # starting processes is slow
    monkeypatch.setattr(watcher, "_MOST_WORKERS", 1)
    return tmp_path / "DemosEpic"


@contextmanager
def watching(library):
    app = create_app(library, watch=True)
    with TestClient(app, "http://127.0.0.1", client=("127.0.0.1", 1)) as client:
        yield client


def wait_for(client, path, words):
    deadline = time.monotonic() + 120
    while words not in (answer := client.get(path)).text:
        assert time.monotonic() < deadline, answer.text
        time.sleep(0.1)
    return answer


def saved(folder, number):
    folder.mkdir(exist_ok=True)
    path = folder / f"{number}.replay"
    game(number).write(path)
    os.utime(path, (1_700_000_000 + number,) * 2)
    return path


def test_from_no_folder_to_a_first_match_a_bad_file_and_saying_who_i_am(
    library, demos, monkeypatch
):
    with watching(library) as client:
        assert "Waiting for your first replay" in client.get("/").text
        saved(demos, 1)
        wait_for(client, "/", "Which player are you?")
        wait_for(client, "/watching", "Watching for new replays")
        (demos / "bad.replay").write_text("half a replay")
        wait_for(client, "/watching", "fully saved")
        monkeypatch.setattr(watch, "GIVE_UP_S", 0)
        wait_for(client, "/watching", "</span>bad.replay: not a Rocket League replay")

        player = library.matches().matches[0].blue.players[0]
        assert "This is me" in client.get("/player", params={"id": player.id}).text
        assert "Which player" not in client.post("/me", data={"id": player.id}).text
        assert find_player(library, "me").id == player.id


def test_trouble_with_the_library_is_shown_and_got_over(library, demos, monkeypatch):
    def refuse(*_, **__):
        raise LibraryError("The disk is full.")

    saved(demos, 1)
    with watching(library) as client, monkeypatch.context() as patch:
        patch.setattr(library, "import_files", refuse)
        wait_for(client, "/watching", "The disk is full.")
        patch.undo()
        wait_for(client, "/", "1 match ")


def test_the_newest_go_first_and_one_just_saved_jumps_the_queue(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "SETTLE_S", 0)
    first, second, third = (saved(tmp_path, number) for number in (1, 2, 3))
    arrivals = Arrivals([tmp_path], newest=1)
    assert (arrivals.collect(0), arrivals.backlog) == ([third], 2)
    latest = saved(tmp_path, 4)
    assert [arrivals.collect(now) for now in (1, 2, 3, 4)] == [[latest], [second], [first], []]


def test_a_later_start_reads_only_what_is_new_or_changed(library, tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "SETTLE_S", 0)
    _, changed = saved(tmp_path, 1), saved(tmp_path, 2)
    library.import_files(tmp_path)
    new = saved(tmp_path, 3)
    os.utime(changed, (time.time() + 5,) * 2)
    arrivals = Arrivals([tmp_path])
    arrivals.skip(already_imported(library.database))
    assert arrivals.collect(0) == [changed, new]


def test_a_drop_goes_to_the_running_app_and_outlives_its_file(
    run, library, demos, tmp_path, monkeypatch
):
    opened, dropped = [], saved(tmp_path, 1)
    monkeypatch.setattr(serve.webbrowser, "open", lambda url: not opened.append(urlsplit(url)))
    library.remove(library.import_files(dropped).match_ids)
    with handover.sole_watcher(library.path) as running, watching(library) as client:
        assert running is None
        handover.announce(library.path, "http://127.0.0.1:8765/start#key")
        assert "already running" in run("serve", "--watch", "--open", dropped).stdout
        assert (opened[0].port, opened[0].path, opened[0].fragment) == (8765, "/start", "key")

        ticket = {"ticket": parse_qs(opened[0].query)["open"][0]}
        job = client.post("/open", data=ticket).json()
        [result] = wait_for(client, f"/api/v1/imports/{job['id']}", ":true").json()["results"]
        dropped.unlink()
        assert client.get(f"/matches/{result['match_id']}/replay").status_code == 200
        assert "opened before" in client.post("/open", data=ticket).text
        assert client.post("/open", data={"ticket": "../library.sqlite"}).status_code == 422


def test_the_link_of_a_server_that_died_is_not_followed(library, monkeypatch):
    monkeypatch.setattr(handover, "_LONGEST_START_S", 0.3)
    handover.announce(library.path, "http://127.0.0.1:8765/start#old")
    with handover.sole_watcher(library.path) as running:
        assert running is None
        with pytest.raises(BackpostError, match="Close its window"):
            handover.sole_watcher(library.path).__enter__()


def test_any_port_will_do_when_the_usual_ones_are_taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(serve, "USUAL_PORT", port)
        monkeypatch.setattr(serve, "_PORTS_TRIED", 1)
        with serve._listen("127.0.0.1", None) as listener:
            assert listener.getsockname()[1] != port
        with pytest.raises(BackpostError, match=f"port {port} .*Choose another --port"):
            serve._listen("127.0.0.1", port)


@pytest.mark.parametrize(("code", "waits"), [(1, True), (0, False), (130, False), (143, False)])
def test_the_window_stays_open_only_on_an_error(monkeypatch, code, waits):
    asked = []
    monkeypatch.setattr(sys, "argv", ["backpost.exe"])
    monkeypatch.setattr(desktop.command_line, "run", lambda _: sys.exit(code))
    monkeypatch.setattr("builtins.input", asked.append)
    with pytest.raises(SystemExit, match=str(code)):
        desktop.main()
    assert bool(asked) == waits
