"""What both stream decoders return: flat columns of spawns, deletions and attribute updates.

An update's row depends on the type of its attribute:

| Type | Row |
|---|---|
| Boolean, Byte, Int, Int64, Float, StatEvent | the value |
| Location | x, y, z |
| ActiveActor, Welded | actor (an index into `objects` when not active), active |
| RigidBody | location (3), velocity (3), spin (3), rotation (4), sleeping |
| ReplicatedBoost | amount, grant count |
| Pickup, PickupNew | instigator or -1, state |
| Demolish in every form | attacker or -1, victim or -1, their velocities (3 and 3) |
| Loadout, TeamLoadout | the body's id on blue, and on orange |
| CamSettings | field of view, height, angle, distance, stiffness, swivel, transition or 0 |
| UniqueId | system, local id; the account's id is the row's text |
| String | nothing; the string is the row's text |
"""

from dataclasses import dataclass

from backpost.arrays import Array, Floats, Ints


@dataclass(frozen=True, eq=False)
class Updates:
    """Every update of one attribute, in stream order."""

    keys: Ints  # (frame, actor)
    values: Array  # int64 or float32
    texts: list[str]


@dataclass(frozen=True, eq=False)
class Columns:
    """A decoded stream. An object or a name is an index into the list of that name."""

    objects: list[str]
    names: list[str]
    frames: Floats  # (time, delta)
    spawns: Ints  # (frame, actor, object, name or -1)
    deletions: Ints  # (frame, actor)
    updates: dict[str, Updates]  # only the attributes that were wanted and sent
