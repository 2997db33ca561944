from pathlib import Path

import pytest

from backpost.library import Library
from tools.writer import quick_game

GAMES = 14


@pytest.fixture
def week(tmp_path, monkeypatch):
    """A relative path, which workers could not open."""
    monkeypatch.chdir(tmp_path)
    Path("week").mkdir()
    for number in range(GAMES):
        game = quick_game(score=(number % 3, 3), length_s=30, start=1_773_000_000 + number * 600)
        game.write(f"week/{number:02}.replay")
    Path("week/bad.replay").write_text("not a replay")
    return "week"


def test_analyze_prints_what_one_machine_would(run, cluster, week):
    there = run("analyze", week, "--json", "--scheduler", cluster.address)
    here = run("analyze", week, "--json", "--jobs", 1)
    assert (there.exit_code, there.stdout, there.stderr) == (1, here.stdout, here.stderr)
    assert len(there.stdout.splitlines()) == GAMES + 1


def test_import_stores_what_one_machine_would_though_a_worker_is_killed(cluster, week):
    def kill_one(progress):
        if progress.done == 2:
            cluster.kill(cluster.workers[0])

    with Library("there.sqlite") as there, Library("here.sqlite") as here:
        summary = there.import_files(week, scheduler=cluster.address, progress=kill_one)
        assert summary == here.import_files(week)
        assert list(there.iter_reports()) == list(here.iter_reports())
    assert (summary.count("added"), len(cluster.client.nthreads())) == (GAMES, 1)


def test_the_import_command_takes_a_scheduler(run, cluster, week):
    assert "not a scheduler's address" in run("import", week, "--scheduler", "?").stderr
    assert run("import", week, "--scheduler", cluster.address).exit_code == 1
    with Library() as library:
        assert (library.count(), len(library.failures())) == (GAMES, 1)
