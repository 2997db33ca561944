"""The charts on a match's page."""

from functools import partial

import numpy as np
from markupsafe import Markup

from backpost.analysis.goals import GoalReport
from backpost.analysis.rotation import RotationMinute
from backpost.analysis.view import moment_at
from backpost.arrays import Floats
from backpost.match.model import Match
from backpost.match.teams import TEAMS
from backpost.report.figures import Figure, minute_figures
from backpost.report.results import Report
from backpost.web.pages.charts import NARROW, WIDE, Point, Series, spread_labels, xy_chart
from backpost.web.pages.rendering import clock, with_unit

_POINTS = 160
_PRESSURE_BLUR_S = 4.0  # about one attack
_BOOST_BLUR_S = 6.0
_GOAL_HEIGHT = 1.12  # just clear of the greatest possible pressure
_LABEL_WIDTH = 56
_SIZES = (("wide", WIDE), ("narrow", NARROW))


def winning_charts(match: Match, report: Report) -> dict[str, Markup]:
    """Draw the chance of winning over time, with a dot where the match turned."""
    value = report.value
    if value is None or not value.blue_wins:
        return {}
    turns = value.turning_points or ()
    evenly = np.linspace(0, match.timeline.time_s[-1], 2 * _POINTS)
    times = np.union1d(evenly, [turn.time_s or 0 for turn in turns])
    # Play shows its latest chance and a pause the next, so that a goal is a step at its own time.
    live = match.timeline.live[np.searchsorted(match.timeline.time_s, times, side="right") - 1]
    shown = np.maximum(np.searchsorted(value.time_s, times, side="right") - live, 0)
    at_the_end = {"blue": 1.0, "orange": 0.0, None: value.blue_wins[-1]}[report.match.winner]
    lead = np.append(value.blue_wins, at_the_end)[shown] - 0.5
    series = _areas(times.tolist(), lead)
    for team in TEAMS:
        dots = [
            Point(
                turn.time_s or 0,
                lead[times.searchsorted(turn.time_s or 0)],
                clock(turn),
                turn.frame,
            )
            for turn in turns
            if turn.team == team
        ]
        series.append(Series(team, dots, "dots", dot_size=6))
    labels = {0.5: "100%", 0.25: "75%", 0: "50%", -0.25: "75%", -0.5: "100%"}
    description = "Each team's chance of winning through the match"
    return _time_charts(match, description, series, labels, (-0.5, 0.5))


def _areas(times: list[float], values: Floats) -> list[Series]:
    """Fill what is above zero in blue, and what is below in orange."""
    return [
        Series(team, list(map(Point, times, own.tolist())), "area")
        for team, own in zip(TEAMS, (np.fmax(values, 0), np.fmin(values, 0)), strict=True)
    ]


def pressure_charts(match: Match, report: Report) -> dict[str, Markup]:
    """Draw the ball's depth and the goals over time."""
    if "ball" in report.unavailable or not match.timeline.live.any():
        return {}
    depth = np.clip(match.ball.position[:, 1] / match.arena.half_length_uu, -1, 1)
    times, pressure = _running_mean(match, depth, _PRESSURE_BLUR_S)
    series = _areas(times, pressure)
    for team, sign in zip(TEAMS, (1, -1), strict=True):
        goals = [
            Point(goal.time_s or 0, sign * _GOAL_HEIGHT, _goal_label(goal), goal.frame)
            for goal in report.goals
            if goal.team == team and goal.frame is not None
        ]
        series.append(Series(team, goals, "dots", dot_size=7))
    description = "Pressure and goals through the match"
    return _time_charts(match, description, series, {0: " "}, (-1.2, 1.2))


def _goal_label(goal: GoalReport) -> str:
    return f"{clock(goal)} {goal.scorer_name or 'Own goal'}"


