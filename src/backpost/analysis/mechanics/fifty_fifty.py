"""50/50s: opponents meet the ball together, and one side comes out ahead."""

from dataclasses import dataclass

import numpy as np

from backpost.analysis.mechanics.play import COLLISION_RADIUS_UU, Play
from backpost.analysis.view import Moment, attacker_of
from backpost.arrays import first_true, length, pick
from backpost.match.setups import OCTANE
from backpost.match.teams import Team

_TOGETHER_S = 0.2
# The replay names one team for each frame, so it hides one of two touches that share a frame.
# An opponent touched the ball too if, on their course, their hitbox was this near its surface.
_TOUCHING_UU = 15.0  # 96% of the touches that a replay does name come this near
_ARRIVING_AT_S = np.array([0, 1 / 30])  # after the touch
_WITHIN_REACH_UU = 400.0  # between centres at the touch, for a car to be looked at
_SAME_CONTEST_S = 0.5  # a ball that rattles between two cars is one 50/50
_SETTLE_S = 3.0  # the latest that the ball is judged, as for a kickoff
_WON_UU = 500.0  # towards the loser's goal


@dataclass(frozen=True)
class FiftyFifty(Moment):
    """Two opponents met the ball together. The winner's side moved it towards the other's goal."""

    end_frame: int  # when the ball was judged
    blue_player: str
    orange_player: str
    winner: Team | None  # None if the ball went sideways or nowhere
    kickoff: bool


def find_fifty_fifties(play: Play) -> tuple[FiftyFifty, ...]:
    match, time_s = play.match, play.time_s
    first_touches = [k.first_touch for k in match.timeline.kickoffs if k.first_touch is not None]
    kickoffs_s = time_s[first_touches].tolist()
    contests = []
    over_s = -np.inf
    for frame, *players in sorted(_seen_pairs(play) + _hidden_pairs(play)):
        now_s = time_s.item(frame)
        if now_s > over_s:
            blue, orange = sorted(players, key=match.side.__getitem__)
            end_frame, winner = _judge(play, frame)
            kickoff = any(abs(kickoff_s - now_s) < _SAME_CONTEST_S for kickoff_s in kickoffs_s)
            ids = match.players[blue].id, match.players[orange].id
            contests.append(FiftyFifty(*play.view.when(frame), end_frame, *ids, winner, kickoff))
        over_s = now_s + _SAME_CONTEST_S
    return tuple(contests)


def _seen_pairs(play: Play) -> list[list[int]]:
    """Return the frame and both players wherever opponents' touches follow closely."""
    contacts, side = play.contacts, play.match.side
    player, ended = contacts.player, contacts.last_frame[:-1]
    together = play.time_s[contacts.frame[1:]] - play.time_s[ended] <= _TOGETHER_S
    together &= side[player[1:]] != side[player[:-1]]
    pairs: list[list[int]] = np.stack([ended, player[:-1], player[1:]], axis=1)[together].tolist()
    return pairs


def _hidden_pairs(play: Play) -> list[list[int]]:
    """Return the frame and both players wherever an opponent was on the ball at a touch."""
    match, contacts = play.match, play.contacts
    frame, player = np.append(contacts.frame, contacts.last_frame), np.tile(contacts.player, 2)
    to_ball = pick(match.ball.position, frame) - match.car_positions_at(frame)
    near = length(to_ball) < _WITHIN_REACH_UU
    rival, touch = np.nonzero(near & (match.side[:, None] != match.side[player]))
    frame, player = frame[touch], player[touch]
    # Updates from after the collision would carry both bodies away from where they met.
    before, time_s = np.maximum(frame - 1, 0)[:, None], play.time_s[frame, None] + _ARRIVING_AT_S
    car = play.moved_on(match.cars, (rival[:, None], before), time_s)
    ball = play.moved_on(match.ball, (before,), time_s)
    offset = car.along_own_axes(ball.position - car.position)
    boxes = [setup.hitbox or OCTANE for setup in match.setups]
    centre = np.array([(box.ahead_uu, 0, box.above_uu) for box in boxes])[rival, None]
    size = np.array([(box.length_uu, box.width_uu, box.height_uu) for box in boxes])[rival, None]
    gap = length(np.maximum(np.abs(offset - centre) - size / 2, 0)) - COLLISION_RADIUS_UU
    touching = (gap < _TOUCHING_UU).any(axis=1)
    pairs: list[list[int]] = np.stack([frame, player, rival], axis=1)[touching].tolist()
    return pairs


def _judge(play: Play, frame: int) -> tuple[int, Team | None]:
    """Return the frame of the next touch, the goal or the time limit, and who was then ahead."""
    match, contacts, timeline = play.match, play.contacts, play.match.timeline
    now_s = play.time_s.item(frame)
    following = contacts.frame.searchsorted(timeline.frame_at(now_s + _SAME_CONTEST_S))
    end = min([timeline.frame_at(now_s + _SETTLE_S), *contacts.frame[following:][:1].tolist()])
    for goal in match.goals:
        if goal.frame is not None and frame <= goal.frame <= end:
            return goal.frame, goal.team
    if (played_on := first_true(~timeline.live[frame + 1 : end + 1])) is not None:
        end = frame + played_on
    moved = match.ball.position[end, 1] - match.ball.position[frame, 1]
    return end, attacker_of(moved) if abs(moved) > _WON_UU else None
