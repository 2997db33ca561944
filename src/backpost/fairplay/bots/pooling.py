"""Adds up one account's evidence over several matches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from backpost.analysis.view import ratio
from backpost.arrays import Floats
from backpost.fairplay.bots.assessment import PlayerBot, whole_verdict
from backpost.fairplay.bots.evidence import (
    Assessment,
    BotScore,
    BotSignal,
    ScoredSignal,
    Suspicion,
    describe_score,
    describe_signals,
    estimate_suspicion,
    higher,
    name_signals,
)
from backpost.fairplay.bots.fingerprint import HABITS, Device, Fingerprint, guess_device
from backpost.fairplay.bots.score import SCORED, load_scales
from backpost.fairplay.bots.signals import SIGNALS, BotSettings, Measure, rule_suspicion
from backpost.text import counted

# A few seconds of play are mostly a kickoff, when people are at their busiest.
_LEAST_POOLED_S = 30
_LEAST_RESAMPLED_MATCHES = 5  # resampling fewer gives an interval that is far too narrow
_FULL_MATCH_S = 300


@dataclass(frozen=True)
class PooledBot:
    """An account's fair-play result over several matches."""

    assessment: Assessment
    reason: str
    matches: int
    assessed: int  # matches that could be measured by themselves
    flagged: int
    played_s: float  # in the matches that the signals are pooled from
    device: Device | None = None
    suspicion: Suspicion | None = None
    signals: tuple[BotSignal, ...] = ()
    fingerprint: Fingerprint = field(default_factory=Fingerprint)
    score: BotScore | None = None  # from the matches that have one, if they hold enough play


def pool_evidence(bots: Iterable[PlayerBot], settings: BotSettings | None = None) -> PooledBot:
    """Assess an account from its results, one for each match.

    A flag in any match stands. The rule and the score are also applied to all the play together,
    so short matches add up, and a flag never comes from counting near misses.
    """
    settings, bots = settings or BotSettings(), list(bots)
    flagged = sum(bot.assessment == "review" for bot in bots)
    assessed = sum(bool(bot.suspicion) for bot in bots)
    usable = [bot for bot in bots if bot.signals and (bot.played_s or 0) >= _LEAST_POOLED_S]
    played_s = round(sum((bot.played_s or 0 for bot in usable), 0.0), 1)
    fingerprint = pool_fingerprints(bots)
    device = guess_device(fingerprint)
    signals: tuple[BotSignal, ...] = ()
    suspicion, score, verdict = None, None, ""
    if usable:
        tallies = np.stack([_tally(bot.signals, SIGNALS) for bot in usable])
        signals = describe_signals(tallies.sum(axis=0), device, settings)
        if played_s >= settings.least_play_s:
            rule = estimate_suspicion(tallies, partial(rule_suspicion, settings=settings))
            score = _pooled_score(usable, settings)
            verdict = whole_verdict(signals, rule, score)
            suspicion = higher(rule, score.suspicion) if score else rule
            suspicion = _widened(suspicion, [bot.suspicion for bot in usable])

    assessment: Assessment = "review"
    if flagged:
        reason = f"Flagged in {flagged} of {counted(assessed, 'match', 'matches')} assessed."
    elif suspicion is None:
        assessment = "too_short"
        reason = f"{int(played_s)} s of usable play; {settings.least_play_s:g} s are needed."
    elif suspicion.value >= 1:
        reason = f"No one match is flagged, but their play together {verdict}.{name_signals(score)}"
    else:
        assessment = "no_evidence"
        matches = counted(len(usable), "match", "matches")
        reason = f"Over {matches}, the play {verdict}: too little for a flag."
    return PooledBot(
        assessment=assessment,
        reason=reason,
        matches=len(bots),
        assessed=assessed,
        flagged=flagged,
        played_s=played_s,
        device=device,
        suspicion=suspicion,
        signals=signals,
        fingerprint=fingerprint,
        score=score,
    )


def pool_fingerprints(bots: Iterable[PlayerBot]) -> Fingerprint:
    """Average each habit over the matches that measured it, weighted by seconds of play."""
    weighted = [(bot.played_s or 0, vars(bot.fingerprint)) for bot in bots]

    def mean(habit: str) -> float | None:
        known = [(s, habits[habit]) for s, habits in weighted if habits[habit] is not None]
        return ratio(sum(s * value for s, value in known), sum(s for s, _ in known))

    return Fingerprint(**{habit: mean(habit) for habit in HABITS})


def _tally(stored: Iterable[BotSignal | ScoredSignal], wanted: Sequence[Measure]) -> Floats:
    """Return each signal's two counts. A signal that an older report lacks counts as zero."""
    counts = {signal.name: (signal.count, signal.out_of) for signal in stored}
    return np.array([counts.get(signal.name, (0, 0)) for signal in wanted], np.float64).T


def _pooled_score(bots: list[PlayerBot], settings: BotSettings) -> BotScore | None:
    """Score the account's play as one match of its average rates.

    The scale is fitted to single matches, and trusts a ratio more the more was counted. At full
    weight, a person's score would rise with nothing but the number of their matches.
    """
    scores = [bot.score for bot in bots if bot.score]
    seconds = [bot.played_s or 0 for bot in bots if bot.score]
    if not scores or sum(seconds) < settings.least_play_s:
        return None
    weight = min(1, max(_FULL_MATCH_S, *seconds) / sum(seconds))
    tallies = np.stack([_tally(score.signals, SCORED) for score in scores])
    scale, room = load_scales().match, settings.score_room
    suspicion = estimate_suspicion(tallies * weight, partial(scale.suspicion, room=room))
    suspicion = _widened(suspicion, [score.suspicion for score in scores])
    return describe_score(tallies.sum(axis=0), scale, room, suspicion, weight)


def _widened(pooled: Suspicion, matches: Sequence[Suspicion | None]) -> Suspicion:
    """Widen the interval to cover each match's own, if there are too few matches to resample."""
    if len(matches) >= _LEAST_RESAMPLED_MATCHES:
        return pooled
    intervals = [pooled, *filter(None, matches)]
    return Suspicion(
        pooled.value,
        min(interval.low for interval in intervals),
        max(interval.high for interval in intervals),
    )
