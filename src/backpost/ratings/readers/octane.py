"""Matches as JSON from octane.gg's API, or from Shift, which took over its data and shape."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from backpost.ratings.history import History
from backpost.ratings.series import Appearance, RatingsError, Series, Side, Skipped, Team
from backpost.tables import clean_text, parse_date, parse_number

_STATS = {
    **{name: ("stats", "core", name) for name in ("score", "goals", "assists", "saves", "shots")},
    "demos_inflicted": ("stats", "demo", "inflicted"),
    "demos_taken": ("stats", "demo", "taken"),
    "site_rating": ("advanced", "rating"),
}
_PLAINLY_SMALL = 1e6  # a larger fraction is checked as a table's cell is
MAX_CONTAINERS = 10_000_000  # each takes about 100 bytes once parsed, however short its text
_BETWEEN_DOCUMENTS = re.compile(r"\s*")


def read_octane(text: str, name: str, warnings: tuple[str, ...]) -> History:
    """One match, a page of them, a list of either, or several of those one after another."""
    if text.count("{") + text.count("[") > MAX_CONTAINERS:
        raise RatingsError(f"{name}: has over {MAX_CONTAINERS:,} objects and lists. Split it.")
    try:
        matches = [match for document in _documents(text) for match in _matches(document)]
    except (ValueError, RecursionError) as error:
        raise RatingsError(f"{name}: is not valid JSON ({error}). Download it again.") from None
    if not any(_at(match, "blue") or _at(match, "orange") for match in matches):
        raise RatingsError(
            f"{name}: holds no matches with a blue and an orange side. "
            "Give a match or a page of matches from octane.gg or Shift."
        )
    series, skipped = [], []
    for number, match in enumerate(matches, start=1):
        series_id = _id(match) or f"match {number}"
        try:
            read = _series(series_id, match)
        except _CellError as error:
            raise RatingsError(f"{name}, match {series_id}: {error}") from None
        if read:
            series.append(read)
        else:
            skipped.append(Skipped(series_id, "no date"))
    return History.of_series(series, name, skipped, warnings)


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
    if inner is None:
        yield document
    else:
        for item in inner if isinstance(inner, list) else [inner]:
            yield from _matches(item)


def _series(series_id: str, match: Any) -> Series | None:
    try:
        date = parse_date(_text(match, "date"))
    except ValueError as error:
        raise _CellError(f'the date "{_text(match, "date")[:60]}" {error}') from None
    if date is None:
        return None
    sides: tuple[Side, Side] = ("blue", "orange")
    # The site leaves out a score of zero and a false winner.
    blue, orange = (int(_number(match, side, "score") or 0) for side in sides)
    winners = [side for side in sides if _text(match, side, "winner").lower() in ("true", "1")]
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
    listed = _at(side, "players")
    players = []
    for entry in listed if isinstance(listed, list) else []:
        tag, player_id = _text(entry, "player", "tag"), _id(_at(entry, "player"))
        stats = {k: v for k, path in _STATS.items() if (v := _number(entry, *path)) is not None}
        players.append(Appearance(player_id or tag.casefold(), tag or player_id, stats))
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
