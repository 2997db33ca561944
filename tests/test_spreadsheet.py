import gzip
import io
import subprocess
import sys
import zipfile
from datetime import UTC, datetime

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from backpost.library.league.rosters import read_roster_sheet
from backpost.ratings import read_history
from backpost.tables import (
    SpreadsheetError,
    csv_bytes,
    csv_text,
    files,
    read_table,
    reading,
)

CLEAN = "player_id,name,score\n1,Zoë,12\n2,Max,7\n"
ROWS = [
    {"player_id": "1", "name": "Zoë", "score": "12"},
    {"player_id": "2", "name": "Max", "score": "7"},
]
SAVED = {
    "clean": CLEAN.encode(),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows code page": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("ë", "e\u0308").encode(),
    "semicolons": CLEAN.replace(",", ";").encode(),
    "sep line": ("sep=:\r\n" + CLEAN.replace(",", ":")).encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "title": ("My league, season 2\nExported;today\n\n" + CLEAN).encode(),
    "empty rows": CLEAN.replace("\n", "\n,,\n  \n\n").encode(),
    "headings": CLEAN.replace("player_id,name,score", "Player ID , NAME,Score").encode(),
    "camel case": CLEAN.replace("player_id", "playerId").encode(),
    "alias": CLEAN.replace("name", "Tag").encode(),
    "padding": CLEAN.replace(",", " , ").replace("\n", ",\n").encode(),
    "pasted twice": CLEAN.replace("2,Max", "player_id,name,score\n2,Max").encode(),
    "totals": (CLEAN + "Total,,19\n").encode(),
    "fenced": f"```csv\n{CLEAN}```".encode(),
}


def parse_table(text, name, required):
    return read_table(text.encode(), required, name=name)


def column(*cells, separator=";"):
    return parse_table("\n".join(f"{c}{separator}x" for c in ("a", *cells)), "t.csv", ["a"])


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_reads_alike(tmp_path, form):
    (tmp_path / "t.csv").write_bytes(SAVED[form])
    table = read_table(tmp_path / "t.csv", ["player_id", "name"], {"tag": "name"})
    assert list(table.rows()) == ROWS
    assert bool(table.warnings) == (form in ("windows code page", "totals"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04rest", "workbook"),
        (bytes(range(8)) * 100, "not a text file"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged"),
        (CLEAN.encode("utf-16")[:-1], "damaged UTF-16"),
        (b"id,score\n1,2\n", "no column named name.*\nColumns found: id, score"),
        (b"name,score\nA,1\nB,1,5\n", "line 3: has 3 cells"),
        (b'name,score\nA,1\n"B,1\nC,2\n', "line 3: a quote is never closed"),
        (b"name" + b",x" * 1000, "over 1000 columns"),
    ],
)
def test_refusals_name_the_file_and_cause(tmp_path, data, message):
    (tmp_path / "t.csv").write_bytes(data)
    with pytest.raises(SpreadsheetError, match=f"t.csv.*{message}"):
        read_table(tmp_path / "t.csv", ["name"])


def test_limits_hold_after_unpacking(tmp_path, monkeypatch):
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"a,b\n" * 2 + b"1,2\n" * 1000))
    monkeypatch.setattr(reading, "MAX_CELLS", 1000)
    with pytest.raises(SpreadsheetError, match="1,000 cells"):
        read_table(tmp_path / "t.gz", ["a"])
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(SpreadsheetError, match="holds more than"):
        read_table(tmp_path / "t.gz", ["a"])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SpreadsheetError, match=r"gone\.csv: cannot be read"):
        read_table(tmp_path / "gone.csv", ["a"])


def test_a_player_called_total_is_kept():
    assert len(parse_table("name,team,note\nTotal,Owls,\n", "t", ["name"])) == 1


