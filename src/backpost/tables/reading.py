"""Finds the headings in a sheet's text, under any title, and reads the rows below them."""

import csv
import functools
import io
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from backpost.tables.files import MAX_CELLS, Sheet, SpreadsheetError, read_sheets
from backpost.tables.spelling import clean_text, column_key
from backpost.tables.table import Table, missing_columns

MAX_COLUMNS = 1000
_MAX_TITLE_ROWS = 30
_ROWS_PER_CHUNK = 200
_PIECE_CHARACTERS = 50_000
_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_TOTALS = frozenset({"total", "totals", "grand_total", "sum"})


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    columns: list[str]
    headings: list[str]


def read_table(
    source: Path | bytes,
    required: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    *,
    name: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read the table under the first row that names every `required` column.

    `source` is a path or an uploaded file's bytes, and `name` is what messages call it. `aliases`
    maps other names to a column's own. Of columns that share a name, the first is kept.
    `encoding` is needed only for text that is not in UTF-8, UTF-16, UTF-32 or cp1252.
    """
    return find_table(read_sheets(source, name=name, encoding=encoding), required, aliases)


def find_table(
    sheets: Sequence[Sheet],
    required: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    renames: Mapping[str, str] | None = None,
) -> Table:
    """Read the sheet that has the `required` columns, and the most of those that have aliases.

    `renames` are like `aliases`, but also displace a column that has the new name already.
    """
    aliases = aliases or {}
    found, errors = [], []
    for sheet in sheets:
        try:
            found.append((sheet, _find_header(sheet, required, aliases, renames or {})))
        except SpreadsheetError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    known = set(aliases.values())
    sheet, header = max(found, key=lambda pair: len(known.intersection(pair[1].columns)))
    warnings = list(sheet.warnings)
    if len(found) > 1:
        warnings.append(f"{sheet.name}: only this sheet was read. Move to it any rows you need.")
    return _read_columns(sheet, header, warnings)


def _read_columns(sheet: Sheet, header: _Header, warnings: list[str]) -> Table:
    name = sheet.name
    if len(header.columns) > MAX_COLUMNS:
        raise SpreadsheetError(f"{name}: has over {MAX_COLUMNS} columns. Remove those not needed.")
    rows = _rows(sheet, header)
    places = {key: header.columns.index(key) for key in header.columns if key}
    cells: dict[str, list[str]] = {key: [] for key in places}
    line_numbers: list[int] = []
    # Most cells repeat, so each distinct one is cleaned and stored once.
    cleaned = functools.cache(clean_text)
    while chunk := list(itertools.islice(rows, _ROWS_PER_CHUNK)):
        numbers, records = zip(*chunk, strict=True)
        line_numbers += numbers
        if len(line_numbers) * len(header.columns) > MAX_CELLS:
            raise SpreadsheetError(f"{name}: has over {MAX_CELLS:,} cells. Split it.")
        columns = list(zip(*records, strict=False))
        for key, place in places.items():
            cells[key] += map(cleaned, columns[place])
    if line_numbers and _is_totals_row([column[-1] for column in cells.values()]):
        for column in cells.values():
            column.pop()
        warnings.append(f"{name}, line {line_numbers.pop()}: left out as a row of totals.")
    headings = {key: clean_text(header.headings[place]) for key, place in places.items()}
    return Table(name, cells, line_numbers, header.separator, tuple(warnings), headings)


def _lines(text: str) -> Iterator[str]:
    """Yield lines a piece at a time, as one StringIO would take four bytes a character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE_CHARACTERS) + 1 or len(text)
        yield from io.StringIO(text[start:end], newline="")
        start = end


def _is_totals_row(row: list[str]) -> bool:
    """Totals are a label, numbers and gaps. A player called Total has other text on the row."""
    label, *rest = [cell for cell in row if cell] or [""]
    sums = bool(rest) and not any(re.search(r"[^\d\s.,'-]", cell) for cell in rest)
    return column_key(label) in _TOTALS and sums and "" in row


def _find_header(
    sheet: Sheet, required: Sequence[str], aliases: Mapping[str, str], renames: Mapping[str, str]
) -> _Header:
    top = list(itertools.islice(_lines(sheet.text), _MAX_TITLE_ROWS))
    if not "".join(top).strip():
        raise SpreadsheetError(f"{sheet.name}: is empty. Export it again.")
    declared = _SEPARATOR_LINE.fullmatch(top[0])
    nearest: list[str] = []
    for number, line in enumerate(top, start=1):
        for separator in declared[1] if declared else sorted(_SEPARATORS, key=line.count)[::-1]:
            try:
                headings = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            except (csv.Error, ValueError):
                continue
            keys = [column_key(heading) for heading in headings[: MAX_COLUMNS + 1]]
            taken = {renames[key] for key in keys if key in renames}
            keys = [renames.get(key, "" if key in taken else key) for key in keys]
            present = set(keys)
            header = [k if aliases.get(k, k) in present else aliases[k] for k in keys]
            if set(required) <= set(header):
                return _Header(number, separator, header, headings)
            nearest = max(nearest, header, key=lambda h: (len(set(required) & set(h)), len(h)))
    raise missing_columns(sheet.name, [c for c in required if c not in nearest], nearest)


def _rows(sheet: Sheet, header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and cells of each row of data, padded to the header's width."""
    # An open quote swallows the rest of the file without complaint, and this mark with it.
    ended = "\0end"
    source = itertools.chain(itertools.islice(_lines(sheet.text), header.line, None), ["\n", ended])
    reader = csv.reader(source, delimiter=header.separator, skipinitialspace=True)
    written = [column_key(heading) for heading in header.headings]
    width, next_line = len(header.columns), header.line + 1
    try:
        for row in reader:
            if row and row[-1].endswith(ended):
                if row == [ended]:
                    return
                raise csv.Error
            line, next_line = next_line, header.line + reader.line_num + 1
            if len(row) != width or not row[0].strip():
                if not "".join(row).strip() or row[0].startswith("```"):
                    continue
                if "".join(row[width:]).strip():
                    raise SpreadsheetError(
                        f"{sheet.name}, line {line}: has {len(row)} cells under {width} headings. "
                        f'Put quotes around any cell that holds a "{header.separator}".'
                    )
            # Exports that were pasted together repeat their header.
            if row[0][:1].isalpha() and _repeats_header(row, written):
                continue
            yield line, row + [""] * (width - len(row))
    except csv.Error:
        raise SpreadsheetError(
            f"{sheet.name}, line {next_line}: a quote is never closed. Close it."
        ) from None


def _repeats_header(row: list[str], header: list[str]) -> bool:
    if row[0][:1].casefold() != header[0][:1] or len(row) < 2:
        return False
    return sum(column_key(c) == key for c, key in zip(row, header, strict=False)) > len(header) / 2
