import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from backpost import signing
from backpost.signing import lock
from backpost.signing.keys import key_path, public_key_path, trust_folder
from backpost.signing.trust import distrust_key, trust_key
from backpost.workers.faults import attempt
from tests.signing.making import make_key


def test_a_key_lasts_and_is_never_overwritten():
    made = signing.generate_key("Ada")
    with pytest.raises(signing.SigningError, match="already have"):
        signing.generate_key()
    loaded = signing.load_key()
    assert (loaded.public, loaded.public.name) == (made.public, "Ada")


def test_of_several_makers_at_once_one_wins():
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda name: attempt(signing.generate_key, name), "abcd"))
    (winner,) = [key for key in outcomes if isinstance(key, signing.SigningKey)]
    assert signing.load_key().public == winner.public


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_can_read_it():
    signing.generate_key()
    assert stat.S_IMODE(key_path().stat().st_mode) == 0o600


def test_a_passphrase_is_needed_to_sign_but_not_to_verify(replay, monkeypatch):
    sidecar = signing.sign_bytes(replay, key=signing.generate_key(passphrase="sésame"))
    assert signing.verify_bytes(replay, sidecar)
    with pytest.raises(signing.PassphraseError, match="is locked"):
        signing.load_key()
    with pytest.raises(signing.PassphraseError, match="wrong"):
        signing.load_key(passphrase="sesame")
    monkeypatch.setenv("BACKPOST_PASSPHRASE", "sésame")
    assert signing.verify_bytes(replay, signing.sign_bytes(replay))


def test_the_private_file_alone_is_a_whole_backup(replay):
    signing.generate_key()
    public_key_path().unlink()
    key_path().write_bytes(key_path().read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert signing.verify_bytes(replay, signing.sign_bytes(replay))


def test_what_an_earlier_key_signed_stays_trusted(replay):
    sidecar = signing.sign_bytes(replay, key=signing.generate_key("Ada"))
    key_path().unlink()
    signing.generate_key("Ada")
    assert signing.verify_bytes(replay, sidecar).signer_name == "Ada (earlier key)"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:200], "backup"),
        (lambda text: text.replace("MC4", "XC4"), "backup"),
        (lambda text: text.replace("version 1", "version 2"), "Upgrade"),
    ],
)
def test_an_unusable_private_key_is_explained(change, cause):
    signing.generate_key()
    key_path().write_text(change(key_path().read_text()))
    with pytest.raises(signing.SigningError, match=cause):
        signing.load_key()


def test_a_private_key_is_not_taken_for_a_public_one():
    signing.generate_key()
    with pytest.raises(signing.SigningError, match="is a private key"):
        signing.read_public_key(key_path())


def test_a_public_key_pasted_through_chat_or_mail(stranger, tmp_path):
    text = stranger.public.to_bytes().decode()
    wrapped = "\r\n".join(text[at : at + 72] for at in range(0, len(text), 72))
    (tmp_path / "key.txt").write_text(f"Our key:\n```json\n{wrapped}```\nThanks")
    assert signing.read_public_key(tmp_path / "key.txt") == stranger.public


def test_removing_by_name_or_fingerprint(stranger):
    own = signing.generate_key("Me").public
    twin = trust_key(make_key("Stranger").public)
    trust_key(stranger.public)
    refusals = {"stranger": "several", "Me": "your own", "": "no trusted key"}
    for which, cause in (refusals | {twin.fingerprint[:3]: "no trusted key"}).items():
        with pytest.raises(signing.SigningError, match=cause):
            distrust_key(which)
    assert distrust_key(twin.fingerprint[:8].upper()) == twin
    assert distrust_key("Stranger") == stranger.public
    assert list(signing.load_trust_list()) == [own]


def test_a_damaged_trust_list_is_an_error_not_a_verdict(stranger):
    trust_key(stranger.public)
    next(trust_folder().iterdir()).write_text("{")
    with pytest.raises(signing.SigningError, match="part of your trust list"):
        signing.load_trust_list()


def test_a_second_writer_waits_for_the_lock_and_then_says_so(monkeypatch, tmp_path):
    key = signing.generate_key("Ada")
    monkeypatch.setattr(lock, "_LONGEST_WAIT_S", 0.05)
    with lock.exclusive(), pytest.raises(signing.SigningError, match=r"locked \(it is in use"):
        signing.new_chain(tmp_path / "cup.chain", "Cup", key=key)
    assert signing.new_chain(tmp_path / "cup.chain", "Cup", key=key)
