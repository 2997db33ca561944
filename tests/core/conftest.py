import importlib.util
import os

import pytest

from tools.writer import quick_game


@pytest.fixture(scope="session")
def native():
    if importlib.util.find_spec("backpost._native") is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the native decoder is not built: it needs Rust")
    from backpost import _native

    return _native


@pytest.fixture(scope="session")
def game_bytes():
    return quick_game(["Ada", "Cy"], ["Bo", "Di"], score=(2, 1)).to_bytes()


@pytest.fixture
def game(tmp_path, game_bytes):
    path = tmp_path / "game.replay"
    path.write_bytes(game_bytes)
    return path
