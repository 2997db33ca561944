"""The files that leagues really keep, and the one rule for a series."""

import json
from datetime import timedelta

import pytest
from click.testing import CliRunner

from backpost.cli.commands.ratings import ratings
from backpost.errors import BackpostError
from backpost.ratings import Ratings, read_history
from backpost.tables import csv_text, parse_date, read_table
from tests.ratings.leagues import START

EXPORT = "replay id;map;date;result;team name;opposing team name;player name;score\n"


def export(*games, arena="Mannfield"):
    """Each game is its minute, its winners and its losers. A letter is a player."""
    rows = [
        f"g{minute};{arena};{START + timedelta(minutes=minute):%Y-%m-%d %H:%M:%S};{result};;;"
        f"{name};{100 + minute + ord(name)}\n"
        for minute, *sides in games
        for result, names in zip(("win", "loss"), sides, strict=True)
        for name in names
    ]
    return (EXPORT + "".join(rows)).encode()


def records(history):
    return {p.name: (p.series, p.wins, p.undecided) for p in Ratings(history).leaderboard()}


def rank(*arguments):
    return CliRunner().invoke(ratings, ["rank", *map(str, arguments)])


def test_games_seventy_minutes_apart_are_one_series_as_in_standings():
    history = read_history(export((0, "ab", "xy"), (70, "xy", "ab"), (140, "ab", "xy")))
    assert records(history)["a"] == (1, 1, 0)


@pytest.mark.parametrize(
    "minutes", [(0, 368, 376), (0, 16, 128), (300, 308, 16), (0, 188, 496), (0, 338, 346)]
)
def test_clocks_in_other_zones_are_mended(minutes):
    first, *rest = minutes
    history = read_history(export((first, "ab", "xy"), *((m, "xy", "ab") for m in rest)))
    assert [series.games for series in history.ladder().series] == [(1, 2)]
    assert "time zone" in history.warnings[0]


def test_a_rematch_later_in_the_day_stays_apart():
    history = read_history(export(*((m, "ab", "xy") for m in (0, 8, 16, 204, 212, 220))))
    assert (records(history)["a"], history.warnings) == ((2, 2, 0), ())


def test_a_series_that_each_games_winner_uploaded_is_one():
    won, lost = [(m, "ab", "xy") for m in (0, 16, 32)], [(m, "xy", "ab") for m in (368, 384)]
    assert [s.games for s in read_history(export(*won, *lost)).ladder().series] == [(3, 2)]


def test_two_short_series_whose_clocks_fit_by_chance_stay_apart():
    history = read_history(export(*((m, "ab", "xy") for m in (0, 8, 196, 204))))
    assert (records(history)["a"], history.warnings) == ((2, 2, 0), ())


def test_a_list_of_replays_says_in_its_own_way_that_dates_have_no_zone():
    def replay(hour, minute):
        sides = {c: {"goals": len(c), "players": [{"name": c}]} for c in ("blue", "orange")}
        return {"id": hour, "date": f"2026-03-02T{hour}:{minute}:00Z", "date_has_tz": False} | sides

    history = read_history(json.dumps({"list": [replay(15, 10), replay(20, 18)]}).encode())
    assert records(history)["orange"] == (1, 1, 0)


def match_day(headings, row):
    """Two series of two games, played at once: Owls beat Foxes, and Bats beat Cats."""
    rows = [
        row.format(game=game, team=team, other=other, result=result, name=team + seat, hour=hour)
        for hour, pair in ((18, ("Owls", "Foxes")), (20, ("Bats", "Cats")))
        for game in (1, 2)
        for team, other, result in ((*pair, "W"), (*pair[::-1], "L"))
        for seat in "12"
    ]
    return "\n".join([headings, *rows]).encode()


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Date,Match,Opponent", "2026-03-02,Week 1,{other}"),
        ("Date,Series", "2026-03-02 {hour}:{game}0,1"),
    ],
)
def test_meetings_that_share_an_id_on_one_day_are_told_apart(headings, row):
    sheet = match_day(headings + ",Game,Team,Player,W/L", row + ",{game},{team},{name},{result}")
    ladder = read_history(sheet).ladder()
    assert (ladder.name, [sum(s.games) for s in ladder.series]) == ("2v2 Soccar", [2, 2])


def test_four_teams_under_one_id_are_never_rated_as_two():
    sheet = match_day("Date,Game,Team,Player,Result", "2026-03-02,{game},{team},{name},{result}")
    with pytest.raises(BackpostError, match="add an opponent column"):
        read_history(sheet).ladder()


