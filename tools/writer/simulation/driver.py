"""A simulated person with a controller: thumbs lag and wobble, and buttons are held a while."""

from random import Random

from tools.writer.arena import BACK_WALL_UU, attack_sign
from tools.writer.bodies import NEUTRAL, Car
from tools.writer.player import Player
from tools.writer.simulation.physics import (
    DODGE_UUPS,
    DOUBLE_JUMP_UUPS,
    JUMP_UUPS,
    STEP_S,
    Ball,
    Chassis,
    Controls,
    dot,
    unit,
    vector,
)
from tools.writer.simulation.tactics import Intent, Meeting, Plan

_DEAD_ZONE = 0.1
_THUMB_FOLLOWS = 0.5  # of the way to the wanted position, each step
_TRIGGER_FOLLOWS = 0.3
_LEAST_PRESS_S = 0.3
_SECOND_JUMP_AFTER_S = 0.3
_PRE_HOLD_CHANCE = 0.85  # about as often as real players hold the throttle through a countdown
_CAMERA_GLANCE_PER_S = 0.6
_PING_EVERY_S = 4


class Driver:
    def __init__(self, player: Player, team: int, random: Random) -> None:
        self.player = player
        self.team = team
        self.upfield = attack_sign(team) * 1j
        self.random = random
        self.plan = Plan(Intent.SUPPORT, 0j, 0)
        self.controls = Controls()
        self.chassis = Chassis(0j, 0)
        self._car: Car | None = None
        self._usual_ping = 4 + int(random.random() * 10)
        self._steer = self._throttle = self._wobble = 0.0
        self._held_s = {"boost": 0.0, "handbrake": 0.0}
        self._reacts_in_s = 0.0
        self._airborne_s = 0.0
        self._second_jump: str | None = None
        player.ball_cam(True)

    def take_seat(self) -> bool:
        """Whether the player has a car, which may be one that has just appeared."""
        car = self.player.vehicle
        if car and car is not self._car:
            self.chassis = Chassis(complex(*car.at[:2]), round(car.yaw, 4))
            self.controls = Controls()
            self._steer = self._throttle = 0
            self._second_jump = None
        self._car = car
        return car is not None

    def await_kickoff(self) -> None:
        if self.random.random() < _PRE_HOLD_CHANCE:
            self._throttle = 1
            self.player.inputs(throttle=255)
        else:
            self._reacts_in_s = self.random.uniform(0.1, 0.35)

    def act(self, ball: Ball, met: Meeting) -> None:
        if self._reacts_in_s > 0:
            self._reacts_in_s -= STEP_S
            return
        car, plan = self.chassis, self.plan
        target = plan.target
        if abs(car.at.imag) > BACK_WALL_UU:  # leave the net by its mouth
            target = complex(_clamped(target.real, 600), _clamped(car.at.imag, BACK_WALL_UU - 300))
        angle = car.angle_to(target)
        tight = abs(angle) > 0.7 and car.would_orbit(target)
        shortfall = (min(plan.speed_uups, 500) if tight else plan.speed_uups) - car.speed
        self._move_thumbs(angle * 2.6 - car.turn_rate * 0.12, shortfall)
        self._hold("handbrake", car.grounded and (tight or abs(angle) > 1.8) and car.speed > 400)
        self._hold(
            "boost",
            car.grounded and abs(angle) < 0.35 and shortfall > 150 and plan.speed_uups > 1500,
        )
        self.controls.boost &= self.player.car.boost_amount > 0
        self.player.boost(self.controls.boost)
        self._jump(ball, met, angle)
        if self.random.random() < _CAMERA_GLANCE_PER_S * STEP_S:
            self.player.ball_cam(
                plan.intent not in (Intent.REFUEL, Intent.HUNT) and self.random.random() < 0.85
            )
        if self.random.random() < STEP_S / _PING_EVERY_S:
            self.player.ping(self._usual_ping + int(self.random.random() * 3))

    def let_go(self) -> None:
        self.controls = Controls()
        self.player.boost(False)

    def report(self, *, inputs: bool) -> None:
        car, controls = self.chassis, self.controls
        at, velocity = vector(car.at, car.z), vector(car.velocity, car.vz)
        self.player.place(at, velocity, yaw=car.yaw, spin=(0, 0, car.turn_rate), moves=False)
        if inputs:
            self.player.inputs(
                throttle=_byte(controls.throttle),
                steer=_byte(controls.steer),
                handbrake=controls.handbrake,
            )

    def _move_thumbs(self, steer: float, shortfall_uups: float) -> None:
        self._wobble = 0.85 * self._wobble + self.random.uniform(-0.06, 0.06)
        throttle = 0 if -350 < shortfall_uups < -60 else shortfall_uups / 250 + 0.4
        self._steer += (_clamped(steer + self._wobble, 1.1) - self._steer) * _THUMB_FOLLOWS
        self._throttle += (_clamped(throttle, 1.1) - self._throttle) * _TRIGGER_FOLLOWS
        self.controls.steer = _axis(self._steer)
        self.controls.throttle = _axis(self._throttle)

    def _hold(self, button: str, wanted: bool) -> None:
        self._held_s[button] -= STEP_S
        if self._held_s[button] <= 0 and wanted != getattr(self.controls, button):
            setattr(self.controls, button, wanted)
            self._held_s[button] = _LEAST_PRESS_S * self.random.uniform(0.6, 1.4)

    def _jump(self, ball: Ball, met: Meeting, angle: float) -> None:
        car = self.chassis
        if not car.grounded:
            self._airborne_s += STEP_S
            if self._second_jump and self._airborne_s >= _SECOND_JUMP_AFTER_S:
                self._jump_again(ball)
            return
        distance = abs(self.plan.target - car.at)
        cruising = 1200 < car.speed < 1900 and not self.controls.boost
        if self.plan.intent is Intent.CHALLENGE and distance < 1500:
            drift = abs(car.at + car.velocity * met.in_s - met.ball.at)
            rise_s = (met.ball.z - 60) / 480
            if drift > 170 or not 0.1 < met.in_s < max(rise_s, 0.25):
                return
            if met.ball.z > 280:
                self._take_off("double")
            elif met.ball.z > 140 or (car.speed > 1200 and self.random.random() < 0.15):
                self._take_off("at ball")
        elif distance > 3200 and abs(angle) < 0.1 and cruising:
            self._take_off("forward")

    def _take_off(self, second_jump: str) -> None:
        tap = second_jump == "forward" or self.plan.speed_uups > 2200
        self.player.jump(0.1 if tap else 0.2)
        self.chassis.vz = JUMP_UUPS * (0.6 if tap else 1)
        self._airborne_s = self.random.uniform(-0.03, 0.1)
        self._second_jump = second_jump

    def _jump_again(self, ball: Ball) -> None:
        car = self.chassis
        if self._second_jump == "double":
            self.player.double_jump()
            car.vz += DOUBLE_JUMP_UUPS
        else:
            towards = car.heading if self._second_jump == "forward" else unit(ball.at - car.at)
            self.player.dodge(dot(towards, car.heading), dot(towards, car.heading * 1j))
            car.velocity += towards * DODGE_UUPS
            car.vz = min(car.vz, 100)
        self._second_jump = None


def _clamped(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))


def _axis(value: float) -> float:
    return 0 if abs(value) < _DEAD_ZONE else round(_clamped(value, 1), 3)


def _byte(axis: float) -> int:
    return min(round(NEUTRAL + axis * NEUTRAL), 255)
