"""What the FILE argument of `backpost ratings` stands for: a table, replays or the library."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from backpost.cli.options.library import league_named
from backpost.cli.views.library import reporting
from backpost.disk import REPLAY_SUFFIX, ZIP_SUFFIX, temporary_folder
from backpost.errors import BackpostError
from backpost.library import Library, MatchFilter, library_history
from backpost.library.store import unused_label
from backpost.ratings import History, read_history
from backpost.ratings.history import some_of
from backpost.ratings.readers import tables_in
from backpost.sources.finding import expand_wildcards
from backpost.tables import DateOrder

_LIBRARY_SUFFIXES = (".sqlite", ".sqlite3", ".db")


def load_history(
    given: Sequence[Path],
    date_order: DateOrder | None,
    encoding: str | None,
    columns: Mapping[str, str],
    stats: Iterable[str],
) -> History:
    """Read tables, replays or a library. `stats` are the figures to add to the usual ones."""
    if len(given) == 1 and given[0].suffix.lower() in _LIBRARY_SUFFIXES:
        return load_library_history(given[0], None, stats)
    paths = [path for pattern in given for path in expand_wildcards(pattern)]
    tables = [path for path in paths if not _is_replays(path)]
    if not tables:
        return _from_replays(given, stats)
    if len(tables) < len(paths):
        raise BackpostError(
            f"{tables[0]}: cannot be rated together with replays, as a game could count twice. "
            "Give only tables, or only replays."
        )
    return read_history(tables, date_order, encoding=encoding, columns=columns)


def _is_replays(path: Path) -> bool:
    """A folder stands for its replays if it has any, and otherwise for its tables."""
    if not path.is_dir():
        return path.suffix.lower() in (REPLAY_SUFFIX, ZIP_SUFFIX)
    suffixes = {file.suffix.lower() for file in path.rglob("*")}
    return REPLAY_SUFFIX in suffixes or not tables_in(path)


def load_library_history(path: Path | None, league: str | None, stats: Iterable[str]) -> History:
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
        return library_history(library, where, league=rules, stats=stats)


def _from_replays(paths: Sequence[Path], stats: Iterable[str]) -> History:
    """Read replays through a temporary library, so that copies of a match count once."""
    with temporary_folder() as folder, Library(folder) as library:
        with reporting("Reading", strict=False) as progress:
            library.import_files(paths, jobs=None, progress=progress)
        return library_history(library, source=some_of(list(map(str, paths))), stats=stats)
