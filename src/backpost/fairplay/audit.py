"""Looking for edits without a signature, by comparing a replay's parts with each other.

An alarm accuses someone, so any difference that an honest file is known to have is a note. How
strict a check is follows from the frames, never from the header, which is the part in doubt.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from backpost.decode.container import read_body
from backpost.decode.cursor import MalformedError
from backpost.jsonable import to_plain
from backpost.match.accounts import HeaderPlayer
from backpost.match.claims import LAST_GOAL, StreamClaims, StreamPlayer
from backpost.match.model import claims_of
from backpost.match.result import leader, saved_at
from backpost.match.teams import TEAMS, opponent, team_numbered
from backpost.replay import Replay, Source, container_of, load

_LAST_FRAMES = 15  # a goal this near the end may be missing from its scorer's figures
_MARK_LEAD_FRAMES = 200  # a goal's tick mark is set a second or two before it
# What a player can earn as the recording stops, which reaches the header but not the frames.
_LAST_PLAY = {"score": 125, "goals": 0, "assists": 0, "shots": 1, "saves": 1}


@dataclass(frozen=True)
class Audit:
    """What `audit` found in one replay, as sentences.

    An alarm is a contradiction that honest files do not have. A note is a difference that some
    honest files do have.
    """

    file: str
    alarms: tuple[str, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return the result as `backpost audit --json` prints it."""
        return dict(to_plain(self))


def audit(replay: Replay | Source) -> Audit:
    """Check a replay for signs that its header was edited, and return an `Audit`.

    No signature is needed. Someone who also rewrote the frames would not be caught, so having no
    alarm is not proof that a file is genuine.

    Args:
        replay: A `Replay`, or the path or bytes of one.

    Raises:
        ReplayError: The file cannot be read as a replay.

    >>> backpost.audit("match.replay").alarms
    ()
    """
    checks = _Checks(replay if isinstance(replay, Replay) else load(replay))
    checks.container()
    checks.goal_list()
    if stream := claims_of(checks.match).stream:
        checks.identity(stream)
        checks.team_scores(stream)
        checks.winner(stream)
        checks.players(stream)
    else:
        checks.notes.append(
            f"The header was not checked against the frames. {checks.replay.stream_problem}"
        )
    return Audit(checks.replay.file, tuple(checks.alarms), tuple(checks.notes))


