"""How results show themselves in a notebook, and the tables of ratings."""

import dataclasses
from datetime import UTC, datetime
from xml.etree import ElementTree

import backpost
from backpost.library import Library, league_standings
from backpost.ratings import Appearance, History, Ratings, Series, Team

NASTY = '<b x="$1$">&'


def rows_of(result):
    """Return the cells of a result's HTML table, which must be well formed and run no markup."""
    page = ElementTree.fromstring(result._repr_html_())
    assert page.find(".//b") is None
    assert len(repr(result)) < 300
    return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]


def test_reports_replays_and_standings_keep_names_as_text(game, tmp_path):
    path = game(blue=[NASTY], team_names=(NASTY, "Foxes"))
    report = backpost.analyze(path)
    assert rows_of(report)[1][:4] == [NASTY, "blue", str(report.players[0].scoreboard.score), "2"]
    assert rows_of(backpost.load(path))[1][:2] == [NASTY, "blue"]
    with Library(tmp_path / "library.sqlite") as library:
        library.import_files(path, league="spring", week=1)
        standings = league_standings(library)
    headings, leader, _ = rows_of(standings)
    assert (
        dict(zip(headings, leader, strict=True)).items() >= {"Team": NASTY, "Goals": "2-1"}.items()
    )
    assert repr(standings) == "<Standings: 2 teams, 1 series>"


def test_a_reports_line_leaves_out_what_is_unknown(replay):
    report = backpost.analyze(backpost.load(replay, name="a.replay"))
    assert repr(report) == (
        "<Report of 'a.replay': Soccar, blue 1 - 0 orange, players 'Ada', 'Bo'>"
    )
    match = dataclasses.replace(report.match, mode=None, score=backpost.Score(None, None))
    bare = dataclasses.replace(report, match=match, players=())
    assert repr(bare) == "<Report of 'a.replay': no players>"


def test_a_ladder_and_its_ratings():
    blue = Team((Appearance("1", NASTY, {"score": 500, "a.b": 2}),))
    orange = Team((Appearance("2", "Elm", {"score": 100}),), "Foxes")
    history = History.of_series(
        [Series("s1", datetime(2025, 3, 1), blue, orange, "orange", (1, 3))]
    )
    ladder, ratings = history.ladder(), Ratings(history)
    assert rows_of(ladder)[1] == ["2025-03-01", NASTY, "Foxes", "1-3", "orange"]
    assert {row[1] for row in rows_of(ratings)[1:]} == {NASTY, "Elm"}
    assert repr(history) == "<History of 'the series': 1 series of 1v1 Soccar, 0 skipped>"

    names = ["timestamp", "player_name", "won", "games_won", "stat_score", "stat_a.b"]
    day = datetime(2025, 3, 1, tzinfo=UTC)
    assert [list(row.values()) for row in ladder.table().select(names).to_pylist()] == [
        [day, NASTY, False, 1, 500, 2],
        [day, "Elm", True, 3, 100, None],
    ]
    assert ratings.table().to_pylist() == [vars(rank) for rank in ratings.leaderboard()]
    assert ratings.table(min_series=9).schema == ratings.table().schema
