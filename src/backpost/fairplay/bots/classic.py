"""rlr-tools' bot score. It mostly detects keyboards, so it is shown only with its error rate."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from backpost.analysis.kickoff import KickoffSettings, classic_start, kickoff_windows
from backpost.analysis.view import NOMINAL_FPS
from backpost.arrays import Ints
from backpost.match.inputs import FULL, NEUTRAL
from backpost.match.model import Match

# Measured on matches from before bots were seen online: 140 of 622 people, 43 of 43 on keyboard.
FALSE_FLAG_PCT = 22.5
ERROR_RATE = (
    "The classic score calls 22% of known people bots, and every keyboard player. Do not act on it."
)

_DIGITAL = {0, NEUTRAL, FULL}
_INPUT_FACTORS = ((10, 0.9), (50, 0.75), (75, 0.6), (100, 0.4))  # by distinct values, at most
_CONSISTENCY_FACTORS = ((1, 1.5), (3, 1.3), (5, 1.1))  # by deviation in frames, under
_PLATFORM_FACTORS = {"Epic": 1.0, "Steam": 0.75}
_OTHER_PLATFORM_FACTOR = 0.85
_PRE_HOLD_FACTOR = 0.4


class ClassicSettings(NamedTuple):
    least_steer_samples: float = 10
    least_kickoffs: float = 3
    likely_bot_score: float = 0.5
    bot_score: float = 0.9


@dataclass(frozen=True)
class ClassicScore:
    """The score of rlr-tools and its factors. They are None if inputs were not recorded."""

    score: float | None = None
    verdict: str | None = None
    unique_steer: int | None = None
    unique_throttle: int | None = None
    discrete_only: bool | None = None
    pre_holds: int | None = None
    input_factor: float | None = None
    platform_factor: float | None = None
    pre_hold_factor: float | None = None
    consistency_factor: float | None = None
    false_flag_pct: float = FALSE_FLAG_PCT


def classic_scores(
    match: Match, settings: ClassicSettings, kickoff: KickoffSettings
) -> list[ClassicScore]:
    """Score each player by the published rules, over every frame, whatever the convention."""
    windows = kickoff_windows(match, np.arange(len(match.timeline)) / NOMINAL_FPS, kickoff)
    return [_score(match, player, windows, settings) for player in range(len(match.players))]


def _score(
    match: Match, player: int, windows: list[slice], settings: ClassicSettings
) -> ClassicScore:
    inputs = match.inputs
    if "throttle" in inputs.unrecorded or not match.cars.present[player].any():
        return ClassicScore()
    steer_samples = inputs.steer[player].compress(inputs.steer_sent[player])
    steer = _distinct(steer_samples)
    throttle = _distinct(inputs.throttle[player].compress(inputs.throttle_sent[player]))
    discrete_only = steer | throttle <= _DIGITAL
    if len(steer_samples) < settings.least_steer_samples:
        input_factor = 0.0
    elif discrete_only:
        input_factor = 1.0
    else:
        fewest = min(len(steer), len(throttle))
        input_factor = next((factor for most, factor in _INPUT_FACTORS if fewest <= most), 0.0)

    starts = [classic_start(match, player, window) for window in windows]
    pre_holds = sum(pre_held for pre_held, _ in starts)
    reactions = [frames for _, frames in starts if frames is not None]
    consistency = 1.0
    if reactions and len(reactions) >= settings.least_kickoffs:
        deviation = np.std(reactions)
        consistency = next((f for under, f in _CONSISTENCY_FACTORS if deviation < under), 1.0)

    platform = _PLATFORM_FACTORS.get(match.players[player].platform or "", _OTHER_PLATFORM_FACTOR)
    pre_hold = _PRE_HOLD_FACTOR if pre_holds else 1.0
    score = round(min(1.0, input_factor * platform * pre_hold * consistency), 4)
    verdict = "Likely Bot" if score >= settings.likely_bot_score else "Human"
    return ClassicScore(
        score=score,
        verdict="Bot" if score >= settings.bot_score else verdict,
        unique_steer=len(steer),
        unique_throttle=len(throttle),
        discrete_only=discrete_only,
        pre_holds=pre_holds,
        input_factor=input_factor,
        platform_factor=platform,
        pre_hold_factor=pre_hold,
        consistency_factor=consistency,
    )


def _distinct(samples: Ints) -> set[int]:
    return set(np.flatnonzero(np.bincount(samples)).tolist())
