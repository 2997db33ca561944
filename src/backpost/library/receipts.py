"""Signing replays as they are received, and entering them in their league's chain."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from backpost.decode.container import read_replay_bytes
from backpost.disk import base_name, real_path, write_atomically
from backpost.errors import BackpostError
from backpost.library.db.database import insert, note_change
from backpost.library.db.identities import IN_LIST, as_list
from backpost.library.db.kept_replays import read_if_unchanged
from backpost.library.errors import LibraryError
from backpost.library.importing.filing import choose_counting_copy
from backpost.library.labels import label
from backpost.library.results import Outcome
from backpost.library.store import Library
from backpost.match_keys import short_id
from backpost.signing import ChainWriter, SigningKey, extend_chain, load_key, new_chain, sign_bytes
from backpost.signing.sidecar import sidecar_path


@dataclass(frozen=True)
class Receipt:
    chain: Path
    signed: int  # files that were not yet in the chain
    last_hash: str
    errors: tuple[str, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class KnownChain:
    """A chain that the library has signed files into. Its file may since have gone."""

    number: int
    league: str | None
    path: Path
    replays: int  # how many it listed when it was last added to


def default_chain(library: Path, league: str | None) -> Path:
    """Return the path of the league's chain, which lies beside the library's file."""
    name = label(league)
    if name is None:
        return library.with_suffix(".chain")
    plain = name.isascii() and name.replace(" ", "").replace("-", "").isalnum()
    part = name.replace(" ", "_")[:80] if plain else short_id("league-", name)
    return library.with_suffix(f".{part}.chain")


def known_chains(library: Library) -> list[KnownChain]:
    """Return every chain that the library has signed into, the latest used last."""
    with library.database.reading() as db:
        rows = db.execute("SELECT number, league, path, replays FROM chains ORDER BY number")
        return [
            KnownChain(
                number,
                league or None,
                library.path.parent / os.fsdecode(path)
                if path
                else default_chain(library.path, league),
                replays,
            )
            for number, league, path, replays in rows
        ]


def league_chain(library: Library, league: str | None) -> Path | None:
    """Return the chain that a league signs into, or None if it has never signed."""
    used = [chain.path for chain in known_chains(library) if chain.league == label(league)]
    default = default_chain(library.path, league)
    return used[-1] if used else default if os.path.lexists(default) else None


def open_chain(
    library: Library, league: str | None, key: SigningKey, named: Path | None = None
) -> tuple[Path, list[str]]:
    """Return the chain to sign a league's files into, and any warnings. It is begun if it is new.

    This raises if the chain cannot be added to, so call it before any work is done.
    """
    current = league_chain(library, league)
    path = named.absolute() if named else current or default_chain(library.path, league)
    known = [chain for chain in known_chains(library) if real_path(chain.path) == real_path(path)]
    warnings = []
    if not os.path.lexists(path):
        if known:
            raise LibraryError(
                f"{path}: files were signed into this chain, but it is gone. Put it back, or name "
                "its new place with --chain. To begin again without its entries, use "
                "`backpost chain new`."
            )
        new_chain(path, league or "Replays received", key=key)
        if current:
            warnings.append(f"{path}: is a new chain. Earlier files were signed into {current}.")
    with extend_chain(path, key=key) as writer:
        if known and writer.replay_count < known[-1].replays:
            warnings.append(
                f"{path}: lists {writer.replay_count:,} replays, but once listed "
                f"{known[-1].replays:,}. It is an older copy, or was begun again."
            )
        _remember_chain(library, league, path, writer.replay_count)
    return path, warnings


def _remember_chain(library: Library, league: str | None, path: Path, replays: int) -> None:
    """Record a league's latest chain. One beside the library goes by name, so both can move."""
    same = [
        chain.number
        for chain in known_chains(library)
        if chain.league == label(league) and real_path(chain.path) == real_path(path)
    ]
    stored = path.name if real_path(path.parent) == real_path(library.path.parent) else path
    with library.database.writing() as db:
        db.execute(f"DELETE FROM chains WHERE number {IN_LIST}", (as_list(same),))
        row = {"league": label(league) or "", "path": os.fsencode(stored), "replays": replays}
        insert(db, "chains", row)


def sign_received(
    library: Library, outcomes: Iterable[Outcome], league: str | None, chain: Path, key: SigningKey
) -> Receipt:
    """Sign the library's own copy of each stored file, and add it to the league's open `chain`.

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
    _remember_chain(library, league, chain, writer.replay_count)
    signed = writer.replay_count - before
    return Receipt(chain, signed, writer.last_hash, tuple(errors), tuple(warnings))


def sign_if_league_signs(
    library: Library, outcomes: Iterable[Outcome], league: str | None
) -> list[str]:
    """Sign files that came with nobody there to ask, such as uploads. Return what went wrong."""
    stored = [outcome for outcome in outcomes if outcome.status not in ("failed", "removed")]
    if not stored or league_chain(library, league) is None:
        return []
    try:
        key = load_key()
        chain, warnings = open_chain(library, league, key)
        return [*warnings, *sign_received(library, stored, league, chain, key).errors]
    except BackpostError as error:
        return [f"The files are stored, but not signed. {error} Then send them again."]


def _sign_copy(
    library: Library, sha256: str, name: str, chain: ChainWriter, key: SigningKey
) -> Iterator[str]:
    with library.database.reading() as db:
        copy = db.execute("SELECT * FROM copies WHERE sha256 = ?", (sha256,)).fetchone()
    if copy is None:
        return
    data, kept = library.kept_replays.read(copy), library.kept_replays.sidecar_of(sha256)
    library.kept_replays.put(sha256, data)
    if not kept.exists():
        write_atomically(kept, sign_bytes(data, key=key, name=name))
    # The receipt goes first, so that no chain lists a file that `remove` would delete.
    with library.database.writing() as db:
        _record_receipt(db, sha256)
    chain.add_bytes(data, base_name(name))
    # A name inside a zip is no path, and the recorded place may hold another game by now.
    place = Path(os.fsdecode(copy["path"])) if copy["path"] else None
    if place and not os.path.lexists(sidecar_path(place)) and read_if_unchanged(place, sha256):
        try:
            write_atomically(sidecar_path(place), kept.read_bytes())
        except BackpostError:
            yield f"{name}: no sidecar can be written beside it. The library holds the signature."


def _record_receipt(db: sqlite3.Connection, sha256: str) -> None:
    if not db.execute("INSERT OR IGNORE INTO receipts VALUES (?)", (sha256,)).rowcount:
        return
    note_change(db)
    contested = db.execute(
        "SELECT match FROM copies WHERE match = (SELECT match FROM copies WHERE sha256 = ?1) "
        "AND (broke_signature OR sha256 != ?1)",
        (sha256,),
    ).fetchone()
    if contested:  # a receipt bears on which copy counts
        choose_counting_copy(db, contested[0])


def chained_matches(library: Library, match_ids: Iterable[str]) -> list[str]:
    """Return those of these matches that have a file which was signed into a chain."""
    with library.database.reading() as db:
        rows = db.execute(
            "SELECT DISTINCT id FROM receipts JOIN copies USING (sha256) "
            f"JOIN matches ON matches.number = match WHERE id {IN_LIST}",
            (as_list(match_ids),),
        )
        return [row[0] for row in rows]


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
