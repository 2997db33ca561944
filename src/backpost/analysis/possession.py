"""What the touches add up to: passes, turnovers, possession and pressure."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from backpost.analysis.attempts import Attempt
from backpost.analysis.declaration import declare
from backpost.analysis.touches import Contacts, TouchSettings, scoring_touches
from backpost.analysis.view import Moment, Point, View, points, ratio, rounded
from backpost.match.teams import TEAMS, Team


@dataclass(frozen=True)
class Touch(Moment):
    """One touch of the ball, and what came of it."""

    player: str
    team: Team
    position_uu: Point | None  # the ball's
    ball_speed_uups: float | None  # as it left
    aerial: bool
    outcome: str  # goal, save, pass, kept, challenge, turnover or none
    xg: float | None = None  # the chance, just before it, that it would be the scoring touch
    threat_added: float | None = None  # for its team, in goals


@dataclass(frozen=True)
class PlayerTouches:
    """One player's touches of the ball, counted by what came of them."""

    count: int | None = declare("Touches", "Touches of the ball", "sum")
    passes: int | None = declare("Passes", "Touches whose outcome was a pass", "sum", better="more")
    passes_received: int | None = declare(
        "Passes received", "Touches that followed a pass", "sum", better="more"
    )
    turnovers: int | None = declare(
        "Turnovers", "Touches whose outcome was a turnover", "sum", better="less"
    )
    challenges: int | None = declare("Challenges", "Touches whose outcome was a challenge", "sum")
    aerials: int | None = declare(
        "Aerial touches",
        "Touches with the car over 300 uu high and off the walls",
        "sum",
        short="Aerials",
    )


@dataclass(frozen=True)
class TeamPossession:
    """How much of the match a team had the ball, and kept it in the opponents' half."""

    possession_pct: float | None = declare(
        "Possession", "Time as the last team to have touched the ball", "mean", "%", better="more"
    )
    pressure_pct: float | None = declare(
        "Pressure", "Time with the ball in the opponents' half", "mean", "%", better="more"
    )


def list_touches(
    view: View, contacts: Contacts, saves: list[Attempt], settings: TouchSettings
) -> tuple[Touch, ...]:
    match, timeline = view.match, view.match.timeline
    player, side = contacts.player, match.side[contacts.player]
    outcome = np.full(len(player), "none", object)
    followed = np.diff(timeline.rally[contacts.frame]) == 0
    gap_s = timeline.time_s[contacts.frame[1:]] - timeline.time_s[contacts.last_frame[:-1]]
    lost = followed & (np.diff(side) != 0)
    contested = lost & (gap_s < settings.challenge_s)
    outcome[:-1][followed] = "pass"
    outcome[:-1][followed & (np.diff(player) == 0)] = "kept"
    outcome[:-1][lost] = "turnover"
    # Both halves of a fifty-fifty are challenges, wherever the ball goes next.
    outcome[:-1][contested] = outcome[1:][contested] = "challenge"
    outcome[[save.touch for save in saves if save.touch is not None]] = "save"
    outcome[[index for index in scoring_touches(match, contacts) if index is not None]] = "goal"
    details = zip(
        [match.players[index] for index in player.tolist()],
        points(match.ball.position[contacts.frame]),
        match.ball.speed[contacts.last_frame].tolist(),
        contacts.aerial.tolist(),
        outcome.tolist(),
        strict=True,
    )
    return tuple(
        Touch(*when, who.id, who.team, place, rounded(speed, 0), aerial, what_came)
        for when, (who, place, speed, aerial, what_came) in zip(
            view.when_each(contacts.frame), details, strict=True
        )
    )


def count_touches(view: View, touches: tuple[Touch, ...]) -> list[PlayerTouches]:
    outcomes = Counter((touch.player, touch.outcome) for touch in touches)
    made = Counter(touch.player for touch in touches)
    received = Counter(then.player for touch, then in pairwise(touches) if touch.outcome == "pass")
    aerials = Counter(touch.player for touch in touches if touch.aerial)
    return [
        PlayerTouches(
            count=made[player.id],
            passes=outcomes[player.id, "pass"],
            passes_received=received[player.id],
            turnovers=outcomes[player.id, "turnover"],
            challenges=outcomes[player.id, "challenge"],
            aerials=aerials[player.id],
        )
        if seconds
        else PlayerTouches()
        for player, seconds in zip(view.match.players, view.seconds_played, strict=True)
    ]


def team_possession(view: View) -> dict[Team, TeamPossession]:
    match = view.match
    seconds = match.timeline.delta_s * match.timeline.clock_running
    held = [float(seconds[match.ball_state.last_hit_team == side].sum()) for side in (0, 1)]
    pressing = [float(seconds[match.ball.position[:, 1] * sign > 0].sum()) for sign in (1, -1)]
    return {
        team: TeamPossession(ratio(held[n], sum(held), 100), ratio(pressing[n], sum(pressing), 100))
        for n, team in enumerate(TEAMS)
    }
