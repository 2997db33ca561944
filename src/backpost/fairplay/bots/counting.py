"""Counts what players pressed, on a grid of live time so that the frame rate does not matter.

The recorder's inputs can change on every frame, and other cars' about 13 times a second. Looking at
the controls ten times a second sees both alike.
"""

from typing import NamedTuple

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
_FLOOR_UU = 25  # a car's centre rests at 17
AIRBORNE_UU = 70  # above this the wheels are clear of the floor, however the car is turned

Counts = dict[str, Floats]


class Samples(NamedTuple):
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

    def count_events(self, player: Ints, frame: Ints, events: dict[str, Bools]) -> Counts:
        """Count each kind of event by (player, block), given where each candidate happened."""
        starts = self.block_frames[:, 0]
        shape = len(self.playing), len(starts)
        cell = player * len(starts) + np.maximum(starts.searchsorted(frame, "right") - 1, 0)
        size = shape[0] * shape[1]
        return {
            name: np.bincount(cell[mask], minlength=size).reshape(shape).astype(np.float64)
            for name, mask in events.items()
        }

    @property
    def block_frames(self) -> Ints:
        """The first and last frame of each block."""
        return self.frame.reshape(-1, _BLOCK_SAMPLES)[:, :: _BLOCK_SAMPLES - 1]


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


def count_controls(match: Match, samples: Samples) -> Counts:
    """Count the rhythms and ties of the controls, each shaped (player, block)."""
    events = _rhythms(samples) | _ties(match, samples)
    counts = dict(zip(events, _by_block(np.array(list(events.values()))) / GRIDS, strict=True))
    seconds = _by_block(samples.playing) * SAMPLE_S
    counts |= {"seconds": seconds, "minutes": seconds / 60}
    # A camera that the file never mentions is unknown, not still.
    has_camera = "ball_cam" not in match.inputs.unrecorded
    counts["camera_minutes"] = counts["minutes"] if has_camera else np.zeros_like(seconds)
    return counts | _count_dodges(match.inputs, match.timeline.live, samples)


def _rhythms(samples: Samples) -> dict[str, Bools]:
    steer, throttle = samples.steer, samples.throttle
    handbrake, boosting = samples.handbrake, samples.boosting
    steer_changed, throttle_changed = samples.changed(steer), samples.changed(throttle)
    changes = steer_changed.astype(np.uint8) + throttle_changed
    for button in (handbrake, boosting, samples.jumping):
        changes += samples.changed(button)
    boost_pressed = samples.pressed(boosting)
    reversals = steer_changed & (steer == -shifted(steer, -1))
    throttle_reversals = throttle_changed & (throttle == -shifted(throttle, -1))
    throttle_returns = shifted(throttle, 1) == shifted(throttle, -1)
    return {
        "changes": changes >= 1,
        "double_changes": changes >= 2,
        "triple_changes": changes >= 3,
        "steer_changes": steer_changed,
        "brief_steers": steer_changed & shifted(steer_changed, 1),
        "reversals": reversals,
        "steer_zigzags": reversals & shifted(reversals, 1),
        "throttle_blips": throttle_changed & throttle_returns,
        "throttle_reversals": throttle_reversals,
        "throttle_zigzags": throttle_reversals & throttle_returns,
        "handbrake_taps": samples.pressed(handbrake) & ~shifted(handbrake, 1),
        "boost_presses": boost_pressed,
        "boost_taps": boost_pressed & ~(shifted(boosting, 1) & shifted(boosting, 2)),
        "ball_cam_toggles": samples.changed(samples.ball_cam),
    }


def _ties(match: Match, samples: Samples) -> dict[str, Bools]:
    height = match.cars.position[..., 2].take(samples.frame, axis=1)
    on_floor = height < _FLOOR_UU
    on_floor &= shifted(on_floor, -1) & shifted(on_floor, 1)
    slides = samples.pressed(samples.handbrake) & on_floor
    jumps = samples.pressed(samples.jumping)
    air_boosts = samples.changed(samples.boosting) & (height > AIRBORNE_UU)
    follows = samples.changed(samples.throttle) & ((samples.throttle > 0) == samples.boosting)
    return {
        "slides": slides,
        "straight_slides": slides & (samples.steer == 0),
        "jumps": jumps,
        "handbrake_jumps": jumps & samples.handbrake,
        "air_boost_changes": air_boosts,
        "throttle_with_boost": air_boosts & follows,
    }


def _by_block(mask: Bools) -> Floats:
    # A block has under 256 samples, so bytes can hold the sums, which is several times quicker.
    blocks = mask.view(np.uint8).reshape(*mask.shape[:-1], -1, _BLOCK_SAMPLES)
    totals: Floats = np.einsum("...s->...", blocks).astype(np.float64)
    return totals


def _count_dodges(inputs: Inputs, live: Bools, samples: Samples) -> Counts:
    player, frame = inputs.dodges.player, inputs.dodges.frame
    roll, flip = np.abs(inputs.dodges.torque).T
    dodge = live[frame] & (roll + flip > 0)
    sideways = dodge & (roll > _SIDEWAYS_RATIO * flip)
    steer = three_states(inputs.steer[player, frame])
    events = {
        "dodges": dodge,
        "handbrake_dodges": dodge & inputs.handbrake[player, frame],
        "side_dodges": sideways,
        "unsteered_dodges": sideways & (steer == 0),
        # A dodge to the right has a negative torque about x.
        "contrary_dodges": sideways & (steer * inputs.dodges.torque[:, 0] > 0),
    }
    return samples.count_events(player, frame, events)
