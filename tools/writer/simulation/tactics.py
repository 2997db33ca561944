"""Where each player wants to go: one challenges, and the rest rotate out and support."""

import math
from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from tools.writer import arena
from tools.writer.arena import Pad
from tools.writer.simulation.physics import (
    STEP_S,
    THROTTLE_SPEED_UUPS,
    TOP_SPEED_UUPS,
    Ball,
    Chassis,
    dot,
    unit,
)

_HIGHEST_REACH_UU = 420
_TURN_S_PER_RADIAN = 0.45
_SUPPORT_GAP_UU = 2800
_LOW_BOOST = 110
_HUNT_RANGE_UU = 2200


class Intent(Enum):
    CHALLENGE = auto()
    RETREAT = auto()
    SUPPORT = auto()
    REFUEL = auto()
    HUNT = auto()


class Plan(NamedTuple):
    intent: Intent
    target: complex
    speed_uups: float


class Meeting(NamedTuple):
    ball: Ball
    in_s: float


def meeting(car: Chassis, boost: float, path: Sequence[Ball]) -> Meeting:
    """The first point of the ball's path that the car can get to."""
    cruise = max(THROTTLE_SPEED_UUPS + min(boost, 85) * 8, car.speed)
    for step in range(0, len(path), 2):
        ball, in_s = path[step], step * STEP_S
        if ball.z < _HIGHEST_REACH_UU:
            pace = cruise - (cruise - car.speed) / (1 + 1.5 * in_s)
            driving_s = in_s - abs(car.angle_to(ball.at)) * _TURN_S_PER_RADIAN
            if abs(ball.at - car.at) - 150 < pace * max(driving_s, 0):
                return Meeting(ball, in_s)
    return Meeting(path[-1], len(path) * STEP_S + abs(path[-1].at - car.at) / cruise)


def claim_s(car: Chassis, met: Meeting, upfield: complex) -> float:
    """The lowest claim goes for the ball. Coming from the far side counts as being late."""
    return met.in_s + 1.2 * (1 - dot(unit(met.ball.at - car.at), upfield))


def challenge(car: Chassis, met: Meeting, upfield: complex) -> Plan:
    ball, in_s = met
    distance = abs(ball.at - car.at)
    approach = unit(ball.at - car.at)
    aim = unit(upfield * (arena.BACK_WALL_UU + 200) - ball.at)
    if dot(approach, upfield) < -0.3 and dot(ball.at, upfield) < -1500:
        # Chasing towards our own goal: get round the inside, and knock it to the corner.
        aim = complex(math.copysign(1, ball.at.real))
    elif dot(ball.at, upfield) < -3000 or dot(ball.velocity, upfield) < -900:
        aim = approach  # defending, any touch will do
    misaligned = abs(approach - aim)
    target = ball.at - aim * (85 + min(distance * 0.33 * min(misaligned, 1), 900))
    waits = ball.z > 150 or abs(ball.vz) > 200
    speed = distance / max(in_s, 0.1) if waits else TOP_SPEED_UUPS
    return Plan(Intent.CHALLENGE, _on_field(target), speed)


def support(
    car: Chassis, boost: float, ball: Ball, upfield: complex, place: int, taken: Collection[Pad]
) -> Plan:
    """`place` is 1 for the second player in the rotation, 2 for the third."""
    depth = dot(ball.at, upfield)
    back_post = -upfield * 4950 - math.copysign(550, ball.at.real)
    post = ball.at.real * 0.35 + upfield * (depth - _SUPPORT_GAP_UU * place)
    if dot(post, upfield) < -3700:
        post = back_post
    distance = abs(post - car.at)
    in_danger = dot(ball.at + ball.velocity * 1.5, upfield) < -3200
    in_danger |= dot(ball.velocity, upfield) < -900
    if boost < _LOW_BOOST and (pad := _pad_on_the_way(car, post, taken, in_danger)):
        return Plan(Intent.REFUEL, complex(pad.x, pad.y), 1900 if pad.big else 1500)
    if dot(car.at - post, upfield) > 1200:
        return Plan(Intent.RETREAT, _on_field(post), 2300 if in_danger else 1600)
    if distance < 600:
        return Plan(Intent.SUPPORT, ball.at, 200 if post == back_post else 600)
    return Plan(Intent.SUPPORT, _on_field(post), min(distance, THROTTLE_SPEED_UUPS))


def hunt(car: Chassis, boost: float, opponents: Sequence[Chassis]) -> Plan | None:
    """Run down an opponent who happens to be straight ahead."""
    if car.speed < 1500 or boost < 40:
        return None
    for other in opponents:
        distance = abs(other.at - car.at)
        ahead = other.at + other.velocity * distance / TOP_SPEED_UUPS * 0.8
        if distance < _HUNT_RANGE_UU and abs(car.angle_to(ahead)) < 0.35:
            return Plan(Intent.HUNT, ahead, TOP_SPEED_UUPS)
    return None


def _pad_on_the_way(
    car: Chassis, post: complex, taken: Collection[Pad], in_danger: bool
) -> Pad | None:
    def excess_uu(pad: Pad) -> float:
        at = complex(pad.x, pad.y)
        detour = abs(at - car.at) + abs(post - at) - abs(post - car.at)
        worth = 500 if in_danger else 4500 if pad.big else 700
        return detour + 700 * abs(car.angle_to(at)) + 0.15 * abs(at - car.at) - worth

    best = min((pad for pad in arena.PADS if pad not in taken), key=excess_uu, default=None)
    return best if best and excess_uu(best) < 0 else None


def _on_field(point: complex) -> complex:
    x, y = arena.SIDE_WALL_UU - 60, arena.BACK_WALL_UU - 40
    return complex(max(-x, min(point.real, x)), max(-y, min(point.imag, y)))
