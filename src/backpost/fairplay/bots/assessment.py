"""Each player's fair-play result: whether a person should review their play, and on what."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from backpost.analysis.view import clock_text
from backpost.fairplay.bots.classic import ClassicScore
from backpost.fairplay.bots.counting import sample_controls
from backpost.fairplay.bots.evidence import (
    Assessment,
    BotScore,
    BotSignal,
    Suspicion,
    describe_score,
    describe_signals,
    estimate_suspicions,
    higher,
    name_signals,
)
from backpost.fairplay.bots.fingerprint import Device, Fingerprint, guess_device, take_fingerprints
from backpost.fairplay.bots.play import count_play
from backpost.fairplay.bots.score import load_scales
from backpost.fairplay.bots.signals import BotSettings, rule_suspicion
from backpost.fairplay.bots.stretches import BotStretch, find_stretches
from backpost.match.model import Match

__all__ = [
    "BotSettings",
    "PlayerBot",
    "assess_players",
    "match_problem",
    "seldom_updated_cars",
    "whole_verdict",
]

_UNASSESSED_MODES = {
    "Knockout": "In Knockout the controls attack, block and grab, so the signals do not apply.",
    "Training": "Training is drills, not play, so the signals do not apply.",
}
_ESSENTIAL_INPUTS = ("steer", "throttle", "handbrake")
_HELPFUL_INPUTS = {"boosting": "boost", "jumping": "jumps", "ball_cam": "ball cam"}
# Cars are updated about 13 times a second. Every known bot shows at 10, and none at 7.
_LEAST_UPDATES_HZ = 9.0
_LEAST_FPS = 4.0  # real files have 12 or more; this also bounds the grid by the frame count


@dataclass(frozen=True)
class PlayerBot:
    """One player's fair-play result in one match, with the evidence for it."""

    assessment: Assessment
    reason: str
    classic: ClassicScore
    played_s: float | None = None  # live play with a car, whatever the report's convention
    device: Device | None = None
    suspicion: Suspicion | None = None  # over the whole match, as are the signals
    signals: tuple[BotSignal, ...] = ()  # also for short play, so that matches can be pooled
    stretches: tuple[BotStretch, ...] = ()  # only where the whole match is not flagged
    fingerprint: Fingerprint = field(default_factory=Fingerprint)
    score: BotScore | None = None  # like the signals; None in a report stored without one


def match_problem(match: Match) -> str | None:
    """Say why nobody in this match can be assessed, or return None if they can be."""
    timeline = match.timeline
    if not len(timeline):
        return "Only the header could be read, and inputs are in the frames."
    if not (match.cars.present & timeline.live).any():
        return "The replay holds no live play."
    if timeline.delta_s[timeline.live].mean() > 1 / _LEAST_FPS:
        return "The replay has too few frames a second to show inputs."
    if missing := [name for name in _ESSENTIAL_INPUTS if name in match.inputs.unrecorded]:
        return f"The replay records no {' or '.join(missing)}."
    return _UNASSESSED_MODES.get(match.info.mode or "")


def seldom_updated_cars(match: Match) -> list[bool]:
    """Mark the players whose car was updated too seldom for its inputs to be measured."""
    updates, moving_s = match.update_counts
    return list(map(bool, updates < _LEAST_UPDATES_HZ * moving_s))


def assess_players(
    match: Match, classic: list[ClassicScore], settings: BotSettings
) -> list[PlayerBot]:
    """Assess every player, in the order of `match.players`."""
    if problem := match_problem(match):
        timeline = match.timeline
        played = ((match.cars.present & timeline.live) @ timeline.delta_s).tolist()
        return [
            PlayerBot("too_short", problem, score, round(seconds, 1) if len(timeline) else None)
            for score, seconds in zip(classic, played, strict=True)
        ]
    assessor = _Assessor(match, settings)
    return [assessor.assess(player, score) for player, score in enumerate(classic)]


