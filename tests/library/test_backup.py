import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from backpost import signing
from backpost.errors import BackpostError
from backpost.library import Library, LibraryError
from backpost.library.backup.moving import WouldOverwriteError
from backpost.library.backup.restoring import restore_backup
from backpost.library.backup.saving import write_backup
from backpost.ratings.saved import settings_path
from backpost.signing.trust import own_public_key
from tests.library.making import add, game, lines, write_games, zipped
from tests.signing.making import make_key

SAMPLE = Path(__file__).parent / "samples" / "backup-version-1.zip"


@pytest.fixture
def elsewhere(tmp_path_factory, monkeypatch, home):
    """Move to another machine, which has none of this one's files."""

    def move():
        other = tmp_path_factory.mktemp("elsewhere")
        monkeypatch.setenv("BACKPOST_HOME", str(other))
        shutil.rmtree(home)
        return other

    return move


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != "lock")
    return {path: path.read_bytes() for path in found}


def test_a_season_backed_up_during_an_import_is_the_same_elsewhere(run, tmp_path, elsewhere):
    admin = tmp_path / "admin"
    (admin / "rules").mkdir(parents=True)
    (admin / "Équipes.csv").write_text("team,player\nOwls,Ada\nOwls,Al\nFoxes,Fay\n")
    (admin / "rules" / "spring.toml").write_text(
        'name = "Spring"\nbest_of = 1\nrosters = "../Équipes.csv"  # by hand\n', encoding="utf-8"
    )
    signing.generate_key("Spring League")
    run("import", write_games(admin / "week1", 2), "--league", "spring", "--sign")
    run("standings", "--league", admin / "rules" / "spring.toml", "--remember")
    (item,) = lines(run("review", "--json"))
    assert run("review", "dismiss", item["id"], "--note", "A stand-in.").exit_code == 0
    for number in (5, 6):
        (admin / f"late{number}.replay").write_bytes(game(minute=100 * number))

    def season():
        (table,) = lines(run("standings", "--json"))
        queue = lines(run("review", "--json")), lines(run("review", "--dismissed", "--json"))
        with Library() as library:
            chain = library.path.with_suffix(".spring.chain").read_bytes()
            replays = [library.replay_bytes(match.id) for match in library.iter_matches()]
        return table["table"], table["series"], queue, chain, replays

    seen = []

    def back_up(step):
        if step.done == 1:
            assert run("backup", "-o", tmp_path / "season.zip").exit_code == 0
            seen.append(season())

    with Library() as library:
        library.import_files(admin / "late*.replay", league="spring", progress=back_up)
    assert not any(b"PRIVATE KEY" in data for data in members(tmp_path / "season.zip").values())
    shutil.rmtree(admin)
    other = elsewhere()
    run("matches")  # an empty library that a command has made is not in the way
    assert "Restored 3 matches" in run("restore", tmp_path / "season.zip").stdout
    assert season() == seen[0]
    assert "A stand-in." in json.dumps(seen[0][2])
    assert "# by hand" in next(other.rglob("*spring.toml")).read_text()
    assert signing.verify_chain(other / "data" / "library.spring.chain").status == "open"


@pytest.mark.parametrize("keep", [("league", "load"), ("standings", "--remember", "--league")])
def test_a_leagues_schedule_travels_with_it(run, tmp_path, elsewhere, keep):
    schedule, rules = tmp_path / "schedule.csv", tmp_path / "spring.toml"
    schedule.write_text("week,home,away\n1,Owls,Foxes\n")
    rules.write_text(
        f"version = 2\nname = 'Spring'\nfixtures = '{schedule}'\n"
        "[[teams]]\nname = 'Owls'\n[[teams]]\nname = 'Foxes'\n"
    )
    assert run(*keep, rules).exit_code == 0
    assert run("backup", "-o", tmp_path / "b.zip").exit_code == 0
    schedule.unlink()
    rules.unlink()
    elsewhere()
    run("restore", tmp_path / "b.zip")
    (fixture,) = lines(run("league", "fixtures", "spring", "--json"))
    assert (fixture["fixture"]["home"], fixture["fixture"]["away"]) == ("Owls", "Foxes")


