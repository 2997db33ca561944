"""Ending tidily on SIGTERM or a closed terminal, so that the library is left as one whole file."""

import _thread
import signal
import sys
import time
from typing import NoReturn

_KILLED_BY_SIGNAL = 128  # shells add the signal's number to this
_WINDOWS_CLOSE_EVENT = 2
_WINDOWS_GRACE_S = 5  # Windows ends the process this long after its window is closed


def stop_tidily_on_signals() -> None:
    """Make a request to stop unwind the command, as Ctrl-C does, instead of killing it."""
    signal.signal(signal.SIGTERM, _exit)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, _terminate)
        _catch_closed_window()
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # `nohup` asks to go on
        signal.signal(signal.SIGHUP, _terminate)


def _terminate(*_: object) -> None:
    # The web server handles SIGTERM itself while it runs, and passes it on once it has stopped.
    signal.raise_signal(signal.SIGTERM)


def _exit(number: int, _: object) -> NoReturn:
    # A closing terminal often signals twice, and the second must not cut the tidying short.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(_KILLED_BY_SIGNAL + number)


if sys.platform == "win32":
    import ctypes

    def _on_console_event(event: int) -> bool:
        if event != _WINDOWS_CLOSE_EVENT:
            return False
        _thread.interrupt_main(signal.SIGTERM)
        time.sleep(_WINDOWS_GRACE_S)  # the process is ended as soon as this returns
        return True

    # Windows holds only a pointer to this, so it must live as long as the process.
    _CONSOLE_HANDLER = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(_on_console_event)

    def _catch_closed_window() -> None:
        ctypes.windll.kernel32.SetConsoleCtrlHandler(_CONSOLE_HANDLER, True)
