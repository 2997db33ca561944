"""What the mechanics share: each body's state between its updates, dodges and flights.

Online, a car is updated about 12 times a second and turns up to 26 degrees in between. So the
rules ask for a state at a time, and it is worked out from the nearest update.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from backpost.analysis.mechanics.surfaces import clearance
from backpost.analysis.touches import Contacts
from backpost.analysis.view import View
from backpost.arrays import Bools, Floats, Ints, length, pick, where_true
from backpost.match.tracks import Track, rotation_and_spin_at

NOSE, SIDE, ROOF = 0, 1, 2  # a car's own axes
UP = 2  # the arena's z
COLLISION_RADIUS_UU = 91.25  # the ball's, from RocketSim; at rest its centre is 93 uu high
ON_FLOOR_UU = 35.0  # a car rests at 17
LOW_DODGE_UU = 120.0  # a dodge straight after a jump from the floor is lower than this

_FULL_TORQUE = (2.60, 2.24)  # of a dodge straight to the side, and straight ahead
_ON_SURFACE_UU = 45.0  # a car's centre rides 17 uu off a surface, and the curves are approximate
_NEAR_BALL_UU = 450.0  # a carried ball is within 260, and a car's last update can be 190 behind
_LONGEST_GAP_S = 0.15  # a body that is silent for longer has stopped


class Find(NamedTuple):
    """A mechanic that a rule found."""

    player: int
    frame: int
    end_frame: int
    # The last frame of the touches that it led to, or None if it is no way of playing the ball.
    follow_frame: int | None = None
    detail: str | None = None


class Dodges(NamedTuple):
    """Every dodge in live play."""

    player: Ints
    frame: Ints
    time_s: Floats
    angle_deg: Floats  # of the stick from straight ahead, from 0 to 180
    height_uu: Floats

    def where(self, keep: Bools) -> "Dodges":
        return Dodges._make(column[keep] for column in self)


class NearBall(NamedTuple):
    """The frames at which a car may be on a loose ball, in order of player and then frame."""

    player: Ints
    frame: Ints
    height_uu: Floats  # the car's
    offset: Floats  # from the car to the ball, in the arena's axes


class State:
    """Bodies at given times. Each array has the shape of the times, and then its own axes."""

    def __init__(self, track: Track, update: tuple[Ints, ...], since_s: Floats) -> None:
        self._track = track
        self._update = update  # where the nearest update is in the track's arrays
        self._since_s = since_s  # negative if that update is still to come

    @cached_property
    def velocity(self) -> Floats:
        return pick(self._track.velocity, *self._update)

    @cached_property
    def position(self) -> Floats:
        return pick(self._track.position, *self._update) + self.velocity * self._since_s[..., None]

    @cached_property
    def _turning(self) -> tuple[Floats, Floats]:
        return rotation_and_spin_at(self._track, *self._update)

    @cached_property
    def axes(self) -> Floats:
        """(..., axis, xyz): the directions of the nose, the right side and the roof."""
        rotation, spin = self._turning
        # For so small a turn this is its quaternion, once it is scaled to unit length.
        turn = np.ones((*self._since_s.shape, 4), np.float32)
        turn[..., :3] = spin * self._since_s[..., None] / 2
        turn /= length(turn)[..., None]
        at_update, since = _matrix(np.array(np.broadcast_arrays(rotation, turn)))
        axes: Floats = at_update @ since
        return axes

    @property
    def own_spin(self) -> Floats:
        """The spin about the car's own axes: roll, pitch (nose down) and yaw, in rad/s."""
        rotation, spin = self._turning
        own: Floats = np.vecdot(_matrix(rotation), spin[..., None, :])
        return own

    def along_own_axes(self, vectors: Floats) -> Floats:
        turned: Floats = np.vecdot(self.axes, vectors[..., None, :])
        return turned


