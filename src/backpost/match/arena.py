"""The shape of the pitch."""

from dataclasses import dataclass, replace

import numpy as np

from backpost.match.tracks import Track


@dataclass(frozen=True)
class Arena:
    """The pitch's shape and size, as distances from the centre spot. Blue defends -y."""

    shape: str  # standard, hoops, dropshot or other
    half_width_uu: float
    half_length_uu: float
    length_known: bool = True  # false where it is only how far the ball was seen to go
    has_goal_posts: bool = False
    big_pads: tuple[tuple[float, float], ...] = ()
    small_pads: tuple[tuple[float, float], ...] = ()
    has_level_floor: bool = True


def _mirrored(*places: tuple[float, float]) -> tuple[tuple[float, float], ...]:
    """Return these places, and their reflections in both of the pitch's axes."""
    signs = ((-1, -1), (-1, 1), (1, -1), (1, 1))
    return tuple(sorted({(float(a * x), float(b * y)) for x, y in places for a, b in signs}))


# The pads' places are RocketSim's.
STANDARD = Arena(
    "standard",
    4096.0,
    5120.0,
    has_goal_posts=True,
    big_pads=_mirrored((3072, 4096), (3584, 0)),
    small_pads=_mirrored(
        *((0, 4240), (1792, 4184), (940, 3308), (0, 2816), (3584, 2484)),
        *((1788, 2300), (2048, 1036), (0, 1024), (1024, 0)),
    ),
)
# The farthest that the ball's centre goes in real matches, plus its radius.
HOOPS = Arena(
    "hoops",
    2970.0,
    3585.0,
    big_pads=_mirrored((2176, 2944), (2432, 0)),
    small_pads=_mirrored((1536, 1024), (1280, 2304), (0, 2816), (512, 512)),
)
DROPSHOT = Arena("dropshot", 5070.0, 4595.0)

BALL_RADIUS_UU = 93.0
GOAL_HALF_WIDTH_UU, GOAL_HEIGHT_UU = 893.0, 643.0
# These three are RocketSim's constants, for a standard arena with no mutator.
CEILING_UU = 2044.0
CORNER_UU = 8064.0  # |x| + |y| along a corner wall
GRAVITY_UUPS2 = 650.0
_SLACK_UU = 100.0
_GOAL_DEPTH_UU = 880.0
_ODD_PREFIXES = ("labs_", "ko_", "throwback", "beachvolley")
_SLOPING_PREFIXES = ("wasteland", "neotokyo", "labs_underpass")  # of the odd arenas
_ODD_MAPS = ("arc_p", "neotokyo_p", "wasteland_p", "wasteland_night_p")


def read_arena(
    map_code: str | None, mode: str | None, ball: Track, goal_frames: list[int]
) -> Arena:
    """Return the arena, going by the map and the mode, and by where the ball went."""
    code = (map_code or "").lower()
    if code.startswith("hoops") or mode == "Hoops":
        return HOOPS
    if code.startswith("shattershot") or mode == "Dropshot":
        return DROPSHOT
    width, depth = (
        float(np.fmax.reduce(np.abs(ball.position[:, axis]), initial=0)) for axis in (0, 1)
    )
    fits = width < STANDARD.half_width_uu + _SLACK_UU
    fits &= depth < STANDARD.half_length_uu + _GOAL_DEPTH_UU
    if fits and not code.startswith(_ODD_PREFIXES) and code not in _ODD_MAPS:
        return STANDARD
    other = Arena(
        "other",
        max(width + BALL_RADIUS_UU, STANDARD.half_width_uu),
        max(depth + BALL_RADIUS_UU, STANDARD.half_length_uu),
        length_known=False,
        has_level_floor=not code.startswith(_SLOPING_PREFIXES),
    )
    # Some odd arenas keep the usual goal lines, which shows in where their goals counted.
    past_the_line = np.abs(ball.position[goal_frames, 1]) - STANDARD.half_length_uu
    if len(goal_frames) and (np.abs(past_the_line - BALL_RADIUS_UU) < _SLACK_UU).all():
        return replace(
            other, half_length_uu=STANDARD.half_length_uu, length_known=True, has_goal_posts=True
        )
    return other
