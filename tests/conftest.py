import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from backpost.cli.main import cli

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "shared" in item.fixturenames:
            item.add_marker("real_data")
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """Keeps fixtures wider than one test away from the user's own cache and keys."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BACKPOST_HOME", str(tmp_path_factory.mktemp("session-home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BACKPOST_HOME", str(folder))
    monkeypatch.setenv("COLUMNS", "80")
    return folder


@pytest.fixture(scope="session")
def shared():
    """Real replays and series, which belong to other people and are not in the repository."""
    if not (SHARED / "replays").is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs the real replays and series in ../shared")
    return SHARED


@pytest.fixture
def run():
    """Run the command line in this process: run("analyze", path, "--json")."""

    def invoke(*arguments, **options):
        return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **options)

    return invoke
