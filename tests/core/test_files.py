from pathlib import Path

import pytest

from backpost.disk import replacing, write_atomically
from backpost.errors import BackpostError
from backpost.sources import game_folders


def test_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(BackpostError, match="No space left"), replacing(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_replacing_waits_for_a_file_that_windows_holds_open(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(), PermissionError()]

    def held_open(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held_open)
    write_atomically(tmp_path / "out", b"new")
    assert (tmp_path / "out").read_bytes() == b"new"


def test_game_folders_under_proton_heroic_and_other_disks(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(game_folders, "_PLATFORM", "linux")
    game = "Documents/My Games/Rocket League/TAGame"
    expected = {
        tmp_path / f"disk2/steamapps/compatdata/252950/pfx/drive_c/users/steamuser/{game}/Demos",
        tmp_path / f"Games/Heroic/Prefixes/default/Rocket League/drive_c/users/me/{game}/DemosEpic",
    }
    for folder in (*expected, tmp_path / ".steam/steam/steamapps"):
        folder.mkdir(parents=True)
    (tmp_path / ".steam/steam/steamapps/libraryfolders.vdf").write_text(
        f'"1" {{ "path"  "{tmp_path / "disk2"}" }}'
    )
    assert set(game_folders.game_folders()) == expected


def test_windows_documents_folder_follows_redirection(tmp_path, monkeypatch):
    monkeypatch.setattr(game_folders, "_PLATFORM", "win32")
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path / "Dokumente")
    folder = tmp_path / "Dokumente/My Games/Rocket League/TAGame/DemosEpic"
    folder.mkdir(parents=True)
    assert folder in game_folders.game_folders()
