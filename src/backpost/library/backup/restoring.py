"""Restoring a backup: all of it or none, and never at the cost of a file that is there."""

import filecmp
import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from backpost.disk import PathLike, real_path, temporary_folder
from backpost.library.backup import archive
from backpost.library.backup.archive import Manifest, OnProgress
from backpost.library.backup.moving import Moves, move_in
from backpost.library.backup.unpacking import unpack_backup
from backpost.library.db.database import insert, note_change
from backpost.library.db.kept_replays import KeptReplays
from backpost.library.errors import LibraryError
from backpost.library.league.remembered import replace_remembered
from backpost.library.receipts import default_chain
from backpost.library.store import Library, library_file
from backpost.ratings.saved import settings_path
from backpost.signing import PublicKey, load_trust_list, read_public_key
from backpost.signing.keys import has_key, key_path, trust_folder
from backpost.signing.lock import exclusive


@dataclass(frozen=True)
class RestoreSummary:
    """What was restored, and where the files that it replaced were put."""

    library: Path
    made_at: str
    matches: int
    chains: tuple[Path, ...]
    league_files: tuple[Path, ...]
    newly_trusted: tuple[PublicKey, ...]
    restored_private_key: bool
    set_aside: tuple[Path, ...]
    warnings: tuple[str, ...]


def restore_backup(
    backup: PathLike,
    library: PathLike | None = None,
    *,
    overwrite: bool = False,
    progress: OnProgress | None = None,
) -> RestoreSummary:
    """Restore a backup as the library at this path, which by default is the user's own.

    Its replays, chains and league files go beside it, its keys in the user's trust list, and its
    tuned rating settings among the user's settings. If other files are in their places, this
    raises WouldOverwriteError or, with `overwrite`, renames them. A private key that the user has
    is never replaced. After any error, nothing has changed.
    """
    source, target = Path(backup).expanduser(), real_path(library_file(library))
    if not source.is_file():
        raise LibraryError(f"{source}: no such file. Name the zip that `backpost backup` wrote.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with temporary_folder(target.parent) as folder:
        manifest = unpack_backup(source, folder, progress)
        chains = _chain_places(manifest, target)
        leagues = target.with_name(f"{target.name}-leagues")
        try:
            matches = _adapt_library(folder, manifest, chains, leagues)
        except (LibraryError, sqlite3.IntegrityError) as error:
            raise LibraryError(
                f"{source}: its library cannot be written to ({error.__cause__ or error}), so "
                "nothing was restored. Check that the disk has room, or use another backup."
            ) from error
        moves = _replay_moves(folder, target)
        moves |= {place: folder / archive.CHAINS / name for name, place in chains.items()}
        moves |= {leagues / file.name: file for file in folder.glob(f"{archive.LEAGUES}/*")}
        with exclusive():
            key_files = folder.glob(f"{archive.KEYS}/*")
            private = {key_path().with_name(file.name): file for file in key_files}
            warnings = _key_warnings(private)
            if (tuned := folder / archive.RATING_SETTINGS).exists():
                if overwrite or not _differs(settings_path(), tuned):
                    moves[settings_path()] = tuned
                else:  # they serve the user's other libraries too, so they stop no restore
                    warnings += (f"{settings_path()}: your own tuned rating settings were kept.",)
            private = private if key_path() in private and not has_key() else {}
            for file in private.values():
                file.chmod(0o600)
            trusted = _untrusted_keys(folder, private)
            moves |= {trust_folder() / f"{key.fingerprint}.pub": trusted[key] for key in trusted}
            # The library goes last, so that it never lacks a file that it refers to.
            moves |= private | {target: folder / archive.LIBRARY}
            set_aside = move_in(moves, target, overwrite)
    return RestoreSummary(
        library=target,
        made_at=manifest.made_at,
        matches=matches,
        chains=tuple(chains.values()),
        league_files=tuple(leagues / name for name in manifest.league_files.values()),
        newly_trusted=tuple(trusted),
        restored_private_key=bool(private),
        set_aside=tuple(set_aside),
        warnings=warnings,
    )


def _chain_places(manifest: Manifest, library: Path) -> dict[str, Path]:
    """Give each league's latest chain the usual name beside the library, and others their own."""
    places: dict[str, Path] = {}
    leagues_seen = set()
    for chain in reversed(manifest.chains):
        if chain.file and chain.file not in places:
            own = library.with_name(f"{library.name}-chains") / chain.file
            is_latest = chain.league not in leagues_seen
            usual = default_chain(library, chain.league)
            places[chain.file] = usual if is_latest and usual not in places.values() else own
        leagues_seen.add(chain.league)
    return places


def _adapt_library(folder: Path, manifest: Manifest, chains: dict[str, Path], leagues: Path) -> int:
    """Replace every path from the other machine by one here. Return the number of matches."""
    held = [(file.stem,) for file in folder.glob(f"{archive.REPLAYS}/*.replay")]
    signed = [(file.name.partition(".")[0],) for file in folder.glob(f"{archive.REPLAYS}/*.sig")]
    with Library(folder / archive.LIBRARY) as library:
        with library.database.writing() as db:
            db.execute("UPDATE copies SET path = NULL, kept = 0")
            db.executemany("UPDATE copies SET kept = 1 WHERE sha256 = ?", held)
            # A read-only library of version 1 has only its sidecars to show what was signed.
            db.executemany("INSERT OR IGNORE INTO receipts VALUES (?)", signed)
            db.execute("DELETE FROM chains")
            for chain in manifest.chains:
                place = chains.get(chain.file or "")
                path = place and os.fsencode(place.relative_to(leagues.parent).as_posix())
                row = {"league": chain.league or "", "path": path, "replays": chain.replays}
                insert(db, "chains", row)
            note_change(db)
        files = {league: leagues / name for league, name in manifest.league_files.items()}
        replace_remembered(library, files)
        return library.count()


def _replay_moves(folder: Path, library: Path) -> Moves:
    kept = KeptReplays(library)
    return {
        kept.path_of(file.name.partition(".")[0]).with_name(file.name): file
        for file in folder.glob(f"{archive.REPLAYS}/*")
    }


def _differs(place: Path, file: Path) -> bool:
    """Return whether a place holds something other than this file. An empty place does not."""
    return place.exists() and not filecmp.cmp(file, place, shallow=False)


def _key_warnings(private: Moves) -> tuple[str, ...]:
    theirs = private.get(key_path())
    if not theirs or not _differs(key_path(), theirs):
        return ()
    return (
        f"{key_path()}: you have another signing key, which was kept. To sign with the backup's, "
        "move yours somewhere safe and restore again.",
    )


def _untrusted_keys(folder: Path, private: Moves) -> dict[PublicKey, Path]:
    """Return the backup's public keys that are neither trusted here nor about to be the user's."""
    known = {
        *load_trust_list(),
        *(read_public_key(file) for file in private.values() if file.suffix == ".pub"),
    }
    keys = {read_public_key(file): file for file in folder.glob(f"{archive.TRUSTED}/*")}
    return {key: file for key, file in keys.items() if key not in known}
