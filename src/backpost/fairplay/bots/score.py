"""The score: the average of a player's most unusual signals, on a scale fitted to people alone.

No signal is required, so hiding one input does not hide a bot. `backpost.training.bot_scale`
writes the scale, and docs/bots-method.md gives the data behind it.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from backpost.arrays import Bools, Floats
from backpost.errors import BackpostError
from backpost.fairplay.bots.signals import SIGNALS, Measure

SCALE_FILE = Path(__file__).with_name("scale.json")
SCALE_VERSION = 1
SCALE_STRETCH_S = 60  # the length of play that the scale for stretches is fitted to

# fmt: off
_SPIN = (
    Measure(
        "roll_change_pct", "Air roll changes", "%",
        "Of steps in free air, those in which the roll changes between left, none and right.",
        "roll_changes", "air_pairs", 30,
    ),
    Measure(
        "roll_reversal_pct", "Air roll reversals", "%",
        "Of steps in free air, those in which the roll goes from one side straight to the other.",
        "roll_reversals", "air_pairs", 30,
    ),
    Measure(
        "roll_zigzag_pct", "Air roll zigzags", "%",
        "Of steps in free air, those in which the roll moves by over half and straight back.",
        "roll_zigzags", "air_triples", 30,
    ),
    Measure(
        "air_zigzag_pct", "Zigzags in the air", "%",
        "Of steps in free air, those in which the roll, pitch or yaw zigzags.",
        "air_zigzags", "air_triples", 30,
    ),
    Measure(
        "roll_jump_pct", "Sudden air rolls", "%",
        "Of steps in free air under top spin, those in which the roll moves by over 0.6.",
        "roll_jumps", "slow_air_pairs", 30,
    ),
)
_TIES = (
    Measure(
        "throttle_with_boost_pct", "Throttle tied to boost", "%",
        "Of boost presses and releases in the air, those that the throttle makes too.",
        "throttle_with_boost", "air_boost_changes", 10,
    ),
    Measure(
        "jump_with_handbrake_pct", "Handbrake jumps", "%",
        "Of jumps, those begun with the handbrake held.",
        "handbrake_jumps", "jumps", 5,
    ),
    Measure(
        "straight_slide_pct", "Handbrake with no turn", "%",
        "Of handbrake presses on the floor, those with the steering centred.",
        "straight_slides", "slides", 10,
    ),
    Measure(
        "contrary_dodge_pct", "Dodges against steering", "%",
        "Of side dodges, those begun while steering the other way.",
        "contrary_dodges", "side_dodges", 5,
    ),
    Measure(
        "contrary_yaw_pct", "Yaw against steering", "%",
        "Of steps in free air with the steering held over, those that yaw the other way.",
        "contrary_yaws", "steered_air_steps", 30,
    ),
    Measure(
        "unsteered_yaw_pct", "Yaw without steering", "%",
        "Of steps in free air with a firm yaw, those with no steering to that side.",
        "unsteered_yaws", "yaws", 20,
    ),
)
_RHYTHMS = (
    Measure(
        "brief_steer_pct", "Very short steers", "%",
        "Of steering changes, those that last a single 0.1 s step.",
        "brief_steers", "steer_changes", 20,
    ),
    Measure(
        "steer_zigzags_per_min", "Steer zigzags", "/min",
        "Steering reversals that are reversed again a step later.",
        "steer_zigzags", "minutes", 0.1,
    ),
    Measure(
        "throttle_blips_per_min", "Throttle blips", "/min",
        "Throttle changes that are undone a step later.",
        "throttle_blips", "minutes", 0.1,
    ),
    Measure(
        "throttle_reversals_per_min", "Throttle reversals", "/min",
        "Throttle changes from forward straight to reverse, or back.",
        "throttle_reversals", "minutes", 0.1,
    ),
    Measure(
        "throttle_zigzags_per_min", "Throttle zigzags", "/min",
        "Throttle reversals that are reversed again a step later.",
        "throttle_zigzags", "minutes", 0.1,
    ),
)
# fmt: on

SCORE_ONLY = (*_SPIN, *_TIES, *_RHYTHMS)
# A still camera is common in people, and handbrake dodges would count handbrake jumps twice.
_RULE_ONLY = ("ball_cam_toggles_per_min", "handbrake_dodge_pct")
SCORED = (*SCORE_ONLY, *(signal for signal in SIGNALS if signal.name not in _RULE_ONLY))

# One habit, such as air roll bound to the handbrake, makes a person extreme in up to four signals.
_AVERAGED = 9
# The spin signals rise together with skill, so a skilled flyer must not be scored five times.
_MOST_SPIN = 2
_MOST_SPREADS = 8
_LEAST = np.array([signal.least for signal in SCORED])


@dataclass(frozen=True, eq=False)
class Scale:
    """Where people lie, over one length of play. Each array has an item for each of SCORED."""

    ratio: Floats  # of everyone's counts together
    median: Floats  # of the levels that `levels_of` gives
    spread: Floats
    low: Floats  # of the values, to show beside a player's
    high: Floats
    typical: float  # the median person's score
    highest: float  # the highest person's

    def spreads(self, tallies: Floats) -> Floats:
        """Return how far each signal lies above the median person. Unknown gives 0."""
        above = (levels_of(tallies, self.ratio) - self.median) / self.spread
        spreads: Floats = np.minimum(np.fmax(above, 0), _MOST_SPREADS)
        return spreads

    def score(self, tallies: Floats) -> Floats:
        return average_spreads(self.spreads(tallies))

    def line(self, room: float) -> float:
        """Return `room` times the highest person's score, to the digits that are shown."""
        return round(room * self.highest, 2)

    def suspicion(self, tallies: Floats, room: float) -> Floats:
        """Return 0 for the median person, and 1 at the line."""
        line = self.line(room)
        span = max(line, self.highest) - self.typical
        suspicion: Floats = np.maximum(1 + (self.score(tallies) - line) / span, 0)
        return suspicion


