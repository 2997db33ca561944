"""`Report.table`, as a data scientist uses it."""

import dataclasses
import subprocess
import sys
import warnings
from collections import Counter
from datetime import UTC, datetime

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import backpost
from backpost.analysis.view import Moment
from backpost.demo import SAMPLE_REPLAY
from backpost.library import Library
from backpost.library.db.reports import pack
from backpost.library.export import ExportError, export_table, read_table
from backpost.replay import container_of
from backpost.report.tables import REPORT_TABLES
from tests.bots.scripts import play, switching
from tests.library.making import without_frames
from tools.writer import BLUE, ORANGE, ScriptedMatch, quick_game

START = datetime(2026, 3, 8, 20, 0, tzinfo=UTC)


@pytest.fixture(scope="module")
def sample():
    return backpost.analyze(SAMPLE_REPLAY)


@pytest.fixture(scope="module")
def header_only():
    data = bytearray(quick_game(length_s=30, start=START).to_bytes())
    start = container_of(backpost.load(data)).body_start + 200
    data[start : start + 2000] = b"\xff" * 2000
    return backpost.analyze(backpost.load(data, name="damaged.replay"))


def test_every_table_equals_its_export(sample, tmp_path):
    with Library(tmp_path / "library.sqlite") as library:
        library.import_files(SAMPLE_REPLAY)
        for name in REPORT_TABLES:
            own, exported = sample.table(name), read_table(name, library)
            assert own.schema == exported.schema
            only_a_librarys = {"disputed", "file"}.intersection(own.column_names)
            assert own.drop_columns(only_a_librarys).equals(exported.drop_columns(only_a_librarys))


def test_every_event_list_of_a_report_is_a_table(sample):
    lists = {
        name: value
        for name, value in vars(sample).items()
        if isinstance(value, tuple) and value and isinstance(value[0], Moment)
    }
    assert len(lists) >= 10
    for name, events in lists.items():
        assert sample.table(name)["frame"].to_pylist() == [event.frame for event in events]


def test_pickups_by_hand():
    match = ScriptedMatch()
    ada, bo = match.join("Ada", BLUE), match.join("Bo", ORANGE)
    match.kickoff()
    match.advance(1)
    ada.place((3000, 4000))
    match.advance(1)
    first = match.frame
    match.pick_up(ada, "big")
    match.advance(1)
    match.pick_up(bo, "small")
    match.advance(1)
    stolen, own = backpost.analyze(match.to_bytes()).table("pickups").to_pylist()
    expected = {"pickup": 1, "frame": first, "player_name": "Ada", "team": "blue", "clock_s": 300}
    expected |= {"x_uu": 3072, "y_uu": 4096, "big": True, "stolen": True, "gained_pct": 66.67}
    assert {name: stolen[name] for name in expected} == expected
    assert (own["team"], own["big"], own["stolen"], own["gained_pct"]) == (
        "orange",
        False,
        False,
        12.16,
    )


def test_a_demolition_names_both_players(replay):
    (row,) = backpost.analyze(replay).table("demolitions").to_pylist()
    names = ("attacker_name", "attacker_team", "victim_name", "victim_team")
    assert [row[name] for name in names] == ["Ada", "blue", "Bo", "orange"]


def test_teams(replay):
    blue, orange = backpost.analyze(replay).table("teams").to_pylist()
    names = ("team_name", "players", "won", "goals_for", "goals_against", "demos_inflicted")
    assert [blue[name] for name in names] == ["Owls", "Ada", True, 1, 0, 1]
    assert [orange[name] for name in names] == ["Foxes", "Bo", False, 0, 1, 0]


def test_the_parts_of_an_event_keep_its_number_and_their_own_team(sample):
    goals = {row["goal"]: row for row in sample.table("goals").to_pylist()}
    defenders = sample.table("goal_defenders").to_pylist()
    assert len(defenders) == 2 * len(goals)
    for defender in defenders:
        goal = goals[defender["goal"]]
        assert defender["frame"] == goal["frame"]
        assert {defender["team"], goal["team"]} == {"blue", "orange"}
    kickoffs = Counter(sample.table("kickoff_players")["kickoff"].to_pylist())
    assert kickoffs == dict.fromkeys(sample.table("kickoffs")["kickoff"].to_pylist(), 4)


