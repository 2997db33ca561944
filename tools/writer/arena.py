"""The standard arena and the game's constants, in Unreal units (uu) and seconds."""

import math
from typing import NamedTuple

Vector = tuple[float, float, float]

BLUE, ORANGE = 0, 1  # blue defends -y

SIDE_WALL_UU = 4096
BACK_WALL_UU = 5120
NET_UU = 6000
CEILING_UU = 2044
CORNER_UU = 8064  # the slanted corners are where |x| + |y| equals this
GOAL_HALF_WIDTH_UU = 893
GOAL_HEIGHT_UU = 643
GOAL_COUNTS_UU = 5215  # the whole ball is over the line
BALL_RADIUS_UU = 93
CAR_REST_UU = 17
GRAVITY_UUPS2 = 650

FULL_BOOST = 255
STARTING_BOOST = 85
BOOST_DRAIN_PER_S = 85

COUNTDOWN_S = 4.0
CELEBRATION_S = 3.0
RESPAWN_S = 3.0
WRECK_S = 5.0  # a demolished car's actor outlives the arrival of its replacement


def attack_sign(team: int) -> int:
    return 1 if team == BLUE else -1


class Spawn(NamedTuple):
    x: float
    y: float
    yaw: float

    def for_team(self, team: int) -> "Spawn":
        return self if team == BLUE else Spawn(-self.x, -self.y, self.yaw - math.pi)


# Blue's; orange's are these turned half a circle.
KICKOFF_SPAWNS = (
    Spawn(-2048, -2560, math.pi / 4),
    Spawn(2048, -2560, 3 * math.pi / 4),
    Spawn(-256, -3840, math.pi / 2),
    Spawn(256, -3840, math.pi / 2),
    Spawn(0, -4608, math.pi / 2),
)
RESPAWN = Spawn(-2304, -4608, math.pi / 2)


class Pad(NamedTuple):
    x: float
    y: float
    big: bool

    @property
    def boost(self) -> int:
        return FULL_BOOST if self.big else 31

    @property
    def respawn_s(self) -> float:
        return 10.0 if self.big else 4.0

    @property
    def reach_uu(self) -> float:
        return 208 if self.big else 144


def _mirrored(places: list[tuple[int, int]], *, big: bool) -> list[Pad]:
    every = {(sx * x, sy * y) for x, y in places for sx in (-1, 1) for sy in (-1, 1)}
    return [Pad(x, y, big) for x, y in sorted(every)]


BIG_PADS = tuple(_mirrored([(3584, 0), (3072, 4096)], big=True))
SMALL_PADS = tuple(
    _mirrored(
        [
            *((0, 4240), (1792, 4184), (940, 3308), (0, 2816), (3584, 2484)),
            *((1788, 2300), (2048, 1036), (0, 1024), (1024, 0)),
        ],
        big=False,
    )
)
PADS = BIG_PADS + SMALL_PADS
