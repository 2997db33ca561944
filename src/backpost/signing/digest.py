"""What is signed about a replay: its size, its hash, its runs and the tree over its sections."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha3_256
from typing import Any

from backpost.decode.container import BLOCK_PREFIX, MAX_REPLAY_BYTES
from backpost.signing.documents import Document, FormatError, check_fields, field, hash_field
from backpost.signing.sections import MOST_RUNS, SECTIONS, Layout, Run, with_starts


@dataclass(frozen=True)
class Digest:
    """What a signature records about a replay. Its hashes are SHA3-256, in hexadecimal."""

    size: int
    file_hash: str
    runs: tuple[Run, ...]
    leaves: Mapping[str, str]
    unnamed_header: str | None

    def to_document(self) -> Document:
        return {
            "size": self.size,
            "sha3_256": self.file_hash,
            "runs": [list(run) for run in self.runs],
            "leaves": self.leaves,
            "root": tree_root([self.leaves[section] for section in SECTIONS]),
            "unnamed_header": self.unnamed_header,
        }


def digest_replay(data: bytes, layout: Layout) -> Digest:
    leaves = hash_sections(data, layout.runs)
    return Digest(len(data), file_hash(data), layout.runs, leaves, unnamed_header(data, layout))


def file_hash(data: bytes) -> str:
    return sha3_256(data).hexdigest()


def leaf_hash(section: str, data: bytes, places: Iterable[tuple[int, int]]) -> str:
    """Return a section's hash, taken over the bytes at each (start, length)."""
    hasher = sha3_256(b"\0" + section.encode("ascii") + b"\0")
    view = memoryview(data)
    for start, length in places:
        hasher.update(view[start : start + length])
    return hasher.hexdigest()


def places_of(section: str, runs: Iterable[Run]) -> list[tuple[int, int]]:
    return [(start, run.length) for start, run in with_starts(runs) if run.section == section]


def hash_sections(data: bytes, runs: Sequence[Run]) -> dict[str, str]:
    return {section: leaf_hash(section, data, places_of(section, runs)) for section in SECTIONS}


def tree_root(leaves: Sequence[str]) -> str:
    """Return the root of the Merkle tree over these leaves.

    As in RFC 6962, the left subtree takes the largest power of two that is less than their number.
    """
    if len(leaves) == 1:
        return leaves[0]
    left = 1 << (len(leaves) - 1).bit_length() - 1
    children = bytes.fromhex(tree_root(leaves[:left]) + tree_root(leaves[left:]))
    return sha3_256(b"\x01" + children).hexdigest()


def unnamed_header(data: bytes, layout: Layout) -> str | None:
    """Hash the header without the parts that a rename rewrites: length, CRC and `ReplayName`."""
    if layout.header is None:
        return None
    start = end = layout.body_start
    if isinstance(layout.header.properties.get("ReplayName"), str):
        _, start, end = next(span for span in layout.header.spans if span.name == "ReplayName")
    kept = data[BLOCK_PREFIX.size : start] + data[end : layout.body_start]
    return sha3_256(b"\x02" + kept).hexdigest()


def read_digest(document: Document) -> Digest:
    check_fields(document, "size", "sha3_256", "runs", "leaves", "root", "unnamed_header")
    size = field(document, "size", int)
    runs = tuple(map(_read_run, field(document, "runs", list)))
    if any(n > MOST_RUNS[section] for section, n in Counter(r.section for r in runs).items()):
        raise FormatError("a section has too many runs")
    if not 0 < size <= MAX_REPLAY_BYTES or sum(run.length for run in runs) != size:
        raise FormatError("its runs do not cover a replay")
    stored = field(document, "leaves", dict)
    check_fields(stored, *SECTIONS)
    leaves = {section: hash_field(stored, section) for section in SECTIONS}
    if tree_root(list(leaves.values())) != hash_field(document, "root"):
        raise FormatError("its leaves do not give its root")
    unnamed = None if document["unnamed_header"] is None else hash_field(document, "unnamed_header")
    return Digest(size, hash_field(document, "sha3_256"), runs, leaves, unnamed)


def _read_run(value: Any) -> Run:
    match value:
        case [str(section), length] if section in SECTIONS and type(length) is int and length > 0:
            return Run(section, length)
    raise FormatError("a run is not a section and a length")
