"""A league's bundle: its chain, every replay that the chain lists, their sidecars and the key."""

import sqlite3
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from backpost.disk import REPLAY_SUFFIX, SIDECAR_SUFFIX, PathLike
from backpost.library.backup.archive import OnProgress, numbered_name, writing_zip
from backpost.library.errors import LibraryError, NotFoundError
from backpost.library.labels import label
from backpost.library.receipts import league_chain
from backpost.library.store import Library
from backpost.signing import PublicKey, TrustList, load_trust_list, verify_bytes
from backpost.signing.chain_entry import Entry, read_entries, read_lines
from backpost.signing.chain_order import check_order
from backpost.signing.digest import file_hash
from backpost.signing.keys import short
from backpost.tables import csv_bytes
from backpost.text import counted

_CHAIN, _KEY, _INDEX = "league.chain", "league.pub", "index.csv"
_INDEX_COLUMNS = ("entry", "file", "received_as", "match_id", "week", "is_chosen_copy")
_INSTRUCTIONS = """\
This bundle holds every replay that a league signed on receipt. To check it, install backpost,
unpack the bundle, and run these in its folder:

    backpost chain verify {chain} replays --key {key} --last-hash {last_hash}
    backpost verify replays --key {key}

The key's fingerprint is {fingerprint}.

Anyone can make a bundle. Compare that fingerprint and the last hash with those that the league
published. {index} says which match each file holds; it is not signed.
"""


@dataclass(frozen=True)
class BundleSummary:
    """What a bundle holds, and the two hashes that its league should publish."""

    replays: int
    last_hash: str
    fingerprint: str
    warnings: tuple[str, ...]


def write_bundle(
    library: Library, league: str | None, output: PathLike, *, progress: OnProgress | None = None
) -> BundleSummary:
    """Write a zip with which a stranger can verify a league's chain. It needs no private key.

    Raises LibraryError, and writes nothing, if the chain would read as broken.
    """
    chain = league_chain(library, league)
    if chain is None:
        whose = f"The league {league}" if league else "Without --league, the library"
        raise NotFoundError(f"{whose} has no chain. `backpost import --sign` begins one.")
    lines = read_lines(chain)
    entries, problems = check_order(read_entries(chain, lines))
    if problems:
        raise LibraryError(f"{chain}: is broken. {problems[0].message} Restore it from a backup.")
    last = entries[-1]
    key = load_trust_list().get(last.signer)
    if key is None:
        raise LibraryError(f"{chain}: its key, {short(last.signer)}, is not in `backpost trust`.")
    with writing_zip(Path(output).expanduser(), _CHAIN) as zipped:
        count, warnings = _add_replays(zipped, library, league, entries, key, progress)
        zipped.writestr(_CHAIN, "\n".join(lines))
        zipped.writestr(_KEY, key.to_bytes())
        names = {"chain": _CHAIN, "key": _KEY, "index": _INDEX}
        text = _INSTRUCTIONS.format(last_hash=last.hash, fingerprint=last.signer, **names)
        zipped.writestr("README.txt", text)
    return BundleSummary(count, last.hash, last.signer, tuple(warnings))


def _add_replays(
    zipped: zipfile.ZipFile,
    library: Library,
    league: str | None,
    entries: list[Entry],
    key: PublicKey,
    progress: OnProgress | None,
) -> tuple[int, list[str]]:
    """Add the chain's replays with their sidecars and an index. Return how many, and warnings."""
    wanted = {entry.replay.file_hash: entry for entry in entries if entry.replay}
    total, listed_names = len(wanted), {(entry.file or "").casefold() for entry in entries}
    index, warnings, unchained = [], [], 0
    for row, data in _stored_files(library, league):
        if not wanted and not row["in_league"]:
            break
        entry = wanted.pop(file_hash(data), None)
        if entry is None:
            unchained += bool(row["in_league"])
            continue
        stem = (entry.file or "").removesuffix(REPLAY_SUFFIX)
        name = numbered_name(entry.index, stem) + REPLAY_SUFFIX
        while name.casefold() in listed_names:  # another entry's name would read as a swap
            name = f"_{name}"
        zipped.writestr(f"replays/{name}", data, zipfile.ZIP_STORED)
        kept = library.kept_replays.sidecar_of(row["sha256"])
        if kept.exists() and verify_bytes(data, kept.read_bytes(), trust=TrustList([key])):
            zipped.write(kept, f"replays/{name}{SIDECAR_SUFFIX}")
        else:
            warnings.append(f"{entry.label} has no sidecar by this key. The chain vouches for it.")
        index.append((entry.index, name, entry.file, row["id"], row["week"], bool(row["chosen"])))
        if progress:
            progress(len(index), total)
    if wanted:
        raise LibraryError(
            f"{next(iter(wanted.values())).label} of the chain is not in the library, which lacks "
            f"{len(wanted):,} in all. Import those replays again with --sign --restore."
        )
    if unchained:
        warnings.append(
            f"Left out {counted(unchained, 'file')} that the league has but its chain lacks. "
            "Importing a file again with --sign adds it."
        )
    zipped.writestr(_INDEX, csv_bytes(_INDEX_COLUMNS, sorted(index)))
    return total, warnings


def _stored_files(library: Library, league: str | None) -> Iterator[tuple[sqlite3.Row, bytes]]:
    """Yield the files that can be read: the league's, then those of removed or moved matches."""
    with library.database.reading() as db:
        rows = db.execute(
            "SELECT sha256, name, path, id, week, copies.number = copy AS chosen, "
            "id IS NOT NULL AND league IS ? AS in_league "
            "FROM (SELECT sha256 FROM copies UNION SELECT sha256 FROM receipts) "
            "LEFT JOIN copies USING (sha256) LEFT JOIN matches ON matches.number = match "
            "ORDER BY in_league DESC, id IS NOT NULL, sha256 NOT IN receipts",
            (label(league),),
        ).fetchall()
    for row in rows:
        try:
            yield row, library.kept_replays.read(row)
        except NotFoundError:
            continue  # if the chain lists it, the caller will miss it
