"""Tables as people really save them, and CSV that a spreadsheet opens as it was meant.

    table = read_table(path, required=("player", "date"), aliases={"name": "player"})
    table.texts("player"), table.numbers("score", whole=True), table.dates("date")

Columns are named as `column_key` spells them. What could be read two ways is never guessed.
"""

import codecs
import csv
import gzip
import io
import itertools
import locale
import math
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from backpost.disk import write_atomically
from backpost.errors import BackpostError
from backpost.tables import spelling

T = TypeVar("T")

# After unpacking. Eight years of professional series take 35 MB.
MAX_BYTES = 400 * 2**20
MAX_COLUMNS = 1000
MAX_CELLS = 60_000_000
_MAX_TITLE_ROWS = 30
_ROWS_PER_CHUNK = 200
_PIECE_CHARACTERS = 50_000
_SEPARATORS = ",;\t|"
# UTF-32 comes first, as its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@])")
_TOTALS = frozenset({"total", "totals", "grand_total", "sum"})


class SpreadsheetError(BackpostError):
    """A file cannot be read as a table, or a cell as what its column holds."""


@dataclass(frozen=True)
class Table:
    """A table by column. Every reader gives one value a row, also for a column that is absent."""

    name: str
    cells: Mapping[str, Sequence[str]]
    lines: Sequence[int]
    """Each row's line in the file, from 1."""
    separator: str = ","
    warnings: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def rows(self) -> Iterator[dict[str, str]]:
        for row in zip(*self.cells.values(), strict=True):
            yield dict(zip(self.cells, row, strict=True))

    def texts(self, column: str) -> Sequence[str]:
        return self.cells.get(column) or [""] * len(self)

    def numbers(self, column: str, *, whole: bool = False) -> list[float | None]:
        """None where a cell is empty. `whole` says that the column counts, so 1,234 is 1234."""
        distinct = set(self.texts(column))
        doubtful = any(map(spelling.could_be_thousands, distinct))
        mark = spelling.decimal_mark(distinct) if doubtful else None
        if doubtful and mark is None:
            if whole:
                mark = spelling.NO_DECIMALS
            elif self.separator == ",":
                mark = "."
            else:
                others = itertools.chain.from_iterable(map(set, self.cells.values()))
                mark = spelling.decimal_mark(others)
        return self.convert(column, lambda text: spelling.parse_number(text, mark))

    def flags(self, column: str) -> list[bool | None]:
        return self.convert(column, spelling.parse_flag)

    def dates(
        self, column: str, order: spelling.DateOrder | None = None, *, remedy: str = ""
    ) -> list[datetime | None]:
        """Times in UTC. Without `order`, one date such as 25/03/2024 settles it for the column.

        If none does, `remedy` ends the message: it tells the user how to give the order.
        """
        order = order or spelling.date_order(dict.fromkeys(self.texts(column)))

        def parse(text: str) -> datetime | None:
            try:
                return spelling.parse_date(text, order)
            except spelling.AmbiguousDateError as error:
                raise ValueError(f"{error} {remedy}".strip()) from None

        return self.convert(column, parse)

    def convert(self, column: str, parse: Callable[[str], T]) -> list[T]:
        """`parse` of each cell. Its ValueError, which follows the cell's text, gains the place."""
        texts = self.texts(column)
        parsed = {}
        for text in dict.fromkeys(texts):
            try:
                parsed[text] = parse(text)
            except ValueError as error:
                raise self.error(texts.index(text), column, str(error)) from None
        return list(map(parsed.__getitem__, texts))

    def error(self, row: int, column: str, problem: str) -> SpreadsheetError:
        cell = self.texts(column)[row][:60]
        return SpreadsheetError(
            f'{self.name}, line {self.lines[row]}, column {column}: "{cell}" {problem}'
        )

    def require(self, *columns: str) -> None:
        if missing := [column for column in columns if column not in self]:
            raise _missing_columns(self.name, missing, self.cells)


