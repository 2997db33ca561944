"""Turns the uneven updates that a replay holds into smooth motion at every frame."""

import numpy as np

from backpost.arrays import Floats
from backpost.match.tracks import Track

_LONGEST_GAP_S = 1.0  # a body that is silent for longer was at rest
_LATE_UPDATE_UU = 400.0  # updates arrive unevenly, so a body can seem to pass its limit by this
_STEADYING_FRAMES = 4  # each way, which spans about three of a car's updates


def smooth_motion(track: Track, time_s: Floats, limit_uups: float) -> tuple[Floats, Floats]:
    """Return the position and the rotation as (body, frame, axis), NaN while a body is absent.

    A body that moved faster than `limit_uups` was put somewhere new, and does not glide there.
    """
    count = len(time_s)
    updated = track.updated.reshape(-1, count)
    position, velocity, rotation = (
        values.reshape(len(updated), count, values.shape[-1])
        for values in (track.position, track.velocity, track.rotation)
    )
    body = np.arange(len(updated))[:, None]
    before = track.last_update.reshape(-1, count)
    upcoming = np.where(updated, np.arange(count), count - 1)
    after = np.minimum.accumulate(upcoming[:, ::-1], axis=1)[:, ::-1]
    gap_s = time_s[after] - time_s[before]
    reach_uu = limit_uups * gap_s + _LATE_UPDATE_UU
    drove = np.linalg.norm(position[body, after] - position, axis=-1) < reach_uu
    drove &= gap_s < _LONGEST_GAP_S
    share = (drove * (time_s - time_s[before]) / np.maximum(gap_s, 1e-6))[..., None]

    def blended(values: Floats) -> Floats:
        between: Floats = values + np.nan_to_num(values[body, after] - values) * share
        return between

    rotation = blended(_unflipped(rotation))
    rotation /= np.linalg.norm(rotation, axis=-1, keepdims=True)
    velocity = np.where(drove[..., None], blended(velocity), np.nan)
    return _steadied(blended(position), velocity, time_s), rotation


def _unflipped(rotation: Floats) -> Floats:
    """Give each quaternion the sign that is nearer the one before. Both mean the same turn."""
    flips = (rotation[:, 1:] * rotation[:, :-1]).sum(axis=-1) < 0
    flipped = np.pad(flips, ((0, 0), (1, 0))).cumsum(axis=1) % 2 == 1
    return np.where(flipped[..., None], -rotation, rotation)


def _steadied(position: Floats, velocity: Floats, time_s: Floats) -> Floats:
    """Take out the judder that comes of updates being stamped with the frame that they reached.

    Only the part of each step that the velocity does not explain is smoothed, so a bounce stays
    sharp.
    """
    expected = (velocity[:, 1:] + velocity[:, :-1]) / 2 * np.diff(time_s)[:, None]
    error = np.diff(position, axis=1) - expected
    error[~(np.linalg.norm(error, axis=-1) < _LATE_UPDATE_UU)] = 0
    drift = np.pad(error, ((0, 0), (1, 0), (0, 0))).cumsum(axis=1)
    weights = np.hanning(2 * _STEADYING_FRAMES + 3)[1:-1]
    padded = np.pad(drift, ((0, 0), (_STEADYING_FRAMES, _STEADYING_FRAMES), (0, 0)), "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(weights), axis=1)
    steadied: Floats = position - drift + windows @ (weights / weights.sum())
    return steadied
