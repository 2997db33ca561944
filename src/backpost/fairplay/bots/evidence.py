"""The evidence that comes with an assessment: each signal, and the suspicion they add up to."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from backpost.analysis.view import Moment, clock_text
from backpost.arrays import Floats
from backpost.fairplay.bots.fingerprint import Device
from backpost.fairplay.bots.score import SCORED, Scale, average_spreads, counted_spreads
from backpost.fairplay.bots.signals import (
    SIGNALS,
    BotSettings,
    Definition,
    Range,
    progress,
    values_of,
)

Assessment = Literal["review", "no_evidence", "too_short"]

_RESAMPLES = 200
_TAIL = 5  # resamples left outside each end, for 95%
_NAMED = 3  # signals in the sentence that explains a flag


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


@dataclass(frozen=True)
class ScoredSignal:
    """One measurement of the score. It is `count / out_of`, times 100 for a percentage."""

    name: str
    label: str
    unit: str
    value: float | None  # None if unrecorded or too rare to count; it then adds nothing
    people_low: float  # the range seen in people, over whole matches or over 60 s for a stretch
    people_high: float
    spreads: float  # how far above the median person, like standard deviations, from 0 to 8
    counted: bool  # one of those that the score averages
    count: float
    out_of: float
    moments: tuple[Moment, ...] = ()  # in a flag, the starts of the 5 s that hold most of it

    @property
    def meaning(self) -> str:
        """A sentence that says what is counted."""
        return next((signal.meaning for signal in SCORED if signal.name == self.name), "")


@dataclass(frozen=True)
class BotScore:
    """How far a player's most unusual signals lie from people's. It requires no single signal."""

    value: float
    line: float
    suspicion: Suspicion
    signals: tuple[ScoredSignal, ...]

    @property
    def strongest(self) -> list[ScoredSignal]:
        """The signals that the score averages, the most unusual first."""
        counted = (signal for signal in self.signals if signal.counted)
        return sorted(counted, key=lambda signal: -signal.spreads)


def describe_score(
    tally: Floats, scale: Scale, room: float, suspicion: Suspicion, weight: float = 1
) -> BotScore:
    """Turn a tally into a score and its signals. It is scored as if `weight` times as long."""
    spreads = scale.spreads(tally * weight)
    counted = counted_spreads(spreads)
    values = values_of(tally, SCORED).round(2).tolist()
    columns = (scale.low, scale.high, spreads.round(2), counted, *tally.round(3))
    signals = tuple(
        ScoredSignal(signal.name, signal.label, signal.unit, _known(value), *figures)
        for signal, value, *figures in zip(
            SCORED, values, *(column.tolist() for column in columns), strict=True
        )
    )
    value = _floor(float(average_spreads(spreads)))
    return BotScore(value, scale.line(room), suspicion, signals)


def name_signals(score: BotScore | None) -> str:
    """Return a sentence, after a space, on the strongest signals; or nothing if there are none."""
    parts = []
    for signal in score.strongest[:_NAMED] if score else ():
        unit = "%" if signal.unit == "%" else f" {signal.unit}".replace("/", "per ")
        seen = "".join(f"; see {clock_text(m.clock_s, m.overtime)}" for m in signal.moments[:1])
        people = f"people {signal.people_low:g} to {signal.people_high:g}"
        parts.append(f"{signal.label.lower()} {signal.value:.1f}{unit} ({people}{seen})")
    return f" Most unusual: {', '.join(parts)}." if parts else ""


def higher(rule: Suspicion, score: Suspicion) -> Suspicion:
    """Join the suspicions of the rule and of the score, either of which can raise a flag."""
    return Suspicion(
        max(rule.value, score.value), max(rule.low, score.low), max(rule.high, score.high)
    )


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
            _known(value),
            getattr(settings, signal.name),
            "higher" if signal.span > 0 else "lower",
            is_met,
            signal.required,
            *_human_range(signal, device),
            count,
            out_of,
        )
        for signal, value, is_met, count, out_of in zip(
            SIGNALS, values.round(2).tolist(), met.tolist(), *tally.round(3).tolist(), strict=True
        )
    )


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value


def _human_range(signal: Definition, device: Device | None) -> Range:
    if device:
        return signal.keyboard if device == "keyboard" else signal.controller
    return 0, max(signal.keyboard + signal.controller)  # people who never steer are among these


def estimate_suspicion(pieces: Floats, suspicion_of: Callable[[Floats], Floats]) -> Suspicion:
    """Return the suspicion of the sum of `pieces`, which is shaped (piece, 2, signal).

    A piece is a block of play or a whole match. The interval comes from resampling the pieces.
    """
    return estimate_suspicions(pieces[None], suspicion_of)[0]


def estimate_suspicions(
    pieces: Floats, suspicion_of: Callable[[Floats], Floats]
) -> list[Suspicion]:
    """Do as `estimate_suspicion` does for several players at once, who are on a first axis."""
    players, count, *tally_shape = pieces.shape
    # Each signal's resamples lie together in memory, which makes the arithmetic on them quicker.
    tallies = np.empty((*tally_shape, players, 1 + _RESAMPLES))
    by_signal = pieces.transpose(2, 3, 0, 1)
    tallies[..., 0] = by_signal.sum(axis=-1)
    np.matmul(by_signal, _resampling_weights(count), out=tallies[..., 1:])
    suspicions = suspicion_of(tallies.transpose(2, 3, 0, 1))
    intervals = np.sort(suspicions[:, 1:])[:, [_TAIL, -1 - _TAIL]]
    return [
        Suspicion(_floor(value), _floor(min(low, value)), _floor(max(high, value)))
        for value, (low, high) in zip(suspicions[:, 0].tolist(), intervals.tolist(), strict=True)
    ]


def _floor(suspicion: float) -> float:
    """Round down, because rounding up could show 1.00 for someone under the line."""
    return math.floor(suspicion * 100) / 100


@lru_cache(maxsize=32)  # most matches are about as long as each other
def _resampling_weights(count: int) -> Floats:
    """Return how often each piece is drawn in each resample, shaped (piece, resample)."""
    # A hash gives the same draws in every NumPy, and numpy.random takes longer to import than the
    # whole assessment takes to run.
    noise = np.frombuffer(hashlib.shake_128().digest(4 * _RESAMPLES * count), "<u4")
    drawn = (noise % count).reshape(_RESAMPLES, count) + np.arange(_RESAMPLES)[:, None] * count
    draws = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
    return draws.T.astype(np.float64, order="C")
