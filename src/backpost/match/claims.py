"""What the header and the stream each say about the same things, read and kept apart."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from backpost.arrays import Ints
from backpost.decode.header import Header
from backpost.match.accounts import Account, HeaderPlayer, Scoreboard, header_players
from backpost.match.actors import OPENING_FRAMES, Actors
from backpost.match.attributes import COUNTERS, Attribute
from backpost.match.counters import Counters
from backpost.match.goals import HeaderGoal, header_goals
from backpost.match.roster import Roster
from backpost.match.teams import TEAMS, Team
from backpost.match.timeline import Phase, Timeline
from backpost.match.tracks import Track

_ALWAYS_NAMES_WINNER_FROM = "2501"  # BuildVersion begins with its year and month
# Every stream since late 2020 names this among its attributes, and no earlier one does.
_RECENT_ATTRIBUTE = "TAGame.GameEvent_TA:bIsBotMatch"
_LEVEL_MARK = ".TheWorld:"
_GOAL_STOPS_PLAY_S = 5.0  # within this long, even on a bad connection
_IN_THE_NET_UU = 5200.0  # a goal counts with the ball's centre at 5,214
_POINTS_IN_PLAY = 3  # this many rises of the score that stop nothing are no accident
_SCORE_LEAD_FRAMES = 60  # the score may arrive this long before the pause that follows a goal
# What a goal can earn as the recording stops, which reaches the header but not the frames.
LAST_GOAL = {"score": 250, "goals": 1, "assists": 1, "shots": 1, "saves": 1}


class StreamPlayer(NamedTuple):
    """What the frames say about one player."""

    names: frozenset[str]
    account: Account
    is_ai: bool
    team: Team | None
    scoreboard: Scoreboard | None  # as last sent; None for a spectator
    header_row: HeaderPlayer | None  # paired by account or, failing that, by name


class HeaderClaims(NamedTuple):
    """What the header says about the match."""

    frame_count: int | None
    guid: str | None
    start_epoch: int | None
    map_code: str | None
    score: dict[Team, int]
    winning_team: int | None  # -1 if the header says that the game was undecided
    forfeit: bool
    players: tuple[HeaderPlayer, ...]
    goals: tuple[HeaderGoal, ...]  # frames count from the file's start, as all do here


class StreamClaims(NamedTuple):
    """What the frames say about the match."""

    frame_count: int
    guid: str | None
    start_epoch: int | None
    recent: bool  # from a build of late 2020 or after, whose header and frames end together
    score: dict[Team, int]
    tells_score: bool  # false if a game patch has renamed the teams or their score
    by_points: bool  # play itself earns points, so a rise of the score need not be a goal
    forfeit: bool
    last_goal_frame: int  # at which the score last rose; -1 if it never did
    last_frame: int  # of the game, counted from its own first frame
    wiped_at_the_end: bool  # as when the lobby moved on; `score` is then the one before
    told_figures: frozenset[str]  # the fields of a Scoreboard that the stream can tell
    players: tuple[StreamPlayer, ...]
    scoreboards: tuple[Scoreboard, ...]  # in the order of `Match.players`


class Claims(NamedTuple):
    """The header's and the frames' accounts of a match. `stream` is None without frames."""

    header: HeaderClaims
    stream: StreamClaims | None


def header_score(header: Header) -> dict[Team, int]:
    """Return the score in the header. The game leaves out a team's score when it is zero."""
    return {team: header.get(f"Team{n}Score", int) or 0 for n, team in enumerate(TEAMS)}


def header_winning_team(header: Header) -> int | None:
    """Return the number of the team that the header names as the winner, or -1 for neither."""
    declared = header.get("WinningTeam", int)
    # A replay saved before the end has none of the closing properties, whatever its build.
    if declared is not None or header.get("TotalSecondsPlayed", float) is None:
        return declared
    build = header.get("BuildVersion", str) or ""
    recent = build[:4].isdigit() and build >= _ALWAYS_NAMES_WINNER_FROM
    # Team 0 is left out, like every zero.
    return 0 if recent or (header.get("bForfeit", bool) and build >= "2411") else None


def header_claims(header: Header) -> HeaderClaims:
    return HeaderClaims(
        frame_count=header.get("NumFrames", int),
        guid=header.get("MatchGUID", str),
        start_epoch=header.get("MatchStartEpoch", int),
        map_code=header.get("MapName", str) or None,
        score=header_score(header),
        winning_team=header_winning_team(header),
        forfeit=bool(header.get("bForfeit", bool)),
        players=tuple(header_players(header)),
        goals=tuple(header_goals(header)),
    )


def stream_map(actors: Actors, stated: str | None) -> str | None:
    """Return the map that the stream's pads belong to, in the header's spelling if it agrees."""
    levels = (name.partition(_LEVEL_MARK)[0] for name in actors.objects if _LEVEL_MARK in name)
    # The other levels hold only sound and scenery.
    maps = {level.lower(): level for level in levels if level.lower().endswith("_p")}
    return stated if not maps or (stated or "").lower() in maps else min(maps.values())


