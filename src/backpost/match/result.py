"""When the match was played and how it ended."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from backpost.decode.header import Header
from backpost.match.actors import Actors
from backpost.match.attributes import Attribute
from backpost.match.teams import TEAMS, Team, team_numbered, team_of_life
from backpost.match.timeline import Timeline

_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)[ :](\d\d)-(\d\d)(?:-(\d\d))?")
_UNDECIDED = -1
_ALWAYS_NAMES_WINNER_FROM = "2501"  # BuildVersion begins with its year and month
_LAST_SECONDS = 5  # a recording may stop this short of the whistle


@dataclass(frozen=True)
class MatchResult:
    """How the match ended. Whatever the replay does not tell is None."""

    score: dict[Team, int] | None  # None in a mode without teams, or a header saved with no game
    winner: Team | None
    forfeit: bool | None
    ended_early: bool | None  # stopped with time left, and not by a recorded forfeit


def header_score(header: Header) -> dict[Team, int]:
    """Return the score in the header. The game leaves out a team's score when it is zero."""
    return {team: header.get(f"Team{n}Score", int) or 0 for n, team in enumerate(TEAMS)}


def stream_forfeit(actors: Actors) -> bool:
    return any(actors.game_rows(Attribute.FORFEIT).last_by_life().values())


def read_result(
    header: Header, actors: Actors, timeline: Timeline, mode: str | None
) -> MatchResult:
    score = header_score(header)
    if mode == "Knockout" or not (header.get("NumFrames", int) or any(score.values())):
        return MatchResult(None, None, None, None)
    forfeit: bool | None = bool(header.get("bForfeit", bool)) or stream_forfeit(actors)
    if not len(timeline):
        forfeit = forfeit or None  # many forfeits are recorded only in the stream
    declared = header.get("WinningTeam", int)
    level = score["blue"] == score["orange"]
    winner = None if level else max(TEAMS, key=score.__getitem__)
    if declared is not None:
        winner = team_numbered(declared)
    elif _would_name_winner(header, forfeit):
        winner = "blue"  # team 0, left out like every zero
    elif len(links := actors.without_twin(actors.links(Attribute.MATCH_WINNER))):
        winner = team_numbered(int(team_of_life(actors)[links.value[-1]])) or winner
    return MatchResult(
        score, winner, forfeit, _ended_early(actors, timeline, score, forfeit, declared)
    )


def _would_name_winner(header: Header, forfeit: bool | None) -> bool:
    # A replay saved before the end has none of the closing properties, whatever its build.
    if header.get("TotalSecondsPlayed", float) is None:
        return False
    build = header.get("BuildVersion", str) or ""
    recent = build[:4].isdigit() and build >= _ALWAYS_NAMES_WINNER_FROM
    return recent or bool(forfeit and build >= "2411")


def _ended_early(
    actors: Actors,
    timeline: Timeline,
    score: dict[Team, int],
    forfeit: bool | None,
    declared: int | None,
) -> bool | None:
    if forfeit:
        return False
    if declared == _UNDECIDED:
        return True
    clock = timeline.clock_at(-1) if len(timeline) else None
    if clock is None or timeline.regulation_s is None:
        return None
    if timeline.overtime[-1]:
        return score["blue"] == score["orange"]
    limit = actors.last(Attribute.MAX_SCORE)
    return clock > _LAST_SECONDS and not (limit and max(score.values()) >= limit)


def started_at(header: Header) -> str | None:
    """Return the start in UTC as ISO 8601 or, before October 2024, the local time of saving."""
    try:
        if (epoch := header.get("MatchStartEpoch", int)) and epoch > 0:
            return datetime.fromtimestamp(epoch, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        if parts := _DATE.fullmatch(header.get("Date", str) or ""):
            year, month, day, hour, minute, second = (int(part or 0) for part in parts.groups())
            return datetime(year, month, day, hour, minute, second).isoformat()
    except (ValueError, OverflowError, OSError):
        return None
    return None