def test_games_of_one_day_are_played_in_the_order_of_their_numbered_ids():
    rows = [
        f"2026-03-02,{game},3,{name},{name == winner}"
        for game, winner in enumerate("aabab", start=8)
        for name in "ab"
    ]
    sheet = "\n".join(["date,game_id,best_of,player,won", *rows]).encode()
    assert sorted(s.games for s in read_history(sheet).ladder().series) == [(1, 2), (2, 0)]


def test_a_game_with_a_player_on_the_wrong_side_is_named_and_its_result_counts(tmp_path):
    path = tmp_path / "games.csv"
    path.write_bytes(export((0, "abc", "xyz"), (8, "bxyz", "ac"), (16, "xyz", "abc")))
    (series,) = read_history(path).ladder().series
    assert (series.games, series.games_with_stats) == ((1, 2), 2)
    assert "uneven sides: g8" in rank(path).stderr


def test_a_series_with_a_substitute_counts_once_for_everyone():
    lost, won = [(m, "xyz", "abc") for m in (0, 8)], [(m, "abd", "xyz") for m in (16, 24, 32)]
    history = read_history(export(*lost, *won))
    assert records(history) == dict.fromkeys("abcd", (1, 1, 0)) | dict.fromkeys("xyz", (1, 0, 0))
    assert sorted((r.series, r.wins) for r in Ratings(history).rosters()) == [(1, 0), (1, 1)]


def test_a_drawn_series_is_one_and_is_nobodys_loss():
    assert records(read_history(export((0, "ab", "xy"), (8, "xy", "ab"))))["a"] == (1, 0, 1)


def test_reshuffled_teams_start_another_series():
    assert records(read_history(export((0, "ab", "xy"), (8, "ax", "by"))))["a"] == (2, 2, 0)


@pytest.mark.parametrize(
    ("arena", "mode"), [("The Block (Dusk)", "Hoops"), ("Core 707", "Dropshot")]
)
def test_the_arena_shows_the_mode(arena, mode):
    assert read_history(export((0, "ab", "xy"), arena=arena)).ladder().mode == mode


def test_kaggles_tables_are_joined_and_counted_once(tmp_path):
    files = {
        "main": "match_id,match_date,event_region,game_id,game_number,game_date\n"
        "m,2022-01-02,Europe,g,1,2022-01-02",
        "matches_by_players": "match_id,color,player_tag,core_score,score,winner\n"
        "m,blue,A,900,3,True\nm,orange,B,400,1,False",
        "games_by_players": "game_id,color,player_tag,core_score,winner\n"
        "g,blue,A,300,True\ng,orange,B,100,False",
        "matches_by_teams": "match_id,color,core_score\nm,blue,900",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text)
    (series,) = read_history(tmp_path).ladder().series
    assert (series.games, series.region) == ((3, 1), "Europe")
    assert series.blue.players[0].stats == {"score": 900}
    assert read_history(tmp_path / "games_by_players.csv").ladder().series[0].games == (1, 0)


@pytest.mark.parametrize("match_id", ["final-G{number}-{day}", "day {day}", "1"])
def test_a_sheet_with_a_row_for_each_game(match_id):
    rows = [
        f"{match_id.format(number=number, day=day)},2026-03-{day},{number}.0,{name},{won},300,1"
        for day in (14, 21)
        for number in (1, 2, 3)
        for name, won in (("A", number != 2), ("B", number == 2))
    ]
    heading = "Match ID,Date,Game Number,Player Name,Victory,Score_All Zones,Kills_All Zones"
    history = read_history("\n".join([heading, *rows, ",,,,,,0"]).encode())
    assert [series.games for series in history.ladder().series] == [(2, 1), (2, 1)]
    assert history.ladder().series[0].blue.players[0].stats == {"score": 900, "demos_inflicted": 3}
    assert 'score from "Score_All Zones"' in history.notes[0]


def test_game_numbers_that_are_mixed_up_stay_one_series():
    rows = [
        f"g{minute},2026-03-20 17:{minute},{number},{name},{won}"
        for minute, number in ((10, 1), (18, 3), (26, 2), (34, 1))
        for name, won in (("A", 1), ("B", 0))
    ]
    history = read_history("\n".join(["game_id,date,game_number,player,won", *rows]).encode())
    assert [series.games for series in history.ladder().series] == [(3, 0), (1, 0)]


