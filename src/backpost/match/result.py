"""When the match was played and how it ended: the one rule for a game's result.

The frames decide whatever they can tell. The header, which is easy to edit, fills in only the
rest, and `MatchResult.header_claims` names what it filled in.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from backpost.decode.header import Header
from backpost.match.actors import Actors
from backpost.match.attributes import Attribute
from backpost.match.claims import HeaderClaims, StreamClaims
from backpost.match.roster import Roster
from backpost.match.teams import TEAMS, Team, opponent, team_numbered
from backpost.match.timeline import Timeline
from backpost.match.tracks import Track

# Ranked playlists and the game's own tournaments. Their games are never abandoned or replayed, so
# one that stops early was given up by the team that was behind: the titles of 40 of 41 such
# public duels say so.
RANKED_PLAYLISTS = frozenset({10, 11, 12, 13, 27, 28, 29, 30, 34})

_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)[ :](\d\d)-(\d\d)(?:-(\d\d))?")
_UNDECIDED = -1
_CLOCK_OUT_S = 1  # the clock's last tick is missing from one in sixteen real games
_LAST_SECONDS = 5  # too few for two goals and the kickoff between them
_BALL_DOWN_UU = 400.0  # play goes on until the ball lands; 185 real games ended with it under 330


@dataclass(frozen=True)
class MatchResult:
    """How the match ended. Whatever the replay does not tell is None."""

    score: dict[Team, int] | None  # None in a mode without teams, or a header saved with no game
    winner: Team | None  # None if the game was left unfinished
    forfeit: bool | None
    ended_early: bool | None  # stopped with time left, and not by a recorded forfeit
    header_claims: tuple[str, ...] = ()  # of score, winner and forfeit: those no frame bears out


def leader(score: dict[Team, int]) -> Team | None:
    """Return the team that is ahead, or None if the score is level."""
    return None if score["blue"] == score["orange"] else max(TEAMS, key=score.__getitem__)


def header_winner(stated: HeaderClaims) -> Team | None:
    """Return the team that the header gives the win to, by name or else by its score."""
    declared = stated.winning_team
    return leader(stated.score) if declared is None else team_numbered(declared)


def result_without_frames(stated: HeaderClaims) -> MatchResult:
    """Return the result of a replay of which only the header can be read."""
    if not (stated.frame_count or any(stated.score.values())):
        return MatchResult(None, None, None, None)
    winner = header_winner(stated)
    undecided = True if stated.winning_team == _UNDECIDED else None
    return MatchResult(
        stated.score,
        winner,
        stated.forfeit or None,  # many forfeits are recorded only in the stream
        False if stated.forfeit else undecided,
        named_if(score=True, winner=bool(winner), forfeit=stated.forfeit),
    )


def read_result(
    stated: HeaderClaims,
    stream: StreamClaims,
    actors: Actors,
    roster: Roster,
    timeline: Timeline,
    ball: Track,
) -> MatchResult:
    """Return the result of a replay whose frames were read."""
    score = stream.score if stream.tells_score else stated.score
    ahead, end = leader(score), stream.last_frame
    clock = timeline.clock_at(end) if timeline.regulation_s else None
    limit = actors.last(Attribute.MAX_SCORE)
    # Where play itself earns points, the recording stops before the last one is sent.
    at_limit = limit and max(score.values()) + stream.by_points >= limit
    if ahead and (at_limit or timeline.overtime[end]):
        left_s: int | None = 0
    else:
        left_s = None if timeline.overtime[end] else clock
    near_end = bool(ahead) and left_s is not None and left_s <= _LAST_SECONDS
    # One goal can still level the game until the clock has run out and the ball is down.
    close = abs(score["blue"] - score["orange"]) == 1 and not (at_limit or timeline.overtime[end])
    in_the_air = timeline.live[end] and ball.position[end, 2] > _BALL_DOWN_UU
    beyond_reach = near_end and not (close and ((left_s or 0) > _CLOCK_OUT_S or in_the_air))
    gone = _team_that_left(actors, roster, end)
    # A team that leaves after the whistle has not given up.
    gave_up = stream.forfeit or bool(left_s and gone and gone == ahead)

    forfeit, named = stream.forfeit, team_numbered(stated.winning_team)
    if beyond_reach and not gave_up and stream.tells_score:
        return MatchResult(score, ahead, forfeit or bool(left_s and stated.forfeit), False)
    forfeit |= stated.forfeit
    ranked = actors.last(Attribute.PLAYLIST) in RANKED_PLAYLISTS
    over = near_end or forfeit or (clock is None and not timeline.overtime[end])
    trusts_lead = ranked or (over and stated.winning_team != _UNDECIDED) or stream.forfeit
    if timeline.overtime[end] and not (ahead or stream.recent):
        named = header_winner(stated)  # an old recording can stop just short of its last goal
    winner = named or (ahead if trusts_lead else None)
    # The stream says that there was a forfeit but not whose, so it bears out only the leader's win.
    shown = winner is not None and stream.tells_score
    walked_out = winner is not None and gone == opponent(winner) != ahead
    shown &= walked_out or (stream.forfeit and winner == ahead)
    if forfeit:
        ended_early: bool | None = False
    elif stated.winning_team == _UNDECIDED:
        ended_early = True
    else:
        ended_early = None if clock is None else not near_end
    claims = named_if(
        score=not stream.tells_score,
        winner=bool(winner) and not shown,
        forfeit=forfeit and not (stream.forfeit or walked_out),
    )
    return MatchResult(score, winner, forfeit, ended_early, claims)


def named_if(**conditions: bool) -> tuple[str, ...]:
    """Return the names of the conditions that hold."""
    return tuple(name for name, holds in conditions.items() if holds)


def _team_that_left(actors: Actors, roster: Roster, frame: int) -> Team | None:
    """Return the team whose players had all left the lobby by a frame, if just one's had."""
    drivers = [member for member in roster.members if member.cars]
    stayed = {member.team for member in drivers if np.max(actors.end[member.lives]) > frame}
    left = {member.team for member in drivers} - stayed
    return left.pop() if len(left) == 1 else None


def started_at(header: Header, stream_epoch: int | None = None) -> str | None:
    """Return the start in UTC as ISO 8601 or, before October 2024, the local time of saving."""
    epoch = stream_epoch or header.get("MatchStartEpoch", int)
    if not epoch or epoch < 0:
        return saved_at(header)
    try:
        return datetime.fromtimestamp(epoch, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    except (ValueError, OverflowError, OSError):
        return None


def saved_at(header: Header) -> str | None:
    """Return the header's date, which is the recorder's local time of saving, as ISO 8601."""
    parts = _DATE.fullmatch(header.get("Date", str) or "")
    if not parts:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in parts.groups())
    try:
        return datetime(year, month, day, hour, minute, second).isoformat()
    except ValueError:
        return None
