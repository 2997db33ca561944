"""The mishaps of a league night, from the shared replays and sheets, through the commands."""

import csv
import json
import shutil

import pytest

from tests.library.making import lines

pytestmark = pytest.mark.real_data
RULES = (
    '[rules]\nmode = "Soccar"\nteam_size = 3\nlength_min = 5\nmutators = false\nai_players = false'
)
FORFEIT = '[[forfeits]]\nwinner = "Foxes"\nloser = "Owls"\nreason = "A ringer."\n'


class Night:
    """A folder with the shared league's files, and the commands run on it."""

    def __init__(self, run, folder):
        self.run, self.folder, self.file = run, folder, folder / "spring.toml"

    def ok(self, *words):
        result = self.run(*words)
        assert result.exit_code == 0, result.output
        return result

    def play(self, name, more="", rosters="rosters.csv"):
        text = self.file.read_text().replace("rosters.csv", rosters)
        self.file.write_text(f"{text}\n{more}\n")
        self.ok("import", self.folder / f"{name}.zip", "--league", "spring", "--week", "2")

    def standings(self, *filters):
        return json.loads(self.ok("standings", "--league", self.file, "--json", *filters).stdout)

    def table(self, *filters):
        """Return each team's points, games won and goals."""
        rows = self.standings(*filters)["table"]
        return {row["team"]: (row["points"], row["games_won"], row["goals_for"]) for row in rows}

    def queue(self):
        return lines(self.ok("review", "--league", self.file, "--json"))

    def titles(self):
        return [item["title"] for item in self.queue()]


@pytest.fixture
def night(shared, run, tmp_path):
    folder = shutil.copytree(
        shared / "cases" / "league", tmp_path / "l", copy_function=shutil.copyfile
    )
    return Night(run, folder)


def test_a_warm_up_earns_nothing_until_an_admin_picks_the_extra_game(night):
    night.play("warm-up")
    assert night.table() == {"Owls": (0, 0, 0), "Foxes": (0, 0, 0)}
    (item,) = night.queue()
    assert item["kind"] == "extra_games"
    night.ok("league", "load", night.file)
    night.ok("league", "extra", "spring", item["occurrences"][0]["match_id"], "-m", "A warm-up.")
    (series,) = json.loads(night.ok("standings", "--json").stdout)["series"]
    assert (series["winner"], series["wins"]) == ("Owls", [2, 3])
    assert not lines(night.ok("review", "--json"))


def test_a_game_for_fun_counts_for_nothing(night):
    night.play("one-for-fun")
    assert night.table() == {"Owls": (3, 3, 6), "Foxes": (0, 0, 3)}
    stats = json.loads(night.ok("league", "stats", night.file, "--json").stdout)
    assert [team["totals"]["scoreboard.goals"] for team in stats["teams"]] == [3, 6]


def test_a_final_is_one_series_in_its_stage(night):
    night.play("final", '[[stages]]\nname = "Final"\nbest_of = 7\ntable = false\nweeks = [2]')
    (series,) = night.standings()["series"]
    assert (sorted(series["wins"]), series["stage"]) == ([3, 4], "Final")
    assert set(night.table().values()) == {(0, 0, 0)}


def test_wrong_lobbies_are_held_naming_the_rule(night):
    night.play("wrong-lobbies", RULES)
    reasons = [
        item["occurrences"][0]["reason"] for item in night.queue() if item["kind"] == "lobby"
    ]
    assert len(reasons) == 4
    for words in ("length_min", "Rumble", "2v2", "Hoops", "ai_players"):
        assert words in " ".join(reasons)
    assert set(night.table().values()) == {(0, 0, 0)}


def test_real_mutators_break_the_rules(night, shared):
    replay = shared / "replays" / "multiple_balls.replay"
    night.ok("import", replay, "--league", "spring")
    ruling = (
        '[[overrides]]\nmatch = "multiple_balls.replay"\nblue = "A"\norange = "B"\nreason = "."'
    )
    night.file.write_text(f'tag = "spring"\n[rules]\nmutators = false\n{ruling}')
    (item,) = (item for item in night.queue() if item["kind"] == "lobby")
    assert "Rule mutators" in item["occurrences"][0]["reason"]


@pytest.mark.parametrize("zone", ["", 'time_zone = "America/New_York"\n'])
def test_a_forfeit_on_the_local_date_replaces_the_series(night, zone):
    night.play("sweep", f"{zone}{FORFEIT}date = 2026-03-09")
    assert night.table() == {"Foxes": (3, 3, 0), "Owls": (0, 0, 0)}
    assert night.table("--until", "2026-03-01")["Foxes"] == (0, 0, 0)


def test_a_forfeit_follows_the_filters(night):
    night.play("sweep", f"{FORFEIT}week = 2")
    assert night.table()["Foxes"] == (3, 3, 0)
    for filters in (("--until", "2026-03-01"), ("--tag", "cup")):
        assert night.table(*filters)["Foxes"] == (0, 0, 0)


def test_a_voided_game_is_left_out_or_marked(night):
    night.play("sweep")
    void = night.standings()["series"][0]["games"][0]["match_id"]
    with night.file.open("a") as file:
        file.write(f'[[overrides]]\nmatch = "{void}"\nvoid = true\nreason = "Lag."')
    for league in (night.file, "spring"):
        assert (
            json.loads(night.ok("player", "Ada", "--league", league, "--json").stdout)["games"] == 2
        )
        night.ok("export", "matches", "--league", league, "-o", night.folder / "out.csv")
        rows = csv.DictReader((night.folder / "out.csv").read_text("utf-8-sig").splitlines())
        assert [row["counts"] for row in rows] == ["false", "true", "true"]
        night.ok("standings", "--league", night.file, "--remember")
    assert "Void: Lag." in night.ok("matches", "show", void).stdout


def test_two_remembered_leagues_both_raise_their_items(night):
    night.play("sweep", rosters="rosters-until-week.csv")
    night.ok("import", night.folder / "impostor.zip", "--league", "cup", "--week", "1")
    cup = night.folder / "cup.toml"
    cup.write_text('tag = "cup"\nrosters = "rosters-pipe-ids.csv"')
    for file in (night.file, cup):
        night.ok("standings", "--league", file, "--remember")
    items = [item for item in lines(night.ok("review", "--json")) if item["kind"] == "unregistered"]
    found = {
        (item["title"].split()[0], item["occurrences"][0]["place"]["league"]) for item in items
    }
    assert found == {("Ada", "spring"), ("Al", "cup")}


@pytest.mark.parametrize("sheet", ["rosters-tracker-links.csv", "rosters-pipe-ids.csv"])
def test_an_impostor_is_flagged_and_a_renamed_player_is_not(night, sheet):
    night.play("impostor", rosters=sheet)
    assert [t for t in night.titles() if "registered" in t] == ["Al is not registered for Owls"]


def test_a_place_on_a_roster_ends(night):
    night.play("sweep", rosters="rosters-until-week.csv")
    assert night.titles() == ["Ada is not registered for Owls"]
