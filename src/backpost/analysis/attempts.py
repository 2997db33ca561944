"""The shots and saves that the game awarded, each tied to the touch that earned it."""

from dataclasses import dataclass
from typing import NamedTuple

from backpost.analysis.touches import Contacts, scoring_touches
from backpost.analysis.view import Moment, Point, View, point, rounded
from backpost.match.model import Match
from backpost.match.teams import Team

_COUNTER_LEAD_S = 0.2  # a counter can rise a moment before the ball's update shows the touch
_COUNTER_LAG_S = 3.0  # and a save's rises up to this long after it
_FOLLOW_UP_S = 4.0  # from a shot to the touch that puts it in, if others touched it between
MOST_AT_ONCE = 10  # no real counter rises by more, and a forged one must not fill the memory


@dataclass(frozen=True)
class ShotOrSave(Moment):
    """A shot or a save that the game awarded, at the touch that earned it if that was found."""

    player: str
    team: Team
    position_uu: Point | None
    ball_speed_uups: float | None
    scored: bool
    goal_frame: int | None = None  # of the goal that it led to
    xg: float | None = None  # of a shot's touch


class Attempt(NamedTuple):
    """One awarded shot or save. `touch` is an index into the contacts, if the touch was found."""

    frame: int
    player: int
    touch: int | None


def find_attempts(match: Match, contacts: Contacts, counter: str) -> list[Attempt]:
    """Return an attempt for each step of one counter, which is "shots" or "saves", in order."""
    timeline = match.timeline
    attempts: list[Attempt] = []
    for frame, player, amount in match.counters.changes[counter]:
        now_s = timeline.time_s[frame]
        touch = contacts.latest(match, [player], timeline.frame_at(now_s + _COUNTER_LEAD_S))
        if touch is not None and counter == "saves":
            late_s = now_s - timeline.time_s[contacts.last_frame[touch]]
            touch = touch if late_s < _COUNTER_LAG_S else None
        when = frame if touch is None else int(contacts.frame[touch])
        # A counter rises by more than one when an update was lost. Only the last has a sure touch.
        if amount > 0:
            attempts += [Attempt(when, player, None)] * (min(amount, MOST_AT_ONCE) - 1)
            attempts.append(Attempt(when, player, touch))
    # Counters need not rise in the order of the touches that earned them.
    return sorted(attempts, key=lambda attempt: attempt.frame)


def goals_of_shots(
    match: Match, contacts: Contacts, shots: list[Attempt], saves: list[Attempt]
) -> dict[int, int]:
    """Return the frame of the goal that a shot led to, by the shot's index.

    The game awards one shot however often the shooter touches the ball on its way in. So a goal
    belongs to its scorer's last shot, unless that was saved or the move broke down after it.
    """
    found = {}
    for goal, scoring in zip(match.goals, scoring_touches(match, contacts), strict=True):
        if goal.frame is None or scoring is None:
            continue
        shooter = int(contacts.player[scoring]) if goal.scorer is None else goal.scorer
        own = [
            (shot.touch, index)
            for index, shot in enumerate(shots)
            if shot.player == shooter and shot.touch is not None and shot.touch <= scoring
        ]
        if not own:
            continue
        touch, index = max(own)
        since = contacts.frame[touch], contacts.frame[scoring]
        time_s, rally = match.timeline.time_s, match.timeline.rally
        saved = any(
            since[0] < save.frame < since[1] and match.players[save.player].team != goal.team
            for save in saves
        )
        soon = time_s[since[1]] - time_s[contacts.last_frame[touch]] <= _FOLLOW_UP_S
        alone = (contacts.player[touch:scoring] == shooter).all()
        if (soon or alone) and not saved and rally[since[0]] == rally[since[1]]:
            found[index] = goal.frame
    return found


def describe_attempts(
    view: View, contacts: Contacts, attempts: list[Attempt], goal_frames: dict[int, int]
) -> tuple[ShotOrSave, ...]:
    """Return the attempts as events. `goal_frames` has the goal of each that scored, by index."""
    match = view.match
    described = []
    for index, (frame, player, touch) in enumerate(attempts):
        who = match.players[player]
        place = speed = None
        if touch is not None:
            place = point(match.ball.position[frame])
            speed = rounded(match.ball.speed[contacts.last_frame[touch]], 0)
        goal_frame = goal_frames.get(index)
        described.append(
            ShotOrSave(
                *view.when(frame),
                who.id,
                who.team,
                place,
                speed,
                goal_frame is not None,
                goal_frame,
            )
        )
    return tuple(described)
