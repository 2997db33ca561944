"""Wall aerial: a car drives up a wall, flies from it, and touches the ball before it lands."""

import numpy as np

from backpost.analysis.mechanics.play import ROOF, UP, Find, Play
from backpost.analysis.mechanics.surfaces import clearance

_BEFORE_S = 0.15  # before takeoff, when the wheels are still on the wall
_ON_WALL_UU = 256.0  # the car's height: above the curve at the wall's foot
_UPRIGHT_WALL = 0.5  # the most that the roof points up or down
# The roof must point into the field, or the car only brushed the wall as it flew by.
_PROBE_UU = 100.0
_FACING_FIELD = 0.8
_WHEELS_DOWN_UU = 45.0
_FLIGHT_S = 0.3  # a touch sooner than this is played from the wall
_BOOST_S = 0.15  # with less, it is a jump off the wall and no flight
_OUT_UU = 200.0  # the car's distance from every surface at a touch


def find_wall_aerials(play: Play) -> list[Find]:
    contacts, time_s = play.contacts, play.time_s
    # A long contact can begin on the wall, or end on the floor, so both of its ends are tried.
    player = contacts.player.repeat(2)
    frame = np.stack([contacts.frame, contacts.last_frame], axis=1).ravel()
    takeoff = play.last_grounded[player, frame]
    flew = time_s[frame] - time_s[takeoff] >= _FLIGHT_S
    player, frame, takeoff = player[flew], frame[flew], takeoff[flew]
    car = play.car(player, time_s[takeoff] - _BEFORE_S)
    roof, off_wall = car.axes[:, ROOF], clearance(car.position)
    found = (car.position[:, UP] > _ON_WALL_UU) & (np.abs(roof[:, UP]) < _UPRIGHT_WALL)
    found &= np.abs(off_wall) < _WHEELS_DOWN_UU
    found &= clearance(car.position + _PROBE_UU * roof) - off_wall > _FACING_FIELD * _PROBE_UU
    found &= clearance(play.car(player, time_s[frame]).position) > _OUT_UU
    flights = zip(player[found].tolist(), takeoff[found].tolist(), strict=True)
    last_touches = dict(zip(flights, frame[found].tolist(), strict=True))
    boosting, delta_s = play.match.inputs.boosting, play.match.timeline.delta_s
    return [
        Find(who, left, last, play.landing(who, last))
        for (who, left), last in last_touches.items()
        if delta_s[left:last] @ boosting[who, left:last] >= _BOOST_S
    ]
