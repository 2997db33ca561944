import csv
import json
import sys
from datetime import datetime

import pytest
from pyarrow import parquet

from backpost.library import Library
from backpost.library.export import columns, export_table, formats, iter_rows


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "table",
    ["matches", "players", "goals", "touches", "demolitions", "value", "frames", "training"],
)
def test_every_format_holds_the_same_rows(run, replay, tmp_path, table):
    expected = list(iter_rows(table, replay))
    for name in ("out.CSV", "out.jsonl", "out.parquet"):
        result = run("export", table, replay, "-o", tmp_path / name)
        assert (result.exit_code, result.stderr) == (0, "")
        assert result.stdout.startswith(f"Wrote {len(expected):,} row")
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == expected
    assert parquet.read_table(tmp_path / "out.parquet").to_pylist() == [
        {k: datetime.fromisoformat(v) if k == "timestamp" else v for k, v in row.items()}
        for row in expected
    ]
    assert read_csv(tmp_path / "out.CSV") == [
        {k: v if isinstance(v, str) else "" if v is None else json.dumps(v) for k, v in row.items()}
        for row in expected
    ]


def test_a_spreadsheet_keeps_names_as_text(run, game, tmp_path):
    guarded = ["=1+1", "@SUM(A1)", "-2+3", "76561198000000001", "007", "12E45"]
    plain = ['a,"b"\nc', "Zoë 猫", "42", "100%s"]
    names = guarded + plain
    for start in range(0, len(names), 2):
        game(names[start : start + 1], names[start + 1 : start + 2], team_names=("+cmd", "B"))
    run("export", "players", game.folder, "-o", tmp_path / "p.csv", "-j", 1)
    run("export", "players", game.folder, "-o", tmp_path / "p.jsonl", "-j", 1)

    rows = read_csv(tmp_path / "p.csv")
    assert [row["player_name"] for row in rows] == [f"'{name}" for name in guarded] + plain
    assert rows[0]["team_name"] == "'+cmd"
    assert (tmp_path / "p.csv").read_bytes().startswith(b"\xef\xbb\xbfmatch_id,")
    lines = (tmp_path / "p.jsonl").read_text().splitlines()
    assert [json.loads(line)["player_name"] for line in lines] == names


@pytest.mark.parametrize("name", ["g.csv", "g.parquet"])
def test_a_table_with_no_rows_keeps_its_columns(run, game, tmp_path, name):
    result = run("export", "goals", game(score=(0, 0)), "-o", tmp_path / name)
    assert result.stdout.startswith("Wrote 0 rows from 1 match")
    if name == "g.csv":
        found = (tmp_path / name).read_text("utf-8-sig").strip().split(",")
    else:
        found = parquet.read_schema(tmp_path / name).names
    assert found == [column.name for column in columns("goals")]


def test_the_library_is_the_default_and_can_be_filtered(run, game, tmp_path):
    with Library() as library:
        library.import_files(game(), week=1)
        library.import_files(game(score=(0, 4)), week=2)
    assert run("export", "matches", "--week", 2, "-o", tmp_path / "m.csv").exit_code == 0
    assert [row["orange_score"] for row in read_csv(tmp_path / "m.csv")] == ["4"]


def test_exporting_files_leaves_the_library_alone(run, replay, tmp_path, home):
    assert run("export", "frames", replay, "-o", tmp_path / "f.csv").exit_code == 0
    assert list(home.iterdir()) == []


def test_a_bad_file_is_reported_and_the_rest_are_written(run, game, tmp_path):
    game()
    (game.folder / "bad.replay").write_text("not a replay")
    result = run("export", "matches", game.folder, "-o", tmp_path / "m.csv")
    assert result.exit_code == 1
    assert "bad.replay: not a Rocket League replay" in result.stderr
    assert len(read_csv(tmp_path / "m.csv")) == 1


def test_workers_give_the_same_file(run, game, tmp_path):
    with Library() as library:
        library.import_files([game(), game(), game()])
    for jobs in (1, 2):
        run("export", "frames", "-o", tmp_path / f"{jobs}.parquet", "-j", jobs)
    one, two = (parquet.read_table(tmp_path / f"{jobs}.parquet") for jobs in (1, 2))
    assert one.equals(two)
    assert len(one["match_id"].unique()) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no matches to export"),
        (["--week", "9"], "that fit the filters"),
        (["missing.replay"], "missing.replay: no such file"),
        (["--library", "mistyped.sqlite"], "there is no library here"),
    ],
)
def test_an_earlier_export_survives_one_that_finds_nothing(
    run, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.csv").write_text("earlier")
    result = run("export", "matches", "-o", "m.csv", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"m.csv": "earlier"}


@pytest.mark.parametrize("name", ["f.csv", "f.parquet"])
def test_an_earlier_export_survives_an_interrupted_one(game, tmp_path, name):
    def interrupt(doing, done, _total):
        if (doing, done) == ("Exporting", 2):
            raise KeyboardInterrupt

    output = tmp_path / "out" / name
    export_table("frames", game(), output)
    earlier = output.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        export_table("frames", [game(), game()], output, progress=interrupt)
    assert {path.name: path.read_bytes() for path in output.parent.iterdir()} == {name: earlier}


def test_parquet_is_written_in_bounded_groups(game, tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "_GROUP_CHUNKS", 2)
    export_table("matches", [game(), game(), game()], tmp_path / "m.parquet")
    metadata = parquet.read_metadata(tmp_path / "m.parquet")
    assert (metadata.num_rows, metadata.num_row_groups) == (3, 2)


def test_unusable_outputs(run, replay, tmp_path, monkeypatch):
    (tmp_path / "folder.csv").mkdir()
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for name, message in {
        "m.xlsx": "Excel opens .csv",
        replay.name: "Use .csv, .jsonl or .parquet",
        "folder.csv": "is a folder",
        f"{replay.name}/m.csv": "cannot be written",
        "m.parquet": "pip install pyarrow",
    }.items():
        result = run("export", "matches", replay, "-o", tmp_path / name)
        assert result.exit_code == 1
        assert message in result.stderr
    assert run("export", "matches", replay).exit_code == 2


def test_columns_can_be_listed(run):
    assert "ball_speed_uups" in run("export", "touches", "--columns").stdout
