"""What a file says happened, and from that: are two files one game, and do they agree?"""

import json
from dataclasses import dataclass
from typing import NamedTuple, Self

# Every copy takes its start from the server. No game is over and begun again this quickly.
_SAME_START_S = 30
_SAME_GOAL_S = 1  # a goal may fall either side of the clock's tick
# Without a start from the server, each recorder wrote its own wall clock, in its own zone.
_ZONE_STEP_S = 30 * 60
_CLOCK_ERROR_S = 120
_WIDEST_ZONES_S = 26 * 3600


class Goal(NamedTuple):
    team: str
    clock_s: int | None
    overtime: bool | None


class Line(NamedTuple):
    """A row of the scoreboard."""

    id: str
    name: str
    team: str
    goals: int | None
    others: list[int | None]


@dataclass(frozen=True)
class Story:
    guid: str | None
    recording: str | None
    body: str  # the length and checksum of the recorded play, which no header edit changes
    likeness: str | None  # map, accounts and goals: the key of a match with no GUID
    epoch: int | None
    at: int
    recorded_by: str | None
    complete: bool
    suspect: bool  # it has an audit alarm or a bad checksum
    recorded_s: float
    frames: int
    restarted: bool
    ended_early: bool | None
    score: list[int] | None
    winner: str | None
    goals: list[Goal]
    lines: list[Line]

    def to_json(self) -> str:
        return json.dumps(vars(self), separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        goals = [Goal(*goal) for goal in stored.pop("goals")]
        lines = [Line(*line) for line in stored.pop("lines")]
        return cls(**stored, goals=goals, lines=lines)

    def is_fuller_than(self, other: "Story") -> bool:
        """Of two copies that agree."""
        if self.complete != other.complete:
            whole, header = (self, other) if self.complete else (other, self)
            # A header alone seldom says that it is unfinished, so it must show that it went on.
            went_on = header.score != whole.score or header.frames > whole.frames
            ahead = bool(whole.ended_early) and went_on and not _stops_short(header, whole)
            return self.complete != ahead
        return self._reach() > other._reach()

    def _reach(self) -> tuple[int, bool, float, int]:
        return sum(self.score or ()), not self.ended_early, self.recorded_s, self.frames

    def spoken_score(self) -> str:
        return "no score" if self.score is None else f"{self.score[0]}-{self.score[1]}"


def same_game(one: Story, other: Story) -> bool:
    if one.body == other.body and one.frames:
        return True
    if one.guid and other.guid:
        return one.guid == other.guid and not _two_games(one, other)
    if _starts_differ(one, other):
        return False
    if one.recording and one.recording == other.recording:
        return True
    return bool(one.likeness) and one.likeness == other.likeness and _clocks_fit(one, other)


def _two_games(one: Story, other: Story) -> bool:
    """A lobby keeps its GUID through a restart, so a GUID alone does not make one game."""
    shared = sum(any(_same_goal(a, b) for b in other.goals) for a in one.goals)
    if shared and shared == len(one.goals) == len(other.goals):
        return False  # the same play under another date must not count twice
    if _starts_differ(one, other):
        return True
    if not (one.complete and other.complete) or not _result_differs(one, other):
        return False
    if one.restarted != other.restarted:
        return True
    undated = one.epoch is None or other.epoch is None
    return undated and not shared and one.recording != other.recording


def _same_goal(one: Goal, other: Goal) -> bool:
    if one.clock_s is None or other.clock_s is None:
        return False
    close = abs(one.clock_s - other.clock_s) <= _SAME_GOAL_S
    return close and (one.team, one.overtime) == (other.team, other.overtime)


def _starts_differ(one: Story, other: Story) -> bool:
    return bool(one.epoch and other.epoch and abs(one.epoch - other.epoch) > _SAME_START_S)


def _clocks_fit(one: Story, other: Story) -> bool:
    if (one.epoch and other.epoch) or one.at == other.at:
        return True
    apart_s = abs(one.at - other.at)
    by_zone = (apart_s + _CLOCK_ERROR_S) % _ZONE_STEP_S <= 2 * _CLOCK_ERROR_S
    return one.recorded_by != other.recorded_by and by_zone and apart_s <= _WIDEST_ZONES_S


def disagreement(copy: Story, counted: Story) -> str | None:
    """How a copy contradicts the one that counts. Knowing less is no contradiction."""
    if _result_differs(copy, counted):
        if copy.score != counted.score:
            return f"it ends {copy.spoken_score()}, not {counted.spoken_score()}"
        return f"its winner is {copy.winner}, not {counted.winner}"
    same_play = copy.body == counted.body
    if _starts_differ(copy, counted) or (same_play and copy.at != counted.at):
        return "it gives another date"
    if (here := _strangers(copy, counted)) and (there := _strangers(counted, copy)):
        if here == there:
            return f"it has {here} on another account or team"
        return f"it has {here} in place of {there}"
    whole = copy.ended_early is False and counted.ended_early is False
    if copy.complete == counted.complete and (same_play or whole):
        known = {line.id: line for line in counted.lines}
        for line in copy.lines:
            twin = known.get(line.id, line)
            # Two players' recordings may stop a shot or a touch apart.
            if line.goals != twin.goals or (same_play and line.others != twin.others):
                return f"it has another scoreboard for {line.name}"
    return None


def _result_differs(one: Story, other: Story) -> bool:
    if one.score is None or other.score is None:
        return False
    if one.body != other.body and (_stops_short(one, other) or _stops_short(other, one)):
        return False
    winners = {one.winner, other.winner} - {None}
    return one.score != other.score or len(winners) > 1


def _stops_short(part: Story, whole: Story) -> bool:
    """Whether `part` could have been saved before `whole` was over."""
    cut = part.ended_early or (part.ended_early is None and part.frames < whole.frames)
    behind = all(a <= b for a, b in zip(part.score or (), whole.score or (), strict=True))
    return bool(cut) and behind


def _strangers(one: Story, other: Story) -> str:
    """The people whom only `one` has."""
    people = [line for line in one.lines if not line.id.startswith("ai:")]
    if one.complete and other.complete:
        known = {(line.id, line.team) for line in other.lines}
        strangers = [line for line in people if (line.id, line.team) not in known]
    else:
        # A header may lack an account, or give a later name or team than the frames do.
        words = {word for line in other.lines for word in (line.id, line.name)}
        strangers = [line for line in people if not words & {line.id, line.name}]
    return ", ".join(sorted(line.name for line in strangers))
