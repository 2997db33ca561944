"""Boost pads. A pad has no actor until someone first takes it."""

import math
from collections import Counter
from typing import Literal

from tools.writer import wire
from tools.writer.arena import CAR_REST_UU, PADS, Pad
from tools.writer.bodies import Car
from tools.writer.stream import Actor
from tools.writer.timeline import Timeline

PadChoice = Pad | Literal["big", "small"]


class Pads:
    def __init__(self, timeline: Timeline, level: str) -> None:
        self._timeline = timeline
        self._stream = timeline.stream
        self._level = level
        self._actors: dict[Pad, Actor] = {}
        self._pickups: Counter[Pad] = Counter()
        self.taken: set[Pad] = set()

    def take(self, car: Car, choice: PadChoice) -> Pad:
        pad = self._nearest(car, big=choice == "big") if isinstance(choice, str) else choice
        if pad in self.taken:
            raise ValueError(f"{pad} is not back yet; advance {pad.respawn_s:g} s first")
        if math.dist(car.at[:2], pad[:2]) > pad.reach_uu:
            car.at = (pad.x, pad.y, CAR_REST_UU)
        if pad not in self._actors:
            name = (
                f"{self._level}.TheWorld:PersistentLevel.VehiclePickup_Boost_TA_{PADS.index(pad)}"
            )
            self._actors[pad] = self._stream.spawn(name, "TAGame.VehiclePickup_Boost_TA")
        actor = self._actors[pad]
        self._send(pad, car.actor.id)
        self._pickups[pad] += 1
        self.taken.add(pad)
        car.set_boost(car.boost_amount + pad.boost, granted=True)
        self._timeline.after(pad.respawn_s, lambda: self._respawn(pad, actor))
        return pad

    def reset(self) -> None:
        for actor in self._actors.values():
            self._stream.delete(actor)
        self._actors.clear()
        self.taken.clear()

    def _nearest(self, car: Car, *, big: bool) -> Pad:
        available = [pad for pad in PADS if pad.big == big and pad not in self.taken]
        if not available:
            raise ValueError("every pad of that size is taken; advance until one is back")
        return min(available, key=lambda pad: math.dist(car.at[:2], pad[:2]))

    def _respawn(self, pad: Pad, actor: Actor) -> None:
        if self._actors.get(pad) is actor:
            self.taken.discard(pad)
            self._send(pad, None)

    def _send(self, pad: Pad, car_id: int | None) -> None:
        era = self._stream.era
        count = (2 * self._pickups[pad] + 1) % 254  # never 255, which means available
        name = "NewReplicatedPickupData" if era.current else "ReplicatedPickupData"
        self._actors[pad].set(name, wire.pickup(car_id, count, era))
