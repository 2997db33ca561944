"""JSON from an API: ballchasing's replays, and the matches of octane.gg or its heir, Shift."""

import json
import math
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from backpost.match.names import map_name, mode_of_arena
from backpost.ratings.readers.contents import Contents, OtherTableError
from backpost.ratings.readers.layout import EXPORT_ADVICE
from backpost.ratings.series import (
    DEFAULT_MODE,
    Appearance,
    Game,
    RatingsError,
    Series,
    Side,
    Skipped,
    Team,
)
from backpost.tables import clean_text, parse_date, parse_number

_STATS = {
    **{name: ("stats", "core", name) for name in ("score", "goals", "assists", "saves", "shots")},
    "demos_inflicted": ("stats", "demo", "inflicted"),
    "demos_taken": ("stats", "demo", "taken"),
    "site_rating": ("advanced", "rating"),
}
# A word of ballchasing's playlist ids, such as "ranked-hoops", and the mode that it stands for.
_MODES = {
    **{mode.lower(): mode for mode in ("Hoops", "Rumble", "Dropshot", "Heatseeker", "Gridiron")},
    "snowday": "Snow Day",
}
_HAS_ZONE = ("date_has_timezone", "date_has_tz")  # in one replay, and in a list of them
_SIDES: tuple[Side, Side] = ("blue", "orange")
_PLAINLY_SMALL = 1e6  # a larger fraction is checked as a table's cell is
MAX_CONTAINERS = 10_000_000  # each takes about 100 bytes once parsed, however short its text
_BETWEEN_DOCUMENTS = re.compile(r"\s*")


def read_json(text: str, name: str) -> Contents:
    """One match, a page of them, a list of either, or several of those one after another."""
    if text.count("{") + text.count("[") > MAX_CONTAINERS:
        raise RatingsError(f"{name}: has over {MAX_CONTAINERS:,} objects and lists. Split it.")
    try:
        matches = [match for document in _documents(text) for match in _matches(document)]
    except (ValueError, RecursionError) as error:
        raise RatingsError(f"{name}: is not valid JSON ({error}). Download it again.") from None
    if not any(_at(match, "blue") or _at(match, "orange") for match in matches):
        raise OtherTableError(
            f"{name}: holds no matches with a blue and an orange side. Give matches from octane.gg "
            f"or Shift, or replays from ballchasing's API. {EXPORT_ADVICE}"
        )
    found = Contents()
    for number, match in enumerate(matches, start=1):
        match_id = _id(match) or f"match {number}"
        try:
            if (date := _date(match)) is None:
                found.skipped.append(Skipped(match_id, "no date"))
            elif not _is_replay(match):
                found.series.append(_series(match_id, date, match))
            elif any(_at(match, key) is False for key in _HAS_ZONE):
                found.wall_clock_games.append(_game(match_id, date, match))
            else:
                found.games.append(_game(match_id, date, match))
        except _CellError as error:
            raise RatingsError(f"{name}, match {match_id}: {error}") from None
    return found


class _CellError(Exception):
    pass


