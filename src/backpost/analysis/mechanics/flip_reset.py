"""Flip reset: the wheels touch the ball in the air, and the game gives the dodge back."""

import numpy as np

from backpost.analysis.mechanics.play import NOSE, ROOF, SIDE, Find, Play
from backpost.arrays import Bools, Ints, length

_SAME_CONTACT_S = 0.5  # the counter can rise twice in one contact
# Where the game counts resets, a rise is off the ball, and not off a car, if the ball is near.
_AROUND_RISE_S = np.arange(-0.2, 0.11, 0.05)
_NEAR_UU = 150.0  # between centres; the ball is 108 from a car that stands on it
_WHEELS_SIDE_UU = 30.0
# Elsewhere the ball must be squarely under the wheels, and press on the suspension.
_HIGH_UU = 300.0  # the car, so that its dodge was not simply given back by the floor
_PRESSED_UU = 104.0  # under the car's centre
_AHEAD_UU = (-25.0, 50.0)  # between the axles
_ASIDE_UU = 35.0  # between the wheels


def find_flip_resets(play: Play) -> list[Find]:
    refreshed = play.match.inputs.dodge_refreshed
    player, frame = _wheel_contacts(play) if refreshed is None else _counted(play, refreshed)
    is_new = np.ones(len(frame), bool)
    is_new[1:] = (np.diff(player) != 0) | (np.diff(play.time_s[frame]) > _SAME_CONTACT_S)
    return [
        Find(who, reset, reset, play.landing(who, reset))
        for who, reset in zip(player[is_new].tolist(), frame[is_new].tolist(), strict=True)
    ]


def _counted(play: Play, refreshed: Bools) -> tuple[Ints, Ints]:
    player, frame = play.onsets(refreshed)
    offset = play.ball_offset(player[:, None], play.time_s[frame, None] + _AROUND_RISE_S)
    off_ball = ((length(offset) < _NEAR_UU) & (offset[..., ROOF] < -_WHEELS_SIDE_UU)).any(axis=1)
    return player[off_ball], frame[off_ball]


def _wheel_contacts(play: Play) -> tuple[Ints, Ints]:
    """Return the players and the frames at which a flying car had its wheels on the ball."""
    player, frame, height_uu, offset = play.near_ball
    near = (height_uu > _HIGH_UU) & (length(offset) < _NEAR_UU)
    near &= play.last_grounded[player, frame] < frame
    player, frame = player[near], frame[near]
    offset = play.ball_offset(player, play.time_s[frame])
    under = (offset[:, ROOF] < -_WHEELS_SIDE_UU) & (offset[:, ROOF] > -_PRESSED_UU)
    under &= (offset[:, NOSE] > _AHEAD_UU[0]) & (offset[:, NOSE] < _AHEAD_UU[1])
    under &= np.abs(offset[:, SIDE]) < _ASIDE_UU
    return player[under], frame[under]
