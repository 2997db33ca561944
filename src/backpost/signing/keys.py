"""A signer's lasting pair of keys, Ed25519 and ML-DSA-65, and the files that hold them."""

import getpass
import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA65PrivateKey, MLDSA65PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from backpost.disk import PathLike, config_folder, write_atomically
from backpost.errors import BackpostError
from backpost.signing import documents
from backpost.signing.documents import Document, FormatError, NewerFormatError
from backpost.signing.errors import NoKeyError, PassphraseError, SigningError
from backpost.signing.lock import exclusive
from backpost.signing.pkcs8 import to_pem

PASSPHRASE_VARIABLE = "BACKPOST_PASSPHRASE"
_PUBLIC_FORMAT = "backpost-public-key"
_PRIVATE_TITLE = "backpost signing key, version"
_PEM_BLOCK = re.compile("-----BEGIN [A-Z ]+-----[^-]+-----END [A-Z ]+-----")
_SHORT_FINGERPRINT_DIGITS = 16
_MAX_NAME_CHARACTERS = 100


class Signatures(NamedTuple):
    ed25519: bytes
    mldsa65: bytes


@dataclass(frozen=True)
class PublicKey:
    """A signer's public key.

    `name` is a label that the key's maker chose. Only the fingerprint identifies a key.
    """

    ed25519: bytes = field(repr=False)
    mldsa65: bytes = field(repr=False)
    name: str = field(default="", compare=False)

    @cached_property
    def fingerprint(self) -> str:
        """The hash that identifies this key, as 64 hexadecimal digits."""
        return hashlib.sha3_256(b"backpost-key-v1\0" + self.ed25519 + self.mldsa65).hexdigest()

    def to_bytes(self) -> bytes:
        """Return the contents of the public key file, which is safe to publish."""
        head = {"format": _PUBLIC_FORMAT, "version": documents.FORMAT_VERSION, "name": self.name}
        return documents.indented_json(head | {"public_key": pair_document(self)})


@dataclass(frozen=True)
class SigningKey:
    """A private key, from `load_key` or `generate_key`. It can sign any number of replays."""

    _ed25519: Ed25519PrivateKey = field(repr=False)
    _mldsa65: MLDSA65PrivateKey = field(repr=False)
    name: str = ""

    @cached_property
    def public(self) -> PublicKey:
        """The public key that others verify this key's signatures with."""
        halves = self._ed25519.public_key(), self._mldsa65.public_key()
        return PublicKey(halves[0].public_bytes_raw(), halves[1].public_bytes_raw(), self.name)

    def _sign(self, message: bytes) -> Signatures:
        return Signatures(self._ed25519.sign(message), self._mldsa65.sign(message))


def check_signatures(key: PublicKey, signatures: Signatures, message: bytes) -> None:
    """Raise FormatError unless both signatures are this key's, over this message."""
    try:
        Ed25519PublicKey.from_public_bytes(key.ed25519).verify(signatures.ed25519, message)
    except (InvalidSignature, ValueError):
        raise FormatError("its Ed25519 signature does not verify") from None
    try:
        MLDSA65PublicKey.from_public_bytes(key.mldsa65).verify(signatures.mldsa65, message)
    except (InvalidSignature, ValueError):
        raise FormatError("its ML-DSA-65 signature does not verify") from None


def short(fingerprint: str) -> str:
    """Return as much of a fingerprint as messages show."""
    return fingerprint[:_SHORT_FINGERPRINT_DIGITS]


def pair_document(pair: PublicKey | Signatures) -> Document:
    return {
        "ed25519": documents.to_base64(pair.ed25519),
        "mldsa65": documents.to_base64(pair.mldsa65),
    }


def public_key_field(document: Document) -> PublicKey:
    return PublicKey(*_read_pair(document, "public_key", 32, 1952))


def signatures_field(document: Document) -> Signatures:
    return Signatures(*_read_pair(document, "signatures", 64, 3309))


def _read_pair(document: Document, name: str, ed25519: int, mldsa65: int) -> tuple[bytes, bytes]:
    pair = documents.field(document, name, dict)
    try:
        documents.check_fields(pair, "ed25519", "mldsa65")
        first = documents.base64_field(pair, "ed25519", ed25519)
        return first, documents.base64_field(pair, "mldsa65", mldsa65)
    except FormatError as error:
        raise FormatError(f'in "{name}", {error}') from None


def read_public_key(path: PathLike) -> PublicKey:
    """Return the key in a file that `backpost trust export` wrote.

    Raises:
        SigningError: The file cannot be read, or holds no public key.

    >>> from pathlib import Path
    >>> _ = Path("league.pub").write_bytes(load_key().public.to_bytes())
    >>> read_public_key("league.pub") == load_key().public
    True
    """
    data = documents.read_file(path)
    try:
        text = documents.decode_text(data)
        if "PRIVATE KEY-----" in text:
            raise SigningError(
                f"{path}: is a private key, which should never leave its owner. "
                "Use the public one, from `backpost trust export`."
            )
        # Keys are pasted through chat and mail, which add words, code fences and line breaks.
        pasted = text[max(text.find("{"), 0) : text.rfind("}") + 1]
        document = documents.parse_document("".join(pasted.splitlines()))
        documents.check_format(document, _PUBLIC_FORMAT)
        label = document.get("name")
        name = " ".join(label.split())[:_MAX_NAME_CHARACTERS] if isinstance(label, str) else ""
        return replace(public_key_field(document), name=name)
    except NewerFormatError as error:
        raise SigningError(f"{path}: {error}. Upgrade backpost.") from None
    except FormatError as error:
        raise SigningError(
            f"{path}: not a backpost public key ({error}). "
            "Ask the signer for the file that `backpost trust export` writes."
        ) from None


