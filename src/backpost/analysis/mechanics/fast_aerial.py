"""Fast aerial: both jumps in quick succession, boosting with the nose up."""

import numpy as np

from backpost.analysis.mechanics.play import NOSE, ON_FLOOR_UU, UP, Find, Play

# The first jump can be held for 0.2 s. The rest allows for the fingers and for late updates.
_SINCE_FLOOR_S = 0.4
_CLIMB_AT_S = np.arange(-0.1, 0.41, 0.1)  # from the second jump
_BOOSTING_SHARE = 0.5
_NOSE_UP = 0.5  # the nose's z at its highest: 30 degrees
_HIGH_AFTER_S = 0.7
_HIGH_UU = 500.0  # two jumps with no boost peak just under this


def find_fast_aerials(play: Play) -> list[Find]:
    inputs = play.match.inputs
    player, frame = play.onsets(inputs.double_jumping)
    time_s = play.time_s[frame]
    climb_s = time_s[:, None] + _CLIMB_AT_S
    found = play.car(player, time_s - _SINCE_FLOOR_S).position[:, UP] < ON_FLOOR_UU
    found &= (
        inputs.boosting[player[:, None], play.frames_at(climb_s)].mean(axis=1) >= _BOOSTING_SHARE
    )
    found &= play.car(player[:, None], climb_s).axes[..., NOSE, UP].max(axis=1) > _NOSE_UP
    found &= play.car(player, time_s + _HIGH_AFTER_S).position[:, UP] > _HIGH_UU
    aerials = []
    high = play.frames_at(time_s + _HIGH_AFTER_S)
    for who, jumped, end in zip(
        *(part[found].tolist() for part in (player, frame, high)), strict=True
    ):
        takeoff = int(play.last_grounded[who, jumped])
        aerials.append(Find(who, takeoff, end, play.landing(who, end)))
    return aerials
