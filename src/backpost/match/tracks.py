"""Where the ball and the cars were, in the same units for every version of the game."""

from dataclasses import field
from functools import cached_property

import numpy as np

from backpost.arrays import Bools, Floats, Ints, differs_from_previous, length
from backpost.match.actors import NOBODY, Rows
from backpost.match.attributes import Attribute
from backpost.match.drivers import Drivers
from backpost.records import array_record

_FULL_SCALE_VERSION = 5  # net version; vectors were stored shrunken before March 2018
_QUATERNION_VERSION = 7
_BODY_COLUMNS = 14
_SPIN, _ROTATION, _SLEEPING = slice(6, 9), slice(9, 13), 13


@array_record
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

    @cached_property
    def speed(self) -> Floats:
        """uu/s."""
        return length(self.velocity)

    @cached_property
    def spin(self) -> Floats:
        """rad/s."""
        scale = 100 if self._net_version >= _FULL_SCALE_VERSION else 10
        return self._spread(self._bodies[:, _SPIN] / scale)

    @cached_property
    def heading(self) -> Floats:
        """Yaw in radians from +x towards +y, between -pi and pi."""
        x, y, z, w = self._bodies[:, _ROTATION].T
        if self._net_version >= _QUATERNION_VERSION:
            return self._spread(np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)))
        return self._spread((y + 2) % 2 * np.float32(np.pi) - np.float32(np.pi))

    @cached_property
    def awake(self) -> Bools:
        """A body at rest is put to sleep, and then sends no velocity."""
        return np.equal(self._spread(self._bodies[:, _SLEEPING]), 0)

    @cached_property
    def last_update(self) -> Ints:
        """The frame that the values at each frame date from."""
        frames = np.arange(self.updated.shape[-1], dtype=np.int32)
        return np.maximum.accumulate(frames * self.updated, axis=-1)

    def _spread(self, values: Floats) -> Floats:
        absent = np.full((1, *values.shape[1:]), np.nan, np.float32)
        return np.concatenate([values, absent]).take(self._row, axis=0)


def read_cars(drivers: Drivers, net_version: int) -> Track:
    rows = drivers.actors.rows(Attribute.RIGID_BODY)
    row = np.repeat(*drivers.spans(rows)).reshape(drivers.shape)
    wrecks = drivers.actors.rows(Attribute.HIDDEN)
    row[drivers.held(wrecks, 0, bool)] = NOBODY
    return build_track(rows, row, net_version)


def build_track(rows: Rows, row: Ints, net_version: int) -> Track:
    bodies = rows.values if len(rows) else np.empty((0, _BODY_COLUMNS), np.float32)
    # Each axis is stored contiguously, which makes the analyses several times quicker.
    sent = np.empty((6, len(bodies) + 1), np.float32)
    sent[:, :-1] = bodies[:, :6].T
    sent[:, NOBODY] = np.nan
    if net_version < _FULL_SCALE_VERSION:
        sent[:3] *= 100
        sent[3:] *= 10
    axes = sent.take(row, axis=1, mode="wrap")
    present = row != NOBODY
    # A keyframe repeats the last state, which is no news however old it is.
    updated = differs_from_previous(axes).any(axis=0) & present
    vectors = np.moveaxis(axes, 0, -1)
    return Track(vectors[..., :3], vectors[..., 3:], present, updated, bodies, row, net_version)