def column_key(heading: str) -> str:
    """`Player ID`, `player-id` and `playerId` are all `player_id`."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading))
    return re.sub(r"[\W_]+", "_", words.casefold()).strip("_")


def clean_text(cell: str) -> str:
    """A cell without padding, in one Unicode form, and without the guard that `csv_text` adds."""
    text = unicodedata.normalize("NFC", cell.replace("\xa0", " ")).strip().strip("\0\ufeff")
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def read_text(path: Path) -> tuple[str, tuple[str, ...]]:
    """The text of a file, gzipped or not and in any usual encoding, and warnings about it."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2)[:2] == b"\x1f\x8b"
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise SpreadsheetError(f"{path}: the gzip data is damaged. Fetch it again.") from None
    except (OSError, ValueError) as error:  # a ValueError is a name that no file can have
        cause = getattr(error, "strerror", None) or error
        raise SpreadsheetError(f"{path}: cannot be read ({cause}). Check the path.") from None
    return decode_text(data, str(path))


def decode_text(data: bytes, name: str) -> tuple[str, tuple[str, ...]]:
    if len(data) > MAX_BYTES:
        raise SpreadsheetError(f"{name}: holds more than {MAX_BYTES >> 20} MB. Split it.")
    if data.startswith(_WORKBOOK_MAGIC):
        raise SpreadsheetError(f'{name}: is a workbook or a zip. Save the sheet as "CSV UTF-8".')
    encoding = _unicode_encoding(data)
    if encoding == "utf-8" and data[:1024].count(0) > len(data[:1024]) // 20:
        raise SpreadsheetError(f"{name}: is not a text file. Give a CSV file.")
    try:
        return data.decode(encoding), ()
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise SpreadsheetError(
                f'{name}: is damaged {encoding.upper()} text. Save it again as "CSV UTF-8".'
            ) from None
    # Excel's plain "CSV" is in the machine's own code page. Latin-1 reads any bytes.
    encoding = next(e for e in (locale.getencoding(), "cp1252", "latin-1") if _decodes(data, e))
    return data.decode(encoding), (
        f'{name}: is not UTF-8, so it was read as {encoding}. If names look wrong, save it as "CSV'
        ' UTF-8".',
    )


