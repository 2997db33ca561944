"""Counts what players pressed, on a grid of live time so that the frame rate does not matter.

The recorder's inputs can change on every frame, and other cars' about 13 times a second. Looking at
the controls ten times a second sees both alike.
"""

from dataclasses import dataclass

import numpy as np

from backpost.arrays import Array, Bools, Floats, Ints
from backpost.match.inputs import Inputs
from backpost.match.model import Match

STEP_S = 0.1
BLOCK_S = 5.0  # the piece of play that is resampled, and by which a stretch is moved
# Two interleaved grids are averaged, so that less depends on where the steps happen to fall.
GRIDS = 2
SAMPLE_S = STEP_S / GRIDS

_BLOCK_SAMPLES = round(BLOCK_S / SAMPLE_S)
_OFFSET_S = 0.004  # keeps the samples off the frame edges of a steady 30 or 60 a second
_LOW, _HIGH = 64, 192  # a stick more than half way over counts as a key held
_SIDEWAYS_RATIO = 0.67  # torque x over y at 30 degrees off straight

Counts = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Samples:
    """The controls as (player, sample), every SAMPLE_S of live play."""

    frame: Ints  # (sample,)
    playing: Bools
    unbroken: Bools  # playing a step earlier too, with no goal in between
    steer: Ints  # -1, 0 or 1
    throttle: Ints
    handbrake: Bools
    boosting: Bools
    jumping: Bools
    ball_cam: Bools

    def changed(self, control: Array) -> Bools:
        """Mark where a control differs from a step earlier."""
        changes: Bools = (control != shifted(control, -1)) & self.unbroken
        return changes

    def pressed(self, button: Bools) -> Bools:
        return self.changed(button) & button

    def block_frames(self, first: int, stop: int) -> tuple[int, int]:
        """Return the first and last frame of a run of blocks."""
        return int(self.frame[first * _BLOCK_SAMPLES]), int(self.frame[stop * _BLOCK_SAMPLES - 1])


def shifted(values: Array, steps: int) -> Array:
    """Return each sample's value `steps` later, or earlier if negative. Past the ends it is 0."""
    moved = np.zeros(values.shape, values.dtype)
    by = abs(steps) * GRIDS
    if steps > 0:
        moved[..., :-by] = values[..., by:]
    else:
        moved[..., by:] = values[..., :-by]
    return moved


def three_states(stick: Ints) -> Ints:
    return (stick >= _HIGH).view(np.int8) - (stick <= _LOW).view(np.int8)


def sample_controls(match: Match) -> Samples:
    """Sample the controls of a match, which must have some live play.

    The last block is padded with samples in which nobody is playing.
    """
    inputs = match.inputs
    live = np.flatnonzero(match.timeline.live)
    live_s = np.cumsum(match.timeline.delta_s[live], dtype=np.float64)
    blocks = int(live_s[-1] // BLOCK_S) + 1
    time_s = np.arange(blocks * _BLOCK_SAMPLES) * SAMPLE_S + _OFFSET_S
    index = np.maximum(live_s.searchsorted(time_s, "right") - 1, 0)
    frame = live[index]
    playing = match.cars.present.take(frame, axis=1) & (time_s < live_s[-1])
    skipped = frame - index
    return Samples(
        frame=frame,
        playing=playing,
        unbroken=playing & shifted(playing, -1) & (skipped == shifted(skipped, -1)),
        steer=three_states(inputs.steer.take(frame, axis=1)),
        throttle=three_states(inputs.throttle.take(frame, axis=1)),
        handbrake=inputs.handbrake.take(frame, axis=1),
        boosting=inputs.boosting.take(frame, axis=1),
        jumping=inputs.jumping.take(frame, axis=1),
        ball_cam=inputs.ball_cam.take(frame, axis=1),
    )


def count_blocks(match: Match, samples: Samples) -> Counts:
    """Count everything that the signals are ratios of, each shaped (player, block)."""
    steer, handbrake, boosting = samples.steer, samples.handbrake, samples.boosting
    steer_changed = samples.changed(steer)
    changes = steer_changed.astype(np.uint8)
    for control in (samples.throttle, handbrake, boosting, samples.jumping):
        changes += samples.changed(control)
    boost_pressed = samples.pressed(boosting)
    events = {
        "changes": changes >= 1,
        "double_changes": changes >= 2,
        "triple_changes": changes >= 3,
        "steer_changes": steer_changed,
        "reversals": steer_changed & (steer == -shifted(steer, -1)),
        "handbrake_taps": samples.pressed(handbrake) & ~shifted(handbrake, 1),
        "boost_presses": boost_pressed,
        "boost_taps": boost_pressed & ~(shifted(boosting, 1) & shifted(boosting, 2)),
        "ball_cam_toggles": samples.changed(samples.ball_cam),
    }
    counts = {name: _by_block(mask) / GRIDS for name, mask in events.items()}
    seconds = _by_block(samples.playing) * SAMPLE_S
    counts |= {"seconds": seconds, "minutes": seconds / 60}
    # A camera that the file never mentions is unknown, not still.
    counts["camera_minutes"] = counts["minutes"] * ("ball_cam" not in match.inputs.unrecorded)
    return counts | _count_dodges(match.inputs, match.timeline.live, samples)


def _by_block(mask: Bools) -> Floats:
    totals: Floats = mask.reshape(len(mask), -1, _BLOCK_SAMPLES).sum(axis=-1, dtype=np.float64)
    return totals


def _count_dodges(inputs: Inputs, live: Bools, samples: Samples) -> Counts:
    player, frame = inputs.dodges.player, inputs.dodges.frame
    players, blocks = len(samples.playing), len(samples.frame) // _BLOCK_SAMPLES
    block = np.maximum(samples.frame[::_BLOCK_SAMPLES].searchsorted(frame, "right") - 1, 0)
    roll, flip = np.abs(inputs.dodges.torque).T
    dodge = live[frame] & (roll + flip > 0)
    sideways = dodge & (roll > _SIDEWAYS_RATIO * flip)
    events = {
        "dodges": dodge,
        "handbrake_dodges": dodge & inputs.handbrake[player, frame],
        "side_dodges": sideways,
        "unsteered_dodges": sideways & (three_states(inputs.steer[player, frame]) == 0),
    }
    cell = player * blocks + block
    return {
        name: np.bincount(cell[mask], minlength=players * blocks).reshape(players, blocks) * 1.0
        for name, mask in events.items()
    }
