"""Where the ball and the cars were, in the same units for every version of the game."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from backpost.arrays import Bools, Floats, Ints, differs_from_previous, length, short_repr
from backpost.match.actors import NOBODY, Actors
from backpost.match.attributes import Attribute
from backpost.match.drivers import Drivers

_FULL_SCALE_VERSION = 5  # net version; vectors were stored shrunken before March 2018
_QUATERNION_VERSION = 7
_BODY_COLUMNS = 14
_SPIN, _ROTATION, _SLEEPING = slice(6, 9), slice(9, 13), 13


@dataclass(frozen=True, eq=False, repr=False)
class Track:
    """A body at each frame: the ball's arrays are (frame,), the cars' (player, frame).

    Vectors add an axis of x, y, z. Values are the last sent, and NaN where `present` is false.
    Blue attacks +y.
    """

    position: Floats  # uu
    velocity: Floats  # uu/s
    present: Bools
    updated: Bools  # a new state arrived on this frame
    _bodies: Floats = field(repr=False)
    _row: Ints = field(repr=False)
    _net_version: int = field(repr=False)

    __repr__ = short_repr

    @cached_property
    def speed(self) -> Floats:
        """The speed at each frame, in uu/s."""
        return length(self.velocity)

    @cached_property
    def spin(self) -> Floats:
        """The angular velocity about each axis at each frame, in rad/s."""
        return self._spread(_spin(self._bodies[:, _SPIN], self._net_version))

    @cached_property
    def heading(self) -> Floats:
        """The yaw at each frame, in radians from +x towards +y, between -pi and pi."""
        x, y, z, w = self._bodies[:, _ROTATION].T
        if self._net_version >= _QUATERNION_VERSION:
            return self._spread(np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)))
        return self._spread((y + 2) % 2 * np.float32(np.pi) - np.float32(np.pi))

    @cached_property
    def rotation(self) -> Floats:
        """The orientation at each frame, as a unit quaternion (x, y, z, w).

        It turns the body's own axes into the arena's. A car's nose is its +x, its right side +y
        and its roof +z.
        """
        return self._spread(_rotation(self._bodies[:, _ROTATION], self._net_version))

    @cached_property
    def awake(self) -> Bools:
        """Whether the body is awake. The game puts one at rest to sleep, and sends no velocity."""
        return np.equal(self._spread(self._bodies[:, _SLEEPING]), 0)

    @cached_property
    def last_update(self) -> Ints:
        """The frame that the values at each frame date from."""
        frames = np.arange(self.updated.shape[-1], dtype=np.int32)
        return np.maximum.accumulate(frames * self.updated, axis=-1)

    def _spread(self, values: Floats) -> Floats:
        absent = np.full((1, *values.shape[1:]), np.nan, np.float32)
        return np.concatenate([values, absent]).take(self._row, axis=0)


def rotation_at(track: Track, *index: Ints) -> Floats:
    """Return `track.rotation[index]`, without working out every frame."""
    return _rotation(_stored_at(track, index, _ROTATION), track._net_version)


def rotation_and_spin_at(track: Track, *index: Ints) -> tuple[Floats, Floats]:
    """Return `track.rotation[index]` and `track.spin[index]`, without working out every frame."""
    stored = _stored_at(track, index, slice(_SPIN.start, _ROTATION.stop))
    spin, rotation = stored[..., :3], stored[..., 3:]
    return _rotation(rotation, track._net_version), _spin(spin, track._net_version)


def with_turning(track: Track, spin: Floats, rotation: Floats) -> Track:
    """Return a copy of `track` with this spin and rotation, for trials on altered play."""
    rows = np.arange(track.present.size)
    bodies = np.zeros((len(rows), _BODY_COLUMNS), np.float32)
    bodies[:, _SPIN], bodies[:, _ROTATION] = spin.reshape(-1, 3) * 100, rotation.reshape(-1, 4)
    row = np.where(track.present, rows.reshape(track.present.shape), NOBODY)
    return replace(track, _bodies=bodies, _row=row, _net_version=_QUATERNION_VERSION)


def _stored_at(track: Track, index: tuple[Ints, ...], columns: slice) -> Floats:
    """Return some columns of the states at `index`, each column as one block of memory."""
    row = track._row[index]
    stored = np.asfortranarray(track._bodies.take(row, axis=0)[..., columns])
    stored[row == NOBODY] = np.nan
    return stored


def _spin(stored: Floats, net_version: int) -> Floats:
    return stored / (100 if net_version >= _FULL_SCALE_VERSION else 10)


def _rotation(stored: Floats, net_version: int) -> Floats:
    if net_version < _QUATERNION_VERSION:
        return _from_angles(stored)
    # Rounding can leave the part that the file omits with no real root.
    if (rootless := np.isnan(stored)).any():
        stored = np.where(rootless, 0, stored)
    size = length(stored)
    size[size == 0] = np.nan
    return stored / size[..., None]


def _from_angles(stored: Floats) -> Floats:
    """Return quaternions for an old file's pitch, yaw and roll, each a turn from -1 to 1."""
    halves = (np.moveaxis(stored[..., :3], -1, 0) + 1) * np.float32(np.pi / 2)
    (cos_pitch, cos_yaw, cos_roll), (sin_pitch, sin_yaw, sin_roll) = np.cos(halves), np.sin(halves)
    parts = (
        cos_roll * sin_pitch * sin_yaw - sin_roll * cos_pitch * cos_yaw,
        -cos_roll * sin_pitch * cos_yaw - sin_roll * cos_pitch * sin_yaw,
        cos_roll * cos_pitch * sin_yaw - sin_roll * sin_pitch * cos_yaw,
        cos_roll * cos_pitch * cos_yaw + sin_roll * sin_pitch * sin_yaw,
    )
    return np.stack(parts, axis=-1)


class Bodies:
    """Every state that the ball and the cars sent, from which their tracks are picked."""

    def __init__(self, actors: Actors, net_version: int) -> None:
        self.rows = rows = actors.rows(Attribute.RIGID_BODY)
        self._net_version = net_version
        self._states = rows.values if len(rows) else np.empty((0, _BODY_COLUMNS), np.float32)
        # Each axis is stored contiguously, which makes the analyses several times quicker.
        self._axes = np.empty((6, len(rows) + 1), np.float32)
        self._axes[:, :-1] = self._states[:, :6].T
        self._axes[:, NOBODY] = np.nan
        if net_version < _FULL_SCALE_VERSION:
            self._axes[:3] *= 100
            self._axes[3:] *= 10

    def track(self, row: Ints) -> Track:
        """Make a track, given the row of the state in force at each frame, or NOBODY."""
        axes = self._axes.take(row, axis=1, mode="wrap")
        present = row != NOBODY
        # A keyframe repeats the last state, which is no news however old it is.
        updated = differs_from_previous(axes).any(axis=0) & present
        position, velocity = (np.moveaxis(part, 0, -1) for part in (axes[:3], axes[3:]))
        return Track(position, velocity, present, updated, self._states, row, self._net_version)


def read_cars(drivers: Drivers, bodies: Bodies) -> Track:
    row = np.repeat(*drivers.spans(bodies.rows)).reshape(drivers.shape)
    wrecks = drivers.actors.rows(Attribute.HIDDEN)
    row[drivers.held(wrecks, 0, bool)] = NOBODY
    return bodies.track(row)
