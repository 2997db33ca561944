"""Where each player was: on the pitch, against the ball, and among their teammates."""

from dataclasses import dataclass, field

import numpy as np

from backpost.analysis.declaration import declare
from backpost.analysis.view import PerPlayer, View
from backpost.arrays import Floats, Ints, length
from backpost.match.timeline import Phase

HEAT_MAP_COLUMNS, HEAT_MAP_ROWS = 16, 20  # 512 uu squares on a standard pitch

HeatMap = tuple[tuple[float, ...], ...]  # seconds; rows run from -y to +y, columns from -x to +x


@dataclass(frozen=True)
class PlayerPositioning:
    """Where one player was: on the pitch, against the ball, and among their teammates."""

    defensive_third_pct: float | None = declare(
        "Own third", "Time in their own third of the arena's length", "mean", "%"
    )
    middle_third_pct: float | None = declare(
        "Middle third", "Time in the middle third", "mean", "%"
    )
    offensive_third_pct: float | None = declare(
        "Attacking third", "Time in the opponents' third", "mean", "%"
    )
    defensive_half_pct: float | None = declare(
        "Own half", "Time in their own half, at any team size", "mean", "%"
    )
    offensive_half_pct: float | None = declare(
        "Attacking half", "Time in the opponents' half, at any team size", "mean", "%"
    )
    behind_ball_pct: float | None = declare(
        "Behind the ball",
        "Time nearer to their own goal line than the ball is",
        "mean",
        "%",
        better="more",
    )
    most_back_pct: float | None = declare(
        "Most back", "Of the time with a teammate, the share as the furthest back", "mean", "%"
    )
    most_forward_pct: float | None = declare(
        "Most forward",
        "Of the time with a teammate, the share as the furthest forward",
        "mean",
        "%",
    )
    first_man_pct: float | None = declare(
        "First man",
        "Of the time with a teammate, the share as the nearest to the ball",
        "mean",
        "%",
    )
    second_man_pct: float | None = declare(
        "Second man",
        "Of the time with a teammate, the share as the second nearest to the ball",
        "mean",
        "%",
    )
    third_man_pct: float | None = declare(
        "Third man",
        "Of the time with a teammate, the share as the third nearest to the ball",
        "mean",
        "%",
    )
    ball_distance_uu: float | None = declare(
        "Distance to the ball",
        "The mean distance to the ball, in three dimensions",
        "mean",
        "uu",
        average_digits=0,
        short="To ball",
    )
    teammate_distance_uu: float | None = declare(
        "Distance to teammates",
        "The mean distance to teammates, in three dimensions",
        "mean",
        "uu",
        average_digits=0,
        short="To mates",
    )
    heat_map: HeatMap | None = field(default=None, repr=False)


def analyse_positioning(view: View, *, has_ball: bool, has_ends: bool) -> list[PlayerPositioning]:
    match = view.match
    unknown: PerPlayer = [None] * len(match.players)
    columns: dict[str, PerPlayer] = {}
    mates = match.cars_on_field[match.side] - 1
    in_company = view.seconds * (mates > 0)
    if has_ends:
        third_uu = match.arena.half_length_uu / 3
        if match.arena.length_known:
            columns["defensive_third_pct"] = view.percent(view.upfield < -third_uu)
            columns["middle_third_pct"] = view.percent(np.abs(view.upfield) <= third_uu)
            columns["offensive_third_pct"] = view.percent(view.upfield > third_uu)
        columns["defensive_half_pct"] = view.percent(view.upfield <= 0)
        columns["offensive_half_pct"] = view.percent(view.upfield > 0)
        depth = _rank(view, view.upfield)
        columns["most_back_pct"] = view.percent(depth == 0, in_company)
        columns["most_forward_pct"] = view.percent(depth == mates, in_company)
        columns["teammate_distance_uu"] = _teammate_distance(view, mates)
    if has_ball:
        ball_seen = match.ball.present
        columns["behind_ball_pct"] = view.percent(
            view.to_ball[..., 1] * view.attack > 0, view.seconds * ball_seen
        )
        order, weight = _rank(view, view.ball_distance), in_company * ball_seen
        columns["first_man_pct"] = view.percent(order == 0, weight)
        columns["second_man_pct"] = view.percent(order == 1, weight)
        columns["third_man_pct"] = (
            view.percent(order == 2, weight) if mates.max(initial=0) > 1 else unknown
        )
        playing = match.timeline.phase != Phase.COUNTDOWN.value
        columns["ball_distance_uu"] = view.mean(view.ball_distance, view.seconds * playing)
    maps = heat_maps(view, match.cars.position, view.seconds)
    return [
        PlayerPositioning(
            **{name: values[player] for name, values in columns.items()},
            heat_map=maps[player],
        )
        for player in range(len(match.players))
    ]


def heat_maps(view: View, position: Floats, seconds: Floats) -> list[HeatMap | None]:
    """Return a map for each body. Time in a goal counts for the square in front of the goal."""
    arena = view.match.arena

    def cells(values: Floats, half_size: float, count: int) -> Ints:
        scaled = (values + half_size) * (count / (2 * half_size))
        # NaN lands in the first cell, with no weight.
        return np.fmax(scaled, 0).clip(0, count - 1).astype(np.int16)

    cell = cells(position[..., 1], arena.half_length_uu, HEAT_MAP_ROWS) * HEAT_MAP_COLUMNS
    cell += cells(position[..., 0], arena.half_width_uu, HEAT_MAP_COLUMNS)
    size = HEAT_MAP_ROWS * HEAT_MAP_COLUMNS
    grids = np.array([np.bincount(*body, size) for body in zip(cell, seconds, strict=True)])
    rounded = grids.round(2).reshape(-1, HEAT_MAP_ROWS, HEAT_MAP_COLUMNS).tolist()
    return [
        tuple(map(tuple, rows)) if grid.any() else None
        for grid, rows in zip(grids, rounded, strict=True)
    ]


def _rank(view: View, values: Floats) -> Ints:
    """Count the teammates with a lower value. A tie, as at kickoff, goes to the earlier player."""
    rank = np.zeros(values.shape, np.int8)
    for first, second in view.pairs:
        rank[first] += values[second] < values[first]
        rank[second] += values[first] <= values[second]
    return rank


def _teammate_distance(view: View, mates: Ints) -> PerPlayer:
    position = view.match.cars.position
    total = np.zeros(mates.shape, np.float32)
    for first, second in view.pairs:
        apart = np.fmax(length(position[first] - position[second]), 0)
        total[first] += apart
        total[second] += apart
    # Even ballchasing leaves dead time out of this one.
    weight = view.seconds * ((mates > 0) & view.match.timeline.live)
    total /= np.maximum(mates, 1)
    return view.mean(total, weight)
