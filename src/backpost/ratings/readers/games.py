"""A row for each player in each game: ballchasing's `players-games.csv`, or a league's sheet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time

from backpost.ratings.readers.columns import (
    GAME_NUMBER,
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
from backpost.ratings.series import DEFAULT_MODE, Game, Skipped, Team
from backpost.tables import DateOrder, Table

_ZONE = re.compile(r":\d\d(?:\.\d+)? ?(?:z|utc|gmt|[+-]\d\d)", re.IGNORECASE)


def read_games(table: Table, date_order: DateOrder | None) -> Contents:
    if "winner" not in table:
        table.require("won")
    times, won, forfeited = dates(table, date_order), results(table), forfeits(table)
    numbers = table.convert("game_number", _game_number)
    game_ids, series_ids = _ids(table, numbers)
    players = appearances(table, [column for column in table.cells if column not in NOT_STATS])
    names, events, regions = (table.texts(column) for column in ("team", "event", "region"))
    mode_names, lengths = modes(table), table.numbers("best_of", whole=True)

    def team(rows: list[int]) -> Team:
        return Team(tuple(players[row] for row in rows), max(names[row] for row in rows))

    found = Contents()
    for game_id, rows in _halves_joined(rows_by_id(table, game_ids, times, won), times, won):
        winners, losers = ([row for row in rows if won[row] is flag] for flag in (True, False))
        date = min((date for row in rows if (date := times[row])), default=None)
        if any(forfeited[row] for row in rows):
            found.skipped.append(Skipped(game_id, "a forfeit"))
            continue
        if date is None or not winners or not losers or len(winners + losers) < len(rows):
            found.skipped.append(Skipped(game_id, "no winner" if date else "no date"))
            continue
        if holds_several_meetings((winners, losers), names):
            found.skipped.append(Skipped(game_id, SHARED_ID))
            continue
        # The export has no colours, so they go by the players' ids, never by the result.
        winning = team(winners)
        blue, orange = sorted([winning, team(losers)], key=lambda side: side.ids)
        game = Game(
            id=game_id,
            date=date,
            blue=blue,
            orange=orange,
            winner="blue" if blue is winning else "orange",
            mode=first_given(mode_names, rows) or DEFAULT_MODE,
            region=first_given(regions, rows) or "",
            event=first_given(events, rows) or "",
            series_id=first_given(series_ids, rows) or "",
            number=first_given(numbers, rows),
            best_of=max(int(first_given(lengths, rows) or 0), 0) or None,
        )
        is_placed = game.series_id or game.number or _ZONE.search(table.texts("date")[rows[0]])
        (found.games if is_placed else found.wall_clock_games).append(game)
    return found


def _halves_joined(
    games: Iterable[tuple[str, list[int]]], times: list[datetime | None], won: list[bool | None]
) -> Iterator[tuple[str, list[int]]]:
    """Join a game's winners and losers if their ids differ by a slip, but their moment is alike."""
    halves = defaultdict(list)
    for game_id, rows in games:
        if len({won[row] for row in rows}) == 1:
            halves[times[rows[0]]].append((game_id, rows))
        else:
            yield game_id, rows
    for moment, found in halves.items():
        has_clock = moment and moment.time() != time.min
        if has_clock and len(found) == 2 and {won[rows[0]] for _, rows in found} == {True, False}:
            yield min(found)[0], found[0][1] + found[1][1]
        else:
            yield from found


def _game_number(text: str) -> int | None:
    if text and not (match := GAME_NUMBER.fullmatch(text)):
        raise ValueError("is not a game's number in its series. Write 1, 2, 3 and so on.")
    return int(match[1]) if text and match else None


def _ids(table: Table, numbers: list[int | None]) -> tuple[Sequence[str], Sequence[str]]:
    """Return each row's game and series. A "match" is a game in some sheets, a series in others."""
    matches, replays = table.texts("series_id"), table.texts("replay_id")
    games_by_match = defaultdict(set)
    for match, replay, number in zip(matches, replays, numbers, strict=True):
        games_by_match[match].add(replay or number)
    names_series = any(len(games - {None}) > 1 for match, games in games_by_match.items() if match)
    series_ids = matches if names_series or "replay_id" in table else [""] * len(table)
    if "replay_id" in table:
        # Games may be numbered afresh in each series.
        if len(set(zip(series_ids, replays, strict=True))) == len(set(replays)):
            return replays, series_ids
        labels: Sequence[object] = replays
    elif "series_id" not in table:
        pairs = map(sorted, zip(table.texts("team"), table.texts("opposing_team"), strict=True))
        meetings = [" v ".join(pair) if all(pair) else "" for pair in pairs]
        matches = [f"{d} {m}".strip() for d, m in zip(table.texts("date"), meetings, strict=True)]
        labels = numbers
    elif names_series:
        labels = numbers
    else:
        return matches, series_ids
    return [m and f"{m} game {n}" for m, n in zip(matches, labels, strict=True)], series_ids
