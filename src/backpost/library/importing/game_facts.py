"""What a file says happened, which tells whether two files hold one game and whether they agree."""

import json
from dataclasses import dataclass
from typing import NamedTuple, Self

# Every copy takes its start from the server. No game is over and begun again this quickly.
_SAME_START_S = 30
_SAME_END_S = 5  # two recordings that are this close in length stopped together
_LAST_TOUCH_POINTS = 22  # a touch and a clear, which one recording may have and another miss
_LAST_PLAY_POINTS = 125  # as much for a shot or a save
_SAME_GOAL_S = 1  # a goal may fall either side of the clock's tick
# Without a start from the server, each recorder wrote its own wall clock, in its own zone.
_ZONE_STEP_S = 30 * 60
_CLOCK_ERROR_S = 120
_WIDEST_ZONES_S = 26 * 3600


FIGURES = ("score", "assists", "saves", "shots")  # of `ScoreboardRow.others`


class Goal(NamedTuple):
    team: str
    clock_s: int | None
    overtime: bool | None


class ScoreboardRow(NamedTuple):
    id: str
    name: str
    team: str
    goals: int | None
    others: list[int | None]

    @property
    def figures(self) -> dict[str, int | None]:
        return {"goals": self.goals, **dict(zip(FIGURES, self.others, strict=True))}


