"""What each player pressed, as (player, frame) arrays with values carried forward."""

from dataclasses import dataclass

import numpy as np

from backpost.arrays import Bools, Floats, Ints, short_repr
from backpost.match.actors import NOBODY, Rows
from backpost.match.attributes import Attribute
from backpost.match.drivers import Drivers

NEUTRAL = 128
FULL = 255
_REFRESH_COUNTER_VERSION = 11  # net version


@dataclass(frozen=True, eq=False, repr=False)
class Dodges:
    """Each dodge's torque, in the car's frame: x rolls it sideways, y flips it forwards."""

    player: Ints
    frame: Ints
    torque: Floats

    __repr__ = short_repr


@dataclass(frozen=True, eq=False, repr=False)
class Inputs:
    """Each player's controls, as (player, frame). `unrecorded` names those that are never sent."""

    throttle: Ints  # 0 is reverse, 128 neutral, 255 full
    steer: Ints  # 0 is left, 128 straight, 255 right
    throttle_sent: Bools  # keyframe repeats included, as the classic rules count them
    steer_sent: Bools
    handbrake: Bools
    boosting: Bools
    jumping: Bools
    double_jumping: Bools
    dodging: Bools
    ball_cam: Bools
    dodges: Dodges
    unrecorded: frozenset[str]  # those of the above that this file never sends, for anyone
    # The game gave the car its dodge back in the air. Replays before March 2026 do not say.
    dodge_refreshed: Bools | None = None

    __repr__ = short_repr


def read_inputs(drivers: Drivers, net_version: int) -> Inputs:
    actors = drivers.actors
    throttle, steer = actors.rows(Attribute.THROTTLE), actors.rows(Attribute.STEER)
    handbrake = actors.rows(Attribute.HANDBRAKE)
    boost, jump, double_jump, dodge = (
        drivers.component_rows(Attribute.COMPONENT_ACTIVE, component)
        for component in ("Boost", "Jump", "DoubleJump", "Dodge")
    )
    camera, camera_owner = _camera_rows(drivers)
    sources = {
        "throttle": throttle,
        "steer": steer,
        "handbrake": handbrake,
        "boosting": boost,
        "jumping": jump,
        "ball_cam": camera,
    }

    def switched_on(counter: Rows) -> Bools:
        return (drivers.held(counter, 0, np.uint8) & 1).view(np.bool_)  # odd means on

    return Inputs(
        throttle=drivers.held(throttle, NEUTRAL, np.uint8),
        steer=drivers.held(steer, NEUTRAL, np.uint8),
        throttle_sent=drivers.sent(throttle),
        steer_sent=drivers.sent(steer),
        handbrake=drivers.held(handbrake, 0, bool),
        boosting=switched_on(boost),
        jumping=switched_on(jump),
        double_jumping=switched_on(double_jump),
        dodging=switched_on(dodge),
        ball_cam=drivers.held_by_player(camera, camera_owner, 0, bool),
        dodges=_dodges(drivers),
        unrecorded=frozenset(name for name, rows in sources.items() if not len(rows)),
        dodge_refreshed=_dodge_refreshes(drivers, net_version),
    )


def _camera_rows(drivers: Drivers) -> tuple[Rows, Ints]:
    actors = drivers.actors
    if len(rows := actors.rows(Attribute.BALL_CAM)):
        owner = drivers.player_of_life[actors.linked(Attribute.CAMERA_PLAYER)[rows.life]]
    else:
        rows = actors.rows(Attribute.PLAYER_BALL_CAM)
        owner = drivers.player_of_life[rows.life]
    # Cameras that cannot be tied to anyone are as good as unrecorded.
    owned = owner != NOBODY
    return rows.where(owned), owner[owned]


def _dodge_refreshes(drivers: Drivers, net_version: int) -> Bools | None:
    rows = drivers.actors.rows(Attribute.DODGE_REFRESHES).changes()
    if not len(rows) and net_version < _REFRESH_COUNTER_VERSION:
        return None
    return drivers.sent(rows.where(rows.value > 0))


def _dodges(drivers: Drivers) -> Dodges:
    rows = drivers.component_rows(Attribute.DODGE_TORQUE, "Dodge").changes()
    index, cell = drivers.cells(rows)
    player, frame = np.divmod(cell, max(drivers.shape[1], 1))
    return Dodges(player, frame, rows.values[index, :2].astype(np.float32))
