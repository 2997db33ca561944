"""The evidence that comes with an assessment: each signal, and the suspicion they add up to."""

import hashlib
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from backpost.arrays import Floats
from backpost.fairplay.bots.fingerprint import Device
from backpost.fairplay.bots.signals import (
    SIGNALS,
    BotSettings,
    Definition,
    Range,
    progress,
    suspicion_of,
    values_of,
)

Assessment = Literal["review", "no_evidence", "too_short"]

_RESAMPLES = 200
_TAIL = 5  # resamples left outside each end, for 95%


@dataclass(frozen=True)
class BotSignal:
    """One measurement. It is `count / out_of`, times 100 for a percentage."""

    name: str
    label: str
    unit: str
    value: float | None  # None if unrecorded or too rare to count; it is then never met
    threshold: float
    bots_are: Literal["higher", "lower"]
    met: bool
    required: bool  # otherwise supporting
    people_low: float  # the range seen over whole matches, in people with this device
    people_high: float
    count: float
    out_of: float


@dataclass(frozen=True)
class Suspicion:
    """0 is the median person and 1 the line for a review. It is not a probability."""

    value: float
    low: float  # a 95% interval, from resampling
    high: float


def describe_signals(
    tally: Floats, device: Device | None, settings: BotSettings
) -> tuple[BotSignal, ...]:
    """Turn a tally into signals, each with its line and the range seen in people."""
    values = values_of(tally)
    met = progress(values, settings) >= 1
    return tuple(
        BotSignal(
            signal.name,
            signal.label,
            signal.unit,
            None if math.isnan(value) else round(value, 2),
            getattr(settings, signal.name),
            "higher" if signal.span > 0 else "lower",
            is_met,
            signal.required,
            *_human_range(signal, device),
            round(count, 3),
            round(out_of, 3),
        )
        for signal, value, is_met, count, out_of in zip(
            SIGNALS, values.tolist(), met.tolist(), *tally.tolist(), strict=True
        )
    )


def _human_range(signal: Definition, device: Device | None) -> Range:
    if device:
        return signal.keyboard if device == "keyboard" else signal.controller
    return 0, max(signal.keyboard + signal.controller)  # people who never steer are among these


def estimate_suspicion(pieces: Floats, settings: BotSettings) -> list[Suspicion]:
    """Return a suspicion for each row of `pieces`, which is shaped (row, piece, 2, signal).

    A piece is a block of play or a whole match. The interval comes from resampling the pieces.
    """
    rows, count = pieces.shape[:2]
    resampled = _resampling_weights(count) @ pieces.reshape(rows, count, -1)
    spread = np.sort(suspicion_of(values_of(resampled.reshape(rows, _RESAMPLES, 2, -1)), settings))
    values = suspicion_of(values_of(pieces.sum(axis=1)), settings)
    return [
        Suspicion(_floor(value), _floor(min(low, value)), _floor(max(high, value)))
        for value, low, high in zip(
            values.tolist(), spread[:, _TAIL].tolist(), spread[:, -1 - _TAIL].tolist(), strict=True
        )
    ]


def _floor(suspicion: float) -> float:
    """Round down, because rounding up could show 1.00 for someone under the line."""
    return math.floor(suspicion * 100) / 100


@lru_cache(maxsize=32)  # most matches are about as long as each other
def _resampling_weights(count: int) -> Floats:
    """Return how often each piece is drawn in each resample, shaped (resample, piece)."""
    # A hash gives the same draws in every NumPy, and numpy.random takes longer to import than the
    # whole assessment takes to run.
    noise = np.frombuffer(hashlib.shake_128().digest(4 * _RESAMPLES * count), "<u4")
    drawn = (noise % count).reshape(_RESAMPLES, count) + np.arange(_RESAMPLES)[:, None] * count
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.float64)
