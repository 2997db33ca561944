"""Backups that were damaged, or changed inside a sound zip, restored over a library in use."""

import json
import os
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from unittest import mock

from backpost import BackpostError, signing
from backpost.library import Library, Upload
from backpost.library.backup import archive
from backpost.library.backup.restoring import restore_backup
from backpost.library.backup.saving import write_backup
from backpost.library.league.remembered import remember_league
from backpost.library.receipts import known_chains, open_chain, sign_received
from backpost.signing.keys import has_key
from tools.fuzz.choices import EDIT_COUNTS, INTEGERS, REALS, TEXTS, Choices
from tools.fuzz.edits import edited_bytes, members_of, zipped
from tools.fuzz.season import (
    SETUP,
    TAG,
    league_from,
    look_at,
    no_refusal,
    owls_series,
    season_bytes,
)

Members = dict[str, bytes]

_NAMES = (
    *("../up", "../../up", "leagues/../../../up", "keys/signing-key.pub", "ratings.json"),
    *("chains/1-a", "leagues/0001-.a"),
)
_CELLS = (*INTEGERS, *REALS, *TEXTS, None, b"", b"\xff", "../up", "[]", "{}", "0" * 64)
_JSON_VALUES: tuple[object, ...] = (
    *(*INTEGERS, 2**64, 0.5, None, True, [], {}, [{}]),
    *(*TEXTS, "../up", "0001-a"),
)
_CHANGES_OF_SCHEMA = (
    "DROP TABLE {table}",
    "ALTER TABLE {table} RENAME TO renamed",
    "ALTER TABLE {table} RENAME COLUMN {column} TO renamed",
    "ALTER TABLE {table} ADD COLUMN added NOT NULL DEFAULT 0 CHECK (added = 0)",
    "CREATE UNIQUE INDEX added ON {table} ({column})",
    "CREATE TRIGGER added AFTER UPDATE ON {table} BEGIN DELETE FROM matches; END",
    "PRAGMA user_version = {number}",
    "PRAGMA application_id = {number}",
)
_CHANGES_OF_ROWS = (*["UPDATE {table} SET {column} = :value"] * 4, "DELETE FROM {table}")
_DIRECTORY_ENTRY = b"PK\x01\x02"


@contextmanager
def _new_home() -> Iterator[Path]:
    """Give the user a new folder, and check afterwards that nothing was written beside it."""
    with tempfile.TemporaryDirectory(dir=".") as outer:
        home = Path(outer, "home").resolve()
        home.mkdir()
        try:
            with mock.patch.dict(os.environ, BACKPOST_HOME=str(home)):
                yield home
        finally:
            assert list(home.parent.iterdir()) == [home]


@cache
def sound_backup() -> bytes:
    """A backup with a replay, its signature and chain, a league file, and a private key."""
    with _new_home() as home, Library(home / "library.sqlite") as library:
        key = signing.generate_key("Admin")
        imported = library.import_files([Upload("1.replay", owls_series()[0])], league=TAG, week=1)
        sign_received(library, imported.outcomes, TAG, open_chain(library, TAG, key)[0], key)
        league_from(SETUP.encode(), home)
        remember_league(library, home / "league.toml")
        write_backup(library, home / "backup.zip", private_key=True)
        return (home / "backup.zip").read_bytes()


def _edit_member(members: Members, choices: Choices) -> None:
    name = choices.pick(list(members))
    match choices.below(6):
        case 0:
            del members[name]
        case 1:
            members[choices.pick((*_NAMES, *members))] = members[name]
        case _:
            members[name] = edited_bytes(members[name], choices)


def _edit_manifest(members: Members, choices: Choices) -> None:
    manifest = json.loads(members[archive.MANIFEST])
    part = choices.pick((manifest, manifest["league_files"], *manifest["chains"] * 2))
    key = choices.pick(list(part))
    if part is manifest["league_files"] and choices.one_in(2):
        part[choices.pick(TEXTS)] = part[key]
    elif choices.one_in(6):
        manifest["chains"] *= 2
    else:
        part[key] = choices.pick(_JSON_VALUES)
    members[archive.MANIFEST] = json.dumps(manifest).encode()


def _edit_database(statements: Sequence[str], members: Members, choices: Choices) -> None:
    path = Path("edited.sqlite")
    path.write_bytes(members[archive.LIBRARY])
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA synchronous = OFF")
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        (table,) = choices.pick(tables)
        column = choices.pick(db.execute(f"PRAGMA table_info({table})").fetchall())[1]
        names = {"table": table, "column": column, "number": choices.below(9) - 1}
        db.execute(choices.pick(statements).format(**names), {"value": choices.pick(_CELLS)})
    members[archive.LIBRARY] = path.read_bytes()


_EDITS: tuple[Callable[[Members, Choices], None], ...] = (
    _edit_member,
    _edit_member,
    _edit_manifest,
    partial(_edit_database, _CHANGES_OF_SCHEMA),
    partial(_edit_database, _CHANGES_OF_ROWS),
)


def _damaged_zip(choices: Choices) -> bytes:
    """Change one byte of the zip itself, often in the directory, which no checksum covers."""
    data = bytearray(sound_backup())
    start = choices.pick((0, data.index(_DIRECTORY_ENTRY)))
    data[start + choices.below(len(data) - start)] = choices.below(256)
    return bytes(data)


def _edited_zip(choices: Choices) -> bytes:
    members = members_of(sound_backup())
    for _ in range(choices.pick(EDIT_COUNTS)):
        # An edit that cannot be written, or that an earlier one has made impossible.
        with suppress(sqlite3.Error, ValueError, LookupError, TypeError):
            choices.pick(_EDITS)(members, choices)
    return zipped(members, zipfile.ZIP_STORED)


def _files_in(folder: Path) -> dict[Path, bytes]:
    """Return what each file holds. The empty file that signing locks is left out."""
    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return {path: data for path, data in files.items() if data}


def run(data: bytes) -> list[str]:
    """A restore that fails must change nothing, and one that works must keep the old library.

    If only the zip was damaged, a restore that works must also bring back every file.
    """
    choices = Choices(data)
    is_damage = choices.one_in(4)
    Path("backup.zip").write_bytes(_damaged_zip(choices) if is_damage else _edited_zip(choices))
    with _new_home() as home:
        (home / "library.sqlite").write_bytes(season_bytes())
        before = _files_in(home)
        try:
            restored = restore_backup("backup.zip", home / "library.sqlite", overwrite=True)
        except BackpostError as error:
            assert str(error).startswith("backup.zip: "), error
            assert str(home) not in str(error), error
            assert _files_in(home) == before
            raise
        assert season_bytes() in map(Path.read_bytes, restored.set_aside)
        assert restored.restored_private_key == has_key()
        with no_refusal(), Library(restored.library) as library:
            known_chains(library)
            signing.load_trust_list()
            if is_damage:
                held = set(_files_in(home).values())
                for name, content in members_of(sound_backup()).items():
                    assert content in held or name in (archive.MANIFEST, archive.LIBRARY), name
                assert len(look_at(library).series) == 1
    return ["whole"] if is_damage else []
