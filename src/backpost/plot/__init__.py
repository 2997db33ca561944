"""A report drawn on Matplotlib axes. This needs the `plot` extra.

Each function draws on `ax`, or on a new figure, and returns the axes. The arena is seen from above
in uu, with blue's goal on the left: the game's y runs to the right, and its x runs up.
"""

from backpost.plot.canvas import PlotError
from backpost.plot.maps import arena, heat_map, shots
from backpost.plot.winning import win_probability

__all__ = ["PlotError", "arena", "heat_map", "shots", "win_probability"]
