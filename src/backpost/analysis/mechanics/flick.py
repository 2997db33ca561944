"""Flick: a dodge that throws a carried ball."""

import numpy as np

from backpost.analysis.mechanics.carries import Carry, find_carries
from backpost.analysis.mechanics.play import NOSE, UP, Find, Play
from backpost.arrays import dot, length
from backpost.match.arena import GRAVITY_UUPS2

_CARRIED_S = 0.4  # before the dodge
_TURN_S = 0.5  # the ball may slide off the roof this long before the dodge, as the car turns
_BEFORE_S = 0.2  # the dodge's flag can trail its touch by this much
_THROW_S = 0.4  # the car's end or side has swung through the ball by then
_THROWN_UUPS = 450.0  # the change in the ball's velocity; a jump alone gives about 300
# In a reverse flick the car turns away from its path, and then dodges backwards.
_BACKWARD_DEG = 100.0
_TURNED_DEG = 45.0


def find_flicks(play: Play) -> list[Find]:
    dodges, flicks = play.dodges, []
    for carry in find_carries(play):
        began_s, ended_s = play.time_s[carry.frame], play.time_s[carry.end_frame]
        during = (dodges.time_s >= began_s + _CARRIED_S) & (dodges.time_s <= ended_s + _TURN_S)
        for dodge in np.flatnonzero(during & (dodges.player == carry.player)).tolist():
            if flick := _flick(play, carry, int(dodges.frame[dodge]), dodges.angle_deg[dodge]):
                flicks.append(flick)
    return flicks


def _flick(play: Play, carry: Carry, frame: int, angle_deg: float) -> Find | None:
    match, time_s = play.match, play.time_s
    before, limit = play.frames_at(time_s[frame] + np.array([-_BEFORE_S, _THROW_S])).tolist()
    touches = play.touches_during(before, limit)
    players = play.contacts.player[touches]
    own = players == carry.player
    if not own.any() or not own[0]:
        return None
    # Whoever blocks it afterwards, the throw is the carrier's own first run of touches.
    last = len(own) - 1 if own.all() else int(own.argmin()) - 1
    thrown = min(int(play.contacts.last_frame[touches][last]), limit)
    change = match.ball.velocity[thrown] - match.ball.velocity[before]
    change[UP] += GRAVITY_UUPS2 * (time_s[thrown] - time_s[before])
    if not length(change) >= _THROWN_UUPS:
        return None
    nose = play.car(np.array([carry.player]), time_s[[frame]]).axes[0, NOSE, :UP]
    path = match.cars.velocity[carry.player, carry.last_floor_frame, :UP]
    turned = dot(nose, path) < np.cos(np.radians(_TURNED_DEG)) * length(nose) * length(path)
    detail = "reverse" if turned and angle_deg > _BACKWARD_DEG else None
    return Find(carry.player, frame, max(thrown, frame), max(thrown, frame), detail)
