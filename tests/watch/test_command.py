import json

import pytest

from backpost.cli.commands import importing as command
from backpost.library import Library, MatchFilter
from backpost.sources import watch
from tools.writer import quick_game


def game(number, **options):
    return quick_game(score=(2, 1), length_s=20, start=1_773_000_000 + number * 600, **options)


@pytest.fixture
def meanwhile(monkeypatch):
    """Runs each step in turn while the command watches, and then presses Ctrl-C."""
    steps = []

    def ticks(*_):
        for step in [lambda: None, *steps]:
            step()
            yield True
        raise KeyboardInterrupt

    monkeypatch.setattr(watch, "SETTLE_S", 0)
    monkeypatch.setattr(watch, "_ticks", ticks)
    return steps


def test_the_games_folder_is_caught_up_on_and_followed(run, tmp_path, meanwhile, monkeypatch):
    monkeypatch.setattr(command, "game_folders", lambda: [tmp_path])
    game(1).write(tmp_path / "old.replay")
    new, data = tmp_path / "new.replay", game(2, team_names=("Owls\x1b[2J", "Foxes")).to_bytes()
    meanwhile += [lambda: new.write_bytes(data[:5000]), lambda: new.write_bytes(data)]

    result = run("watch", "--week", 3)

    assert result.exit_code == 130
    first, second = result.stdout.splitlines()
    assert "Blue 2-1 Orange" in first
    assert "Owls?[2J 2-1 Foxes" in second
    with Library() as library:
        assert (library.count(MatchFilter(week="3")), library.failures()) == (2, ())

    meanwhile.clear()
    again = run("watch")
    assert again.stdout == ""
    assert "2 already in the library" in again.stderr


def test_a_broken_file_is_reported_and_watching_goes_on(run, tmp_path, meanwhile, monkeypatch):
    monkeypatch.setattr(watch, "GIVE_UP_S", 0)
    game(1).write(tmp_path / "old.replay")
    meanwhile += [
        lambda: (tmp_path / "bad.replay").write_text("not a replay"),
        lambda: game(2).write(tmp_path / "new.replay"),
    ]
    result = run("watch", tmp_path, "--new-only", "--json")
    bad, new = map(json.loads, result.stdout.splitlines())
    assert "not a Rocket League replay" in bad["error"]
    assert (new["file"], new["status"]) == (str(tmp_path / "new.replay"), "added")


def test_with_nothing_to_watch_it_says_what_to_do(run, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "game_folders", list)
    for arguments, message in (([], "backpost watch FOLDER"), ([tmp_path / "x"], "no such folder")):
        result = run("watch", *arguments)
        assert result.exit_code == 1
        assert message in result.stderr