def _documents(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while (gap := _BETWEEN_DOCUMENTS.match(text, position)) and gap.end() < len(text):
        document, position = decoder.raw_decode(text, gap.end())
        yield document


def _matches(document: Any) -> Iterator[Any]:
    inner = document if isinstance(document, list) else _at(document, "matches")
    inner = _at(document, "data") if inner is None else inner
    inner = _at(document, "list") if inner is None else inner
    if inner is None:
        yield document
    else:
        for item in inner if isinstance(inner, list) else [inner]:
            yield from _matches(item)


def _date(match: Any) -> datetime | None:
    try:
        return parse_date(_text(match, "date"))
    except ValueError as error:
        raise _CellError(f'the date "{_text(match, "date")[:60]}" {error}') from None


def _is_replay(match: Any) -> bool:
    """ballchasing names a player at the top of their entry, and octane.gg one level down."""
    return any(_text(entry, "name") for side in _SIDES for entry in _entries(_at(match, side)))


def _game(game_id: str, date: datetime, replay: Any) -> Game:
    # A list of replays has goals and scores one level up, and leaves out a zero.
    blue, orange = (
        _number(replay, side, "stats", "core", "goals") or _number(replay, side, "goals") or 0
        for side in _SIDES
    )
    playlist = _text(replay, "playlist_id").rpartition("-")[2]
    arena = map_name(_text(replay, "map_code")) or _text(replay, "map_name")
    size = int(_number(replay, "team_size") or 0) or None
    return Game(
        id=_text(replay, "match_guid") or game_id,
        date=date,
        blue=_replay_team(_at(replay, "blue"), size),
        orange=_replay_team(_at(replay, "orange"), size),
        winner=None if blue == orange else "blue" if blue > orange else "orange",
        mode=_MODES.get(playlist) or mode_of_arena(arena) or DEFAULT_MODE,
    )


def _replay_team(side: Any, size: int | None) -> Team:
    """If a substitute replaced a player during a game, the one who played longer is rated."""

    def played_s(entry: Any) -> float:
        return (_number(entry, "end_time") or 0) - (_number(entry, "start_time") or 0)

    players = []
    for entry in sorted(_entries(side), key=played_s, reverse=True)[:size]:
        name, number = _text(entry, "name"), _text(entry, "id", "id")
        account = f"{_text(entry, 'id', 'platform')}:{number}" if number else name.casefold()
        if seat := _number(entry, "id", "player_number"):
            account += f"#{seat:g}"
        listed = {} if (score := _number(entry, "score")) is None else {"score": score}
        players.append(Appearance(account, name or account, _stats(entry) or listed))
    return Team(tuple(players), _text(side, "name"))


def _entries(side: Any) -> list[Any]:
    listed = _at(side, "players")
    return listed if isinstance(listed, list) else []


def _stats(entry: Any) -> dict[str, float]:
    return {k: v for k, path in _STATS.items() if (v := _number(entry, *path)) is not None}


def _series(series_id: str, date: datetime, match: Any) -> Series:
    # The site leaves out a score of zero and a false winner.
    blue, orange = (int(_number(match, side, "score") or 0) for side in _SIDES)
    winners = [side for side in _SIDES if _text(match, side, "winner").lower() in ("true", "1")]
    listed = _at(match, "games")
    return Series(
        id=series_id,
        date=date,
        blue=_team(_at(match, "blue")),
        orange=_team(_at(match, "orange")),
        winner=winners[0] if len(winners) == 1 else None,
        games=(blue, orange),
        region=_text(match, "event", "region"),
        event=_text(match, "event", "name"),
        best_of=int(_number(match, "format", "length") or 0) or None,
        games_with_stats=len(listed) or None if isinstance(listed, list) else None,
        event_id=_id(_at(match, "event")),
        order=(_order(match, "stage", "_id"), _order(match, "number")),
    )


def _team(side: Any) -> Team:
    players = []
    for entry in _entries(side):
        tag, player_id = _text(entry, "player", "tag"), _id(_at(entry, "player"))
        players.append(Appearance(player_id or tag.casefold(), tag or player_id, _stats(entry)))
    return Team(tuple(players), _text(side, "team", "team", "name") or _text(side, "team", "name"))


def _at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any, *path: str) -> str:
    found = _at(value, *path)
    return clean_text(str(found)) if isinstance(found, str | int | float) else ""


def _id(value: Any) -> str:
    return _text(value, "_id") or _text(value, "id")


def _order(value: Any, *path: str) -> float:
    found = _at(value, *path)
    return found if isinstance(found, int) else 0


def _number(value: Any, *path: str) -> float | None:
    found = _at(value, *path)
    if isinstance(found, float) and not _PLAINLY_SMALL < abs(found) < math.inf:
        return found if math.isfinite(found) else None
    try:
        return None if found is None else parse_number(str(found))
    except ValueError as error:
        raise _CellError(f'{".".join(path)} "{str(found)[:60]}" {error}') from None
