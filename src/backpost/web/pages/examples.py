"""Something to watch for each takeaway that is about the whole match, and so names no moment."""

from typing import Any

from backpost.analysis.movement import MovementSettings
from backpost.analysis.view import attack_sign
from backpost.arrays import runs
from backpost.match.model import Match

_EMPTY_BOOST = 0.5  # shows as 0


def example_frames(
    takeaway: dict[str, Any], report: dict[str, Any], match: Match
) -> tuple[str, list[int]]:
    """The words that introduce the moments, and their frames."""
    kind, team = takeaway["kind"], takeaway["team"]
    if takeaway["frames"]:
        return "", takeaway["frames"]
    if kind == "kickoffs_won":
        return "", [kickoff["frame"] for kickoff in report["kickoffs"] if kickoff["gained"] == team]
    if kind == "pressure":
        holds = match.ball.position[:, 1] * attack_sign(team) > 0
    elif kind in ("empty_tank", "wasted_boost"):
        player = [one.id for one in match.players].index(takeaway["player"])
        holds = match.boost.level[player] < _EMPTY_BOOST
        if kind == "wasted_boost":
            supersonic = match.cars.speed[player] >= MovementSettings().supersonic_uups
            holds = supersonic & (match.boost.spent[player] > 0)
    else:
        return "", []
    starts, ends = runs(holds & match.timeline.live)
    return "Longest spell:", [int(starts[(ends - starts).argmax()])] if len(starts) else []