@pytest.mark.parametrize(
    ("cells", "whole", "expected"),
    [
        (["1,5", "1,234", "", "n/a"], False, [1.5, 1.234, None, None]),
        (["1.234,5", "2.000"], False, [1234.5, 2000]),
        (["1,234.5", "2,000"], False, [1234.5, 2000]),
        (["1\xa0234,5", "\u22123", "1e3", "\uff11\uff12"], False, [1234.5, -3, 1000, 12]),
        (["1,865", "2.300", "900"], True, [1865, 2300, 900]),
        (["7.293E-01"], False, [0.7293]),
        (["12.000", "0.000"], True, [12, 0]),
    ],
)
def test_numbers(cells, whole, expected):
    assert column(*cells).numbers("a", whole=whole) == expected


def test_another_column_can_settle_the_decimal_mark():
    assert parse_table("a;b\n1,234;0,5", "t", ["a"]).numbers("a") == [1.234]


@pytest.mark.parametrize("cell", ["1,234", "about 5", "inf", "1e999", "#DIV/0!", "1_0"])
def test_doubtful_numbers_are_refused(cell):
    with pytest.raises(SpreadsheetError, match=r't\.csv, line 3, column a: "'):
        column("1", cell).numbers("a")


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25T19:30:00Z",
        "2024-03-25 19:30",
        "2024-03-26T01:00:00.000+05:30",
        "2024-03-25 15:30:00 -0400",
        "2024/3/25 19:30:00 UTC",
        "25/03/2024 19:30",
        "3/25/24 7:30 PM",
        "25.03.2024, 19:30",
        "25-Mar-24 19:30",
        "Monday, March 25th, 2024 at 7:30 pm",
        "45376,8125",
        "1711395000",
    ],
)
def test_date_spellings(cell):
    assert column(cell).dates("a") == [datetime(2024, 3, 25, 19, 30, tzinfo=UTC)]


def test_the_order_of_day_and_month_is_shown_or_given_but_never_guessed():
    assert column("01/02/2024", "25/02/2024").dates("a")[0].month == 2
    assert column("01/02/2024", "02/25/2024").dates("a")[0].month == 1
    assert column("01/02/2024").dates("a", "month-first")[0].month == 1
    with pytest.raises(SpreadsheetError, match=r'line 3.*"01/02/2024" could be 1 Feb or 2 Jan'):
        column("01/01/2024", "01/02/2024").dates("a")
    with pytest.raises(SpreadsheetError, match="column that is day-first"):
        column("25/02/2024", "02/25/2024").dates("a")


@pytest.mark.parametrize("cell", ["2024-02-30", "soon", "2024-03-25 25:00", "0001-01-01x"])
def test_impossible_dates_are_refused(cell):
    with pytest.raises(SpreadsheetError, match="line 2"):
        column(cell).dates("a")


def test_flags():
    assert column("TRUE", "no", "1.0", "").flags("a") == [True, False, True, None]
    with pytest.raises(SpreadsheetError, match="neither yes nor no"):
        column("maybe").flags("a")


def test_formulas_stay_text_and_numbers_stay_numbers():
    rows = [["=1+1", -2], ["@x", None], [" +1", float("nan")], ["a\rb", True]]
    assert csv_text(["a", "b"], rows) == "a,b\n'=1+1,-2\n'@x,\n' +1,\n\"a\rb\",true\n"


def test_only_text_that_needs_a_byte_order_mark_gets_one():
    assert csv_bytes(["a"], [["x"]]) == b"a\r\nx\r\n"
    assert csv_bytes(["a"], [["é"]]).startswith(b"\xef\xbb\xbf")


@given(st.text("=+-@',\";\né1", min_size=1).filter(lambda name: name == name.strip()))
def test_names_survive_writing_and_reading(name):
    text = csv_text(["id", "name"], [[1, name]])
    assert parse_table(text, "t", ["name"]).texts("name") == [name]


def test_numpy_is_not_imported():
    code = "import sys, backpost.tables; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("tag", ["★彡神彡★", "z\u0337a\u0337l\u0337", "†Ø†", "🔥🔥", "Иван"])
def test_tags_that_look_like_no_language_keep_their_encoding(tag, encoding):
    table = read_table(f"team,player\nA,{tag}\n".encode(encoding), ["team"])
    assert (table.texts("player"), table.warnings) == ([tag], ())


