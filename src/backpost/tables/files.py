"""Turns a saved or uploaded file into text: gzipped or not, plain text or a workbook."""

import gzip
import io
import json
import math
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from backpost.errors import BackpostError

# The size after unpacking. Eight years of professional series take 35 MB.
MAX_BYTES = 400 * 2**20
MAX_CELLS = 60_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_GZIP_MAGIC = b"\x1f\x8b"
# An .xlsx or .ods file is a zip, and an .xls file is a compound document.
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class SpreadsheetError(BackpostError):
    """A file cannot be read as a table, or a cell as what its column holds."""


@dataclass(frozen=True)
class Sheet:
    """The text of a text file, or of one sheet of a workbook as CSV. Messages use `name`."""

    name: str
    text: str
    warnings: tuple[str, ...] = ()


def read_text(path: Path, encoding: str | None = None) -> tuple[str, tuple[str, ...]]:
    """Return the text of a file, gzipped or not and in any usual encoding, and any warnings."""
    sheet = _decode(_unpacked(path, str(path)), str(path), encoding)
    return sheet.text, sheet.warnings


def read_sheets(
    source: Path | bytes, *, name: str | None = None, encoding: str | None = None
) -> list[Sheet]:
    """Return each visible sheet of a workbook, or a text file as the only sheet."""
    name = name or ("the uploaded file" if isinstance(source, bytes) else str(source))
    data = _unpacked(source, name)
    if data.startswith(_WORKBOOK_MAGIC):
        return _workbook_sheets(data, name)
    return [_decode(data, name, encoding)]


def _unpacked(source: Path | bytes, name: str) -> bytes:
    try:
        with (
            io.BufferedReader(io.BytesIO(source))
            if isinstance(source, bytes)
            else source.open("rb") as file
        ):
            packed = file.peek(2).startswith(_GZIP_MAGIC)
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise SpreadsheetError(f"{name}: the gzip data is damaged. Fetch it again.") from None
    except (OSError, ValueError) as error:  # a ValueError is a name that no file can have
        cause = getattr(error, "strerror", None) or error
        raise SpreadsheetError(f"{name}: cannot be read ({cause}). Check the path.") from None
    if len(data) > MAX_BYTES:
        raise SpreadsheetError(f"{name}: holds more than {MAX_BYTES >> 20} MB. Split it.")
    return data


def _decode(data: bytes, name: str, encoding: str | None) -> Sheet:
    if encoding:
        try:
            return Sheet(name, data.decode(encoding).removeprefix("\ufeff"))
        except (ValueError, LookupError):
            raise SpreadsheetError(
                f'{name}: cannot be read as "{encoding}". Name the encoding that it was saved in, '
                "such as utf-8 or cp1251."
            ) from None
    # The library ranks readings by how much they look like prose, which gamer tags do not. Files
    # of data are mostly ASCII, so the reading with the most ASCII is the right one.
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    best = max(readings, key=lambda reading: _ascii_share(str(reading)), default=None)
    if best is None or str(best).count("\0") > len(str(best)) / 20:
        raise SpreadsheetError(
            f"{name}: is not a text file, or is damaged UTF-16 text, or is in an unusual encoding. "
            'Save it as "CSV UTF-8", or give --encoding.'
        )
    warning = (
        f"{name}: is not UTF-8, so it was read as cp1252. If names look wrong, save it as "
        '"CSV UTF-8", or give --encoding.'
    )
    return Sheet(name, str(best), (warning,) if best.encoding == "cp1252" else ())


def _ascii_share(text: str) -> float:
    return len(text.encode("ascii", "ignore").replace(b"\0", b"")) / max(1, len(text))


def _workbook_sheets(data: bytes, name: str) -> list[Sheet]:
    """Convert a workbook in a process of its own, for the reason that `workbook.py` gives."""
    from backpost.tables.workbook import PYTHON_ARGUMENTS  # Only workbooks need calamine.

    command = [sys.executable, *PYTHON_ARGUMENTS, str(MAX_BYTES), str(MAX_CELLS)]
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    if done.returncode:
        raise SpreadsheetError(
            f"{name}: is a workbook of over {MAX_BYTES >> 20} MB or {MAX_CELLS:,} cells, counting "
            "empty ones, or is damaged. Delete stray cells far from the table, or split it."
        )
    answer = json.loads(done.stdout)
    if "problem" in answer:
        raise SpreadsheetError(
            f"{name}: cannot be read as a workbook ({answer['problem']}). "
            "Save it again as .xlsx or CSV, with no password and no stray cells far from the table."
        )
    sheets = [Sheet(f'{name}, sheet "{title}"', text) for title, text in answer["sheets"].items()]
    return sheets or [Sheet(name, "")]
