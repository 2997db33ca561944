"""A ball and level cars in a box with cut corners. Points on the floor are complex, x + yj.

The constants are near the game's. State is rounded at every step, so that the last digit of a
platform's sine cannot grow into a different match.
"""

import cmath
import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tools.writer import arena
from tools.writer.arena import BALL_RADIUS_UU, CAR_REST_UU, GRAVITY_UUPS2, Vector

FPS = 30
STEP_S = 1 / FPS

TOP_SPEED_UUPS = 2300
SUPERSONIC_UUPS = 2200
THROTTLE_SPEED_UUPS = 1410
JUMP_UUPS = 560  # with the button held
DOUBLE_JUMP_UUPS = 290
DODGE_UUPS = 500
CAR_RADIUS_UU = 62
BALL_TOP_SPEED_UUPS = 5400  # over the ground; under one radius in half a step

_THROTTLE_UUPS2, _BOOST_UUPS2, _BRAKE_UUPS2, _COAST_UUPS2 = 1600, 990, 3500, 525
_CURVATURE_BY_SPEED = ((0, 0.0069), (500, 0.004), (1000, 0.00235), (1500, 0.0014), (2300, 0.0009))
_HANDBRAKE_TURN = 1.7
_HANDBRAKE_DRAG_PER_S = 0.6
_HITBOX_RISE_UU = 22
_BALL_SHARE = 6 / 7  # of an impulse: a car is six times as heavy
_EXTRA_HIT = 0.6  # the game adds this share of the closing speed, flattened, to every hit
_EXTRA_HIT_FLATTENING = 0.35
_BALL_DRAG_PER_S = 0.03
_BOUNCE = 0.6
_BOUNCE_GRIP = 0.85
_SETTLES_UUPS = 60
_LONGEST_MOVE_UU = 90  # between two checks against the walls
_CREEP_UUPS = 300  # a car with its nose to a wall still turns as if at this speed
_DIAGONAL = math.sqrt(0.5)


def _rounded(point: complex) -> complex:
    return complex(round(point.real, 2), round(point.imag, 2))


def unit(point: complex) -> complex:
    return point / abs(point) if point else 1j


def dot(first: complex, second: complex) -> float:
    return first.real * second.real + first.imag * second.imag


def _inside_walls(
    at: complex, z: float, velocity: complex, radius: float, bounce: float
) -> tuple[complex, complex]:
    x, y = abs(at.real), abs(at.imag)
    across, along = math.copysign(1, at.real), math.copysign(1, at.imag) * 1j
    in_net = y > arena.BACK_WALL_UU and x < arena.GOAL_HALF_WIDTH_UU + _LONGEST_MOVE_UU
    if in_net:
        walls = [(x - arena.GOAL_HALF_WIDTH_UU, complex(across)), (y - arena.NET_UU, along)]
    else:
        corner = (x + y - arena.CORNER_UU) * _DIAGONAL
        walls = [(x - arena.SIDE_WALL_UU, complex(across)), (corner, (across + along) * _DIAGONAL)]
    in_mouth = x < arena.GOAL_HALF_WIDTH_UU - radius + 1 and z < arena.GOAL_HEIGHT_UU - radius
    if not in_net and not in_mouth:
        walls.append((y - arena.BACK_WALL_UU, along))
    for depth, outwards in walls:
        if depth + radius > 0:
            at -= outwards * (depth + radius)
            velocity -= outwards * (1 + bounce) * max(dot(velocity, outwards), 0)
    return at, velocity


class Ball(NamedTuple):
    at: complex = 0j
    z: float = BALL_RADIUS_UU
    velocity: complex = 0j
    vz: float = 0

    def flown(self) -> "Ball":
        velocity, vz = self.velocity * (1 - _BALL_DRAG_PER_S * STEP_S), self.vz
        z = self.z + (vz - GRAVITY_UUPS2 * STEP_S / 2) * STEP_S
        vz -= GRAVITY_UUPS2 * STEP_S
        roof = arena.GOAL_HEIGHT_UU if abs(self.at.imag) > arena.BACK_WALL_UU else arena.CEILING_UU
        if z < BALL_RADIUS_UU:
            z = BALL_RADIUS_UU
            velocity, vz = (
                (velocity * _BOUNCE_GRIP, -vz * _BOUNCE) if -vz > _SETTLES_UUPS else (velocity, 0)
            )
        elif z > roof - BALL_RADIUS_UU:
            z, vz = roof - BALL_RADIUS_UU, -abs(vz) * _BOUNCE
        # Two half steps, or a fast ball could pass through the back wall into the net's side.
        at = self.at
        for _ in range(2):
            at += velocity * STEP_S / 2
            at, velocity = _inside_walls(at, z, velocity, BALL_RADIUS_UU, _BOUNCE)
        return Ball(_rounded(at), round(z, 2), _rounded(velocity), round(vz, 2))

    @property
    def scores_for(self) -> int | None:
        if abs(self.at.imag) < arena.GOAL_COUNTS_UU:
            return None
        return arena.BLUE if self.at.imag > 0 else arena.ORANGE


