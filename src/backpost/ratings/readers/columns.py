"""The columns that both kinds of CSV have: who played, their stats and whether they won."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from backpost.ratings.formula import STAT_ALIASES
from backpost.ratings.series import Appearance
from backpost.tables import ROUNDED_ID, DateOrder, SpreadsheetError, Table, keyword, parse_flag

ALIASES = {
    **STAT_ALIASES,
    "series": "series_id",
    "match_id": "series_id",
    "game_id": "replay_id",
    "player_name": "player",
    "team_name": "team",
    "color": "side",
    "colour": "side",
    "result": "won",
    "win": "won",
    "format_length": "best_of",
}
_COUNTS = frozenset(
    {"score", "goals", "assists", "saves", "shots", "demos_inflicted", "demos_taken"}
    | {"touches", "clears", "centres", "epic_saves"}
)
_RESULTS = {
    **dict.fromkeys(("win", "won", "w"), True),
    **dict.fromkeys(("loss", "lost", "lose", "l", "draw", "tie", "d"), False),
}


def parse_result(text: str) -> bool | None:
    return _RESULTS[word] if (word := keyword(text)) in _RESULTS else parse_flag(text)


def dates(table: Table, order: DateOrder | None) -> list[datetime | None]:
    return table.dates("date", order, remedy="Or give --date-order day-first or month-first.")


def rows_by_id(table: Table, column: str) -> dict[str, list[int]]:
    """Group the rows' numbers by the id of their series or game."""
    groups = defaultdict(list)
    for row, shared_id in enumerate(table.convert(column, _checked_id)):
        if not shared_id:
            raise table.error(row, column, "is empty. Give every row its id.")
        groups[shared_id].append(row)
    return groups


def appearances(table: Table, stat_columns: Iterable[str]) -> list[Appearance]:
    """Return each row's player. Without an id, names that differ only in case are one player."""
    stats = {}
    for column in stat_columns:
        try:
            stats[column] = table.numbers(column, whole=column in _COUNTS)
        except SpreadsheetError:
            # Any other column is a stat only if it holds nothing but numbers.
            if column in _COUNTS or column == "site_rating":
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
