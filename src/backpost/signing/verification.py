"""Checking a replay against its sidecar, and saying what that shows."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from backpost.decode.container import check_size, read_replay_bytes
from backpost.disk import PathLike, base_name, real_path, sidecar_names
from backpost.jsonable import to_plain
from backpost.signing import documents
from backpost.signing.changes import Changes, find_changes
from backpost.signing.digest import file_hash, hash_sections
from backpost.signing.documents import Document, FormatError, NewerFormatError
from backpost.signing.envelope import spoken_time
from backpost.signing.errors import SigningError
from backpost.signing.sidecar import open_sidecar
from backpost.signing.trust import TrustList, load_trust_list
from backpost.sources.replay_file import ReplayFile

Status = Literal["trusted", "unknown_signer", "modified", "invalid", "unsigned", "inconclusive"]

_PREDECESSOR_FOLDER = "parsed_games"
# rlr-tools keeps replays in assets/replays/<group>/, three folders below its parsed_games.
_FOLDERS_SEARCHED = 4
# To call one of these unsigned would be wrong: a zip may be full of signed replays.
_NOT_REPLAYS = {
    ".zip": "is a zip. Check it with `backpost verify`, or unpack it.",
    ".chain": "is a chain. Check it with `backpost chain verify`.",
    ".pub": "is a public key. Give it with --key.",
}


@dataclass(frozen=True)
class Verification:
    """What a sidecar shows about a replay. docs/signing.md explains each `status`.

    Only the status `trusted` is proof, so the result is true in an `if` only then.
    """

    file: str
    status: Status
    message: str
    changed_sections: tuple[str, ...] = ()
    only_renamed: bool = False
    signer: str | None = None  # fingerprint
    signer_name: str | None = None  # from the trust list; None for a stranger
    signed_at: str | None = None  # by the signer's own clock
    format: Literal["backpost", "rlr-tools"] | None = None
    sidecar: str | None = None

    def __bool__(self) -> bool:
        return self.status == "trusted"

    def to_dict(self) -> dict[str, Any]:
        """Return the result as `backpost verify --json` prints it."""
        return dict(to_plain(self))


def verify(
    path: PathLike, *, sidecar: PathLike | None = None, trust: TrustList | None = None
) -> Verification:
    """Check a replay against its sidecar, and return the verdict as a `Verification`.

    A bad or missing signature is a verdict, not an exception.

    Args:
        path: The replay.
        sidecar: The sidecar, or a folder that holds it. By default it is looked for nearby.
        trust: Whose signatures count. The default is this user's trust list.

    Raises:
        ReplayError: The replay cannot be read.
        SigningError: The sidecar cannot be read, or `path` is a zip, a chain or a key.

    >>> backpost.verify("match.replay").status
    'unsigned'
    >>> _ = backpost.sign("match.replay")
    >>> backpost.verify("match.replay").status
    'trusted'
    """
    data = read_replay_bytes(path)
    found = find_sidecar(Path(path), None if sidecar is None else Path(sidecar))
    if found is None and (step := _NOT_REPLAYS.get(Path(path).suffix.lower())):
        raise SigningError(f"{os.fspath(path)}: {step}")
    stored = None if found is None else documents.read_file(found)
    result = verify_bytes(data, stored, trust=trust, name=os.fspath(path))
    return replace(result, sidecar=None if found is None else str(found))


def verify_zipped(file: ReplayFile, sidecar: PathLike | None, trust: TrustList) -> Verification:
    """Check a zipped replay against the sidecar in its zip, or the one that `sidecar` names."""
    data, stored, found = file.read(), file.sidecar, None
    if sidecar is not None:
        found = find_sidecar(Path(base_name(file.name)), Path(sidecar))
        stored = None if found is None else documents.read_file(found)
    result = verify_bytes(data, stored, trust=trust, name=file.name)
    return replace(result, sidecar=None if found is None else str(found))


def find_sidecar(replay: Path, given: Path | None = None) -> Path | None:
    if given is not None and not os.path.isdir(given):  # noqa: PTH112
        return given
    names = sidecar_names(replay.name)
    if given is not None:
        folders = [given]
    else:
        near = [Path(), *real_path(replay).parents[:_FOLDERS_SEARCHED]]
        folders = [replay.parent, *(folder / _PREDECESSOR_FOLDER for folder in near)]
    return next((f / name for f in folders for name in names if os.path.lexists(f / name)), None)


def verify_bytes(
    replay: bytes, sidecar: bytes | None, *, trust: TrustList | None = None, name: str = "replay"
) -> Verification:
    """Check a replay held in memory against its sidecar, and return a `Verification`.

    Args:
        replay: The file's bytes.
        sidecar: The bytes of a backpost or rlr-tools sidecar, or None if there is none.
        trust: Whose signatures count. The default is this user's trust list.
        name: What the result calls the file.

    >>> replay = SAMPLE_REPLAY.read_bytes()
    >>> result = verify_bytes(replay + b"!", sign_bytes(replay))
    >>> result.status, result.changed_sections
    ('modified', ('content',))
    """
    check_size(len(replay), name)
    if sidecar is None:
        message = "No signature was found, so nothing can be said about it."
        return Verification(name, "unsigned", message)
    try:
        document = documents.parse_document(documents.decode_text(sidecar))
        if "merkle" in document and "format" not in document:
            return _verify_predecessor(replay, document, name)
        return _verify(replay, document, load_trust_list() if trust is None else trust, name)
    except NewerFormatError as error:
        message = f"The sidecar cannot be checked: {error}. Upgrade backpost."
        return Verification(name, "inconclusive", message)
    except FormatError as error:
        message = f"The sidecar proves nothing: {error}. Ask the signer for a fresh copy of it."
        return Verification(name, "invalid", message)


def _verify(data: bytes, document: Document, trust: TrustList, name: str) -> Verification:
    envelope, signed = open_sidecar(document)
    signer = envelope.key.fingerprint
    known = trust.get(signer) is not None
    signing = f"{trust.describe(signer)} signed it on {spoken_time(envelope.signed_at)}"
    changes = Changes(())
    status: Status
    if file_hash(data) != signed.file_hash:
        changes = find_changes(data, signed)
        if not changes.sections:
            raise FormatError("its whole-file hash and its leaves disagree")
        status, message = "modified", f"Changed since {signing}. {changes.describe()}"
        if not known:
            message += " That key is not one you trust."
    elif len(data) != signed.size or hash_sections(data, signed.runs) != signed.leaves:
        raise FormatError("its whole-file hash and its leaves disagree")
    elif known:
        status, message = "trusted", f"Unchanged since {signing}."
    else:
        status = "unknown_signer"
        message = (
            f"Unchanged since {signing}, but that key is not one you trust, and anyone can sign "
            "an edited replay. Get the signer's public key from them and `backpost trust add` it."
        )
    return Verification(
        name,
        status,
        message,
        changes.sections,
        changes.only_renamed,
        signer,
        trust.name_of(signer),
        envelope.signed_at,
        format="backpost",
    )


def _verify_predecessor(data: bytes, document: Document, name: str) -> Verification:
    # It loads NumPy, which our own sidecars do not need.
    from backpost.signing.predecessor import UnreadableError, differing_sections

    def verdict(status: Status, message: str, changed: tuple[str, ...] = ()) -> Verification:
        return Verification(name, status, message, changed, format="rlr-tools")

    try:
        changed = differing_sections(data, document)
    except UnreadableError as error:
        return verdict(
            "inconclusive",
            f"An rlr-tools sidecar covers the decoded replay, and this one does not decode "
            f"({error}). It may be damaged, edited or too new; try `backpost audit`.",
        )
    if not changed:
        return verdict(
            "unknown_signer",
            "It matches its rlr-tools sidecar. That program signs with a new key each time, so "
            "anyone could have made the sidecar, at any time. Use `backpost sign` from now on.",
        )
    if changed == ("network_frames",):
        return verdict(
            "inconclusive",
            "All but the frames match its rlr-tools sidecar. That sidecar covers the frames as "
            "an older decoder printed them, so they may differ without any edit.",
        )
    doubt = ""
    # Content holds the body's CRC. With that unchanged, the decoder is the likelier cause.
    if "network_frames" in changed and "content" not in changed:
        changed = tuple(section for section in changed if section != "network_frames")
        doubt = " Whether the frames changed too cannot be told."
    message = f"It does not match its rlr-tools sidecar. {Changes(changed).describe()}{doubt}"
    return verdict("modified", message, changed)
