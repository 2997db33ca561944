"""The sidecars of rlr-tools, which hash the JSON that boxcars 0.10.10 prints for a replay."""

import json
import math
from collections.abc import Callable
from functools import cache
from hashlib import sha3_256
from typing import Any

import numpy as np

from backpost.decode.container import parse_container
from backpost.decode.tables import check_decodable
from backpost.errors import ReplayError, StreamError
from backpost.signing import documents
from backpost.signing.documents import Document, FormatError
from backpost.signing.keys import PublicKey, Signatures, check_signatures
from backpost.signing.sections import LIST_PROPERTIES, SECTIONS

_ALGORITHM = "hybrid-ed25519-mldsa65"
_KEY_FIELDS = ("ed25519_public_key", "ed25519_signature", "mldsa65_public_key", "mldsa65_signature")
_PADDED_LEAVES = 8
_HEADER = (
    "header_size",
    "header_crc",
    "major_version",
    "minor_version",
    "net_version",
    "game_type",
)
_CONTENT = (
    *("content_size", "content_crc", "levels", "keyframes", "debug_info", "tick_marks"),
    *("packages", "objects", "names", "class_indices", "net_cache"),
)
# Later releases of boxcars read more of this attribute.
_CAMERA = ("angle", "distance", "fov", "height", "stiffness", "swivel", "transition")
_PLAIN_EXPONENTS = range(-5, 16)


class UnreadableError(Exception):
    """The replay does not decode, so its leaves cannot be computed."""


def differing_sections(data: bytes, sidecar: Document) -> tuple[str, ...]:
    """Return the sections that do not match. Raises FormatError if the sidecar is invalid."""
    signed = _signed_leaves(sidecar)
    pairs = zip(SECTIONS, signed, replay_leaves(data), strict=True)
    return tuple(section for section, before, now in pairs if before != now)


def _signed_leaves(sidecar: Document) -> list[bytes]:
    documents.check_fields(sidecar, "algorithm", "merkle", *_KEY_FIELDS)
    if sidecar["algorithm"] != _ALGORITHM:
        raise FormatError(f'its algorithm is not "{_ALGORITHM}"')
    tree = documents.field(sidecar, "merkle", dict)
    documents.check_fields(tree, "leaves", "nodes", "root")
    leaves = [_byte_list(leaf, "leaves", 32) for leaf in documents.field(tree, "leaves", list)]
    if len(leaves) != len(SECTIONS):
        raise FormatError("it does not have six leaves")
    # rlr-tools itself never checks that the leaves give the root that was signed.
    nodes = tree_nodes(leaves)
    stored = [_byte_list(node, "nodes", 32) for node in documents.field(tree, "nodes", list)]
    if stored != nodes or _byte_list(tree["root"], "root", 32) != nodes[0]:
        raise FormatError("its leaves do not give its tree")
    key = PublicKey(
        _byte_list(sidecar["ed25519_public_key"], "ed25519_public_key", 32),
        documents.base64_field(sidecar, "mldsa65_public_key", 1952),
    )
    signatures = Signatures(
        _byte_list(sidecar["ed25519_signature"], "ed25519_signature", 64),
        documents.base64_field(sidecar, "mldsa65_signature", 3309),
    )
    check_signatures(key, signatures, nodes[0])
    return leaves


def _byte_list(value: Any, name: str, size: int) -> bytes:
    sized = isinstance(value, list) and len(value) == size
    if not sized or not all(type(byte) is int and 0 <= byte <= 255 for byte in value):
        raise FormatError(f'"{name}" does not hold {size} bytes')
    return bytes(value)


def tree_nodes(leaves: list[bytes]) -> list[bytes]:
    """Return every node of the Merkle tree, level by level from the root."""
    nodes = level = leaves + leaves[-1:] * (_PADDED_LEAVES - len(leaves))
    while len(level) > 1:
        level = [sha3_256(level[i] + level[i + 1]).digest() for i in range(0, len(level), 2)]
        nodes = level + nodes
    return nodes


def replay_leaves(data: bytes) -> list[bytes]:
    replay = _decode(data)
    properties = replay["properties"]
    lists = [properties.pop(name, None) for name in LIST_PROPERTIES.values()]
    header, content = ({name: replay[name] for name in part} for part in (_HEADER, _CONTENT))
    printed = _printer()
    values = header, properties, *lists, replay["network_frames"], content
    return [sha3_256(printed(value).encode()).digest() for value in values]


def _decode(data: bytes) -> Document:
    import subtr_actor

    try:
        # These apply the limits before anything is allocated.
        check_decodable(data, parse_container(data, "replay"))
    except (ReplayError, StreamError) as error:
        raise UnreadableError(str(error).removeprefix("replay: ").partition(". ")[0]) from None
    try:
        return dict(subtr_actor.parse_replay(data))
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in Rust is no Exception
        raise UnreadableError("its body cannot be read") from None


def _printer() -> Callable[[Any], str]:
    """Return a function that prints compact JSON with sorted keys, as serde_json does.

    Texts and floats repeat often, so their printed forms are cached.
    """
    text = cache(json.JSONEncoder(ensure_ascii=False).encode)
    number = cache(print_float)

    def printed(value: Any) -> str:
        kind = type(value)
        if kind is float:
            return number(value) if value else repr(value)  # a cache would confuse 0.0 and -0.0
        if kind is dict:
            if type(camera := value.get("CamSettings")) is dict:
                value = value | {"CamSettings": {name: camera.get(name) for name in _CAMERA}}
            return "{" + ",".join([f"{text(k)}:{printed(value[k])}" for k in sorted(value)]) + "}"
        if kind is int:
            return str(value)
        if kind is list:
            return "[" + ",".join(map(printed, value)) + "]"
        return text(value)

    return printed


def print_float(value: float) -> str:
    """Print a float32 as rlr-tools does: printed, read back as a float64 and printed again."""
    if not math.isfinite(value):
        return "null"
    mantissa, _, power = np.format_float_scientific(np.float32(abs(value)), trim="-").partition("e")
    whole, _, fraction = mantissa.partition(".")
    scale = int(power) - len(fraction)
    # serde_json's quick reading, which can land one step away from the nearest float64.
    digits, ten = float(whole + fraction), float(f"1e{abs(scale)}")
    reread = math.copysign(digits * ten if scale >= 0 else digits / ten, value)
    mantissa, _, power = np.format_float_scientific(reread, trim="-").partition("e")
    if int(power) in _PLAIN_EXPONENTS:
        return np.format_float_positional(reread, trim="0")
    return f"{mantissa}e{int(power):+}"
