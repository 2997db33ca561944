"""A zip in place of a folder, for the commands that only read."""

import pytest

from backpost import signing
from tests.library.making import game, lines, script, with_header, zipped

EDITED = with_header(script(minute=10), Team1Score=9)


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(members, name="week.ZIP"):
        (tmp_path / name).write_bytes(zipped(members))
        return name

    return write


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_member_is_reported_in_order_and_a_bad_one_stops_nothing(run, save, jobs):
    inner = zipped({"c.replay": game(score=(0, 3))})
    week = save({"a.replay": game(), "b.replay": b"", "bad.zip": b"PK", "in.zip": inner})
    result = run("analyze", week, "--json", "--jobs", jobs)
    first, empty, broken, nested = lines(result)
    assert (first["file"], first["match"]["winner"]) == ("week.ZIP/a.replay", "blue")
    assert "is empty" in empty["error"]
    assert (broken["file"], "is no zip" in broken["error"]) == ("week.ZIP/bad.zip", True)
    assert (nested["file"], nested["match"]["winner"]) == ("week.ZIP/in.zip/c.replay", "orange")
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (1, "2 of 4 replays read.")


@pytest.mark.parametrize("command", ["analyze", "audit", "bots", "verify"])
def test_a_zip_without_replays_fails(run, save, command):
    result = run(command, save({"notes.txt": b"x"}))
    assert (result.exit_code, "holds no .replay files" in result.stderr) == (1, True)


def test_audit(run, save):
    result = run("audit", save({"a.replay": game(), "b.replay": EDITED}))
    assert (result.exit_code, "2 audited, 1 with alarms" in result.stdout) == (1, True)


def test_bots_pool_accounts_and_find_labelled_files(run, save, tmp_path):
    week = save({"day1/a.replay": game(), "day2/a.replay": game(minute=10)})
    assert [one["bot"]["matches"] for one in lines(run("bots", week, "--accounts", "--json"))] == [
        2
    ] * 4
    (tmp_path / "labels.csv").write_text("file,player,label\nday2/a.replay,Ada,human\n")
    (evaluation,) = lines(run("bots", week, "--evaluate", "labels.csv", "--json"))
    assert (evaluation["unmatched"], evaluation["unmeasured"]) == (0, 1)


def test_verify_uses_the_sidecars_inside_or_those_named(run, save, tmp_path):
    signing.generate_key("Me")
    sidecar = signing.sign_bytes(game())
    sound = {"a.replay": game(), "a.replay.sig": sidecar}
    assert run("verify", save(sound)).exit_code == 0
    week = save(sound | {"b.replay": EDITED, "b.replay.sig": sidecar, "w/c.replay": game()})
    result = run("verify", week, "--json")
    assert [line["status"] for line in lines(result)] == ["trusted", "modified", "unsigned"]
    assert result.exit_code == 1
    (tmp_path / "c.replay.sig").write_bytes(sidecar)
    named = lines(run("verify", week, "--sig", tmp_path, "--json"))
    assert [line["status"] for line in named] == ["unsigned", "unsigned", "trusted"]


def test_signing_a_zip_is_refused(run, save):
    signing.generate_key("Me")
    result = run("sign", save({"a.replay": game()}))
    assert (result.exit_code, "unpack it" in result.stderr) == (1, True)


def test_a_chain_is_filled_from_a_zip_and_checked_against_one(run, save):
    signing.generate_key("Me")
    week = save({"w/a.replay": game(), "w/b.replay": game(minute=10)})
    for step in (["new", "cup.chain"], ["add", "cup.chain", week], ["close", "cup.chain"]):
        assert run("chain", *step).exit_code == 0
    assert signing.verify_chain("cup.chain", week).replays_matched == 2
    sent = save({"a.replay": game(), "b.replay": EDITED, "x.replay": game(minute=20)}, "sent.zip")
    result = signing.verify_chain("cup.chain", sent)
    (problem,) = result.problems
    assert (problem.kind, problem.file) == ("modified", "sent.zip/b.replay")
    assert "metadata" in problem.changed_sections
    assert result.unlisted == ("sent.zip/x.replay",)
