"""A report's JSON turned into rows of matches, players, goals or touches.

A row is the report with more keys, in which each column finds its value by its `source`. A
library first adds what only it knows, such as `match_id`; without one those columns are unknown.
"""

from collections.abc import Sequence
from typing import TypeVar

from backpost.analysis.declaration import read
from backpost.jsonable import Plain
from backpost.match.teams import TEAMS
from backpost.report.figures import player_figures, team_figures

_Player = TypeVar("_Player")


def who_drove(players: Sequence[_Player]) -> list[_Player]:
    """Return those of a report's players, or of its JSON's, who drove.

    Where no car could be followed, that is taken to be everyone.
    """
    return [player for player in players if read(player, "played_s")] or list(players)


def match_rows(report: Plain) -> list[Plain]:
    rosters = {
        team: ", ".join(p["name"] for p in who_drove(report["players"]) if p["team"] == team)
        or None
        for team in TEAMS
    }
    figures = {
        f"{team}_{figure.column}": figure.of(report["teams"][team])
        for team in TEAMS
        for figure in team_figures().values()
    }
    texts = {
        "warning_text": " ".join(report["warnings"]) or None,
        "alarm_text": " ".join(report["alarms"]) or None,
    }
    return [report | texts | {"rosters": rosters, "figures": figures}]


def player_rows(report: Plain) -> list[Plain]:
    winner = report["match"]["winner"]
    return [
        report
        | {
            "player": player,
            "figures": {figure.column: figure.of(player) for figure in player_figures().values()},
            "person_id": report.get("merges", {}).get(player["id"], player["id"]),
            "team_name": report["teams"][player["team"]]["name"],
            "league_team": _league_team(report, player),
            "won": None if winner is None else winner == player["team"],
        }
        for player in report["players"]
    ]


def goal_rows(report: Plain) -> list[Plain]:
    names = _names(report)
    return [
        report
        | {"goal": goal, "number": number, "assister_name": names.get(goal["assister"])}
        | {"league_team": _league_team(report, goal)}
        for number, goal in enumerate(report["goals"], start=1)
    ]


def touch_rows(report: Plain) -> list[Plain] | None:
    if report["touches"] is None:
        return None
    names = _names(report)
    return [
        report
        | {"touch": touch, "number": number, "player_name": names.get(touch["player"])}
        | {"league_team": _league_team(report, touch)}
        for number, touch in enumerate(report["touches"], start=1)
    ]


def _league_team(report: Plain, owner: Plain) -> str | None:
    team: str | None = report.get("place", {}).get(owner["team"])
    return team


def _names(report: Plain) -> dict[str, str]:
    return {player["id"]: player["name"] for player in report["players"]}
