"""What a stream must be like before a Match is built from it. Later code relies on all of this.

Every limit is at least twenty times what real replays hold, except those on players and actor ids.
"""

from typing import NamedTuple

import numpy as np

from backpost.arrays import Array, Floats
from backpost.decode.columns import Columns, Updates
from backpost.errors import StreamError
from backpost.match.attributes import Attribute

MAX_PLAYERS = 64  # a lobby holds eight, and a casual match may see a few dozen pass through
MAX_PLAYER_FRAMES = 8_000_000
MAX_PLAYER_ACTORS = 1000  # spectators and rejoins included
MAX_TEAM_ACTORS = 100
MAX_KICKOFFS = 2000
MAX_SCORE_CHANGES = 20_000
MAX_EVENTS = 5000  # each of shots, saves, assists, demolitions and announcements
MAX_FRAMES_PER_S = 2000
_MAX_ACTOR_ID = 8191  # the game has 2,047 channels
_MAX_MAGNITUDE = 1e6  # more than the format can store in a vector
_ROTATION = slice(9, 13)


class _Row(NamedTuple):
    """An attribute's row, as `decode/columns.py` lists them."""

    width: int = 1
    real: bool = False
    text: bool = False
    bounds: tuple[float, float] | None = None


_BYTE = _Row(bounds=(0, 255))
_VECTORS = (-_MAX_MAGNITUDE, _MAX_MAGNITUDE)
_ROWS = {
    _Row(0, text=True): "GUID TEAM_NAME PLAYER_NAME",
    _Row(2, text=True): "UNIQUE_ID",
    _Row(2): "GAME_CLASS MATCH_WINNER PLAYER_TEAM CAMERA_PLAYER WELDED_TO CAR_PLAYER "
    "COMPONENT_CAR PICKUP LOADOUT",
    _BYTE: "STATE_INDEX PING HIT_TEAM THROTTLE STEER COMPONENT_ACTIVE BOOST_AMOUNT",
    _BYTE._replace(width=2): "BOOST",
    _Row(real=True): "BALL_SCALE BALL_GRAVITY_SCALE BALL_SPEED_SCALE BALL_BOUNCE_SCALE "
    "BALL_CAR_BOUNCE CAR_SCALE CAR_SPEED_SCALE BOOST_RECHARGE BOOST_STRENGTH",
    _Row(3, real=True, bounds=_VECTORS): "DODGE_TORQUE",
    _Row(7, real=True): "CAMERA_SETTINGS",
    _Row(8, real=True, bounds=(-(2**31), 2**31)): "DEMOLITION",
    _Row(14, real=True, bounds=_VECTORS): "RIGID_BODY",
}
_ROW_OF = {
    name: row
    for row, attributes in _ROWS.items()
    for attribute in attributes.split()
    for name in Attribute[attribute].value
}


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise StreamError(f"it has {count:,} {what}; the limit is {limit:,}")


def check_pace(time_s: Floats) -> None:
    """Refuse frames so close in time that a window of a few seconds could hold the whole match."""
    if (time_s[MAX_FRAMES_PER_S:] - time_s[:-MAX_FRAMES_PER_S] < 1).any():
        raise StreamError(f"over {MAX_FRAMES_PER_S:,} of them pass in one second")


def check_columns(columns: Columns) -> None:
    """Raises StreamError for columns that no replay of the game as we know it decodes to."""
    count = len(columns.frames)
    for events in (columns.spawns, columns.deletions):
        if not (_in_order(events[:, 0], count) and _within(events[:, 1], 0, _MAX_ACTOR_ID)):
            raise StreamError("its actors are out of order, or far more than any match has")
    if not _within(columns.spawns[:, 2], 0, len(columns.objects) - 1):
        raise StreamError("it has an actor of no known kind")
    for name, updates in columns.updates.items():
        if not (_in_order(updates.keys[:, 0], count) and _fits(updates, _ROW_OF.get(name, _Row()))):
            raise StreamError(f"{name} does not hold what it should")


def _in_order(frames: Array, count: int) -> bool:
    return not len(frames) or bool(
        frames[0] >= 0 and frames[-1] < count and (frames[1:] >= frames[:-1]).all()
    )


def _within(values: Array, low: float, high: float) -> bool:
    return not values.size or bool(low <= values.min() and values.max() <= high)


def _fits(updates: Updates, row: _Row) -> bool:
    values, count = updates.values, len(updates.keys)
    found = values.shape, values.dtype.kind == "f", len(updates.texts)
    if not count or found != ((count, row.width), row.real, count * row.text):
        return False
    if row.bounds is None or _within(values, *row.bounds):
        return True
    # Rounding can leave a quaternion with no real root, which costs only that frame's heading.
    values = values.copy()
    values[:, _ROTATION][np.isnan(values[:, _ROTATION])] = 0
    return _within(values, *row.bounds)
