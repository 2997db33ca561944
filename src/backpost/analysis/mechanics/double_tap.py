"""Double tap: a player hits the ball off the far backboard and, still flying, hits it again."""

import numpy as np

from backpost.analysis.mechanics.play import COLLISION_RADIUS_UU, UP, Find, Play
from backpost.match.arena import GOAL_HALF_WIDTH_UU, GOAL_HEIGHT_UU, STANDARD

_TAKEOFF_S = 0.3  # the first touch may come just before the car leaves the floor or the wall
_APPROACH_UU = 400.0  # a ball that starts nearer to the backboard is being pushed along it
_BOUNCE_UU = COLLISION_RADIUS_UU + 45  # half a frame's travel for a fast ball
_BACKBOARD_HALF_WIDTH_UU = 2800.0  # where the corners begin
_BACKBOARD_FROM_UU = 400.0  # the ball's height, clear of the curve at the wall's foot
_REBOUND_S = 1.0  # from the bounce to the second touch


def find_double_taps(play: Play) -> list[Find]:
    contacts, time_s, match = play.contacts, play.time_s, play.match
    player, first, second = contacts.player[1:], contacts.last_frame[:-1], contacts.frame[1:]
    in_one_flight = (player == contacts.player[:-1]) & play.airborne_touch[1:]
    in_one_flight &= time_s[play.last_grounded[player, second]] < time_s[first] + _TAKEOFF_S
    taps = []
    for index in np.flatnonzero(in_one_flight).tolist():
        who, start, end = int(player[index]), int(first[index]), int(second[index])
        # The bounce and the second touch can share a frame.
        path = match.ball.position[start : end + 1]
        to_wall = STANDARD.half_length_uu - path[:, 1] * (1 - 2 * match.side[who])
        nearest = int(to_wall.argmin())
        across, height = abs(path[nearest, 0]), path[nearest, UP]
        lowest = GOAL_HEIGHT_UU if across < GOAL_HALF_WIDTH_UU else _BACKBOARD_FROM_UU
        if (
            to_wall[0] > _APPROACH_UU
            and to_wall[nearest] < _BOUNCE_UU
            and across < _BACKBOARD_HALF_WIDTH_UU
            and height > lowest
            and time_s[end] - time_s[start + nearest] <= _REBOUND_S
        ):
            taps.append(Find(who, start + nearest, end, play.landing(who, end)))
    return taps
