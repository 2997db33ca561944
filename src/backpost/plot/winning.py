"""The chance of winning through a match."""

from bisect import bisect_right
from typing import TYPE_CHECKING

import numpy as np

from backpost.match.teams import TEAMS
from backpost.plot.canvas import (
    COLOURS,
    GREY,
    MARKERS,
    axes,
    check_report,
    lacking,
    literal,
    team_name,
)
from backpost.report.results import Report

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIZE_IN = (9.0, 3.6)


def win_probability(report: Report, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the chance that blue wins, from 0 to 1 against `time_s`, and return the axes.

    Each goal is marked with the score after it.

    Args:
        report: The match.
        ax: The axes to draw on. The default is a new figure's.

    Raises:
        PlotError: The match has no win probability, as in Hoops. The message says why.

    Example:
        >>> ax = backpost.plot.win_probability(backpost.analyze("match.replay"))
    """
    check_report(report)
    value = report.value
    if value is None or not value.blue_wins:
        raise lacking(report, "win probability", "value", "win_probability")
    times, chances = list(value.time_s), list(value.blue_wins)
    # A forfeit that follows the last goal settles the match, but the goal did not.
    settled_for = None if report.match.forfeit else report.match.winner
    at_the_end = {"blue": 1.0, "orange": 0.0, None: chances[-1]}[settled_for]
    ax = axes(ax, _SIZE_IN)
    for goal in report.goals:
        if goal.time_s is None:
            continue
        # The next sample is at the kickoff, but the chance changes as the goal is scored.
        place = bisect_right(times, goal.time_s)
        after = chances[place] if place < len(chances) else at_the_end
        times.insert(place, goal.time_s)
        chances.insert(place, after)
        ax.scatter(
            goal.time_s,
            after,
            color=COLOURS[goal.team],
            marker=MARKERS[goal.team],
            zorder=3,
            clip_on=False,
        )
        ax.annotate(
            f"{goal.score_after.blue}-{goal.score_after.orange}",
            (goal.time_s, after),
            xytext=(0, 9 if goal.team == "blue" else -10),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize="small",
        )
    ax.step(times, chances, where="post", color=GREY, linewidth=1)
    key = [
        ax.fill_between(
            times, side(chances, 0.5), 0.5, step="post", color=COLOURS[team], alpha=0.3, linewidth=0
        )
        for team, side in zip(TEAMS, (np.maximum, np.minimum), strict=True)
    ]
    names = [literal(team_name(report, team)) for team in TEAMS]
    ax.legend(key, names, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    ax.set(xlabel="Seconds since the first frame", ylabel="Chance that blue wins", ylim=(-0.1, 1.1))
    ax.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    ax.spines[["top", "right"]].set_visible(False)
    return ax
