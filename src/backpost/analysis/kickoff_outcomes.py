"""How each kickoff went: who went for it, how quickly, and which side came out ahead."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from backpost.analysis.touches import Contacts
from backpost.analysis.view import Moment, View, attacker_of, rounded
from backpost.arrays import length
from backpost.match.model import Match
from backpost.match.teams import TEAMS, Team
from backpost.match.timeline import Kickoff

# The standard spawns lie at |x| = 0, 256 and 2,048.
_OFF_CENTRE_UU = 128
_CORNER_UU = 1100
_SAME_TOUCH_S = 0.5  # between the game's flag for the first touch and the touch that we find
_SLOWER_TAKER_S = 0.5  # the second car to the ball arrives within this long of the first touch


class KickoffOutcomeSettings(NamedTuple):
    went_uu: float = 1000.0  # a team's nearest car at the first touch went, if it is this close
    reached_uu: float = 250.0  # from the centre spot: a car's length short of the ball
    settle_s: float = 3.0  # after the first touch, when the ball's half is judged
    neutral_uu: float = 1000.0  # either side of the halfway line counts for nobody
    quick_goal_s: float = 10.0


@dataclass(frozen=True)
class KickoffRole:
    """What one player did at one kickoff."""

    player: str
    spawn: str | None
    went: bool
    time_to_ball_s: float | None
    boost_left_pct: float | None  # at the first touch
    speed_flip: bool | None = None  # before the first touch


@dataclass(frozen=True)
class KickoffOutcome(Moment):
    """One kickoff: who went for the ball, and which team came out ahead."""

    first_touch_s: float | None  # None if nobody touched the ball
    first_toucher: str | None
    gained: Team | None  # None if the ball stayed near the middle
    goal_for: Team | None
    goal_after_s: float | None
    players: tuple[KickoffRole, ...]


def analyse_kickoff_outcomes(
    view: View, contacts: Contacts, settings: KickoffOutcomeSettings
) -> tuple[KickoffOutcome, ...]:
    return tuple(_outcome(view, k, contacts, settings) for k in view.match.timeline.kickoffs)


def _outcome(
    view: View, kickoff: Kickoff, contacts: Contacts, settings: KickoffOutcomeSettings
) -> KickoffOutcome:
    match, time_s = view.match, view.match.timeline.time_s
    when, touch = view.when(kickoff.start), kickoff.first_touch
    roles = _roles(view, kickoff, settings)
    if touch is None:
        return KickoffOutcome(*when, None, None, None, None, None, roles)
    first = int(contacts.frame.searchsorted(kickoff.start))
    toucher = None
    found_s = time_s[contacts.frame[first]] if first < len(contacts.frame) else np.inf
    if abs(found_s - time_s[touch]) < _SAME_TOUCH_S:
        toucher = match.players[contacts.player[first]].id
    settled = min(match.timeline.frame_at(time_s[touch] + settings.settle_s), kickoff.end - 1)
    ball_y = float(match.ball.position[settled, 1])
    goal_for, goal_after_s = None, None
    for goal in match.goals:
        if goal.frame is not None and touch <= goal.frame <= kickoff.end:
            after_s = float(time_s[goal.frame] - time_s[touch])
            if after_s <= settings.quick_goal_s:
                goal_for, goal_after_s = goal.team, rounded(after_s)
    return KickoffOutcome(
        *when,
        first_touch_s=rounded(time_s[touch] - time_s[kickoff.start]),
        first_toucher=toucher,
        gained=attacker_of(ball_y) if abs(ball_y) > settings.neutral_uu else None,
        goal_for=goal_for,
        goal_after_s=goal_after_s,
        players=roles,
    )


def _roles(
    view: View, kickoff: Kickoff, settings: KickoffOutcomeSettings
) -> tuple[KickoffRole, ...]:
    match, timeline = view.match, view.match.timeline
    touch = kickoff.first_touch
    takers: dict[int, float | None] = {}
    if touch is not None:
        last = timeline.frame_at(timeline.time_s[touch] + _SLOWER_TAKER_S)
        frames = np.arange(kickoff.start, last + 1)
        distance = length(match.car_positions_at(frames) - match.ball.position[max(touch - 1, 0)])
        at_touch = np.nan_to_num(distance[:, touch - kickoff.start], nan=np.inf).tolist()
        for team in TEAMS:
            taker = min(match.teammates(team), key=at_touch.__getitem__, default=None)
            if taker is not None and at_touch[taker] < settings.went_uu:
                arrived = timeline.time_s[frames[distance[taker] < settings.reached_uu]]
                started_s = timeline.time_s[kickoff.start]
                takers[taker] = rounded(arrived[0] - started_s) if len(arrived) else None
    return tuple(
        KickoffRole(
            player.id,
            _spawn(match, index, kickoff.start),
            went=index in takers,
            time_to_ball_s=takers.get(index),
            boost_left_pct=None if touch is None else rounded(match.boost.level[index, touch], 1),
        )
        for index, player in enumerate(match.players)
        if match.cars.present[index, kickoff.start]
    )


def _spawn(match: Match, player: int, frame: int) -> str | None:
    if match.arena.shape != "standard":
        return None
    x = float(match.cars.position[player, frame, 0])
    if abs(x) < _OFF_CENTRE_UU:
        return "centre"
    # The game's axes are left-handed: facing +y, as blue does, +x is on the left.
    hand = "left" if (x > 0) == (match.players[player].team == "blue") else "right"
    return f"{hand} corner" if abs(x) > _CORNER_UU else f"back {hand}"