def whole_verdict(signals: tuple[BotSignal, ...], rule: Suspicion, score: BotScore | None) -> str:
    """Say how some play stands against the rule and the score, in words that follow a subject."""
    required = [signal.met for signal in signals if signal.required]
    supporting = [signal.met for signal in signals if not signal.required]
    by_rule = (
        f"meets {sum(required)} of {len(required)} required signals and "
        f"{sum(supporting)} of {len(supporting)} supporting"
    )
    if score is None:
        return by_rule
    by_score = f"scores {score.value:.2f} against a line of {score.line:.2f}"
    if (rule.value >= 1) == (score.suspicion.value >= 1):
        return f"{by_score}, and {by_rule}"
    return by_rule if rule.value >= 1 else by_score


class _Assessor:
    def __init__(self, match: Match, settings: BotSettings) -> None:
        self.match, self.settings = match, settings
        samples = sample_controls(match)
        self.plays = count_play(match, samples)
        self.fingerprints = take_fingerprints(match, samples)
        self.seldom_updated = seldom_updated_cars(match)
        self.scale = load_scales().match
        self.by_rule = estimate_suspicions(
            np.stack([play.rule for play in self.plays]), partial(rule_suspicion, settings=settings)
        )
        self.by_score = estimate_suspicions(
            np.stack([play.scored for play in self.plays]),
            partial(self.scale.suspicion, room=settings.score_room),
        )

    def assess(self, player: int, classic: ClassicScore) -> PlayerBot:
        settings, play, fingerprint = self.settings, self.plays[player], self.fingerprints[player]
        played_s = play.played_s
        device = guess_device(fingerprint)
        seldom_updated = self.seldom_updated[player]
        signals: tuple[BotSignal, ...] = ()
        score = None
        if played_s and not seldom_updated:
            signals = describe_signals(play.rule.sum(axis=0), device, settings)
            score = describe_score(
                play.scored.sum(axis=0), self.scale, settings.score_room, self.by_score[player]
            )
        assessment: Assessment = "no_evidence"
        suspicion: Suspicion | None = None
        stretches: tuple[BotStretch, ...] = ()
        if played_s < settings.least_play_s or not played_s:
            assessment = "too_short"
            reason = f"{int(played_s)} s of live play; {settings.least_play_s:g} s are needed."
        elif score is None:
            reason = "This car was updated too seldom to measure its inputs, so this says nothing."
        else:
            rule = self.by_rule[player]
            suspicion, verdict = higher(rule, score.suspicion), whole_verdict(signals, rule, score)
            if suspicion.value >= 1:
                assessment, score = "review", play.with_moments(score)
                reason = f"The whole match {verdict}.{name_signals(score)}"
            elif stretches := find_stretches(play, device, settings):
                assessment = "review"
                times = " and ".join(map(_clock_range, stretches))
                clearest = max(stretches, key=lambda stretch: stretch.suspicion.value)
                reason = f"Play is like a bot's {times}, not throughout."
                reason += name_signals(clearest.score)
            else:
                reason = f"The match {verdict}: too little for a flag."
                reason += self._missing_inputs_note()
        if self.match.players[player].is_ai:
            reason = f"The game lists this player as AI. {reason}"
        return PlayerBot(
            assessment,
            reason,
            classic,
            played_s,
            device,
            suspicion,
            signals,
            stretches,
            fingerprint,
            score,
        )

    def _missing_inputs_note(self) -> str:
        unrecorded = self.match.inputs.unrecorded
        missing = [words for name, words in _HELPFUL_INPUTS.items() if name in unrecorded]
        if not len(self.match.inputs.dodges.frame):
            missing.append("dodges")
        if not missing:
            return ""
        return f" The replay records no {' or '.join(missing)}, so a bot is harder to see."


def _clock_range(stretch: BotStretch) -> str:
    start, end = (clock_text(at.clock_s, at.overtime) for at in (stretch.start, stretch.end))
    return f"from {start} to {end}"
