"""The rule: four required input rhythms and three supporting signals, each with a fixed line.

Each is a ratio of two counts, so stretches and matches add up exactly. docs/bots-method.md gives
the data behind every figure here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from backpost.arrays import Floats
from backpost.fairplay.bots.counting import Counts

Range = tuple[float, float]


class BotSettings(NamedTuple):
    """The thresholds of the rule and of the score. A threshold is called a line."""

    least_play_s: float = 90  # no bot was measured on less
    # The required lines lie at 83 to 90% of the lowest bot seen.
    multi_change_pct: float = 30
    triple_change_pct: float = 7.5
    handbrake_taps_per_min: float = 17
    steer_changes_per_s: float = 2.8
    # Some people cross each supporting line, and some bots miss one.
    handbrake_dodge_pct: float = 45
    unsteered_dodge_pct: float = 45
    boost_tap_pct: float = 38
    reversals_per_min: float = 28
    ball_cam_toggles_per_min: float = 0.5
    least_supporting: float = 3
    stretch_s: float = 60
    stretch_suspicion: float = 1.2  # a match holds about 50 windows, each a chance to be wrong
    # The score's lines, as multiples of the highest score of any person in its scale. The rest is
    # room for players who are quicker than anyone measured.
    score_room: float = 1.3
    stretch_score_room: float = 1.25


@dataclass(frozen=True, eq=False)
class Measure:
    """How a signal is measured: as a ratio of two of the counts of each block."""

    name: str
    label: str
    unit: str
    meaning: str
    count: str
    out_of: str
    least: float  # of `out_of`, below which the ratio is noise

    @property
    def scale(self) -> float:
        return 100 if self.unit == "%" else 1


@dataclass(frozen=True, eq=False)
class Definition(Measure):
    """A signal of the rule. Its line is the setting of the same name."""

    typical: float  # the median person
    keyboard: Range
    controller: Range
    required: bool = False

    @property
    def span(self) -> float:
        """The distance from the median person to the default line. It is negative if below."""
        default_line: float = BotSettings._field_defaults[self.name]
        return default_line - self.typical


# fmt: off
SIGNALS = (
    Definition(
        "multi_change_pct", "2+ controls at once", "%",
        "Of the 0.1 s steps in which steer, throttle, handbrake, boost or jump changes, those in "
        "which two or more do.",
        "double_changes", "changes", 20, 17, (7, 33), (3, 35), required=True,
    ),
    Definition(
        "triple_change_pct", "3+ controls at once", "%",
        "Of the 0.1 s steps in which a control changes, those in which three or more do.",
        "triple_changes", "changes", 20, 1.5, (0, 10), (0, 9), required=True,
    ),
    Definition(
        "handbrake_taps_per_min", "Handbrake taps", "/min",
        "Handbrake presses that last a single 0.1 s step.",
        "handbrake_taps", "minutes", 0.1, 4, (0, 24), (0, 59), required=True,
    ),
    Definition(
        "steer_changes_per_s", "Steer changes", "/s",
        "Changes between left, centre and right.",
        "steer_changes", "seconds", 6, 2.3, (0.7, 3.3), (0.3, 3.7), required=True,
    ),
    Definition(
        "handbrake_dodge_pct", "Handbrake dodges", "%",
        "Of dodges, those begun with the handbrake held.",
        "handbrake_dodges", "dodges", 5, 0, (0, 88), (0, 100),
    ),
    Definition(
        "unsteered_dodge_pct", "Unsteered side dodges", "%",
        "Of dodges 30 degrees or more off straight, those begun with the steering centred.",
        "unsteered_dodges", "side_dodges", 5, 5, (0, 84), (0, 100),
    ),
    Definition(
        "boost_tap_pct", "Short boost presses", "%",
        "Of boost presses, those that last one or two 0.1 s steps.",
        "boost_taps", "boost_presses", 10, 25, (0, 63), (0, 63),
    ),
    Definition(
        "reversals_per_min", "Steer reversals", "/min",
        "Steering changes from one side straight to the other.",
        "reversals", "minutes", 0.1, 5, (0, 26), (0, 31),
    ),
    Definition(
        "ball_cam_toggles_per_min", "Ball-cam toggles", "/min",
        "Switches of the ball camera.",
        "ball_cam_toggles", "camera_minutes", 0.1, 8, (0, 44), (0, 63),
    ),
)
# fmt: on

_SPAN = np.array([signal.span for signal in SIGNALS])
REQUIRED = sum(signal.required for signal in SIGNALS)  # they come first
CAMERA = len(SIGNALS) - 1


def tally(counts: Counts, signals: Sequence[Measure] = SIGNALS) -> Floats:
    """Gather each signal's count and what it is out of, shaped (..., 2, signal), to be summed."""
    names = [signal.count for signal in signals] + [signal.out_of for signal in signals]
    stacked = np.moveaxis(np.array([counts[name] for name in names]), 0, -1)
    return stacked.reshape(*stacked.shape[:-1], 2, len(signals))


def values_of(tallies: Floats, signals: Sequence[Measure] = SIGNALS) -> Floats:
    """Return each signal's value, shaped (..., signal). It is NaN if too little was counted."""
    least, scale = _least_and_scale(tuple(signals))
    out_of = tallies[..., 1, :]
    values: Floats = scale * tallies[..., 0, :] / np.where(out_of >= least, out_of, np.nan)
    return values


@cache
def _least_and_scale(signals: tuple[Measure, ...]) -> Floats:
    return np.array([[signal.least for signal in signals], [signal.scale for signal in signals]])


def lines_of(settings: BotSettings) -> Floats:
    return np.array([getattr(settings, signal.name) for signal in SIGNALS], np.float64)


def progress(values: Floats, settings: BotSettings) -> Floats:
    """Scale each value so that the median person is 0 and its line is 1. Unknown gives 0."""
    scaled: Floats = np.fmax(1 + (values - lines_of(settings)) / _SPAN, 0)
    return scaled


def suspicion_of(values: Floats, settings: BotSettings) -> Floats:
    """Return the progress of the weakest signal that a flag needs. From 1, the rule is met."""
    scaled = progress(values, settings)
    weakest: Floats = scaled[..., :REQUIRED].min(axis=-1)
    needed = int(np.ceil(settings.least_supporting))
    if needed > len(SIGNALS) - REQUIRED:
        return weakest * 0
    if needed:
        weakest = np.minimum(weakest, np.sort(scaled[..., REQUIRED:], axis=-1)[..., -needed])
    return weakest


def rule_suspicion(tallies: Floats, settings: BotSettings) -> Floats:
    return suspicion_of(values_of(tallies), settings)
