"""The tidy CSV: a row for each player in each series."""

from collections import defaultdict

from backpost.ratings.readers.columns import (
    NOT_STATS,
    SHARED_ID,
    appearances,
    dates,
    first_given,
    forfeits,
    holds_several_meetings,
    modes,
    results,
    rows_by_id,
)
from backpost.ratings.readers.contents import Contents
from backpost.ratings.series import DEFAULT_MODE, Series, Side, Skipped, Team
from backpost.tables import DateOrder, Table, keyword

_COUNTS = ("games_won", "games_lost", "games_listed", "best_of", "stage_no", "match_no")


def read_tidy(table: Table, date_order: DateOrder | None) -> Contents:
    table.require("series_id")
    if "team" not in table and "team_id" not in table:
        table.require("side")
    if "games_won" not in table and "winner" not in table:
        table.require("won")
    rows = _Rows(table, date_order)
    groups = rows_by_id(table, table.texts("series_id"), rows.dates, rows.won)
    read = [rows.series(*found) for found in groups]
    return Contents(
        series=[item for item in read if isinstance(item, Series)],
        skipped=[item for item in read if isinstance(item, Skipped)],
    )


class _Rows:
    def __init__(self, table: Table, date_order: DateOrder | None) -> None:
        self.dates = dates(table, date_order)
        self.won, self._forfeited, self._modes = results(table), forfeits(table), modes(table)
        self._has_won = any(won is not None for won in self.won)
        self._players = appearances(table, [c for c in table.cells if c not in NOT_STATS])
        self._counts = {column: table.numbers(column, whole=True) for column in _COUNTS}
        self._texts = {c: table.texts(c) for c in ("team", "region", "event", "event_id")}
        columns = (c for c in ("side", "team_id", "team") if any(table.texts(c)))
        self._sides = table.convert(next(columns, "side"), keyword)

    def series(self, series_id: str, rows: list[int]) -> Series | Skipped:
        if any(self._forfeited[row] for row in rows):
            return Skipped(series_id, "a forfeit")
        by_side = defaultdict(list)
        for row in rows:
            by_side[self._sides[row]].append(row)
        if len(by_side) != 2 or "" in by_side:
            return Skipped(series_id, "not two sides")
        # Blue sorts before orange. Other names get colours by sorting too, never by the result.
        blue, orange = (by_side[side] for side in sorted(by_side))
        if holds_several_meetings((blue, orange), self._texts["team"]):
            return Skipped(series_id, SHARED_ID)
        times = [date for row in rows if (date := self.dates[row])]
        if not times:
            return Skipped(series_id, "no date")
        counts, texts = self._counts, self._texts
        try:
            games = self._games(blue, orange)
            winner = self._winner(blue, orange, games)
        except _DisagreementError:
            return Skipped(series_id, "its rows disagree on the result")
        return Series(
            id=series_id,
            date=min(times),
            blue=self._team(blue),
            orange=self._team(orange),
            winner=winner,
            games=games,
            mode=first_given(self._modes, rows) or DEFAULT_MODE,
            region=first_given(texts["region"], rows) or "",
            event=first_given(texts["event"], rows) or "",
            best_of=int(first_given(counts["best_of"], rows) or 0) or None,
            games_with_stats=int(first_given(counts["games_listed"], rows) or 0) or None,
            event_id=first_given(texts["event_id"], rows) or "",
            order=(
                first_given(counts["stage_no"], rows) or 0,
                first_given(counts["match_no"], rows) or 0,
            ),
        )

    def _team(self, rows: list[int]) -> Team:
        players = tuple([self._players[row] for row in rows])
        return Team(players, first_given(self._texts["team"], rows) or "")

    def _games(self, blue: list[int], orange: list[int]) -> tuple[int, int] | None:
        won, lost = self._counts["games_won"], self._counts["games_lost"]
        for_blue = _agreed([won[row] for row in blue] + [lost[row] for row in orange])
        for_orange = _agreed([won[row] for row in orange] + [lost[row] for row in blue])
        if for_blue is None or for_orange is None:
            return None
        return int(for_blue), int(for_orange)

    def _winner(
        self, blue: list[int], orange: list[int], games: tuple[int, int] | None
    ) -> Side | None:
        blue_won = _agreed([self.won[row] for row in blue])
        orange_won = _agreed([self.won[row] for row in orange])
        if blue_won and orange_won:
            raise _DisagreementError
        if not self._has_won and games:
            blue_won, orange_won = games[0] > games[1], games[1] > games[0]
        return "blue" if blue_won else "orange" if orange_won else None


class _DisagreementError(Exception):
    pass


def _agreed(values: list[float | None]) -> float | None:
    distinct = set(values)
    distinct.discard(None)
    if len(distinct) > 1:
        raise _DisagreementError
    return distinct.pop() if distinct else None