class _Checks:
    """The audit's checks. Each method adds what it finds to `alarms` or `notes`."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.match = replay.match
        self.header = claims_of(replay.match).header
        self.last_goal_mark = -1
        self.alarms: list[str] = []
        self.notes: list[str] = []

    def report(self, text: str, *, alarm: bool) -> None:
        (self.alarms if alarm else self.notes).append(text)

    def stopped_on_a_goal(self, stream: StreamClaims) -> bool:
        """Return whether the recording ended on a goal that the frames had not yet counted.

        The body's tick marks decide this, because the header is the part in doubt.
        """
        near_the_end = self.last_goal_mark >= max(stream.frame_count - _MARK_LEAD_FRAMES, 0)
        return near_the_end and stream.last_goal_frame < self.last_goal_mark

    def container(self) -> None:
        container, data = container_of(self.replay), self.replay.data
        for part, sound in (("header", container.header_crc_ok), ("body", container.body_crc_ok)):
            if not sound:
                self.alarms.append(f"The {part}'s checksum (CRC) is wrong: damage or an edit.")
        if extra := len(data) - container.body_end:
            self.notes.append(f"{extra:,} bytes follow the end of the replay.")
        try:
            body = read_body(data, container.body_start)
        except MalformedError as error:
            self.notes.append(f"The body's tick marks cannot be read ({error}).")
            return
        # Decoders stop at the header's count, so one that was lowered shows only here.
        if body.last_keyframe > (frames := self.header.frame_count or 0):
            self.alarms.append(
                f"The header counts {frames:,} frames, "
                f"but there is a keyframe at {body.last_keyframe:,}."
            )
        goal_marks = (mark.frame for mark in body.tick_marks if mark.kind.endswith("Goal"))
        self.last_goal_mark = max(goal_marks, default=-1)
        if self.last_goal_mark > frames >= body.last_keyframe:
            self.alarms.append(
                f"The header counts {frames:,} frames, "
                f"but a goal is marked at {self.last_goal_mark:,}."
            )
        marks = Counter(mark.kind for mark in body.tick_marks)
        for number, team in enumerate(TEAMS):
            listed = sum(goal.team == team for goal in self.header.goals)
            if listed != (marked := marks[f"Team{number}Goal"]):
                self.alarms.append(
                    f"Goals for {team}: the header lists {listed}, the timeline marks {marked}."
                )

    def goal_list(self) -> None:
        listed = Counter(goal.team for goal in self.header.goals)
        if any(listed[team] != self.header.score[team] for team in TEAMS):
            self.notes.append(
                f"The goal list adds up to {listed['blue']}-{listed['orange']}, not the score. "
                "Restarts, own goals, late recordings and points-based modes do that."
            )

    def identity(self, stream: StreamClaims) -> None:
        header, info = self.header, self.match.info
        for what, stated, sent in (
            ("frame count", header.frame_count, stream.frame_count),
            ("match GUID", (header.guid or "").upper(), (stream.guid or "").upper()),
            ("start time", header.start_epoch, stream.start_epoch),
        ):
            if stated and sent and stated != sent:
                self.alarms.append(f"The {what} is {stated} in the header, {sent} in the frames.")
        saved = saved_at(container_of(self.replay).header)
        if stream.start_epoch and not header.start_epoch:
            self.notes.append(
                f"The header has no start time, and its date is {saved or 'missing'}. "
                f"The match is dated by its frames: {info.started_at}."
            )
        if header.map_code != info.map_code:
            self.notes.append(
                f"The map is {header.map_code} in the header, {info.map_code} in the frames."
            )

    def team_scores(self, stream: StreamClaims) -> None:
        stated = self.header.score
        extra = {team: stated[team] - stream.score[team] for team in TEAMS}
        if not any(extra.values()) or not stream.tells_score:
            return
        ahead, one_more = leader(stream.score), sorted(extra.values()) == [0, 1]
        excuse = ""
        if stream.by_points and leader(stated) == ahead:
            excuse = " A recording can stop before its last points."
        elif stream.wiped_at_the_end and not any(stated.values()):
            excuse = " The lobby had moved on when it was saved."
        elif one_more and (
            self.stopped_on_a_goal(stream)
            or (not stream.recent and (ahead is None or extra[ahead]))
        ):
            excuse = " A recording can stop on its last goal."
        here, there = ("{blue}-{orange}".format(**score) for score in (stated, stream.score))
        self.report(
            f"The score is {here} in the header, {there} in the frames.{excuse}", alarm=not excuse
        )

    def winner(self, stream: StreamClaims) -> None:
        result, named = self.match.result, team_numbered(self.header.winning_team)
        if not result.score:
            return
        if named and named != result.winner:
            self.report(
                f"The header gives {named} the win, but the frames show that {result.winner} won.",
                alarm=not stream.wiped_at_the_end,
            )
        elif named and opponent(named) == leader(result.score):
            self.notes.append(f"The header gives {named} the win, although it scored fewer.")
        elif "winner" in result.header_claims and (named or result.forfeit):
            how = " by forfeit" if result.forfeit else ""
            self.notes.append(f"The frames do not show that {result.winner} won{how}.")

    def players(self, stream: StreamClaims) -> None:
        paired = {id(p.header_row): p for p in stream.players if p.header_row}
        for row in self.header.players:
            if player := paired.get(id(row)):
                self.account(row, player, stream)
                self.figures(row, player, stream)
            else:
                # Someone who joins as the match ends is listed, with nothing earned.
                earned = any(vars(row.scoreboard).values())
                self.report(
                    f"{row.name} is in the header but not in the frames.",
                    alarm=earned and stream.recent and not self.match.first_frame,
                )

    def account(self, row: HeaderPlayer, player: StreamPlayer, stream: StreamClaims) -> None:
        number = player.account.number
        if number and (others := row.numbers - {number}):
            self.alarms.append(
                f"{row.name}'s account is {min(others)} in the header, {number} in the frames."
            )
        if row.name not in player.names:
            borrowed = any(row.name in other.names for other in stream.players)
            self.report(
                f"{row.name} in the header is {' or '.join(sorted(player.names))} in the frames.",
                alarm=borrowed and stream.recent and bool(row.name.strip("* ")),
            )
        if row.team and player.team and row.team != player.team:
            self.notes.append(f"{row.name} is listed for {row.team} but played for {player.team}.")

    def figures(self, row: HeaderPlayer, player: StreamPlayer, stream: StreamClaims) -> None:
        if player.scoreboard is None:
            return
        unreliable = not stream.recent or player.is_ai or stream.wiped_at_the_end
        unreliable |= self.match.info.mode == "Knockout" or stream.by_points
        late_goal = stream.last_goal_frame >= max(stream.frame_count - _LAST_FRAMES, 0)
        late_goal |= self.stopped_on_a_goal(stream)
        allowed = LAST_GOAL if late_goal else _LAST_PLAY
        for name, stated in vars(row.scoreboard).items():
            sent = getattr(player.scoreboard, name)
            if name in stream.told_figures and stated is not None and stated != sent:
                # A lower figure helps nobody, and the game forgets some after a rejoin.
                self.report(
                    f"{row.name}'s {name}: {stated} in the header, {sent} in the frames.",
                    alarm=not unreliable and stated - sent > allowed[name],
                )
