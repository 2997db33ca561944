"""Speed, height and powerslides."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from backpost.analysis.declaration import declare
from backpost.analysis.view import View, rounded
from backpost.arrays import Bools
from backpost.match.model import Match

_SUSPENSION_UU = 3.0  # above its resting height; for an Octane that is ballchasing's line
# In real replays, 99% or more of a distant player's presses come with their car's state, and
# under half of the recorder's.
_RELAYED_SHARE = 0.8
_FEWEST_CHANGES = 10  # of the handbrake, to tell which of the two a player is
_SERVER_DELAY_S = 1 / 30  # beyond the ping; fitted on four matches recorded by both players


class MovementSettings(NamedTuple):
    boost_speed_uups: float = 1410.0  # the most that throttle alone reaches
    supersonic_uups: float = 2200.0
    ground_uu: float = 20.0  # ballchasing's line. If given, it holds for every car alike
    high_air_uu: float = 840.0  # ballchasing's line, a little above the crossbar


@dataclass(frozen=True)
class PlayerMovement:
    """One player's speed, height and powerslides."""

    average_speed_uups: float | None = declare(
        "Speed",
        "The mean speed, in three dimensions",
        "mean",
        "uu/s",
        better="more",
        average_digits=0,
    )
    distance_uu: float | None = declare(
        "Distance", "The distance covered, in three dimensions", "sum", "uu", average_digits=0
    )
    slow_s: float | None = declare("Slow", "Time under 1,410 uu/s", "sum", "s", better="less")
    boost_speed_s: float | None = declare(
        "Boost speed", "Time from 1,410 uu/s up to supersonic", "sum", "s"
    )
    supersonic_s: float | None = declare(
        "Supersonic", "Time at 2,200 uu/s or more", "sum", "s", better="more"
    )
    ground_s: float | None = declare(
        "On the ground", "Time within 3 uu of the car's resting height", "sum", "s", short="Ground"
    )
    low_air_s: float | None = declare(
        "Low in the air",
        "Time off the ground and under 840 uu high, walls included",
        "sum",
        "s",
        short="Low air",
    )
    high_air_s: float | None = declare(
        "High in the air", "Time over 840 uu high, walls included", "sum", "s", short="High air"
    )
    powerslides: int | None = declare("Powerslides", "Presses of the handbrake on the floor", "sum")
    powerslide_s: float | None = declare(
        "Powersliding", "Time with the handbrake held on the floor", "sum", "s", digits=1
    )


def analyse_movement(view: View, settings: MovementSettings) -> list[PlayerMovement]:
    cars, inputs = view.match.cars, view.match.inputs
    speed, height = cars.speed, cars.position[..., 2]
    average = view.mean(speed)
    distances_uu = (np.fmax(speed, 0) * view.seconds).sum(axis=1, dtype=np.float64).tolist()
    if view.convention.speed_by_update:
        average = view.mean(speed, (cars.updated & cars.awake).astype(np.float32))
    on_ground = _on_the_ground(view, settings)
    handbrake = inputs.handbrake
    if view.convention.name != "ballchasing":
        handbrake = _handbrake_as_others_see_it(view.match)
    # The same button rolls a car in the air, which is no powerslide.
    sliding = handbrake & on_ground & view.on_field
    slides = (sliding[:, 1:] & ~sliding[:, :-1]).sum(axis=1).tolist()
    has_handbrake = "handbrake" not in inputs.unrecorded
    results = []
    for player, (slow, supersonic, ground, high, slide_s) in enumerate(
        zip(
            view.time_in(speed < settings.boost_speed_uups),
            view.time_in(speed >= settings.supersonic_uups),
            view.time_in(on_ground),
            view.time_in(height > settings.high_air_uu),
            view.time_in(sliding),
            strict=True,
        )
    ):
        total = view.seconds_played[player]
        if slow is None or supersonic is None or ground is None or high is None:
            results.append(PlayerMovement())
            continue
        results.append(
            PlayerMovement(
                average_speed_uups=average[player],
                distance_uu=rounded(distances_uu[player], 0),
                slow_s=rounded(slow),
                boost_speed_s=rounded(max(total - slow - supersonic, 0)),
                supersonic_s=rounded(supersonic),
                ground_s=rounded(ground),
                low_air_s=rounded(max(total - ground - high, 0)),
                high_air_s=rounded(high),
                powerslides=slides[player] if has_handbrake else None,
                powerslide_s=rounded(slide_s) if has_handbrake else None,
            )
        )
    return results


def _on_the_ground(view: View, settings: MovementSettings) -> Bools:
    height = view.match.cars.position[..., 2]
    if view.convention.ground_line == "given":
        return height < settings.ground_uu
    if view.convention.ground_line == "ballchasing":
        return height <= settings.ground_uu  # files before 2018 hold whole uu, so this matters
    return height < view.resting_height + _SUSPENSION_UU


def _handbrake_as_others_see_it(match: Match) -> Bools:
    """Return the handbrake as the server relayed it, so that every copy of a match agrees.

    A recording has its own player's presses at once, while their car's state comes back from
    the server later. So a press in the air, just after a jump, would seem to be on the floor.
    """
    handbrake, cars = match.inputs.handbrake.copy(), match.cars
    for player, held in enumerate(match.inputs.handbrake):
        changes = np.flatnonzero(held[1:] != held[:-1]) + 1
        if len(changes) < _FEWEST_CHANGES or cars.updated[player, changes].mean() > _RELAYED_SHARE:
            continue
        pings_ms = match.ping_ms[player, changes]
        if (pings_ms > 0).any():
            delay_s = float(pings_ms[pings_ms > 0].mean()) / 1000 + _SERVER_DELAY_S
            delay_frames = round(delay_s / max(float(match.timeline.delta_s.mean()), 1e-3))
            handbrake[player] = held[np.maximum(cars.last_update[player] - delay_frames, 0)]
    return handbrake
