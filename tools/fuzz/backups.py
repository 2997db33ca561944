"""Backups that were changed inside a sound zip, restored over a library that holds work."""

import json
import os
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from unittest import mock

from backpost import BackpostError, signing
from backpost.library import Library, Upload
from backpost.library.backup import archive
from backpost.library.backup.restoring import restore_backup
from backpost.library.backup.saving import write_backup
from backpost.library.league.remembered import remember_league
from backpost.library.receipts import known_chains, open_chain, sign_received
from tools.fuzz.choices import EDIT_COUNTS, INTEGERS, REALS, TEXTS, Choices
from tools.fuzz.edits import edited_bytes, members_of, zipped
from tools.fuzz.season import SETUP, TAG, league_from, no_refusal, owls_series, season_bytes

Members = dict[str, bytes]

_NAMES = ("../up", "/root", "keys/signing-key.pub", "ratings.json", "chains/1-a", "leagues/0001-.a")
_CELLS = (*INTEGERS, *REALS, *TEXTS, None, b"", b"\xff", "../up", "[]", "{}", "0" * 64)
_JSON_VALUES = (*INTEGERS, 2**64, 0.5, *TEXTS, None, True, [], {}, [{}], "../up", "0001-a")
_CHANGES_OF_SCHEMA = (
    "DROP TABLE {table}",
    "DELETE FROM {table}",
    "ALTER TABLE {table} RENAME TO renamed",
    "ALTER TABLE {table} RENAME COLUMN {column} TO renamed",
    "ALTER TABLE {table} ADD COLUMN added NOT NULL DEFAULT 0 CHECK (added = 0)",
    "CREATE UNIQUE INDEX added ON {table} ({column})",
    "CREATE TRIGGER added AFTER UPDATE ON {table} BEGIN DELETE FROM matches; END",
    "PRAGMA user_version = {number}",
    "PRAGMA application_id = {number}",
)


@contextmanager
def _new_home() -> Iterator[Path]:
    with (
        tempfile.TemporaryDirectory(dir=".") as name,
        mock.patch.dict(os.environ, BACKPOST_HOME=str(Path(name).resolve())),
    ):
        yield Path(name).resolve()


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


def _edit_database(members: Members, choices: Choices) -> None:
    path = Path("edited.sqlite")
    path.write_bytes(members[archive.LIBRARY])
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA synchronous = OFF")
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        (table,) = choices.pick(tables)
        column = choices.pick(db.execute(f"PRAGMA table_info({table})").fetchall())[1]
        if choices.one_in(2):
            db.execute(f"UPDATE {table} SET {column} = ?", (choices.pick(_CELLS),))
        else:
            change = choices.pick(_CHANGES_OF_SCHEMA)
            db.execute(change.format(table=table, column=column, number=choices.below(9) - 1))
    members[archive.LIBRARY] = path.read_bytes()


_EDITS: tuple[Callable[[Members, Choices], None], ...] = (
    _edit_member,
    _edit_manifest,
    _edit_database,
)


def _files_in(folder: Path) -> dict[Path, bytes]:
    """Return what each file holds. The empty file that signing locks is left out."""
    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return {path: data for path, data in files.items() if data}


def run(data: bytes) -> None:
    """A restore that fails must change nothing, and one that works must keep the old library."""
    choices, members = Choices(data), members_of(sound_backup())
    for _ in range(choices.pick(EDIT_COUNTS)):
        # An edit that cannot be written, or that an earlier one has made impossible.
        with suppress(sqlite3.Error, ValueError, LookupError, TypeError):
            choices.pick(_EDITS)(members, choices)
    backup = zipped(members, zipfile.ZIP_STORED)
    Path("backup.zip").write_bytes(edited_bytes(backup, choices) if choices.one_in(8) else backup)
    with _new_home() as home:
        (home / "library.sqlite").write_bytes(season_bytes())
        before = _files_in(home)
        try:
            restored = restore_backup("backup.zip", home / "library.sqlite", overwrite=True)
        except BackpostError as error:
            assert str(error).startswith("backup.zip: "), error
            assert _files_in(home) == before
            raise
        assert season_bytes() in map(Path.read_bytes, restored.set_aside)
        with no_refusal(), Library(restored.library) as library:
            known_chains(library)
            signing.load_trust_list()
