"""A script that reads a workbook from standard input and prints its sheets as CSV within JSON.

calamine allocates the whole rectangle that a sheet's cells span, and aborts the process if it
cannot. A file of 5 kB with one stray cell can take 3 GB. So `files.py` runs this as a process of
its own, with its memory capped, and takes any failure to mean that a limit was passed.
"""

import csv
import ctypes
import io
import json
import re
import struct
import sys
import zipfile
import zlib
from contextlib import suppress

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

# What runs this script, before its two limits. The Windows download answers to the same.
PYTHON_ARGUMENTS = ["-P", __file__]
# A cell takes about 100 bytes while it is read, and 400 MB of XML holds about 10 million.
_MAX_MEMORY_BYTES = 2 * 2**30
# Spreadsheets keep 15 significant digits, so a longer number has lost its last ones.
_SMALLEST_ROUNDED = 1e15
_ERROR_CELL = re.compile(rb'(<(?:\w+:)?c\b[^<>]* t=)"e"')


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if abs(value) >= _SMALLEST_ROUNDED:
        # This is how a spreadsheet shows it, and readers of ids know it as `ROUNDED_ID`.
        return f"{value:.14E}"
    text = f"{value:.15g}"
    # A fourth decimal keeps 1.234 from being read as a thousand and more.
    return text + "0" if text[-4:-3] == "." else text


def _as_csv(sheet: CalamineSheet) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(map(_cell_text, row) for row in sheet.iter_rows())
    return out.getvalue()


def _with_errors_as_text(archive: zipfile.ZipFile) -> io.BytesIO | None:
    """Return a copy of an .xlsx file whose errors, such as #REF!, are text. None if it has none.

    calamine gives an error as an empty cell, which has a meaning of its own, such as "as above".
    """
    sheets = {name for name in archive.namelist() if name.startswith("xl/worksheets/")}
    if not any(b' t="e"' in archive.read(name) for name in sheets):
        return None
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as out:
        for name in dict.fromkeys(archive.namelist()):
            part = archive.read(name)
            out.writestr(name, _ERROR_CELL.sub(rb'\1"str"', part) if name in sheets else part)
    return copy


def _convert(data: io.BytesIO, max_bytes: int, max_cells: int) -> dict[str, str]:
    with suppress(zipfile.BadZipFile, zlib.error), zipfile.ZipFile(data) as archive:
        if sum(member.file_size for member in archive.infolist()) > max_bytes:
            sys.exit("too many bytes")
        data = _with_errors_as_text(archive) or data
    data.seek(0)
    workbook = CalamineWorkbook.from_filelike(data)
    texts = {}
    for about in workbook.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name)
            if sheet.height * sheet.width > max_cells:
                sys.exit("too many cells")
            if sheet.height:
                texts[about.name] = _as_csv(sheet)
    if sum(map(len, texts.values())) > max_bytes:
        sys.exit("too much text")
    return texts


def _cap_memory() -> None:
    if sys.platform == "win32":
        system, extended_limits, process_memory = ctypes.windll.kernel32, 9, 0x100
        # This is a JOBOBJECT_EXTENDED_LIMIT_INFORMATION with only its flags and one limit set.
        limits = struct.pack("16xI92xQ24x", process_memory, _MAX_MEMORY_BYTES)
        job = system.CreateJobObjectW(None, None)
        system.SetInformationJobObject(job, extended_limits, limits, len(limits))
        system.AssignProcessToJobObject(job, ctypes.c_void_p(system.GetCurrentProcess()))
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # macOS refuses the cap, and a lower one may be in force
            resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))


def main() -> None:
    _cap_memory()
    try:
        sheets = _convert(io.BytesIO(sys.stdin.buffer.read()), *map(int, sys.argv[-2:]))
        print(json.dumps({"sheets": sheets}))
    except (CalamineError, OSError) as error:
        print(json.dumps({"problem": str(error)[:100]}))


if __name__ == "__main__":
    main()
