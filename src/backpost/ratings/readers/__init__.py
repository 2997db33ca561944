"""Files of series or games. The content decides the format, not the name."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import TypeVar

from backpost.disk import PathLike
from backpost.ratings.grouping import group_games, in_playing_order, same_teams
from backpost.ratings.history import History, some_of
from backpost.ratings.readers.clocks import mend_clocks
from backpost.ratings.readers.contents import Contents, OtherTableError
from backpost.ratings.readers.games import read_games
from backpost.ratings.readers.json_files import read_json
from backpost.ratings.readers.layout import describe_columns, find_results
from backpost.ratings.readers.tidy import read_tidy
from backpost.ratings.series import Game, RatingsError, Series
from backpost.tables import DateOrder, read_sheets

TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".gz", ".xlsx", ".xls", ".ods")
# With a code fence or a comment above it, it is still meant as JSON and should be told so.
_JSON = re.compile(r'(?:(?:```|//).*\n)?\s*(?:\{\s*["}]|\[\s*[\[{\]])')
# A series' id that comes back after this long, with its first game, is another series.
_SAME_SERIES = timedelta(days=1)
_MOST_AT_ONCE = 64  # series under one id whose games take turns, as in a round of a bracket

_Played = TypeVar("_Played", Game, Series)


def read_history(
    path: PathLike | bytes | Iterable[PathLike],
    date_order: DateOrder | None = None,
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> History:
    """Read files of series or games, and return them checked and in playing order.

    A file is a table with a row for each player in each series or game, or JSON from ballchasing,
    octane.gg or Shift. A table is CSV, `.xlsx`, `.xls` or `.ods`. Any may be gzipped.

    Args:
        path: A file, its bytes, a folder of files, or a list of files and folders.
        date_order: How a file means 01/02/2024, if none of its dates shows that.
        encoding: The text's encoding, if it is not UTF-8, UTF-16, UTF-32 or cp1252.
        columns: The heading to read for a column, as in `{"player_id": "Unique ID"}`.

    Raises:
        BackpostError: A file cannot be read. The message names the place and the cause.

    >>> history = read_history("synthetic-league.csv")  # from `backpost ratings sample`
    >>> history.ladder().name
    '3v3 Soccar'
    """
    if isinstance(path, bytes):
        return _joined([_read(path, date_order, encoding, columns or {})], "the uploaded file")
    paths = [Path(path)] if isinstance(path, str | os.PathLike) else list(map(Path, path))
    files = list(dict.fromkeys(file for given in paths for file in tables_in(given)))
    source = some_of(list(map(str, paths)))
    found, refusals = [], []
    for file in files:
        try:
            found.append(_read(file, date_order, encoding, columns or {}))
        except OtherTableError as error:
            refusals.append(error)
    if not found:
        raise refusals[0] if refusals else RatingsError(f"{source}: holds no table. Name a file.")
    passed_over = [f"passed over {str(error).splitlines()[0]}" for error in refusals]
    return _joined([*found, Contents(warnings=passed_over)], source)


def tables_in(path: Path) -> list[Path]:
    """Return a file itself, or the tables in a folder and below it that are not hidden."""
    if not os.path.isdir(path):  # noqa: PTH112  (unlike `is_dir`, it takes any name)
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in TABLE_SUFFIXES
        and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        and file.is_file()
    )


def _read(
    source: Path | bytes, order: DateOrder | None, encoding: str | None, columns: Mapping[str, str]
) -> Contents:
    sheets = read_sheets(source, encoding=encoding)
    if _JSON.match(sheets[0].text):
        return replace(read_json(sheets[0].text, sheets[0].name), warnings=[*sheets[0].warnings])
    table = find_results(sheets, columns, source if isinstance(source, Path) else None)
    del sheets  # a large file's text need not stay in memory beside its series
    by_game = "replay_id" in table or "game_number" in table
    found = (read_games if by_game else read_tidy)(table, order)
    matches_are_games = by_game and not any(game.series_id for game in found.games)
    found.notes.append(describe_columns(table, by_game, matches_are_games))
    found.warnings += table.warnings
    if not any(table.texts("score")):
        found.warnings.append(
            f"{table.name}: found no score, the stat that tells teammates apart. If a column holds "
            'it, give --column "score=HEADING". --stat can name any other.'
        )
    return found


def _joined(files: list[Contents], source: str) -> History:
    """Return one history of all the files, in which each series or game counts once."""
    warnings = [warning for file in files for warning in file.warnings]
    series = list(_with_own_ids(s for file in files for s in file.series))
    unplaced = _with_own_ids(game for file in files for game in file.wall_clock_games)
    games, moved = mend_clocks(unplaced)
    if moved:
        warnings.append(
            f"{source}: the clocks of {some_of(moved)} seem to be in another time zone, so they "
            "were moved to join their series."
        )
    # A folder may hold the same series both as totals and game by game.
    totalled = {played.id for played in series}
    placed = (game for file in files for game in file.games if game.series_id not in totalled)
    games += _with_own_series(_with_own_ids(placed))
    grouped, left_out = group_games(games)
    skipped = [*(item for file in files for item in file.skipped), *left_out]
    history = History.of_series([*series, *grouped], source, skipped, warnings)
    return replace(history, notes=tuple(dict.fromkeys(n for file in files for n in file.notes)))


def _with_own_ids(all_played: Iterable[_Played]) -> Iterator[_Played]:
    """Tell apart by their day the series, or games, that share an id: sheets often restart at 1."""
    first_days: dict[str, date] = {}
    for played in sorted(all_played, key=lambda played: played.date):
        day = played.date.date()
        is_first = first_days.setdefault(played.id, day) == day
        yield played if is_first else replace(played, id=f"{played.id} ({day})")


def _with_own_series(games: Iterable[Game]) -> Iterator[Game]:
    """Give another id to a series whose id other teams, or an earlier meeting, have used."""
    earlier: dict[str, deque[Game]] = defaultdict(lambda: deque(maxlen=_MOST_AT_ONCE))
    for game in in_playing_order(games):
        if not game.series_id:
            yield game
            continue
        series_id, others = game.id, earlier[game.series_id]
        if last := next((other for other in others if _have_same_teams(other, game)), None):
            goes_on = game.number and last.number and game.number > last.number
            if goes_on or game.date - last.date < _SAME_SERIES:
                series_id = last.series_id
        others.appendleft(replace(game, series_id=series_id))
        yield others[0]


def _have_same_teams(earlier: Game, game: Game) -> bool:
    names = {game.blue.name, game.orange.name}
    same_names = len(names) == 2 and names == {earlier.blue.name, earlier.orange.name}
    return same_names or same_teams(earlier, game)
