"""The chance of winning, from the score, the clock and the threat."""

from typing import NamedTuple

import numpy as np

from backpost.analysis.value.features import HORIZON_S
from backpost.arrays import Floats, Ints
from backpost.match.model import Match

_MOST_GOALS = 48  # that one team is allowed for in the time left
_MOST_EXPECTED_GOALS = 20.0


class Standing(NamedTuple):
    """The score and the clock at each of several moments."""

    lead: Ints  # blue's goals less orange's
    left_s: Floats  # of regulation time, and so 0 in overtime


def standing_at(match: Match, frames: Ints) -> Standing | None:
    """Return the standing at these frames, or None if the match has no time limit."""
    timeline, score = match.timeline, match.result.score
    if timeline.regulation_s is None or score is None:
        return None
    # Goals are counted back from the end, since a recording can miss early ones.
    lead = np.full(len(frames), score["blue"] - score["orange"])
    for goal in match.goals:
        lead[frames < (goal.frame or 0)] -= 1 if goal.team == "blue" else -1
    left_s = np.where(timeline.overtime[frames], 0, np.maximum(timeline.clock_s[frames], 0))
    return Standing(lead, left_s.astype(float))


def wins_by_score(standing: Standing, goals_per_min: Floats | float) -> Floats:
    """Return blue's chance from the score and the clock alone.

    Each team scores at random at the same rate for the time left, and a draw is a coin toss.
    The odds are not fitted to results, since people save the replays of close games.
    """
    lead, left_s = standing
    expected = np.minimum(goals_per_min * left_s / 60, _MOST_EXPECTED_GOALS)
    # Many moments share a second on the clock.
    expected, row = np.unique(expected, return_inverse=True)
    steps = np.ones((len(expected), _MOST_GOALS))
    steps[:, 1:] = expected[:, None] / np.arange(1, _MOST_GOALS)
    goals = np.exp(-expected)[:, None] * steps.cumprod(axis=1)
    # The chance of scoring more than each number, and half that of scoring exactly as many.
    more = goals[:, ::-1].cumsum(axis=1)[:, ::-1] - goals / 2
    comeback = np.where(lead == 0, 0.5, 0.0)
    for gap in range(1, min(int(np.abs(lead).max(initial=0)) + 1, _MOST_GOALS)):
        chances = np.vecdot(goals[:, :-gap], more[:, gap:])
        comeback = np.where(np.abs(lead) == gap, chances[row], comeback)
    return np.where(lead > 0, 1 - comeback, comeback)


def wins_with_threat(standing: Standing, threat: Floats, goals_per_min: Floats | float) -> Floats:
    """Return blue's chance, given that the next ten seconds hold a goal as `threat` says."""
    lead, left_s = standing
    blue, orange = threat
    # Those ten seconds are spent, or about half of them if a goal comes.
    spent_s = np.array([[HORIZON_S / 2], [HORIZON_S / 2], [HORIZON_S]])
    leads = lead + np.array([[1], [-1], [0]])
    rates = np.tile(np.broadcast_to(goals_per_min, lead.shape), 3)
    outcomes = Standing(leads.ravel(), np.maximum(left_s - spent_s, 0).ravel())
    scored, conceded, neither = wins_by_score(outcomes, rates).reshape(3, -1)
    wins: Floats = blue * scored + orange * conceded + (1 - blue - orange) * neither
    return wins