def test_with_its_key_a_restored_league_signs_on_into_its_chain(run, tmp_path, elsewhere):
    key = signing.generate_key("Spring League")
    games = write_games(tmp_path / "games", 2)
    run("import", games / "00.replay", "--league", "s", "--chain", tmp_path / "far.chain")
    run("backup", "-o", tmp_path / "b.zip", "--with-key")
    (tmp_path / "far.chain").unlink()
    other = elsewhere()
    assert "Your private key is restored" in run("restore", tmp_path / "b.zip").stdout
    assert signing.load_key().public == key.public
    assert run("import", games, "--league", "s", "--sign").exit_code == 0
    assert signing.verify_chain(other / "data" / "library.s.chain", games).replays_matched == 2


def test_a_private_key_is_never_replaced(library, tmp_path, elsewhere):
    theirs = signing.generate_key("Theirs")
    write_backup(library, tmp_path / "b.zip", private_key=True)
    library.close()
    elsewhere()
    mine = signing.generate_key("Mine")
    summary = restore_backup(tmp_path / "b.zip", overwrite=True)
    assert "another signing key" in summary.warnings[0]
    assert (signing.load_key().public, summary.newly_trusted) == (mine.public, (theirs.public,))


def test_tuned_settings_travel_but_replace_no_others_unasked(library, tmp_path, elsewhere):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text(tuned := '{"version": 1, "ladders": {}}')
    write_backup(library, tmp_path / "b.zip")
    library.close()
    elsewhere()
    restore_backup(tmp_path / "b.zip")
    assert settings_path().read_text() == tuned
    settings_path().write_text("mine")
    summary = restore_backup(tmp_path / "b.zip", tmp_path / "second.sqlite")
    assert ("were kept" in summary.warnings[0], settings_path().read_text()) == (True, "mine")


def test_a_backup_says_what_it_cannot_hold(run, tmp_path):
    games = write_games(tmp_path / "games", 2)
    signing.generate_key("League")
    (games / "00.replay.sig").write_bytes(signing.sign_bytes(game(minute=0), key=make_key("Ada")))
    for _ in range(2):  # the second import reads our own receipt beside the other file
        run("import", games, "--league", "spring", "--sign")
    said = " ".join(run("backup", "-o", tmp_path / "b.zip").stdout.split())
    assert ("no rules for spring" in said, "Of the 1 sidecar " in said) == (True, True)


def test_a_backup_names_a_replay_that_is_gone(run, tmp_path):
    games = write_games(tmp_path / "games", 2)
    run("import", games)
    (games / "01.replay").unlink()
    result = run("backup", "-o", tmp_path / "b.zip")
    assert (result.exit_code, "01.replay" in result.stderr) == (1, True)
    assert restore_backup(tmp_path / "b.zip", tmp_path / "new.sqlite").matches == 2


def test_a_backup_replaces_only_an_earlier_backup(library, tmp_path):
    (tmp_path / "week1.zip").write_bytes(zipped({"a.replay": game()}))
    with pytest.raises(LibraryError, match="left as it is"):
        write_backup(library, tmp_path / "week1.zip")
    write_backup(library, tmp_path / "b.zip")
    add(library, game())
    assert write_backup(library, tmp_path / "b.zip").matches == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b.zip", "week1.zip"]


def test_restoring_overwrites_only_if_asked_and_keeps_what_it_replaces(library, home):
    add(library, game(minute=500), game(minute=600))
    with pytest.raises(LibraryError, match="is in use"):
        restore_backup(SAMPLE, overwrite=True)
    library.close()
    before = files_in(home)
    with pytest.raises(WouldOverwriteError, match=r"library\.sqlite"):
        restore_backup(SAMPLE)
    assert files_in(home) == before
    (aside,) = restore_backup(SAMPLE, overwrite=True).set_aside
    assert aside.read_bytes() == before[library.path]
    assert library.count() == 1


def test_a_ruined_library_can_be_restored_over(run, tmp_path):
    (tmp_path / "l.sqlite").write_bytes(b"ruined" * 100)
    assert run("restore", SAMPLE, "--library", tmp_path / "l.sqlite").exit_code == 1
    assert run("restore", SAMPLE, "--library", tmp_path / "l.sqlite", "--force").exit_code == 0


def test_a_restore_that_fails_at_its_last_step_changes_nothing(library, home, monkeypatch):
    add(library, game(minute=500))
    library.close()
    before, move = files_in(home), shutil.move

    def fail_on_the_library(file, place):
        if file.name == "library.sqlite":
            raise OSError(28, "No space left on device")
        move(file, place)

    monkeypatch.setattr(shutil, "move", fail_on_the_library)
    with pytest.raises(BackpostError, match="No space"):
        restore_backup(SAMPLE, overwrite=True)
    assert files_in(home) == before


