"""What the FILE argument of `backpost ratings` stands for: a table, replays or the library."""

from pathlib import Path

from backpost.cli.options.library import league_named
from backpost.cli.views.library import reporting
from backpost.disk import REPLAY_SUFFIX, ZIP_SUFFIX, temporary_folder
from backpost.errors import BackpostError
from backpost.library import Library, MatchFilter, library_history
from backpost.library.store import unused_label
from backpost.ratings import History, read_history
from backpost.sources.finding import expand_wildcards
from backpost.tables import DateOrder

_LIBRARY_SUFFIXES = (".sqlite", ".sqlite3", ".db")


def load_history(file: Path, date_order: DateOrder | None, encoding: str | None) -> History:
    if file.suffix.lower() in _LIBRARY_SUFFIXES:
        return load_library_history(file)
    first = expand_wildcards(file)[0]
    if first.is_dir() or first.suffix.lower() in (REPLAY_SUFFIX, ZIP_SUFFIX):
        return _from_replays(file)
    return read_history(file, date_order, encoding=encoding)


def load_library_history(path: Path | None, league: str | None = None) -> History:
    """Return the series in a library. `league` is the name or the file of a league."""
    with Library(path, create=path is None) as library:
        if not library.count():
            raise BackpostError(
                "The library is empty. Add replays with `backpost import PATH`, or give a FILE: "
                "a CSV, workbook or JSON file of series, or a folder of replays."
            )
        tag, rules = league_named(league)
        where = MatchFilter(league=tag)
        if unused := unused_label(library, where):
            raise BackpostError(unused)
        return library_history(library, where, league=rules)


def _from_replays(path: Path) -> History:
    """Read replays through a temporary library, so that copies of a match count once."""
    with temporary_folder() as folder, Library(folder) as library:
        with reporting("Reading", strict=False) as progress:
            library.import_files(path, jobs=None, progress=progress)
        return library_history(library, source=str(path))
