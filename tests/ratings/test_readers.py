import csv
import gzip
import io
import json
import random
from dataclasses import replace
from datetime import timedelta

import pytest

from backpost.errors import BackpostError
from backpost.ratings import Game, History, Ratings, backtest, read_history
from tests.ratings.leagues import START, team
from tools.synthetic_league import SAMPLE, as_csv, simulate


def read(tmp_path, content, **options):
    path = tmp_path / "league.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_history(path, **options)


def test_the_sample_is_what_its_tool_writes():
    assert SAMPLE.read_text() == as_csv(simulate().series)


def test_a_sheet_as_people_save_it_gives_the_same_ratings(tmp_path, league):
    header, *rows = csv.reader(io.StringIO(SAMPLE.read_text()))
    random.Random(0).shuffle(rows)
    for row in rows:
        row[1] = f"{row[1][8:10]}.{row[1][5:7]}.{row[1][:4]} 19:00"
        row[4], row[6] = row[4].upper(), "Win" if row[6] == "1" else "FALSE"
        row[9], row[-1] = f"{int(row[9]):,}".replace(",", "."), row[-1] + ",0"
    out = io.StringIO()
    headings = [name.replace("_", " ").title() for name in header]
    csv.writer(out, delimiter=";").writerows([["Our league"], [], headings, [""] * 5, *rows])
    saved = read(tmp_path, gzip.compress(out.getvalue().encode("utf-16")))
    assert Ratings(saved).leaderboard() == Ratings(league).leaderboard()


@pytest.mark.parametrize(
    "content",
    [
        "series_id,date,side,player,won\n1,2025-01-02,orange,A,1\n1,2025-01-02,blue,B,0",
        "series,date,team,player name,result\n1,2025-01-02,X,A,W\n1,,Y,B,L",
        "series_id,date,team,player_id,games_won\n1,2025-01-02,X,A,3\n1,2025-01-02,Y,B,1",
    ],
)
def test_only_the_essential_columns_are_needed(tmp_path, content):
    assert [rank.name for rank in Ratings(read(tmp_path, content)).leaderboard()] == ["A", "B"]


def test_skipped_series_are_counted_with_reasons(tmp_path):
    rows = {
        "good": ["blue,a,1,3", "orange,b,0,1"],
        "no winner": ["blue,a,,1", "orange,b,,1"],
        "uneven sides": ["blue,a,1,3", "blue,c,1,3", "orange,b,0,1"],
        "a player is listed twice": ["blue,a,1,3", "orange,A,0,1"],
        "a player has no name or id": ["blue,,1,3", "orange,b,0,1"],
        "the winner does not lead on games": ["blue,a,1,1", "orange,b,0,3"],
        "its rows disagree on the result": ["blue,a,1,3", "orange,b,1,1"],
        "not two sides": ["blue,a,1,3"],
    }
    lines = [f"{name},2025-01-02,{row}" for name, some in rows.items() for row in some]
    history = read(tmp_path, "\n".join(["series_id,date,side,player,won,games_won", *lines]))
    assert {one.id: one.reason for one in history.skipped} == {r: r for r in rows if r != "good"}
    assert len(history.ladder()) == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,01/02/2025,blue,7,1,5", '"01/02/2025" could be 1 Feb or 2 Jan.*--date-order'),
        ("1,2025-01-02,blue,7.65612E+16,1,5", "rounded"),
        ("1,2025-01-02,blue,7,1,lots", 'column score: "lots" is not a number'),
        (",2025-01-02,blue,7,1,5", "column series_id"),
        ("1,2025-01-02,blue,7,1,1e300", "column score.*too large"),
    ],
)
def test_doubtful_cells_are_named(tmp_path, row, message):
    with pytest.raises(BackpostError, match=f"league.csv, line 2.*{message}"):
        read(tmp_path, f"series_id,date,side,player_id,won,score\n{row}")


