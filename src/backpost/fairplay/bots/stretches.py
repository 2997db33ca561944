"""Finds a bot that was switched on for part of a match, which whole-match figures would hide."""

from dataclasses import dataclass

import numpy as np

from backpost.analysis.view import Moment
from backpost.arrays import Bools, Floats, runs
from backpost.fairplay.bots.evidence import BotScore, BotSignal, Suspicion, describe_signals, higher
from backpost.fairplay.bots.fingerprint import Device
from backpost.fairplay.bots.play import Play, window_blocks
from backpost.fairplay.bots.score import SCALE_STRETCH_S, levels_of, load_scales
from backpost.fairplay.bots.signals import CAMERA, BotSettings, rule_suspicion

Span = tuple[int, int]  # a first block, and the block after the last


@dataclass(frozen=True)
class BotStretch:
    """A part of a match in which a player meets the rule, or scores over the line."""

    start: Moment
    end: Moment
    played_s: float
    suspicion: Suspicion
    signals: tuple[BotSignal, ...]
    score: BotScore | None = None  # None in a report stored without one


def find_stretches(
    play: Play, device: Device | None, settings: BotSettings
) -> tuple[BotStretch, ...]:
    """Return a player's flagged stretches.

    A window over the line shows that there is one. Its ends are then moved to where the play
    changes, as far as the whole is still over the line.
    """
    # Many people do not touch the camera for a minute, so that signal is left out.
    play = play._replace(rule=play.rule.copy())
    play.rule[..., CAMERA] = 0
    windows = _flagged_windows(play, settings)
    if not windows:
        return ()
    likeness = _bot_likeness(play, _covered(play, windows))
    spans = []
    for window in windows:
        moved = _moved_ends(window, likeness)
        spans.append(moved if _suspicion(play.part(*moved), settings) >= 1 else window)
    stretches = []
    for first, stop in zip(*runs(_covered(play, spans)), strict=True):
        part = play.part(first, stop)
        if _suspicion(part, settings) < 1:  # spans that each pass can fall short when joined
            parts = (play.part(*span) for span in spans if first <= span[0] < stop)
            part = max(parts, key=lambda candidate: _suspicion(candidate, settings))
        stretches.append(_describe(part, device, settings))
    return tuple(stretches)


def _flagged_windows(play: Play, settings: BotSettings) -> list[Span]:
    firsts, tallies = play.windows(play.rule, settings.stretch_s)
    by_rule = firsts[rule_suspicion(tallies, settings) >= settings.stretch_suspicion]
    # A window shorter than those that the scale was fitted to would be noisier than it allows for.
    scored_s = max(settings.stretch_s, SCALE_STRETCH_S)
    firsts, tallies = play.windows(play.scored, scored_s)
    by_score = firsts[load_scales().stretch.suspicion(tallies, settings.stretch_score_room) >= 1]
    return [
        (first, first + window_blocks(length_s))
        for flagged, length_s in ((by_rule, settings.stretch_s), (by_score, scored_s))
        for first in flagged.tolist()
    ]


def _moved_ends(window: Span, likeness: Floats) -> Span:
    """Return the most bot-like run of blocks through a window's peak, within a window each way."""
    first, stop = window
    peak, reach = first + int(likeness[first:stop].argmax()), stop - first
    before, after = likeness[max(first - reach, 0) : peak + 1], likeness[peak : stop + reach]
    return peak - int(before[::-1].cumsum().argmax()), peak + 1 + int(after.cumsum().argmax())


def _covered(play: Play, spans: list[Span]) -> Bools:
    covered = np.zeros(len(play.seconds), bool)
    for first, stop in spans:
        covered[first:stop] = True
    return covered


def _suspicion(play: Play, settings: BotSettings) -> float:
    score = load_scales().stretch.suspicion(play.scored.sum(axis=0), settings.stretch_score_room)
    return max(float(score), float(rule_suspicion(play.rule.sum(axis=0), settings)))


def _bot_likeness(play: Play, flagged: Bools) -> Floats:
    """Score each block, above zero if it is more like the flagged play than like the rest.

    This is the log of the ratio of Poisson likelihoods, summed over the signals.
    """
    people = load_scales().stretch.ratio
    inside, outside = (
        np.square(levels_of(play.scored[blocks].sum(axis=0), people))
        for blocks in (flagged, ~flagged)
    )
    outside = np.where(np.isnan(outside), people, outside)
    count, out_of = play.scored[:, 0], play.scored[:, 1]
    evidence = count * np.log(inside / outside) - out_of * (inside - outside)
    likeness: Floats = np.nansum(evidence, axis=1)
    return likeness


def _describe(play: Play, device: Device | None, settings: BotSettings) -> BotStretch:
    score = play.with_moments(play.score(load_scales().stretch, settings.stretch_score_room))
    return BotStretch(
        start=play.moment(play.frames[0, 0]),
        end=play.moment(play.frames[-1, 1]),
        played_s=play.played_s,
        suspicion=higher(play.rule_suspicion(settings), score.suspicion),
        signals=describe_signals(play.rule.sum(axis=0), device, settings),
        score=score,
    )
