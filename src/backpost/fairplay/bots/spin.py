"""Works out the roll, pitch and yaw that a player held, from how their car's spin changed.

A replay holds none of those inputs. But in free air nothing else turns a car, so each follows from
two updates. This is real motion: a cheat can hide it only by flying differently.
"""

from typing import NamedTuple

import numpy as np

from backpost.arrays import Array, Bools, Floats, Ints, differs_from_previous, pick, where_true
from backpost.fairplay.bots.counting import AIRBORNE_UU, Counts, Samples, three_states
from backpost.match.arena import GRAVITY_UUPS2
from backpost.match.model import Match
from backpost.match.tracks import rotation_and_spin_at

# RocketSim's constants, about the car's forward, right and up axes.
_TORQUE = np.array([[36.08], [12.15], [8.92]], np.float32)  # rad/s² at full input
_DAMPING = np.array([[4.47], [2.80], [1.89]], np.float32)  # per second
_DAMPING_FADES = np.array([[0], [1], [1]], np.float32)  # with the input, for pitch and yaw only
_DODGE_S = 0.7  # a dodge turns the car for 0.65 s
_TOP_SPIN_RADPS = 5.4  # at the cap of 5.5, more input changes nothing
_ROLL, _YAW = 0, 2

_USUAL_HZ = 13  # of other cars' updates online; a recorder's own car is thinned to this
_DENSE_GAP_S = 0.05
_LONGEST_GAP_S = 0.2  # between two updates' frames, which arrive early or late
_STEP_S = (0.04, 0.13)
# Gravity and thrust along the nose are all that move a free car. Above these it was touched.
_MOST_PUSH_UUPS2 = 250
_MOST_INPUT = 1.6

# In shares of a full input.
_HELD, _FIRMLY_HELD, _ZIGZAG, _JUMP = 0.45, 0.7, 0.5, 0.6


class AirSteps(NamedTuple):
    """Updates of cars in the air, by player and then time. Each ends a step from the one before."""

    player: Ints
    frame: Ints
    free: Bools  # the step was in free air, so that its inputs are known
    inputs: Floats  # (roll, pitch and yaw; step), from -1 to 1
    under_top_spin: Bools


def count_spin(match: Match, samples: Samples) -> Counts:
    """Count how the inputs in the air change from step to step, each shaped (player, block)."""
    steps = find_air_steps(match)
    inputs, free = steps.inputs, steps.free
    pairs = free & _previous(free)
    triples = pairs & _previous(pairs)
    held = (inputs > _HELD).view(np.int8) - (inputs < -_HELD).view(np.int8)
    change = inputs - _previous(inputs)
    large = np.abs(change) > _ZIGZAG
    zigzag = large & _previous(large) & (change * _previous(change) < 0) & triples
    slow = steps.under_top_spin & _previous(steps.under_top_spin)
    slow &= _previous(slow)
    steer = three_states(match.inputs.steer[steps.player, steps.frame])
    steady = free & slow & (steer == _previous(steer))
    yawing = steady & (np.abs(inputs[_YAW]) > _FIRMLY_HELD)
    roll = held[_ROLL]
    events = {
        "air_pairs": pairs,
        "roll_changes": pairs & (roll != _previous(roll)),
        "roll_reversals": pairs & (roll * _previous(roll) < 0),
        "air_triples": triples,
        "roll_zigzags": zigzag[_ROLL],
        "air_zigzags": zigzag.any(axis=0),
        "slow_air_pairs": pairs & slow,
        "roll_jumps": pairs & slow & (np.abs(change[_ROLL]) > _JUMP),
        "steered_air_steps": steady & (steer != 0),
        "contrary_yaws": steady & (held[_YAW] * steer < 0),
        "yaws": yawing,
        "unsteered_yaws": yawing & (held[_YAW] != steer),
    }
    return samples.count_events(steps.player, steps.frame, events)