def game(minutes, winners, losers, score, blue_won=True):
    sides = [team(winners, [score, score + 1]), team(losers, [10, 20])]
    sides, winner = (sides, "blue") if blue_won else (sides[::-1], "orange")
    return Game(f"g{minutes}", START + timedelta(minutes=minutes), *sides, winner)


def test_games_group_by_line_up_and_time():
    games = [
        game(0, "ab", "xy", 100),
        game(1, "cd", "vw", 100),
        game(7, "xy", "ba", 200),
        game(14, "ab", "xy", 300, blue_won=False),
        game(21, "ef", "xy", 400),
        game(200, "ab", "xy", 500),
        replace(game(0, "ab", "xy", 100), id="other upload", date=START + timedelta(hours=6)),
    ]
    history = History.of_games(games[::-1])
    series = history.ladder().series
    assert [(s.id, sum(s.games)) for s in series] == [("g0", 3), ("g1", 1), ("g21", 1), ("g200", 1)]
    assert (series[0].games, series[0].best_of) == ((2, 1), None)
    assert series[0].blue.players[0].stats == {"score": 420}
    assert history.skipped_by_reason() == {"a second copy of a game": 1}


def test_a_level_run_is_rated_game_by_game():
    history = History.of_games([game(0, "ab", "xy", 100), game(7, "xy", "ab", 200)])
    assert len(history.ladder()) == 2


def octane_match(number):
    def side(tag, **result):
        player = {"player": {"_id": tag * 2, "tag": tag}, "stats": {"core": {"score": 900}}}
        return {**result, "players": [player | {"advanced": {"rating": 1.5}}]}

    sides = {"blue": side("a"), "orange": side("b", score=3, winner=True)}
    return {"_id": f"m{number}", "date": f"2025-01-0{number}T00:00:00Z", **sides}


@pytest.mark.parametrize("form", ["page", "list", "lines"])
def test_octane_json(tmp_path, form):
    matches = [octane_match(2), octane_match(1), {"_id": "unplayed"}]
    text = {
        "page": json.dumps({"matches": matches}),
        "list": json.dumps(matches, indent=1),
        "lines": "\n".join(map(json.dumps, matches)),
    }[form]
    history = read(tmp_path, text)
    first = history.ladder().series[0]
    assert (first.id, first.winner, first.games) == ("m1", "orange", (0, 3))
    assert first.blue.players[0].stats == {"score": 900, "site_rating": 1.5}
    assert history.skipped_by_reason() == {"no date": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"matches": [', "not valid JSON"), ("[" * 9999, "not valid JSON"), ("{}", "no matches")],
)
def test_other_json_is_refused(tmp_path, text, message):
    with pytest.raises(BackpostError, match=message):
        read(tmp_path, text)


def test_real_json_agrees_with_the_real_csv(shared, real):
    by_id = {series.id: series for series in real.ladder().series}
    for name, count in (("octane_match.json", 1), ("octane_matches_page.json", 30)):
        read = read_history(shared / "ratings" / "formats" / name).ladder().series
        assert len(read) == count
        for ours in read:
            theirs = by_id[ours.id]
            assert replace(ours, blue=None, orange=None) == replace(theirs, blue=None, orange=None)
            assert ours.blue.ids == theirs.blue.ids
            stats = {player.id: player.stats for player in theirs.blue.players}
            for player in ours.blue.players:
                assert player.stats == pytest.approx(stats[player.id], abs=1e-4)


def test_real_ballchasing_games_group_into_series(shared):
    history = read_history(shared / "ratings" / "formats" / "ballchasing_players_games.head.csv")
    first = history.ladder().series[0]
    assert {first.blue.name, first.orange.name} == {"SAVE THE GAME", "GEEKAY ESPORTS"}
    assert sorted(first.games) == [1, 3]
    assert all(max(series.games) <= 3 for series in history.ladder().series)
    assert backtest(history).models[0].all.series == len(history.ladder())
