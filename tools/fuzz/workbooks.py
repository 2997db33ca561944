"""Rosters saved as .xlsx, .ods and .xls, with the parts inside a sound zip changed too."""

import csv
import io
import struct
from datetime import datetime
from functools import cache

import xlsxwriter
import xlwt

from backpost.library import read_roster_sheet
from tools.fuzz.choices import EDIT_COUNTS, INTEGERS, Choices
from tools.fuzz.edits import edited_bytes, members_of, zipped
from tools.fuzz.season import ROSTERS

_ODS_KIND = "application/vnd.oasis.opendocument.spreadsheet"
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"


def _rows() -> list[list[object]]:
    rows = csv.reader(io.StringIO(ROSTERS))
    return [[int(cell) if len(cell) == 1 else cell for cell in row] for row in rows]


def _xlsx() -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as book:
        book.set_properties({"created": datetime(2026, 3, 1)})
        sheet = book.add_worksheet("Teams")
        for number, row in enumerate(_rows()):
            sheet.write_row(number, 0, row)
        book.add_worksheet("Notes").write_row(0, 0, [datetime(2026, 3, 8), True, 1.5, "=1+1"])
    return out.getvalue()


def _xls() -> bytes:
    out, book = io.BytesIO(), xlwt.Workbook()
    sheet = book.add_sheet("Teams")
    for number, row in enumerate(_rows()):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    as_date = xlwt.easyxf(num_format_str="DD/MM/YY")
    book.add_sheet("Notes").write(0, 0, datetime(2026, 3, 8), as_date)
    book.save(out)
    return out.getvalue()


def _ods() -> bytes:
    def cell(value: object) -> str:
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        return (
            f'<table:table-cell table:number-columns-repeated="1" office:value-type={kind}>'
            f"<text:p>{value}</text:p></table:table-cell>"
        )

    rows = "".join(
        f'<table:table-row table:number-rows-repeated="1">{"".join(map(cell, row))}'
        "</table:table-row>"
        for row in _rows()
    )
    spaces = " ".join(f'xmlns:{name}="{_OASIS}:{name}:1.0"' for name in ("office", "table", "text"))
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Teams">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    manifest = f'<manifest:manifest xmlns:manifest="{_OASIS}:manifest:1.0"/>'
    parts = {"mimetype": _ODS_KIND, "content.xml": content, "META-INF/manifest.xml": manifest}
    return zipped({name: text.encode() for name, text in parts.items()})


@cache
def workbooks() -> dict[str, bytes]:
    """Return the season's rosters in each format, by its suffix."""
    return {"xlsx": _xlsx(), "ods": _ods(), "xls": _xls()}


def _overwrite_field(data: bytes, choices: Choices) -> bytes:
    """Change a number in an .xls file, most of which is padding that nothing reads."""
    at = choices.pick([at for at in range(0, len(data) - 4, 2) if 0 < data[at] < 255])
    number = struct.pack("<i", choices.pick(INTEGERS))[: choices.pick((1, 2, 4))]
    return data[:at] + number + data[at + len(number) :]


def run(data: bytes) -> list[str]:
    choices = Choices(data)
    kind = choices.pick(list(workbooks()))
    book = workbooks()[kind]
    if kind == "xls":
        for _ in range(choices.pick(EDIT_COUNTS)):
            book = _overwrite_field(book, choices)
    elif choices.one_in(8):
        book = edited_bytes(book, choices)
    else:
        parts = members_of(book)
        read = [name for name in parts if not name.startswith(("docProps", "xl/theme"))]
        for _ in range(choices.pick(EDIT_COUNTS)):
            name = choices.pick(read)
            parts[name] = edited_bytes(parts[name], choices)
        book = zipped(parts)
    read_roster_sheet(book)
    return [kind]
