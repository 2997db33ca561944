"""Measures the rules for mechanics: `python -m tools.mechanics_evidence REPLAY...`.

It prints the rate of each mechanic in these replays. Where they have the game's counter, it also
tests the rule that finds flip resets without it.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import backpost
from backpost.analysis.conventions import CONVENTIONS
from backpost.analysis.mechanics.detect import RULES
from backpost.analysis.mechanics.flip_reset import find_flip_resets
from backpost.analysis.mechanics.play import Play
from backpost.analysis.touches import TouchSettings, find_contacts
from backpost.analysis.view import View
from backpost.match.model import Match

_GAME_S = 300
_SAME_RESET_S = 0.5


def play_of(match: Match) -> Play:
    return Play(View(match, CONVENTIONS["live"]), find_contacts(match, TouchSettings()))


def thinned(match: Match, per_s: float = 13, phase: float = 0) -> Match:
    """Return the match with its cars updated no more often than this, as they are online."""
    cars, frames = match.cars, np.arange(len(match.timeline))
    sent = np.diff((match.timeline.time_s * per_s + phase) // 1, prepend=-1) > 0
    held = np.maximum.accumulate(frames * sent)
    updated = np.diff(cars.last_update[:, held], prepend=-1) > 0
    fewer = {
        name: getattr(cars, name)[:, held] for name in ("position", "velocity", "present", "_row")
    }
    return replace(match, cars=replace(cars, updated=updated, **fewer))


def resets_against_counter(match: Match) -> Counter[str]:
    """Count the flip resets that the game's counter gives, that the shapes give, and both."""
    uncounted = replace(match, inputs=replace(match.inputs, dodge_refreshed=None))
    counted, shaped = (find_flip_resets(play_of(each)) for each in (match, uncounted))
    time_s = match.timeline.time_s
    both = sum(
        any(
            a.player == b.player and abs(time_s[a.frame] - time_s[b.frame]) < _SAME_RESET_S
            for a in counted
        )
        for b in shaped
    )
    return Counter(counter=len(counted), shapes=len(shaped), both=both)


def main(paths: Sequence[str]) -> None:
    finds: Counter[str] = Counter()
    resets: Counter[str] = Counter()
    played_s = 0.0
    for path in paths:
        replay = backpost.load(path)
        report = backpost.analyze(replay)
        if report.mechanics is None or any("mechanics" in name for name in report.unavailable):
            continue
        finds.update(mechanic.kind for mechanic in report.mechanics)
        finds["50/50"] += 2 * len(report.fifty_fifties or ())
        played_s += sum(player.played_s or 0 for player in report.players)
        if replay.match.inputs.dodge_refreshed is not None:
            resets += resets_against_counter(replay.match)
    print(f"Per player, in five minutes of play, over {played_s / _GAME_S:.0f} of those:")
    for kind in (*RULES, "50/50"):
        print(f"  {kind:15} {finds[kind] * _GAME_S / max(played_s, 1):6.2f}")
    print("Flip resets where the game counts them:", dict(resets))


if __name__ == "__main__":
    main(sys.argv[1:])
