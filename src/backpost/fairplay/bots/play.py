"""One player's play as counts in 5 s blocks, from which any part of it can be assessed."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from backpost.analysis.view import Moment, moment_at
from backpost.arrays import Floats, Ints
from backpost.fairplay.bots.counting import BLOCK_S, Samples, count_controls
from backpost.fairplay.bots.evidence import BotScore, Suspicion, describe_score, estimate_suspicion
from backpost.fairplay.bots.score import SCORED, Scale
from backpost.fairplay.bots.signals import BotSettings, rule_suspicion, tally
from backpost.fairplay.bots.spin import count_spin
from backpost.match.model import Match
from backpost.match.timeline import Timeline

_LEAST_PLAYED_SHARE = 0.85  # of a window; leaves room for a couple of demolitions
_MOMENTS = 2  # for each signal of a flag


class Play(NamedTuple):
    """A player's counts. The first axis of each array is the block."""

    timeline: Timeline
    frames: Ints  # each block's first and last
    seconds: Floats
    rule: Floats  # the tallies of SIGNALS
    scored: Floats  # the tallies of SCORED

    @property
    def played_s(self) -> float:
        return round(float(self.seconds.sum()), 1)

    def part(self, first: int, stop: int) -> "Play":
        at = slice(first, stop)
        return Play(
            self.timeline, self.frames[at], self.seconds[at], self.rule[at], self.scored[at]
        )

    def moment(self, frame: int) -> Moment:
        return moment_at(self.timeline, int(frame))

    def rule_suspicion(self, settings: BotSettings) -> Suspicion:
        return estimate_suspicion(self.rule, partial(rule_suspicion, settings=settings))

    def score(self, scale: Scale, room: float) -> BotScore:
        suspicion = estimate_suspicion(self.scored, partial(scale.suspicion, room=room))
        return describe_score(self.scored.sum(axis=0), scale, room, suspicion)

    def with_moments(self, score: BotScore) -> BotScore:
        """Give each counted signal the blocks that hold the most of it, the fullest first."""
        signals = []
        for signal, counts in zip(score.signals, self.scored[:, 0].T, strict=True):
            fullest = np.argsort(-counts, kind="stable")[: _MOMENTS if signal.counted else 0]
            frames = self.frames[fullest[counts[fullest] > 0], 0]
            signals.append(replace(signal, moments=tuple(map(self.moment, frames))))
        return replace(score, signals=tuple(signals))

    def windows(self, tallies: Floats, length_s: float) -> tuple[Ints, Floats]:
        """Return the first block and the summed tallies of each window that was mostly played."""
        width = window_blocks(length_s)

        def in_windows(blocks: Floats) -> Floats:
            total = blocks.cumsum(axis=0)
            sums = total[width - 1 :].copy()
            sums[1:] -= total[:-width]
            return sums

        played = in_windows(self.seconds) >= _LEAST_PLAYED_SHARE * width * BLOCK_S
        return np.flatnonzero(played), in_windows(tallies)[played]


def window_blocks(length_s: float) -> int:
    return max(1, round(length_s / BLOCK_S))


def count_play(match: Match, samples: Samples) -> list[Play]:
    """Count every signal for each player, in the order of `match.players`."""
    counts = count_controls(match, samples) | count_spin(match, samples)
    return [
        Play(match.timeline, samples.block_frames, *arrays)
        for arrays in zip(counts["seconds"], tally(counts), tally(counts, SCORED), strict=True)
    ]
