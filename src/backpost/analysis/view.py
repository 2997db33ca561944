"""A Match as one convention counts it, with the arrays that several analyses need."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from backpost.analysis.conventions import Convention
from backpost.arrays import Bools, Floats, Ints, dot
from backpost.match.model import Match
from backpost.match.teams import Team
from backpost.match.timeline import NO_CLOCK, Timeline

NOMINAL_FPS = 30  # the rate that turns the published frame counts into seconds
KPH_PER_UUPS = 0.036  # one uu is a centimetre
_USUAL_RESTING_UU = 17.0  # an Octane's
_HIGHEST_RESTING_UU = 26.0  # cars in real replays rest at 15 to 23
_RESTING_SAMPLE_FRAMES = 8  # a car stays on the floor for longer, so no more need be read

PerPlayer = list[float | None]  # one for each player
Point = tuple[float, float, float]
MomentFields = tuple[int, float, int | None, bool]


@dataclass(frozen=True)
class Moment:
    """When something happened. `time_s` counts from the match's first frame."""

    frame: int | None
    time_s: float | None
    clock_s: int | None
    overtime: bool | None


def rounded(value: float | None, digits: int = 2) -> float | None:
    """Return a plain rounded number, or None for a value that is unknown or not finite."""
    if value is None or not math.isfinite(value):
        return None
    scale: int = 10**digits
    return round(float(value) * scale) / scale


def ratio(part: float, whole: float, scale: float = 1.0) -> float | None:
    """Return `scale * part / whole`, rounded, or None if the whole is empty."""
    return rounded(scale * part / whole) if whole > 0 else None


def point(vector: Floats) -> Point | None:
    """Return a position in whole uu, or None if it is unknown."""
    x, y, z = vector.tolist()
    return (round(x, 0), round(y, 0), round(z, 0)) if math.isfinite(x + y + z) else None


def points(vectors: Floats) -> list[Point | None]:
    """Return what `point` would for each row."""
    rows = vectors.round().tolist()
    return [(x, y, z) if math.isfinite(x + y + z) else None for x, y, z in rows]


def moment_at(timeline: Timeline, frame: int) -> Moment:
    return Moment(*_moment_fields(timeline, frame))


def _moment_fields(timeline: Timeline, frame: int) -> MomentFields:
    time_s = round(timeline.time_s.item(frame) * 100) / 100
    return frame, time_s, timeline.clock_at(frame), timeline.overtime.item(frame)


def clock_text(clock_s: int | None, overtime: bool | None) -> str:
    """Return the clock as the game shows it: 3:07, or +0:42 in overtime."""
    if clock_s is None:
        return "-"
    return f"{'+' if overtime else ''}{clock_s // 60}:{clock_s % 60:02d}"


def attack_sign(team: Team) -> int:
    """Return the sign of y at the goal that the team attacks."""
    return 1 if team == "blue" else -1


def attacker_of(y: float) -> Team:
    """Return the team that attacks the goal on this side of the halfway line."""
    return "orange" if y < 0 else "blue"


