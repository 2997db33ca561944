"""The charts on a player's page and the leaderboard."""

from collections.abc import Sequence

from markupsafe import Markup

from backpost.library.players.career import PlayerPage
from backpost.ratings import share_factors
from backpost.ratings.results import Move
from backpost.report.figures import player_figures
from backpost.web.pages.charts import MEDIUM, NARROW, WIDE, Point, Series, xy_chart
from backpost.web.pages.rendering import day, number, signed

MOST_GAMMA = 12
_CHARTED_FIGURES = (
    *("scoreboard.score", "scoreboard.goals", "scoreboard.saves", "boost.average_pct"),
    *("movement.average_speed_uups", "positioning.behind_ball_pct"),
)
_MOST_DOTS = 120


def trend_charts(career: PlayerPage) -> list[tuple[str, Markup]]:
    """Return a label and a chart for each of the main figures that has changed at all."""
    dates = _date_labels([point.started_at for point in career.trend], 2)
    charted = {player_figures()[key].name for key in _CHARTED_FIGURES}
    charts = []
    for figure in (figure for figure in career.figures if figure.name in charted):
        values = [run.figures[figure.name] for run in career.trend]
        points = [
            Point(place, value, f"{day(run.started_at)}: {number(value, figure.digits)}")
            for place, (run, value) in enumerate(zip(career.trend, values, strict=True))
        ]
        if len(set(values) - {None}) >= 2:
            usual = [Point(place, figure.average) for place in (0, len(points) - 1)]
            series = [Series("faint", usual), Series("accent", points, "dotted-line")]
            chart = xy_chart(f"{figure.label} over time", series, dates, width=NARROW, height=150)
            charts.append((figure.label, chart))
    return charts


def rating_charts(moves: Sequence[Move]) -> dict[str, Markup]:
    """Chart a player's rating after each series, for a wide and for a narrow screen."""
    points = [Point(0, moves[0].before, f"Began at {number(moves[0].before)}")]
    for place, move in enumerate(moves, start=1):
        against = move.opponent_team or ", ".join(move.opponents)
        label = (
            f"{day(move.date)}: {'beat' if move.won else 'lost to'} {against}, "
            f"{signed(move.after - move.before)} to {number(move.after)}"
        )
        points.append(Point(place, move.after, label))
    series = [Series("accent", points, "dotted-line" if len(points) <= _MOST_DOTS else "line")]
    dates = [moves[0].date, *(move.date for move in moves)]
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
