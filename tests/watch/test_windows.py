"""What goes wrong only on Windows. Where a fault can be staged, its test runs everywhere."""

import os
import socket
import struct
import subprocess
import sys

import httpx
import pytest
from starlette.staticfiles import StaticFiles

from backpost import disk
from backpost.cli import desktop, windows
from backpost.library import Library
from backpost.tables import workbook
from tests.web.conftest import client_of, serving
from tools.writer import quick_game

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or Wine")
BACKPOST = [sys.executable, "-m", "backpost"]


@pytest.fixture
def started(monkeypatch):
    """Start as on Windows, and return the arguments that the command line is given."""
    monkeypatch.setattr(windows, "mend_streams", lambda: None)

    def start(*arguments, console=("cmd.exe", "backpost.exe", "python.exe")):
        monkeypatch.setattr(sys, "argv", ["backpost", *map(str, arguments)])
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setattr(windows, "_programs_in_console", lambda: console)
        given = []
        windows.run_on_windows(given.extend)
        return given

    return start


def test_a_drop_on_the_installed_program_opens_the_app_but_a_typed_path_prints(started, tmp_path):
    replay = tmp_path / "a.replay"
    own_window = ("python3.11.exe", "backpost.exe")
    assert started(replay, console=own_window) == ["serve", "--watch", f"--open={replay}"]
    assert started(replay) == [str(replay)]
    assert started("import", replay, console=own_window) == ["import", str(replay)]


def test_a_tilde_is_the_users_folder(started, monkeypatch, tmp_path):
    monkeypatch.setattr(windows.Path, "home", lambda: tmp_path)
    given = started("import", "~", r"~\Demos", "--library=~/a", "~ace~", "a~/b")
    assert given[1:4] == [str(tmp_path), rf"{tmp_path}\Demos", f"--library={tmp_path}/a"]
    assert given[4:] == ["~ace~", "a~/b"]


def test_a_quoted_folder_that_ends_in_a_backslash(started, capsys):
    assert started("import", r'C:\my games"') == ["import", r"C:\my games"]
    assert started("league", "-m", 'he said "gg"')[-1] == 'he said "gg"'
    with pytest.raises(SystemExit, match="2"):
        started("import", r'C:\my games" --league spring')
    assert r'Leave that backslash out: "C:\my games"' in " ".join(capsys.readouterr().err.split())


@windows_only
def test_a_scheduled_pull_asks_nothing():
    environment = os.environ | {"BALLCHASING_TOKEN": ""}
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "timeout": 120}
    with socket.create_server(("127.0.0.1", 0)) as ours:
        command = [*BACKPOST, "pull", "group", "--api", f"http://127.0.0.1:{ours.getsockname()[1]}"]
        done = subprocess.run(command, env=environment, check=False, **options)
    assert b"Set BALLCHASING_TOKEN" in done.stderr


@windows_only
def test_redirected_text_keeps_every_letter(tmp_path):
    quick_game(["ΣΩΖΔ名"], ["Bo"], length_s=20).write(tmp_path / "a.replay")
    done = subprocess.run([*BACKPOST, "summary", tmp_path], capture_output=True, check=True)
    assert "ΣΩΖΔ名" in done.stdout.decode()


@windows_only
def test_a_console_is_asked_to_show_colours():
    code = "from backpost.cli import windows as w; w.mend_streams(); exit(w._console_mode(-12))"
    hidden_console = subprocess.CREATE_NO_WINDOW
    mode = subprocess.call([sys.executable, "-c", code], creationflags=hidden_console)
    assert mode & windows._VIRTUAL_TERMINAL_PROCESSING


@windows_only
def test_the_server_outlives_a_client_that_hangs_up_while_it_starts(tmp_path):
    reset_on_close = struct.pack("hh", 1, 0)
    with serving(tmp_path / "library.sqlite") as address:
        with socket.create_connection(("127.0.0.1", httpx.URL(address).port)) as impatient:
            impatient.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, reset_on_close)
        assert httpx.get(f"{address}/static/app.js", timeout=120, trust_env=False).is_success


def test_a_drive_that_cannot_give_real_paths(run, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(22, "The volume does not contain a recognized file system")

    quick_game(length_s=20).write(tmp_path / "a.replay")
    run("keygen", "--name", "Ada")
    monkeypatch.setattr(os.path, "realpath", refuse)
    assert "1 new match" in run("import", tmp_path, tmp_path / "a.replay").stdout
    assert "Signed 1 new file" in run("import", tmp_path, "--sign").stdout
    assert run("sign", tmp_path).exit_code == run("verify", tmp_path).exit_code == 0


def test_a_name_that_windows_forbids_is_not_found(tmp_path, monkeypatch):
    def as_on_windows(self, path, look_up=StaticFiles.lookup_path):
        if "?" in path:
            raise OSError(22, "The filename, directory name, or volume label syntax is incorrect")
        return look_up(self, path)

    monkeypatch.setattr(StaticFiles, "lookup_path", as_on_windows)
    with Library(tmp_path) as library, client_of(library) as client:
        names = ("a%3Fb", "Q:/a", "app.js")
        assert [client.get(f"/static/{name}").status_code for name in names] == [404, 404, 200]


class TestTheStoresPython:
    @pytest.fixture(autouse=True)
    def places(self, tmp_path, monkeypatch):
        monkeypatch.setattr(disk.Path, "home", lambda: tmp_path)
        self.usual, self.lasting = tmp_path / "Local/backpost", tmp_path / "backpost-data"
        package = "Local/Packages/PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0"
        self.diverted = tmp_path / package / "LocalCache/Local/backpost"
        (self.usual / "Cache").mkdir(parents=True)
        self.patch = monkeypatch

    def folder(self, *, store):
        python = "WindowsApps/PythonSoftwareFoundation.Python.3.12_x64" if store else "Python312"
        self.patch.setattr(sys, "base_prefix", f"C:/Program Files/{python}")
        return disk._windows_folder.__wrapped__(self.usual)

    def test_a_new_user_is_kept_out_of_its_reach_and_other_programs_follow(self):
        assert (self.folder(store=False), self.folder(store=True)) == (self.usual, self.lasting)
        self.lasting.mkdir()
        assert self.folder(store=False) == self.lasting

    def test_data_in_the_usual_place_stays_there(self, caplog):
        (self.usual / "keys").mkdir()
        assert self.folder(store=True) == self.folder(store=False) == self.usual
        assert not caplog.text

    def test_diverted_data_is_found_and_warned_of_until_it_is_moved(self, caplog):
        (self.diverted / "keys").mkdir(parents=True)
        assert self.folder(store=False) == self.folder(store=True) == self.diverted
        assert f"{self.diverted} will be deleted" in caplog.text
        caplog.clear()
        self.diverted.rename(self.lasting)
        assert (self.folder(store=True), caplog.text) == (self.lasting, "")


def test_the_download_is_its_own_workbook_reader(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["backpost.exe", *workbook.PYTHON_ARGUMENTS, "1", "1"])
    monkeypatch.setattr(workbook, "main", lambda: sys.exit("read a workbook"))
    with pytest.raises(SystemExit, match="read a workbook"):
        desktop.main()
