"""One account's evidence over several matches, from the plain data that reports store."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from backpost.analysis.view import ratio
from backpost.arrays import Floats
from backpost.fairplay.bots.assessment import rule_summary
from backpost.fairplay.bots.evidence import (
    Assessment,
    Signal,
    Suspicion,
    describe_signals,
    estimate_suspicion,
)
from backpost.fairplay.bots.fingerprint import HABITS, Device, Fingerprint, guess_device
from backpost.fairplay.bots.signals import SIGNALS, BotSettings
from backpost.text import counted

Stored = Mapping[str, Any]

# A few seconds of play are mostly a kickoff, when people are at their busiest.
_LEAST_POOLED_S = 30
_LEAST_RESAMPLED_MATCHES = 5  # resampling fewer gives an interval that is far too narrow


@dataclass(frozen=True)
class PooledBot:
    assessment: Assessment
    reason: str
    matches: int
    assessed: int  # matches that could be measured by themselves
    flagged: int
    played_s: float  # in the matches that the signals are pooled from
    device: Device | None = None
    suspicion: Suspicion | None = None
    signals: tuple[Signal, ...] = ()
    fingerprint: Fingerprint = field(default_factory=Fingerprint)


def pool_evidence(bots: Iterable[Stored], settings: BotSettings | None = None) -> PooledBot:
    """Pool what `report.to_dict()` holds under a player's `bot`, given once for each match.

    A flag in any match stands. The rule is also applied to all the play together, so short matches
    add up, and a flag never comes from counting near misses.
    """
    settings, bots = settings or BotSettings(), list(bots)
    flagged = sum(bot.get("assessment") == "review" for bot in bots)
    assessed = sum(bool(bot.get("suspicion")) for bot in bots)
    usable = [b for b in bots if b.get("signals") and (b.get("played_s") or 0) >= _LEAST_POOLED_S]
    played_s = round(sum((bot["played_s"] for bot in usable), 0.0), 1)
    fingerprint = pool_fingerprints(bots)
    device = guess_device(fingerprint)
    signals: tuple[Signal, ...] = ()
    suspicion = None
    if usable:
        tallies = np.stack([_stored_tally(bot) for bot in usable])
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


def pool_fingerprints(bots: Iterable[Stored]) -> Fingerprint:
    """Each habit's mean over the matches that know it, weighted by seconds of play."""
    weighted = [(bot.get("played_s") or 0, bot.get("fingerprint") or {}) for bot in bots]

    def mean(habit: str) -> float | None:
        known = [(s, habits[habit]) for s, habits in weighted if habits.get(habit) is not None]
        return ratio(sum(s * value for s, value in known), sum(s for s, _ in known))

    return Fingerprint(**{habit: mean(habit) for habit in HABITS})


def _stored_tally(bot: Stored) -> Floats:
    """A signal that an older report lacks adds nothing."""
    stored = {signal["name"]: (signal["count"], signal["out_of"]) for signal in bot["signals"]}
    return np.array([stored.get(signal.name, (0, 0)) for signal in SIGNALS], np.float64).T


def _pooled_suspicion(tallies: Floats, bots: list[Stored], settings: BotSettings) -> Suspicion:
    pooled = estimate_suspicion(tallies[None], settings)[0]
    if len(bots) >= _LEAST_RESAMPLED_MATCHES:
        return pooled
    own = [bot["suspicion"] for bot in bots if bot.get("suspicion")]
    return Suspicion(
        pooled.value,
        min([pooled.low, *(interval["low"] for interval in own)]),
        max([pooled.high, *(interval["high"] for interval in own)]),
    )
