"""What an admin types by guess or by mistake neither misleads nor destroys."""

import json

import pytest

from tests.library.making import BEARS, WOLVES, add, game

TEAMS = """
[[teams]]
name = "Owls"
players = ["Ada", "Al"]
[[teams]]
name = "Foxes"
players = ["Fay", "Flo"]
"""


@pytest.fixture(autouse=True)
def spring(library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add(library, game(), league="spring", week=3)
    add(library, game(BEARS, WOLVES, minute=500), league="autumn")
    (tmp_path / "spring.toml").write_text(f'tag = "spring"{TEAMS}')
    (tmp_path / "typo.toml").write_text(f'tag = "sprng"{TEAMS}')


@pytest.mark.parametrize("league", ["sprng", "typo.toml"])
@pytest.mark.parametrize(
    "command",
    [
        *("standings", "review", "matches", "matches remove", "player Ada", "compare Ada Fay"),
        *("export players -o out.csv", "ratings rank"),
    ],
)
def test_a_mistyped_league_is_named_beside_the_real_ones(run, command, league):
    result = run(*command.split(), "--league", league)
    assert 'No match has the league "sprng". The library has: autumn, spring.' in result.stderr
    assert "Nothing to review" not in result.stdout


def test_so_is_a_week_or_a_tag(run):
    assert 'week "9". The library has: 3.' in run("standings", "--week", "9").stderr
    assert 'tag "final", or any' in run("matches", "--tag", "final").stderr
    assert not run("standings", "--league", "Spring", "--week", "Week 03").stderr


def test_a_league_file_stands_for_its_league_everywhere(run, library):
    league = ("--league", "spring.toml")
    assert "1 game: 1 won" in run("player", "Ada", *league).stdout
    assert "from 1 match" in run("export", "players", *league, "-o", "out.csv").stdout
    ranked = run("ratings", "rank", *league, "--team-size", "2v2", "--library", library.path)
    assert "Ada" in ranked.stdout
    assert "Wes" not in ranked.stdout
    run("matches", "tag", "--league", "autumn", "--set-league", "spring.toml")
    assert library.facets().leagues == ("spring",)


def test_a_league_cannot_be_chosen_from_a_file_of_series(run):
    assert run("ratings", "rank", "series.csv", "--league", "spring").exit_code == 2


@pytest.mark.parametrize("slip", ["sprng", "typo.toml", "spring.toml --week 9"])
def test_a_slip_does_not_empty_the_published_site(run, tmp_path, slip):
    def pages():
        return {path: path.read_bytes() for path in tmp_path.glob("site/**/*.html")}

    assert run("standings", "--league", "spring.toml", "-o", "site").exit_code == 0
    before = pages()
    assert run("standings", "-o", "site", "--league", *slip.split()).exit_code == 1
    assert pages() == before


def test_publishing_says_which_games_were_left_out(run, library):
    add(library, game(BEARS, WOLVES, minute=900), league="spring")
    result = run("standings", "--league", "spring.toml", "-o", "table.csv")
    assert "Games that do not count" in result.stdout


def test_standings_as_a_json_file(run, tmp_path):
    printed = run("standings", "--league", "spring", "--json", "-o", "table.json").stdout
    assert json.loads((tmp_path / "table.json").read_text()) == json.loads(printed)


@pytest.mark.parametrize(
    "command", ["standings -o", "ratings rank -o", "ratings backtest --predictions"]
)
def test_a_table_is_never_written_as_another_format(run, tmp_path, command):
    (tmp_path / "final.replay").write_bytes(game())
    assert run(*command.split(), "final.replay").exit_code == 1
    assert (tmp_path / "final.replay").read_bytes() == game()
    assert "Excel opens .csv" in run(*command.split(), "table.xlsx").stderr
    assert not (tmp_path / "table.xlsx").exists()
