"""Finding touches. The replay names only the team that last hit the ball."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from backpost.arrays import Bools, Floats, Ints, differs_from_previous, dot, length, pick
from backpost.match.arena import (
    BALL_RADIUS_UU,
    CEILING_UU,
    CORNER_UU,
    GOAL_HALF_WIDTH_UU,
    GOAL_HEIGHT_UU,
    GRAVITY_UUPS2,
)
from backpost.match.model import Match

_ALIGNED_COSINE = 0.6  # a bounce off the floor beside a car stays well under this
_POWER_UP_FLIGHT_S = 1.5
_WALL_UU = 150.0  # a car this near a wall or the ceiling is taken to be driving on it


class TouchSettings(NamedTuple):
    deflection_uups: float = 50.0  # away from free flight
    reach_uu: float = 220.0  # between centres: the ball's radius and a car's nose
    pushed_reach_uu: float = 270.0  # when it was knocked straight away from the car
    certain_reach_uu: float = 400.0  # when the game says that the other team has now hit it
    merge_s: float = 0.25  # one player's contacts closer than this are one touch
    aerial_uu: float = 300.0  # the car's height; above what one jump and a flip reach
    challenge_s: float = 0.5  # opponents' touches this close are a fifty-fifty, not a turnover


@dataclass(frozen=True, eq=False)
class Contacts:
    """The touches of a match as arrays, in order."""

    frame: Ints
    last_frame: Ints  # of the contacts merged into it
    player: Ints
    aerial: Bools
    aerial_uu: float

    def latest(self, match: Match, players: list[int], frame: int) -> int | None:
        """Return the index of the last touch by `players` up to `frame`, in the same rally."""
        last, index = int(self.frame.searchsorted(frame, side="right")) - 1, -1
        for player in players:
            own = self._by_player.get(player, [])
            if earlier := bisect_right(own, last):
                index = max(index, own[earlier - 1])
        rally = match.timeline.rally
        return index if index >= 0 and rally[self.frame[index]] == rally[frame] else None

    @cached_property
    def _by_player(self) -> dict[int, list[int]]:
        indices: dict[int, list[int]] = {}
        for index, player in enumerate(self.player.tolist()):
            indices.setdefault(player, []).append(index)
        return indices


class _Deflections(NamedTuple):
    """The frames at which something other than gravity moved the ball."""

    frame: Ints
    previous: Ints  # the ball's update before
    push: Floats
    team_changed: Bools


def find_contacts(match: Match, settings: TouchSettings) -> Contacts:
    """Return every touch of the ball. One player's contacts in quick succession are one touch."""
    deflections = _deflections(match, settings)
    found = [_by_cars(match, deflections, settings), _from_afar(match, deflections.frame)]
    frame, player = np.concatenate(found, axis=1)
    order = np.argsort(frame, kind="stable")
    frame, player = frame[order], player[order]

    begins = np.ones(len(frame), bool)
    begins[1:] = (np.diff(player) != 0) | (
        np.diff(match.timeline.time_s[frame]) >= settings.merge_s
    )
    first, player = frame[begins], player[begins]
    place = match.car_positions_at(first)[player, np.arange(len(first))]
    aerial = (place[:, 2] > settings.aerial_uu) & ~_on_a_wall(match, place)
    return Contacts(first, frame[np.roll(begins, -1)], player, aerial, settings.aerial_uu)


def scoring_touches(match: Match, contacts: Contacts) -> list[int | None]:
    """Return, for each goal, the index of the scoring team's last touch.

    A player who changed teams is followed on only one, so their goal for the other has no touch.
    """
    return [
        None
        if goal.frame is None
        or (goal.scorer is not None and match.players[goal.scorer].team != goal.team)
        else contacts.latest(match, match.teammates(goal.team), goal.frame)
        for goal in match.goals
    ]


