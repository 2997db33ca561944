"""Whose signatures count. Each trusted key is one public key file, named by its fingerprint."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

from backpost.disk import write_atomically
from backpost.signing.errors import SigningError
from backpost.signing.keys import (
    PublicKey,
    clean_name,
    public_key_path,
    read_public_key,
    short,
    trust_folder,
)

_LEAST_PREFIX_DIGITS = 8
_KEY_FILES = "[!.]*.pub"  # not the "._" companions that macOS leaves


class TrustList:
    """The public keys whose signatures count. Load it once, for any number of files.

    Make one from your own choice of keys to trust only those. Iterating gives the keys.

    >>> _ = sign("match.replay")
    >>> verify("match.replay", trust=TrustList([load_key().public])).status
    'trusted'
    >>> verify("match.replay", trust=TrustList()).status
    'unknown_signer'
    """

    def __init__(self, keys: Iterable[PublicKey] = ()) -> None:
        self._keys = {key.fingerprint: key for key in keys}

    def __iter__(self) -> Iterator[PublicKey]:
        return iter(self._keys.values())

    def get(self, fingerprint: str) -> PublicKey | None:
        """Return the key with this fingerprint, or None if it is not trusted."""
        return self._keys.get(fingerprint)

    def name_of(self, fingerprint: str) -> str | None:
        """Return the name of the key with this fingerprint, or None if it is not trusted."""
        key = self.get(fingerprint)
        return key.name if key else None

    def describe(self, fingerprint: str) -> str:
        """Return a signer's name and short fingerprint. Only a trusted key is given a name."""
        name = self.name_of(fingerprint)
        return f"{name} (key {short(fingerprint)})" if name else f"key {short(fingerprint)}"


def own_public_key() -> PublicKey | None:
    return read_public_key(public_key_path()) if os.path.lexists(public_key_path()) else None


def load_trust_list() -> TrustList:
    """Return the keys that this user has added, and their own. No private key is read.

    Raises:
        SigningError: A file in the trust list is damaged.

    >>> load_key().public in load_trust_list()
    True
    """
    try:
        keys = [read_public_key(path) for path in sorted(trust_folder().glob(_KEY_FILES))]
        own = own_public_key()
    except SigningError as error:
        raise SigningError(
            f"{error}\nIt is part of your trust list: replace or delete it."
        ) from None
    return TrustList([*keys, own] if own else keys)


def trust_key(key: PublicKey, name: str | None = None) -> PublicKey:
    """Add a key to the trust list, or change its name there."""
    if key == own_public_key():
        raise SigningError(f"Key {short(key.fingerprint)} is your own, which is always trusted.")
    key = replace(key, name=clean_name((key.name.strip() or "unnamed") if name is None else name))
    write_atomically(trust_folder() / f"{key.fingerprint}.pub", key.to_bytes())
    return key


def distrust_key(which: str) -> PublicKey:
    """Remove the key with this name, or whose fingerprint begins this way."""
    prefix = typed_hash(which)
    matches = [
        key
        for key in load_trust_list()
        if key.name.casefold() == which.strip().casefold()
        or (len(prefix) >= _LEAST_PREFIX_DIGITS and key.fingerprint.startswith(prefix))
    ]
    if not matches:
        raise SigningError(f"{which}: no trusted key goes by that. See `backpost trust list`.")
    own = own_public_key()
    others = [key for key in matches if key != own]
    if not others:
        raise SigningError(f"{which}: is your own key, which is always trusted.")
    if len(others) > 1:
        choices = ", ".join(short(key.fingerprint) for key in others)
        raise SigningError(f"{which}: fits several keys. Name one by its fingerprint: {choices}.")
    for path in trust_folder().glob(_KEY_FILES):
        if read_public_key(path) == others[0]:
            try:
                path.unlink()
            except OSError as error:
                raise SigningError(
                    f"{path}: cannot be deleted ({error.strerror}). Check its permissions."
                ) from None
    return others[0]


def typed_hash(text: str) -> str:
    """Return a pasted hash or fingerprint in lower case, without spaces, colons or line breaks."""
    return "".join(text.replace(":", "").split()).lower()