class Scales(NamedTuple):
    match: Scale
    stretch: Scale


def levels_of(tallies: Floats, ratio: Floats) -> Floats:
    """Return each signal on an even footing, or NaN if too little was counted.

    A ratio of few events is drawn toward people's, and the square root evens out counting noise.
    """
    count, out_of = tallies[..., 0, :], tallies[..., 1, :]
    weight = np.where(out_of >= _LEAST, out_of + _LEAST, np.nan)
    levels: Floats = np.sqrt((count + _LEAST * ratio) / weight)
    return levels


def average_spreads(spreads: Floats) -> Floats:
    """Return the score: the mean of the highest spreads, only some of which may be of spin."""
    ranked = spreads.copy()
    ranked[..., : len(_SPIN)].sort()
    ranked[..., len(_SPIN) - _MOST_SPIN :].sort()  # leaves the lowest of spin out, at the front
    score: Floats = ranked[..., -_AVERAGED:].sum(axis=-1) / _AVERAGED
    return score


def counted_spreads(spreads: Floats) -> Bools:
    """Mark the signals that add to one player's score."""
    order = np.argsort(-spreads, kind="stable")
    is_spin = order < len(_SPIN)
    counted = np.zeros(len(SCORED), bool)
    counted[order[~is_spin | (is_spin.cumsum() <= _MOST_SPIN)][:_AVERAGED]] = True
    return counted & (spreads > 0)


@cache
def load_scales() -> Scales:
    stored = json.loads(SCALE_FILE.read_text(encoding="utf-8"))
    if (stored["version"], stored["signals"]) != (SCALE_VERSION, [s.name for s in SCORED]):
        raise BackpostError(
            f"{SCALE_FILE}: this scale is for another version of backpost. Install backpost again, "
            "or refit it with `python -m backpost.training.bot_scale FOLDER`."
        )

    def scale(fields: dict[str, Floats]) -> Scale:
        typical, highest = float(fields.pop("typical")), float(fields.pop("highest"))
        arrays = {name: np.array(values) for name, values in fields.items()}
        return Scale(**arrays, typical=typical, highest=highest)

    return Scales(scale(stored["match"]), scale(stored["stretch"]))
