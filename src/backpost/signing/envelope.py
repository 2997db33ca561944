"""A statement with its signer's keys and both signatures: a sidecar, or one line of a chain."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from backpost.signing import documents, keys
from backpost.signing.documents import Document, FormatError
from backpost.signing.keys import PublicKey, SigningKey

_TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", re.ASCII)


@dataclass(frozen=True)
class Envelope:
    """A statement whose two signatures have been checked. Its key may still be untrusted."""

    key: PublicKey
    signed_at: str
    statement: Document  # less the signer and the time
    message: bytes


def seal(format_name: str, statement: Document, key: SigningKey) -> tuple[Document, Envelope]:
    """Sign a statement. Return the document to store, and the envelope that it opens to."""
    signed_at = datetime.now(UTC).strftime(_TIME_FORMAT)
    signer = {"signer": key.public.fingerprint, "signed_at": signed_at}
    text = documents.compact_json(signer | statement)
    message = _message(format_name, text)
    document = {
        "format": format_name,
        "version": documents.FORMAT_VERSION,
        "statement": text,
        "public_key": keys.pair_document(key.public),
        "signatures": keys.pair_document(key._sign(message)),
    }
    return document, Envelope(key.public, signed_at, statement, message)


def open_envelope(format_name: str, document: Document) -> Envelope:
    """Check a document's signatures, and only then parse its statement. Raises FormatError."""
    documents.check_format(document, format_name)
    documents.check_fields(document, "format", "version", "statement", "public_key", "signatures")
    key = keys.public_key_field(document)
    text = documents.field(document, "statement", str)
    if not text.isascii():
        raise FormatError("its statement is not ASCII")
    message = _message(format_name, text)
    keys.check_signatures(key, keys.signatures_field(document), message)
    statement = documents.parse_document(text)
    if documents.hash_field(statement, "signer") != key.fingerprint:
        raise FormatError("its statement names another signer")
    signed_at = documents.field(statement, "signed_at", str)
    if not _TIME.fullmatch(signed_at):
        raise FormatError('"signed_at" is not a time')
    del statement["signer"], statement["signed_at"]
    return Envelope(key, signed_at, statement, message)


def _message(format_name: str, statement: str) -> bytes:
    return f"{format_name}-v{documents.FORMAT_VERSION}\0{statement}".encode("ascii")


def spoken_time(signed_at: str) -> str:
    return f"{signed_at[:10]} at {signed_at[11:16]} UTC"
