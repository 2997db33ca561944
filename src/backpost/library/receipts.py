"""Signing replays as they are received, and entering them in a chain."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from backpost.decode.container import read_replay_bytes
from backpost.disk import base_name, write_atomically
from backpost.errors import BackpostError
from backpost.library.errors import LibraryError
from backpost.library.labels import label, short_id
from backpost.library.results import Outcome
from backpost.library.store import Library
from backpost.signing import ChainWriter, SigningKey, extend_chain, new_chain, sign_bytes
from backpost.signing.sidecar import sidecar_path


@dataclass(frozen=True)
class Receipt:
    chain: Path
    signed: int  # files that were not yet in the chain
    last_hash: str
    errors: tuple[str, ...]
    warnings: tuple[str, ...]


def default_chain(library: Library, league: str | None) -> Path:
    """Return the path of the league's chain, which lies beside the library."""
    name = label(league)
    if name is None:
        return library.path.with_suffix(".chain")
    plain = name.isascii() and name.replace(" ", "").replace("-", "").isalnum()
    part = name.replace(" ", "_")[:80] if plain else short_id("league-", name)
    return library.path.with_suffix(f".{part}.chain")


def open_chain(path: Path, event: str, key: SigningKey) -> None:
    """Start the chain if need be. Raises if it cannot be added to, before any work is done."""
    if not os.path.lexists(path):
        new_chain(path, event, key=key)
    with extend_chain(path, key=key):
        pass


def sign_received(
    library: Library, outcomes: Iterable[Outcome], chain: Path, key: SigningKey
) -> Receipt:
    """Sign the library's own copy of each stored file, and add it to `chain`.

    Files that were stored before are included, so a stopped run is finished by the next. A loose
    file gets the same sidecar beside it, unless one is there: that may be evidence.
    """
    errors, warnings = [], list[str]()
    with extend_chain(chain, key=key) as writer:
        before = writer.replay_count
        for outcome in outcomes:
            if outcome.sha256 and outcome.status not in ("failed", "removed"):
                try:
                    warnings += _sign_copy(library, outcome.sha256, outcome.file, writer, key)
                except BackpostError as error:
                    errors.append(str(error))
    signed = writer.replay_count - before
    return Receipt(chain, signed, writer.last_hash, tuple(errors), tuple(warnings))


def _sign_copy(
    library: Library, sha256: str, name: str, chain: ChainWriter, key: SigningKey
) -> Iterator[str]:
    with library.database.reading() as db:
        copy = db.execute("SELECT * FROM copies WHERE sha256 = ?", (sha256,)).fetchone()
    if copy is None:
        return
    data, kept = library.kept_replays.read(copy), library.kept_replays.sidecar_of(sha256)
    if not kept.exists():
        write_atomically(kept, sign_bytes(data, key=key, name=name))
    chain.add_bytes(data, base_name(name))
    # A name inside a zip is no path, so only the place that was recorded is trusted.
    place = Path(os.fsdecode(copy["path"])) if copy["path"] else None
    if place and place.is_file() and not os.path.lexists(sidecar_path(place)):
        try:
            write_atomically(sidecar_path(place), kept.read_bytes())
        except BackpostError:
            yield f"{name}: no sidecar can be written beside it. The library holds the signature."


def save_replay(library: Library, match: str, folder: Path) -> Path:
    """Write the copy that counts as `<id>.replay`, with its sidecar if it was signed on receipt."""
    entry, data = library.match(match), library.replay_bytes(match)
    target = folder / f"{entry.id}.replay"
    if target.exists() and read_replay_bytes(target) != data:
        raise LibraryError(f"{target}: is another file, and was left as it is. Move it away.")
    write_atomically(target, data)
    sidecar = library.kept_replays.sidecar_of(entry.sha256)
    if sidecar.exists() and not os.path.lexists(sidecar_path(target)):
        write_atomically(sidecar_path(target), sidecar.read_bytes())
    return target
