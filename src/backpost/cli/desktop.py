"""The program that a player double-clicks, or drops replays on: `serve --watch` with no typing."""

import multiprocessing
import sys
from contextlib import suppress
from pathlib import Path

from backpost.cli import main as command_line

_GREETING = """\
backpost is starting, and will open in your browser.
Leave this window open while you use it. To quit, close this window.
"""
_FAILURES = (1, 2)  # the exit codes of an error, as against those of a request to stop


def main() -> None:
    """Open the web app, and the replays, folders or zips that were dropped on the program.

    Given a command or an option, it is the ordinary command line.
    """
    multiprocessing.freeze_support()  # In a bundle, each worker is this same program run again.
    arguments = sys.argv[1:]
    # Explorer gives what is dropped as full paths, which no command or option looks like.
    if all(Path(argument).is_absolute() for argument in arguments):
        open_app(arguments)
    else:
        command_line.main()


def open_app(dropped: list[str]) -> None:
    """Run the web app in a window that nobody typed in, and so must explain itself."""
    print(_GREETING, flush=True)
    sys.argv[1:] = ["serve", "--watch", *(f"--open={path}" for path in dropped)]
    try:
        command_line.main()
    except SystemExit as ending:
        if ending.code in _FAILURES:
            # The window closes with the program, and would take the message with it.
            with suppress(EOFError, KeyboardInterrupt):
                input("\nPress Enter to close this window.")
        raise


if __name__ == "__main__":
    main()
