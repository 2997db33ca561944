"""Double commits: the published rule, and a grade for those where both really went for the ball."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from backpost.analysis.declaration import Declaration, declare_inside, read
from backpost.analysis.touches import Contacts
from backpost.analysis.view import Moment, View, rounded
from backpost.arrays import Bools, Ints, dot, length, pick, pick_frames
from backpost.match.teams import TEAMS, Team


class DoubleCommitSettings(NamedTuple):
    # rlr-tools' rule, in uu and in seconds at 30 frames a second.
    radius_uu: float = 1500.0
    cooldown_s: float = 4.0
    # The grade, chosen by looking at plots of real plays.
    severe_run_up_s: float = 0.5  # before a touch
    severe_speed_uups: float = 500.0  # towards the place of the touch, through the run-up
    severe_miss_uu: float = 250.0  # how near each comes to that place, or would have
    severe_jumping_miss_uu: float = 400.0  # the same for a car that has left the ground
    severe_late_s: float = 0.4  # how long after the touch the second may get there


@dataclass(frozen=True)
class DoubleCommit(Moment):
    """Two teammates approaching the ball together. It is `severe` if both really went for it."""

    players: tuple[str, str]
    distance_uu: float | None  # their mean, to the ball
    severe: bool | None  # None where touches cannot be told
    severe_frame: int | None  # the touch that both went for


def _count_all(rotation: Any) -> int | None:
    commits = read(rotation, "double_commits")
    return None if commits is None else len(commits)


def _count_severe(rotation: Any) -> int | None:
    commits = read(rotation, "double_commits")
    grades = [read(commit, "severe") for commit in commits or ()]
    ungraded = None in grades or read(rotation, "double_commits_graded") is False
    return None if commits is None or ungraded else sum(grades)


DOUBLE_COMMIT_FIGURES = declare_inside(
    double_commits=Declaration(
        "Double commits",
        "Times that two teammates both approached the ball within 1,500 uu",
        "sum",
        count=_count_all,
    ),
    severe_double_commits=Declaration(
        "Severe double commits",
        "Double commits in which both really went for the ball",
        "sum",
        better="less",
        short="Severe",
        count=_count_severe,
    ),
)


def find_double_commits(
    view: View, approaching: Bools, contacts: Contacts | None, settings: DoubleCommitSettings
) -> dict[Team, tuple[DoubleCommit, ...]]:
    """Return each team's double commits in order. Without `contacts` they are not graded."""
    match, time_s = view.match, view.rule_time_s
    distance = view.flat_ball_distance
    committed = approaching & (distance <= settings.radius_uu) & view.on_field
    contested: Ints = np.empty(0, np.intp)
    went: Bools = np.empty((len(match.players), 0), bool)
    if contacts:
        contested, went = _went_for_touches(view, contacts, settings)
    found: dict[Team, list[DoubleCommit]] = {team: [] for team in TEAMS}
    for first, second in view.pairs:
        candidates = np.flatnonzero(committed[first] & committed[second])
        times_s = time_s[candidates].tolist()
        frames, index = [], 0
        while index < len(candidates):
            frames.append(candidates.item(index))
            index = bisect_left(times_s, times_s[index] + settings.cooldown_s - 1e-4, index + 1)
        severe: dict[int, int] = {}
        for touch in contested[went[first] & went[second]].tolist():
            # The event that began last before the touch is the one that it ends.
            begun = bisect_left(frames, touch)
            event = frames[begun - 1] if begun else None
            late_s = settings.cooldown_s + settings.severe_run_up_s
            if event is not None and time_s[touch] - time_s[event] <= late_s:
                severe.setdefault(event, touch)
        mean_uu = ((distance[first, frames] + distance[second, frames]) / 2).tolist()
        found[match.players[first].team] += [
            DoubleCommit(
                *when,
                players=(match.players[first].id, match.players[second].id),
                distance_uu=rounded(distance_uu, 0),
                severe=frame in severe if contacts else None,
                severe_frame=severe.get(frame),
            )
            for frame, when, distance_uu in zip(
                frames, view.when_each(frames), mean_uu, strict=True
            )
        ]
    return {team: tuple(sorted(found[team], key=lambda event: event.frame or 0)) for team in TEAMS}


def _went_for_touches(
    view: View, contacts: Contacts, settings: DoubleCommitSettings
) -> tuple[Ints, Bools]:
    """Return the touches' frames, and a (player, touch) mask of who was going for that ball."""
    match, timeline = view.match, view.match.timeline
    time_s = timeline.time_s
    frames = contacts.frame
    spot = pick(match.ball.position, frames)
    earlier = time_s.searchsorted(time_s[frames] - settings.severe_run_up_s)
    here = match.car_positions_at(frames)
    gap = spot - here
    closed_uu = length(spot - match.car_positions_at(earlier)) - length(gap)
    charging = closed_uu >= settings.severe_speed_uups * settings.severe_run_up_s
    # Where each car was heading as the touch came, before it could react to it.
    velocity = pick_frames(match.cars.velocity, np.maximum(frames - 1, 0))
    arrival_s = np.clip(
        dot(gap, velocity) / np.maximum(dot(velocity, velocity), 1), 0, settings.severe_late_s
    )
    # Following the taker in at kickoff is a tactic; only being at the ball too counts there.
    for kickoff in timeline.kickoffs:
        if kickoff.first_touch is not None:
            since_s = time_s[frames] - time_s[kickoff.first_touch]
            arrival_s[:, np.abs(since_s) < settings.severe_run_up_s] = 0
    miss = length(gap - velocity * arrival_s[..., None])
    jumps = np.flatnonzero(match.inputs.jumping | match.inputs.dodging)
    firsts = np.arange(len(match.players))[:, None] * len(timeline) + 1
    airborne = jumps.searchsorted(firsts + frames) > jumps.searchsorted(firsts + earlier)
    airborne |= here[..., 2] > contacts.aerial_uu
    went = charging & (
        miss <= np.where(airborne, settings.severe_jumping_miss_uu, settings.severe_miss_uu)
    )
    return frames, went
