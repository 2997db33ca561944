"""Looking for edits without a signature, by comparing a replay's parts with each other.

An alarm accuses someone, so any difference that an honest file is known to have is a note.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from backpost.decode.container import read_body
from backpost.decode.cursor import MalformedError
from backpost.jsonable import to_plain
from backpost.match.accounts import HeaderPlayer
from backpost.match.claims import StreamClaims, StreamPlayer
from backpost.match.model import claims_of
from backpost.match.teams import TEAMS, opponent
from backpost.replay import Replay, Source, container_of, load

# From this minor version (mid 2020) the stream reliably holds the end of the match.
_EXACT_FROM_VERSION = 29
_LAST_FRAMES = 15  # a goal this near the end may be missing from its scorer's figures
_MARK_LEAD_FRAMES = 200  # a goal's tick mark is set a second or two before it
_ONE_GOAL = {"score": 250, "goals": 1, "assists": 1, "shots": 1, "saves": 0}
_LAST_TOUCH = {"score": 22}  # a touch and a clear, earned as the recording stopped
_CLOCK_OUT_S = 1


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
        self.exact = container_of(replay).header.minor_version >= _EXACT_FROM_VERSION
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
        header = self.header
        for what, stated, sent in (
            ("frame count", header.frame_count, stream.frame_count),
            ("match GUID", (header.guid or "").upper(), (stream.guid or "").upper()),
            ("start time", header.start_epoch, stream.start_epoch),
        ):
            if stated and sent and stated != sent:
                self.alarms.append(f"The {what} is {stated} in the header, {sent} in the frames.")

    def team_scores(self, stream: StreamClaims) -> None:
        extra = {team: self.header.score[team] - stream.score[team] for team in TEAMS}
        if not any(extra.values()):
            return
        last_goal_missing = sorted(extra.values()) == [0, 1] and (
            not self.exact or self.stopped_on_a_goal(stream)
        )
        stated, sent = ("{blue}-{orange}".format(**s) for s in (self.header.score, stream.score))
        text = f"The score is {stated} in the header, {sent} in the frames."
        if last_goal_missing:
            text += " A recording can stop on its last goal."
        self.report(text, alarm=not last_goal_missing)

    def winner(self, stream: StreamClaims) -> None:
        result, timeline = self.match.result, self.match.timeline
        if not (result.score and result.winner):
            return
        if result.score[result.winner] < max(result.score.values()):
            # Overtime's clock counts up, and its first goal ends the match.
            played_out = timeline.overtime[-1] or 0 <= timeline.clock_s[-1] <= _CLOCK_OUT_S
            last_live = len(timeline) - 1 - int(timeline.live[::-1].argmax())
            leaders = TEAMS.index(opponent(result.winner))
            walked_out = result.forfeit and not self.match.cars_on_field[leaders, last_live]
            gave_up = stream.forfeit or walked_out
            self.report(
                f"The header gives {result.winner} the win, although it scored fewer.",
                alarm=bool(played_out and not gave_up and timeline.regulation_s and self.exact),
            )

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
                    alarm=earned and self.exact and not self.match.first_frame,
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
                alarm=borrowed and self.exact and bool(row.name.strip("* ")),
            )
        if row.team and player.team and row.team != player.team:
            self.notes.append(f"{row.name} is listed for {row.team} but played for {player.team}.")

    def figures(self, row: HeaderPlayer, player: StreamPlayer, stream: StreamClaims) -> None:
        if player.scoreboard is None:
            return
        unreliable = not self.exact or player.is_ai or stream.wiped_at_the_end
        unreliable |= self.match.info.mode == "Knockout"
        late_goal = stream.last_goal_frame >= max(stream.frame_count - _LAST_FRAMES, 0)
        late_goal |= self.stopped_on_a_goal(stream)
        for name, stated in vars(row.scoreboard).items():
            sent = getattr(player.scoreboard, name)
            if stated is not None and stated != sent:
                most = _ONE_GOAL[name] if late_goal else _LAST_TOUCH.get(name, 0)
                forgotten = stated < sent and (player.rejoined or player.changed_team)
                self.report(
                    f"{row.name}'s {name}: {stated} in the header, {sent} in the frames.",
                    alarm=not (unreliable or forgotten or 0 < stated - sent <= most),
                )
