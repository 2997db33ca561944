"""The state of the ball or the cars in each row of the frames table: as sent, or resampled."""

import math
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from backpost.arrays import Bools, Floats, Ints, differs_from_previous, length
from backpost.match.timeline import Phase, Timeline
from backpost.match.tracks import Track

# A moving body is updated several times a second. After a longer silence it was at rest.
_LONGEST_GAP_S = 0.5
# A body that went this much farther than its speed allows was put in a new place.
# Updates arrive a little early or late, which moves a real one by up to a car's length or two.
_JUMP_UU = 300.0
_SAME_TIME_S = 1e-4  # the last digit of the table's times
_HALF_TURN = np.array([-1, -1, 1], np.float32)  # what it does to a vector's x, y and z


@dataclass(frozen=True)
class States:
    """Bodies over time, as in a `Track`. Each array is (body, row), and a vector adds an axis."""

    position: Floats
    velocity: Floats
    spin: Floats
    rotation: Floats
    heading: Floats
    present: Bools
    updated: Bools

    @classmethod
    def as_sent(cls, track: Track) -> Self:
        """Return a row for each frame. The ball's track becomes that of one body."""
        arrays = [getattr(track, field.name) for field in fields(cls)]
        is_ball = track.present.ndim == 1
        return cls(*(array[None] if is_ball else array for array in arrays))


def even_times(time_s: Floats, rate_hz: float) -> tuple[Floats, Ints]:
    """Return the multiples of 1 / `rate_hz` that the frames span, and the latest frame at each."""
    first = math.ceil((time_s[0] - _SAME_TIME_S) * rate_hz)
    last = math.floor((time_s[-1] + _SAME_TIME_S) * rate_hz)
    times = np.arange(first, last + 1) / rate_hz
    return times, np.maximum(time_s.searchsorted(times + _SAME_TIME_S, side="right") - 1, 0)


def resampled(sent: States, timeline: Timeline, times: Floats, frames: Ints) -> States:
    """Return the states at `times`, each interpolated between the updates on either side of it.

    `frames` is the latest frame at each time. Blending neighbouring frames would not do, as most
    of a car's frames repeat its last update.
    """
    body, time_s = np.arange(len(sent.present))[:, None], timeline.time_s
    last, following = _updates_around(sent.updated, frames)
    gap_s = time_s[following] - time_s[last]
    moved = _is_one_movement(sent, timeline, frames, following, gap_s)
    share = np.divide(times - time_s[last], gap_s, out=np.zeros(gap_s.shape), where=moved)
    share = share.clip(0, 1)
    before, after = (body, frames), (body, np.where(moved, following, frames))

    def between(start: Floats, end: Floats) -> Floats:
        return start + (end - start) * share[..., None]

    # A quaternion and its negative are the same orientation, so take the one that is nearer.
    start, end = sent.rotation[before], sent.rotation[after]
    rotation = between(start, end * np.copysign(1, np.vecdot(start, end))[..., None])
    rotation /= np.linalg.norm(rotation, axis=-1, keepdims=True)
    # Halfway through a flip the nose points the other way at once, so headings cannot be blended.
    x, y, z, w = np.moveaxis(rotation, -1, 0)
    heading = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return States(
        position=between(sent.position[before], sent.position[after]),
        velocity=between(sent.velocity[before], sent.velocity[after]),
        spin=between(sent.spin[before], sent.spin[after]),
        rotation=rotation,
        heading=np.where(share > 0, heading, sent.heading[before]),
        present=sent.present[before],
        updated=(last > np.append(-1, frames)[:-1]) & sent.present[before],
    )


def _updates_around(updated: Bools, frames: Ints) -> tuple[Ints, Ints]:
    """Return each body's latest update at each of these frames, and the update after it.

    Where no update follows, the match's final frame stands for it.
    """
    numbers = np.arange(updated.shape[1])
    final = numbers[-1]
    latest = np.maximum.accumulate(numbers * updated, axis=1)
    coming = np.minimum.accumulate(np.where(updated, numbers, final)[:, ::-1], axis=1)[:, ::-1]
    return latest[:, frames], coming[:, np.minimum(frames + 1, final)]


def _is_one_movement(
    sent: States, timeline: Timeline, frames: Ints, following: Ints, gap_s: Floats
) -> Bools:
    """Return whether each body travelled from its state at `frames` to that at `following`.

    It did not if it was silent or gone in between, or was put in a new place. A countdown comes
    straight after the cut where a goal's replay was, and may put a car near to where it stood.
    """
    body = np.arange(len(sent.present))[:, None]
    before, after = (body, frames), (body, following)
    life = differs_from_previous(sent.present).cumsum(axis=1)
    reach_uu = np.maximum(length(sent.velocity[before]), length(sent.velocity[after])) * gap_s
    travelled: Bools = (
        (gap_s > 0)
        & (gap_s <= _LONGEST_GAP_S)
        & (life[before] == life[after])
        & (length(sent.position[after] - sent.position[before]) <= reach_uu + _JUMP_UU)
        & (timeline.phase[following] != Phase.COUNTDOWN)
    )
    return travelled


def turned(states: States, which: Bools) -> States:
    """Turn the bodies that `which` marks by half a circle about the centre spot.

    This is a turn and not a reflection, so a player's left stays their left, and their steering
    still fits their path. A single body is repeated for each entry of `which`.
    """
    mark = which[:, None]
    signs = np.where(mark[..., None], _HALF_TURN, np.float32(1))
    x, y, z, w = np.moveaxis(states.rotation, -1, 0)
    half_turn_first = np.stack([-y, x, w, -z], axis=-1)  # the product (0, 0, 1, 0) * (x, y, z, w)
    return States(
        position=states.position * signs,
        velocity=states.velocity * signs,
        spin=states.spin * signs,
        rotation=np.where(mark[..., None], half_turn_first, states.rotation),
        heading=np.where(mark, states.heading % (2 * np.pi) - np.pi, states.heading),
        present=states.present,
        updated=states.updated,
    )
