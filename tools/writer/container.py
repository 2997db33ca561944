"""The file around the stream: header properties, tables and checksums."""

import struct
from collections.abc import Iterable, Mapping
from typing import Any

from backpost.decode.container import BLOCK_PREFIX, TickMark
from backpost.decode.crc import replay_crc
from tools.writer.bits import text_bytes
from tools.writer.classes import CLASSES, attributes_of
from tools.writer.stream import Stream

_MAJOR_VERSION = 868
# A property's kind follows from its Python type, except for these.
_NAMES = {"MapName", "MatchType", "BallName", "CarName", "GoalActorName"}
_QWORDS = {"MatchStartEpoch", "OnlineID", "Uid", "Data", "Opt", "Reserved"}
_STRUCTS = {"PlayerID": "UniqueNetId", "NpId": "SceNpId", "Handle": "SceNpOnlineId"}


def replay_bytes(
    properties: Mapping[str, Any], stream: Stream, tick_marks: Iterable[TickMark], level: str
) -> bytes:
    header = (
        _ints(_MAJOR_VERSION, stream.era.minor_version, stream.era.net_version)
        + text_bytes("TAGame.Replay_Soccar_TA")
        + _row(properties)
    )
    network = stream.to_bytes()
    body = b"".join(
        [
            _list([text_bytes(level)]),
            _list(struct.pack("<fii", *keyframe) for keyframe in stream.keyframes),
            _ints(len(network)) + network,
            _list([]),  # debug lines
            _list(text_bytes(kind) + _ints(frame) for kind, frame in tick_marks),
            _list([text_bytes(f"..\\..\\TAGame\\CookedPCConsole\\{level}.upk")]),
            _list(map(text_bytes, stream.objects)),
            _list(map(text_bytes, stream.names)),
            _list(text_bytes(name) + _ints(stream.objects[name]) for name in CLASSES),
            _list(_net_cache(name, stream.objects) for name in CLASSES),
            bytes(4 if stream.era.current else 0),
        ]
    )
    return b"".join(BLOCK_PREFIX.pack(len(b), replay_crc(b)) + b for b in (header, body))


def _ints(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)


def _list(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return _ints(len(listed)) + b"".join(listed)


def _net_cache(class_name: str, objects: Mapping[str, int]) -> bytes:
    """Encode the range of stream ids that a class's own attributes take, and each one's id."""
    parent, own = CLASSES[class_name]
    every = attributes_of(class_name)
    first = len(attributes_of(parent)) if parent else 0
    return _ints(objects[class_name], first, len(every)) + _list(
        _ints(objects[every[name].full_name], every[name].stream_id) for name in own
    )


def _row(properties: Mapping[str, Any]) -> bytes:
    parts = []
    for name, value in properties.items():
        if value is not None:
            kind, unsized, sized = _value(name, value)
            parts += [text_bytes(name), text_bytes(f"{kind}Property"), _ints(len(sized), 0)]
            parts += [unsized, sized]
    return b"".join(parts) + text_bytes("None")


def _value(name: str, value: object) -> tuple[str, bytes, bytes]:
    """Return a property's kind, the bytes that its size leaves out, and those that it counts."""
    match value:
        case bool():
            return "Bool", bytes([value]), b""
        case int() if name in _QWORDS:
            return "QWord", b"", struct.pack("<Q", value)
        case int() if name == "SplitscreenID":
            return "Byte", text_bytes("None"), bytes([value])
        case int():
            return "Int", b"", _ints(value)
        case float():
            return "Float", b"", struct.pack("<f", value)
        case str() if name == "Platform":
            return "Byte", text_bytes("OnlinePlatform"), text_bytes(value)
        case str():
            return "Name" if name in _NAMES else "Str", b"", text_bytes(value)
        case list():
            return "Array", b"", _list(map(_row, value))
        case dict():
            return "Struct", text_bytes(_STRUCTS.get(name, name)), _row(value)
    raise TypeError(f"header property {name} cannot hold a {type(value).__name__}")