def test_the_last_defender_is_unknown_where_there_are_no_posts():
    def last_defenders(mode):
        match = ScriptedMatch(mode=mode)
        ada, _ = match.join("Ada", BLUE), match.join("Bo", ORANGE)
        match.kickoff()
        match.touch(ada, velocity=(0, 2000))
        match.advance(1)
        match.goal(ada)
        table = backpost.analyze(match.to_bytes()).table("goal_defenders")
        return table["last_defender"].to_pylist()

    assert (last_defenders("Soccar"), last_defenders("Hoops")) == ([True], [None])


def test_a_stretch_of_play_like_a_bots():
    report = backpost.analyze(play(290, Mo=switching((100, 160))).to_bytes())
    (row,), (stretch,) = report.table("bot_stretches").to_pylist(), report.players[0].bot.stretches
    assert (row["player_name"], row["played_s"]) == ("Mo", pytest.approx(60, abs=2))
    assert (row["frame"], row["end_frame"]) == (stretch.start.frame, stretch.end.frame)
    assert row["suspicion"] >= 1


def check_that_events_add_up(report):
    """Return how many of the players' figures were compared with sums of the event tables."""
    sums = [
        ("touches_count", "touches", "player_id", lambda row: 1),
        ("value_xg", "touches", "player_id", lambda row: row["xg"]),
        ("demos_inflicted", "demolitions", "attacker_id", lambda row: 1),
        ("bumps_taken", "bumps", "victim_id", lambda row: 1),
        ("boost_big_pads", "pickups", "player_id", lambda row: row["big"]),
        ("boost_small_pads", "pickups", "player_id", lambda row: not row["big"]),
        ("boost_stolen", "pickups", "player_id", lambda row: row["stolen"] * row["gained_pct"]),
        ("mechanics_flicks", "mechanics", "player_id", lambda row: row["kind"] == "flick"),
    ]
    players, compared = report.table("players").to_pylist(), 0
    for figure, table, key, amount in sums:
        known = [player for player in players if player[figure] is not None]
        rows = report.table(table).to_pylist() if known else []
        for player in known:
            total = sum(amount(row) for row in rows if row[key] == player["player_id"])
            rounding = 0.1 if figure == "boost_stolen" else 0.001
            assert total == pytest.approx(player[figure], abs=rounding), figure
            compared += 1
    return compared


def test_events_add_up_to_the_players_figures(sample):
    assert check_that_events_add_up(sample) == 8 * 4


def test_real_events_add_up_to_the_players_figures(shared):
    paths = sorted((shared / "replays").glob("*.replay"))[::9]
    assert sum(check_that_events_add_up(backpost.analyze(path)) for path in paths) > 150


def test_a_table_that_the_replay_cannot_give_is_empty_and_says_why(sample, header_only):
    for name in REPORT_TABLES.keys() - {"matches", "teams", "players", "goals"}:
        with pytest.warns(
            UserWarning, match=f"damaged.replay: the {name} .* only the header"
        ) as told:
            table = header_only.table(name)
        assert (table.num_rows, table.schema) == (0, sample.table(name).schema)
        assert told[0].filename == __file__
    assert header_only.table("players")["touches_count"].null_count == 4


def test_a_header_with_no_score_does_not_know_its_goals(header_only):
    match = dataclasses.replace(header_only.match, score=backpost.Score(None, None))
    assert header_only.table("goals").num_rows > 0
    with pytest.warns(UserWarning, match="only the header"):
        dataclasses.replace(header_only, match=match, goals=()).table("goals")


@pytest.mark.filterwarnings("ignore:.*table is empty")
def test_types_hold_in_pandas_and_polars_when_rows_or_values_are_missing(sample, header_only):
    for name in REPORT_TABLES:
        tables = sample.table(name), header_only.table(name)
        full, bare = (table.to_pandas(types_mapper=pd.ArrowDtype) for table in tables)
        assert list(full.dtypes) == list(bare.dtypes)
        assert len(pl.concat(map(pl.from_arrow, tables))) == len(full) + len(bare)