def clean_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= _MAX_NAME_CHARACTERS:
        raise SigningError(f"A name needs 1 to {_MAX_NAME_CHARACTERS} characters. Choose another.")
    return name


def key_path() -> Path:
    return config_folder() / "keys" / "signing-key.pem"


def public_key_path() -> Path:
    """Return the path of the user's public key, so that verifying needs no private one."""
    return key_path().with_suffix(".pub")


def has_key() -> bool:
    return os.path.lexists(key_path())


def refuse_second_key() -> None:
    if has_key():
        raise SigningError(
            f"{key_path()}: you already have a signing key, and it was left as it is. "
            "`backpost trust show` shows it. To start afresh, move that file somewhere safe first."
        )


def generate_key(name: str | None = None, *, passphrase: str | None = None) -> SigningKey:
    """Make this user's signing key, store it in the config folder and return it.

    Args:
        name: What others will see the key as. The default is the user's login name.
        passphrase: If given, the stored key is encrypted with it.

    Raises:
        SigningError: The user already has a key. It is never overwritten.

    >>> generate_key("Spring League").public.name
    'Spring League'
    """
    name = _login_name() if name is None else clean_name(name)
    key = SigningKey(Ed25519PrivateKey.generate(), MLDSA65PrivateKey.generate(), name)
    secret = _encode(passphrase) if passphrase else None
    title = f"{_PRIVATE_TITLE} {documents.FORMAT_VERSION}\n".encode()
    stored = title + to_pem(key._ed25519, secret) + to_pem(key._mldsa65, secret)
    with exclusive():
        refuse_second_key()
        if os.path.lexists(public_key_path()):
            _retire_public_key()
        write_atomically(key_path(), stored, mode=0o600)
        write_atomically(public_key_path(), key.public.to_bytes())
    return key


def trust_folder() -> Path:
    return config_folder() / "trusted"


def _retire_public_key() -> None:
    """Add the user's earlier key to the trust list, so that what it signed stays trusted."""
    with suppress(SigningError):
        old = read_public_key(public_key_path())
        retired = replace(old, name=f"{old.name} (earlier key)")
        write_atomically(trust_folder() / f"{old.fingerprint}.pub", retired.to_bytes())


def load_key(*, passphrase: str | None = None) -> SigningKey:
    """Return this user's signing key.

    Args:
        passphrase: What unlocks the key, if it is locked. The default is $BACKPOST_PASSPHRASE.

    Raises:
        NoKeyError: The user has no key yet.
        PassphraseError: The key is locked, and the passphrase is missing or wrong.

    >>> len(load_key().public.fingerprint)
    64
    """
    if not has_key():
        raise NoKeyError("You have no signing key yet. Make one with `backpost keygen`.")
    key = _read_private_key(key_path(), passphrase or os.environ.get(PASSPHRASE_VARIABLE))
    with suppress(SigningError):
        if (public := read_public_key(public_key_path())) == key.public:
            return replace(key, name=public.name)
    # Only the private file was restored from a backup.
    key = replace(key, name=_login_name())
    with suppress(BackpostError):
        write_atomically(public_key_path(), key.public.to_bytes())
    return key


def _read_private_key(path: Path, passphrase: str | None) -> SigningKey:
    damaged = SigningError(f"{path}: not a whole backpost signing key. Restore it from a backup.")
    try:
        text = documents.decode_text(documents.read_file(path))
    except FormatError:
        raise damaged from None
    title = re.search(f"{_PRIVATE_TITLE} ([0-9]{{1,9}})", text)
    if title and int(title[1]) > documents.FORMAT_VERSION:
        raise SigningError(f"{path}: was made by a newer backpost. Upgrade backpost.")
    blocks = _PEM_BLOCK.findall(text)
    if len(blocks) != 2:
        raise damaged
    locked = "ENCRYPTED" in blocks[0].partition("\n")[0]
    if locked and not passphrase:
        raise PassphraseError(
            f"{path}: is locked with a passphrase. Set {PASSPHRASE_VARIABLE}, or use a terminal."
        )
    secret = _encode(passphrase) if locked and passphrase else None
    try:
        ed25519, mldsa65 = (load_pem_private_key(block.encode(), secret) for block in blocks)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        if locked:
            raise PassphraseError(f"{path}: that passphrase is wrong. Try again.") from None
        raise damaged from None
    if not (isinstance(ed25519, Ed25519PrivateKey) and isinstance(mldsa65, MLDSA65PrivateKey)):
        raise damaged
    return SigningKey(ed25519, mldsa65)


def _encode(passphrase: str) -> bytes:
    return passphrase.encode("utf-8", "surrogateescape")


def _login_name() -> str:
    try:
        return clean_name(getpass.getuser())
    except (OSError, KeyError, ImportError, SigningError):
        return "unnamed"