@dataclass
class Controls:
    throttle: float = 0  # -1 to 1, as is steer
    steer: float = 0
    handbrake: bool = False
    boost: bool = False


@dataclass
class Chassis:
    at: complex
    yaw: float
    z: float = CAR_REST_UU
    velocity: complex = 0j
    vz: float = 0
    turn_rate: float = 0

    @property
    def heading(self) -> complex:
        return cmath.rect(1, self.yaw)

    @property
    def speed(self) -> float:
        return abs(self.velocity)

    @property
    def grounded(self) -> bool:
        return self.z <= CAR_REST_UU and self.vz <= 0

    def angle_to(self, target: complex) -> float:
        return cmath.phase((target - self.at) / self.heading)

    def would_orbit(self, target: complex) -> bool:
        """Whether the target lies inside the turning circle."""
        radius = 1 / _curvature(self.speed)
        return abs(target - self.at) < 2 * radius * abs(math.sin(self.angle_to(target)))

    def drive(self, controls: Controls) -> None:
        if self.grounded:
            self._roll(controls)
        else:
            self.turn_rate = 0
            self.z = round(max(self.z + self.vz * STEP_S, CAR_REST_UU), 2)
            self.vz = round(self.vz - GRAVITY_UUPS2 * STEP_S, 2) if self.z > CAR_REST_UU else 0
            self.velocity += self.heading * _BOOST_UUPS2 * STEP_S * controls.boost
        at, velocity = _inside_walls(self.at + self.velocity * STEP_S, self.z, self.velocity, 30, 0)
        if velocity != self.velocity and abs(velocity) > 200:
            self.yaw = round(cmath.phase(velocity), 4)  # the wall's curve turns the car along it
        top_speed = math.sqrt(TOP_SPEED_UUPS**2 - self.vz**2)
        self.at, self.velocity = (
            _rounded(at),
            _rounded(unit(velocity) * min(abs(velocity), top_speed)),
        )

    def _roll(self, controls: Controls) -> None:
        speed = dot(self.velocity, self.heading)
        throttle = 1 if controls.boost else controls.throttle
        if throttle * speed < 0 or not throttle:
            slowing = _BRAKE_UUPS2 if throttle else _COAST_UUPS2
            speed -= math.copysign(min(slowing * STEP_S, abs(speed)), speed)
        elif abs(speed) < THROTTLE_SPEED_UUPS:
            speed += (
                throttle * _THROTTLE_UUPS2 * (1 - 0.9 * abs(speed) / THROTTLE_SPEED_UUPS) * STEP_S
            )
        speed += _BOOST_UUPS2 * STEP_S * controls.boost
        speed *= (
            1 - (_HANDBRAKE_DRAG_PER_S * controls.handbrake + 0.1 * abs(controls.steer)) * STEP_S
        )
        grip = _HANDBRAKE_TURN if controls.handbrake else 1
        rolling = max(speed, _CREEP_UUPS) if throttle > 0 else speed
        self.turn_rate = round(controls.steer * _curvature(abs(speed)) * rolling * grip, 3)
        self.yaw = round(math.remainder(self.yaw + self.turn_rate * STEP_S, math.tau), 4)
        self.velocity = self.heading * speed


def _curvature(speed: float) -> float:
    for (slow, tight), (fast, wide) in pairwise(_CURVATURE_BY_SPEED):
        if speed <= fast:
            return tight + (wide - tight) * (speed - slow) / (fast - slow)
    return _CURVATURE_BY_SPEED[-1][1]


def strike(car: Chassis, ball: Ball) -> Ball | None:
    """The ball after this car hits it, if it does."""
    apart, above = ball.at - car.at, ball.z - car.z - _HITBOX_RISE_UU
    distance = math.hypot(abs(apart), above)
    if not 0 < distance < BALL_RADIUS_UU + CAR_RADIUS_UU:
        return None
    flat, up = apart / distance, above / distance
    closing = dot(car.velocity - ball.velocity, flat) + (car.vz - ball.vz) * up
    if closing <= 0:
        return None
    push = max(closing, 150)  # even the lightest touch moves the ball clear
    car.velocity -= flat * push * (1 - _BALL_SHARE)
    velocity = ball.velocity + flat * push * (_BALL_SHARE + _EXTRA_HIT)
    velocity = unit(velocity) * min(abs(velocity), BALL_TOP_SPEED_UUPS)
    vz = ball.vz + up * push * (_BALL_SHARE + _EXTRA_HIT * _EXTRA_HIT_FLATTENING)
    return Ball(ball.at, ball.z, _rounded(velocity), round(vz, 2))


def bump(first: Chassis, second: Chassis) -> None:
    """Part two cars that overlap."""
    apart = second.at - first.at
    direction = unit(apart)
    shove = direction * max(dot(first.velocity - second.velocity, direction), 0) / 2
    overlap = direction * (2 * CAR_RADIUS_UU - abs(apart)) / 2
    first.at, first.velocity = first.at - overlap, first.velocity - shove
    second.at, second.velocity = second.at + overlap, second.velocity + shove


def vector(flat: complex, z: float) -> Vector:
    return flat.real, flat.imag, z
