"""Finds something to watch for a takeaway, even one that is about the whole match."""

from backpost.analysis.lapses import EMPTY_BOOST
from backpost.analysis.movement import MovementSettings
from backpost.analysis.view import attack_sign
from backpost.arrays import runs
from backpost.match.model import Match
from backpost.report.results import Report, Takeaway


def example_frames(takeaway: Takeaway, report: Report, match: Match) -> tuple[str, list[int]]:
    """Return the words that introduce the moments to watch, and the frames of those moments."""
    kind, team = takeaway.kind, takeaway.team
    if takeaway.frames:
        return "", list(takeaway.frames)
    if kind == "kickoffs_won":
        won = [kickoff.frame for kickoff in report.kickoffs or () if kickoff.gained == team]
        return "", [frame for frame in won if frame is not None]
    if kind == "pressure":
        holds = match.ball.position[:, 1] * attack_sign(team) > 0
    elif kind in ("empty_tank", "wasted_boost"):
        player = [player.id for player in match.players].index(takeaway.player or "")
        holds = match.boost.level[player] < EMPTY_BOOST
        if kind == "wasted_boost":
            supersonic = match.cars.speed[player] >= MovementSettings().supersonic_uups
            holds = supersonic & (match.boost.spent[player] > 0)
    else:
        return "", []
    starts, ends = runs(holds & match.timeline.live)
    return "Longest spell:", [int(starts[(ends - starts).argmax()])] if len(starts) else []
