"""The columns that every kind of table has: who played, their stats and whether they won."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from backpost.match.names import mode_of_arena
from backpost.ratings.formula import STAT_ALIASES
from backpost.ratings.series import Appearance
from backpost.tables import ROUNDED_ID, DateOrder, SpreadsheetError, Table, keyword, parse_flag

T = TypeVar("T")

ALIASES = {
    **STAT_ALIASES,
    **dict.fromkeys(("series", "match_id"), "series_id"),
    **dict.fromkeys(("game_no", "game_num"), "game_number"),
    **dict.fromkeys(("match_date", "game_date"), "date"),
    **dict.fromkeys(("player_name", "player_tag"), "player"),
    **dict.fromkeys(("opposing_team_name", "opponent"), "opposing_team"),
    **dict.fromkeys(("color", "colour"), "side"),
    **dict.fromkeys(("result", "win", "victory"), "won"),
    **dict.fromkeys(("arena", "map_name"), "map"),
    "game_id": "replay_id",
    "team_name": "team",
    "event_region": "region",
    "format_length": "best_of",
    **{f"core_{stat}": stat for stat in ("goals", "assists", "saves", "shots")},
}
# The columns that are not stats, as a user is told of them, and the stats that must be numbers.
ROLES = (
    *("series_id", "replay_id", "game_number", "date", "player", "player_id", "side", "team"),
    *("won", "winner", "games_won", "games_lost", "best_of", "mode", "map", "region", "event"),
)
COUNTS = (
    *("score", "goals", "assists", "saves", "shots", "demos_inflicted", "demos_taken"),
    *("touches", "clears", "centres", "epic_saves"),
)
NOT_STATS = frozenset(
    {*ROLES, "replay_title", "opposing_team", "car_id", "team_id", "event_id", "tier", "stage"}
    | {"qualifier", "lan", "team_size", "games_listed", "stage_no", "match_no"}
)
SHARED_ID = "several meetings under one id (add an opponent column, or give each its own id)"
GAME_NUMBER = re.compile(r"(?:game ?|g|#)?(\d{1,2})(?:[.,]0+)?", re.IGNORECASE)
_FORFEITS = ("ff", "forfeit", "ffl", "ffw")
_RESULTS = {
    **dict.fromkeys(("win", "won", "w"), True),
    **dict.fromkeys(("loss", "lost", "lose", "l", "draw", "tie", "d", *_FORFEITS), False),
}
# Some sheets call the team size a mode. Sizes get ladders of their own anyway.
_SIZE = re.compile(r"\d(?:s|v\d)?", re.IGNORECASE)
# The rows of one series or game are dated closer together than this, even across midnight.
_ONE_SITTING = timedelta(hours=12)


def _parse_result(text: str) -> bool | None:
    return _RESULTS[word] if (word := keyword(text)) in _RESULTS else parse_flag(text)


def results(table: Table) -> list[bool | None]:
    """Return whether each row's player won. A `winner` column may name a team or a side instead."""
    if "won" in table or "winner" not in table:
        return table.convert("won", _parse_result)
    winners, teams, sides = (table.convert(c, keyword) for c in ("winner", "team", "side"))
    if set(winners) - {""} <= {*teams, *sides}:
        rows = zip(winners, teams, sides, strict=True)
        return [winner in names if winner else None for winner, *names in rows]
    return table.convert("winner", _parse_result)


def forfeits(table: Table) -> list[bool]:
    return table.convert("won", lambda text: keyword(text) in _FORFEITS)


def modes(table: Table) -> list[str | None]:
    """Return each row's mode, as it is given or as its arena shows."""
    given = table.convert("mode", lambda text: "" if _SIZE.fullmatch(text) else text)
    return [a or b for a, b in zip(given, table.convert("map", mode_of_arena), strict=True)]


def dates(table: Table, order: DateOrder | None) -> list[datetime | None]:
    return table.dates("date", order, remedy="Or give --date-order day-first or month-first.")


