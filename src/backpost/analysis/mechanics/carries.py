"""Spells with the ball on top of a car, which dribbles and flicks begin with."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from backpost.analysis.mechanics.play import ON_FLOOR_UU, UP, Play
from backpost.arrays import differs_from_previous, length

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
    begins = differs_from_previous(player) | (np.diff(play.time_s[frame], prepend=0) > _BOUNCE_S)
    carries = []
    for start, stop in pairwise([*np.flatnonzero(begins).tolist(), len(frame)]):
        if driven := frame[start:stop][on_floor[start:stop]].tolist():
            carries.append(Carry(player.item(start), driven[0], driven[-1], frame.item(stop - 1)))
    return carries
