"""Time: phases, the game clock, kickoffs and restarts."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from backpost.arrays import (
    Bools,
    Floats,
    Ints,
    differs_from_previous,
    first_true,
    length,
    runs,
    short_repr,
)
from backpost.match.actors import Actors
from backpost.match.attributes import Attribute
from backpost.match.limits import MAX_KICKOFFS, check_count, check_pace

STANDARD_LENGTH_S = 300
_LONGEST_FRAME_S = 5.0  # anything longer is a cut or damage, not play
_STRUCK_UUPS = 50.0  # sideways only: in Hoops and Dropshot the ball is thrown straight up
NO_CLOCK = -1
ENDLESS_CLOCK_S = 24 * 3600  # until 2017, unlimited time was a clock stopped at 9999 minutes
_UNTOUCHED_S = 4.8  # the game marks a ball as hit after five seconds, whether or not it was
_UPDATE_LAG_FRAMES = 5


class Phase(IntEnum):
    OTHER = 0
    COUNTDOWN = 1
    LIVE = 2
    POST_GOAL = 3


_PHASES = {"Countdown": Phase.COUNTDOWN, "Active": Phase.LIVE, "PostGoalScored": Phase.POST_GOAL}


@dataclass(frozen=True)
class Kickoff:
    """The stretch of live play that follows a countdown."""

    start: int
    first_touch: int | None
    end: int  # exclusive
    clock_start: int  # the first touch, or five seconds in if there has been none


@dataclass(frozen=True, eq=False, repr=False)
class Timeline:
    """The time, the game clock and the phase of play at each frame.

    Its length is the frame count. `time_s` runs from the first frame, with goal replays cut out.
    """

    time_s: Floats
    delta_s: Floats
    phase: Ints
    clock_s: Ints  # as the game shows it: down in regulation, up in overtime; -1 if never sent
    overtime: Bools
    regulation_s: int | None  # None when the clock counts up without limit
    kickoffs: tuple[Kickoff, ...]
    has_phases: bool  # without them, every frame is taken for live play

    __repr__ = short_repr

    def __len__(self) -> int:
        return len(self.time_s)

    @cached_property
    def live(self) -> Bools:
        """Whether play is live at each frame, rather than in a countdown or after a goal."""
        return np.equal(self.phase, Phase.LIVE.value)

    @cached_property
    def clock_running(self) -> Bools:
        """Whether the clock runs at each frame: in live play, except as a kickoff begins."""
        running = self.live.copy()
        for kickoff in self.kickoffs:
            running[kickoff.start : kickoff.clock_start] = False
        return running

    @cached_property
    def minute(self) -> Ints:
        """Each frame's minute by the game clock, from 0. Overtime's minutes follow regulation's."""
        if not (self.clock_s >= 0).any():
            return (np.cumsum(self.delta_s * self.clock_running) // 60).astype(np.intp)
        clock = np.maximum(self.clock_s, 0)
        if self.regulation_s is None:
            return clock // 60
        minutes = max(-(-self.regulation_s // 60), 1)
        in_regulation = np.clip((self.regulation_s - clock) // 60, 0, minutes - 1)
        minute: Ints = np.where(self.overtime, minutes + clock // 60, in_regulation)
        return minute

    @cached_property
    def rally(self) -> Ints:
        """A number for each frame, which rises by one at each kickoff."""
        edges = [0, *(kickoff.start for kickoff in self.kickoffs), len(self)]
        return np.arange(len(edges) - 1).repeat(np.diff(edges))

    def clock_at(self, frame: int) -> int | None:
        """Return the game clock at a frame, or None if the replay has no clock."""
        clock: int = self.clock_s.item(frame)
        return None if clock == NO_CLOCK else clock

    def frame_at(self, time_s: float) -> int:
        """Return the first frame at or after `time_s`, or the last frame if there is none."""
        return min(int(self.time_s.searchsorted(time_s)), len(self) - 1)


def read_timeline(actors: Actors, ball_velocity: Floats) -> Timeline:
    count = actors.frame_count
    delta = np.fmax(actors.frames[:, 1], 0).clip(0, _LONGEST_FRAME_S)
    time_s = np.cumsum(delta, dtype=np.float64)
    check_pace(time_s)
    ticks = actors.game_rows(Attribute.CLOCK)
    clock = ticks.held(count, ticks.value[0] if len(ticks) else NO_CLOCK)
    clock[clock > ENDLESS_CLOCK_S] = NO_CLOCK
    overtime = actors.game_rows(Attribute.OVERTIME).held(count, 0) != 0
    phase = _phases(actors, clock)
    return Timeline(
        time_s=time_s,
        delta_s=delta,
        phase=phase,
        clock_s=clock,
        overtime=overtime,
        regulation_s=_regulation_length(actors, clock[~overtime], phase),
        kickoffs=_kickoffs(actors, phase, time_s, ball_velocity),
        has_phases=any(len(actors.rows(a)) for a in (Attribute.STATE_NAME, Attribute.STATE_INDEX)),
    )


def last_restart(actors: Actors, scores: Ints, *, ended_goalless: bool) -> int:
    """Return the frame at which the file's last game begins: 0 unless the match was restarted."""
    count = actors.frame_count
    clock = actors.game_rows(Attribute.CLOCK).held(count, NO_CLOCK)
    goals = scores[0] + scores[1]
    wiped = (goals[1:] == 0) & (goals[:-1] > 0)
    # At 0-0 only the clock tells: it jumps back to where it began, a whole number of minutes.
    rewound = (goals[1:] == 0) & (clock[:-1] > 0) & (clock[1:] > clock[:-1] + 5)
    rewound &= (clock[1:] % 60 == 0) & (clock[1:] >= clock.max(initial=0))
    if not (wiped | rewound).any():
        return 0
    phase = _phases(actors, clock)
    live_frames = np.flatnonzero(phase == Phase.LIVE.value)
    last_tick = np.flatnonzero(np.abs(np.diff(clock)) == 1).max(initial=-1)
    for frame in (np.flatnonzero(wiped | rewound)[::-1] + 1).tolist():
        if ended_goalless and wiped[frame - 1]:
            return int(frame)
        # A reset on the way out of the lobby starts no game.
        if len(live_frames) and live_frames[0] < frame < live_frames[-1] and frame <= last_tick:
            return int(frame)
    return 0


def _phases(actors: Actors, clock: Ints) -> Ints:
    count = actors.frame_count
    if len(states := actors.game_rows(Attribute.STATE_NAME)):
        index = states.held(count, -1)
        named = {
            state: _PHASES.get(actors.names[state], Phase.OTHER)
            for state in set(states.value.tolist())
            if 0 <= state < len(actors.names)
        }
    elif len(states := actors.game_rows(Attribute.STATE_INDEX)):
        # Before April 2016 states are bare numbers that vary by game type. The clock runs in the
        # live one; the countdown is the next number and the pause after a goal the one before.
        index = states.held(count, -1)
        ticking = index[1:][np.abs(np.diff(clock)) == 1]
        values, counts = np.unique(ticking if len(ticking) else index, return_counts=True)
        live = int(values[counts.argmax()])
        named = {live + 1: Phase.COUNTDOWN, live: Phase.LIVE, live - 1: Phase.POST_GOAL}
    else:
        return np.full(count, Phase.LIVE, np.uint8)
    starts = np.flatnonzero(differs_from_previous(index))
    phases = np.array([named.get(state, Phase.OTHER) for state in index[starts].tolist()], np.uint8)
    return phases.repeat(np.diff(starts, append=count))


def _regulation_length(actors: Actors, clock: Ints, phase: Ints) -> int | None:
    steps = np.diff(clock)
    endless = actors.last(Attribute.UNLIMITED_TIME) or (clock == NO_CLOCK).all()
    if endless or (steps == 1).sum() > (steps == -1).sum():
        return None
    longest = int(clock.max(initial=0))
    joined_late = len(phase) and (phase[0] == Phase.LIVE or longest % 60 or not longest)
    return -(-max(longest, STANDARD_LENGTH_S) // 60) * 60 if joined_late else longest


def _kickoffs(
    actors: Actors, phase: Ints, time_s: Floats, ball_velocity: Floats
) -> tuple[Kickoff, ...]:
    hit = actors.game_rows(Attribute.BALL_HAS_BEEN_HIT).held(len(phase), 0) != 0
    # The flag is often still set from the last rally when a countdown ends.
    newly_hit = hit.copy()
    newly_hit[1:] &= ~hit[:-1]
    moving = length(ball_velocity[:, :2]) > _STRUCK_UUPS
    kickoffs = []
    starts, ends = runs(phase == Phase.LIVE.value)
    check_count(len(starts), MAX_KICKOFFS, "kickoffs")
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        # The earliest builds cut the countdown out along with the goal replay.
        if start and phase.item(start - 1) in (Phase.COUNTDOWN, Phase.POST_GOAL):
            flagged, moved = _first(newly_hit, start, end), _first(moving, start, end)
            touch = moved if flagged is None else flagged
            clock_start = end if touch is None else touch
            timed_out = flagged is not None and time_s[flagged] - time_s[start] > _UNTOUCHED_S
            if timed_out and (moved is None or moved > clock_start + _UPDATE_LAG_FRAMES):
                touch = moved
            kickoffs.append(Kickoff(start, touch, end, clock_start))
    return tuple(kickoffs)


def _first(mask: Bools, start: int, end: int) -> int | None:
    offset = first_true(mask[start:end])
    return None if offset is None else start + offset
