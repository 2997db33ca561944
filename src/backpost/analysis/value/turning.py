"""The few moments at which a match turned: those that moved the chance of winning most."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from backpost.analysis.possession import Touch
from backpost.analysis.value.labels import SAMPLE_S, next_goals
from backpost.analysis.view import Moment, View
from backpost.arrays import Floats, Ints
from backpost.match.teams import TEAMS, Team, opponent

_MOST_TURNS = 5
_LEAST_SWING = 0.1  # in the chance of winning
_BUILD_UP_S = 5.0  # as far ahead as the model sees, so before this a goal is not yet priced in
_BIG_CHANCE = 0.5  # a threat at which a goal is more likely than not
_GONE_WITHIN_S = 3.0


@dataclass(frozen=True)
class TurningPoint(Moment):
    """A goal, or a big chance that came to nothing, which moved the chance of winning.

    The moment is that of the goal, of the save, or of the missed chance at its best.
    """

    kind: Literal["goal", "save", "miss"]
    team: Team  # the one that it favoured, and so for a miss the defenders
    player: str | None  # the scorer, the saver, or the attacker whose touch had the best chance
    start_frame: int  # where to start watching
    blue_wins_before: float
    blue_wins_after: float

    @property
    def swing(self) -> float:
        """How far the chance of winning moved towards `team`."""
        change = self.blue_wins_after - self.blue_wins_before
        return change if self.team == "blue" else -change


class Curve(NamedTuple):
    """The samples of a match."""

    frames: Ints
    threat: Floats  # (team, sample)
    blue_wins: Floats


def find_turning_points(
    view: View, curve: Curve, wins_after_goals: Floats, touches: tuple[Touch, ...]
) -> tuple[TurningPoint, ...]:
    """Return the largest swings, in order of time."""
    found = [*_goals(view, curve, wins_after_goals), *_lost_chances(view, curve, touches)]
    found = sorted((turn for turn in found if turn.swing >= _LEAST_SWING), key=lambda t: -t.swing)
    return tuple(sorted(found[:_MOST_TURNS], key=lambda turn: turn.frame or 0))


def _build_up(view: View, curve: Curve, frame: int) -> int:
    """Return the sample a few seconds before a frame, or the first of its rally."""
    timeline = view.match.timeline
    earlier = timeline.frame_at(timeline.time_s[frame] - _BUILD_UP_S)
    start = max(earlier, int(timeline.rally.searchsorted(timeline.rally[frame])))
    return min(int(curve.frames.searchsorted(start)), len(curve.frames) - 1)


def _goals(view: View, curve: Curve, wins_after: Floats) -> Iterator[TurningPoint]:
    match = view.match
    for goal, after in zip(match.goals, wins_after.tolist(), strict=True):
        start = _build_up(view, curve, goal.frame or 0)
        if goal.frame is not None and curve.frames[start] < goal.frame:
            yield TurningPoint(
                *view.when(goal.frame),
                kind="goal",
                team=goal.team,
                player=None if goal.scorer is None else match.players[goal.scorer].id,
                start_frame=int(curve.frames[start]),
                blue_wins_before=float(curve.blue_wins[start]),
                blue_wins_after=after,
            )


def _lost_chances(view: View, curve: Curve, touches: tuple[Touch, ...]) -> Iterator[TurningPoint]:
    """Yield each peak of a team's threat that no goal of theirs soon followed."""
    frames, rally = curve.frames, view.match.timeline.rally[curve.frames]
    scorer, wait_s = next_goals(view.match, frames)
    span = round(_GONE_WITHIN_S / SAMPLE_S)
    for side, attackers in enumerate(TEAMS):
        threat = np.where((scorer == side) & (wait_s <= 2 * _BUILD_UP_S), 0, curve.threat[side])
        while threat[peak := int(threat.argmax())] >= _BIG_CHANCE:
            threat[max(peak - 2 * span, 0) : peak + 2 * span] = 0
            stop = min(peak + span + 1, int(rally.searchsorted(rally[peak], side="right")))
            end = peak + int(curve.threat[side, peak:stop].argmin())
            start_frame = int(frames[_build_up(view, curve, frames[peak])])
            near = [touch for touch in touches if start_frame <= (touch.frame or 0) <= frames[end]]
            saves = [
                touch
                for touch in near
                if touch.outcome == "save" and touch.team != attackers
                if (touch.frame or 0) >= frames[peak]
            ]
            attacks = [touch for touch in near if touch.team == attackers]
            by = saves[0] if saves else max(attacks, key=lambda t: t.xg or 0, default=None)
            yield TurningPoint(
                *view.when(int((saves and saves[0].frame) or frames[peak])),
                kind="save" if saves else "miss",
                team=opponent(attackers),
                player=by.player if by else None,
                start_frame=start_frame,
                blue_wins_before=float(curve.blue_wins[peak]),
                blue_wins_after=float(curve.blue_wins[end]),
            )
