import pytest

from backpost import signing
from tests.signing.making import make_key, make_replay


@pytest.fixture(scope="session")
def replay():
    return make_replay()


@pytest.fixture(scope="session")
def key():
    return make_key("League")


@pytest.fixture(scope="session")
def stranger():
    return make_key("Stranger")


@pytest.fixture(scope="session")
def trust(key):
    return signing.TrustList([key.public])


@pytest.fixture(scope="session")
def sidecar(replay, key):
    return signing.sign_bytes(replay, key=key)


@pytest.fixture
def path(tmp_path, replay):
    (tmp_path / "final.replay").write_bytes(replay)
    return tmp_path / "final.replay"


@pytest.fixture(autouse=True)
def clean_surroundings(monkeypatch, tmp_path):
    monkeypatch.delenv("BACKPOST_PASSPHRASE", raising=False)
    monkeypatch.chdir(tmp_path)
