"""Signing a replay. The signature goes in a file beside it; the replay is only ever read."""

import os
from dataclasses import dataclass
from pathlib import Path

from backpost.decode.container import (
    BLOCK_PREFIX,
    check_is_replay,
    check_size,
    parse_container,
    read_replay_bytes,
)
from backpost.disk import SIDECAR_SUFFIX, PathLike, write_atomically
from backpost.signing import documents
from backpost.signing.digest import Digest, digest_replay, read_digest
from backpost.signing.documents import Document, FormatError
from backpost.signing.envelope import Envelope, open_envelope, seal, spoken_time
from backpost.signing.errors import SidecarExistsError
from backpost.signing.keys import PublicKey, SigningKey, load_key, short
from backpost.signing.sections import Layout, split

_FORMAT = "backpost-signature"


@dataclass(frozen=True)
class Signed:
    """The result of `sign`: which file was signed, where its sidecar is, by whom and when.

    `already_signed` means that the signer's earlier sidecar was still valid, and was kept.
    """

    file: str
    sidecar: str
    signer: str  # fingerprint
    signed_at: str
    already_signed: bool
    warnings: tuple[str, ...]


def sidecar_path(replay: PathLike) -> Path:
    return Path(os.fspath(replay) + SIDECAR_SUFFIX)


def sign(path: PathLike, *, key: SigningKey | None = None, replace: bool = False) -> Signed:
    """Sign a replay, and write the signature beside it as `<path>.sig`.

    Args:
        path: The replay, which is never changed.
        key: The key to sign with. The default is this user's.
        replace: Whether to overwrite a sidecar that is already there.

    Raises:
        ReplayError: The file is missing, cut off or not a replay.
        SidecarExistsError: The sidecar there is another signer's, is unreadable, or shows that
            the replay has changed. It is evidence, so only `replace` overwrites it.

    >>> backpost.sign("match.replay").sidecar
    'match.replay.sig'
    """
    name = os.fspath(path)
    data = read_replay_bytes(path)
    layout = signable_layout(data, name)
    digest = digest_replay(data, layout)
    key = key or load_key()
    target = sidecar_path(path)
    kept = not replace and os.path.lexists(target)
    if kept:
        envelope = _earlier_signature(name, target, digest, key.public)
    else:
        document, envelope = seal(_FORMAT, {"replay": digest.to_document()}, key)
        write_atomically(target, documents.indented_json(document))
    damage = f"{name}: its header cannot be read, so it may be damaged. It was signed as it is."
    warnings = () if layout.header else (damage,)
    return Signed(name, str(target), key.public.fingerprint, envelope.signed_at, kept, warnings)


def sign_bytes(replay: bytes, *, key: SigningKey | None = None, name: str = "replay") -> bytes:
    """Sign a replay held in memory, and return the bytes of its sidecar.

    Args:
        replay: The file's bytes.
        key: The key to sign with. The default is this user's.
        name: What errors call the file. It is not signed.

    >>> replay = SAMPLE_REPLAY.read_bytes()
    >>> verify_bytes(replay, sign_bytes(replay)).status
    'trusted'
    """
    statement = {"replay": digest_replay(replay, signable_layout(replay, name)).to_document()}
    return documents.indented_json(seal(_FORMAT, statement, key or load_key())[0])


def signable_layout(data: bytes, name: str) -> Layout:
    """Split a replay into sections, or raise ReplayError if it should not be signed.

    A cut-off file is refused, because it would read as modified once it was whole.
    """
    check_size(len(data), name)
    layout = split(data)
    body = data[layout.body_start : layout.body_start + BLOCK_PREFIX.size]
    cut_off = len(body) < BLOCK_PREFIX.size or (
        # Past a header that cannot be walked, the body's length may be any four bytes.
        layout.header is not None
        and layout.body_start + len(body) + BLOCK_PREFIX.unpack(body)[0] > len(data)
    )
    if cut_off:
        parse_container(data, name)  # raises, in the words that every other command uses
    check_is_replay(data, name)
    return layout


def open_sidecar(document: Document) -> tuple[Envelope, Digest]:
    """Check a sidecar's signatures and return what it says. Raises FormatError if it is invalid."""
    envelope = open_envelope(_FORMAT, document)
    documents.check_fields(envelope.statement, "replay")
    return envelope, read_digest(documents.field(envelope.statement, "replay", dict))


def read_sidecar(path: PathLike) -> tuple[Envelope, Digest]:
    text = documents.decode_text(documents.read_file(path))
    return open_sidecar(documents.parse_document(text))


def _earlier_signature(name: str, target: Path, digest: Digest, key: PublicKey) -> Envelope:
    try:
        envelope, signed = read_sidecar(target)
    except FormatError as error:
        reason = f"{target.name} is already there and is no valid backpost signature ({error})"
    else:
        when = spoken_time(envelope.signed_at)
        if envelope.key != key:
            reason = f"someone else (key {short(envelope.key.fingerprint)}) signed it on {when}"
        elif signed.file_hash != digest.file_hash:
            reason = f"it has changed since you signed it on {when}"
        else:
            return envelope
    raise SidecarExistsError(
        f"{name}: not signed, because {reason}. "
        "Look with `backpost verify`; `backpost sign --force` replaces the sidecar."
    )