def stream_claims(
    stated: HeaderClaims,
    actors: Actors,
    roster: Roster,
    counters: Counters,
    scores: Ints,
    timeline: Timeline,
    ball: Track,
) -> StreamClaims:
    """Return what the frames say. The header only settles doubts about how they ended."""
    goals = scores.sum(axis=0)
    last = int(np.flatnonzero(goals)[-1]) if goals.any() else len(goals) - 1
    wiped = last < len(goals) - 1
    rises = np.flatnonzero(np.diff(goals) > 0) + 1
    score = dict(zip(TEAMS, scores[:, last].tolist(), strict=True))
    scored = any(board.goals for board in counters.closing)
    tells_score = _is_known(actors, Attribute.TEAM_SCORE) and bool(goals.any() or not scored)
    epoch = actors.last(Attribute.START_EPOCH)
    recent = bool(epoch) or _RECENT_ATTRIBUTE in actors.objects
    # A stream that never sends points, though some were earned, is from a patch that moved them.
    earned = any(row.scoreboard.score for row in stated.players)
    tells_figures = len(actors.rows(Attribute.SCORE)) > 0 or not earned
    boards = [_final_board(counters, index, wiped) for index in range(len(roster.members))]
    # In training a goal may not count, so the header must agree that this one did.
    if (team := _uncounted_goal(rises, timeline, ball)) and stated.score[team] == score[team] + 1:
        score[team] += 1
        tells_figures &= recent or not _header_adds_one_goal(roster, boards, team)
    return StreamClaims(
        frame_count=actors.first_frame + actors.frame_count,
        guid=actors.last(Attribute.GUID),
        start_epoch=epoch,
        recent=recent,
        score=score,
        tells_score=tells_score,
        by_points=_scores_by_points(rises, timeline),
        forfeit=any(actors.game_rows(Attribute.FORFEIT).last_by_life().values()),
        last_goal_frame=int(rises[-1]) + actors.first_frame if len(rises) else -1,
        last_frame=last,
        wiped_at_the_end=wiped,
        told_figures=frozenset(
            name
            for name, attribute in COUNTERS.items()
            if tells_figures and _is_known(actors, attribute)
        ),
        players=tuple(
            StreamPlayer(
                frozenset(member.names),
                member.account,
                member.is_ai,
                member.team,
                board,
                member.header_row,
            )
            for member, board in zip(
                [*roster.members, *roster.spectators],
                [*boards, *[None] * len(roster.spectators)],
                strict=True,
            )
            if member.lives
        ),
        scoreboards=tuple(boards),
    )


def _is_known(actors: Actors, attribute: Attribute) -> bool:
    """Return whether the stream's build has this attribute, which a game patch may rename."""
    return any(name in actors.objects for name in attribute.value)


def _uncounted_goal(rises: Ints, timeline: Timeline, ball: Track) -> Team | None:
    """Return the team that had just scored, if the recording stopped before the score was sent."""
    live = np.flatnonzero(timeline.live)
    if not len(live) or (len(rises) and rises[-1] >= live[-1] - _SCORE_LEAD_FRAMES):
        return None
    depth = float(ball.position[live[-1], 1])
    if timeline.phase[-1] == Phase.POST_GOAL or abs(depth) > _IN_THE_NET_UU:
        return "blue" if depth > 0 else "orange"
    return None


def _header_adds_one_goal(roster: Roster, boards: list[Scoreboard], team: Team) -> bool:
    """Return whether the header's scoreboard is ahead by no more than this team's last goal."""
    ahead: Counter[tuple[Team | None, str]] = Counter()
    for member, board in zip(roster.members, boards, strict=True):
        listed = member.header_row.scoreboard if member.header_row else board
        for name, stated in vars(listed).items():
            ahead[member.team, name] += max((stated or 0) - (getattr(board, name) or 0), 0)
    return all(by <= (LAST_GOAL[name] if side == team else 0) for (side, name), by in ahead.items())


def _scores_by_points(rises: Ints, timeline: Timeline) -> bool:
    """Return whether the score rises while play goes on, as it does for holding the ball."""
    if not timeline.has_phases:
        return False
    rises = rises[rises >= OPENING_FRAMES]
    later = timeline.time_s.searchsorted(timeline.time_s[rises] + _GOAL_STOPS_PLAY_S)
    stops = np.append(np.flatnonzero(~timeline.live), len(timeline))
    return int((stops[stops.searchsorted(rises)] > later).sum()) >= _POINTS_IN_PLAY


def _final_board(counters: Counters, player: int, wiped: bool) -> Scoreboard:
    """Return a player's last figures, or those before the lobby moved on and wiped them."""
    if not wiped:
        return counters.closing[player]
    return Scoreboard(
        *(
            getattr(counters.opening[player], name)
            + sum(c.amount for c in changes if c.player == player and c.amount > 0)
            for name, changes in counters.changes.items()
        )
    )
