"""Measurements that are only exported. None has been tested on enough people to flag anyone."""

import math
from dataclasses import dataclass

import numpy as np

from backpost.analysis.view import rounded
from backpost.arrays import Array, Bools, Floats, Ints, length, runs
from backpost.fairplay.bots.counting import GRIDS, STEP_S, Samples, shifted
from backpost.match.model import Match

# Name -> unit and meaning.
FEATURES = {
    "steer_hold_cv": ("ratio", "How long left, centre or right is held: deviation over mean."),
    "boost_press_cv": ("ratio", "The length of boost presses: deviation over mean."),
    "boost_press_median_s": ("s", "The median length of a boost press."),
    "steer_entropy_bits": ("bits", "Entropy of the steering byte. It mostly tells the device."),
    "input_entropy_bits": (
        "bits",
        "Entropy of steer, throttle, handbrake, boost and jump jointly.",
    ),
    "throttle_changes_per_s": ("/s", "Changes between reverse, neutral and forward."),
    "handbrake_jump_pct": ("%", "Of jumps, those begun with the handbrake held."),
    "dodge_delay_mean_s": ("s", "The mean time from a jump to its dodge."),
    "dodge_delay_sd_s": ("s", "The deviation of that time."),
    "dodge_compass_pct": ("%", "Of dodges, those within 2 degrees of a multiple of 45."),
    "impact_recovery_s": ("s", "The mean time to the next change of steering after a hard impact."),
    "ball_prediction_error_deg": (
        "degrees",
        "The median angle between the car's course and where the ball is 1 s later, while "
        "driving towards it from within 3,000 uu.",
    ),
    "rotation_interval_cv": (
        "ratio",
        "The time between turns as the team's nearest to the ball: deviation over mean.",
    ),
    "steer_ball_correlation": (
        "r",
        "Correlation of steering with the ball's bearing, on the ground.",
    ),
}

_LEAST_EVENTS = 5
_LONGEST_DODGE_DELAY_S = 1.5  # the game allows 1.25 s after the jump is released
_DODGE_TORQUE = np.array([260.0, 224.0])  # of a pure roll and a pure flip
_COMPASS_DEG = 2
_IMPACT_UUPS = 800  # lost in one step; braking takes off 350
_LONGEST_RECOVERY_S = 2
_LOOK_AHEAD_STEPS = 10
_APPROACH_UU = 3000
_DRIVING_UUPS = 500
_GROUND_UU = 25
_LEAST_TURN_STEPS = 5


@dataclass(frozen=True, eq=False)
class _Motion:
    """Where the cars and the ball are at each sample, and how the cars move."""

    cars: Floats
    velocity: Floats
    heading: Floats
    ball: Floats


def measure_features(match: Match, samples: Samples) -> list[dict[str, float | None]]:
    frame = samples.frame
    motion = _Motion(
        match.car_positions_at(frame),
        match.cars.velocity[:, frame],
        match.cars.heading[:, frame],
        match.ball.position[frame],
    )
    rows = []
    for player in range(len(match.players)):
        measured = (
            _press_features(match, samples, player)
            | _dodge_features(match, player)
            | _ball_features(match, samples, motion, player)
            | {"impact_recovery_s": _impact_recovery(samples, motion, player)}
        )
        rows.append({name: rounded(measured.get(name), 3) for name in FEATURES})
    return rows


def _mean(values: Array) -> float:
    return float(values.mean()) if len(values) >= _LEAST_EVENTS else math.nan


def _median(values: Array) -> float:
    return float(np.median(values)) if len(values) >= _LEAST_EVENTS else math.nan


def _deviation(values: Array) -> float:
    return float(values.std()) if len(values) >= _LEAST_EVENTS else math.nan


def _variation(values: Array) -> float:
    return _deviation(values) / _mean(values)


def _entropy_bits(symbols: Ints) -> float:
    if len(symbols) < _LEAST_EVENTS:
        return math.nan
    shares = np.unique(symbols, return_counts=True)[1] / len(symbols)
    return float(-(shares * np.log2(shares)).sum())


def _hold_lengths_s(held: Bools, unbroken: Bools) -> Floats:
    """Return the length of each hold that is seen from press to release, on the first grid."""
    held, unbroken = held[::GRIDS], np.append(unbroken[::GRIDS], False)
    start, stop = runs(held)
    breaks = np.concatenate([[0], np.cumsum(~unbroken)])
    lengths: Floats = (stop - start)[breaks[stop + 1] == breaks[start]] * STEP_S
    return lengths


