"""Tables as people save them, and CSV that a spreadsheet opens as it was meant.

    table = read_table(path, required=("player", "date"), aliases={"name": "player"})
    table.texts("player"), table.numbers("score", whole=True), table.dates("date")

A table is delimited text or a workbook, given as a path or as bytes. Columns are named as
`column_key` spells them. A value that could be read two ways is refused, never guessed.
"""

from backpost.tables.dates import DateOrder, parse_date
from backpost.tables.files import Sheet, SpreadsheetError, read_sheets, read_text
from backpost.tables.reading import find_table, read_table
from backpost.tables.spelling import (
    ROUNDED_ID,
    clean_text,
    column_key,
    keyword,
    parse_flag,
    parse_number,
)
from backpost.tables.table import MissingColumnsError, Table
from backpost.tables.writing import csv_bytes, csv_text, write_csv

__all__ = [
    "ROUNDED_ID",
    "DateOrder",
    "MissingColumnsError",
    "Sheet",
    "SpreadsheetError",
    "Table",
    "clean_text",
    "column_key",
    "csv_bytes",
    "csv_text",
    "find_table",
    "keyword",
    "parse_date",
    "parse_flag",
    "parse_number",
    "read_sheets",
    "read_table",
    "read_text",
    "write_csv",
]