def _unicode_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[:200:2], data[1:200:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and 0 not in low:
            return encoding
    return "utf-8"


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except (UnicodeDecodeError, LookupError):
        return False
    return True


def read_table(
    path: Path, required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> Table:
    """The table under the first row that names every `required` column.

    `aliases` maps other names to a column's own. Of columns that share a name, the first is kept.
    """
    text, warnings = read_text(path)
    return parse_table(text, str(path), required, aliases, warnings)


def parse_table(
    text: str,
    name: str,
    required: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    warnings: tuple[str, ...] = (),
) -> Table:
    lines = itertools.chain.from_iterable(_pieces(text))
    top = list(itertools.islice(lines, _MAX_TITLE_ROWS))
    header_line, separator, header = _find_header(top, name, required, aliases or {})
    if len(header) > MAX_COLUMNS:
        raise SpreadsheetError(f"{name}: has over {MAX_COLUMNS} columns. Remove those not needed.")
    rows = _rows(itertools.chain(top[header_line:], lines), name, header_line, separator, header)
    places = {key: header.index(key) for key in header if key}
    cells: dict[str, list[str]] = {key: [] for key in places}
    line_numbers: list[int] = []
    # Most cells repeat, so each distinct one is cleaned and stored once.
    cleaned = _Cleaned()
    while chunk := list(itertools.islice(rows, _ROWS_PER_CHUNK)):
        numbers, records = zip(*chunk, strict=True)
        line_numbers += numbers
        if len(line_numbers) * len(header) > MAX_CELLS:
            raise SpreadsheetError(f"{name}: has over {MAX_CELLS:,} cells. Split it.")
        columns = list(zip(*records, strict=False))
        for key, place in places.items():
            cells[key] += map(cleaned.__getitem__, columns[place])
    if line_numbers and _is_totals_row([column[-1] for column in cells.values()]):
        for column in cells.values():
            column.pop()
        warnings += (f"{name}, line {line_numbers.pop()}: left out as a row of totals.",)
    return Table(name, cells, line_numbers, separator, warnings)


def _pieces(text: str) -> Iterator[io.StringIO]:
    """Runs of whole lines. One StringIO of everything would take four bytes a character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE_CHARACTERS) + 1 or len(text)
        yield io.StringIO(text[start:end], newline="")
        start = end


class _Cleaned(dict[str, str]):
    def __missing__(self, cell: str) -> str:
        self[cell] = text = clean_text(cell)
        return text


def _is_totals_row(row: list[str]) -> bool:
    """A label and sums, with gaps. A player who is called Total has other text beside that."""
    label, *rest = [cell for cell in row if cell] or [""]
    sums = bool(rest) and not any(re.search(r"[^\d\s.,'-]", cell) for cell in rest)
    return column_key(label) in _TOTALS and sums and "" in row


def _find_header(
    top: list[str], name: str, required: Sequence[str], aliases: Mapping[str, str]
) -> tuple[int, str, list[str]]:
    if not "".join(top).strip():
        raise SpreadsheetError(f"{name}: is empty. Export it again.")
    declared = _SEPARATOR_LINE.fullmatch(top[0])
    nearest: list[str] = []
    for number, line in enumerate(top, start=1):
        for separator in declared[1] if declared else sorted(_SEPARATORS, key=line.count)[::-1]:
            try:
                headings = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            except (csv.Error, ValueError):
                continue
            keys = [column_key(heading) for heading in headings[: MAX_COLUMNS + 1]]
            present = set(keys)
            header = [k if aliases.get(k, k) in present else aliases[k] for k in keys]
            if set(required) <= set(header):
                return number, separator, header
            nearest = max(nearest, header, key=lambda h: (len(set(required) & set(h)), len(h)))
    raise _missing_columns(name, [c for c in required if c not in nearest], nearest)


def _missing_columns(name: str, missing: list[str], found: Iterable[str]) -> SpreadsheetError:
    listed = ", ".join(filter(None, found))
    return SpreadsheetError(
        f"{name}: has no column named {' or '.join(missing)}. Add or rename it.\n"
        f"Columns found: {listed[:300] or 'none'}{'...' if listed[300:] else ''}"
    )


def _rows(
    lines: Iterable[str], name: str, header_line: int, separator: str, header: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds data, at least as long as the header, with its first line."""
    # An open quote swallows the rest of the file without complaint, and this mark with it.
    ended = "\0end"
    source = itertools.chain(lines, ["\n", ended])
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    width, next_line = len(header), header_line + 1
    try:
        for row in reader:
            if row and row[-1].endswith(ended):
                if row == [ended]:
                    return
                raise csv.Error
            line, next_line = next_line, header_line + reader.line_num + 1
            if len(row) != width or not row[0].strip():
                if not "".join(row).strip() or row[0].startswith("```"):
                    continue
                if "".join(row[width:]).strip():
                    raise SpreadsheetError(
                        f"{name}, line {line}: has {len(row)} cells under {width} headings. "
                        f'Put quotes around any cell that holds a "{separator}".'
                    )
            # Exports that were pasted together repeat their header.
            if row[0][:1].isalpha() and _repeats(row, header):
                continue
            yield line, row + [""] * (width - len(row))
    except csv.Error:
        raise SpreadsheetError(
            f"{name}, line {next_line}: a quote is never closed. Close it."
        ) from None


def _repeats(row: list[str], header: list[str]) -> bool:
    if row[0][:1].casefold() != header[0][:1] or len(row) < 2:
        return False
    return sum(column_key(c) == key for c, key in zip(row, header, strict=False)) > len(header) / 2


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[object]], newline: str = "\n") -> str:
    """CSV in which unknown is empty, and text that a spreadsheet would run gains an apostrophe."""
    out = io.StringIO()
    writer = csv.writer(out)
    records = []
    for row in itertools.chain([columns], rows):
        # The default line end makes the writer quote both CR and LF within a cell.
        writer.writerow(map(_cell, row))
        records.append(out.getvalue().removesuffix("\r\n") + newline)
        out.seek(0)
        out.truncate()
    return "".join(records)


def csv_bytes(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A file's worth. Excel needs a byte-order mark for UTF-8; plain ASCII is spared one."""
    text = csv_text(columns, rows, "\r\n")
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_atomically(path, csv_bytes(columns, rows))


def _cell(value: object) -> object:
    if isinstance(value, str):
        return "'" + value if _FORMULA.match(value) else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value.isoformat(sep=" ") if isinstance(value, datetime) else value
