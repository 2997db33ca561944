"""Strict reading of the small JSON documents that keys, sidecars and chains are stored in.

Encodings and white space are forgiven, since editors and shells change them. Nothing else is:
a document that two readers could understand differently must not verify.
"""

import base64
import json
import re
import stat
from pathlib import Path
from typing import Any, TypeVar

from backpost.disk import PathLike
from backpost.signing.errors import SigningError

T = TypeVar("T")
Document = dict[str, Any]

FORMAT_VERSION = 1
MAX_DOCUMENT_BYTES = 1024 * 1024  # a sidecar is about 8 KB, and one of rlr-tools 17 KB
_HASH = re.compile("[0-9a-f]{64}")


class FormatError(Exception):
    """A document is not what its format says. Callers add the file's name and the next step."""


class NewerFormatError(FormatError):
    """A document's version is from a later release."""


def read_file(path: PathLike, limit_bytes: int = MAX_DOCUMENT_BYTES) -> bytes:
    """Return a file's bytes, stopping one byte past the limit so that its parser can refuse it."""
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            raise SigningError(f"{path}: is not an ordinary file. Check the path.")
        with Path(path).open("rb") as file:
            return file.read(min(status.st_size, limit_bytes + 1))
    except (FileNotFoundError, NotADirectoryError):
        raise SigningError(f"{path}: no such file. Check the path.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SigningError(f"{path}: cannot be read ({cause}). Check its permissions.") from None


def decode_text(data: bytes, limit_bytes: int = MAX_DOCUMENT_BYTES) -> str:
    """Decode UTF-8, or the UTF-16 that PowerShell's `>` writes."""
    if len(data) > limit_bytes:
        raise FormatError(f"it is larger than the limit of {limit_bytes // 2**20} MB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise FormatError("it is not text") from None
    if not text.strip():
        raise FormatError("it is empty")
    return text


def parse_document(text: str) -> Document:
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        raise FormatError("it is not valid JSON") from None
    if not isinstance(document, dict):
        raise FormatError("it is not a JSON object")
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> Document:
    document = dict(pairs)
    if len(document) != len(pairs):
        raise FormatError("it has a field twice")
    return document


def check_format(document: Document, name: str) -> None:
    found = document.get("format")
    if found != name:
        if isinstance(found, str) and re.fullmatch("backpost-[a-z-]{1,30}", found):
            raise FormatError(f'its format is "{found}", not "{name}"')
        raise FormatError(f'its format is not "{name}"')
    version = field(document, "version", int)
    if version > FORMAT_VERSION:
        raise NewerFormatError(f"its version is newer than {FORMAT_VERSION}")
    if version != FORMAT_VERSION:
        raise FormatError("its version does not exist")


def check_fields(document: Document, *names: str) -> None:
    """Refuse a document whose fields are not exactly `names`."""
    if missing := [name for name in names if name not in document]:
        raise FormatError(f'"{missing[0]}" is missing')
    if unknown := [name for name in document if name not in names]:
        raise FormatError(f'"{unknown[0][:40]}" does not belong in it')


def field(document: Document, name: str, kind: type[T]) -> T:
    if name not in document:
        raise FormatError(f'"{name}" is missing')
    value = document[name]
    if not isinstance(value, kind) or isinstance(value, bool):
        raise FormatError(f'"{name}" holds the wrong kind of value')
    return value


def hash_field(document: Document, name: str) -> str:
    value = field(document, name, str)
    if not _HASH.fullmatch(value):
        raise FormatError(f'"{name}" is not a hash')
    return value


def base64_field(document: Document, name: str, size: int) -> bytes:
    text = field(document, name, str)
    try:
        value = base64.b64decode(text)
    except ValueError:
        value = b""
    # Encoding it again refuses the other spellings of the same bytes.
    if len(value) != size or to_base64(value) != text:
        raise FormatError(f'"{name}" is not {size:,} bytes in base64')
    return value


def to_base64(value: bytes) -> str:
    return base64.b64encode(value).decode("ascii")


def compact_json(document: Document) -> str:
    return json.dumps(document, separators=(",", ":"))


def indented_json(document: Document) -> bytes:
    return json.dumps(document, indent=2).encode("ascii") + b"\n"
