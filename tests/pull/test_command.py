import json

import click
import pytest

from backpost.library import Library, MatchFilter
from backpost.sources.ballchasing_groups import RemoteReplay
from tests.pull.stand_in import TOKEN, Answer


def count(**conditions):
    with Library() as library:
        return library.count(MatchFilter(**conditions))


def test_a_season_is_downloaded_imported_and_labelled(run, site, home):
    result = run(
        "pull", "https://ballchasing.com/group/season-x1/teams-stats", "--league", "Spring"
    )
    assert (result.exit_code, result.stderr) == (0, "")
    assert "5 replays in the group: 5 downloaded." in result.stdout
    assert "5 new matches" in result.stdout
    assert (count(league="spring"), count(week="1"), count(week="2")) == (5, 3, 1)
    assert (count(tag="Spring Season"), count(tag="Owls | Foxes")) == (5, 1)
    assert not any(TOKEN.encode() in p.read_bytes() for p in home.rglob("*") if p.is_file())


def test_a_league_file_names_the_league_as_it_does_for_import(run, tmp_path):
    (tmp_path / "league.toml").write_text('name = "Autumn"')
    assert run("pull", "final-x4", "--league", tmp_path / "league.toml").exit_code == 0
    assert count(league="autumn") == 1


def test_pulling_again_fetches_only_what_is_missing(run, site):
    site.scripted["/replays/r3/file"] = [Answer(429, headers={"Retry-After": "86400"})]
    assert run("pull", "season-x1").exit_code == 1
    assert count() == 2

    site.requests.clear()
    site.groups["week-1-x2"].name = "Opening Week 1"
    result = run("pull", "season-x1")
    assert result.exit_code == 0
    assert "3 downloaded, 2 already here" in result.stdout
    assert (site.downloads, count()) == (["r3", "r4", "r5"], 5)


def test_one_missing_replay_does_not_stop_the_rest(run, site):
    del site.files["r2"]
    result = run("pull", "season-x1", "--json", "--week", "playoffs")
    lines = list(map(json.loads, result.stdout.splitlines()))
    assert result.exit_code == 1
    assert [line.get("status") for line in lines] == ["added", None, "added", "added", "added"]
    assert "replay r2" in lines[1]["error"]
    assert "4 downloaded, 1 failed" in result.stderr
    assert count(week="playoffs") == 4


def test_downloading_alone(run, site, tmp_path, games):
    result = run("pull", "final-x4", "--no-import", "--to", tmp_path)
    assert result.exit_code == 0
    assert (tmp_path / "Owls _ Foxes" / "r5.replay").read_bytes() == games["r5"]
    assert count() == 0


def test_a_long_wait_is_announced(run, site):
    site.scripted["/replays/r5/file"] = [Answer(429, headers={"Retry-After": "600"})]
    result = run("pull", "final-x4")
    assert result.exit_code == 0
    assert "Rate limit: waiting until" in result.stderr


def test_another_address_can_be_named(run, site, elsewhere):
    result = run("pull", "season-x1", "--api", elsewhere.url)
    assert "group season-x1: 127.0.0.1 does not have it" in result.stderr
    assert (result.exit_code, site.requests) == (1, [])


@pytest.mark.parametrize(
    ("token", "message"), [("", "Set BALLCHASING_TOKEN"), ("wrong-secret", "refused the token")]
)
def test_a_missing_or_wrong_token(run, monkeypatch, token, message):
    monkeypatch.setenv("BALLCHASING_TOKEN", token)
    result = run("pull", "season-x1")
    assert result.exit_code == 1
    assert message in result.stderr
    assert "secret" not in result.output


def test_the_token_is_asked_for_unseen(run, monkeypatch):
    monkeypatch.delenv("BALLCHASING_TOKEN")
    monkeypatch.setattr(click.testing._NamedTextIOWrapper, "isatty", lambda self: self.mode == "r")
    result = run("pull", "final-x4", input=f"{TOKEN}\n")
    assert result.exit_code == 0
    assert TOKEN not in result.output


@pytest.mark.parametrize(
    ("groups", "week"),
    [
        (("Season", "Week 03 - Owls v Foxes", "Game 1"), "03"),
        (("Week 1", "WEEK-2"), "2"),
        (("Midweek 5",), None),
        (("Week 1-3",), None),
        (("Week 2026",), None),
    ],
)
def test_weeks_from_group_names(groups, week, tmp_path):
    assert RemoteReplay("id", groups, tmp_path, on_disk=False).week == week
