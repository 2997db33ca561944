"""What the header and the stream each say about the same things, kept apart for the audit."""

from dataclasses import dataclass

from backpost.match.accounts import Account, HeaderPlayer, Scoreboard
from backpost.match.goals import HeaderGoal
from backpost.match.teams import Team


@dataclass(frozen=True)
class StreamPlayer:
    """What the frames say about one player."""

    names: frozenset[str]
    account: Account
    is_ai: bool
    team: Team | None
    scoreboard: Scoreboard | None  # as last sent; None for a spectator
    header_row: HeaderPlayer | None  # paired by account or, failing that, by name
    rejoined: bool
    changed_team: bool


@dataclass(frozen=True)
class HeaderClaims:
    """What the header says about the match."""

    frame_count: int | None
    guid: str | None
    start_epoch: int | None
    score: dict[Team, int]
    winning_team: int | None
    players: tuple[HeaderPlayer, ...]
    goals: tuple[HeaderGoal, ...]  # frames count from the file's start, as all do here


@dataclass(frozen=True)
class StreamClaims:
    """What the frames say about the match."""

    frame_count: int
    guid: str | None
    start_epoch: int | None
    score: dict[Team, int]
    forfeit: bool
    last_goal_frame: int  # at which the score last rose; -1 if it never did
    wiped_at_the_end: bool  # as when the lobby moved on; `score` is then the one before
    players: tuple[StreamPlayer, ...]


@dataclass(frozen=True)
class Claims:
    """The header's and the frames' accounts of a match. `stream` is None without frames."""

    header: HeaderClaims
    stream: StreamClaims | None
