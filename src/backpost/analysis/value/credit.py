"""Credit for each touch and each player: expected goals, and threat added."""

from dataclasses import dataclass

import numpy as np

from backpost.analysis.declaration import declare
from backpost.analysis.possession import Touch
from backpost.analysis.touches import Contacts
from backpost.analysis.value.labels import next_goals
from backpost.analysis.view import View, rounded
from backpost.arrays import Floats, differs_from_previous
from backpost.match.model import Match
from backpost.match.teams import TEAMS, Team

_MOMENTS_KEPT = 3
_NOTABLE_GOALS = 0.1  # about the spread of what an ordinary touch adds


@dataclass(frozen=True)
class PlayerValue:
    """What one player's touches were worth in one match, in goals. It is no measure of skill."""

    xg: float | None = declare(
        "Expected goals",
        "The sum over their touches of the chance, just before each, that it would score",
        "sum",
        better="more",
        digits=2,
        average_digits=2,
        short="xG",
    )
    threat_added: float | None = declare(
        "Threat added",
        "Threat created less threat given away, in goals",
        "sum",
        better="more",
        digits=2,
        average_digits=2,
    )
    threat_created: float | None = declare(
        "Threat created",
        "The sum over the touches that left their team better placed",
        "sum",
        better="more",
        digits=2,
        average_digits=2,
        short="Created",
    )
    threat_given_away: float | None = declare(
        "Threat given away",
        "The sum over the touches that left it worse placed, as a positive number",
        "sum",
        better="less",
        digits=2,
        average_digits=2,
        short="Given away",
    )
    best_moments: tuple[Touch, ...] | None = None  # the best first
    worst_moments: tuple[Touch, ...] | None = None  # the worst first


def threat_added(match: Match, contacts: Contacts, before: Floats, after: Floats) -> Floats:
    """Return what each touch added to its team's threat, less the opponents'.

    `before` and `after` are blue's threat less orange's around each touch. The last touch before a
    goal is followed by the goal itself, so a rally's credits add up to what came of it.

    Reaching the ball is never a fault. So the change between two touches goes to the second only
    if it favours that player's team, and otherwise stays with whoever played the ball.
    """
    scorer, _ = next_goals(match, contacts.frame)
    last = np.roll(differs_from_previous(match.timeline.rally[contacts.frame]), -1)
    after = np.where(last & (scorer >= 0), 1 - 2 * scorer, after)
    sign = 1 - 2 * match.side[contacts.player]
    between = np.where(np.roll(last, 1), 0, before - np.roll(after, 1))
    by_reaching = np.where(between * sign > 0, between, 0)
    added: Floats = sign * (by_reaching + after - before + np.roll(between - by_reaching, -1))
    return added


def credit_players(view: View, touches: tuple[Touch, ...]) -> list[PlayerValue]:
    """Add up each player's valued touches. One who never drove has no figures."""
    return [
        _credit([touch for touch in touches if touch.player == player.id])
        if seconds
        else PlayerValue()
        for player, seconds in zip(view.match.players, view.seconds_played, strict=True)
    ]


def team_xg(touches: tuple[Touch, ...]) -> dict[Team, float | None]:
    return {
        team: rounded(sum(touch.xg or 0 for touch in touches if touch.team == team), 3)
        for team in TEAMS
    }


def _credit(touches: list[Touch]) -> PlayerValue:
    added = np.array([touch.threat_added for touch in touches], float)
    ranked = [(touches[index], added[index]) for index in np.argsort(-added, kind="stable")]
    best = [touch for touch, goals in ranked if goals >= _NOTABLE_GOALS]
    # A save can leave a worse rebound than the model expected, but it still kept the ball out.
    worst = [
        touch
        for touch, goals in reversed(ranked)
        if goals <= -_NOTABLE_GOALS and touch.outcome != "save"
    ]
    return PlayerValue(
        xg=rounded(sum(touch.xg or 0 for touch in touches), 3),
        threat_added=rounded(added.sum(), 3),
        threat_created=rounded(added[added > 0].sum(), 3),
        threat_given_away=rounded(-added[added < 0].sum(), 3),
        best_moments=tuple(best[:_MOMENTS_KEPT]),
        worst_moments=tuple(worst[:_MOMENTS_KEPT]),
    )
