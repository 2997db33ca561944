"""The sidecars of rlr-tools."""

import json
from pathlib import Path

import pytest

from backpost import signing
from backpost.signing import predecessor
from backpost.signing.documents import to_base64
from tests.signing.making import flipped, make_replay

REAL = ["12_BOOST_PAD_45_USED", "bot2", "recent-ranked-standard-2026-03-10-a"]


def old_sidecar(leaves, key):
    nodes = predecessor.tree_nodes(leaves)
    signatures = key._sign(nodes[0])
    return {
        "algorithm": "hybrid-ed25519-mldsa65",
        "ed25519_public_key": list(key.public.ed25519),
        "ed25519_signature": list(signatures.ed25519),
        "mldsa65_public_key": to_base64(key.public.mldsa65),
        "mldsa65_signature": to_base64(signatures.mldsa65),
        "merkle": {
            "leaves": [list(leaf) for leaf in leaves],
            "nodes": [list(node) for node in nodes],
            "root": list(nodes[0]),
        },
    }


@pytest.fixture(scope="module")
def leaves(replay):
    return predecessor.replay_leaves(replay)


@pytest.fixture
def check(replay, trust):
    def verdict(sidecar, data=replay):
        return signing.verify_bytes(data, json.dumps(sidecar).encode(), trust=trust)

    return verdict


@pytest.mark.parametrize("name", REAL)
def test_real_sidecars_match_their_own_replay_only(shared, name):
    sidecar = shared / "rlr-tools" / f"{name}.sig"
    result = signing.verify(shared / "replays" / f"{name}.replay", sidecar=sidecar)
    assert (result.status, result.format) == ("unknown_signer", "rlr-tools")
    for other in {"1_DEMO", "no-frames", *REAL[:2]} - {name}:
        result = signing.verify(shared / "replays" / f"{other}.replay", sidecar=sidecar)
        assert result.status == "modified"


def test_never_trusted_even_under_a_trusted_key(check, leaves, key):
    assert check(old_sidecar(leaves, key)).status == "unknown_signer"


def test_an_edited_score(check, leaves, key):
    result = check(old_sidecar(leaves, key), make_replay(Team1Score=5))
    assert (result.status, result.changed_sections) == ("modified", ("header", "metadata"))


def test_frames_alone_accuse_nobody(check, leaves, key):
    sidecar = old_sidecar([*leaves[:4], bytes(32), leaves[5]], key)
    assert (check(sidecar).status, check(sidecar).changed_sections) == ("inconclusive", ())
    assert check(sidecar, make_replay(Team1Score=5)).changed_sections == ("header", "metadata")


def test_a_replay_that_does_not_decode(check, leaves, key, replay):
    for data in (replay[:-500], b"hello", flipped(replay, 50)):
        assert check(old_sidecar(leaves, key), data).status == "inconclusive"


def test_leaves_must_give_the_signed_root(check, leaves, key):
    edited = make_replay(Team1Score=5)
    honest = old_sidecar(leaves, key)
    forged = old_sidecar(predecessor.replay_leaves(edited), key)["merkle"]
    for tree in (honest["merkle"] | {"leaves": forged["leaves"]}, forged):
        assert check(honest | {"merkle": tree}, edited).status == "invalid"


def test_every_field_counts(check, leaves, key):
    honest = old_sidecar(leaves, key)
    other = old_sidecar(leaves[::-1], key)
    for name in honest:
        assert check({k: v for k, v in honest.items() if k != name}).status == "invalid"
        assert check(honest | {name: [256]}).status == "invalid"
    for name in ("ed25519_signature", "mldsa65_signature"):
        assert check(honest | {name: other[name]}).status == "invalid"


@pytest.mark.parametrize("elsewhere", [False, True])
def test_found_in_parsed_games(replay, leaves, key, elsewhere):
    path = Path("work/assets/replays/good/final.replay").absolute()
    path.parent.mkdir(parents=True)
    path.write_bytes(replay)
    store = Path("parsed_games" if elsewhere else "work/parsed_games")
    store.mkdir()
    (store / "final.sig").write_text(json.dumps(old_sidecar(leaves, key)))
    assert signing.verify(path).format == "rlr-tools"
    assert signing.verify(path, sidecar=store).format == "rlr-tools"
    signing.sign(path, key=key)
    assert signing.verify(path).format == "backpost"


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (0.10000000149011612, "0.1"),
        (-100.0, "-100.0"),
        (1.5e-5, "0.000015"),
        (1.5e-7, "1.5e-7"),
        (1e15, "1000000000000000.0"),
        (1e16, "1e+16"),
        (1e-23, "1.0000000000000001e-23"),  # 1 / 1e23 is not the nearest float64
        (float("nan"), "null"),
    ],
)
def test_floats_print_as_they_did(value, printed):
    assert predecessor.print_float(value) == printed
