"""What makes a sidecar count, and what never does."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backpost import signing
from backpost.errors import ReplayError
from backpost.signing.envelope import seal
from tests.signing.making import flipped, make_replay


@pytest.fixture(scope="module")
def check(replay, trust):
    def verdict(sidecar):
        stored = sidecar if isinstance(sidecar, bytes) else json.dumps(sidecar).encode()
        return signing.verify_bytes(replay, stored, trust=trust)

    return verdict


def fields_of(value, trail=()):
    if isinstance(value, dict | list):
        for name in value if isinstance(value, dict) else range(len(value)):
            yield (*trail, name)
            yield from fields_of(value[name], (*trail, name))


def alterations(text):
    """The JSON in `text` with each field in turn dropped, nudged or of another type."""
    for *parents, name in fields_of(json.loads(text)):
        for kind in ("drop", "nudge", None, True, 1.0, [], "x"):
            whole = holder = json.loads(text)
            for parent in parents:
                holder = holder[parent]
            old = holder[name]
            if kind == "drop":
                del holder[name]
            elif kind != "nudge":
                holder[name] = kind
            elif isinstance(old, str):
                holder[name] = ("1" if old[0] == "0" else "0") + old[1:]
            else:
                holder[name] = old + 1 if isinstance(old, int) else {}
            yield whole


def test_a_trusted_result_says_who_and_when(check, sidecar, key):
    result = check(sidecar)
    assert result
    assert (result.signer, result.signer_name) == (key.public.fingerprint, "League")
    assert "League" in result.message
    assert result.signed_at[:10] in result.message


def test_a_strangers_signature_is_unknown_and_gets_no_name(replay, check, stranger):
    result = check(signing.sign_bytes(replay, key=stranger))
    assert (result.status, result.signer_name, bool(result)) == ("unknown_signer", None, False)


def test_an_empty_trust_list_does_not_fall_back_on_the_users(replay):
    signing.generate_key()
    sidecar = signing.sign_bytes(replay)
    assert signing.verify_bytes(replay, sidecar)
    assert not signing.verify_bytes(replay, sidecar, trust=signing.TrustList())


def test_half_of_a_trusted_key_is_not_trusted(replay, check, key, stranger):
    for halves in ((key._ed25519, stranger._mldsa65), (stranger._ed25519, key._mldsa65)):
        forged = signing.sign_bytes(replay, key=signing.SigningKey(*halves))
        assert check(forged).status == "unknown_signer"


def test_no_altered_field_is_trusted(check, sidecar):
    statuses = {check(altered).status for altered in alterations(sidecar)}
    assert statuses == {"invalid", "inconclusive"}  # the second for a higher version
    document = json.loads(sidecar)
    for statement in alterations(document["statement"]):
        text = json.dumps(statement, separators=(",", ":"))
        assert check(document | {"statement": text}).status == "invalid"
    assert check(document | {"note": "approved"}).status == "invalid"
    assert check(sidecar.replace(b"{", b'{"version": 1,', 1)).status == "invalid"


@settings(max_examples=400)
@given(st.data(), st.integers(1, 255))
def test_no_changed_byte_but_white_space_is_trusted(check, sidecar, data, mask):
    at = data.draw(st.integers(0, 1200) | st.integers(0, len(sidecar) - 1))
    altered = flipped(sidecar, at, mask)
    assert bool(check(altered)) == ({altered[at], sidecar[at]} <= set(b" \t\r\n"))


def test_another_spelling_of_the_same_base64_is_refused(check, sidecar):
    document = json.loads(sidecar)
    text = document["signatures"]["ed25519"]
    document["signatures"]["ed25519"] = text[:-3] + chr(ord(text[-3]) + 1) + "=="
    assert check(document).status == "invalid"


@pytest.mark.parametrize(("half", "named"), [("ed25519", "Ed25519"), ("mldsa65", "ML-DSA-65")])
def test_each_signature_is_needed(check, sidecar, key, half, named):
    document = json.loads(sidecar)
    other = json.loads(signing.sign_bytes(make_replay(Team1Score=5), key=key))
    document["signatures"][half] = other["signatures"][half]
    assert check(document).status == "invalid"
    assert named in check(document).message


def test_a_statement_that_contradicts_itself_is_invalid_even_from_a_trusted_key(
    check, sidecar, key
):
    def signed_anew(replay):
        return check(seal("backpost-signature", {"replay": replay}, key)[0])

    honest = json.loads(json.loads(sidecar)["statement"])["replay"]
    assert signed_anew(honest)
    leaves = honest["leaves"]
    swapped = leaves | {"goals": leaves["header"], "header": leaves["goals"]}
    assert signed_anew(honest | {"leaves": swapped}).status == "invalid"
    assert signed_anew(honest | {"runs": honest["runs"][::-1]}).status == "invalid"
    assert signed_anew(honest | {"runs": [["goals", 1]] * honest["size"]}).status == "invalid"
    for altered in alterations(json.dumps(honest)):
        if altered.get("unnamed_header", 0) == honest["unnamed_header"]:
            assert signed_anew(altered).status == "invalid"


def test_a_chain_entry_is_no_sidecar(check, sidecar, key):
    replay = json.loads(json.loads(sidecar)["statement"])["replay"]
    entry, _ = seal("backpost-chain", {"replay": replay}, key)
    assert check(entry | {"format": "backpost-signature"}).status == "invalid"


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (b"", "empty"),
        (b"\xff\xff\xff", "not text"),
        (b'{"format": "backpost-sig', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"version": ' + b"9" * 5000 + b"}", "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b"{}", "format"),
        (b'{"merkle": 3}', "missing"),
        (b" " * 2**20 + b"{}", "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_sidecar_is_explained(check, stored, cause):
    result = check(stored)
    assert result.status == "invalid"
    assert cause in result.message


def test_a_newer_version_asks_for_an_upgrade(check, sidecar):
    result = check(json.loads(sidecar) | {"version": 2, "more": 1})
    assert result.status == "inconclusive"
    assert "Upgrade" in result.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sidecar_saved_again_on_windows_still_verifies(check, sidecar, encoding):
    assert check(sidecar.decode().replace("\n", "\r\n").encode(encoding))


def test_signing_leaves_the_replay_and_no_litter(path, replay, key, trust):
    assert signing.verify(path, trust=trust).status == "unsigned"
    signing.sign(path, key=key)
    assert signing.verify(path, trust=trust)
    assert path.read_bytes() == replay
    assert sorted(p.name for p in path.parent.iterdir()) == ["final.replay", "final.replay.sig"]


def test_signing_again_keeps_the_first_signature(path, key):
    stored = Path(signing.sign(path, key=key).sidecar)
    first = stored.read_bytes()
    assert signing.sign(path, key=key).already_signed
    assert stored.read_bytes() == first


@pytest.mark.parametrize("reason", ["someone else", "changed since", "no valid"])
def test_a_sidecar_that_says_something_else_is_replaced_only_on_request(
    path, replay, key, stranger, trust, reason
):
    earlier = {
        "someone else": signing.sign_bytes(replay, key=stranger),
        "changed since": signing.sign_bytes(make_replay(Team1Score=5), key=key),
        "no valid": b"-----BEGIN PGP SIGNATURE-----",
    }[reason]
    stored = path.with_name("final.replay.sig")
    stored.write_bytes(earlier)
    with pytest.raises(signing.SidecarExistsError, match=reason):
        signing.sign(path, key=key)
    assert stored.read_bytes() == earlier
    signing.sign(path, key=key, replace=True)
    assert signing.verify(path, trust=trust)


def test_what_is_not_a_whole_replay_is_not_signed(replay, key):
    cases = [(b"", "empty"), (b"hello" * 99, "not a Rocket League replay")]
    cases += [(replay[:size], "cut off") for size in (20, 500, len(replay) - 1)]
    for data, cause in [*cases, (replay + bytes(2**26), "too large")]:
        with pytest.raises(ReplayError, match=f"x.replay: .*{cause}"):
            signing.sign_bytes(data, key=key, name="x.replay")


def test_a_header_that_cannot_be_walked_is_signed_with_a_warning(path, replay, key, trust):
    path.write_bytes(replay.replace(b"IntProperty", b"NewProperty", 1))
    assert "header cannot be read" in signing.sign(path, key=key).warnings[0]
    assert signing.verify(path, trust=trust)


def test_neither_numpy_nor_a_decoder_is_loaded(path):
    script = (
        "import sys; from backpost import signing; signing.generate_key();"
        "signing.sign('final.replay'); assert signing.verify('final.replay');"
        "print({'numpy', 'subtr_actor', 'backpost._native'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
