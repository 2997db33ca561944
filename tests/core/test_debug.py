"""A fault of ours is a sentence, and `--debug` shows its traceback."""

import logging

import pytest

from backpost.workers.faults import hide_traceback, start_debug_log
from backpost.workers.pool import run_batch
from tests.library.making import game


def divide(*_, **__):
    return 1 / 0


@pytest.fixture(params=["backpost.sources.walker.find_files", "backpost.replay.parse_container"])
def faulty_command(request, tmp_path, monkeypatch):
    """Fails outside the batch, or on one file within it."""
    monkeypatch.setattr(request.param, divide)
    (tmp_path / "a.replay").write_bytes(game())
    return "audit", tmp_path


def test_without_debug_a_fault_says_how_to_get_a_traceback(run, faulty_command):
    result = run(*faulty_command)
    assert result.exit_code == 1
    assert "ZeroDivisionError" in result.stderr
    assert "backpost --debug" in result.stderr
    assert "Traceback" not in result.output


@pytest.mark.parametrize(("flags", "env"), [(["--debug"], {}), ([], {"BACKPOST_DEBUG": "1"})])
def test_debug_prints_the_traceback_and_a_log(run, faulty_command, flags, env):
    result = run(*flags, *faulty_command, "--json", env=env)
    assert result.exit_code == 1
    assert "in divide" in result.stderr
    assert "backpost.cli.main: backpost " in result.stderr
    assert "Traceback" not in result.stdout
    assert not logging.getLogger("backpost").handlers


def test_a_worker_process_logs_and_sends_back_its_traceback(capfd):
    stop = start_debug_log()
    try:
        list(run_batch(exec, ["1 / 0  # \x1b[2J"], jobs=2))
    finally:
        stop()
    log = capfd.readouterr().err
    assert "SpawnProcess" in log
    assert 'File "<string>", line 1' in log
    assert "\x1b" not in log


@pytest.mark.parametrize("level", [logging.WARNING, logging.DEBUG])
def test_the_server_logs_a_traceback_only_when_debugging(caplog, level):
    caplog.set_level(level, "backpost")
    server_log = logging.getLogger("stand-in")
    server_log.addFilter(hide_traceback)
    try:
        divide()
    except ZeroDivisionError:
        server_log.exception("Exception in ASGI application")
    assert ("Traceback" in caplog.text) == (level == logging.DEBUG)
    assert ("backpost --debug" in caplog.text) == (level != logging.DEBUG)
