"""Each player's inputs at kickoff: reaction, pre-hold and how alike their kickoffs are."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from backpost.analysis.declaration import declare
from backpost.analysis.view import NOMINAL_FPS, View, rounded
from backpost.arrays import Floats, Ints, first_true
from backpost.match.inputs import FULL, NEUTRAL
from backpost.match.model import Match
from backpost.match.timeline import Phase

_MOST_COMPARED = 60  # kickoffs; comparing is quadratic, and only training packs have more


class KickoffSettings(NamedTuple):
    window_s: float = 200 / NOMINAL_FPS  # rlr-tools' 200 frames


@dataclass(frozen=True)
class PlayerKickoffs:
    """One player's inputs at kickoffs: how soon they drove, and how alike the kickoffs were."""

    count: int | None = declare("Kickoffs", "Kickoffs for which the player had a car", "sum")
    pre_held: int | None = declare(
        "Throttle already held", "Kickoffs with full throttle held as the countdown ended", "sum"
    )
    reaction_mean_s: float | None = declare(
        "Kickoff reaction",
        "The mean time from the countdown's end to throttle, where it began at neutral",
        "mean",
        "s",
        better="less",
        digits=2,
        weight="kickoff.count",
        short="Reaction",
    )
    reaction_sd_s: float | None = declare(
        "Kickoff reaction SD",
        "The population standard deviation of two or more reactions",
        "mean",
        "s",
        digits=2,
        weight="kickoff.count",
        short="Reaction SD",
    )
    steer_variability: float | None = declare(
        "Steering variety",
        "How much steering differs between kickoffs, from 0 (identical) to 1",
        "mean",
        digits=2,
        weight="kickoff.count",
    )
    throttle_variability: float | None = declare(
        "Throttle variety",
        "How much throttle differs between kickoffs, from 0 (identical) to 1",
        "mean",
        digits=2,
        weight="kickoff.count",
    )
    reactions_s: tuple[float | None, ...] = ()  # one for each kickoff that they took part in


def analyse_kickoffs(view: View, settings: KickoffSettings) -> list[PlayerKickoffs]:
    match = view.match
    if "throttle" in match.inputs.unrecorded:
        return [PlayerKickoffs() for _ in match.players]
    classic = not view.convention.carries_inputs_into_kickoff
    windows = kickoff_windows(match, view.rule_time_s, settings)
    return [_player(view, player, windows, classic) for player in range(len(match.players))]


def kickoff_windows(match: Match, time_s: Floats, settings: KickoffSettings) -> list[slice]:
    """Return each kickoff's frames, from the countdown's end to the first touch or time limit."""
    windows = []
    for kickoff in match.timeline.kickoffs:
        limit = int(time_s.searchsorted(time_s[kickoff.start] + settings.window_s - 1e-6))
        stop = min(limit, kickoff.end if kickoff.first_touch is None else kickoff.first_touch)
        windows.append(slice(kickoff.start, max(stop, kickoff.start + 1)))
    return windows


def classic_start(match: Match, player: int, window: slice) -> tuple[bool, int | None]:
    """Return whether throttle was pre-held, and the reaction in frames, as rlr-tools does.

    It reads only the updates that were sent inside the window.
    """
    throttle, sent = (
        match.inputs.throttle[player, window],
        match.inputs.throttle_sent[player, window],
    )
    return bool(sent[0] and throttle[0] == FULL), first_true(sent & (throttle != NEUTRAL))


def _carried_start(match: Match, player: int, window: slice) -> tuple[bool, int | None]:
    """Return whether throttle was pre-held, and the reaction in frames.

    It starts from the throttle as it stood in the countdown. Only a player whose throttle was
    neutral then has a reaction.
    """
    # The earliest builds cut the countdown out, and the frame before is the last rally's.
    counting_down = match.timeline.phase[window.start - 1] == Phase.COUNTDOWN.value
    before = window.start - 1 if counting_down else window.start
    held = int(match.inputs.throttle[player, before])
    moved = match.inputs.throttle[player, window] != NEUTRAL
    return held == FULL, first_true(moved) if held == NEUTRAL else None


def _player(view: View, player: int, windows: list[slice], classic: bool) -> PlayerKickoffs:
    match, time_s = view.match, view.rule_time_s
    inputs = match.inputs
    windows = [window for window in windows if match.cars.present[player, window.start]]
    starts = [(classic_start if classic else _carried_start)(match, player, w) for w in windows]
    reactions = [
        None if frames is None else float(time_s[window.start + frames] - time_s[window.start])
        for (_, frames), window in zip(starts, windows, strict=True)
    ]
    measured = [reaction for reaction in reactions if reaction is not None]

    def controls(window: slice) -> Ints:
        values = np.array([inputs.steer[player, window], inputs.throttle[player, window]])
        if not classic:
            return values
        # Neutral until the first update inside the window.
        sent = [inputs.steer_sent[player, window], inputs.throttle_sent[player, window]]
        return np.where(np.logical_or.accumulate(sent, axis=1), values, NEUTRAL)

    steer, throttle = _variability([controls(window) for window in windows[:_MOST_COMPARED]])
    return PlayerKickoffs(
        count=len(windows),
        pre_held=sum(pre_held for pre_held, _ in starts),
        reaction_mean_s=rounded(sum(measured) / len(measured), 3) if measured else None,
        reaction_sd_s=rounded(float(np.std(measured)), 3) if len(measured) > 1 else None,
        steer_variability=None if "steer" in inputs.unrecorded else steer,
        throttle_variability=throttle,
        reactions_s=tuple(rounded(reaction, 3) for reaction in reactions),
    )


def _variability(sequences: list[Ints]) -> list[float | None]:
    """Return how much steering and throttle differ between kickoffs: 0 is alike, 1 opposite.

    Each sequence is a (control, frame) array. The figure is the mean absolute difference of each
    pair of kickoffs, over their common length.
    """
    count = len(sequences)
    if count < 2:
        return [None, None]
    lengths = np.array([sequence.shape[1] for sequence in sequences])
    padded = np.full((2, count, lengths.max()), np.nan, np.float32)
    for index, sequence in enumerate(sequences):
        padded[:, index, : sequence.shape[1]] = sequence
    gaps = np.fmax(np.abs(padded[:, :, None] - padded[:, None]), 0).sum(axis=3)
    # Every pair appears twice, and each kickoff against itself adds nothing.
    totals = (gaps / np.minimum.outer(lengths, lengths)).sum(axis=(1, 2))
    return [rounded(total / (count * (count - 1)) / FULL, 4) for total in totals]
