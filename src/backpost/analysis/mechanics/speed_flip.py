"""Speed flip: a diagonal dodge whose forward flip is cancelled, so that the car only rolls."""

import numpy as np

from backpost.analysis.mechanics.play import (
    LOW_DODGE_UU,
    NOSE,
    ROOF,
    SIDE,
    UP,
    Find,
    Play,
    finds,
)

_ANGLE_DEG = (10.0, 65.0)  # off straight ahead: less is a front flip, and more a side flip
_FORWARD_UUPS = 500.0  # about what the dodge itself adds
_UPRIGHT = 0.7  # the roof's z just before: within 45 degrees of level
_BEFORE_S = 0.1
# The game spins a dodging car at its top rate for 0.65 s. A cancel has taken hold by 0.25 s.
_DODGE_S = 0.65
_TOP_SPIN_RADPS = 5.5
_CANCELLED_AT_S = np.arange(0.25, 0.56, 0.05)
_PITCH_LEFT = 0.4  # of the pitch rate that the same dodge has when it is not cancelled
_RESUMED = 0.8  # the same share at the end, if the stick was let go and the flip went on
_ROLL_RADPS = 4.0


def find_speed_flips(play: Play) -> list[Find]:
    dodges = play.dodges
    diagonal = (dodges.angle_deg >= _ANGLE_DEG[0]) & (dodges.angle_deg <= _ANGLE_DEG[1])
    player, frame, time_s, angle_deg, _ = dodges.where(diagonal & (dodges.height_uu < LOW_DODGE_UU))
    before = play.car(player, time_s - _BEFORE_S)
    found = before.axes[:, ROOF, UP] > _UPRIGHT
    found &= before.along_own_axes(play.car(player, time_s).velocity)[:, NOSE] > _FORWARD_UUPS
    spin = play.car(player[:, None], time_s[:, None] + _CANCELLED_AT_S).own_spin
    uncancelled = _TOP_SPIN_RADPS * np.cos(np.radians(angle_deg))
    found &= spin[..., SIDE].mean(axis=1) < _PITCH_LEFT * uncancelled
    found &= spin[:, -1, SIDE] < _RESUMED * uncancelled
    found &= np.abs(spin[..., NOSE]).mean(axis=1) > _ROLL_RADPS
    return finds(player[found], frame[found], play.frames_at(time_s[found] + _DODGE_S))