def find_air_steps(match: Match) -> AirSteps:
    """Find the steps that cars took in the air, and the inputs that explain each."""
    cars = match.cars
    player, frame, follows = _air_updates(match)
    position, velocity = pick(cars.position, player, frame).T, pick(cars.velocity, player, frame).T
    rotation, spin = (part.T for part in rotation_and_spin_at(cars, player, frame))
    # A car at rest, or the first update of a flight, gives NaN or nonsense, which is not `free`.
    with np.errstate(all="ignore"):
        # A frame's time is when an update arrived, about 16 ms off for a step of 75. The distance
        # flown gives the step's true length, whatever the frame rate and the connection.
        mean_velocity = (velocity + _previous(velocity)) / 2
        flown = ((position - _previous(position)) * mean_velocity).sum(axis=0)
        step_s = flown / np.square(mean_velocity).sum(axis=0)
        midway = _midway(_previous(rotation), rotation)
        push = (velocity - _previous(velocity)) / step_s
        push[2] += GRAVITY_UUPS2
        _, push_right, push_up = _in_car_axes(midway, push)
        drag = _DAMPING * _in_car_axes(midway, (spin + _previous(spin)) / 2)
        torque = _in_car_axes(midway, (spin - _previous(spin)) / step_s) + drag
        inputs = torque / (_TORQUE + np.sign(torque) * drag * _DAMPING_FADES)
        free = follows & (step_s > _STEP_S[0]) & (step_s < _STEP_S[1])
        free &= push_right**2 + push_up**2 < _MOST_PUSH_UUPS2**2
        free &= (np.abs(inputs) < _MOST_INPUT).all(axis=0)
    under_top_spin = np.square(spin).sum(axis=0) < _TOP_SPIN_RADPS**2
    return AirSteps(player, frame, free, np.where(free, inputs, 0).clip(-1, 1), under_top_spin)


def _air_updates(match: Match) -> tuple[Ints, Ints, Bools]:
    """Return the player and frame of each update in the air and clear of a dodge.

    Also mark those that come straight after the one before.
    """
    cars, timeline = match.cars, match.timeline
    cell = np.flatnonzero(cars.updated & timeline.live & (cars.position[..., 2] > AIRBORNE_UU))
    player, frame = np.divmod(cell, len(timeline))
    time_s = timeline.time_s.take(frame)
    # Each player's times are moved past the last player's, so that one search serves them all.
    apart_s = float(timeline.time_s[-1]) + 1
    order_s = time_s + player * apart_s
    dodging = match.inputs.dodging
    dodger, onset = where_true(dodging & differs_from_previous(dodging))
    dodges_s = np.append(-np.inf, timeline.time_s.take(onset) + dodger * apart_s)
    since_dodge_s = order_s - dodges_s[dodges_s.searchsorted(order_s, "right") - 1]
    kept = (since_dodge_s >= _DODGE_S) & ~dodging.take(cell)
    dense = np.diff(order_s, prepend=-np.inf) < _DENSE_GAP_S
    kept &= ~dense | differs_from_previous(np.floor(time_s * _USUAL_HZ))
    return player[kept], frame[kept], np.diff(order_s[kept], prepend=-np.inf) < _LONGEST_GAP_S


def _previous(values: Array) -> Array:
    """Return the item before each on the last axis. The first stands in for its own."""
    return np.concatenate([values[..., :1], values[..., :-1]], axis=-1)


def _midway(first: Floats, second: Floats) -> Floats:
    """Return the rotation half way between two quaternions, each shaped (xyzw, step)."""
    total = second + first * np.sign((first * second).sum(axis=0))
    midway: Floats = total / np.sqrt(np.square(total).sum(axis=0))
    return midway


def _in_car_axes(rotation: Floats, vectors: Floats) -> Floats:
    """Turn vectors, shaped (xyz, step), from the arena's axes to forward, right and up."""
    twice = 2 * _cross(vectors, rotation)
    turned: Floats = vectors + rotation[3] * twice + _cross(twice, rotation)
    return turned


def _cross(a: Floats, b: Floats) -> Floats:
    return np.array([a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))])
