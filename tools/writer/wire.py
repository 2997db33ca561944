"""How each kind of attribute value becomes bits, in each era of the format."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tools.writer import bits
from tools.writer.arena import Vector
from tools.writer.bits import Bits

_QUATERNION_STEPS = 2**18 - 1


@dataclass(frozen=True)
class Era:
    minor_version: int
    net_version: int
    game_version: int
    build_version: str

    @property
    def current(self) -> bool:
        return self.net_version >= 10


ERAS = {
    2026: Era(32, 10, 30, "260114.55864.507183"),
    2017: Era(20, 2, 21, "171122.50648.178784"),
}


def vector(value: Vector, scale: float, era: Era) -> Bits:
    """Encode a vector as three whole numbers, after the width that they share."""
    x, y, z = round(value[0] * scale), round(value[1] * scale), round(value[2] * scale)
    size = max(max(abs(x), abs(y), abs(z)).bit_length() - 1, 0)
    limit = 22 if era.current else 20
    if size >= limit:
        raise ValueError(
            f"{value} is too far outside the arena to store. "
            "Stop the body sooner, or place it with moves=False."
        )
    bias, width = 2 << size, size + 2
    parts = (x + bias) | (y + bias) << width | (z + bias) << 2 * width
    return bits.join(bits.below(size, limit), (parts, 3 * width))


def reference(actor_id: int | None) -> Bits:
    return bits.join(
        bits.flag(actor_id is not None), bits.int32(-1 if actor_id is None else actor_id)
    )


def object_reference(object_id: int) -> Bits:
    return bits.join(bits.ZERO, bits.int32(object_id))


def spawn_rotation(yaw: float) -> Bits:
    """Pitch, yaw and roll, each an optional byte."""
    return bits.join(bits.ZERO, bits.ONE, (round(yaw / math.tau * 256) % 256, 8), bits.ZERO)


def rigid_body(at: Vector, angles: Vector, velocity: Vector, spin: Vector, era: Era) -> Bits:
    """`angles` are pitch, yaw and roll. A body at rest is asleep, and so has no velocities."""
    asleep = not any(velocity) and not any(spin)
    if era.current:
        pose = bits.join(bits.flag(asleep), vector(at, 100, era), _quaternion(angles))
        velocity_scale, spin_scale = 100, 10_000
    else:
        pose = bits.join(bits.flag(asleep), vector(at, 1, era), _three_angles(angles))
        velocity_scale, spin_scale = 10, 1_000
    if asleep:
        return pose
    return bits.join(pose, vector(velocity, velocity_scale, era), vector(spin, spin_scale, era))


def _quaternion(angles: Vector) -> Bits:
    """Encode a rotation. Its largest part is left out, and is taken to be positive."""
    pitch, yaw, roll = angles
    x, y, z, w = 0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2)
    sin, cos = math.sin(-pitch / 2), math.cos(pitch / 2)
    x, y, z, w = -z * sin, w * sin, z * cos, w * cos
    sin, cos = math.sin(-roll / 2), math.cos(roll / 2)
    parts = [x * cos + w * sin, y * cos + z * sin, z * cos - y * sin, w * cos - x * sin]
    index = max((3, 2, 1, 0), key=lambda part: abs(parts[part]))
    scale = math.copysign(math.sqrt(0.5), parts.pop(index))
    steps = (round((part * scale + 0.5) * _QUATERNION_STEPS) for part in parts)
    return bits.join((index, 2), *((step, 18) for step in steps))


def _three_angles(angles: Vector) -> Bits:
    return bits.join(*((round(angle / math.tau * 2**16) % 2**16, 16) for angle in angles))


def loadouts(blue_body: int, orange_body: int) -> Bits:
    """A player's car on each team, in the oldest form: a version, the body and six more items."""
    teams = (blue_body, orange_body)
    return bits.join(*(bits.join(bits.byte(10), bits.int32(body), (0, 6 * 32)) for body in teams))


def camera_settings(values: Sequence[float]) -> Bits:
    return bits.join(*map(bits.float32, values))


def pickup(car_id: int | None, count: int, era: Era) -> Bits:
    """A pad taken by a car, or available again when there is none."""
    taker = bits.ZERO if car_id is None else reference(car_id)
    if era.current:
        return bits.join(taker, bits.byte(255 if car_id is None else count))
    return bits.join(taker, bits.flag(car_id is not None))


def demolition(
    attacker_pri: int, cars: tuple[int, int], velocities: tuple[Vector, Vector], era: Era
) -> Bits:
    """`cars` and `velocities` are the attacker's, then the victim's."""
    core = bits.join(*map(reference, cars), *(vector(each, 1, era) for each in velocities))
    if not era.current:
        return core
    return bits.join(reference(attacker_pri), reference(None), bits.ZERO, reference(None), core)