def _press_features(match: Match, samples: Samples, player: int) -> dict[str, float]:
    playing, unbroken = samples.playing[player], samples.unbroken[player]
    steer, throttle = samples.steer[player], samples.throttle[player]
    holds = np.concatenate([_hold_lengths_s(steer == state, unbroken) for state in (-1, 0, 1)])
    presses = _hold_lengths_s(samples.boosting[player], unbroken)
    joint = 3 * steer.astype(np.intp) + throttle
    for button in (samples.handbrake, samples.boosting, samples.jumping):
        joint = 2 * joint + button[player]
    jumps = samples.pressed(samples.jumping)[player]
    return {
        "steer_hold_cv": _variation(holds),
        "boost_press_cv": _variation(presses),
        "boost_press_median_s": _median(presses),
        "steer_entropy_bits": _entropy_bits(match.inputs.steer[player, samples.frame[playing]]),
        "input_entropy_bits": _entropy_bits(joint[playing]),
        "throttle_changes_per_s": _mean((throttle != shifted(throttle, -1))[unbroken]) / STEP_S,
        "handbrake_jump_pct": 100 * _mean(samples.handbrake[player, jumps]),
    }


def _dodge_features(match: Match, player: int) -> dict[str, float]:
    inputs, timeline = match.inputs, match.timeline
    jumps = timeline.time_s[runs(inputs.jumping[player] & timeline.live)[0]]
    dodges = timeline.time_s[runs(inputs.dodging[player] & timeline.live)[0]]
    delays = dodges - np.concatenate([[-np.inf], jumps])[jumps.searchsorted(dodges, "right")]
    delays = delays[delays <= _LONGEST_DODGE_DELAY_S]
    own = (inputs.dodges.player == player) & timeline.live[inputs.dodges.frame]
    torque = inputs.dodges.torque[own]
    roll, flip = (torque[torque.any(axis=1)] / _DODGE_TORQUE).T
    off_compass = np.abs((np.degrees(np.arctan2(roll, flip)) + 22.5) % 45 - 22.5)
    return {
        "dodge_delay_mean_s": _mean(delays),
        "dodge_delay_sd_s": _deviation(delays),
        "dodge_compass_pct": 100 * _mean(off_compass <= _COMPASS_DEG),
    }


def _impact_recovery(samples: Samples, motion: _Motion, player: int) -> float:
    speed = length(motion.velocity[player])
    struck = (shifted(speed, -1) - speed > _IMPACT_UUPS) & samples.unbroken[player]
    impacts = runs(struck[::GRIDS])[0]
    changes = np.flatnonzero(samples.changed(samples.steer)[player, ::GRIDS])
    following = np.append(changes, np.inf)[changes.searchsorted(impacts, "right")]
    return _mean(np.minimum((following - impacts) * STEP_S, _LONGEST_RECOVERY_S))


def _bearing(offset: Floats, direction: Floats) -> Floats:
    """Return the radians from `direction` to `offset`, positive to the right."""
    turn: Floats = np.arctan2(offset[..., 1], offset[..., 0]) - direction
    return (turn + np.pi) % (2 * np.pi) - np.pi


def _ball_features(
    match: Match, samples: Samples, motion: _Motion, player: int
) -> dict[str, float]:
    if match.ball_state.several:
        return {}
    car, velocity = motion.cars[player], motion.velocity[player]
    to_ball = motion.ball - car
    driving = samples.playing[player] & (car[:, 2] < _GROUND_UU) & np.isfinite(to_ball[:, 0])
    driving &= length(velocity) > _DRIVING_UUPS
    course = np.arctan2(velocity[:, 1], velocity[:, 0])
    rally = match.timeline.rally[samples.frame] + 1
    later_ball = shifted(motion.ball.T, _LOOK_AHEAD_STEPS).T
    approaching = driving & (length(to_ball) < _APPROACH_UU)
    approaching &= np.abs(_bearing(to_ball, course)) < np.pi / 2
    approaching &= (shifted(rally, _LOOK_AHEAD_STEPS) == rally) & np.isfinite(later_ball[:, 0])
    error = np.abs(_bearing(later_ball - car, course))[approaching]
    bearing = _bearing(to_ball, motion.heading[player])[driving]
    steer = samples.steer[player, driving]
    varied = _deviation(bearing) > 0 and _deviation(steer) > 0
    return {
        "ball_prediction_error_deg": math.degrees(_median(error)),
        "steer_ball_correlation": float(np.corrcoef(bearing, steer)[0, 1]) if varied else math.nan,
        "rotation_interval_cv": _rotation_regularity(match, samples, motion, player),
    }


def _rotation_regularity(match: Match, samples: Samples, motion: _Motion, player: int) -> float:
    team = np.flatnonzero(match.side == match.side[player])
    distance = np.nan_to_num(length(motion.ball - motion.cars[team]), nan=np.inf)
    nearest = (team[distance.argmin(axis=0)] == player) & (np.isfinite(distance).sum(axis=0) > 1)
    start, stop = runs((nearest & samples.playing[player])[::GRIDS])
    return _variation(np.diff(start[stop - start >= _LEAST_TURN_STEPS]))
