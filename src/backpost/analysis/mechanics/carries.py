"""Spells with the ball on top of a car, which dribbles and flicks begin with."""

from typing import NamedTuple

import numpy as np

from backpost.analysis.mechanics.play import ON_FLOOR_UU, UP, Play
from backpost.arrays import length

_ACROSS_UU = 130.0  # between centres: further out, the ball falls off
_ABOVE_UU = (110.0, 220.0)  # from resting on a low roof to a small bounce on it
_JUMP_UU = 250.0  # one jump reaches no higher
_BOUNCE_S = 0.5  # a shorter gap does not end a carry


class Carry(NamedTuple):
    player: int
    frame: int
    last_floor_frame: int  # after this, the car has jumped with the ball
    end_frame: int


def find_carries(play: Play) -> list[Carry]:
    player, frame, height_uu, offset = play.near_ball
    on_top = (length(offset[:, :UP]) < _ACROSS_UU) & (height_uu < _JUMP_UU)
    on_top &= (offset[:, UP] > _ABOVE_UU[0]) & (offset[:, UP] < _ABOVE_UU[1])
    player, frame, on_floor = player[on_top], frame[on_top], height_uu[on_top] < ON_FLOOR_UU
    breaks = np.flatnonzero((np.diff(player) != 0) | (np.diff(play.time_s[frame]) > _BOUNCE_S)) + 1
    carries = []
    for spell in np.split(np.arange(len(frame)), breaks):
        if len(driven := frame[spell[on_floor[spell]]].tolist()):
            carries.append(
                Carry(int(player[spell[0]]), driven[0], driven[-1], int(frame[spell[-1]]))
            )
    return carries
