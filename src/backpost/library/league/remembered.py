"""Finding a league by its name: one that the library holds, or whose file it remembers.

Only a remembered file's path is stored. It is read afresh each time, so an edit counts at once.
"""

import os
from dataclasses import replace
from pathlib import Path

from backpost.disk import PathLike
from backpost.errors import BackpostError
from backpost.library.db.database import change_setting, note_change
from backpost.library.errors import LeagueError
from backpost.library.labels import label
from backpost.library.league.league_file import is_sheet, load_league
from backpost.library.league.rules import League
from backpost.library.league.stored import stored_league, stored_tags, tag_called
from backpost.library.results import MatchFilter
from backpost.library.store import Library

_PREFIX = "league file "  # of the setting that holds a league's path; the league's name follows


def remember_league(library: Library, path: PathLike, name: str | None = None) -> None:
    """Use this file whenever its league is asked for."""
    league = load_league(path)
    if tag := tag_called(library, name or league.tag or league.name):
        raise LeagueError(
            f"{path}: the library holds the league {tag}. Update it with `backpost league load`."
        )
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
    tags = stored_tags(library)
    if tag_called(library, name):
        return None
    # The library's own league takes the place of a file that was remembered under its tag.
    files = {key: path for key, path in files_by_league(library).items() if key not in tags}
    path = files.get(label(name) or "") or files.get("")
    if len(files) == 1 and not (tags and name is None):
        ((key, only),) = files.items()
        # A file whose own name is on no match covers them all, whatever their league is called.
        if name is None or not library.count(MatchFilter(league=key)):
            path = only
    if path is None or (other_rosters and is_sheet(path)):
        return None
    return _require_present(path)


def remembered_league(library: Library, name: str | None = None) -> League | None:
    """Return the league that has this name or, given none, the only league that is known."""
    if path := remembered_file(library, name):
        return load_league(path)
    tags = stored_tags(library)
    if name is None and len(tags) == 1 and set(files_by_league(library)) <= set(tags):
        name = tags[0]
    tag = tag_called(library, name)
    return stored_league(library, tag) if tag else None


def names_a_league(where: MatchFilter, given: League | None = None) -> bool:
    """Return whether one league is asked for: by its rules, or by the filter's name or file."""
    return bool(given or where.league or where.league_file)


def league_for(library: Library, where: MatchFilter) -> League | None:
    """Return the rules of the league that a filter is about, if it has any."""
    if where.league_file:
        return load_league(where.league_file)
    return remembered_league(library, where.league)


def rules_for(library: Library, where: MatchFilter, given: League | None = None) -> League:
    """Return the rules that are given, or else the filter's league's, or else the default ones."""
    return given or league_for(library, where) or League()


def known_names(library: Library) -> list[str]:
    """Return the name of each league that the library holds or remembers."""
    return list(dict.fromkeys([*stored_tags(library), *files_by_league(library)]))


def known_league(library: Library, name: str) -> League:
    """Return the league that has one of `known_names`."""
    if name in stored_tags(library):
        return stored_league(library, name)
    league = load_league(_require_present(files_by_league(library)[name]))
    has_matches = name and library.count(MatchFilter(league=name))
    return replace(league, tag=name) if has_matches else league


def remembered_leagues(library: Library, problems: list[str] | None = None) -> list[League]:
    """Return every league that is known. An unusable file raises, or is named in `problems`."""
    leagues = []
    for name in known_names(library):
        try:
            leagues.append(known_league(library, name))
        except BackpostError as error:
            if problems is None:
                raise
            problems.append(str(error))
    return leagues


def league_names(library: Library) -> list[str]:
    """Return the leagues that matches are in, and those that the library holds."""
    return sorted({*library.facets().leagues, *stored_tags(library)})


def default_league_name(library: Library) -> str | None:
    """Return the league to show when none was chosen, or None if no name is needed.

    A table of one league mixed with other matches would mean nothing, so the first league is
    taken, unless a remembered file says which matches count.
    """
    if remembered_file(library):
        return None
    return next(iter(stored_tags(library) or league_names(library)), None)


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
