import socket
import sys
from pathlib import Path

import psutil
import pytest

from backpost.errors import ReplayError
from backpost.sources.replay_file import ReplayFile
from backpost.workers import cluster as runner
from backpost.workers.cluster import ClusterError, full_address
from backpost.workers.files import run_files
from tests.cluster.jobs import shout, slowly
from tests.cluster.machines import wait_until


def numbered(count):
    return [ReplayFile(f"{n}.replay", b"%d" % n) for n in range(count)]


def test_the_test_cluster_listens_on_this_machine_alone(cluster):
    processes = [psutil.Process(p.pid) for p in (cluster.scheduler, *cluster.workers)]
    hosts = {c.laddr.ip for p in processes for c in p.net_connections() if c.status == "LISTEN"}
    assert hosts == {"127.0.0.1"}


def test_results_and_errors_come_in_order_without_a_shared_disk(
    cluster, tmp_path, monkeypatch, caplog
):
    caplog.set_level("DEBUG", "backpost")
    monkeypatch.chdir(tmp_path)
    for name in ("one", "refuse", "fault", "two"):
        Path(name).write_text(name)
    files = [ReplayFile(name) for name in ("one", "refuse", "missing", "fault", "two", "one")]

    outcomes = list(run_files(shout, files, scheduler=cluster.address))

    assert [file for file, _ in outcomes] == files
    one, refused, missing, fault, two, again = (outcome for _, outcome in outcomes)
    assert (one, two, again) == (b"ONE", b"TWO", b"ONE")
    assert isinstance(refused, ReplayError)
    assert "missing: no such file" in str(missing)
    assert "fault: backpost failed on this file (ZeroDivisionError" in str(fault)
    assert "in shout" in caplog.text  # the worker's traceback


def test_work_in_flight_is_bounded_and_nothing_is_left_behind(cluster):
    waiting = iter(numbered(60))
    for done, _ in enumerate(run_files(shout, waiting, scheduler=cluster.address)):
        assert 60 - waiting.__length_hint__() - done <= 8
        if done == 40:
            break
    wait_until(lambda: not cluster.client.who_has())


def test_a_worker_killed_mid_run_loses_nothing(cluster):
    files, results = numbered(40), []
    for _, outcome in run_files(slowly, files, scheduler=cluster.address):
        results.append(outcome)
        if len(results) == 12:
            cluster.kill(cluster.workers[0])
    assert [data for data, _ in results] == [file.data for file in files]
    assert len({pid for _, pid in results[:12]}) == 2
    assert len({pid for _, pid in results[-10:]}) == 1


def test_a_file_that_kills_workers_fails_alone(bare_cluster):
    bare_cluster.staff(3)
    files = numbered(12)
    files[3] = ReplayFile("bad.replay", b"crash")
    outcomes = [outcome for _, outcome in run_files(shout, files, scheduler=bare_cluster.address)]
    assert "bad.replay: every worker that read it died" in str(outcomes.pop(3))
    assert outcomes == [b"%d" % n for n in range(12) if n != 3]


def test_losing_the_workers_and_then_the_scheduler(bare_cluster, monkeypatch):
    monkeypatch.setattr(runner, "NO_WORKERS_TIMEOUT_S", 0.3)
    monkeypatch.setattr(runner, "CONNECT_TIMEOUT_S", 2)
    with pytest.raises(ClusterError, match=r"no workers.*dask worker tcp://127"):
        next(run_files(slowly, numbered(40), scheduler=bare_cluster.address))

    for victim, message in (("worker", "no workers"), ("scheduler", "scheduler was lost")):
        bare_cluster.staff(1)
        outcomes = run_files(slowly, numbered(40), scheduler=bare_cluster.address)
        next(outcomes)
        bare_cluster.kill(bare_cluster.workers[0] if victim == "worker" else bare_cluster.scheduler)
        with pytest.raises(ClusterError, match=message):
            list(outcomes)


@pytest.mark.parametrize(
    ("version_module", "message"), [('VERSION = "0.0.1"', "has 0.0.1"), (None, "has no backpost")]
)
def test_a_worker_without_this_backpost_is_named(cluster, tmp_path, version_module, message):
    package = tmp_path / "backpost"
    package.mkdir()
    (package / "__init__.py").touch()
    if version_module:
        (package / "version.py").write_text(version_module)
    under_way = run_files(slowly, numbered(200), scheduler=cluster.address)
    next(under_way)
    cluster.staff(3, python_path=tmp_path)
    try:
        for outcomes in (run_files(shout, numbered(1), scheduler=cluster.address), under_way):
            with pytest.raises(ClusterError, match=rf"tcp://127.0.0.1:\d+ {message}"):
                list(outcomes)
    finally:
        cluster.kill(cluster.workers[-1])


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(runner, "CONNECT_TIMEOUT_S", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(ClusterError, match=f"{address}: no Dask scheduler answers"):
            next(run_files(shout, numbered(1), scheduler=address))


def test_a_scheduler_that_cannot_be_understood_is_not_called_absent(monkeypatch):
    def connect(*_, **__):
        raise TypeError("unexpected keyword")

    monkeypatch.setattr("distributed.Client", connect)
    with pytest.raises(ClusterError, match=r"connecting failed .TypeError.*same versions"):
        next(run_files(shout, numbered(1), scheduler="127.0.0.1:1"))


def test_a_missing_extra_says_what_to_install(monkeypatch, cluster):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ClusterError, match="pip install distributed"):
        next(run_files(shout, numbered(1), scheduler=cluster.address))


def test_addresses():
    assert full_address(" box ") == "box:8786"
    assert full_address("tls://[::1]:99/") == "tls://[::1]:99"
    for wrong in ("", "http://box:8787/status", "box:0", "box:70000", "two words"):
        with pytest.raises(ClusterError, match="not a scheduler's address"):
            full_address(wrong)
