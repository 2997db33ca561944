"""One line of a chain: a signed statement that names the line before it."""

import re
from dataclasses import dataclass
from hashlib import sha3_256

from backpost.disk import PathLike
from backpost.signing import documents
from backpost.signing.digest import Digest, read_digest
from backpost.signing.documents import Document, FormatError, NewerFormatError
from backpost.signing.envelope import Envelope, open_envelope, seal
from backpost.signing.errors import SigningError
from backpost.signing.keys import SigningKey

MAX_CHAIN_BYTES = 128 * 1024 * 1024  # some 15,000 entries
MAX_CHAIN_LINES = 100_000  # blank ones too
_FORMAT = "backpost-chain"
_FIELDS = ("chain", "event", "index", "previous", "kind")


@dataclass(frozen=True)
class Entry:
    chain: str  # random, so that two events of one name cannot exchange entries
    event: str
    index: int
    previous: str | None
    kind: str  # open, replay or close
    file: str | None
    replay: Digest | None
    signer: str
    signed_at: str
    hash: str

    @property
    def label(self) -> str:
        what = {"open": "the opening", "close": "the closing"}.get(self.kind, self.file)
        return f"Entry {self.index} ({what})"


def write_entry(statement: Document, key: SigningKey) -> tuple[str, Entry]:
    document, envelope = seal(_FORMAT, statement, key)
    return documents.compact_json(document), _entry(envelope)


def read_lines(path: PathLike) -> list[str]:
    try:
        text = documents.decode_text(documents.read_file(path, MAX_CHAIN_BYTES), MAX_CHAIN_BYTES)
    except FormatError as error:
        raise not_a_chain(path, error) from None
    lines = re.split("\r\n?|\n", text, maxsplit=MAX_CHAIN_LINES)
    if len(lines) > MAX_CHAIN_LINES:
        raise not_a_chain(path, f"it has more lines than the limit of {MAX_CHAIN_LINES:,}")
    return lines


def read_entries(path: PathLike, lines: list[str]) -> dict[int, Entry | FormatError]:
    """Map each non-blank line's number to its entry, or to the reason why it is not one."""
    entries = {number: _read_line(line) for number, line in enumerate(lines, 1) if line.strip()}
    if not any(isinstance(entry, Entry) for entry in entries.values()):
        raise not_a_chain(path, next(iter(entries.values())))
    return entries


def not_a_chain(path: PathLike, cause: object) -> SigningError:
    if isinstance(cause, NewerFormatError):
        return SigningError(f"{path}: {cause}. Upgrade backpost.")
    if str(path).lower().endswith(".zip"):
        return SigningError(f"{path}: is a zip, not a chain. Unpack it, and follow its README.txt.")
    return SigningError(
        f"{path}: not a backpost chain ({cause}). "
        "Name the file that `backpost chain new` made, exactly as it was published."
    )


def _read_line(line: str) -> Entry | FormatError:
    if len(line) > documents.MAX_DOCUMENT_BYTES:
        return FormatError("it is far longer than any entry")
    try:
        return _entry(open_envelope(_FORMAT, documents.parse_document(line)))
    except FormatError as error:
        return type(error)(*error.args)  # without the traceback and cause, which hold the line


def _entry(envelope: Envelope) -> Entry:
    statement = envelope.statement
    kind = documents.field(statement, "kind", str)
    index = documents.field(statement, "index", int)
    if kind not in ("open", "replay", "close") or index < 0 or (kind == "open") != (index == 0):
        raise FormatError("its kind and index do not fit together")
    holds_replay = kind == "replay"
    documents.check_fields(statement, *_FIELDS, *(("file", "replay") if holds_replay else ()))
    if index == 0 and statement["previous"] is not None:
        raise FormatError("an opening entry has nothing before it")
    return Entry(
        chain=documents.hash_field(statement, "chain"),
        event=documents.field(statement, "event", str),
        index=index,
        previous=documents.hash_field(statement, "previous") if index else None,
        kind=kind,
        file=documents.field(statement, "file", str) if holds_replay else None,
        replay=read_digest(documents.field(statement, "replay", dict)) if holds_replay else None,
        signer=envelope.key.fingerprint,
        signed_at=envelope.signed_at,
        hash=sha3_256(envelope.message).hexdigest(),
    )
