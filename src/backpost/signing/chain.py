"""Writes a tournament's signed log: an opening line, a line for each replay, and a closing line."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from backpost.decode.container import read_replay_bytes
from backpost.disk import PathLike, base_name, real_path, write_atomically
from backpost.signing.chain_entry import (
    MAX_CHAIN_BYTES,
    Entry,
    read_entries,
    read_lines,
    write_entry,
)
from backpost.signing.chain_order import check_order
from backpost.signing.digest import digest_replay
from backpost.signing.documents import Document
from backpost.signing.errors import SigningError
from backpost.signing.keys import SigningKey, clean_name, load_key, short
from backpost.signing.lock import exclusive
from backpost.signing.sections import Layout
from backpost.signing.sidecar import signable_layout

_MAX_LINE_BYTES = 16 * 1024  # lines are about 8 KB


class ChainWriter:
    """Adds replays to an open chain. `extend_chain` makes one.

    >>> _ = new_chain("cup.chain", "Spring Cup")
    >>> with extend_chain("cup.chain") as chain:
    ...     chain.add("match.replay"), chain.add("match.replay"), chain.replay_count
    ((1, True), (1, False), 1)
    """

    def __init__(self, path: Path, key: SigningKey, lines: list[str], entries: list[Entry]) -> None:
        self._path = path
        self._key = key
        self._lines = lines
        self._size = sum(len(line) + 1 for line in lines)
        self._last = entries[-1]
        self._indices = {entry.replay.file_hash: entry.index for entry in entries if entry.replay}

    @property
    def last_hash(self) -> str:
        """The hash of the latest entry. Publishing it fixes the chain up to that entry."""
        return self._last.hash

    @property
    def replay_count(self) -> int:
        """The number of replays in the chain."""
        return len(self._indices)

    def add(self, replay: PathLike) -> tuple[int, bool]:
        """Add a replay file. Return its index in the chain, and whether it is new there."""
        data = read_replay_bytes(replay)
        return self._add(data, signable_layout(data, os.fspath(replay)), Path(replay).name)

    def add_bytes(self, replay: bytes, name: str) -> tuple[int, bool]:
        """Add a replay from memory, as `add` does, under the file name `name`."""
        return self._add(replay, signable_layout(replay, name), base_name(name))

    def _add(self, data: bytes, layout: Layout, name: str) -> tuple[int, bool]:
        digest = digest_replay(data, layout)
        if digest.file_hash in self._indices:
            return self._indices[digest.file_hash], False
        if self._size > MAX_CHAIN_BYTES - 2 * _MAX_LINE_BYTES:
            raise SigningError(f"{self._path}: is full. Close it and start another.")
        self._append({"kind": "replay", "file": name, "replay": digest.to_document()})
        self._indices[digest.file_hash] = self._last.index
        return self._last.index, True

    def _append(self, content: Document) -> None:
        last = self._last
        link = {"chain": last.chain, "event": last.event, "index": last.index + 1}
        line, self._last = write_entry(link | {"previous": last.hash} | content, self._key)
        self._lines.append(line)
        self._size += len(line) + 1


def new_chain(path: PathLike, event: str, *, key: SigningKey | None = None) -> str:
    """Start a signed log of an event's replays, and return the hash of its opening entry.

    Args:
        path: The file to make.
        event: The event's name, which every entry carries.
        key: The key to sign with. The default is this user's.

    Raises:
        SigningError: The file already exists.

    >>> last_hash = new_chain("cup.chain", "Spring Cup")
    >>> verify_chain("cup.chain", last_hash=last_hash).event
    'Spring Cup'
    """
    opening = {"chain": os.urandom(32).hex(), "event": clean_name(event), "index": 0}
    line, entry = write_entry(opening | {"previous": None, "kind": "open"}, key or load_key())
    with exclusive():
        if os.path.lexists(path):
            raise SigningError(f"{path}: already exists, and was left as it is. Choose a new name.")
        _save(Path(path), [line])
    return entry.hash


@contextmanager
def extend_chain(path: PathLike, *, key: SigningKey | None = None) -> Iterator[ChainWriter]:
    """Open a chain for a `with` block, and give a `ChainWriter` that adds replays to it.

    The file is saved once, if the block ends without an error. Other writers wait until then.

    Args:
        path: The chain's file.
        key: The key that started the chain. The default is this user's.

    Raises:
        SigningError: The chain is broken, is closed or belongs to another key.

    >>> _ = new_chain("cup.chain", "Spring Cup")
    >>> with extend_chain("cup.chain") as chain:
    ...     chain.add("match.replay")
    (1, True)
    """
    key = key or load_key()
    with exclusive():
        stored = read_lines(path)
        entries, problems = check_order(read_entries(path, stored))
        if problems:
            raise SigningError(
                f"{path}: is broken, so nothing was added. {problems[0].message} "
                "See `backpost chain verify`, and restore it from a copy."
            )
        if entries[0].signer != key.public.fingerprint:
            raise SigningError(
                f"{path}: belongs to another key, {short(entries[0].signer)}, and a chain has "
                "one signer. Start your own with `backpost chain new`."
            )
        if entries[-1].kind == "close":
            raise SigningError(f"{path}: is closed. Start another with `backpost chain new`.")
        lines = [line.strip() for line in stored if line.strip()]
        writer = ChainWriter(Path(path), key, lines, entries)
        yield writer
        if writer.last_hash != entries[-1].hash:
            _save(real_path(path), lines)


def close_chain(path: PathLike, *, key: SigningKey | None = None) -> str:
    """End a chain for good, and return its last hash, which the organiser should publish.

    The arguments and errors are those of `extend_chain`.

    >>> _ = new_chain("cup.chain", "Spring Cup")
    >>> close_chain("cup.chain") == verify_chain("cup.chain").last_hash
    True
    """
    with extend_chain(path, key=key) as writer:
        writer._append({"kind": "close"})
    return writer.last_hash


def _save(path: Path, lines: list[str]) -> None:
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())
