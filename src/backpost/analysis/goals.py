"""Each goal: the move that made it, the shot, and where the defence was."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from backpost.analysis.possession import Touch
from backpost.analysis.summary import Score
from backpost.analysis.touches import Contacts, scoring_touches
from backpost.analysis.view import Moment, Point, View, attack_sign, point, rounded
from backpost.match.goals import Goal
from backpost.match.teams import TEAMS, Team, opponent

_NEAR_GOAL_UU = 4000.0
_STOPPED_EARLY_S = 0.5
_RESPAWN_S = 3.5  # a demolished car is gone for three seconds


@dataclass(frozen=True)
class Defender:
    """A defender at the moment of the shot. A demolished car has no place and no boost."""

    player: str
    position_uu: Point | None
    goal_distance_uu: float | None
    boost_pct: float | None
    goal_side: bool  # nearer to their own goal line than the ball
    last_defender: bool  # the nearest to their own goal
    demolished: bool


@dataclass(frozen=True)
class GoalSequence:
    """The move that led to a goal: its touches, the shot, and where the defenders were."""

    touches: tuple[Touch, ...]  # the scoring team's, since the opponents last had it, or the assist
    passes: int
    duration_s: float | None
    from_kickoff: bool  # the opponents never had it
    shot_position_uu: Point | None
    shot_speed_uups: float | None
    shot_distance_uu: float | None
    defenders: tuple[Defender, ...]


@dataclass(frozen=True)
class GoalReport(Moment):
    """One goal: who scored it, the score after it, and the move that made it."""

    team: Team
    scorer: str | None  # None for an own goal that the scoring team never touched
    scorer_name: str | None
    assister: str | None
    score_after: Score
    position_uu: Point | None  # the ball's, as the goal counted
    ball_speed_uups: float | None
    sequence: GoalSequence | None
    mechanics: tuple[str, ...] | None = None  # the kinds that its last touch came from


def analyse_goals(
    view: View, contacts: Contacts | None, touches: tuple[Touch, ...]
) -> tuple[GoalReport, ...]:
    """Describe each goal. Without `contacts`, the moves that led to them are None."""
    match = view.match
    shots = scoring_touches(match, contacts) if contacts else [None] * len(match.goals)
    reports = []
    earliest = 0  # of the touches that no goal has yet come from
    for goal, shot, score in zip(match.goals, shots, _running_scores(view), strict=True):
        frame = goal.frame
        place, speed = _crossing(view, goal)
        when = Moment(None, None, None, None) if frame is None else Moment(*view.when(frame))
        reports.append(
            GoalReport(
                **vars(when),
                team=goal.team,
                scorer=None if goal.scorer is None else match.players[goal.scorer].id,
                scorer_name=goal.scorer_name,
                assister=None if goal.assister is None else match.players[goal.assister].id,
                score_after=score,
                position_uu=place,
                ball_speed_uups=speed,
                sequence=None if shot is None else _sequence(view, goal, touches, earliest, shot),
            )
        )
        earliest = earliest if shot is None else max(earliest, shot + 1)
    return tuple(reports)


def _crossing(view: View, goal: Goal) -> tuple[Point | None, float | None]:
    """Return the ball's place and speed as it went in, if the ball that we follow was there."""
    match, timeline = view.match, view.match.timeline
    if goal.frame is None or match.ball_state.several:
        return None, None
    place = point(match.ball.position[goal.frame])
    if place is None or (match.arena.has_goal_posts and abs(place[1]) < _NEAR_GOAL_UU):
        return None, None
    # The ball is stopped by the goal, sometimes a few frames before play is.
    since = timeline.frame_at(timeline.time_s[goal.frame] - _STOPPED_EARLY_S)
    speeds = match.ball.speed[min(since, max(goal.frame - 1, 0)) : goal.frame]
    return place, rounded(speeds[speeds > 0][-1], 0) if (speeds > 0).any() else None


def _running_scores(view: View) -> list[Score]:
    """Return the score after each goal, counted back since a recording can miss early goals."""
    match = view.match
    left = Counter(match.result.score or {})
    if not len(match.timeline) and len(match.goals) != left.total():
        return [Score(None, None)] * len(match.goals)  # the header does not say which are missing
    scores = []
    for goal in reversed(match.goals):
        scores.append(Score(*(left[team] for team in TEAMS)))
        left[goal.team] -= goal.points
    return scores[::-1]


def _sequence(
    view: View, goal: Goal, touches: tuple[Touch, ...], earliest: int, shot: int
) -> GoalSequence:
    timeline = view.match.timeline

    def frame(index: int) -> int:
        return touches[index].frame or 0

    def same_rally(index: int) -> bool:
        return index >= 0 and bool(timeline.rally[frame(index)] == timeline.rally[frame(shot)])

    def start_of_run(index: int) -> int:
        while index > earliest and same_rally(index - 1) and touches[index - 1].team == goal.team:
            index -= 1
        return index

    first = unbroken = start_of_run(shot)
    if goal.assister is not None:
        # The game gives an assist even if an opponent touched the ball after it.
        assister = view.match.players[goal.assister].id
        earlier = (i for i in range(shot, earliest - 1, -1) if touches[i].player == assister)
        assist = next(earlier, shot)
        if assist < first and same_rally(assist):
            first = start_of_run(assist)
    move = tuple(touch for touch in touches[first : shot + 1] if touch.team == goal.team)
    return GoalSequence(
        touches=move,
        passes=sum(touch.outcome == "pass" for touch in move),
        duration_s=rounded(timeline.time_s[goal.frame] - timeline.time_s[frame(first)]),
        from_kickoff=not same_rally(unbroken - 1) and bool(timeline.rally[frame(first)]),
        shot_position_uu=move[-1].position_uu,
        shot_speed_uups=move[-1].ball_speed_uups,
        shot_distance_uu=_goal_distance(view, goal.team, move[-1].position_uu),
        defenders=_defenders(view, goal.team, frame(shot)),
    )


def _goal_distance(view: View, attackers: Team, place: Point | None) -> float | None:
    """Return the ground distance to the middle of the goal that `attackers` shoot at."""
    arena = view.match.arena
    if place is None or not arena.has_goal_posts:
        return None
    return rounded(np.hypot(place[0], place[1] - attack_sign(attackers) * arena.half_length_uu), 0)


def _defenders(view: View, attackers: Team, frame: int) -> tuple[Defender, ...]:
    match, time_s = view.match, view.match.timeline.time_s
    wrecked = {
        event.victim
        for event in match.demolitions or ()
        if 0 <= time_s[frame] - time_s[event.frame] < _RESPAWN_S
    }
    positions = match.car_positions_at(np.array([frame]))[:, 0]
    places = {
        player: point(positions[player])
        for player in match.teammates(opponent(attackers))
        if match.cars.present[player, frame] or player in wrecked
    }
    distances = {player: _goal_distance(view, attackers, place) for player, place in places.items()}
    known = {player: distance for player, distance in distances.items() if distance is not None}
    last = min(known, key=known.__getitem__, default=None)
    ball_y, sign = float(match.ball.position[frame, 1]), attack_sign(attackers)
    return tuple(
        Defender(
            match.players[player].id,
            place,
            distances[player],
            rounded(match.boost.level[player, frame], 1),
            goal_side=place is not None and (place[1] - ball_y) * sign > 0,
            last_defender=player == last,
            demolished=place is None,
        )
        for player, place in places.items()
    )