def test_an_export_says_why_each_match_is_left_out(game, tmp_path):
    paths = [game(), game(mode="Hoops"), game(mode="Rumble")]
    paths.append(tmp_path / "header.replay")
    paths[-1].write_bytes(without_frames(quick_game(["Cy"], ["Di"], length_s=30).to_bytes()))
    summary = export_table("value", paths, tmp_path / "value.csv")
    assert summary.notes == summary.lacking
    assert summary.lacking == (
        "Left out 2 matches from the value table: the value model knows only Soccar.",
        "Left out 1 match from the value table: only the header could be read.",
    )


def test_no_events_is_not_a_warning(replay, sample):
    with warnings.catch_warnings(action="error"):
        saves = backpost.analyze(replay).table("saves")
    assert (saves.num_rows, saves.schema) == (0, sample.table("saves").schema)


def test_old_and_new_replays_have_one_timestamp_in_pandas_and_polars(game, tmp_path):
    paths = [game(start=datetime(2017, 5, 1, 19, tzinfo=UTC), era=2017), game(start=START)]
    reports = [backpost.analyze(path) for path in paths]
    old = datetime.fromisoformat(reports[0].match.started_at)
    assert old.tzinfo is None
    expected = [old.replace(tzinfo=UTC), START]
    table = pa.concat_tables(report.table("matches") for report in reports)
    assert table["timestamp_exact"].to_pylist() == [False, True]
    assert (
        list(table.to_pandas()["timestamp"]) == list(pl.from_arrow(table)["timestamp"]) == expected
    )
    assert list(pd.to_datetime([r.to_dict()["match"]["timestamp"] for r in reports])) == expected
    for name in ("m.csv", "m.jsonl", "m.parquet"):
        export_table("matches", paths, tmp_path / name)
    frames = [
        pd.read_csv(tmp_path / "m.csv", parse_dates=["timestamp"]),
        pl.read_csv(tmp_path / "m.csv", try_parse_dates=True),
        pd.read_json(tmp_path / "m.jsonl", lines=True),
        pd.read_parquet(tmp_path / "m.parquet"),
        pl.read_parquet(tmp_path / "m.parquet"),
    ]
    assert [list(frame["timestamp"]) for frame in frames] == [expected] * 5


def test_a_report_that_the_first_release_stored_gains_its_timestamp(sample, tmp_path):
    stored = sample.to_dict()
    for name in ("match_id", "pickups", "arena", "value", "mechanics", "fifty_fifties", "lapses"):
        del stored[name]
    del stored["match"]["timestamp"], stored["match"]["timestamp_exact"]
    with Library(tmp_path / "library.sqlite") as library:
        library.import_files(SAMPLE_REPLAY)
        with library.database.writing() as db:
            db.execute("UPDATE reports SET packed = ?", (pack(stored),))
        assert library.report(sample.match_id)["match"] == sample.to_dict()["match"]
        assert read_table("teams", library).equals(sample.table("teams"))
        with pytest.warns(UserWarning, match="matches refresh"):
            assert read_table("pickups", library).num_rows == 0


@pytest.mark.parametrize("options", [{}, {"guid": ""}, {"guid": "abc"}, {"era": 2017}])
def test_a_report_has_the_id_that_a_library_gives_its_match(game, options):
    path = game(**options)
    assert read_table("matches", path)["match_id"].to_pylist() == [backpost.analyze(path).match_id]


def test_half_a_character_in_a_name_is_replaced(sample):
    broken = dataclasses.replace(sample.players[0], name="a\ud83d")
    report = dataclasses.replace(sample, players=(broken, *sample.players[1:]))
    assert report.table("players")["player_name"][0].as_py() == "a\ufffd"
    assert report._repr_html_().encode()


def test_an_unknown_name_and_missing_pyarrow(sample, monkeypatch):
    with pytest.raises(ExportError, match=r'"shot" is not a table.* shots, saves'):
        sample.table("shot")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ExportError, match="pip install pyarrow"):
        sample.table("shots")


def test_analysing_imports_nothing_that_only_notebooks_need():
    code = (
        "import sys, backpost, backpost.cli.commands.analyze, backpost.demo\n"
        "backpost.analyze(backpost.demo.SAMPLE_REPLAY).to_dict()\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "backpost.report.results" in loaded.split()
    unwanted = {"pyarrow", "matplotlib", "backpost.plot", "backpost.frames", "backpost.tables"}
    assert unwanted.isdisjoint(loaded.split())
