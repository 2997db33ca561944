"""The arena as it is drawn: seen from above, blue's goal on the left.

The game's axes are left-handed, so with +y to the right, +x is up. Every drawing is in uu.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from backpost.match.arena import GOAL_HEIGHT_UU, Arena

# The standard arena's are the game's own. Those of Hoops are near enough to draw by.
_CORNER_CUT_UU = {"standard": 1152, "hoops": 770}
_OTHER_CORNER_CUT_UU = 400
_GOAL_HALF_WIDTH_UU, _GOAL_DEPTH_UU = 893, 880
_HOOP_RADIUS_UU, _HOOP_FROM_WALL_UU, _HOOP_HEIGHT_UU = 690, 760, 365
_CEILING_UU = 2044
_HEXAGON_CORNER_PER_SIDE = 2 / math.sqrt(3)

_MARGIN_UU = 120
_HEAT_LEVELS = 8
# Waiting on a kickoff spot or in goal would otherwise set the scale and wash out the rest.
_HEAT_TOP_QUANTILE = 0.98


@dataclass(frozen=True)
class Pitch:
    """An arena as SVG paths, centred on the centre spot. The viewer's canvas draws them too."""

    half_width: int  # of the drawing, so along the arena's length
    half_height: int
    outline: str
    markings: str
    goals: dict[str, str]  # by the team that defends it

    @property
    def view_box(self) -> str:
        return (
            f"{-self.half_width} {-self.half_height} {2 * self.half_width} {2 * self.half_height}"
        )


def _corners(arena: Arena) -> list[tuple[int, int]]:
    """Return the corners of the floor in a drawing, clockwise."""
    length, width = round(arena.half_length_uu), round(arena.half_width_uu)
    if arena.shape == "dropshot":
        width = round(length * _HEXAGON_CORNER_PER_SIDE)
        along, across = length, width // 2
    else:
        along = across = _CORNER_CUT_UU.get(arena.shape, _OTHER_CORNER_CUT_UU)
    half = [(length - along, -width), (length, across - width)]
    half += [(x, -y) for x, y in reversed(half)]
    return list(dict.fromkeys(half + [(-x, -y) for x, y in half]))


def centre_circle_radius(arena: Arena) -> int:
    return max(across for _, across in _corners(arena)) // 4


def draw_pitch(arena: Arena) -> Pitch:
    corners = _corners(arena)
    length, width = map(max, zip(*corners, strict=True))
    return Pitch(
        half_width=length + _MARGIN_UU + (_GOAL_DEPTH_UU if arena.has_goal_posts else 0),
        half_height=width + _MARGIN_UU,
        outline="M" + "L".join(f"{x} {y}" for x, y in corners) + "Z",
        markings=f"M0 {-width}V{width}{_circle(0, centre_circle_radius(arena))}",
        goals={"blue": _goal(arena, -1), "orange": _goal(arena, 1)},
    )


def stadium_measures(arena: Arena) -> dict[str, Any]:
    """Return what the 3D view builds the arena from, in the game's own axes."""
    goal = {"half_width": _GOAL_HALF_WIDTH_UU, "height": GOAL_HEIGHT_UU, "depth": _GOAL_DEPTH_UU}
    hoop = {"radius": _HOOP_RADIUS_UU, "from_wall": _HOOP_FROM_WALL_UU, "height": _HOOP_HEIGHT_UU}
    return {
        "corners": [(-down, right) for right, down in _corners(arena)],
        "half_width": round(arena.half_width_uu),
        "half_length": round(arena.half_length_uu),
        "ceiling": _CEILING_UU,
        "goal": goal if arena.has_goal_posts else None,
        "hoop": hoop if arena.shape == "hoops" else None,
    }


def _goal(arena: Arena, end: int) -> str:
    line = end * round(arena.half_length_uu)
    if arena.has_goal_posts:
        return (
            f"M{line} {-_GOAL_HALF_WIDTH_UU}h{end * _GOAL_DEPTH_UU}V{_GOAL_HALF_WIDTH_UU}H{line}Z"
        )
    if arena.shape == "hoops":
        return _circle(line - end * _HOOP_FROM_WALL_UU, _HOOP_RADIUS_UU)
    return ""


def _circle(x: int, radius: int) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius} 0{arc} {2 * radius} 0{arc} {-2 * radius} 0"


def place(position_uu: Sequence[float]) -> tuple[int, int]:
    """Return where a point of the game lies in a drawing."""
    return round(position_uu[1]), round(-position_uu[0])


def hottest(heat_map: Sequence[Sequence[float]]) -> float:
    """Return the seconds at which a heat map's colour is at its fullest."""
    times = sorted(seconds for row in heat_map for seconds in row)
    return times[int(len(times) * _HEAT_TOP_QUANTILE)] or times[-1] or 1


def heat_layers(arena: Arena, heat_map: Sequence[Sequence[float]]) -> list[tuple[float, str]]:
    """Return the opacity and the SVG path of each shade of a heat map."""
    top = hottest(heat_map)
    along = 2 * arena.half_length_uu / len(heat_map)
    across = 2 * arena.half_width_uu / len(heat_map[0])
    square = f"h{along:.0f}v{across:.0f}h{-along:.0f}z"
    paths = [""] * (_HEAT_LEVELS + 1)
    for row, cells in enumerate(heat_map):
        for column, seconds in enumerate(cells):
            x, y = place(
                ((column + 1) * across - arena.half_width_uu, row * along - arena.half_length_uu)
            )
            paths[round(min(seconds / top, 1) * _HEAT_LEVELS)] += f"M{x} {y}{square}"
    return [(level / _HEAT_LEVELS, path) for level, path in enumerate(paths) if level and path]
