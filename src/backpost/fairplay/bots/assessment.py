"""Each player's fair-play result: whether a person should review their play, and on what."""

from dataclasses import dataclass, field

from backpost.analysis.view import clock_text
from backpost.fairplay.bots.classic import ClassicScore
from backpost.fairplay.bots.counting import count_blocks, sample_controls
from backpost.fairplay.bots.evidence import (
    Assessment,
    BotSignal,
    Suspicion,
    describe_signals,
    estimate_suspicion,
)
from backpost.fairplay.bots.fingerprint import Device, Fingerprint, guess_device, take_fingerprints
from backpost.fairplay.bots.signals import BotSettings, tally
from backpost.fairplay.bots.stretches import (
    BotStretch,
    describe_stretch,
    flagged_spans,
    scan_windows,
)
from backpost.match.model import Match

__all__ = ["BotSettings", "PlayerBot", "assess_players", "match_problem", "rule_summary"]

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


def rule_summary(signals: tuple[BotSignal, ...]) -> str:
    """Count the signals met, as in "3 of 4 required signals and 1 of 5 supporting"."""
    required = [signal.met for signal in signals if signal.required]
    supporting = [signal.met for signal in signals if not signal.required]
    return (
        f"{sum(required)} of {len(required)} required signals and "
        f"{sum(supporting)} of {len(supporting)} supporting"
    )


class _Assessor:
    def __init__(self, match: Match, settings: BotSettings) -> None:
        self.match, self.settings = match, settings
        self.samples = sample_controls(match)
        counts = count_blocks(match, self.samples)
        self.seconds, self.tallies = counts["seconds"], tally(counts)
        self.suspicions = estimate_suspicion(self.tallies, settings)
        self.windows = scan_windows(self.tallies, self.seconds, settings)
        self.fingerprints = take_fingerprints(match, self.samples)
        updates, moving_s = match.update_counts
        self.seldom_updated = (updates < _LEAST_UPDATES_HZ * moving_s).tolist()

    def assess(self, player: int, classic: ClassicScore) -> PlayerBot:
        settings, fingerprint = self.settings, self.fingerprints[player]
        played_s = round(float(self.seconds[player].sum()), 1)
        device = guess_device(fingerprint)
        seldom_updated = self.seldom_updated[player]
        signals: tuple[BotSignal, ...] = ()
        if played_s and not seldom_updated:
            signals = describe_signals(self.tallies[player].sum(axis=0), device, settings)
        assessment: Assessment = "no_evidence"
        suspicion: Suspicion | None = None
        stretches: tuple[BotStretch, ...] = ()
        if played_s < settings.least_play_s or not played_s:
            assessment = "too_short"
            reason = f"{int(played_s)} s of live play; {settings.least_play_s:g} s are needed."
        elif seldom_updated:
            reason = "This car was updated too seldom to measure its inputs, so this says nothing."
        elif (suspicion := self.suspicions[player]).value >= 1:
            assessment, reason = "review", f"The whole match meets {rule_summary(signals)}."
        elif stretches := self._stretches(player, device):
            assessment = "review"
            times = " and ".join(map(_clock_range, stretches))
            reason = f"Play is like a bot's {times}, not throughout."
        else:
            reason = f"Meets {rule_summary(signals)}, which is under the line."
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
        )

    def _stretches(self, player: int, device: Device | None) -> tuple[BotStretch, ...]:
        tallies, seconds = self.tallies[player], self.seconds[player]
        return tuple(
            describe_stretch(
                self.match.timeline, self.samples, span, tallies, seconds, device, self.settings
            )
            for span in flagged_spans(self.windows[player], tallies, self.settings)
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
