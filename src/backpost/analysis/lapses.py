"""The moments at which a player's habit let the opponents in, and the threat that each cost."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from backpost.analysis.attempts import ShotOrSave
from backpost.analysis.mechanics.fifty_fifty import FiftyFifty
from backpost.analysis.possession import Touch
from backpost.analysis.value.valuation import MatchValue
from backpost.analysis.view import Moment, View
from backpost.arrays import Bools, runs_by_row
from backpost.match.teams import TEAMS, opponent

LapseKind = Literal["empty_tank", "caught_upfield", "giveaway", "fifty_lost", "beaten_in_air"]

EMPTY_BOOST = 0.5  # shows as 0
COSTLY_GOALS = 0.2  # twice the spread of what an ordinary touch adds
HORIZON_S = 5.0  # as far ahead as the value model sees
_LEAST_SPELL_S = 3.0  # time enough to reach a pad, or to turn and head home
_AHEAD_UU = 500.0  # a car nearer the ball's line than this is still in the play
_GOAL_AREA_UU = 1700.0  # from the own goal line; a car here is defending wherever the ball is
_HEADING_HOME_UUPS = 700.0  # half of the speed that throttle alone reaches
_AERIAL_BOOST = 20.0  # with less, a high ball is not theirs to go for
_CONTESTABLE_UU = 1500.0  # along the ground, from a high ball
_LAST_DITCH_S = 1.0  # a touch this soon before a goal did not win the ball back


@dataclass(frozen=True)
class Lapse(Moment):
    """A slip by one player. For a spell, the moment is its most dangerous one."""

    kind: LapseKind
    player: str
    lasted_s: float | None  # how long a spell had gone on by then
    cost: float  # the rise in the opponents' threat, in goals
    goal_frame: int | None  # of the goal that followed


class _Slip(NamedTuple):
    """A lapse that has not been priced: the danger is looked for from `first` to `last`."""

    kind: LapseKind
    player: int
    first: int
    last: int
    spell_start: int | None = None


def find_lapses(
    view: View,
    value: MatchValue,
    touches: Sequence[Touch],
    shots: Sequence[ShotOrSave],
    contests: Sequence[FiftyFifty],
) -> tuple[Lapse, ...]:
    """Return every costly lapse, and each player's worst of each kind, in order of time."""
    dangers = [_Danger(view, value, side) for side in (0, 1)]
    sides = view.match.side.tolist()
    # Slips of one kind that led to the same danger are one lapse, so they are keyed by its frame.
    priced: dict[tuple[LapseKind, int], dict[int, tuple[float, _Slip]]] = defaultdict(dict)
    for slip in (*_spells(view), *_lost_balls(view, touches, shots, contests)):
        if found := dangers[sides[slip.player]].price(slip):
            cost, peak = found
            priced[slip.kind, slip.player].setdefault(peak, (cost, slip))
    lapses = []
    for own in priced.values():
        _, worst = max(own.values())
        for peak, (cost, slip) in own.items():
            if cost >= COSTLY_GOALS or slip is worst:
                lapses.append(_lapse(view, slip, cost, peak, dangers[sides[slip.player]].goals))
    return tuple(sorted(lapses, key=lambda lapse: lapse.frame or 0))


class _Danger:
    """The threat against one side, which is 1 at each goal that it conceded."""

    def __init__(self, view: View, value: MatchValue, side: int) -> None:
        self.goals = [g.frame for g in view.match.goals if g.frame and g.team != TEAMS[side]]
        self._frames = list(value.frames)
        self._threat = list(value.blue_scores if side else value.orange_scores)
        for goal in self.goals:
            at_goal = slice(bisect_left(self._frames, goal), bisect_right(self._frames, goal))
            self._frames[at_goal], self._threat[at_goal] = [goal], [1.0]
        self._time_s = view.match.timeline.time_s.take(self._frames).tolist()

    def price(self, slip: _Slip) -> tuple[float, int] | None:
        """Return how far the threat rose, and the frame of its peak."""
        first = bisect_left(self._frames, slip.first)
        stop = bisect_right(self._frames, slip.last)
        if stop <= first:
            return None
        peak = self._threat.index(max(self._threat[first:stop]), first)
        before = max(first - 1, 0)
        if slip.spell_start is not None:
            began = bisect_left(self._frames, slip.spell_start)
            before = max(bisect_left(self._time_s, self._time_s[peak] - HORIZON_S), began)
        return max(self._threat[peak] - self._threat[min(before, peak)], 0), self._frames[peak]


