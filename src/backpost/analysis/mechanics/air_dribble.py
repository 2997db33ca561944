"""Air dribble: one player keeps the ball up with touch after touch in a single flight."""

import numpy as np

from backpost.analysis.mechanics.play import COLLISION_RADIUS_UU, UP, Find, Play
from backpost.analysis.mechanics.surfaces import clearance

_APART_S = 1.5  # they are typically 0.9 s apart
_BOUNCE_UU = COLLISION_RADIUS_UU + 25  # an update seldom falls on the very moment of a bounce
_LEAST_TOUCHES = 3  # two are a set-up and a shot
_TOUCH_S = 0.25  # a long contact counts as a touch for each spell of this length
_LEAST_S = 1.0
_HIGH_UU = 400.0  # the ball at its highest: above where a flick is played


def find_air_dribbles(play: Play) -> list[Find]:
    contacts, time_s, ball = play.contacts, play.time_s, play.match.ball.position
    player, frame, last_frame = contacts.player, contacts.frame, contacts.last_frame
    # Whether each touch carries on from the one before it.
    carried_on = (player[1:] == player[:-1]) & (
        time_s[frame[1:]] - time_s[last_frame[:-1]] < _APART_S
    )
    carried_on &= play.last_grounded[player[1:], frame[1:]] < last_frame[:-1]
    bounces = np.cumsum(clearance(ball) < _BOUNCE_UU)
    carried_on &= bounces[frame[1:] - 1] <= bounces[last_frame[:-1]]
    # A contact that began on the floor or a wall counts from where the car left it.
    start = np.maximum(frame, play.last_grounded[player, last_frame] + 1)
    flying = start <= last_frame
    lasted_s = time_s[last_frame] - time_s[np.minimum(start, last_frame)]
    touches = flying * (1 + lasted_s // _TOUCH_S)
    dribbles = []
    run = np.cumsum(np.append(False, ~carried_on))[: len(frame)]
    for number in np.flatnonzero(np.bincount(run, touches) >= _LEAST_TOUCHES).tolist():
        own = run == number
        who, first, last = int(player[own][0]), int(start[own][0]), int(last_frame[own][-1])
        if time_s[last] - time_s[first] >= _LEAST_S and ball[first : last + 1, UP].max() > _HIGH_UU:
            dribbles.append(Find(who, first, last, play.landing(who, last)))
    return dribbles