def with_manifest(**changes):
    def edit(files, _):
        files["backup.json"] = json.dumps(json.loads(files["backup.json"]) | changes)

    return edit


def with_sql(statement):
    def edit(files, folder):
        (folder / "edited").write_bytes(files["library.sqlite"])
        with closing(sqlite3.connect(folder / "edited")) as db, db:
            db.execute(statement)
        files["library.sqlite"] = (folder / "edited").read_bytes()

    return edit


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda files, _: files.pop("backup.json"), "it has no backup.json"),
        (lambda files, _: files.update({"library.sqlite": b"x" * 999}), "not a database"),
        (lambda files, _: files.update({f"replays/{'0' * 64}.replay": game()}), "not the replay"),
        (lambda files, _: files.update({"keys/signing-key.pem": bytes(2**21)}), "over 1 MB"),
        (with_manifest(version=2), "newer backpost"),
        (with_manifest(league_files={"s": "../../outside.toml"}), "no whole backup"),
        (with_manifest(chains=[{"league": "s", "file": "0001-x", "replays": 1}]), "lacks"),
        (with_sql("PRAGMA user_version = 999"), "newer backpost"),
        (with_sql("UPDATE copies SET sha256 = '../../outside'"), "file hash"),
        (with_sql("PRAGMA application_id = 1"), "library is damaged"),
        (with_sql("PRAGMA user_version = 1"), "cannot be upgraded"),
        (with_sql("ALTER TABLE chains RENAME COLUMN replays TO x"), "column chains.replays"),
        (with_sql("ALTER TABLE receipts ADD COLUMN added"), "cannot be written to"),
        (with_sql("DROP TABLE failures"), "lacks the column failures"),
        (with_manifest(chains=[{"league": "s", "file": None, "replays": 2**64}]), "no whole"),
        (with_manifest(league_files={"\ud800": "0001-a.toml"}), "no whole backup"),
        (lambda files, _: files.update({f"trusted/{'0' * 64}.pub": b"{}"}), "not a public key"),
        (with_sql("CREATE VIEW extra AS SELECT 1"), "did not write"),
    ],
)
def test_a_bad_backup_is_refused_and_leaves_nothing(tmp_path, home, edit, words):
    files = members(SAMPLE)
    edit(files, tmp_path)
    (tmp_path / "bad.zip").write_bytes(zipped(files))
    with pytest.raises(LibraryError, match=rf"bad\.zip: .*{words}"):
        restore_backup(tmp_path / "bad.zip")
    assert not files_in(home)


@pytest.mark.parametrize("place", ["a replay's name", "the directory's offset"])
def test_damage_that_no_checksum_covers_is_refused(tmp_path, home, place):
    data = bytearray(SAMPLE.read_bytes())
    data[data.rindex(b"replays/") if place == "a replay's name" else -4] += 1
    (tmp_path / "bad.zip").write_bytes(data)
    with pytest.raises(LibraryError, match=r"bad\.zip: is no whole backup"):
        restore_backup(tmp_path / "bad.zip")
    assert not files_in(home)


def test_a_public_key_alone_does_not_become_the_users_own(tmp_path):
    files = members(SAMPLE) | {"keys/signing-key.pub": make_key("Other").public.to_bytes()}
    (tmp_path / "b.zip").write_bytes(zipped(files))
    assert not restore_backup(tmp_path / "b.zip").restored_private_key
    assert own_public_key() is None


def test_names_that_no_backup_has_are_not_unpacked(tmp_path, home):
    strays = ("../stray", "leagues/../../stray", "leagues/0001-a/stray", "chains\\..\\stray")
    (tmp_path / "b.zip").write_bytes(zipped(members(SAMPLE) | dict.fromkeys(strays, b"x")))
    assert restore_backup(tmp_path / "b.zip").matches == 1
    assert not list(home.rglob("*stray*"))


def test_the_first_backup_format_still_opens(run, home):
    assert run("restore", SAMPLE).exit_code == 0
    (standings,) = lines(run("standings", "--json"))
    assert [(row["team"], row["points"]) for row in standings["table"]] == [
        ("Owls", 3),
        ("Foxes", 0),
    ]
    data = home / "data"
    chain = signing.verify_chain(data / "library.spring.chain", data / "library.sqlite-replays")
    assert (chain.status, chain.replays_matched) == ("open", 1)
