"""Finds a bot that was switched on for part of a match, which whole-match figures would hide."""

from dataclasses import dataclass

import numpy as np

from backpost.analysis.view import Moment, moment_at
from backpost.arrays import Floats, runs
from backpost.fairplay.bots.counting import BLOCK_S, Samples
from backpost.fairplay.bots.evidence import (
    BotSignal,
    Suspicion,
    describe_signals,
    estimate_suspicion,
)
from backpost.fairplay.bots.fingerprint import Device
from backpost.fairplay.bots.signals import (
    CAMERA,
    REQUIRED,
    SIGNALS,
    BotSettings,
    lines_of,
    suspicion_of,
    values_of,
)
from backpost.match.timeline import Timeline

_LEAST_PLAYED_SHARE = 0.85  # of a window; leaves room for a couple of demolitions
# A block belongs to a stretch if it is, on average, this far from the median person to the lines.
_EDGE_PROGRESS = 0.8


@dataclass(frozen=True)
class BotStretch:
    """A part of a match in which a player meets the rule."""

    start: Moment
    end: Moment
    played_s: float
    suspicion: Suspicion
    signals: tuple[BotSignal, ...]


def without_camera(tallies: Floats) -> Floats:
    """Leave out the camera signal, because many people do not touch the camera for a minute."""
    others = tallies.copy()
    others[..., CAMERA] = 0
    return others


def window_blocks(settings: BotSettings) -> int:
    return max(1, round(settings.stretch_s / BLOCK_S))


def scan_windows(tallies: Floats, seconds: Floats, settings: BotSettings) -> Floats:
    """Return the suspicion in each window of `stretch_s`, shaped (player, first block).

    It is NaN if the player was absent for too much of the window.
    """
    width = window_blocks(settings)

    def in_windows(blocks: Floats) -> Floats:
        total = np.cumsum(blocks, axis=1)
        sums = total[:, width - 1 :].copy()
        sums[:, 1:] -= total[:, :-width]
        return sums

    played = in_windows(seconds) >= _LEAST_PLAYED_SHARE * width * BLOCK_S
    suspicion = suspicion_of(values_of(in_windows(without_camera(tallies))), settings)
    return np.where(played, suspicion, np.nan)


def flagged_spans(windows: Floats, tallies: Floats, settings: BotSettings) -> list[tuple[int, int]]:
    """Return one player's stretches, each as its first block and the block after its last.

    A window over the line shows that there is one. Its ends are then moved to where the play
    changes, as far as the whole still meets the rule.
    """
    over = windows >= settings.stretch_suspicion
    if not over.any():
        return []
    width, tallies = window_blocks(settings), without_camera(tallies)
    running = np.concatenate([[0], np.cumsum(_bot_likeness(tallies, settings))])
    inside = np.zeros(len(tallies), bool)
    for window in np.flatnonzero(over).tolist():
        middle = window + width // 2
        first = int(running[: middle + 1].argmin())
        stop = middle + 1 + int(running[middle + 1 :].argmax())
        if suspicion_of(values_of(tallies[first:stop].sum(axis=0)), settings) < 1:
            first, stop = window, window + width
        inside[first:stop] = True
    firsts, stops = runs(inside)
    return list(zip(firsts.tolist(), stops.tolist(), strict=True))


def _bot_likeness(tallies: Floats, settings: BotSettings) -> Floats:
    """Score each block, above zero if it is more like a bot's play than a person's."""
    likeness = np.zeros(len(tallies))
    for index, (signal, line) in enumerate(
        zip(SIGNALS[:REQUIRED], lines_of(settings), strict=False)
    ):
        count, out_of = tallies[:, 0, index], tallies[:, 1, index]
        edge = (line - (1 - _EDGE_PROGRESS) * signal.span) / signal.scale
        # In units of Poisson noise, so that the signals with more events weigh more.
        likeness += (count - edge * out_of) / np.sqrt(max(count.mean(), 1))
    return likeness


def describe_stretch(
    timeline: Timeline,
    samples: Samples,
    span: tuple[int, int],
    tallies: Floats,
    seconds: Floats,
    device: Device | None,
    settings: BotSettings,
) -> BotStretch:
    blocks = without_camera(tallies[slice(*span)])
    start, end = (moment_at(timeline, frame) for frame in samples.block_frames(*span))
    return BotStretch(
        start=start,
        end=end,
        played_s=round(float(seconds[slice(*span)].sum()), 1),
        suspicion=estimate_suspicion(blocks[None], settings)[0],
        signals=describe_signals(blocks.sum(axis=0), device, settings),
    )
