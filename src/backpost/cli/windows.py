"""What differs when backpost is started on Windows: its arguments, its streams and its window."""

import ctypes
import io
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from backpost.cli.views.terminal import print_error

Run = Callable[[list[str]], None]

_GREETING = """\
backpost is starting, and will open in your browser.
Leave this window open while you use it. To quit, close this window.
"""
_HOME = re.compile(r"(--[\w-]+=)?~(?=$|[/\\])")
_USAGE_ERROR = 2
_FAILURES = (1, _USAGE_ERROR)  # any other exit code means that it was asked to stop
_MOST_PROGRAMS_SEEN = 8
# These are Windows' own numbers.
_STANDARD_INPUT, _STANDARD_OUTPUT, _STANDARD_ERROR = -10, -11, -12
_VIRTUAL_TERMINAL_PROCESSING = 0x4
_QUERY_LIMITED_INFORMATION = 0x1000

if sys.platform == "win32":
    _kernel32 = ctypes.windll.kernel32
else:
    _kernel32: Any = None  # so that the tests of arguments can run anywhere


def run_on_windows(run: Run) -> None:
    """Call `run` with this process's arguments, after doing what a Unix shell would have done."""
    mend_streams()
    arguments = sys.argv[1:]
    if arguments and are_dropped(arguments) and _has_own_window():
        run_app(run, arguments)
    else:
        run([_expand_home(argument) for argument in _without_stray_quote(arguments)])


def are_dropped(arguments: list[str]) -> bool:
    """Explorer passes what is dropped as full paths, which no command or option looks like."""
    return all(Path(argument).is_absolute() for argument in arguments)


def run_app(run: Run, dropped: list[str]) -> None:
    """Run the web app in a window that nobody typed in, and that closes when the program ends."""
    click.echo(_GREETING)
    try:
        run(["serve", "--watch", *(f"--open={path}" for path in dropped)])
    except SystemExit as ending:
        if ending.code in _FAILURES:
            with suppress(EOFError, KeyboardInterrupt):
                input("\nPress Enter to close this window.")
        raise


def _expand_home(argument: str) -> str:
    found = _HOME.match(argument)
    return f"{found[1] or ''}{Path.home()}{argument[found.end() :]}" if found else argument


def _without_stray_quote(arguments: list[str]) -> list[str]:
    r"""Deal with a quoted folder that ends in `\`, whose closing quote Windows takes as text.

    At the end of the line, the quote is dropped. Elsewhere, what followed it has been split in
    the wrong places, so the command is refused.
    """
    for place, argument in enumerate(arguments, start=1):
        folder, quote, rest = argument.partition('"')
        if not quote or not ("\\" in folder or os.path.isdir(folder)):  # noqa: PTH112
            continue
        if place == len(arguments) and not rest:
            return [*arguments[:-1], folder]
        print_error(
            f'"{folder}\\" ends in a backslash, so Windows took what follows as part of it. '
            f'Leave that backslash out: "{folder}"'
        )
        sys.exit(_USAGE_ERROR)
    return arguments


def mend_streams() -> None:
    """Make the standard streams behave as they do on other systems."""
    for stream in (sys.stdout, sys.stderr):
        # A file or a pipe would get the legacy code page, which lacks most of the world's letters.
        if isinstance(stream, io.TextIOWrapper) and not os.environ.get("PYTHONIOENCODING"):
            stream.reconfigure(encoding="utf-8")
    # NUL, a scheduled task's input, passes for a terminal, where a question would wait for ever.
    if sys.stdin and sys.stdin.isatty() and _console_mode(_STANDARD_INPUT) is None:
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    # Unless asked, Windows 10's console prints the codes for colours as text.
    for number in (_STANDARD_OUTPUT, _STANDARD_ERROR):
        if (mode := _console_mode(number)) is not None:
            handle = _kernel32.GetStdHandle(number)
            _kernel32.SetConsoleMode(handle, mode | _VIRTUAL_TERMINAL_PROCESSING)


def _has_own_window() -> bool:
    """Return whether backpost.exe shares its console with no shell, as when Explorer starts it."""
    programs = [Path(name).stem.lower() for name in _programs_in_console()]
    others = [name for name in programs if not name.startswith(("backpost", "python"))]
    return sys.stdout.isatty() and "backpost" in programs and not others


def _console_mode(stream_number: int) -> int | None:
    """Return the settings of a standard stream's console, or None if it is no console."""
    mode = ctypes.c_ulong()
    found = _kernel32.GetConsoleMode(_kernel32.GetStdHandle(stream_number), ctypes.byref(mode))
    return mode.value if found else None


def _programs_in_console() -> list[str]:
    """List the file of each process that is attached to this console, or "" if it is unknown."""
    ids = (ctypes.c_ulong * _MOST_PROGRAMS_SEEN)()
    files = []
    for process_id in ids[: _kernel32.GetConsoleProcessList(ids, len(ids))]:
        name = ctypes.create_unicode_buffer(1024)
        process = _kernel32.OpenProcess(_QUERY_LIMITED_INFORMATION, False, process_id)
        room = ctypes.byref(ctypes.c_ulong(len(name)))
        _kernel32.QueryFullProcessImageNameW(process, 0, name, room)
        _kernel32.CloseHandle(process)
        files.append(name.value)
    return files