def test_another_encoding_can_be_named():
    data = "team,player\nA,Иван\n".encode("cp1251")
    assert "--encoding" in read_table(data, ["team"]).warnings[0]
    assert read_table(data, ["team"], encoding="cp1251").texts("player") == ["Иван"]
    for wrong in ("utf-8", "klingon", "hex"):
        with pytest.raises(SpreadsheetError, match=f'up.csv: cannot be read as "{wrong}"'):
            read_table(data, ["team"], name="up.csv", encoding=wrong)


@pytest.mark.parametrize(
    "cell",
    ["March 2024", "25 March", "5", "19:30", "240325", "01 02 2024", "32/01/24", "2024-25-03",
     "2024-03", "2024-03-25 19:30 EST", "Monday"],
)  # fmt: skip
def test_no_part_of_a_date_is_made_up(cell):
    with pytest.raises(SpreadsheetError, match=r"is not a (real )?date"):
        column(cell).dates("a")


def test_an_offset_from_gmt_is_ahead_of_it():
    assert column("25/03/2024 21:30 GMT+02:00").dates("a")[0].hour == 19


def workbook(**sheets):
    """Each sheet is a list of rows, or a dict of cells by address."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for place, cell in cells.items() if isinstance(cells, dict) else ():
                sheet.write(place, cell)
            for number, row in enumerate(cells if isinstance(cells, list) else ()):
                sheet.write_row(number + 2, 1, row)
    return out.getvalue()


def test_a_workbook_reads_like_its_csv():
    rows = [["Name", "Score", "Date", "Won"], ["Zoë", 12, datetime(2024, 2, 1, 19, 30), True]]
    rows += [["A, B", 1.234, "2024-03-25", False]]
    table = read_table(workbook(Empty=[], Notes=[["Read me"]], Games=rows), ["name"], name="w")
    assert (table.name, table.lines, table.warnings) == ('w, sheet "Games"', [4, 5], ())
    assert table.texts("name") == ["Zoë", "A, B"]
    assert table.numbers("score", whole=True) == [12, 1.234]
    assert table.dates("date")[0] == datetime(2024, 2, 1, 19, 30, tzinfo=UTC)
    assert table.flags("won") == [True, False]


def test_of_several_sheets_the_one_read_is_named():
    data = workbook(Teams=[["Team"], ["Owls"]], Players=[["Team", "Name"], ["Owls", "Oak"]])
    sheet = read_roster_sheet(data)
    assert sheet.teams[0].roster[0].names == ("Oak",)
    assert 'sheet "Players": only this sheet' in sheet.warnings[0]


def test_a_long_id_stored_as_a_number_is_never_taken_as_exact():
    rows = [["team", "player", "player_id"], ["Owls", "Oak", 76561198012345678]]
    sheet = read_roster_sheet(workbook(S=[*rows, ["Owls", "Elm", "76561198012345679"]]))
    assert [player.account for player in sheet.teams[0].roster] == [None, "76561198012345679"]
    assert "rounded an id" in sheet.warnings[0]
    series = [[*rows[0], "series_id", "date", "won"], [*rows[1], "s", "2024-03-25", 1]]
    with pytest.raises(SpreadsheetError, match=r"player_id.*has rounded"):
        read_history(workbook(S=series))


def test_a_workbook_is_held_to_the_limits(monkeypatch):
    for stray in ("XFD1048576", "CA1048576"):
        with pytest.raises(SpreadsheetError, match="stray cells"):
            read_table(workbook(S={"A1": "name", stray: "x"}), ["name"])
    data = workbook(S=[["name"], *[[number] for number in range(2000)]])
    monkeypatch.setattr(files, "MAX_BYTES", len(data))
    with pytest.raises(SpreadsheetError, match="is a workbook of over"):
        read_table(data, ["name"])


def test_an_open_document_sheet_is_read():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(t)}</table:table-row>" for t in ("Name", "Zoë"))
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    assert read_table(out.getvalue(), ["name"]).texts("name") == ["Zoë"]
