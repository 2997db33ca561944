"""The charts on a player's page and the leaderboard."""

from collections.abc import Sequence

from markupsafe import Markup

from backpost.coaching.overview import PlayerOverview
from backpost.ratings import share_factors
from backpost.ratings.results import PlayerHistory
from backpost.ratings.steps import since_last_series, steps_of
from backpost.web.pages.charts import MEDIUM, NARROW, WIDE, Point, Series, xy_chart
from backpost.web.pages.rendering import day, number, signed

MOST_GAMMA = 12
_CHARTED_FIGURES = (
    *("scoreboard.score", "scoreboard.goals", "scoreboard.saves", "boost.average_pct"),
    *("movement.average_speed_uups", "positioning.behind_ball_pct"),
)
_MOST_DOTS = 120


def trend_charts(career: PlayerOverview) -> list[tuple[str, Markup]]:
    """Return a label and a chart for each of the main figures that has changed at all."""
    dates = _date_labels([point.started_at for point in career.trend], 2)
    charts = []
    for baseline, form in career.known_figures():
        if baseline.key in _CHARTED_FIGURES and len(set(form.trend) - {None}) >= 2:
            points = [
                Point(place, value, f"{day(run.started_at)}: {number(value, form.digits)}")
                for place, (run, value) in enumerate(zip(career.trend, form.trend, strict=True))
            ]
            usual, band = baseline.usual.value or 0, form.trend_band
            # None of the charted figures can be negative.
            levels = (max(0, usual - band), usual, usual + band) if band else (usual,)
            series = [*_level_lines(levels, len(points)), Series("accent", points, "dotted-line")]
            chart = xy_chart(f"{form.label} over time", series, dates, width=NARROW, height=150)
            charts.append((form.label, chart))
    return charts


def _level_lines(levels: Sequence[float], points: int) -> list[Series]:
    return [Series("faint", [Point(0, level), Point(points - 1, level)]) for level in levels]


def rating_charts(history: PlayerHistory) -> dict[str, Markup]:
    """Chart a rating after each series, inside its uncertainty, for a wide and a narrow screen."""
    steps, today, doubt = steps_of(history), history.player.rating, history.player.uncertainty
    points = [Point(0, steps[0].start, f"Began at {number(steps[0].start)}")]
    for step in steps:
        move = step.move
        against = move.opponent_team or ", ".join(move.opponents)
        label = (
            f"{day(move.date)}: {'beat' if move.won else 'lost to'} {against}, "
            f"{signed(step.after - step.start)} to {number(step.after)}. {move.why or ''}"
        )
        points.append(Point(len(points), step.after, label.rstrip()))
    since = signed(since_last_series(history))
    points.append(Point(len(points), today, f"Since then: {since} to {number(today)}"))
    series = [
        *_level_lines((today - doubt, today + doubt) if doubt else (), len(points)),
        Series("accent", points, "dotted-line" if len(points) <= _MOST_DOTS else "line"),
    ]
    dates = [steps[0].move.date, *(step.move.date for step in steps)]
    return {
        name: xy_chart(
            "Rating over time", series, _date_labels(dates, most), width=width, height=200
        )
        for name, width, most in (("wide", WIDE, 6), ("narrow", NARROW, 2))
    }


def _date_labels(dates: Sequence[str | None], most: int) -> dict[float, str]:
    """Choose dates for an axis: evenly spaced, clear of the edges, and with no day twice."""
    places = sorted({int((slot + 0.5) / most * len(dates)) for slot in range(most)})
    first_place = {day(dates[place]): place for place in reversed(places) if dates}
    return {float(place): text for text, place in reversed(first_place.items())}


def gamma_charts(scores: Sequence[float], gamma: float, base_change: float) -> dict[str, Markup]:
    """Chart each teammate's gain from a win as gamma grows, for a wide and a narrow screen."""
    gammas = [step / 2 for step in range(2 * MOST_GAMMA + 1)]
    factors = {value: share_factors(scores, value, won=True) for value in (*gammas, gamma)}
    series = []
    for place, score in enumerate(scores):
        colour = "accent" if score == max(scores) else "faint"
        gain = base_change * factors[gamma][place]
        series += [
            Series(colour, [Point(x, base_change * factors[x][place]) for x in gammas]),
            Series(colour, [Point(gamma, gain, f"Score {score}: {signed(gain, 1)}")], "dots", 5),
        ]
    return {
        name: xy_chart(
            "Each teammate's gain from a win, by gamma",
            series,
            {value: str(value) for value in range(0, MOST_GAMMA + 1, 2)},
            y_labels={base_change * n: f"+{base_change * n:g}" for n in range(len(scores) + 1)},
            y_range=(0, base_change * len(scores)),
            width=width,
            height=170,
        )
        for name, width in (("wide", MEDIUM), ("narrow", NARROW))
    }
