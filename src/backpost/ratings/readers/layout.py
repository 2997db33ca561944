"""Finds the table in a file, and works out which of its columns holds what."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from backpost.ratings.readers.columns import ALIASES, COUNTS, GAME_NUMBER, ROLES
from backpost.ratings.readers.contents import OtherTableError
from backpost.ratings.series import RatingsError
from backpost.tables import (
    MissingColumnsError,
    Sheet,
    SpreadsheetError,
    Table,
    column_key,
    find_table,
    read_table,
)

EXPORT_ADVICE = (
    "On the group's page at ballchasing.com, download the export with a row for each player in "
    "each game, GROUP-players-games.csv."
)
_MAPPING_ADVICE = 'If it goes by another heading, give --column, as in --column "date=Played on".'
# Tables without dates are still known by these: Kaggle's, and two of ballchasing's exports.
_DATELESS_MARKS = ("core_score", "win_percentage", "game_duration")
# Where a sheet has each stat for each zone of the field, this ends the heading of the total.
_TOTAL_SUFFIX = "_all_zones"
_KAGGLE_SCHEDULE = "main.csv"


def find_results(sheets: Sequence[Sheet], columns: Mapping[str, str], path: Path | None) -> Table:
    """Return the table of players' results, with each column named for what it holds."""
    renames = {column_key(heading): _role(name) for name, heading in columns.items()}
    table = _find(sheets, renames)
    for name, heading in columns.items():
        if column_key(table.headings.get(_role(name), "")) != column_key(heading):
            raise OtherTableError(
                f'{table.name}: has no column "{heading}" to read as {name}. Check the spelling.'
            )
    table = _with_usual_names(table, set(renames.values()))
    has_players = "player" in table or "player_id" in table
    if "win_percentage" in table and "date" not in table:
        raise OtherTableError(f"{table.name}: holds a whole group's totals. {EXPORT_ADVICE}")
    if "game_duration" in table and "date" not in table and "core_goals" not in table:
        raise OtherTableError(f"{table.name}: holds one game, with no date. {EXPORT_ADVICE}")
    if not has_players and {"replay_id", "opposing_team"} <= table.cells.keys():
        raise OtherTableError(f"{table.name}: has teams but no player name. {EXPORT_ADVICE}")
    try:
        table.require(*([] if has_players else ["player"]))
    except SpreadsheetError as error:
        raise OtherTableError(f"{error}\n{_MAPPING_ADVICE}") from None
    return table if "date" in table else _with_kaggle_schedule(table, path)


def _role(name: str) -> str:
    return ALIASES.get(column_key(name), column_key(name))


def _find(sheets: Sequence[Sheet], renames: Mapping[str, str]) -> Table:
    errors = []
    for mark in ("date", *_DATELESS_MARKS):
        try:
            return find_table(sheets, (mark,), ALIASES, renames)
        except MissingColumnsError as error:
            errors.append(error)
    raise OtherTableError(f"{errors[0]}\n{_MAPPING_ADVICE}")


def _with_usual_names(table: Table, chosen: set[str]) -> Table:
    """Rename the columns whose meaning shows only beside the others. `chosen` ones stay."""
    names: dict[str, str] = {}
    for key in table.cells:
        if key.endswith(_TOTAL_SUFFIX) and (role := _role(key.removesuffix(_TOTAL_SUFFIX))):
            names |= {} if role in table else {key: role}
    if "core_score" in table and "score" not in chosen:
        # In Kaggle's RLCS tables, `score` is the games that the side won.
        names |= {"core_score": "score", "score": "games_won"}
    numbered = "game" in table and all(map(GAME_NUMBER.fullmatch, set(table.texts("game")) - {""}))
    if numbered and any(table.texts("game")) and not {"game_number", "games_won"} & {*table.cells}:
        names["game"] = "game_number"
    if "match" in table and not {"series_id", "replay_id"} & {*table.cells}:
        names["match"] = "series_id"
    if "w_l" in table and not {"won", "winner", "games_won"} & {*table.cells}:
        names["w_l"] = "won"
    return replace(
        table,
        cells={names.get(key, key): cells for key, cells in table.cells.items()},
        headings={names.get(key, key): heading for key, heading in table.headings.items()},
    )


def _with_kaggle_schedule(table: Table, path: Path | None) -> Table:
    """Kaggle's RLCS tables keep dates and events in a file of their own, which is joined here."""
    if not path or not path.with_name(_KAGGLE_SCHEDULE).is_file():
        raise RatingsError(
            f"{table.name}: has no dates. Put Kaggle's {_KAGGLE_SCHEDULE} in the same folder, or "
            "add a column named date."
        )
    own_id, date = ("game_id", "game_date") if "replay_id" in table else ("match_id", "match_date")
    schedule = read_table(path.with_name(_KAGGLE_SCHEDULE), (own_id, date))
    row_of = {key: row for row, key in enumerate(schedule.texts(own_id))}
    rows = [row_of.get(key) for key in table.texts(ALIASES[own_id])]
    cells, headings = dict(table.cells), dict(table.headings)
    for key in (date, "match_id", "game_number", "event", "event_id", "event_region"):
        if key in schedule and _role(key) not in table and (key != "game_number" or "game" in date):
            texts = schedule.texts(key)
            cells[_role(key)] = ["" if row is None else texts[row] for row in rows]
            headings[_role(key)] = f"{key} in {_KAGGLE_SCHEDULE}"
    return replace(table, cells=cells, headings=headings)


def describe_columns(table: Table, by_game: bool, matches_are_games: bool) -> str:
    """Return sentences that say which column was taken for what."""
    headings = dict(table.headings)
    if matches_are_games and "series_id" in headings:
        headings.setdefault("replay_id", headings.pop("series_id"))

    def listed(keys: Sequence[str]) -> str:
        found = ((key, headings[key]) for key in keys if key in headings)
        return ", ".join(k if column_key(h) == k else f'{k} from "{h}"' for k, h in found)

    return (
        f"A row is a player's {'game' if by_game else 'series'}. Read {listed(ROLES)}. "
        f"Stats: {listed(COUNTS) or 'none of the usual ones'}."
    )