class View:
    """A match seen through one convention: which frames count, and how much each one weighs."""

    def __init__(self, match: Match, convention: Convention) -> None:
        self.match = match
        self.convention = convention
        timeline = match.timeline
        self.counted = (
            np.ones(len(timeline), bool) if convention.counts_dead_time else timeline.live
        )
        self.on_field = match.cars.present & self.counted
        self.frame_s = timeline.delta_s * self.counted
        self.seconds = self.on_field * timeline.delta_s
        self.seconds_played: list[float] = self.seconds.sum(axis=1, dtype=np.float64).tolist()
        self._ones = np.ones(len(timeline), np.float32)
        # The weights and the time axis of the published figures.
        self.weight, self.rule_time_s = self.seconds, timeline.time_s
        if convention.counts_frames:
            self.weight = self.on_field * np.float32(1 / NOMINAL_FPS)
            self.rule_time_s = np.arange(1, len(timeline) + 1) / NOMINAL_FPS

    @cached_property
    def attack(self) -> Floats:
        """(player, 1): the sign of y at the goal that each attacks."""
        return (1 - 2 * self.match.side[:, None]).astype(np.float32)

    @cached_property
    def upfield(self) -> Floats:
        """(player, frame): y, turned so that every player attacks +y."""
        return self.match.cars.position[..., 1] * self.attack

    @cached_property
    def to_ball(self) -> Floats:
        """(player, frame, xyz): the offset from each car to the ball."""
        return self.match.ball.position - self.match.cars.position

    @cached_property
    def flat_ball_distance(self) -> Floats:
        return np.sqrt(self._flat_squared)

    @cached_property
    def ball_distance(self) -> Floats:
        return np.sqrt(self._flat_squared + np.square(self.to_ball[..., 2]))

    @cached_property
    def _flat_squared(self) -> Floats:
        return dot(self.to_ball[..., :2], self.to_ball[..., :2])

    @cached_property
    def resting_height(self) -> Floats:
        """(player, 1): the height of each car's centre as it stands on the floor, in uu.

        That depends on the car's body, the arena and the year, so it is the commonest low height.
        """
        heights = self.match.cars.position[:, ::_RESTING_SAMPLE_FRAMES, 2]
        resting = np.full((len(heights), 1), _USUAL_RESTING_UU, np.float32)
        for player, own in enumerate(heights):
            low = own[(own > 0) & (own < _HIGHEST_RESTING_UU)]
            if len(low):
                resting[player] = np.bincount(low.round().astype(np.intp)).argmax()
        return resting

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The teammates who were ever on the field together."""
        side = self.match.side.tolist()
        return [
            (first, second)
            for first in range(len(side))
            for second in range(first + 1, len(side))
            if side[first] == side[second] and (self.on_field[first] & self.on_field[second]).any()
        ]

    def time_in(self, mask: Bools) -> PerPlayer:
        """Return the seconds for which `mask` held, or None for a player who never drove."""
        totals = np.vecdot(self.seconds, mask.astype(np.float32)).tolist()
        played = self.seconds_played
        return [total if some else None for total, some in zip(totals, played, strict=True)]

    def percent(self, mask: Bools, weight: Floats | None = None) -> PerPlayer:
        """Return the share of each player's time, or of `weight`, for which `mask` held."""
        weight = self.seconds if weight is None else weight
        parts, wholes = np.vecdot(mask.astype(np.float32), weight), np.vecdot(self._ones, weight)
        return _ratios(parts, wholes, 100)

    def mean(self, values: Floats, weight: Floats | None = None) -> PerPlayer:
        """Return each player's mean over the frames that know it. No value may be negative."""
        weight = (self.seconds if weight is None else weight) * (values >= 0)
        # A dot product is quicker, but its sixth digit depends on the processor, and would show.
        return _ratios((np.fmax(values, 0) * weight).sum(axis=-1), weight.sum(axis=-1), 1)

    def when(self, frame: int) -> MomentFields:
        """Return the fields of the `Moment` at this frame."""
        return _moment_fields(self.match.timeline, frame)

    def when_each(self, frames: Ints | list[int]) -> list[MomentFields]:
        """Return the fields of the `Moment` at each of these frames."""
        timeline = self.match.timeline
        columns = (
            np.asarray(frames).tolist(),
            timeline.time_s.take(frames).round(2).tolist(),
            [
                None if clock == NO_CLOCK else clock
                for clock in timeline.clock_s.take(frames).tolist()
            ],
            timeline.overtime.take(frames).tolist(),
        )
        return list(zip(*columns, strict=True))


def _ratios(parts: Floats, wholes: Floats, scale: float) -> PerPlayer:
    pairs = zip(parts.tolist(), wholes.tolist(), strict=True)
    return [ratio(part, whole, scale) for part, whole in pairs]