@dataclass(frozen=True)
class GameFacts:
    """What one file says of its game. It is stored as JSON in the `story` column of `copies`."""

    guid: str | None
    recording: str | None
    body: str  # the length and checksum of the recorded play, which no header edit changes
    likeness: str | None  # map, accounts and goals: the key of a match with no GUID
    epoch: int | None  # the start by the server's clock, in Unix seconds
    at: int  # the start that the report gives, in Unix seconds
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
    lines: list[ScoreboardRow]
    # Version 1 did not store the rest, and `refresh` supplies it.
    header_claims: list[str] | None = None  # what no frame bears out, as the report names it
    play: str | None = None  # who played and how everything moved, which no new GUID changes
    opening: str | None = None  # the stream's first bytes: equal for two saves of one recording
    file_hash: str | None = None  # as a sidecar gives it
    began_late: bool = False
    last_clock_s: int | None = None
    notes: int = 0  # the audit's
    stated_score: list[int] | None = None  # the header's, if it has an alarm but sound checksums

    @property
    def borne_out(self) -> bool:
        """Whether the frames themselves show who won."""
        doubts = {"score", "winner"}.intersection(self.header_claims or ())
        return self.complete and bool(self.winner) and not doubts

    @property
    def whole(self) -> bool:
        """Whether the copy tells of the game from its start to its end."""
        # Since headers have held the start time, they have also said if the game was undecided.
        ended = self.ended_early is False or (self.ended_early is None and bool(self.epoch))
        return ended and not self.began_late

    @property
    def saved_by_a_loser(self) -> bool:
        return any(row.name == self.recorded_by and row.team != self.winner for row in self.lines)

    def same_frames(self, other: "GameFacts") -> bool:
        mine, theirs = ((facts.body, facts.frames, facts.complete) for facts in (self, other))
        return mine == theirs

    def to_json(self) -> str:
        return json.dumps(vars(self), separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        goals = [Goal(*goal) for goal in stored.pop("goals")]
        lines = [ScoreboardRow(*line) for line in stored.pop("lines")]
        return cls(**stored, goals=goals, lines=lines)

    def is_fuller_than(self, other: "GameFacts") -> bool:
        """Return whether this copy holds more of the game than `other`, which agrees with it."""
        if self.complete != other.complete:
            whole, header = (self, other) if self.complete else (other, self)
            # A header alone seldom says that it is unfinished, so it must show that it went on.
            went_on = header.score != whole.score or header.frames > whole.frames
            ahead = bool(whole.ended_early) and went_on and not _stops_short(header, whole)
            return self.complete != ahead
        return self._extent() > other._extent()

    def _extent(self) -> tuple[float, ...]:
        ending = not self.ended_early, self.borne_out, self.whole
        return sum(self.score or ()), *ending, self.recorded_s, self.frames

    def score_text(self) -> str:
        return "no score" if self.score is None else f"{self.score[0]}-{self.score[1]}"


def same_game(first: GameFacts, second: GameFacts) -> bool:
    if first.body == second.body and first.frames:
        return True
    if first.play and first.play == second.play:
        return True
    if first.guid and first.guid == second.guid:
        return not _two_games(first, second)
    if first.guid and second.guid:
        # The same people cannot score the same goals in two games at once.
        together = first.epoch and second.epoch and not _starts_differ(first, second)
        return bool(together and first.likeness and first.likeness == second.likeness)
    if _starts_differ(first, second):
        return False
    if first.recording and first.recording == second.recording:
        return True
    return bool(first.likeness) and first.likeness == second.likeness and _clocks_fit(first, second)


def _two_games(first: GameFacts, second: GameFacts) -> bool:
    """A lobby keeps its GUID through a restart, so a GUID alone does not make one game."""
    shared = sum(any(_same_goal(a, b) for b in second.goals) for a in first.goals)
    if shared and shared == len(first.goals) == len(second.goals):
        return False  # the same play under another date must not count twice
    if _starts_differ(first, second):
        return True
    if not (first.complete and second.complete) or not _result_differs(first, second):
        return False
    if first.restarted != second.restarted:
        return True
    undated = first.epoch is None or second.epoch is None
    return undated and not shared and first.recording != second.recording


def _same_goal(first: Goal, second: Goal) -> bool:
    if first.clock_s is None or second.clock_s is None:
        return False
    close = abs(first.clock_s - second.clock_s) <= _SAME_GOAL_S
    return close and (first.team, first.overtime) == (second.team, second.overtime)


def _starts_differ(first: GameFacts, second: GameFacts) -> bool:
    return bool(first.epoch and second.epoch and abs(first.epoch - second.epoch) > _SAME_START_S)


def _clocks_fit(first: GameFacts, second: GameFacts) -> bool:
    if (first.epoch and second.epoch) or first.at == second.at:
        return True
    apart_s = abs(first.at - second.at)
    by_zone = (apart_s + _CLOCK_ERROR_S) % _ZONE_STEP_S <= 2 * _CLOCK_ERROR_S
    return first.recorded_by != second.recorded_by and by_zone and apart_s <= _WIDEST_ZONES_S


def disagreement(copy: GameFacts, counted: GameFacts) -> str | None:
    """Say how a copy contradicts the one that counts, if it does. Knowing less does not."""
    if bool(copy.stated_score) != bool(counted.stated_score) and not _result_differs(copy, counted):
        return _header_difference(copy, counted)
    if copy.body == counted.body and copy.frames != counted.frames and _both_read(copy, counted):
        return None  # one header only counts fewer of the same frames
    if _result_differs(copy, counted):
        if copy.score != counted.score:
            return f"it ends {copy.score_text()}, not {counted.score_text()}"
        return f"its winner is {copy.winner}, not {counted.winner}"
    same_play = copy.body == counted.body
    if _starts_differ(copy, counted) or (same_play and copy.at != counted.at):
        return "it gives another date"
    here, there = _players_only_in(copy, counted), _players_only_in(counted, copy)
    if here and there:
        if here == there:
            return f"it has {here} on another account or team"
        return f"it has {here} in place of {there}"
    if _both_read(copy, counted) and ((here and counted.whole) or (there and copy.whole)):
        return f"it has {here} as well" if here else f"it lacks {there}"
    if name := _other_scoreboard(copy, counted):
        return f"it has another scoreboard for {name}"
    return None


def _header_difference(copy: GameFacts, counted: GameFacts) -> str:
    """Say how two copies differ if their frames agree, but one's header has raised an alarm."""
    here, there = (facts.stated_score or facts.score for facts in (copy, counted))
    if here and there and here != there:
        return "by its header it ends {}-{}, not {}-{}".format(*here, *there)
    return "its header tells of the same game differently"


def _both_read(first: GameFacts, second: GameFacts) -> bool:
    return first.complete and second.complete


def _other_scoreboard(first: GameFacts, second: GameFacts) -> str | None:
    """Name a player whose figures in the two copies cannot both be true."""
    if first.complete != second.complete:
        return None  # a header forgets what the frames keep, and never counts against them
    known = {line.id: line for line in second.lines}
    for line in first.lines:
        twin = known.get(line.id, line)
        if _exceeds(line, twin, first, second) or _exceeds(twin, line, second, first):
            return line.name
    return None


def _exceeds(line: ScoreboardRow, twin: ScoreboardRow, own: GameFacts, other: GameFacts) -> bool:
    """Return whether `own` gives a player more than `other` could have missed."""
    # Version 1 took the scoreboard from the header, which can be a last play ahead of the frames.
    alike = (own.header_claims is None) == (other.header_claims is None)
    together = own.score == other.score and abs(own.recorded_s - other.recorded_s) <= _SAME_END_S
    if alike and own.body == other.body:
        allowed = {}
    elif alike and other.whole:
        allowed = {"score": _LAST_TOUCH_POINTS}
    elif other.whole or (together and not other.began_late):
        allowed = {"score": _LAST_PLAY_POINTS, "saves": 1, "shots": 1}
    else:
        return False
    return any(
        mine - theirs > allowed.get(name, 0)
        for name, mine in line.figures.items()
        if mine is not None and (theirs := twin.figures[name]) is not None
    )


def _result_differs(first: GameFacts, second: GameFacts) -> bool:
    if first.score is None or second.score is None:
        return False
    if first.body != second.body and (_stops_short(first, second) or _stops_short(second, first)):
        return False
    winners = {first.winner, second.winner} - {None}
    return first.score != second.score or len(winners) > 1


def _stops_short(part: GameFacts, whole: GameFacts) -> bool:
    """Return whether `part` could have been saved before `whole` was over."""
    may_be_cut = part.ended_early is None and (part.complete or not part.whole)
    cut = part.ended_early or (may_be_cut and part.frames < whole.frames)
    behind = all(a <= b for a, b in zip(part.score or (), whole.score or (), strict=True))
    return bool(cut) and behind


def _players_only_in(first: GameFacts, second: GameFacts) -> str:
    """Name the people who are in `first` but not in `second`."""
    people = [line for line in first.lines if not line.id.startswith("ai:")]
    if first.complete and second.complete:
        known = {(line.id, line.team) for line in second.lines}
        strangers = [line for line in people if (line.id, line.team) not in known]
    else:
        # A header may lack an account, or give a later name or team than the frames do.
        words = {word for line in second.lines for word in (line.id, line.name)}
        strangers = [line for line in people if not words & {line.id, line.name}]
    return ", ".join(sorted(line.name for line in strangers))
