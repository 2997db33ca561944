"""docs/signature-format.md against a verifier that uses only the page, and against backpost."""

import json
import re
from base64 import b64decode
from hashlib import sha3_256
from pathlib import Path

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA65PrivateKey, MLDSA65PublicKey

from backpost import signing
from backpost.signing.keys import key_path
from tests.signing.making import flipped

SAMPLES = Path(__file__).parent / "samples"
PAGE = (Path(__file__).parents[2] / "docs/signature-format.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))
FILE = bytes.fromhex(BLOCKS["hex"])
SIDECAR = BLOCKS["json"].encode()
VALUES = dict(line.split() for line in BLOCKS["text"].splitlines())
NAMES = ["header", "metadata", "goals", "player_stats", "network_frames", "content"]
LAST_HASH = "1d2866fbe605405bfd7adc46122e7c16698d2189d2a518b9916553603547c558"


def h(*parts):
    return sha3_256(b"".join(parts)).digest()


def opened(stored, prefix):
    document = json.loads(stored)
    message = prefix + b"\0" + document["statement"].encode("ascii")
    keys = {name: b64decode(text) for name, text in document["public_key"].items()}
    for name, kind in (("ed25519", Ed25519PublicKey), ("mldsa65", MLDSA65PublicKey)):
        kind.from_public_bytes(keys[name]).verify(b64decode(document["signatures"][name]), message)
    statement = json.loads(document["statement"])
    assert statement["signer"] == h(b"backpost-key-v1\0", keys["ed25519"], keys["mldsa65"]).hex()
    return statement, h(message).hex()


def hashes(file, runs):
    sections, at = dict.fromkeys(NAMES, b""), 0
    for name, length in runs:
        sections[name] += file[at : at + length]
        at += length
    leaves = {name: h(b"\0", name.encode(), b"\0", sections[name]) for name in NAMES}
    a, b, c, d, e, f = leaves.values()
    root = h(b"\1", h(b"\1", h(b"\1", a, b), h(b"\1", c, d)), h(b"\1", e, f))
    return {name: leaf.hex() for name, leaf in leaves.items()}, root.hex()


def little_verifier(file, sidecar, trusted):
    try:
        statement, _ = opened(sidecar, b"backpost-signature-v1")
    except InvalidSignature:
        return "invalid"
    signed = statement["replay"]
    if h(file).hex() != signed["sha3_256"]:
        return "modified"
    if (len(file), *hashes(file, signed["runs"])) != (
        signed["size"],
        signed["leaves"],
        signed["root"],
    ):
        return "invalid"
    return "trusted" if statement["signer"] == trusted else "unknown_signer"


@pytest.fixture
def vector_trust():
    return signing.TrustList([signing.read_public_key(SAMPLES / "vector.pub")])


def test_both_verifiers_agree_on_the_vector(vector_trust):
    for file, sidecar, status in [
        (FILE, SIDECAR, "trusted"),
        (flipped(FILE, 100), SIDECAR, "modified"),
        (FILE, SIDECAR.replace(b"2026-01-02", b"2025-01-02"), "invalid"),
    ]:
        assert little_verifier(file, sidecar, VALUES["fingerprint"]) == status
        assert signing.verify_bytes(file, sidecar, trust=vector_trust).status == status


def test_the_values_on_the_page():
    runs = re.findall(r"`(\w+)` (\d+)", re.search("Its runs are (.*)", PAGE)[1])
    leaves, root = hashes(FILE, [(name, int(length)) for name, length in runs])
    header = FILE[8 : 8 + int.from_bytes(FILE[:4], "little")]
    unnamed = header[: header.index(b"ReplayName") - 4] + header[header.index(b"Final\0") + 6 :]
    ed25519 = Ed25519PrivateKey.from_private_bytes(b"\1" * 32).public_key().public_bytes_raw()
    mldsa65 = MLDSA65PrivateKey.from_seed_bytes(b"\2" * 32).public_key().public_bytes_raw()
    worked_out = leaves | {
        "root": root,
        "sha3_256": h(FILE).hex(),
        "unnamed_header": h(b"\2", unnamed).hex(),
        "fingerprint": h(b"backpost-key-v1\0", ed25519, mldsa65).hex(),
    }
    assert worked_out == VALUES


def test_what_backpost_signs_today_follows_the_page(replay, sidecar, key):
    assert little_verifier(replay, sidecar, key.public.fingerprint) == "trusted"
    today, _ = opened(signing.sign_bytes(FILE, key=key), b"backpost-signature-v1")
    assert today["replay"] == opened(SIDECAR, b"backpost-signature-v1")[0]["replay"]


def test_the_stored_chain(vector_trust):
    previous = None
    for index, line in enumerate((SAMPLES / "vector.chain").read_text().splitlines()):
        statement, entry_hash = opened(line, b"backpost-chain-v1")
        assert (statement["index"], statement["previous"]) == (index, previous)
        previous = entry_hash
    assert previous == LAST_HASH
    Path("final.replay").write_bytes(FILE)
    chain = SAMPLES / "vector.chain"
    assert signing.verify_chain(chain, "final.replay", last_hash=LAST_HASH, trust=vector_trust)


def test_the_stored_private_key():
    key_path().parent.mkdir(parents=True)
    key_path().write_bytes((SAMPLES / "vector-key.pem").read_bytes())
    assert signing.load_key(passphrase="vector").public.fingerprint == VALUES["fingerprint"]
