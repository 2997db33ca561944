"""A player's habits at the controls, and the device that they suggest. Neither is scored."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from backpost.analysis.view import ratio
from backpost.arrays import Bools
from backpost.fairplay.bots.counting import GRIDS, SAMPLE_S, Samples
from backpost.match.inputs import FULL, NEUTRAL
from backpost.match.model import Match

Device = Literal["keyboard", "controller"]

# Of 34 players who looked like keyboard users, 33 were at full lock for all of their steering.
# Of 257 others, 255 were under this share.
_KEYBOARD_FULL_LOCK_PCT = 88
_LEAST_STEERING_S = 5


@dataclass(frozen=True)
class Fingerprint:
    """A player's habits at the controls. One that the replay does not record is None."""

    full_lock_pct: float | None = None
    part_throttle_pct: float | None = None
    handbrake_pct: float | None = None
    boosting_pct: float | None = None
    ball_cam_pct: float | None = None
    jumps_per_min: float | None = None


# Field -> label, unit and meaning.
HABITS = {
    "full_lock_pct": ("Steering at full lock", "%", "Of the time steering, that at full lock."),
    "part_throttle_pct": ("Part throttle", "%", "Time with the throttle part way down."),
    "handbrake_pct": ("Handbrake held", "%", "Time with the handbrake held."),
    "boosting_pct": ("Boosting", "%", "Time spent boosting."),
    "ball_cam_pct": ("Ball cam on", "%", "Time with the ball camera on."),
    "jumps_per_min": ("Jumps", "/min", "Jumps from a surface."),
}


def take_fingerprints(match: Match, samples: Samples) -> list[Fingerprint]:
    inputs = match.inputs
    steer = inputs.steer.take(samples.frame, axis=1)
    throttle = inputs.throttle.take(samples.frame, axis=1)

    def count(mask: Bools) -> list[int]:
        return [int(np.count_nonzero(row)) for row in mask & samples.playing]

    played = count(samples.playing)

    def rate(source: str, mask: Bools, scale: float = 100) -> list[float | None]:
        known = source not in inputs.unrecorded
        return [
            ratio(part, total, scale) if known else None
            for part, total in zip(count(mask), played, strict=True)
        ]

    full_lock = [
        ratio(locked, steering, 100) if steering * SAMPLE_S >= _LEAST_STEERING_S else None
        for locked, steering in zip(
            count((steer == 0) | (steer == FULL)), count(steer != NEUTRAL), strict=True
        )
    ]
    columns = (
        full_lock,
        rate("throttle", (throttle != 0) & (throttle != NEUTRAL) & (throttle != FULL)),
        rate("handbrake", samples.handbrake),
        rate("boosting", samples.boosting),
        rate("ball_cam", samples.ball_cam),
        rate("jumping", samples.pressed(samples.jumping), 60 / SAMPLE_S / GRIDS),
    )
    return [Fingerprint(*row) for row in zip(*columns, strict=True)]


def guess_device(fingerprint: Fingerprint) -> Device | None:
    """Guess the device from the steering. A bot has no device, and can look like either."""
    if fingerprint.full_lock_pct is None:
        return None
    return "keyboard" if fingerprint.full_lock_pct >= _KEYBOARD_FULL_LOCK_PCT else "controller"