class Play:
    """A match and its touches, as the rules for mechanics read them."""

    def __init__(self, view: View, contacts: Contacts) -> None:
        self.view = view
        self.match = view.match
        self.contacts = contacts
        self.time_s = view.match.timeline.time_s

    def frames_at(self, time_s: Floats) -> Ints:
        """Return the first frame at or after each time, or the last frame if there is none."""
        return self.time_s[:-1].searchsorted(time_s)

    def car(self, player: Ints, time_s: Floats) -> State:
        return self._state(self.match.cars, (player,), time_s)

    def ball(self, time_s: Floats) -> State:
        return self._state(self.match.ball, (), time_s)

    def _state(self, track: Track, who: tuple[Ints, ...], time_s: Floats) -> State:
        now = self.frames_at(time_s)
        earlier = track.last_update[*who, now]
        later = track.last_update[*who, self.frames_at(2 * time_s - self.time_s[earlier])]
        # `later` is nearer than `earlier`, unless the body stood still for a long time.
        is_near = np.abs(self.time_s[later] - time_s) < _LONGEST_GAP_S
        update = np.where(is_near, later, now)
        return self.moved_on(track, (*who, update), time_s)

    def moved_on(self, track: Track, index: tuple[Ints, ...], time_s: Floats) -> State:
        """Return the state at these times, going by what the track knew at `index` alone."""
        since_s = (time_s - self.time_s[track.last_update[index]]).astype(np.float32)
        return State(track, index, since_s.clip(-_LONGEST_GAP_S, _LONGEST_GAP_S))

    def onsets(self, pressed: Bools) -> tuple[Ints, Ints]:
        """Return the players and the frames at which a button went down in live play."""
        began = pressed[:, 1:] & ~pressed[:, :-1] & self.match.timeline.live[1:]
        player, frame = where_true(began)
        return player, frame + 1

    @cached_property
    def dodges(self) -> Dodges:
        player, frame = self.onsets(self.match.inputs.dodging)
        # An unchanged torque is not sent again, so each dodge has its player's latest.
        sent, frames = self.match.inputs.dodges, len(self.time_s)
        order = np.lexsort((sent.frame, sent.player))
        cells = (sent.player * frames + sent.frame)[order]
        latest = cells.searchsorted(player * frames + frame, side="right") - 1
        known = np.append(sent.player[order], -1)[latest] == player
        player, frame = player[known], frame[known]
        sideways, forwards = (sent.torque[order[latest[known]]] / _FULL_TORQUE).T
        angle_deg = np.degrees(np.abs(np.arctan2(sideways, forwards)))
        time_s = self.time_s[frame]
        return Dodges(player, frame, time_s, angle_deg, self.car(player, time_s).position[:, UP])

    @cached_property
    def last_grounded(self) -> Ints:
        """(player, frame): the latest frame at which the car was on a surface, or out of play."""
        cars, frames = self.match.cars, np.arange(len(self.time_s), dtype=np.int32)
        flying = (cars.position[..., UP] > _ON_SURFACE_UU) & self.match.timeline.live
        flying[flying] = clearance(pick(cars.position, *where_true(flying))) > _ON_SURFACE_UU
        return np.maximum.accumulate(frames * ~flying, axis=1)

    def landing(self, player: int, frame: int) -> int:
        """Return the last frame of the flight that the car is in, or `frame` if it is in none."""
        grounded = self.last_grounded[player]
        return max(int(grounded.searchsorted(np.int32(frame))) - 1, frame)

    @cached_property
    def airborne_touch(self) -> Bools:
        """For each touch, whether the car was off every surface."""
        contacts = self.contacts
        return self.last_grounded[contacts.player, contacts.frame] < contacts.frame

    def touches_during(self, first_frame: int, last_frame: int) -> slice:
        """Return the touches, by anyone, of which some part lies between these frames."""
        contacts = self.contacts
        return slice(
            int(contacts.last_frame.searchsorted(first_frame)),
            int(contacts.frame.searchsorted(last_frame, side="right")),
        )

    def own_touches(self, player: int, first_frame: int, last_frame: int) -> list[int]:
        during = self.touches_during(first_frame, last_frame)
        players = self.contacts.player
        return [
            index for index in range(during.start, during.stop) if players.item(index) == player
        ]

    @cached_property
    def near_ball(self) -> NearBall:
        match = self.match
        loose = match.timeline.live & match.ball.updated & (match.ball_state.carrier < 0)
        player, frame = where_true((self.view.ball_distance < _NEAR_BALL_UU) & loose)
        car = self.car(player, self.time_s[frame]).position
        return NearBall(player, frame, car[:, UP], pick(match.ball.position, frame) - car)

    def ball_offset(self, player: Ints, time_s: Floats) -> Floats:
        """Return where the ball is in the car's own axes."""
        car = self.car(player, time_s)
        return car.along_own_axes(self.ball(time_s).position - car.position)


def _matrix(quaternion: Floats) -> Floats:
    """Return (..., axis, xyz): where a rotation takes the x, y and z axes."""
    x, y, z, w = (quaternion[..., part] for part in range(4))
    xx, yy, zz, xy, xz, yz = x * x, y * y, z * z, x * y, x * z, y * z
    wx, wy, wz = w * x, w * y, w * z
    halves = np.empty((*x.shape, 3, 3), x.dtype)
    halves[..., 0, 0], halves[..., 0, 1], halves[..., 0, 2] = 0.5 - yy - zz, xy + wz, xz - wy
    halves[..., 1, 0], halves[..., 1, 1], halves[..., 1, 2] = xy - wz, 0.5 - xx - zz, yz + wx
    halves[..., 2, 0], halves[..., 2, 1], halves[..., 2, 2] = xz + wy, yz - wx, 0.5 - xx - yy
    return 2 * halves


def finds(player: Ints, frame: Ints, end_frame: Ints) -> list[Find]:
    return [
        Find(*row) for row in zip(player.tolist(), frame.tolist(), end_frame.tolist(), strict=True)
    ]
