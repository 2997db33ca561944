"""Goals. The stream says when and for which team; the header's list fills its gaps."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from backpost.arrays import Ints, runs, where_true
from backpost.decode.container import MAX_GOALS
from backpost.decode.header import Header, lookup
from backpost.match.actors import OPENING_FRAMES
from backpost.match.counters import CounterChange, Counters
from backpost.match.limits import check_count
from backpost.match.roster import Member
from backpost.match.teams import TEAMS, Team, opponent, team_numbered
from backpost.match.timeline import Phase, Timeline

_SAME_GOAL_FRAMES = 60  # the header's frame, the score and the counters arrive this close
_LAGGING_FRAMES = 150  # or this close, on a bad connection


class HeaderGoal(NamedTuple):
    frame: int
    name: str
    team: Team | None  # the toucher's, so the wrong one for an own goal


@dataclass(frozen=True)
class Goal:
    """A goal. The scorer and assister are indices in `Match.players`, or None if there is none."""

    frame: int | None  # None without a stream
    team: Team
    scorer: int | None
    scorer_name: str | None
    assister: int | None
    points: int = 1  # more in Gridiron


def header_goals(header: Header) -> list[HeaderGoal]:
    return [
        HeaderGoal(
            lookup(row, "frame", int) or 0,
            lookup(row, "PlayerName", str) or "",
            team_numbered(lookup(row, "PlayerTeam", int)),
        )
        for row in header.rows("Goals")
    ]


def goals_among_points(scores: Ints, timeline: Timeline) -> Ints:
    """Return the part of each team's score that goals earned, in a mode that pays for play too."""
    rises = np.diff(scores, prepend=scores[:, :1]).clip(0)
    from_goals = np.zeros_like(rises)
    for start in runs(timeline.phase == Phase.POST_GOAL)[0].tolist():
        first = max(start - 1, 0)
        near = rises[:, first : start + _SAME_GOAL_FRAMES]
        team, offset = np.unravel_index(near.argmax(), near.shape)
        from_goals[team, first + offset] = near.max()
    totals: Ints = from_goals.cumsum(axis=1)
    return totals


def read_goals(
    listed: list[HeaderGoal],
    scores: Ints,
    final_score: dict[Team, int],
    members: list[Member],
    counters: Counters,
    timeline: Timeline,
) -> tuple[Goal, ...]:
    """Return the match's goals. The frames in `listed` must count from where `timeline` does."""
    if not len(timeline):
        return _from_the_list(listed, final_score, members)

    teams, frames = where_true(np.diff(scores) > 0)
    check_count(len(frames), MAX_GOALS, "goals")
    scored = [(int(f) + 1, TEAMS[t]) for t, f in zip(teams, frames, strict=True)]
    scored = [(frame, team) for frame, team in scored if frame >= OPENING_FRAMES]
    missing = {team: final_score[team] - int(scores[n, -1]) for n, team in enumerate(TEAMS)}
    last = max((frame for frame, _ in scored), default=-_SAME_GOAL_FRAMES)
    for entry in listed:
        # Until 2020 the recording could stop on the last goal, before the score was sent.
        if entry.team and entry.frame > last + _SAME_GOAL_FRAMES:
            team = entry.team if missing[entry.team] > 0 else opponent(entry.team)  # an own goal
            if missing[team] > 0:
                missing[team] -= 1
                scored.append((min(entry.frame, len(timeline) - 1), team))

    changes = {
        name: sorted(counters.changes[name] + counters.for_other_team.get(name, []))
        for name in ("goals", "assists")
    }
    goals = []
    unpaired = [entry for entry in listed if entry.frame >= 0]
    for frame, team in sorted(scored):
        listing = _take_nearest(unpaired, frame, team)
        name = listing.name if listing else None
        lagged = listing and abs(listing.frame - frame) > _SAME_GOAL_FRAMES
        when = min(listing.frame, len(timeline) - 1) if listing and lagged else frame
        scorer = _credited(changes["goals"], members, frame, team)
        if scorer is None and name is not None:
            scorer = _named(members, name, team)
        goals.append(
            Goal(
                _frame_play_stopped(timeline, when),
                team,
                scorer,
                name if scorer is None else members[scorer].name,
                _credited(changes["assists"], members, frame, team),
                max(int(np.diff(scores[TEAMS.index(team), frame - 1 : frame + 1]).sum()), 1),
            )
        )
    return tuple(goals)


def _from_the_list(
    listed: list[HeaderGoal], score: dict[Team, int], members: list[Member]
) -> tuple[Goal, ...]:
    """Take the goals from the end of the header's list, which may begin with a restarted game.

    There are none if own goals have made the list disagree with the score.
    """
    listed = listed[max(len(listed) - sum(score.values()), 0) :]
    if any(sum(entry.team == team for entry in listed) > score[team] for team in TEAMS):
        return ()
    return tuple(
        Goal(None, entry.team, _named(members, entry.name, entry.team), entry.name, None)
        for entry in listed
        if entry.team
    )


def _take_nearest(listed: list[HeaderGoal], frame: int, team: Team) -> HeaderGoal | None:
    near = [g for g in listed if g.team == team and abs(g.frame - frame) <= _LAGGING_FRAMES]
    nearest = min(near, key=lambda goal: abs(goal.frame - frame), default=None)
    if nearest:
        listed.remove(nearest)
    return nearest


def _frame_play_stopped(timeline: Timeline, frame: int) -> int:
    """Return the frame on which play stopped for a goal. The score may rise a few frames later."""
    start = max(frame - _SAME_GOAL_FRAMES, 0)
    live = np.flatnonzero(timeline.live[start:frame])
    stopped = timeline.phase[frame] == Phase.POST_GOAL
    return start + int(live[-1]) + 1 if stopped and len(live) else frame


def _credited(
    changes: list[CounterChange], members: list[Member], frame: int, team: Team
) -> int | None:
    first = bisect_left(changes, frame - _SAME_GOAL_FRAMES, key=lambda change: change.frame)
    last = bisect_right(changes, frame + _SAME_GOAL_FRAMES, key=lambda change: change.frame)
    near = [
        (abs(change.frame - frame), change.player)
        for change in changes[first:last]
        if change.amount > 0 and members[change.player].team_at(change.frame) == team
    ]
    return min(near)[1] if near else None


def _named(members: list[Member], name: str, team: Team) -> int | None:
    fits = [
        index
        for index, member in enumerate(members)
        if member.team == team
        and name in (member.name, *member.names, member.header_row and member.header_row.name)
    ]
    return fits[0] if len(fits) == 1 else None
