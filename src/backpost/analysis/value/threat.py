"""Threat, which is a team's chance of scoring within ten seconds, at any frames of a match."""

import numpy as np

from backpost.analysis.value.features import ball_at, read_features
from backpost.analysis.value.network import shipped_model
from backpost.arrays import Floats, Ints
from backpost.match.model import Match

_CHUNK = 2048  # moments at a time, which keeps the memory of a long match flat


def estimate(match: Match, frames: Ints, touchers: Ints | None = None) -> tuple[Floats, Floats]:
    """Return the threat as (team, moment), and the expected goals of each moment's toucher.

    `touchers` names the player who is about to touch the ball at each frame, or holds -1.
    """
    touchers = np.full(len(frames), -1) if touchers is None else touchers
    x = ball_at(match, frames)[0][0]
    # A ball on the middle line is on neither side, so both mirrors are run and averaged.
    rows = np.concatenate([np.flatnonzero(x >= 0), np.flatnonzero(x <= 0)])
    mirrored = np.arange(len(rows)) >= np.count_nonzero(x >= 0)
    totals = np.zeros((3, len(frames)))
    for start in range(0, len(rows), _CHUNK):
        part = rows[start : start + _CHUNK]
        features = read_features(match, frames[part], touchers[part], mirrored[start:][:_CHUNK])
        for total, values in zip(totals, np.vstack(shipped_model().predict(features)), strict=True):
            total += np.bincount(part, values, len(frames))
    totals[:, x == 0] /= 2
    return totals[:2], totals[2]
