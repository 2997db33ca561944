import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from backpost.demo import SAMPLE_REPLAY
from backpost.errors import BackpostError
from backpost.workers.pool import MAX_WORKER_BYTES, run_batch
from tests.core.making import with_broken_stream
from tools.writer import quick_game

VIEWS = ("analyze", "summary", "stats", "goals", "boost", "kickoff", "rotation")
BACKPOST = (sys.executable, "-m", "backpost")


@pytest.mark.parametrize("command", VIEWS)
def test_every_view_fits_80_columns_and_keeps_names_as_text(run, tmp_path, command):
    names = ["[bold red]x[/]", "\x1b[2Jwipe", "W" * 32]
    quick_game(names, ["名前" * 8, ":smile:", "Di"], score=(3, 2)).write(tmp_path / "a.replay")
    result = run(command, tmp_path)
    assert result.exit_code == 0
    assert max(map(len, result.stdout.splitlines())) <= 80
    assert "\x1b" not in result.output
    assert "[bold red]x[/]" in result.stdout


@pytest.mark.parametrize("command", VIEWS)
def test_every_view_copes_with_a_header_alone(run, game, game_bytes, command):
    game.write_bytes(with_broken_stream(game_bytes))
    result = run(command, game)
    assert result.exit_code == 0
    assert "Header only" in result.stdout


def test_demo_says_that_it_is_synthetic(run):
    output = run("demo").stdout
    assert "synthetic" in output.splitlines()[0]
    assert all(title in output for title in ("Takeaways", "Scoreboard", "Boost", "Fair play"))


@pytest.mark.parametrize("jobs", [1, 2])
def test_bad_file_does_not_stop_a_batch(run, tmp_path, game_bytes, jobs):
    (tmp_path / "deep").mkdir()
    for name, data in (("a.replay", game_bytes), ("b.replay", b""), ("deep/c.REPLAY", game_bytes)):
        (tmp_path / name).write_bytes(data)
    (tmp_path / "notes.txt").write_text("not looked at")
    result = run("analyze", tmp_path, tmp_path / "gone.replay", "--json", "--jobs", jobs)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 1
    assert ["error" in line for line in lines] == [False, True, False, True]
    assert lines[1].keys() == {"file", "error"}


def test_wildcards_are_expanded_for_shells_that_do_not(run, tmp_path, game_bytes):
    folder = tmp_path / "week [3] é名"
    folder.mkdir()
    for name in ("g1.replay", "g2.replay", "other.replay"):
        (folder / name).write_bytes(game_bytes)
    assert len(run("analyze", folder / "g*.replay", "--json").stdout.splitlines()) == 2


def test_path_past_260_characters(run, tmp_path, game_bytes):
    folder = tmp_path.joinpath(*["d" * 100] * 3)
    folder.mkdir(parents=True)
    (folder / "game.replay").write_bytes(game_bytes)
    assert json.loads(run("analyze", tmp_path, "--json").stdout)["complete"]


def test_folder_without_replays_is_an_error(run, tmp_path):
    result = run("analyze", tmp_path)
    assert result.exit_code == 1
    assert "holds no .replay files" in result.stderr


@pytest.mark.parametrize("bad", [("--set", "x"), ("--set", "no.such=1"), ("--convention", "mine")])
def test_bad_usage_exits_2(run, game, bad):
    assert run("analyze", game, *bad).exit_code == 2


def test_set_changes_a_threshold_that_settings_lists(run, game):
    assert json.loads(run("settings", "--json").stdout)["thresholds"]["takeaway.most"] == 5
    assert (
        json.loads(run("analyze", game, "--json", "--set", "takeaway.most=0").stdout)["takeaways"]
        == []
    )


def test_no_terminal_prints_help(run):
    result = run()
    assert result.exit_code == 0
    assert "Read a match:" in result.stdout


def test_replay_as_the_only_argument_is_analysed(run, game):
    assert "Scoreboard" in run(game).stdout


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_legacy_console_encodings(tmp_path, encoding):
    quick_game(["ΣΩΖΔ名"], ["Bo"]).write(tmp_path / "a.replay")
    environment = os.environ | {"PYTHONIOENCODING": encoding}

    def output(*flags):
        command = [*BACKPOST, "analyze", str(tmp_path), *flags]
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    assert b"Scoreboard" in output()
    assert json.loads(output("--json"))["players"][0]["name"] == "ΣΩΖΔ名"


def start_batch(tmp_path, *flags):
    for number in range(60):
        (tmp_path / f"{number}.replay").write_bytes(SAMPLE_REPLAY.read_bytes())
    command = [*BACKPOST, "analyze", str(tmp_path), "--no-cache", *flags]
    pipe = subprocess.PIPE
    # A shell's background job ignores Ctrl-C, and the command would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        process = subprocess.Popen(command, stdout=pipe, stderr=pipe, start_new_session=True)
    finally:
        signal.signal(signal.SIGINT, inherited)
    process.stdout.readline()
    return process


@pytest.mark.parametrize("flags", [("--json", "-j", "2"), ("-j", "1")])
def test_closed_pipe_ends_quietly(tmp_path, flags):
    with start_batch(tmp_path, *flags) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_ends_cleanly(tmp_path):
    with start_batch(tmp_path, "--json", "-j", "2") as process:
        os.killpg(process.pid, signal.SIGINT)
        errors = process.communicate()[1]
    assert (process.returncode, errors.strip()) == (130, b"Stopped.")


def test_dead_worker_costs_only_its_own_item():
    # `exec` can be pickled by name, which a function of this module cannot under spawn.
    items = ["pass", "import os; os._exit(9)", "1 / 0", "pass"]
    outcomes = [outcome for _, outcome in run_batch(exec, items, jobs=2)]
    assert [isinstance(outcome, BackpostError) for outcome in outcomes] == [
        False,
        True,
        True,
        False,
    ]
    assert "worker process died" in str(outcomes[1])
    assert "ZeroDivisionError" in str(outcomes[2])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a worker's memory")
def test_worker_cannot_take_all_the_memory():
    greedy = f"import mmap; mmap.mmap(-1, {MAX_WORKER_BYTES}, mmap.MAP_PRIVATE)"
    outcomes = [outcome for _, outcome in run_batch(exec, [greedy, "pass"], jobs=2)]
    assert "Cannot allocate memory" in str(outcomes[0])
    assert outcomes[1] is None


def test_mistyped_command_gets_a_suggestion(run):
    assert "Did you mean 'analyze'?" in run("analyse", "x.replay").stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_redirected_to_a_full_disk(game):
    with Path("/dev/full").open("w") as full:
        command = [*BACKPOST, "analyze", game, "--json"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert "No space left" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_list_of_commands_imports_none_of_them():
    command = [sys.executable, "-X", "importtime", "-m", "backpost", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "train-value" in result.stdout
    assert "backpost.cli.main" in result.stderr
    assert "numpy" not in result.stderr
