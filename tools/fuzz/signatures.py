"""Sidecars and chains. A bare statement is signed first, since anyone can make a key and do so."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA65PrivateKey

from backpost import BackpostError, signing
from backpost.decode.container import parse_container
from backpost.match.build import build_match
from backpost.signing import predecessor
from backpost.signing.documents import compact_json, to_base64
from backpost.signing.keys import pair_document
from tools.fuzz.replays import with_properties
from tools.writer import quick_game

_STATEMENT_START = b'{"signer"'
_KEY = signing.SigningKey(
    Ed25519PrivateKey.from_private_bytes(bytes(32)),
    MLDSA65PrivateKey.from_seed_bytes(bytes(32)),
    "Fuzzer",
)
_TRUST = signing.TrustList([_KEY.public])


@cache
def _replays() -> tuple[bytes, bytes]:
    """Return the replay that is signed, and the same after an edit."""
    game = quick_game(["Ada"], ["Bo"], (0, 0), length_s=4, name="Final")
    data = game.to_bytes()
    return data, with_properties(data, game.properties() | {"ReplayName": "Renamed"})


def _sealed(format_name: str, data: bytes) -> bytes:
    if not data.startswith(_STATEMENT_START):
        return data
    document = {
        "format": format_name,
        "version": 1,
        "statement": data.decode("latin-1"),
        "public_key": pair_document(_KEY.public),
        "signatures": pair_document(_KEY._sign(f"{format_name}-v1\0".encode() + data)),
    }
    return compact_json(document).encode()


def _statement(document: bytes) -> bytes:
    return str(json.loads(document)["statement"]).encode()


def sidecar_seeds() -> list[bytes]:
    sidecar = signing.sign_bytes(_replays()[0], key=_KEY)
    return [sidecar, _statement(sidecar)]


def old_sidecar_seeds() -> list[bytes]:
    leaves = predecessor.replay_leaves(_replays()[0])
    nodes = predecessor.tree_nodes(leaves)
    signatures = _KEY._sign(nodes[0])
    document = {
        "algorithm": "hybrid-ed25519-mldsa65",
        "ed25519_public_key": _KEY.public.ed25519,
        "ed25519_signature": signatures.ed25519,
        "mldsa65_public_key": to_base64(_KEY.public.mldsa65),
        "mldsa65_signature": to_base64(signatures.mldsa65),
        "merkle": {"leaves": leaves, "nodes": nodes, "root": nodes[0]},
    }
    return [json.dumps(document, default=list).encode()]


def run_sidecar(data: bytes) -> None:
    sidecar = _sealed("backpost-signature", data)
    for replay in _replays():
        json.dumps(signing.verify_bytes(replay, sidecar, trust=_TRUST).to_dict(), allow_nan=False)


def run_container(data: bytes) -> None:
    """A signature must hold for whatever could be signed, and a change must be described."""
    with suppress(BackpostError):
        build_match(parse_container(data, "fuzzed").header, None)
    if not signing.verify_bytes(data, _first_sidecar(), trust=_TRUST):
        sidecar = signing.sign_bytes(data, key=_KEY)
        assert signing.verify_bytes(data, sidecar, trust=_TRUST)


@cache
def _first_sidecar() -> bytes:
    return sidecar_seeds()[0]


def container_seeds() -> list[bytes]:
    return list(_replays())


def chain_seeds() -> list[bytes]:
    path = Path("seed.chain")
    path.unlink(missing_ok=True)
    signing.new_chain(path, "Cup", key=_KEY)
    with signing.extend_chain(path, key=_KEY) as writer:
        writer.add_bytes(_replays()[0], "final.replay")
    signing.close_chain(path, key=_KEY)
    lines = path.read_bytes().splitlines()
    return [b"\n".join(lines), b"\n".join(map(_statement, lines))]


def run_chain(data: bytes) -> None:
    path, replay = Path("fuzzed.chain"), Path("final.replay")
    path.write_bytes(b"\n".join(_sealed("backpost-chain", line) for line in data.split(b"\n")))
    replay.write_bytes(_replays()[len(data) % 2])
    result = signing.verify_chain(path, [replay], last_hash="0" * 64, trust=_TRUST)
    json.dumps(result.to_dict(), allow_nan=False)
