"""Each player's car and camera settings."""

import math
from dataclasses import dataclass

from backpost.arrays import Array
from backpost.match.actors import NOBODY, Rows
from backpost.match.attributes import Attribute
from backpost.match.drivers import Drivers


@dataclass(frozen=True)
class Hitbox:
    """The box that a car collides with. Its centre lies ahead of and above the car's position."""

    name: str
    length_uu: float
    width_uu: float
    height_uu: float
    ahead_uu: float
    above_uu: float


# The sizes are RocketSim's constants. A replay names only the body, by its item id.
OCTANE = Hitbox("Octane", 120.5, 86.7, 38.7, 13.9, 20.8)
_HITBOXES = {
    22: Hitbox("Breakout", 134.0, 83.0, 32.8, 12.5, 11.8),
    23: OCTANE,
    403: Hitbox("Dominus", 130.4, 85.8, 33.8, 9.0, 15.8),
    4284: OCTANE,  # the Fennec
}


@dataclass(frozen=True)
class CameraSettings:
    """A player's camera, as the game's settings page shows it."""

    field_of_view_deg: float
    height_uu: float
    angle_deg: float
    distance_uu: float
    stiffness: float
    swivel_speed: float
    transition_speed: float | None  # older replays have none


@dataclass(frozen=True)
class Setup:
    """The car and the camera that a player last chose. What the replay does not say is None."""

    body_id: int | None
    hitbox: Hitbox | None  # known for the commonest bodies
    camera: CameraSettings | None


def read_setups(drivers: Drivers, sides: list[int]) -> tuple[Setup, ...]:
    """Return each player's setup. `sides` picks the car of their team: 0 for blue, 1 for orange."""
    actors, player_of = drivers.actors, drivers.player_of_life
    loadouts = actors.rows(Attribute.LOADOUT)
    bodies = _last_of_each(loadouts, player_of[loadouts.life])
    settings = actors.rows(Attribute.CAMERA_SETTINGS)
    # The settings are sent by the player's camera or, before cameras were actors, by the player.
    owner = actors.linked(Attribute.CAMERA_PLAYER)[settings.life]
    owner[owner == NOBODY] = settings.life[owner == NOBODY]
    cameras = _last_of_each(settings, player_of[owner])
    setups = []
    for player, side in enumerate(sides):
        body = int(bodies[player][side]) if player in bodies else 0
        setups.append(Setup(body or None, _HITBOXES.get(body), _camera(cameras.get(player))))
    return tuple(setups)


def _last_of_each(rows: Rows, player: Array) -> dict[int, list[float]]:
    return dict(zip(player.tolist(), rows.values.tolist(), strict=True))


def _camera(row: list[float] | None) -> CameraSettings | None:
    if row is None or not all(map(math.isfinite, row)):
        return None
    fov, height, angle, distance, stiffness, swivel, transition = (round(v, 2) for v in row)
    return CameraSettings(fov, height, angle, distance, stiffness, swivel, transition or None)
