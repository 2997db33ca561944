"""The `--player` option of the commands that read a match."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from backpost.cli.views.terminal import print_warning
from backpost.disk import LIBRARY_NAME, data_folder
from backpost.errors import BackpostError
from backpost.report.results import Report

if TYPE_CHECKING:
    from backpost.coaching.my_match import MyMatch
    from backpost.library.store import Library

player_option = click.option(
    "--player",
    metavar="PLAYER",
    help='Tell the match from this player\'s side too.  [default: "me", if the library knows]',
)


@contextmanager
def my_match_finder(who: str | None) -> Iterator[Callable[[Report], "MyMatch | None"]]:
    """Yield a function from a report to the match as `who`, or else "me", played it.

    The user's library, if there is one, knows who "me" is and what is usual for a player.
    """
    library = _existing_library()

    def find(report: Report) -> "MyMatch | None":
        if who is None and library is None:
            return None
        from backpost.coaching.me import NotInMatchError, match_for

        try:
            return match_for(report, who, library)
        except NotInMatchError:
            raise
        except BackpostError as error:
            _warn_of(error)
            return match_for(report, who, None)

    try:
        yield find
    finally:
        if library:
            library.close()


def _existing_library() -> "Library | None":
    path = Path(os.environ.get("BACKPOST_LIBRARY") or data_folder() / LIBRARY_NAME).expanduser()
    if not os.path.exists(path):  # noqa: PTH110
        return None
    # Importing the library would slow the start for everyone who keeps none.
    from backpost.library.store import Library

    try:
        return Library(path, create=False)
    except BackpostError as error:
        _warn_of(error)
        return None


def _warn_of(error: BackpostError) -> None:
    print_warning(f"Going on without your library. {error}")