def boost_charts(match: Match, report: Report) -> dict[str, Markup]:
    if "boost" in report.unavailable or not match.timeline.live.any():
        return {}
    series = []
    for team in TEAMS:
        levels = match.boost.level[match.teammates(team)]
        cars = (~np.isnan(levels)).sum(axis=0)
        mean = np.nansum(levels, axis=0) / np.where(cars, cars, np.nan)
        times, level = _running_mean(match, mean, _BOOST_BLUR_S)
        known = [None if np.isnan(value) else value for value in level.tolist()]
        series.append(Series(team, [Point(*xy) for xy in zip(times, known, strict=True)]))
    y_labels = {float(value): str(value) for value in (0, 25, 50, 75, 100)}
    description = "Each team's average boost through the match"
    return _time_charts(match, description, series, y_labels, (0, 100))


def _time_charts(
    match: Match,
    description: str,
    series: list[Series],
    y_labels: dict[float, str],
    y_range: tuple[float, float],
) -> dict[str, Markup]:
    """Draw a chart over the whole match twice: for a wide screen, and for a narrow one."""
    draw = partial(xy_chart, description, series, y_labels=y_labels, y_range=y_range, height=190)
    return {name: draw(_clock_labels(match, width), width=width) for name, width in _SIZES}


def rotation_charts(report: Report) -> list[tuple[Figure, Markup]]:
    """Draw each rotation figure by minute of the match. A chart with no values is left out."""
    rows = {team: report.teams[team].rotation.per_minute or () for team in TEAMS}
    labels = {
        float(row.minute): "OT" if row.overtime else str(row.minute)
        for row in sorted(rows["blue"] + rows["orange"], key=lambda row: row.minute)
    }
    charts = []
    for field, figure in minute_figures().items():
        series = [
            Series(team, [_minute_point(row, field, figure) for row in rows[team]], "dotted-line")
            for team in TEAMS
        ]
        highest = max((point.y or 0 for line in series for point in line.points), default=0)
        chart = xy_chart(
            f"{figure.label} by minute",
            series,
            spread_labels(labels, 10),
            y_range=(0, highest or 1),
            unit="%" if figure.unit == "%" else "",
            width=NARROW,
            height=180,
        )
        if chart:
            charts.append((figure, chart))
    return charts


def _minute_point(row: RotationMinute, field: str, figure: Figure) -> Point:
    value = getattr(row, field)
    return Point(row.minute, value, with_unit(value, figure))


def _running_mean(match: Match, values: Floats, blur_s: float) -> tuple[list[float], Floats]:
    """Return evenly spaced times, and a running mean at each. Far from live play it is NaN."""
    timeline = match.timeline
    total_s = max(float(timeline.time_s[-1]), 1.0)
    weight = timeline.delta_s * (timeline.live & ~np.isnan(values))
    slot = (timeline.time_s / total_s * (_POINTS - 1)).round().astype(np.intp)
    times = np.linspace(0, total_s, _POINTS)
    kernel = np.exp(-0.5 * ((times[:, None] - times) / max(blur_s, total_s / _POINTS)) ** 2)
    sums = kernel @ np.bincount(slot, np.nan_to_num(values) * weight, _POINTS)
    weights = kernel @ np.bincount(slot, weight, _POINTS)
    return times.tolist(), sums / np.where(weights > 0.1, weights, np.nan)


def _clock_labels(match: Match, width: int) -> dict[float, str]:
    """Label as many whole minutes of the game's clock as fit, by their time in the recording."""
    timeline = match.timeline
    reading = timeline.clock_s.astype(np.int64) * 2 + timeline.overtime
    changes = np.flatnonzero(np.diff(reading, prepend=-9))
    total_s = float(timeline.time_s[-1])
    every_s = 60 if total_s > 150 else 10
    least_gap_s = total_s * _LABEL_WIDTH / width
    labels: dict[float, str] = {}
    for frame in changes[timeline.clock_s[changes] % every_s == 0].tolist():
        time_s = float(timeline.time_s[frame])
        if time_s - max(labels, default=-np.inf) >= least_gap_s:
            labels[time_s] = clock(moment_at(timeline, frame))
    return labels or {0.0: " "}
