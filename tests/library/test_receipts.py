import shlex
import sqlite3
import zipfile
from contextlib import closing

import pytest

from backpost import signing
from backpost.library.db.step_3_receipts import record_receipts
from backpost.library.receipts import league_chain
from backpost.web.server.jobs import Batch, import_batch
from tests.library.making import game, write_games, zipped


@pytest.fixture
def signed(run, tmp_path, library):
    """A league that has signed two games on receipt. This is the path of its chain."""
    signing.generate_key("Spring League")
    run("import", write_games(tmp_path / "week1", 2), "--league", "spring", "--sign")
    return library.path.with_suffix(".spring.chain")


def test_a_stranger_verifies_a_bundle_whole(run, signed, tmp_path, monkeypatch):
    # A conflicting copy whose name is what the bundle would call another file, and a removed game.
    week2 = zipped({"0001-00.replay": game(score=(1, 2)), "../a:b?.replay": game(minute=50)})
    (tmp_path / "week2.zip").write_bytes(week2)
    run("import", tmp_path / "week2.zip", "--league", "spring", "--sign")
    assert "A chain lists the replays of 1 match" in run("matches", "remove", "01.replay").stderr
    result = run("chain", "bundle", "--league", "Spring", "-o", tmp_path / "bundle.zip")
    assert (result.stderr, "4 replays" in result.stdout) == ("", True)
    assert "Unpack it" in run("chain", "verify", tmp_path / "bundle.zip").stderr
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        bundle.extractall(tmp_path / "stranger")
        readme = bundle.read("README.txt").decode()
    monkeypatch.setenv("BACKPOST_HOME", str(tmp_path / "their-home"))
    monkeypatch.chdir(tmp_path / "stranger")
    commands = [shlex.split(line)[1:] for line in readme.splitlines() if line.startswith("    ")]
    assert [run(*command).exit_code for command in commands] == [0, 0]


def test_no_bundle_is_written_that_would_read_as_broken(run, signed, library, tmp_path):
    sha256 = library.match("01.replay").sha256
    library.remove("01.replay")
    library.kept_replays.discard(sha256)
    result = run("chain", "bundle", "--league", "spring", "-o", tmp_path / "bundle.zip")
    assert "Entry 2 (01.replay)" in result.stderr
    assert not (tmp_path / "bundle.zip").exists()


def test_a_missing_chain_is_begun_again_only_by_hand(run, signed, tmp_path):
    signed.unlink()
    again = ("import", tmp_path / "week1", "--league", "spring", "--sign")
    assert "it is gone" in run(*again).stderr
    assert not signed.exists()
    run("chain", "new", signed)
    assert "once listed 2" in run(*again).stderr
    assert "is a new chain" in run(*again, "--chain", tmp_path / "typo.chain").stderr


def test_an_older_librarys_receipts_are_found(signed, library):
    signed.unlink()
    with closing(sqlite3.connect(library.path)) as db, db:
        db.executescript("DROP TABLE receipts; DROP TABLE chains")
        record_receipts(db)
        assert db.execute("SELECT count(*) FROM receipts").fetchone() == (2,)
    assert league_chain(library, "spring") == signed


def test_no_sidecar_lands_beside_other_bytes(run, tmp_path):
    signing.generate_key()
    loose = tmp_path / "game1.replay"
    loose.write_bytes(game())
    run("import", loose)
    loose.write_bytes(game(minute=10))
    (tmp_path / "first.zip").write_bytes(zipped({"game1.replay": game()}))
    assert "Signed 1 new file" in run("import", tmp_path / "first.zip", "--sign").stdout
    assert not list(tmp_path.glob("*.sig"))


def test_uploads_are_signed_where_the_league_signs(signed, library, tmp_path):
    def upload(league, minute):
        batch = Batch(library.path, tmp_path, ("up.replay",), league, None)
        batch.upload_path(0).write_bytes(game(minute=minute))
        batch.wanted_path.touch()
        import_batch(batch)
        return batch.log_path.read_text()

    assert "error" not in upload("Spring", 50) + upload("scrims", 60)
    assert signing.verify_chain(signed).replay_count == 3
    assert league_chain(library, "scrims") is None
    signing.close_chain(signed)
    assert "stored, but not signed" in upload("spring", 70)
    assert library.count() == 5
