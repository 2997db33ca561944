"""Faults of ours: what the user is told of one, and the debug log that shows its traceback.

Every module logs to `logging.getLogger(__name__)` at the DEBUG level.
"""

import logging
import traceback
from collections.abc import Callable
from typing import TypeVar

from backpost.errors import BackpostError

Item = TypeVar("Item")
Result = TypeVar("Result")

_LOG_LINE = "%(asctime)s %(processName)s %(name)s: %(message)s"
_package_log = logging.getLogger("backpost")
_log = logging.getLogger(__name__)


def debugging() -> bool:
    return _package_log.isEnabledFor(logging.DEBUG)


def start_debug_log() -> Callable[[], None]:
    """Write this process's log to stderr. Return a function that stops doing so."""
    handler, level = logging.StreamHandler(), _package_log.level
    handler.setFormatter(_PrintableFormatter(_LOG_LINE))
    _package_log.addHandler(handler)
    _package_log.setLevel(logging.DEBUG)

    def stop() -> None:
        _package_log.removeHandler(handler)
        _package_log.setLevel(level)

    return stop


class _PrintableFormatter(logging.Formatter):
    """Names in the log are anyone's text, so what a terminal would obey is replaced."""

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)


def describe_fault(error: BaseException | None, subject: str) -> str:
    """Say that backpost failed on `subject`, such as "this file", and how to get a traceback."""
    advice = (
        "Please report it, with the traceback in the log."
        if debugging()
        else "Please report it, with the traceback that `backpost --debug COMMAND` prints."
    )
    return f"backpost failed on {subject} ({type(error).__name__}: {error}). {advice}"


def hide_traceback(record: logging.LogRecord) -> bool:
    """A filter for the web server's log, which puts a sentence in place of each traceback."""
    if record.exc_info and not debugging():
        record.msg, record.args = "%r", (describe_fault(record.exc_info[1], "a request"),)
        record.exc_info = None
    return True


def attempt(function: Callable[[Item], Result], item: Item) -> Result | BackpostError:
    """Return `function(item)`, or the error that it ended in.

    The error carries its traceback as a note, because a note survives the trip from a worker.
    """
    _log.debug("Working on %s", item)
    try:
        return function(item)
    except Exception as error:  # A fault of ours must not cost the user the rest of a batch.
        failure = (
            error
            if isinstance(error, BackpostError)
            else BackpostError(f"{item}: {describe_fault(error, 'this file')}")
        )
        failure.add_note(traceback.format_exc().rstrip())
        return failure


def logged(item: object, outcome: Result) -> Result:
    """Log how an attempt on `item` ended, wherever it ran, and return its outcome."""
    if isinstance(outcome, BackpostError):
        _log.debug("Failed on %s\n%s", item, "\n".join(getattr(outcome, "__notes__", [])))
    else:
        _log.debug("Finished %s", item)
    return outcome