def _by_cars(match: Match, deflections: _Deflections, settings: TouchSettings) -> Ints:
    """Return frames and players: the credited team's nearest car, where it is within reach."""
    frame, previous, push, team_changed = deflections
    if not len(frame) or not match.players:
        return np.empty((2, 0), np.intp)
    offset = pick(match.ball.position, frame) - match.car_positions_at(frame)
    earlier = pick(match.ball.position, previous) - match.car_positions_at(previous)
    distance = closest_approach(earlier, offset)
    credited = match.side[:, None] == match.ball_state.last_hit_team[frame]
    distance[~credited | np.isnan(distance)] = np.inf
    player, each = distance.argmin(axis=0), np.arange(len(frame))
    away = offset[player, each]
    pushed_away = dot(push, away) > _ALIGNED_COSINE * length(push) * length(away)
    reach = np.where(pushed_away, settings.pushed_reach_uu, settings.reach_uu)
    reach[team_changed] = settings.certain_reach_uu
    hit = distance[player, each] <= reach + BALL_RADIUS_UU * (match.ball_state.scale - 1)
    hit &= match.ball_state.carrier[frame] < 0
    return np.stack([frame[hit], player[hit]])


def _from_afar(match: Match, deflected: Ints) -> Ints:
    """Return the frames and players of pickups of the ball and power-ups, which are touches."""
    state, timeline = match.ball_state, match.timeline
    picked_up = differs_from_previous(state.carrier) & (state.carrier >= 0) & timeline.live
    found = [(frame, state.carrier[frame]) for frame in np.flatnonzero(picked_up)]
    for used, player in state.power_ups:
        until = timeline.frame_at(timeline.time_s[used] + _POWER_UP_FLIGHT_S)
        soon = deflected[deflected.searchsorted(used) : deflected.searchsorted(until, side="right")]
        found += [(f, player) for f in soon[state.last_hit_team[soon] == match.side[player]][:1]]
    return np.array(found, np.intp).reshape(-1, 2).T


def closest_approach(before: Floats, after: Floats) -> Floats:
    """Return the least length of an offset that moves steadily from `before` to `after`."""
    step = after - before
    along = np.clip(-dot(before, step) / np.maximum(dot(step, step), 1e-6), 0, 1)
    return np.fmin(length(before + step * along[..., None]), length(after))


def _deflections(match: Match, settings: TouchSettings) -> _Deflections:
    """Find where the ball left free flight, or the team that last hit it changed."""
    ball, timeline, hit_team = match.ball, match.timeline, match.ball_state.last_hit_team
    changed = np.zeros(len(timeline), bool)
    changed[1:] = (hit_team[1:] != hit_team[:-1]) & (hit_team[1:] >= 0)
    # A touch on the goal line shows on the frame that play stops.
    in_play = timeline.live.copy()
    in_play[1:] |= timeline.live[:-1]
    frame = np.flatnonzero(((ball.updated | changed) & in_play)[1:]) + 1
    previous = ball.last_update[frame - 1]
    elapsed_s = timeline.time_s[frame] - timeline.time_s[previous]
    push = pick(ball.velocity, frame) - pick(ball.velocity, previous)
    # A rolling ball does not fall, so anything from no fall to a free one is unremarkable.
    fall = GRAVITY_UUPS2 * match.ball_state.gravity_scale * elapsed_s
    push[:, 2] -= np.clip(push[:, 2], -fall, 0)
    keep = (length(push) > settings.deflection_uups) & timeline.live[frame] | changed[frame]
    frame = frame[keep]
    # A ball at rest sends nothing, and was where it lay until a moment ago.
    previous = np.where(ball.speed[previous[keep]] > 0, previous[keep], frame - 1)
    return _Deflections(frame, previous, push[keep], changed[frame])


def _on_a_wall(match: Match, place: Floats) -> Bools:
    x, y, z = np.abs(place).T
    arena = match.arena
    on_wall: Bools = (x > arena.half_width_uu - _WALL_UU) | (z > CEILING_UU - _WALL_UU)
    in_goal_mouth = (x < GOAL_HALF_WIDTH_UU) & (z < GOAL_HEIGHT_UU) & arena.has_goal_posts
    on_wall |= (np.abs(y - arena.half_length_uu) < _WALL_UU / 2) & ~in_goal_mouth
    if arena.shape == "standard":
        on_wall |= x + y > CORNER_UU - _WALL_UU * 2**0.5
    return on_wall
