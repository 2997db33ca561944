"""Small replays whose declared sizes ask a decoder for far more memory than they hold."""

import struct

from tests.core.making import block, split, text
from tools.writer import quick_game

_PAD = "a.TheWorld:PersistentLevel.VehiclePickup_Boost_TA_"
_PAD_CLASS = "TAGame.VehiclePickup_Boost_TA"


def ints(*values):
    return struct.pack(f"<{len(values)}i", *values)


def listed(items):
    return ints(len(items)) + b"".join(items)


def body(objects, attributes, stream=bytes(4096)):
    """The first of `objects` is the one class, and `attributes` are its (object, stream id)."""
    net_cache = ints(0, 0, 0) + listed([ints(*attribute) for attribute in attributes])
    before = ints(0, 0, len(stream)) + stream + ints(0, 0, 0)
    return before + listed([text(name) for name in objects]) + ints(0, 0) + listed([net_cache])


def inheriting_body(count):
    """boxcars gives each of `count` objects its own copy of `count` inherited attributes."""
    objects = [_PAD_CLASS, *(f"{_PAD}{number}" for number in range(count))]
    return body(objects, [(0, number) for number in range(count)])


def header():
    return split(quick_game(length_s=20).to_bytes())[0]


def inheriting(count):
    return block(header()) + block(inheriting_body(count))


def hidden_in_the_header(count):
    """boxcars reads the body from where the properties end, whatever length the header claims."""
    return block(header() + block(inheriting_body(count))) + block(body([], []))


def past_the_body(count):
    """Nor does it stop where the body claims to."""
    content = inheriting_body(count)
    return block(header()) + block(content[:8]) + content[8:]
