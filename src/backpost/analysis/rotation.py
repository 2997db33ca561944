"""Rotation as rlr-tools defines it, in two dimensions, for 2v2 and 3v3."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from backpost.analysis.declaration import declare
from backpost.analysis.double_commits import DoubleCommit
from backpost.analysis.view import View, ratio, rounded
from backpost.arrays import Bools, Floats, differs_from_previous, dot, length, runs_by_row
from backpost.match.teams import TEAMS, Team

ROTATING_TEAM_SIZES = (2, 3)
_MOST_MINUTES = 24 * 60


class RotationSettings(NamedTuple):
    # rlr-tools' constants, in uu and in seconds at 30 frames a second.
    chase_uu: float = 2000.0
    momentum_s: float = 1.0
    defensive_zone_uu: float = 1700.0  # from the own goal line
    back_post_uu: float = 500.0  # from the middle


@dataclass(frozen=True)
class PlayerRotation:
    """How one player moved between attack and defence, in 2v2 and 3v3."""

    chase_pct: float | None = declare(
        "Ball chasing",
        "Time approaching the ball within 2,000 uu while a teammate is nearer",
        "mean",
        "%",
        better="less",
        short="Chasing",
    )
    offensive_pct: float | None = declare("Attacking", "Time in the opponents' half", "mean", "%")
    defensive_pct: float | None = declare("Defending", "Time in their own half", "mean", "%")
    momentum_events: int | None = declare(
        "Runs upfield", "Runs of 1 s or more upfield inside the opponents' half", "sum"
    )
    back_post_pct: float | None = declare(
        "Back post",
        "Of the time retreating near their own goal, the share at the back post",
        "mean",
        "%",
        better="more",
    )


@dataclass(frozen=True)
class RotationMinute:
    """A team's rotation in one minute of the game clock."""

    minute: int  # from 1, by the game clock
    overtime: bool
    teammate_distance_uu: float | None
    offensive_pct: float | None
    chase_pct: float | None


@dataclass(frozen=True)
class TeamRotation:
    """How a team kept its shape: its spacing, its double commits, and each minute's figures."""

    teammate_distance_uu: float | None = declare(
        "Spacing",
        "The mean distance between each pair of teammates",
        "mean",
        "uu",
        average_digits=0,
    )
    double_commits: tuple[DoubleCommit, ...] | None = None
    per_minute: tuple[RotationMinute, ...] | None = None
    double_commits_graded: bool = True  # false where touches cannot be told


def approaching_ball(view: View) -> Bools:
    return dot(view.match.cars.velocity[..., :2], view.to_ball[..., :2]) > 0


def analyse_rotation(
    view: View,
    approaching: Bools,
    double_commits: dict[Team, tuple[DoubleCommit, ...]],
    settings: RotationSettings,
    *,
    graded: bool,
) -> tuple[list[PlayerRotation], dict[Team, TeamRotation]]:
    """Return each player's rotation and each team's. `graded` says whether touches are known."""
    distance = view.flat_ball_distance
    mate_is_nearer = np.zeros(distance.shape, bool)
    for first, second in view.pairs:
        mate_is_nearer[first] |= distance[second] < distance[first]
        mate_is_nearer[second] |= distance[first] < distance[second]
    chasing = mate_is_nearer & approaching & (distance <= settings.chase_uu)
    attacking = view.upfield > 0
    advance_uups = view.match.cars.velocity[..., 1] * view.attack
    pushing = attacking & (advance_uups > 0) & view.on_field
    players = [
        PlayerRotation(chase, offensive, rounded(100 - offensive), runs, post)
        if offensive is not None
        else PlayerRotation()
        for chase, offensive, runs, post in zip(
            view.percent(chasing, view.weight),
            view.percent(attacking, view.weight),
            _count_runs(view, pushing, settings),
            _back_post(view, advance_uups < 0, settings),
            strict=True,
        )
    ]
    return players, {
        team: _team(view, team, attacking, chasing, double_commits[team], graded) for team in TEAMS
    }


def _count_runs(view: View, pushing: Bools, settings: RotationSettings) -> list[int]:
    elapsed_s = np.concatenate([[0], view.rule_time_s])
    players, starts, stops = runs_by_row(pushing)
    lasted = elapsed_s[stops] - elapsed_s[starts] >= settings.momentum_s - 1e-4
    counts: list[int] = np.bincount(players[lasted], minlength=len(pushing)).tolist()
    return counts


def _back_post(view: View, retreating: Bools, settings: RotationSettings) -> list[float | None]:
    match = view.match
    if not match.arena.has_goal_posts:
        return [None] * len(match.players)
    deep = view.upfield < settings.defensive_zone_uu - match.arena.half_length_uu
    x = match.cars.position[..., 0]
    far_side = (x * match.ball.position[:, 0] < 0) & (np.abs(x) >= settings.back_post_uu)
    return view.percent(far_side, view.weight * (deep & retreating))


def _team(
    view: View,
    team: Team,
    attacking: Bools,
    chasing: Bools,
    commits: tuple[DoubleCommit, ...],
    graded: bool,
) -> TeamRotation:
    match, timeline = view.match, view.match.timeline
    members = match.teammates(team)
    weight = view.weight[members]
    spacing, pairs = np.zeros((2, len(timeline)), np.float32)
    for first, second in view.pairs:
        if first in members:
            apart = length(match.cars.position[first, :, :2] - match.cars.position[second, :, :2])
            spacing += np.fmax(apart, 0)
            pairs += ~np.isnan(apart)
    together = weight.max(axis=0, initial=0) * (pairs > 0)
    minute = np.minimum(timeline.minute, _MOST_MINUTES)
    (starts,) = differs_from_previous(minute).nonzero()

    def by_minute(values: Floats) -> list[float]:
        spells = np.add.reduceat(values, starts, dtype=np.float64)
        totals: list[float] = np.bincount(minute[starts], spells).tolist()
        return totals

    spaced, paired = by_minute(spacing / np.maximum(pairs, 1) * together), by_minute(together)
    offensive, chased = (by_minute((weight * m[members]).sum(axis=0)) for m in (attacking, chasing))
    overtime = set(minute[timeline.overtime].tolist())
    return TeamRotation(
        teammate_distance_uu=ratio(sum(spaced), sum(paired)),
        double_commits=commits,
        double_commits_graded=graded,
        per_minute=tuple(
            RotationMinute(
                index + 1,
                index in overtime,
                ratio(spaced[index], paired[index]),
                ratio(offensive[index], total, 100),
                ratio(chased[index], total, 100),
            )
            for index, total in enumerate(by_minute(weight.sum(axis=0)))
            if total > 0
        ),
    )
