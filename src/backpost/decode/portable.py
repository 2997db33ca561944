"""The portable decoder: subtr-actor's prebuilt boxcars, flattened in Python. Needs no compiler."""

import gc
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
import subtr_actor

from backpost.decode.columns import Columns, Updates
from backpost.errors import StreamError

_Row = tuple[Any, ...]
_NO_ACTOR = -1
_STILL = {"x": 0.0, "y": 0.0, "z": 0.0}
_vector, _quaternion = itemgetter("x", "y", "z"), itemgetter("x", "y", "z", "w")


@cache
def version() -> str:
    return f"portable decoder, boxcars in subtr-actor {metadata.version('subtr-actor-py')}"


def decode(data: bytes, wanted: Sequence[str]) -> Columns:
    with collector_paused():
        return _flatten(_parse(data), set(wanted))


def to_json(data: bytes) -> bytes:
    with collector_paused():
        return json.dumps(_parse(data), ensure_ascii=False, separators=(",", ":")).encode()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause garbage collection, which doubles the time to build millions of dicts."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _parse(data: bytes) -> dict[str, Any]:
    try:
        parsed: dict[str, Any] = subtr_actor.parse_replay(data)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # PyO3 raises a Rust panic as a BaseException
        raise StreamError(str(error)) from None
    if parsed["network_frames"] is None:
        raise StreamError("boxcars found no frames that it could read")
    return parsed


def _flatten(parsed: dict[str, Any], wanted: set[str]) -> Columns:
    objects: list[str] = parsed["objects"]
    sent: dict[str, tuple[list[int], list[Any]]] = {name: ([], []) for name in wanted}
    table_of = [sent.get(name) for name in objects]
    frames, spawns, deletions = [], [], []
    for index, frame in enumerate(parsed["network_frames"]["frames"]):
        frames.append((frame["time"], frame["delta"]))
        for new in frame["new_actors"]:
            name = new["name_id"]
            spawns.append((index, new["actor_id"], new["object_id"], -1 if name is None else name))
        for actor in frame["deleted_actors"]:
            deletions.append((index, actor))
        for update in frame["updated_actors"]:
            if table := table_of[update["object_id"]]:
                table[0].extend((index, update["actor_id"]))
                table[1].append(update["attribute"])
    return Columns(
        objects=objects,
        names=parsed["names"],
        frames=np.array(frames, np.float32).reshape(-1, 2),
        spawns=np.array(spawns, np.int32).reshape(-1, 4),
        deletions=np.array(deletions, np.int32).reshape(-1, 2),
        updates={name: _updates(*table) for name, table in sent.items() if table[0]},
    )


def _updates(keys: list[int], attributes: list[dict[str, Any]]) -> Updates:
    key_rows = np.array(keys, np.int32).reshape(-1, 2)
    kind = next(iter(attributes[0]))
    values = [attribute[kind] for attribute in attributes]
    texts = [_TEXTS[kind](value) for value in values] if kind in _TEXTS else []
    row = _REAL_ROWS.get(kind) or _INTEGER_ROWS.get(kind, lambda _: ())
    dtype = np.float32 if kind in _REAL_ROWS else np.int64
    flat = np.fromiter(chain.from_iterable(map(row, values)), dtype)
    return Updates(key_rows, flat.reshape(len(values), len(flat) // len(values)), texts)


def _rigid_body(body: dict[str, Any]) -> _Row:
    return (
        *_vector(body["location"]),
        *_vector(body["linear_velocity"] or _STILL),
        *_vector(body["angular_velocity"] or _STILL),
        *_quaternion(body["rotation"]),
        body["sleeping"],
    )


def _demolish(record: dict[str, Any]) -> _Row:
    actors = (record[r] if record[f"{r}_flag"] else _NO_ACTOR for r in ("attacker", "victim"))
    return *actors, *_vector(record["attack_velocity"]), *_vector(record["victim_velocity"])


def _demolish_extended(record: dict[str, Any]) -> _Row:
    links = record["attacker"], record["victim"]
    actors = (link["actor"] if link["active"] else _NO_ACTOR for link in links)
    return *actors, *_vector(record["attacker_velocity"]), *_vector(record["victim_velocity"])


def _pickup(pickup: dict[str, Any]) -> _Row:
    instigator = pickup["instigator"]
    return _NO_ACTOR if instigator is None else instigator, pickup["picked_up"]


def _camera(camera: dict[str, Any]) -> _Row:
    names = "fov", "height", "angle", "distance", "stiffness", "swivel"
    return *(camera[name] for name in names), camera["transition"] or 0


def _account_id(unique_id: dict[str, Any]) -> str:
    (remote,) = unique_id["remote_id"].values()
    return str(remote["online_id"] if isinstance(remote, dict) else remote)


_TEXTS: dict[str, Callable[[Any], str]] = {"String": str, "UniqueId": _account_id}
_REAL_ROWS: dict[str, Callable[[Any], _Row]] = {
    "RigidBody": _rigid_body,
    "Float": lambda value: (value,),
    "Location": _vector,
    "CamSettings": _camera,
    "Demolish": _demolish,
    "DemolishFx": _demolish,
    "DemolishExtended": _demolish_extended,
}
_INTEGER_ROWS: dict[str, Callable[[Any], _Row]] = {
    **dict.fromkeys(("Boolean", "Byte", "Int", "Int64"), lambda value: (int(value),)),
    "StatEvent": lambda event: (event["object_id"],),
    **dict.fromkeys(("ActiveActor", "Welded"), lambda link: (link["actor"], link["active"])),
    "ReplicatedBoost": lambda boost: (boost["boost_amount"], boost["grant_count"]),
    "Loadout": lambda loadout: (loadout["body"], loadout["body"]),
    "TeamLoadout": lambda teams: (teams["blue"]["body"], teams["orange"]["body"]),
    "Pickup": _pickup,
    "PickupNew": _pickup,
    "UniqueId": lambda unique_id: (unique_id["system_id"], unique_id["local_id"]),
}
