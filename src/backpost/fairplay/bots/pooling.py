"""Adds up one account's evidence over several matches."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from backpost.analysis.view import ratio
from backpost.arrays import Floats
from backpost.fairplay.bots.assessment import PlayerBot, rule_summary
from backpost.fairplay.bots.evidence import (
    Assessment,
    BotSignal,
    Suspicion,
    describe_signals,
    estimate_suspicion,
)
from backpost.fairplay.bots.fingerprint import HABITS, Device, Fingerprint, guess_device
from backpost.fairplay.bots.signals import SIGNALS, BotSettings
from backpost.text import counted

# A few seconds of play are mostly a kickoff, when people are at their busiest.
_LEAST_POOLED_S = 30
_LEAST_RESAMPLED_MATCHES = 5  # resampling fewer gives an interval that is far too narrow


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


def pool_evidence(bots: Iterable[PlayerBot], settings: BotSettings | None = None) -> PooledBot:
    """Assess an account from its results, one for each match.

    A flag in any match stands. The rule is also applied to all the play together, so short matches
    add up, and a flag never comes from counting near misses.
    """
    settings, bots = settings or BotSettings(), list(bots)
    flagged = sum(bot.assessment == "review" for bot in bots)
    assessed = sum(bool(bot.suspicion) for bot in bots)
    usable = [bot for bot in bots if bot.signals and (bot.played_s or 0) >= _LEAST_POOLED_S]
    played_s = round(sum((bot.played_s or 0 for bot in usable), 0.0), 1)
    fingerprint = pool_fingerprints(bots)
    device = guess_device(fingerprint)
    signals: tuple[BotSignal, ...] = ()
    suspicion = None
    if usable:
        tallies = np.stack([_tally(bot) for bot in usable])
        signals = describe_signals(tallies.sum(axis=0), device, settings)
        if played_s >= settings.least_play_s:
            suspicion = _pooled_suspicion(tallies, usable, settings)

    assessment: Assessment = "review"
    if flagged:
        reason = f"Flagged in {flagged} of {counted(assessed, 'match', 'matches')} assessed."
    elif suspicion is None:
        assessment = "too_short"
        reason = f"{int(played_s)} s of usable play; {settings.least_play_s:g} s are needed."
    elif suspicion.value >= 1:
        reason = f"No one match is flagged, but together they meet {rule_summary(signals)}."
    else:
        assessment = "no_evidence"
        matches = counted(len(usable), "match", "matches")
        reason = f"Over {matches}, meets {rule_summary(signals)}: under the line."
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
    )


def pool_fingerprints(bots: Iterable[PlayerBot]) -> Fingerprint:
    """Average each habit over the matches that measured it, weighted by seconds of play."""
    weighted = [(bot.played_s or 0, vars(bot.fingerprint)) for bot in bots]

    def mean(habit: str) -> float | None:
        known = [(s, habits[habit]) for s, habits in weighted if habits[habit] is not None]
        return ratio(sum(s * value for s, value in known), sum(s for s, _ in known))

    return Fingerprint(**{habit: mean(habit) for habit in HABITS})


def _tally(bot: PlayerBot) -> Floats:
    """Return each signal's two counts. A signal that an older report lacks counts as zero."""
    stored = {signal.name: (signal.count, signal.out_of) for signal in bot.signals}
    return np.array([stored.get(signal.name, (0, 0)) for signal in SIGNALS], np.float64).T


def _pooled_suspicion(tallies: Floats, bots: list[PlayerBot], settings: BotSettings) -> Suspicion:
    pooled = estimate_suspicion(tallies[None], settings)[0]
    if len(bots) >= _LEAST_RESAMPLED_MATCHES:
        return pooled
    own = [bot.suspicion for bot in bots if bot.suspicion]
    return Suspicion(
        pooled.value,
        min([pooled.low, *(interval.low for interval in own)]),
        max([pooled.high, *(interval.high for interval in own)]),
    )
