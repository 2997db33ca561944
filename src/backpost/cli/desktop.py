"""The program that a player double-clicks, or drops replays on: `serve --watch` with no typing."""

import multiprocessing
import sys

from backpost.cli import main as command_line
from backpost.cli.windows import are_dropped, mend_streams, run_app
from backpost.tables import workbook


def main() -> None:
    """Open the web app, and the replays, folders or zips that were dropped on the program.

    Given anything but full paths, it is the ordinary command line.
    """
    # In the download there is no Python but this program, so it is its own helper processes too.
    multiprocessing.freeze_support()
    arguments = sys.argv[1:]
    if arguments[:2] == workbook.PYTHON_ARGUMENTS:
        workbook.main()
    elif are_dropped(arguments):
        if sys.platform == "win32":
            mend_streams()
        run_app(command_line.run, arguments)
    else:
        command_line.main()


if __name__ == "__main__":
    main()
