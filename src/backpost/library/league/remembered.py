"""The league files that a library remembers, so that later commands need not name them.

Only a file's path is stored. The file is read afresh each time, so an edit takes effect at once.
"""

import os
from pathlib import Path

from backpost.disk import PathLike
from backpost.library.db.database import change_setting, note_change
from backpost.library.errors import LeagueError
from backpost.library.labels import label
from backpost.library.league.league_file import is_sheet, load_league
from backpost.library.league.rules import League
from backpost.library.results import MatchFilter
from backpost.library.store import Library

_PREFIX = "league file "  # of the setting that holds a league's path; the league's name follows


def remember_league(library: Library, path: PathLike, name: str | None = None) -> None:
    """Use this file whenever its league is asked for."""
    league = load_league(path)
    absolute = os.fsencode(Path(path).absolute())
    with library.database.writing() as db:
        earlier = "DELETE FROM settings WHERE name GLOB ? AND value = ?"
        db.execute(earlier, (f"{_PREFIX}*", absolute))
        change_setting(db, _PREFIX + (label(name or league.tag or league.name) or ""), absolute)
        note_change(db)


def forget_leagues(library: Library) -> None:
    """Stop using every remembered file."""
    replace_remembered(library, {})


def replace_remembered(library: Library, files: dict[str, Path]) -> None:
    """Remember just these files, each by its league's name."""
    with library.database.writing() as db:
        db.execute("DELETE FROM settings WHERE name GLOB ?", (f"{_PREFIX}*",))
        for name, path in files.items():
            change_setting(db, _PREFIX + name, os.fsencode(path))
        note_change(db)


def remembered_file(
    library: Library, name: str | None = None, *, other_rosters: bool = False
) -> Path | None:
    """Return the file that is remembered for a league or, given no name, the only such file.

    With `other_rosters`, the caller has rosters that take the place of a remembered sheet.
    """
    files = files_by_league(library)
    path = files.get(label(name) or "") or files.get("")
    if len(files) == 1:
        ((key, only),) = files.items()
        # A file whose own name is on no match covers them all, whatever their league is called.
        if name is None or not library.count(MatchFilter(league=key)):
            path = only
    if path is None or (other_rosters and is_sheet(path)):
        return None
    return _require_present(path)


def remembered_league(library: Library, name: str | None = None) -> League | None:
    """Load the league that `remembered_file` finds, if it finds one."""
    path = remembered_file(library, name)
    return load_league(path) if path else None


def remembered_leagues(library: Library) -> list[League]:
    """Load every remembered league."""
    return [load_league(_require_present(path)) for path in files_by_league(library).values()]


def default_league_name(library: Library) -> str | None:
    """Return the league to show when none was chosen, or None if no name is needed.

    A table of one league mixed with other matches would mean nothing, so the first league is
    taken, unless a remembered file says which matches count.
    """
    return None if remembered_file(library) else next(iter(library.facets().leagues), None)


def _require_present(path: Path) -> Path:
    if not os.path.lexists(path):
        raise LeagueError(
            f"{path}: the remembered league file is gone. Name it anew with --league FILE "
            "--remember, or run `backpost standings --forget`."
        )
    return path


def files_by_league(library: Library) -> dict[str, Path]:
    """Return each remembered file by its league's name."""
    with library.database.reading() as db:
        rows = db.execute("SELECT name, value FROM settings WHERE name GLOB ?", (f"{_PREFIX}*",))
        return {name.removeprefix(_PREFIX): Path(os.fsdecode(path)) for name, path in rows}