def first_given(column: Sequence[T | None], rows: list[int]) -> T | None:
    """People often fill in what a series' rows share only once."""
    for row in rows:
        if value := column[row]:
            return value
    return None


def rows_by_id(
    table: Table, ids: Sequence[str], times: Sequence[datetime | None], won: Sequence[bool | None]
) -> Iterator[tuple[str, list[int]]]:
    """Yield the rows of each series or game. An id that is used again days later comes twice.

    If several meetings of one day share an id, each gets its teams or its time added.
    """
    column = "replay_id" if "replay_id" in table else "series_id"
    table.convert(column, _checked_id)
    groups = defaultdict(list)
    for row, shared_id in enumerate(ids):
        if shared_id:
            groups[shared_id].append(row)
        elif times[row] or table.texts("player")[row] or table.texts("player_id")[row]:
            raise table.error(row, column, "is empty. Give every row its id.")
    names = zip(*(table.convert(c, keyword) for c in ("team", "opposing_team")), strict=True)
    pairs = [" v ".join(sorted(pair)) if all(pair) else None for pair in names]
    for shared_id, rows in groups.items():
        for sitting in _sittings(rows, times):
            meetings = _meetings(sitting, pairs, won) or _meetings(sitting, times, won)
            yield from ((f"{shared_id} ({label})", own) for label, own in meetings.items())
            if not meetings:
                yield shared_id, sitting


def _meetings(
    rows: list[int], labels: Sequence[object], won: Sequence[bool | None]
) -> dict[object, list[int]]:
    """Return the rows by label, if there are several and each has winners and losers."""
    groups = defaultdict(list)
    for row in rows:
        groups[labels[row]].append(row)
    if len(groups) == 1 or None in groups:
        return {}
    are_whole = all({won[row] for row in own} == {True, False} for own in groups.values())
    return groups if are_whole else {}


def holds_several_meetings(sides: Iterable[list[int]], teams: Sequence[str]) -> bool:
    """Return whether both sides' rows hold several named teams, all of one size."""
    sizes = [Counter(teams[row].casefold() for row in rows) for rows in sides]
    if any(len(side) < 2 or "" in side for side in sizes):
        return False
    return len({size for side in sizes for size in side.values()}) == 1


def _sittings(rows: list[int], times: Sequence[datetime | None]) -> Iterable[list[int]]:
    known = sorted({time for row in rows if (time := times[row])})
    if not known or known[-1] - known[0] < _ONE_SITTING:
        return [rows]
    starts, start = {}, known[0]
    for time in known:
        start = starts[time] = start if time - start < _ONE_SITTING else time
    sittings = defaultdict(list)
    for row in rows:
        # A row without a date goes with the one above it.
        start = starts[given] if (given := times[row]) else start
        sittings[start].append(row)
    return sittings.values()


def appearances(table: Table, stat_columns: Iterable[str]) -> list[Appearance]:
    """Return each row's player. Without an id, names that differ only in case are one player."""
    stats = {}
    for column in stat_columns:
        try:
            stats[column] = table.numbers(column, whole=column in COUNTS)
        except SpreadsheetError:
            # Any other column is a stat only if it holds nothing but numbers.
            if column in COUNTS or column == "site_rating":
                raise
    by_row = [dict(zip(stats, row, strict=True)) for row in zip(*stats.values(), strict=True)]
    for column, values in stats.items():
        for row, value in enumerate(values if None in values else ()):
            if value is None:
                del by_row[row][column]
    names, given_ids = table.texts("player"), table.convert("player_id", _checked_id)
    ids = [given or name.casefold() for given, name in zip(given_ids, names, strict=True)]
    shown = [name or given for given, name in zip(given_ids, names, strict=True)]
    return list(map(Appearance, ids, shown, by_row or [{} for _ in ids]))


def _checked_id(text: str) -> str:
    if ROUNDED_ID.fullmatch(text):
        raise ValueError(
            "is an id that a spreadsheet has rounded, so it may be mistaken for another. "
            "Import the original with that column as text, or delete it if it is optional."
        )
    return text
