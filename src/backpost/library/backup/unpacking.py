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
from backpost.library.backup.archive import NUMBERED_NAME, Manifest, OnProgress
from backpost.library.db import schema
from backpost.library.db.database import Database
from backpost.library.db.kept_replays import read_if_unchanged
from backpost.library.errors import LibraryError
from backpost.signing import SigningError, read_public_key
from backpost.signing.chain_entry import MAX_CHAIN_BYTES
from backpost.signing.documents import MAX_DOCUMENT_BYTES
from backpost.sources.zips import MAX_UNPACK_RATIO, UNPACK_FLOOR_BYTES

_HASH = "[0-9a-f]{64}"
_LONGEST_CAUSE = 200  # in characters, since zipfile quotes whatever it takes for a name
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
_OWNER_AND_VERSION = "SELECT * FROM pragma_application_id, pragma_user_version"
# Triggers and views are code, which would run on this machine.
_CODE = "SELECT sql FROM sqlite_master WHERE type IN ('trigger', 'view')"
_COLUMNS = (
    "SELECT tables.name, columns.name FROM sqlite_master AS tables, "
    "pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'"
)


def unpack_backup(backup: Path, folder: Path, progress: OnProgress | None) -> Manifest:
    """Unpack and check a backup, upgrade its library, and return its manifest."""
    try:
        with zipfile.ZipFile(backup) as zipped:
            _check_directory(zipped, backup.stat().st_size)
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
        _check_keys(folder)
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0][:_LONGEST_CAUSE]
        raise LibraryError(
            f"{backup}: is no whole backup ({cause}), so nothing was restored. "
            "Copy it again, or use another that `backpost backup` wrote."
        ) from error
    return manifest


def _check_directory(zipped: zipfile.ZipFile, size_bytes: int) -> None:
    """No checksum covers a zip's directory, and a member whose name was damaged would be lost."""
    for info in zipped.infolist():
        if not 0 <= info.header_offset < size_bytes:
            raise ValueError("its directory is damaged")
        zipped.open(info).close()  # this compares the name with the member's own copy of it


def _read_manifest(backup: Path, zipped: zipfile.ZipFile) -> Manifest:
    for name in (archive.MANIFEST, archive.LIBRARY):
        if name not in zipped.namelist() or not _is_wanted(zipped.getinfo(name)):
            raise ValueError(f"it has no {name}")
    with zipped.open(archive.MANIFEST) as file:
        text = file.read(MAX_DOCUMENT_BYTES)
    match json.loads(text):
        case {"format": archive.FORMAT, "version": archive.VERSION}:
            return Manifest.model_validate_json(text)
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
    """Check that the library is one of backpost's, and upgrade it."""
    path, fresh = folder / archive.LIBRARY, folder / "fresh.sqlite"
    Database(fresh).close()
    with closing(sqlite3.connect(path)) as db, closing(sqlite3.connect(fresh)) as ours:
        owner, version = db.execute(_OWNER_AND_VERSION).fetchone()
        if owner == schema.APPLICATION_ID and version > len(schema.STEPS):
            raise _newer(backup)
        is_ours = owner == schema.APPLICATION_ID and version > 0
        if not is_ours or db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise ValueError("its library is damaged")
        if not set(db.execute(_CODE)) <= set(ours.execute(_CODE)):
            raise ValueError("its library holds triggers or views that backpost did not write")
        try:
            Database(path).close()
        except LibraryError as error:
            raise ValueError(f"its library cannot be upgraded: {error.__cause__}") from error
        if missing := set(ours.execute(_COLUMNS)) - set(db.execute(_COLUMNS)):
            raise ValueError(f"its library lacks the column {'.'.join(min(missing))}")
        # A kept replay's path is made from its hash.
        hashes = db.execute("SELECT sha256 FROM copies UNION SELECT sha256 FROM receipts")
        # A cursor left half read keeps the file open, and Windows could not then delete it.
        if not all(re.fullmatch(_HASH, str(sha256)) for (sha256,) in hashes.fetchall()):
            raise ValueError("its library holds a file hash that is not a SHA-256")


def _check_keys(folder: Path) -> None:
    for path in (*folder.glob(f"{archive.TRUSTED}/*"), *folder.glob(f"{archive.KEYS}/*.pub")):
        try:
            read_public_key(path)
        except SigningError as error:
            raise ValueError(f"{path.parent.name}/{path.name} is not a public key") from error
