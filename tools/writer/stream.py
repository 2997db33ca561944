"""Actors and frames. Changes gather until `end_frame` writes them."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from tools.writer import bits, wire
from tools.writer.arena import Vector
from tools.writer.bits import ONE, ZERO, Bits
from tools.writer.classes import CLASSES, attributes_of

MAX_CHANNELS = 2047
KEYFRAME_S = 10.0
_PAD_CLASS = "TAGame.VehiclePickup_Boost_TA"


class Table(dict[str, int]):
    """Gives each new name the next index."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]


class Keyframe(NamedTuple):
    time_s: float
    frame: int
    bit_position: int


@dataclass(eq=False)
class Actor:
    stream: "Stream"
    id: int
    class_name: str
    name: str
    announcement: Bits
    sent: dict[str, Bits] = field(default_factory=dict)
    repeated: dict[str, Bits] = field(default_factory=dict)

    def set(self, name: str, value: object) -> None:
        """Send an attribute, by the part of its name after the colon, unless it is unchanged."""
        attributes = attributes_of(self.class_name)
        full_name, stream_id, encode = attributes[name]
        if name in self.stream.omit or full_name in self.stream.omit:
            return
        # The game sends neither a first zero nor, on keyframes, a later one.
        is_default = not value and encode in (bits.flag, bits.int32)
        if is_default and name not in self.sent:
            return
        update = bits.join(ONE, bits.below(stream_id, len(attributes)), encode(value))
        if self.sent.get(name) == update:
            return
        self.sent[name] = self.repeated[name] = update
        if is_default:
            del self.repeated[name]
        self.stream.changes.setdefault(self, {})[name] = update

    def address(self) -> Bits:
        return bits.join(ONE, bits.below(self.id, MAX_CHANNELS))

    def update(self, attributes: Collection[Bits]) -> Bits:
        return bits.join(self.address(), ONE, ZERO, *attributes, ZERO)


class Stream:
    def __init__(self, era: wire.Era, omit: Collection[str]) -> None:
        self.era = era
        self.omit = frozenset(omit)
        self.objects = Table()
        self.names = Table({"None": 0})
        known: set[str] = set()
        for class_name in CLASSES:
            for name, attribute in attributes_of(class_name).items():
                self.objects.setdefault(attribute.full_name, len(self.objects))
                known.update((name, attribute.full_name))
            self.objects[class_name] = len(self.objects)
        if unknown := self.omit - known:
            raise ValueError(f"cannot omit {sorted(unknown)}: see classes.py for the attributes")
        self.frames: list[Bits] = []  # each without its closing bit
        self.keyframes: list[Keyframe] = []
        self.changes: dict[Actor, dict[str, Bits]] = {}
        self._living: dict[int, Actor] = {}
        self._born: list[Actor] = []
        self._dying: list[Actor] = []
        self._serial = itertools.count()

    @property
    def pending(self) -> bool:
        return bool(self.changes or self._born or self._dying)

    def spawn(
        self, archetype: str, class_name: str, at: Vector = (0, 0, 0), yaw: float = 0
    ) -> Actor:
        """Make an actor on the lowest free id, so that ids are reused as in the game."""
        actor_id = next(i for i in range(MAX_CHANNELS) if i not in self._living)
        name = f"{class_name.split('.')[1]}_{next(self._serial)}"
        parts = [bits.int32(self.names[name]), ZERO, bits.int32(self.objects[archetype])]
        if class_name != _PAD_CLASS:
            parts.append(wire.vector(at, 1, self.era))
        if "ReplicatedRBState" in attributes_of(class_name):
            parts.append(wire.spawn_rotation(yaw))
        actor = Actor(self, actor_id, class_name, name, ZERO)
        actor.announcement = bits.join(actor.address(), ONE, ONE, *parts)
        self._living[actor_id] = actor
        self._born.append(actor)
        return actor

    def delete(self, actor: Actor) -> None:
        if self._living.get(actor.id) is actor and actor not in self._dying:
            self._dying.append(actor)

    def backdate(self, actor: Actor, name: str) -> None:
        """Move a waiting change into the frame just written."""
        if self.frames and actor not in self._born and name in self.changes.get(actor, ()):
            update = actor.update([self.changes[actor].pop(name)])
            self.frames[-1] = bits.join(self.frames[-1], update)

    def end_frame(self, time_s: float, delta_s: float) -> None:
        parts = [bits.float32(time_s), bits.float32(delta_s)]
        for actor in self._dying:
            del self._living[actor.id]
            self.changes.pop(actor, None)
            if actor in self._born:
                self._born.remove(actor)
            else:
                parts += (actor.address(), ZERO)
        due = not self.keyframes or time_s - self.keyframes[-1].time_s >= KEYFRAME_S - 1e-6
        if due and delta_s:
            self._mark_keyframe(time_s)
            self._born = list(self._living.values())
            self.changes = {a: a.repeated | self.changes.get(a, {}) for a in self._born}
        parts += (actor.announcement for actor in self._born)
        parts += (actor.update(sent.values()) for actor, sent in self.changes.items() if sent)
        self.frames.append(bits.join(*parts))
        self.changes, self._born, self._dying = {}, [], []

    def _mark_keyframe(self, time_s: float) -> None:
        last = self.keyframes[-1] if self.keyframes else Keyframe(0, 0, 0)
        since = sum(width + 1 for _, width in self.frames[last.frame :])
        self.keyframes.append(Keyframe(time_s, len(self.frames), last.bit_position + since))

    def to_bytes(self) -> bytes:
        # One more bit of width is the zero that closes a frame. The game pads the end too.
        return bits.pack((value, width + 1) for value, width in self.frames) + bytes(32)
