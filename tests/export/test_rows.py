import zipfile

import pytest
from pyarrow.compute import field

import backpost
from backpost.library import Library, MatchFilter
from backpost.library.export import ExportError, export_table, iter_rows, read_table
from backpost.replay import container_of


def pick(row, names):
    return tuple(row[name] for name in names.split())


def test_a_scripted_match_in_every_table(replay, scripted):
    marks = scripted[1]
    (match,), (ada, bo), (goal,), (touch,), training = (
        list(iter_rows(table, replay))
        for table in ("matches", "players", "goals", "touches", "training")
    )
    assert pick(match, "blue_name blue_score orange_score winner") == ("Owls", 1, 0, "blue")
    assert pick(match, "blue_players orange_players team_size") == ("Ada", "Bo", 1)
    assert pick(ada, "player_id won goals demos_inflicted") == (
        "steam:76561198000000001",
        True,
        1,
        1,
    )
    assert pick(bo, "team_name won goals demos_taken") == ("Foxes", False, 0, 1)
    assert pick(goal, "frame scorer_name assister_id blue_score") == (marks["goal"], "Ada", None, 1)
    assert pick(touch, "frame player_name outcome") == (marks["touch"], "Ada", "goal")
    assert touch["ball_speed_uups"] == 2000
    assert [row["player_id"] for row in training] == [ada["player_id"], bo["player_id"]]
    assert {row["match_id"] for row in (ada, bo, goal, touch, *training)} == {match["match_id"]}


def test_frames(replay, scripted):
    marks, rows = scripted[1], list(iter_rows("frames", replay))
    frames = len(backpost.load(replay).match.timeline)
    assert [pick(r, "frame team") for r in rows] == [
        (frame, team) for frame in range(frames) for team in ("blue", "orange")
    ]
    start, later = rows[2 * marks["driving"]], rows[2 * (marks["driving"] + 30)]
    assert pick(start, "x_uu y_uu vx_uups vy_uups throttle steer") == (100, -2000, 0, 900, 255, 64)
    assert pick(start, "phase clock_s ball_x_uu ball_y_uu") == ("live", 300, 0, 0)
    assert (later["time_s"] - start["time_s"], later["y_uu"]) == pytest.approx((1, -1100), abs=0.01)
    wreck = rows[2 * marks["demolished"] + 1]
    assert pick(wreck, "on_field x_uu boost_pct throttle boosting") == (False, *[None] * 4)
    assert wreck["ball_vy_uups"] == 2000


def test_an_input_that_the_replay_never_sends_is_unknown(game):
    rows = iter_rows("frames", game(omit={"ReplicatedSteer"}))
    assert {row["steer"] for row in rows} == {None}


def test_a_match_counts_once_across_folders_and_zips(game, tmp_path):
    first, _ = game(), game()
    with zipfile.ZipFile(tmp_path / "week.zip", "w") as archive:
        archive.write(first, "again.replay")
    summary = export_table("matches", [game.folder, tmp_path / "week.zip"], tmp_path / "m.csv")
    assert (summary.rows, summary.notes) == (2, ("Left out 1 extra copy: a match counts once.",))


def test_the_library_gives_the_same_rows_with_its_labels_and_filters(game, tmp_path):
    paths = [game(), game(blue=["Cy"])]
    with Library(tmp_path / "library.sqlite") as library:
        library.import_files(paths[0])
        library.import_files(paths[1], league="Spring", week="Week 2")
        for table in ("players", "frames"):
            only_ada = read_table(table, library, where=MatchFilter(player="Ada"))
            assert only_ada.equals(read_table(table, paths[0]))
        rows = iter_rows("players", library, where=MatchFilter(week="2"))
        assert [pick(row, "league week player_name") for row in rows] == [
            ("spring", "2", "Cy"),
            ("spring", "2", "Bo"),
        ]


def test_merged_accounts_share_a_person_id(game, tmp_path):
    with Library(tmp_path / "library.sqlite") as library:
        library.import_files([game(), game(blue=["Cy"])])
        ada, _, cy, _ = (row["player_id"] for row in iter_rows("players", library))
        with library.database.writing() as db:
            db.execute("INSERT INTO merges VALUES (?, ?)", (cy, ada))
        row = list(iter_rows("players", library))[2]
    assert pick(row, "player_id person_id") == (cy, ada)


def test_what_is_left_out_is_told(game, tmp_path):
    good, moved, damaged = game(), game(), game()
    data = bytearray(damaged.read_bytes())
    start = container_of(backpost.load(damaged)).body_start + 200
    data[start : start + 2000] = b"\xff" * 2000
    damaged.write_bytes(data)
    with Library(tmp_path / "library.sqlite") as library:
        library.import_files(game.folder)
        moved.unlink()
        assert read_table("matches", library)["complete"].to_pylist() == [True, True, False]
        assert read_table("players", library)["boost_average_pct"].to_pylist()[-2:] == [None, None]
        with pytest.warns(UserWarning, match="Left out 1 match"):
            read_table("touches", library)
        with pytest.warns(UserWarning, match="moved or deleted|Left out 1 match") as told:
            frames = read_table("frames", library)
    assert len(told) == 2
    assert frames.equals(read_table("frames", good))


def test_an_unknown_table(replay):
    with pytest.raises(ExportError, match="Choose from matches, players"):
        read_table("match", replay)


def test_real_replays_agree_across_tables(shared, tmp_path):
    paths = sorted((shared / "replays").glob("*.replay"))[::9]
    with Library(tmp_path / "library.sqlite") as library:
        library.import_files(paths)
        where = MatchFilter(complete=True, mode="Soccar")
        players, touches = (
            list(iter_rows(t, library, where=where)) for t in ("players", "touches")
        )
        frames = read_table("frames", library, where=where).filter
    assert sum(player["touches_count"] or 0 for player in players) == len(touches) > 200
    for touch in touches[::40]:
        keys = [field(name) == touch[name] for name in ("match_id", "frame", "player_id")]
        (row,) = frames(keys[0] & keys[1] & keys[2]).to_pylist()
        assert row["ball_y_uu"] == pytest.approx(touch["ball_y_uu"], abs=0.51)
        assert row["time_s"] == pytest.approx(touch["time_s"], abs=0.01)
        assert row["on_field"]
