"""The arena from above, and the heat maps and shots that are drawn on it."""

from typing import TYPE_CHECKING

import numpy as np

from backpost.analysis.boost import Pad
from backpost.match.arena import STANDARD, Arena
from backpost.match.teams import TEAMS, Team
from backpost.plot.canvas import (
    COLOURS,
    GREY,
    MARKERS,
    PlotError,
    axes,
    check_report,
    lacking,
    literal,
    team_name,
)
from backpost.report.results import PlayerReport, Report
from backpost.text import counted, fold
from backpost.web.pages.match_shots import chances
from backpost.web.viewer.pitch import centre_circle_radius, draw_pitch, hottest, stadium_measures

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIZE_IN = (7.5, 5.6)
_BIG_PAD_UU, _SMALL_PAD_UU = 130, 50  # radii, as they are drawn
_BALL_COLOUR = "#7b3fb5"
_POINTS_PER_SIZE = 300  # the width of a mark in points, for each unit of a chance's size
_DIAMOND_AREA = 0.8  # Matplotlib's diamond is larger than its circle


def arena(report: Report | None = None, *, pads: bool = True, ax: "Axes | None" = None) -> "Axes":
    """Draw an empty arena from above, and return the axes.

    To add your own points, give y before x, as in `ax.scatter(shots.ball_y_uu, shots.ball_x_uu)`.

    Args:
        report: The match whose arena to draw. The default is the standard arena.
        pads: Whether to draw the boost pads.
        ax: The axes to draw on. The default is a new figure's.

    Raises:
        PlotError: Matplotlib is not installed, or only the replay's header could be read.

    Example:
        >>> ax = backpost.plot.arena()
        >>> _ = ax.scatter([4000], [0])  # in front of orange's goal
    """
    shape = STANDARD if report is None else _arena_of(report)
    ax = axes(ax, _SIZE_IN)
    from matplotlib.patches import Circle, Polygon, Rectangle

    measures, pitch = stadium_measures(shape), draw_pitch(shape)
    corners = [(y, x) for x, y in measures["corners"]]
    ax.add_patch(Polygon(corners, fill=False, edgecolor=GREY, linewidth=1.5, gid="floor"))
    ax.add_patch(Circle((0, 0), centre_circle_radius(shape), fill=False, edgecolor=GREY))
    half_width = max(x for _, x in corners)
    ax.vlines(0, -half_width, half_width, color=GREY, linewidth=1, zorder=1)
    for team, end in zip(TEAMS, (-1, 1), strict=True):
        line, colour = end * shape.half_length_uu, COLOURS[team]
        if goal := measures["goal"]:
            post, depth = goal["half_width"], end * goal["depth"]
            ax.add_patch(Rectangle((line, -post), depth, 2 * post, color=colour, alpha=0.35))
        if hoop := measures["hoop"]:
            centre = (line - end * hoop["from_wall"], 0)
            ax.add_patch(Circle(centre, hoop["radius"], fill=False, color=colour, linewidth=2))
    if pads:
        usual = [Pad(*at, at in shape.big_pads) for at in shape.big_pads + shape.small_pads]
        for pad in (report and report.pads) or usual:
            radius = _BIG_PAD_UU if pad.big else _SMALL_PAD_UU
            ax.add_patch(Circle((pad.y_uu, pad.x_uu), radius, color=GREY, alpha=0.5, linewidth=0))
    ax.set(xlim=(-pitch.half_width, pitch.half_width), ylim=(-pitch.half_height, pitch.half_height))
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def heat_map(
    report: Report, player: str | None = None, *, team: Team | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Draw where a player, a team or else the ball spent its time, and return the axes.

    The image holds seconds, so `ax.figure.colorbar(ax.images[0])` adds a scale.

    Args:
        report: The match.
        player: A player's name or id.
        team: "blue" or "orange", for all of its players together.
        ax: The axes to draw on. The default is a new figure's.

    Raises:
        PlotError: The player or the team is unknown, or the replay cannot tell where they were.

    Example:
        >>> report = backpost.analyze("match.replay")
        >>> backpost.plot.heat_map(report, team="blue").get_title()
        'Synthetic Blue'
    """
    shape = _arena_of(report)
    if chosen := _chosen(report, player, team):
        maps = [p.positioning.heat_map for p in chosen if p.positioning.heat_map]
        title = team_name(report, chosen[0].team) if player is None else chosen[0].name
        colour = COLOURS[chosen[0].team]
    else:
        maps = [report.ball_heat_map] if report.ball_heat_map else []
        title, colour = "The ball", _BALL_COLOUR
    if not maps:
        raise lacking(report, f"heat map of {title}")
    ax = arena(report, pads=False, ax=ax)
    from matplotlib.colors import LinearSegmentedColormap, to_rgba

    seconds, length, width = np.sum(maps, axis=0), shape.half_length_uu, shape.half_width_uu
    image = ax.imshow(
        seconds.T,
        origin="lower",
        extent=(-length, length, -width, width),
        cmap=LinearSegmentedColormap.from_list("heat", [to_rgba(colour, 0), to_rgba(colour)]),
        vmin=0,
        vmax=hottest(seconds.tolist()),
        interpolation="nearest",
    )
    image.set_clip_path(next(p for p in reversed(ax.patches) if p.get_gid() == "floor"))
    ax.set_title(literal(title))
    return ax


def shots(report: Report, *, team: Team | None = None, ax: "Axes | None" = None) -> "Axes":
    """Draw where each shot was struck, and return the axes.

    Goals are filled, and a mark grows with its expected goals. A goal for which the game counted
    no shot is drawn too.

    Args:
        report: The match.
        team: "blue" or "orange", for only its shots.
        ax: The axes to draw on. The default is a new figure's.

    Raises:
        PlotError: The team is unknown, or the replay cannot tell its shots.

    Example:
        >>> ax = backpost.plot.shots(backpost.analyze("match.replay"))
    """
    check_report(report)
    _check_team(team)
    if report.shots is None:
        raise lacking(report, "shots", "shots")
    ax = arena(report, pads=False, ax=ax)
    from matplotlib.colors import to_rgba
    from matplotlib.lines import Line2D

    key = []
    for side in (team,) if team else TEAMS:
        own = [chance for chance in chances(report) if chance.team == side]
        colour, area = COLOURS[side], 1 if MARKERS[side] == "o" else _DIAMOND_AREA
        ax.scatter(
            [chance.position_uu[1] for chance in own],
            [chance.position_uu[0] for chance in own],
            s=[area * (_POINTS_PER_SIZE * chance.size) ** 2 for chance in own],
            marker=MARKERS[side],
            facecolors=[to_rgba(colour, 0.85 if chance.scored else 0) for chance in own],
            edgecolors=colour,
            zorder=3,
            clip_on=False,
        )
        count = counted(sum(shot.team == side for shot in report.shots), "shot")
        label = literal(f"{team_name(report, side)}: {count}")
        key.append((Line2D([], [], color=colour, marker=MARKERS[side], linestyle=""), label))
    ax.legend(
        *zip(*key, strict=True), loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False
    )
    ax.set_title("Shots, with goals filled")
    return ax


def _arena_of(report: Report) -> Arena:
    check_report(report)
    if report.arena is None:
        raise lacking(report, "arena to draw")
    return report.arena


def _check_team(team: str | None) -> None:
    if team is not None and team not in TEAMS:
        raise PlotError(f'"{team}" is not a team. Give "blue" or "orange".')


def _chosen(report: Report, player: str | None, team: Team | None) -> list[PlayerReport]:
    """Return the player or the team's players, or nobody if neither is asked for."""
    _check_team(team)
    if player is None and team is None:
        return []
    among = [p for p in report.players if team in (None, p.team)]
    if player is None:
        if not among:
            raise PlotError(f"{report.file}: nobody played for {team}.")
        return among
    named = [p for p in among if p.id == player] or [
        p for p in among if fold(p.name) == fold(player)
    ]
    if len(named) != 1:
        problem = "several players are" if named else "no player is"
        choices = ", ".join(f"{p.name} ({p.id})" for p in named or among)
        raise PlotError(f'{report.file}: {problem} called "{player}". Choose from {choices}.')
    return named