def test_a_forfeit_is_not_rated_and_a_dotted_time_is_read():
    history = read_history(b"game_id,date,player,won\n1,2026-03-20T17.32,A,1\n1,,B,FF")
    assert history.skipped_by_reason() == {"a forfeit": 1}
    assert parse_date("2026-03-20T17.32") == parse_date("2026-03-20 17:32")


def test_a_game_whose_sides_got_different_ids_is_one_game():
    sheet = b"game_id,date,player,won\nr1,2026-03-20 17:32,A,1\nr2,2026-03-20 17:32,B,0"
    assert len(read_history(sheet).ladder()) == 1


def test_columns_are_asked_for_and_can_be_named(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_text("series,date,team,Who,winner,Pts\n1,2026-01-05,X,a,X,500\n1,,Y,b,X,300")
    assert "--column" in str(rank(path).exception)
    assert "found no score" in rank(path, "--column", "player=Who").stderr
    named = rank(path, "--column", "player=Who", "--column", "score=pts", "--json")
    assert 'score from "Pts"' in named.stderr
    assert [p["performance"] for p in json.loads(named.stdout)["players"]] == [1.25, 0.75]
    assert 'no column "Points"' in str(rank(path, "--column", "score=Points").exception)


def test_an_id_that_is_used_again_is_another_series(tmp_path):
    heading, week = "series,date,side,player,won\n", "1,{0},blue,{1},1\n1,{0},orange,{2},0\n"
    weeks = [week.format("2026-01-05", "a", "b"), week.format("2026-01-12", "c", "d")]
    paths = [tmp_path / "1.csv", tmp_path / "2.csv"]
    for path, rows in zip(paths, weeks, strict=True):
        path.write_text(heading + rows)
    for source in (paths, (heading + "".join(weeks)).encode()):
        assert [s.id for s in read_history(source).ladder(1).series] == ["1", "1 (2026-01-12)"]


def test_several_files_or_their_folder(tmp_path):
    folder = tmp_path / "exports"
    folder.mkdir()
    (folder / "1.csv").write_bytes(export((0, "a", "x")))
    (folder / "2.csv").write_bytes(export((0, "a", "x"), (10_000, "a", "x")))
    (folder / "rosters.csv").write_text("team,player\nOwls,a")
    for given in ([folder], [folder / "1.csv", folder / "2.csv"], [folder / "*.csv"]):
        assert json.loads(rank(*given, "--json").stdout)["players"][0]["wins"] == 2
    assert "passed over" in rank(folder).stderr
    assert "being read" in str(rank(folder, "-o", folder / "1.csv").exception)


def test_ballchasings_json():
    def side(name, goals):
        account = {"platform": "steam", "id": name}
        player = {"name": name, "id": account, "stats": {"core": {"score": 100 * goals}}}
        return {"players": [player], "stats": {"core": {"goals": goals}}}

    replay = {"id": "r", "date": "2026-03-10T18:55:49Z", "playlist_id": "ranked-rumble"}
    replay |= {"blue": side("a", 1), "orange": side("b", 4)}
    (series,) = read_history(json.dumps({"list": [replay]}).encode()).ladder().series
    assert (series.mode, series.games, series.orange.ids) == ("Rumble", (0, 1), ("steam:b",))


@pytest.mark.parametrize(
    "heading",
    [
        "team name;player name;games;win percentage",
        "replay id;date;result;team name;opposing team name",
        "color;team name;player name;game duration",
    ],
)
def test_ballchasings_other_exports_name_the_right_one(heading):
    with pytest.raises(BackpostError, match=r"players-games\.csv"):
        read_history(heading.encode())


def test_a_huge_side_is_not_rated():
    rows = [f"1,2026-01-05,{n % 2},p{n},{n % 2}" for n in range(1000)]
    history = read_history("\n".join(["series,date,team,player,won", *rows]).encode())
    assert history.skipped_by_reason() == {"over 16 players a side": 1}


def test_a_long_id_is_guarded_in_csv_and_reads_back():
    text = csv_text(["id", "count"], [["76561190000000001", 76561190000000001]])
    assert text.endswith("\n'76561190000000001,76561190000000001\n")
    assert read_table(text.encode(), ["id"]).texts("id") == ["76561190000000001"]


def test_a_real_regions_sheet(shared):
    history = read_history(shared / "ratings" / "rlcs-ssa-player-games.csv.gz")
    assert sum(sum(series.games) for series in history.ladder().series) > 850
    assert 200 < len(history.ladder()) < 230
    assert {"score", "touches", "demos_inflicted"} <= set(history.ladder().stat_names())
