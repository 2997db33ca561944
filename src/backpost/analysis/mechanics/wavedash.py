"""Wavedash: a dodge just before landing, whose flip the floor stops and whose speed is kept."""

import numpy as np

from backpost.analysis.mechanics.play import ON_FLOOR_UU, ROOF, UP, Find, Play, finds

_DODGE_UU = 60.0  # from any higher, the car flips before its wheels land
_BEFORE_S = 0.15  # the dodge's flag can trail the dodge by an update
_RISING_UUPS = 100.0  # a jump leaves the floor at 292
# A free dodge has the car on its side or its back at these times.
_LANDED_AT_S = np.array([0.2, 0.3, 0.4])
_LEVEL = 0.9  # the roof's z


def find_wavedashes(play: Play) -> list[Find]:
    player, frame, time_s, *_ = play.dodges.where(play.dodges.height_uu < _DODGE_UU)
    after = play.car(player[:, None], time_s[:, None] + _LANDED_AT_S)
    found = (after.axes[..., ROOF, UP] > _LEVEL).all(axis=1)
    found &= after.position[..., UP].min(axis=1) < ON_FLOOR_UU
    found &= play.car(player, time_s - _BEFORE_S).velocity[:, UP] < _RISING_UUPS
    return finds(player[found], frame[found], play.frames_at(time_s[found] + _LANDED_AT_S[0]))
