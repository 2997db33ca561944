"""A report's JSON as the rows that lists, pages and standings read."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from backpost.disk import base_name
from backpost.jsonable import Plain, to_plain
from backpost.library.db.reports import pack as pack
from backpost.library.db.reports import unpack as unpack
from backpost.library.players.figures import FIGURES
from backpost.library.results import SIDES
from backpost.text import fold, storable

if TYPE_CHECKING:
    from backpost.report.results import Report

_FROM_SUMMARY = (
    *("guid", "title", "started_at", "mode", "map", "playlist", "match_type", "team_size"),
    *("duration_s", "winner", "overtime", "forfeit", "ended_early", "restarted", "uneven_s"),
)


@dataclass(frozen=True)
class Rows:
    match: Plain
    appearances: list[Plain]
    evidence: dict[str, bytes]


def unix_time(started_at: str | None) -> int:
    """A time with no zone is taken as UTC, and an unknown one sorts first."""
    if not started_at:
        return 0
    moment = datetime.fromisoformat(started_at)
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def drivers(report: Plain) -> list[Plain]:
    """Those who played. Where no car could be followed, everyone on a team is taken to have."""
    return [player for player in report["players"] if player["played_s"]] or report["players"]


def outline(report: "Report") -> Plain:
    """All of a report's JSON that rows and stories are made from."""
    parts = {
        key: getattr(report, key)
        for key in ("file", "complete", "alarms", "match", "goals", "players")
    }
    teams = {side: {"name": team.name} for side, team in report.teams.items()}
    plain: Plain = to_plain(parts)
    return plain | {"teams": teams}


def rows_of(report: Plain) -> Rows:
    summary, players = report["match"], report["players"]
    match = {column: summary[column] for column in _FROM_SUMMARY}
    for side in SIDES:
        match[f"{side}_name"] = report["teams"][side]["name"]
        match[f"{side}_score"] = summary["score"][side]
    words = [match[column] for column in ("title", "map", "mode", "playlist", "guid")]
    words += [match["blue_name"], match["orange_name"], base_name(report["file"])]
    words += [player["name"] for player in players]
    match |= {
        "at": unix_time(summary["started_at"]),
        "file": report["file"],
        "complete": report["complete"],
        "alarmed": bool(report["alarms"]),
        "words": fold(" ".join(filter(None, words))),
    }
    drove = {player["id"] for player in drivers(report)}
    winner = None if summary["ended_early"] else summary["winner"]
    appearances = [
        {
            "account": player["id"],
            "at": match["at"],
            "seat": seat,
            "folded": fold(player["name"]),
            "played": player["id"] in drove,
            "won": winner and winner == player["team"],
            "assessment": player["bot"].get("assessment"),
            **{key: player[key] for key in ("name", "team", "platform", "is_ai", "played_s")},
            **{figure.name: figure.of(player) for figure in FIGURES},
        }
        for seat, player in enumerate(players)
    ]
    evidence = {
        storable(player["id"]): pack(player["bot"])
        for player in players
        if player["played_s"] and not player["is_ai"]
    }
    return Rows(_storable(match), list(map(_storable, appearances)), evidence)


def _storable(row: Plain) -> Plain:
    return {key: storable(v) if isinstance(v, str) else v for key, v in row.items()}
