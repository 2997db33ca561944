"""Finds in tables, series and league files."""

import io

import pytest
import xlsxwriter

from backpost import BackpostError
from backpost.library import League, dump_league, load_league, read_roster_sheet
from backpost.ratings import RatingsError, read_history
from backpost.ratings.readers.json_files import MAX_CONTAINERS, read_json
from backpost.tables import reading
from tools.fuzz.texts import series_seeds


def test_rosters_under_a_name_that_no_file_can_have(tmp_path):
    (tmp_path / "league.toml").write_text('rosters = "a\\u0000"')
    with pytest.raises(BackpostError, match="cannot be read"):
        load_league(tmp_path / "league.toml")


def test_a_line_of_commas_is_not_spelled_out_cell_by_cell(monkeypatch):
    spelled = []
    monkeypatch.setattr(reading, "column_key", lambda cell: spelled.append(cell) or cell)
    with pytest.raises(BackpostError, match="over 1000 columns"):
        reading.read_table(b"date" + b"," * 100_000, ("date",))
    assert len(spelled) <= reading.MAX_COLUMNS + 1


@pytest.mark.parametrize("score", [b'"score": 2', b'"score": 300'], ids=["games", "stat"])
def test_a_huge_number_in_json_is_refused_as_in_a_table(tmp_path, score):
    (tmp_path / "series.json").write_bytes(series_seeds()[2].replace(score, b'"score": 1e308'))
    with pytest.raises(BackpostError, match=r"match m1: .*too large"):
        read_history(tmp_path / "series.json")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a" + ".a" * 201 + " = 1", "over 200 full stops"),
        ("a = ['''\nb = \"''', {c" + ".c" * 201 + ' = 1}] #"', "over 200 full stops"),
        ("#" * 1_000_001, "longer than the limit"),
        (f"[[teams]]\nname = 'Owls'\nplayers = [0x{'f' * 4000}]", "over 40 digits"),
        (f"[points]\nwin = {'9' * 400}", "over 40 digits"),
    ],
    ids=[
        "dotted key",
        "dotted key that looks like text",
        "long file",
        "unprintable id",
        "points past a float",
    ],
)
def test_a_league_file_past_a_limit(tmp_path, text, cause):
    (tmp_path / "league.toml").write_text(text)
    with pytest.raises(BackpostError, match=cause):
        load_league(tmp_path / "league.toml")


def test_a_leagues_own_file_reads_back_however_many_full_stops_its_text_has(tmp_path):
    name = 'Wait... "for it" ' * 99 + "Cup"
    (tmp_path / "league.toml").write_text(dump_league(League(name=name)))
    assert load_league(tmp_path / "league.toml").name == name


def test_a_week_too_long_for_a_league_file_is_refused_in_a_roster():
    with pytest.raises(BackpostError, match="is not a week's number"):
        read_roster_sheet(b"team,player,to week\nOwls,Ada," + b"9" * 50)


def test_a_formulas_error_in_a_workbook_is_not_taken_for_an_empty_cell():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Team", "Player", "To week"])
        sheet.write_row("A2", ["Owls", "Ada"])
        sheet.write_formula("C2", "=Weeks!A1", value="#REF!")
    with pytest.raises(BackpostError, match='line 2, column to_week: "#REF!"'):
        read_roster_sheet(out.getvalue())


def test_json_of_nothing_but_brackets_is_refused_unparsed():
    with pytest.raises(RatingsError, match="objects and lists"):
        read_json("[" + "[]," * MAX_CONTAINERS + "[]]", "big.json")
