"""A stored report turned into rows of matches, players, goals or touches.

A row is the report with more keys, in which each column finds its value by its `source`.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from backpost.jsonable import Plain
from backpost.library.db.rows import drivers
from backpost.library.export.column import NUMBER, Chunk, Column
from backpost.library.results import SIDES, MatchEntry


def labelled(report: Plain, entry: MatchEntry, merges: Mapping[str, str]) -> Plain:
    """The report, and what only the library knows of its match."""
    return report | {
        "match_id": entry.id,
        "league": entry.league,
        "week": entry.week,
        "tags": ", ".join(entry.tags) or None,
        "disputed": entry.disputed,
        "merges": merges,
    }


def match_rows(report: Plain) -> list[Plain]:
    rosters = {
        team: ", ".join(p["name"] for p in drivers(report) if p["team"] == team) or None
        for team in SIDES
    }
    commits = {}
    for team in SIDES:
        events = report["teams"][team]["rotation"]["double_commits"]
        graded = events is not None and report["touches"] is not None
        commits[team] = {
            "double_commits": None if events is None else len(events),
            "severe_double_commits": sum(e["severe"] for e in events) if graded else None,
        }
    texts = {
        "warning_text": " ".join(report["warnings"]) or None,
        "alarm_text": " ".join(report["alarms"]) or None,
    }
    return [report | texts | {"rosters": rosters, "commits": commits}]


def player_rows(report: Plain) -> list[Plain]:
    winner = None if report["match"]["ended_early"] else report["match"]["winner"]
    return [
        report
        | {
            "player": player,
            "person_id": report["merges"].get(player["id"], player["id"]),
            "team_name": report["teams"][player["team"]]["name"],
            "won": None if winner is None else winner == player["team"],
        }
        for player in report["players"]
    ]


def goal_rows(report: Plain) -> list[Plain]:
    names = _names(report)
    return [
        report | {"goal": goal, "number": number, "assister_name": names.get(goal["assister"])}
        for number, goal in enumerate(report["goals"], start=1)
    ]


def touch_rows(report: Plain) -> list[Plain] | None:
    if report["touches"] is None:
        return None
    names = _names(report)
    return [
        report | {"touch": touch, "number": number, "player_name": names.get(touch["player"])}
        for number, touch in enumerate(report["touches"], start=1)
    ]


def _names(report: Plain) -> dict[str, str]:
    return {player["id"]: player["name"] for player in report["players"]}


def to_chunk(columns: Iterable[Column], rows: Sequence[Plain]) -> Chunk:
    chunk = []
    for column in columns:
        values: Sequence[Any] = rows
        for key in _keys(column.source):
            # A report that an earlier release stored lacks the fields added since.
            if isinstance(key, str):
                values = [None if value is None else value.get(key) for value in values]
            else:
                values = [None if value is None else value[key] for value in values]
        if column.kind == NUMBER:
            values = [None if v is None or not math.isfinite(v) else float(v) for v in values]
        chunk.append(values)
    return chunk


@cache
def _keys(source: str) -> tuple[str | int, ...]:
    return tuple(int(key) if key.isdigit() else key for key in source.split("."))
