"""How far a point is from the floor, the walls and the ceiling of a standard arena."""

import numpy as np

from backpost.arrays import Floats
from backpost.match.arena import CEILING_UU, CORNER_UU, GOAL_HALF_WIDTH_UU, GOAL_HEIGHT_UU, STANDARD

# The curves between the floor, the walls and the ceiling are measured from where real cars drive.
_FLOOR_CURVE_UU = 256.0  # radius
_CEILING_CURVE_UU = 512.0  # radius
_OPEN_GOAL_UU = 400.0  # past the goal line; further in, the goal's back curves up
_BEND_DEPTH_UU = 68.0  # where two walls meet, the bend cuts off this much,
_BEND_WIDTH_UU = 290.0  # and nothing once one wall is this much nearer than the other


def clearance(position: Floats) -> Floats:
    """Return the distance to the nearest surface. It is negative deep in a goal."""
    x, y, z = np.abs(position[..., 0]), np.abs(position[..., 1]), position[..., 2]
    to_back = STANDARD.half_length_uu - y
    to_goal_frame = np.minimum(GOAL_HALF_WIDTH_UU - x, GOAL_HEIGHT_UU - z)
    to_post_or_bar = np.sqrt(np.maximum(to_back, 0) ** 2 + np.maximum(to_goal_frame, 0) ** 2)
    to_back = np.minimum(to_post_or_bar, to_back + _OPEN_GOAL_UU)
    to_straight = np.minimum(STANDARD.half_width_uu - x, to_back)
    to_corner = (CORNER_UU - x - y) * 0.5**0.5
    bend = np.maximum(1 - np.abs(to_straight - to_corner) / _BEND_WIDTH_UU, 0)
    to_wall = np.minimum(to_straight, to_corner) - _BEND_DEPTH_UU * bend * bend
    lowest: Floats = np.minimum(
        _to_curved_edge(to_wall, z, _FLOOR_CURVE_UU),
        _to_curved_edge(to_wall, CEILING_UU - z, _CEILING_CURVE_UU),
    )
    return lowest


def _to_curved_edge(first: Floats, second: Floats, radius: float) -> Floats:
    """Return the distance to two square planes that a curve joins, given that to each."""
    across, along = radius - first, radius - second
    to_curve = radius - np.sqrt(across * across + along * along)
    return np.where((across > 0) & (along > 0), to_curve, np.minimum(first, second))
