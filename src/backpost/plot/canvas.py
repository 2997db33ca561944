"""What every plot shares: its axes, the teams' colours, and what to say if it cannot be drawn."""

from typing import TYPE_CHECKING

from backpost.errors import BackpostError
from backpost.match.teams import Team
from backpost.report.results import Report
from backpost.report.tables import why_unknown
from backpost.web.readable import readable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# As on the report's page, blue is a circle and orange a diamond, so colour is not the only clue.
COLOURS = {"blue": "#1f6fe0", "orange": "#e8780a"}
MARKERS = {"blue": "o", "orange": "D"}
GREY = "#8a8f98"  # shows on a light background and on a dark one


class PlotError(BackpostError):
    """A plot cannot be drawn as asked."""


def axes(ax: "Axes | None", size_in: tuple[float, float]) -> "Axes":
    """Return the axes that were given, or else those of a new figure."""
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError:
        raise PlotError("Plots need Matplotlib: pip install matplotlib") from None
    return pyplot.subplots(figsize=size_in, layout="constrained")[1]


def check_report(report: object) -> None:
    if not isinstance(report, Report):
        raise PlotError(
            f"A plot needs a report, and was given a {type(report).__name__}. "
            "backpost.analyze(path) makes one. Give axes by name, as in ax=ax."
        )


def lacking(report: Report, what: str, *subjects: str) -> PlotError:
    """Return the error for a report without `what`, with the reason under one of `subjects`."""
    return PlotError(f"{report.file}: has no {what}: {why_unknown(report.unavailable, *subjects)}.")


def team_name(report: Report, team: Team) -> str:
    return report.teams[team].name or team.title()


def literal(text: str) -> str:
    """Keep a user's text as it is. Matplotlib reads text between dollar signs as a formula."""
    safe: str = readable(text)
    return safe.replace("$", r"\$")
