"""A report's JSON turned into the rows of its tables.

A row is the report with more keys, in which each column finds its value by its `_source`. A
library first adds what only it knows, such as `league`; without one those columns are unknown.
A function returns None if the report does not know its rows. A report that the first release
stored lacks the lists that were added since.
"""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from backpost.analysis.declaration import read
from backpost.jsonable import Plain
from backpost.match.teams import TEAMS, opponent
from backpost.report.figures import player_figures, team_figures

_Player = TypeVar("_Player")

# The players' figures that the teams table adds up, by their columns there.
TEAM_TOTALS = {
    "assists": "scoreboard.assists",
    "saves": "scoreboard.saves",
    "shots": "scoreboard.shots",
    "demos_inflicted": "demos.inflicted",
    "touches_count": "touches.count",
}
# The fields of events that hold a player's id.
_ROLES = frozenset(
    {"player", "teammate", "assister", "first_toucher"}
    | {"attacker", "victim", "blue_player", "orange_player"}
)


def who_drove(players: Sequence[_Player]) -> list[_Player]:
    """Return those of a report's players, or of its JSON's, who drove.

    Where no car could be followed, that is taken to be everyone.
    """
    return [player for player in players if read(player, "played_s")] or list(players)


def match_rows(report: Plain) -> list[Plain]:
    figures = {
        f"{team}_{figure.column}": figure.of(report["teams"][team])
        for team in TEAMS
        for figure in team_figures().values()
    }
    more = {
        "rosters": {team: _roster(report, team) for team in TEAMS},
        "figures": figures,
        "warning_text": " ".join(report["warnings"]) or None,
        "alarm_text": " ".join(report["alarms"]) or None,
    }
    return [report | more]


def team_rows(report: Plain) -> list[Plain]:
    score = report["match"]["score"]
    return [
        _side_row(report, team)
        | {
            "roster": _roster(report, team),
            "goals_for": score[team],
            "goals_against": score[opponent(team)],
            "totals": {name: _total(report, team, key) for name, key in TEAM_TOTALS.items()},
            "figures": {f.column: f.of(report["teams"][team]) for f in team_figures().values()},
        }
        for team in TEAMS
    ]


def player_rows(report: Plain) -> list[Plain]:
    return [
        _side_row(report, player["team"])
        | {
            "player": player,
            "figures": {figure.column: figure.of(player) for figure in player_figures().values()},
            "person_id": report.get("merges", {}).get(player["id"], player["id"]),
        }
        for player in report["players"]
    ]


def _side_row(report: Plain, team: str) -> Plain:
    """Return what a team's row and its players' rows share."""
    winner = report["match"]["winner"]
    return report | {
        "team": team,
        "team_name": report["teams"][team]["name"],
        "league_team": report.get("place", {}).get(team),
        "won": None if winner is None else winner == team,
    }


def _roster(report: Plain, team: str) -> str | None:
    return ", ".join(p["name"] for p in who_drove(report["players"]) if p["team"] == team) or None


def _total(report: Plain, team: str, key: str) -> float | None:
    figure = player_figures()[key]
    return figure.total({key: figure.of(p)} for p in report["players"] if p["team"] == team)


def event_rows(report: Plain, events: Iterable[Plain] | None) -> list[Plain] | None:
    """Return a row for each event, with its `number`, its `team` and the `people` that it names.

    A part of an event, such as one defender at a goal, brings the `number` of the whole.
    """
    if events is None:
        return None
    players = {player["id"]: player for player in report["players"]}
    rows = []
    for number, event in enumerate(events, start=1):
        people = {role: players.get(event[role]) for role in _ROLES.intersection(event)}
        team = event.get("team") or read(people.get("player"), "team")
        more = {
            "event": event,
            "number": event.get("number", number),
            "people": people,
            "team": team,
            "league_team": report.get("place", {}).get(team),
        }
        rows.append(report | more)
    return rows


def goals(report: Plain) -> list[Plain] | None:
    # A header with no score and no goals does not say that none was scored.
    if not (report["complete"] or report["goals"]) and report["match"]["score"]["blue"] is None:
        return None
    return [
        goal
        | {
            "xg": goal["sequence"] and goal["sequence"]["touches"][-1].get("xg"),
            "mechanics": ", ".join(goal.get("mechanics") or ()) or None,
        }
        for goal in report["goals"]
    ]


def goal_defenders(report: Plain) -> list[Plain] | None:
    if report["touches"] is None:
        return None
    return [
        goal | {"number": number, "team": None} | defender
        for number, goal in enumerate(report["goals"], start=1)
        for defender in _defenders(goal)
    ]


def _defenders(goal: Plain) -> list[Plain]:
    """Return a goal's defenders. In an arena without posts, as in Hoops, the last is unknown."""
    defenders: list[Plain] = read(goal["sequence"], "defenders") or []
    if any(
        defender["position_uu"] and defender["goal_distance_uu"] is None for defender in defenders
    ):
        return [defender | {"last_defender": None} for defender in defenders]
    return defenders


def kickoff_players(report: Plain) -> list[Plain] | None:
    if report["kickoffs"] is None:
        return None
    return [
        kickoff | {"number": number} | role
        for number, kickoff in enumerate(report["kickoffs"], start=1)
        for role in kickoff["players"]
    ]


def double_commits(report: Plain) -> list[Plain] | None:
    blue, orange = (report["teams"][team]["rotation"]["double_commits"] for team in TEAMS)
    if blue is None and orange is None:
        return None
    return [
        commit | dict(zip(("player", "teammate"), commit["players"], strict=True))
        for commit in sorted((blue or []) + (orange or []), key=lambda commit: commit["frame"])
    ]


def score_changes(report: Plain) -> list[Plain] | None:
    changes = report["score_timeline"]
    if changes is None:
        return None
    return [change | {"awards": ", ".join(change["awards"]) or None} for change in changes]


def pickups(report: Plain) -> list[Plain] | None:
    if (lists := report.get("pickups")) is None:
        return None
    same = {name: name for name in ("time_s", "clock_s", "overtime", "stolen")}
    fields = {"frame": "frames", "player": "players", "pad": "pads", "gained_pct": "gained"}
    return [
        pickup
        | {
            "player": report["players"][pickup["player"]]["id"],
            "place": report["pads"][pickup["pad"]],
        }
        for pickup in _zipped(lists, same | fields)
    ]


def value_samples(report: Plain) -> list[Plain] | None:
    if (lists := report.get("value")) is None:
        return None
    same = {name: name for name in ("time_s", "blue_scores", "orange_scores", "blue_wins")}
    return _zipped(lists, same | {"frame": "frames"})


def turning_points(report: Plain) -> list[Plain] | None:
    points: list[Plain] | None = read(report.get("value"), "turning_points")
    return points


def takeaways(report: Plain) -> list[Plain] | None:
    return report["takeaways"] if report["complete"] else None


def bot_stretches(report: Plain) -> list[Plain] | None:
    if not report["complete"]:
        return None
    stretches = (
        stretch | stretch["start"] | {"player": player["id"]}
        for player in report["players"]
        for stretch in player["bot"].get("stretches", ())
    )
    return sorted(stretches, key=lambda stretch: stretch["frame"])


def _zipped(lists: Plain, sources: dict[str, str]) -> list[Plain]:
    """Turn lists of one length into events. `sources` names the list that each field is from."""
    unknown = [None] * len(lists["frames"])
    columns = [lists[source] or unknown for source in sources.values()]
    return [dict(zip(sources, values, strict=True)) for values in zip(*columns, strict=True)]