def _lapse(view: View, slip: _Slip, cost: float, peak: int, goals: list[int]) -> Lapse:
    time_s, start = view.match.timeline.time_s, slip.spell_start
    return Lapse(
        *view.when(slip.first if start is None else peak),
        kind=slip.kind,
        player=view.match.players[slip.player].id,
        lasted_s=None if start is None else round(time_s.item(peak) - time_s.item(start), 1),
        cost=round(cost, 3),
        goal_frame=peak if peak in goals else None,
    )


def _spells(view: View) -> Iterator[_Slip]:
    match, time_s = view.match, view.match.timeline.time_s
    playing = match.cars.present & match.timeline.live
    ahead = view.to_ball[..., 1] * view.attack < -_AHEAD_UU
    masks: dict[LapseKind, Bools] = {
        "empty_tank": match.boost.level < EMPTY_BOOST,
        "caught_upfield": ahead & (view.upfield > _GOAL_AREA_UU - match.arena.half_length_uu),
    }
    for kind, mask in masks.items():
        players, starts, stops = runs_by_row(mask & playing)
        firsts = time_s.searchsorted(time_s[starts] + _LEAST_SPELL_S)
        spells = np.array([players, starts, firsts, stops]).T[firsts < stops]
        # A spell that a goal ends stops on the goal's frame, so `stop` is looked at too.
        for player, start, first, stop in spells.tolist():
            if kind == "empty_tank" or not _is_rotating_out(view, player, start, first):
                yield _Slip(kind, player, first, stop, start)


def _is_rotating_out(view: View, player: int, start: int, end: int) -> bool:
    """Return whether a player headed home with a teammate further back, which is no fault."""
    upfield, match = view.upfield, view.match
    if upfield[player, start] - upfield[player, end] < _HEADING_HOME_UUPS * _LEAST_SPELL_S:
        return False
    mates = match.teammates(match.players[player].team)
    return any(upfield[mate, start] < upfield[player, start] for mate in mates)


def _lost_balls(
    view: View,
    touches: Sequence[Touch],
    shots: Sequence[ShotOrSave],
    contests: Sequence[FiftyFifty],
) -> Iterator[_Slip]:
    """Yield each ball that a player lost, up to when their team next touched it."""
    match, timeline = view.match, view.match.timeline
    index = {player.id: n for n, player in enumerate(match.players)}
    frames = {team: [t.frame or 0 for t in touches if t.team == team] for team in TEAMS}
    goals = [goal.frame for goal in match.goals if goal.frame is not None]
    time_s, rally = timeline.time_s, timeline.rally
    defenders = {team: match.teammates(opponent(team)) for team in TEAMS}

    def slip(kind: LapseKind, player: int, frame: int, loose_from: int) -> _Slip:
        own = frames[match.players[player].team]
        regained = own[bisect_left(own, loose_from) :][:1]
        horizon = int(time_s.searchsorted(time_s.item(frame) + HORIZON_S, "right")) - 1
        last = min([horizon, *regained])
        for goal in goals:
            if frame <= goal and time_s.item(goal) - time_s.item(last) <= _LAST_DITCH_S:
                return _Slip(kind, player, frame, goal)
        return _Slip(kind, player, frame, last)

    attempts = {(shot.frame, shot.player) for shot in shots}
    for before, touch in pairwise(touches):
        frame = touch.frame or 0
        # Neither a kickoff nor a shot that was saved is a giveaway.
        in_play = rally.item(before.frame or 0) == rally.item(frame)
        if touch.outcome == "turnover" and in_play and (frame, touch.player) not in attempts:
            yield slip("giveaway", index[touch.player], frame, frame + 1)
        if touch.aerial and before.player != touch.player and touch.outcome != "challenge":
            distance = view.flat_ball_distance[:, frame].tolist()
            if near := [p for p in defenders[touch.team] if distance[p] < _CONTESTABLE_UU]:
                nearest = min(near, key=distance.__getitem__)
                if match.boost.level[nearest, frame] >= _AERIAL_BOOST:
                    yield slip("beaten_in_air", nearest, frame, frame + 1)
    for contest in contests:
        if contest.winner and not contest.kickoff:
            loser = contest.orange_player if contest.winner == "blue" else contest.blue_player
            yield slip("fifty_lost", index[loser], contest.frame or 0, contest.end_frame)
