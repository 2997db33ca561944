"""Unpacking a backup into a scratch folder. The zip is untrusted, so all of it is checked here."""

import json
import re
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from backpost.decode.container import MAX_REPLAY_BYTES
from backpost.library.backup import archive
from backpost.library.backup.archive import NUMBERED_NAME, Manifest
from backpost.library.backup.saving import OnProgress
from backpost.library.db.database import Database
from backpost.library.db.kept_replays import read_if_unchanged
from backpost.library.errors import LibraryError
from backpost.signing.chain_entry import MAX_CHAIN_BYTES
from backpost.signing.documents import MAX_DOCUMENT_BYTES
from backpost.sources.zips import MAX_UNPACK_RATIO, UNPACK_FLOOR_BYTES

_HASH = "[0-9a-f]{64}"
_MAX_SHEET_BYTES = 256 * 2**20
# Only members with these names are unpacked, so no name can lead out of the folder.
_MOST_BYTES = {
    re.escape(archive.MANIFEST): MAX_DOCUMENT_BYTES,
    re.escape(archive.LIBRARY): float("inf"),  # only the zip as a whole is limited
    re.escape(archive.RATING_SETTINGS): MAX_DOCUMENT_BYTES,
    rf"{archive.REPLAYS}/{_HASH}\.replay": MAX_REPLAY_BYTES,
    rf"{archive.REPLAYS}/{_HASH}\.replay\.sig": MAX_DOCUMENT_BYTES,
    rf"{archive.CHAINS}/{NUMBERED_NAME}": MAX_CHAIN_BYTES,
    rf"{archive.LEAGUES}/{NUMBERED_NAME}": _MAX_SHEET_BYTES,
    rf"{archive.TRUSTED}/{_HASH}\.pub": MAX_DOCUMENT_BYTES,
    rf"{archive.KEYS}/signing-key\.(pem|pub)": MAX_DOCUMENT_BYTES,
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, sqlite3.Error)


def unpack_backup(backup: Path, folder: Path, progress: OnProgress | None) -> Manifest:
    """Unpack and check a backup, upgrade its library, and return its manifest."""
    try:
        with zipfile.ZipFile(backup) as zipped:
            manifest = _read_manifest(backup, zipped)
            members = [info for info in zipped.infolist() if _is_wanted(info)]
            _check_room(backup, folder, sum(info.file_size for info in members))
            for done, info in enumerate(members, start=1):
                path = Path(zipped.extract(info, folder))
                is_replay = path.parent.name == archive.REPLAYS and path.suffix == ".replay"
                if is_replay and read_if_unchanged(path, path.stem) is None:
                    raise ValueError(f"{info.filename} is not the replay that its name stands for")
                if progress:
                    progress(done, len(members))
        for chain in manifest.chains:
            if chain.file and not (folder / archive.CHAINS / chain.file).exists():
                raise ValueError(f"it lacks the chain {chain.file}")
        _check_library(backup, folder)
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0]
        raise LibraryError(
            f"{backup}: is no whole backup ({cause}), so nothing was restored. "
            "Copy it again, or use another that `backpost backup` wrote."
        ) from error
    return manifest


def _read_manifest(backup: Path, zipped: zipfile.ZipFile) -> Manifest:
    for name in (archive.MANIFEST, archive.LIBRARY):
        if name not in zipped.namelist() or not _is_wanted(zipped.getinfo(name)):
            raise ValueError(f"it has no {name}")
    with zipped.open(archive.MANIFEST) as file:
        document = json.loads(file.read(MAX_DOCUMENT_BYTES))
    match document:
        case {"format": archive.FORMAT, "version": archive.VERSION}:
            return Manifest.model_validate(document)
        case {"format": archive.FORMAT, "version": int(version)} if version > archive.VERSION:
            raise _newer(backup)
    raise ValueError(f"its {archive.MANIFEST} is not backpost's")


def _newer(backup: Path) -> LibraryError:
    return LibraryError(f"{backup}: was written by a newer backpost. Upgrade backpost.")


def _is_wanted(info: zipfile.ZipInfo) -> bool:
    """Return whether a member belongs in a backup. Raise ValueError if it is past a limit."""
    for pattern, most_bytes in _MOST_BYTES.items():
        if re.fullmatch(pattern, info.filename):
            # zipfile gives no more than the declared size, but only these methods spare memory.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError(f"{info.filename} is packed by a method other than Deflate")
            if info.file_size > most_bytes:
                raise ValueError(f"{info.filename} is over {most_bytes // 2**20} MB")
            return True
    return False


def _check_room(backup: Path, folder: Path, needed_bytes: int) -> None:
    if needed_bytes > max(UNPACK_FLOOR_BYTES, backup.stat().st_size * MAX_UNPACK_RATIO):
        raise ValueError(f"it unpacks to over {MAX_UNPACK_RATIO} times its size")
    if needed_bytes > shutil.disk_usage(folder).free:
        raise LibraryError(
            f"{backup}: needs {needed_bytes / 2**20:,.0f} MB in {folder.parent}, so nothing was "
            "restored. Free some disk space, or choose another place with --library."
        )


def _check_library(backup: Path, folder: Path) -> None:
    path, fresh = folder / archive.LIBRARY, folder / "fresh.sqlite"
    Database(fresh).close()
    with closing(sqlite3.connect(path)) as db, closing(sqlite3.connect(fresh)) as ours:
        version, newest = (c.execute("PRAGMA user_version").fetchone()[0] for c in (db, ours))
        if version > newest:
            raise _newer(backup)
        if not version or db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise ValueError("its library is damaged")
        # Triggers and views are code, which would run on this machine.
        code = "SELECT sql FROM sqlite_master WHERE type IN ('trigger', 'view')"
        if not set(db.execute(code)) <= set(ours.execute(code)):
            raise ValueError("its library holds triggers that backpost did not write")
        # A kept replay's path is made from its hash.
        hashes = db.execute("SELECT sha256 FROM copies UNION SELECT sha256 FROM receipts")
        # A cursor left half read keeps the file open, and Windows could not then delete it.
        if not all(re.fullmatch(_HASH, str(sha256)) for (sha256,) in hashes.fetchall()):
            raise ValueError("its library holds a file hash that is none")
