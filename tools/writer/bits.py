"""Runs of bits as the stream stores them: least significant first, with no alignment."""

import struct
from collections.abc import Iterable

Bits = tuple[int, int]  # value, width

ZERO: Bits = (0, 1)
ONE: Bits = (1, 1)


def join(*parts: Bits) -> Bits:
    value = width = 0
    for part, part_width in parts:
        value |= part << width
        width += part_width
    return value, width


def flag(value: object) -> Bits:
    return ONE if value else ZERO


def byte(value: int) -> Bits:
    if not 0 <= value <= 255:
        raise ValueError(f"{value} does not fit in a byte; give 0 to 255")
    return value, 8


def int32(value: int) -> Bits:
    return value & 0xFFFF_FFFF, 32


def int64(value: int) -> Bits:
    return value & 0xFFFF_FFFF_FFFF_FFFF, 64


def raw(data: bytes) -> Bits:
    return int.from_bytes(data, "little"), 8 * len(data)


def float32(value: float) -> Bits:
    return raw(struct.pack("<f", value))


def below(value: int, limit: int) -> Bits:
    """Encode a number under `limit`. The top bit is left out if setting it would reach that."""
    width = limit.bit_length() - 1
    top = 1 << width
    return value, width + ((value | top) < limit)


def text_bytes(text: str) -> bytes:
    """Encode the length, the characters and a closing zero. A negative length marks UTF-16."""
    if not text:
        return bytes(4)
    if text.isascii():
        return struct.pack("<i", len(text) + 1) + text.encode() + b"\0"
    wide = text.encode("utf-16-le", "surrogatepass") + b"\0\0"
    return struct.pack("<i", -len(wide) // 2) + wide


def text(value: str) -> Bits:
    return raw(text_bytes(value))


def pack(parts: Iterable[Bits]) -> bytes:
    """Join many runs in linear time, and pad them to whole bytes."""
    packed = bytearray()
    value = width = 0
    for part, part_width in parts:
        value |= part << width
        whole, width = divmod(width + part_width, 8)
        packed += value.to_bytes(whole + 1, "little")[:whole]
        value >>= 8 * whole
    return bytes(packed) + (bytes([value]) if width else b"")
