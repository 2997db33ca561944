"""Half flip: a backward dodge, cancelled and rolled over, which leaves the car facing about."""

import numpy as np

from backpost.analysis.mechanics.play import LOW_DODGE_UU, NOSE, ROOF, UP, Find, Play, finds
from backpost.arrays import dot, length

_BACKWARD_DEG = 130.0  # the stick, from straight ahead; many players pull it diagonally
_BEFORE_S = 0.1
_DONE_S = 0.9  # the dodge's 0.65 s, and the rest of the roll
_TURNED_DEG = 135.0  # a plain backflip ends facing the way that it began
_UPRIGHT = 0.7  # the roof's z: within 45 degrees of level
_ONWARD_UUPS = 300.0  # nose first; the dodge alone gives about 500


def find_half_flips(play: Play) -> list[Find]:
    dodges = play.dodges
    backward = (dodges.angle_deg >= _BACKWARD_DEG) & (dodges.height_uu < LOW_DODGE_UU)
    player, frame, time_s, *_ = dodges.where(backward)
    before, after = play.car(player, time_s - _BEFORE_S), play.car(player, time_s + _DONE_S)
    faced, faces = before.axes[:, NOSE, :UP], after.axes[:, NOSE, :UP]
    found = dot(faced, faces) < np.cos(np.radians(_TURNED_DEG)) * length(faced) * length(faces)
    found &= (before.axes[:, ROOF, UP] > _UPRIGHT) & (after.axes[:, ROOF, UP] > _UPRIGHT)
    found &= after.along_own_axes(after.velocity)[:, NOSE] > _ONWARD_UUPS
    flips = finds(player[found], frame[found], play.frames_at(time_s[found] + _DONE_S))
    # Hitting the ball can turn a car about as well.
    return [flip for flip in flips if not play.own_touches(flip.player, flip.frame, flip.end_frame)]
