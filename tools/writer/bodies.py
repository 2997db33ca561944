"""The ball and the cars. Each moves in a straight line until the script says otherwise."""

import math
from collections.abc import Sequence

from tools.writer import bits, wire
from tools.writer.arena import (
    BOOST_DRAIN_PER_S,
    CAR_REST_UU,
    FULL_BOOST,
    STARTING_BOOST,
    Spawn,
    Vector,
)
from tools.writer.stream import Actor, Stream

STILL: Vector = (0, 0, 0)
NEUTRAL = 128
_COMPONENT_CLASSES = {
    "Boost": "TAGame.CarComponent_Boost_TA",
    "Jump": "TAGame.CarComponent_TA",
    "DoubleJump": "TAGame.CarComponent_TA",
    "Dodge": "TAGame.CarComponent_Dodge_TA",
}


class Body:
    def __init__(self, actor: Actor, at: Vector, yaw: float = 0) -> None:
        self.actor = actor
        self.at = at
        self.yaw = yaw
        self.pitch = self.roll = 0.0
        self.velocity = self.spin = STILL
        self.moves = True
        self._rest_uu = at[2]
        self._sent: tuple[object, ...] = ()

    def place(
        self,
        at: Sequence[float] | None = None,
        velocity: Sequence[float] = STILL,
        *,
        yaw: float | None = None,
        pitch: float = 0,
        roll: float = 0,
        spin: Vector = STILL,
        moves: bool = True,
    ) -> None:
        """With no z, the body is on the ground. With no yaw, it faces the way it is going.

        A positive pitch raises the nose, and a positive roll lowers the right side.
        With `moves=False` it reports the velocity but stays where it is.
        """
        if at is not None:
            self.at = (at[0], at[1], at[2] if len(at) > 2 else self._rest_uu)
        self.velocity = (velocity[0], velocity[1], velocity[2] if len(velocity) > 2 else 0)
        if yaw is not None:
            self.yaw = yaw
        elif velocity[0] or velocity[1]:
            self.yaw = math.atan2(velocity[1], velocity[0])
        self.pitch, self.roll = pitch, roll
        self.spin = spin
        self.moves = moves

    def stop(self, velocity: Vector) -> None:
        """Come to rest, unless something has set a new velocity since this one."""
        if self.velocity is velocity:
            self.place()

    def send(self) -> None:
        state = (self.at, (self.pitch, self.yaw, self.roll), self.velocity, self.spin)
        if state != self._sent:
            self._sent = state
            self.actor.set("ReplicatedRBState", wire.rigid_body(*state, self.actor.stream.era))

    def run(self, seconds: float) -> None:
        if self.moves and self.velocity != STILL:
            (x, y, z), (vx, vy, vz) = self.at, self.velocity
            self.at = (x + vx * seconds, y + vy * seconds, z + vz * seconds)


class Car(Body):
    def __init__(self, stream: Stream, pri: Actor, team: int, spawn: Spawn) -> None:
        at = (spawn.x, spawn.y, CAR_REST_UU)
        actor = stream.spawn("Archetypes.Car.Car_Default", "TAGame.Car_TA", at, spawn.yaw)
        super().__init__(actor, at, spawn.yaw)
        actor.set("PlayerReplicationInfo", pri.id)
        actor.set("TeamPaint", bits.join(bits.byte(team), (0, 16), *[bits.int32(270)] * 2))
        actor.set("ReplicatedThrottle", NEUTRAL)
        actor.set("ReplicatedSteer", NEUTRAL)
        self.components: dict[str, Actor] = {}
        self._counters = dict.fromkeys(_COMPONENT_CLASSES, 0)
        for name, class_name in _COMPONENT_CLASSES.items():
            self.add_component(name, f"Archetypes.CarComponents.CarComponent_{name}", class_name)
        self.boost_amount: float = STARTING_BOOST
        self.refreshes = self._grants = 0
        self._send_boost()
        self.send()

    def add_component(self, name: str, archetype: str, class_name: str) -> None:
        self.components[name] = self.actor.stream.spawn(archetype, class_name, self.at)
        self.components[name].set("Vehicle", self.actor.id)

    def is_active(self, component: str) -> bool:
        return self._counters[component] % 2 == 1

    def activate(self, component: str, on: bool) -> None:
        """Switch a component on or off. Its byte counts the switches, so odd means on."""
        if on != self.is_active(component):
            self._counters[component] = (self._counters[component] + 1) % 256
            self.components[component].set("ReplicatedActive", self._counters[component])
            if component == "Boost" and not on:
                self._send_boost()

    def set_boost(self, amount: float, *, granted: bool = False) -> None:
        self.boost_amount = min(amount, FULL_BOOST)
        self._grants = (self._grants + granted) % 256
        self._send_boost()

    def _send_boost(self) -> None:
        amount = round(self.boost_amount)
        if self.actor.stream.era.current:
            state = bits.join(bits.byte(self._grants), bits.byte(amount), (0, 16))
            self.components["Boost"].set("ReplicatedBoost", state)
        else:
            self.components["Boost"].set("ReplicatedBoostAmount", amount)

    def run(self, seconds: float) -> None:
        super().run(seconds)
        if self.is_active("Boost"):
            self.boost_amount -= BOOST_DRAIN_PER_S * seconds
            if self.boost_amount < 1e-6:
                self.boost_amount = 0
                self.activate("Boost", False)

    def delete(self) -> None:
        for actor in (self.actor, *self.components.values()):
            actor.stream.delete(actor)
