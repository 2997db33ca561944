"""Restoring a backup: all of it or none, and never at the cost of a file that is there."""

import filecmp
import os
import shutil
import sqlite3
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from backpost.disk import PathLike, real_path, replacing, temporary_folder
from backpost.library.backup import archive
from backpost.library.backup.archive import Manifest
from backpost.library.backup.saving import OnProgress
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

Moves = dict[Path, Path]  # each place, and the unpacked file that goes there

_MOST_NAMED = 5


class WouldOverwriteError(LibraryError):
    """Restoring would replace files that are there, and nobody asked for that."""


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
            private = {key_path().with_name(f.name): f for f in folder.glob(f"{archive.KEYS}/*")}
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
            moves |= {trust_folder() / f"{key.fingerprint}.pub": f for key, f in trusted.items()}
            # The library goes last, so that it never lacks a file that it refers to.
            moves |= private | {target: folder / archive.LIBRARY}
            set_aside = _move_in(moves, target, overwrite)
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
        *(read_public_key(f) for f in private.values() if f.suffix == ".pub"),
    }
    keys = {read_public_key(file): file for file in folder.glob(f"{archive.TRUSTED}/*")}
    return {key: file for key, file in keys.items() if key not in known}


def _move_in(moves: Moves, library: Path, overwrite: bool) -> list[Path]:
    """Put every file in its place, or none. Return the new names of those that were in the way."""
    holds_work = _holds_work(library)
    moves = {
        place: file
        for place, file in moves.items()
        if not (place.is_file() and filecmp.cmp(file, place, shallow=False))
    }
    logs = [Path(f"{library}{ending}") for ending in ("-wal", "-shm")]
    in_the_way = [place for place in (*logs, *reversed(moves)) if os.path.lexists(place)]
    valued = [place for place in in_the_way if holds_work or place != library]
    if valued and not overwrite:
        more = f"\n  and {len(valued) - _MOST_NAMED:,} more" if valued[_MOST_NAMED:] else ""
        raise WouldOverwriteError(
            "Nothing was restored, because these are in the way:\n  "
            + "\n  ".join(map(str, valued[:_MOST_NAMED]))
            + f"{more}\nChoose a new place with --library, or let --force rename them."
        )
    renamed = {place: _unused_name(place) for place in in_the_way}
    with ExitStack() as undo:
        for place, aside in renamed.items():
            place.rename(aside)
            undo.callback(aside.replace, place)
        for place, file in moves.items():
            undo.callback(_remove, place)
            with replacing(place) as scratch:
                shutil.move(file, scratch)
        undo.pop_all()
    if library in renamed and not holds_work:
        renamed.pop(library).unlink()
    return list(renamed.values())


def _holds_work(library: Path) -> bool:
    """Return whether a library is worth keeping, and refuse one that a program has open.

    Any command makes an empty library if there is none, so an untouched one is worth nothing.
    """
    if not library.exists():
        return False
    try:
        with closing(sqlite3.connect(library)) as db:
            touched = db.execute(
                "SELECT 1 FROM settings WHERE name != 'revision' OR value "
                "UNION ALL SELECT 1 FROM failures UNION ALL SELECT 1 FROM matches"
            ).fetchone()
        # SQLite deletes its log when the last connection closes.
        in_use = Path(f"{library}-wal").exists()
    except sqlite3.Error as error:  # it is locked, damaged or not a library
        touched, in_use = True, error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    if in_use:
        raise LibraryError(
            f"{library}: is in use or read-only, so nothing was restored. Stop `backpost serve` "
            "or `watch` first, or choose a new place with --library."
        )
    return bool(touched)


def _unused_name(place: Path) -> Path:
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (Path(f"{place}.before-{stamp}{f'-{n}' if n else ''}") for n in count())
    return next(name for name in names if not os.path.lexists(name))


def _remove(place: Path) -> None:
    with suppress(OSError):  # it may never have arrived
        place.unlink()
