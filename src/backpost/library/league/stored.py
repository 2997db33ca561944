"""Leagues that live in the library, as a log that is only ever added to.

An entry is a league's whole setup, a ruling, or the undoing of one. Each is written in a league
file's keys, so one reader checks both, and that file's version covers both.
"""

import sqlite3
import tomllib
from dataclasses import dataclass, replace
from typing import Any, Literal

import tomli_w

from backpost.library.db.database import insert, note_change, now
from backpost.library.errors import NotFoundError
from backpost.library.labels import label
from backpost.library.league.league_file import VERSION, as_values, league_values, read_document
from backpost.library.league.rules import League, with_rulings
from backpost.library.league.rulings import AnyRuling, Undoing
from backpost.library.league.toml_file import Document
from backpost.library.store import Library
from backpost.text import storable

_LATEST_SETUP = (
    "SELECT body FROM league_entries WHERE tag = ? AND kind = 'setup' "
    "ORDER BY revision DESC LIMIT 1"
)


def stored_tags(library: Library) -> list[str]:
    """Return the tags of the leagues that a library holds, in alphabetical order.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "Spring")
        ...     stored_tags(library)
        ['spring']
    """
    with library.database.reading() as db:
        return [row[0] for row in db.execute("SELECT DISTINCT tag FROM league_entries ORDER BY 1")]


def tag_called(library: Library, name: str | None) -> str | None:
    """Return the tag of the stored league that has this tag or name, or None."""
    wanted, tags = label(name), stored_tags(library)
    if not wanted or wanted in tags:
        return wanted
    with library.database.reading() as db:
        # A name that matches carry is another league's tag.
        if db.execute("SELECT 1 FROM matches WHERE league = ?", (wanted,)).fetchone():
            return None
        setups = {tag: db.execute(_LATEST_SETUP, (tag,)).fetchone()[0] for tag in tags}
    names = {label(tomllib.loads(setup).get("name")): tag for tag, setup in setups.items()}
    return names.get(wanted)


def require_tag(library: Library, name: str) -> str:
    """Return the tag of the stored league that has this tag or name."""
    if tag := tag_called(library, name):
        return tag
    held = ", ".join(stored_tags(library))
    raise NotFoundError(
        f"{name}: the library holds no such league{f'. It holds {held}' if held else ''}. "
        "Make one with `backpost league create` or `backpost league load FILE`."
    )


def stored_league(library: Library, tag: str) -> League:
    """Return a league that the library holds, with its rulings and its `revision`.

    Raises:
        NotFoundError: No league has this tag or name.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "spring", {"best_of": 5})
        ...     stored_league(library, "Spring").best_of
        5
    """
    tag = require_tag(library, tag)
    with library.database.reading() as db:
        return Log(db, tag).league()


@dataclass(frozen=True)
class Log:
    """One league's entries, within a transaction. New ones are stamped with `by` and the time."""

    db: sqlite3.Connection
    tag: str
    by: str | None = None
    from_file: bool = False

    @property
    def revision(self) -> int:
        """The number of entries, which is 0 for a league that does not exist."""
        return self._greatest("revision")

    def league(self) -> League:
        values = tomllib.loads(self.db.execute(_LATEST_SETUP, (self.tag,)).fetchone()[0])
        written: dict[int, dict[str, Any]] = {}
        for kind, number, body in self.db.execute(
            "SELECT kind, ruling, body FROM league_entries WHERE tag = ? AND kind != 'setup' "
            "ORDER BY revision",
            (self.tag,),
        ):
            entry = tomllib.loads(body)
            values["version"] = max(values["version"], entry.pop("version"))
            if kind == "undo":
                written[number]["undone"] = entry["undone"]
            else:
                written[number] = entry
        numbers = {}
        for number, entry in written.items():
            table = entry.pop("table")
            numbers[table, len(values.setdefault(table, []))] = number
            values[table].append(entry)
        league, rulings, _, _ = read_document(Document(f"League {self.tag}", values))
        numbered = [
            replace(rulings[place], number=number, origin=f"{league.source}, ruling {number}")
            for place, number in numbers.items()
        ]
        return replace(with_rulings(league, numbered), revision=self.revision)

    def made_by_files(self, kind: Literal["ruling", "undo"]) -> set[int]:
        """Return the numbers of the rulings that loading a file made, or undid."""
        query = "SELECT ruling FROM league_entries WHERE tag = ? AND kind = ? AND from_file"
        return {row[0] for row in self.db.execute(query, (self.tag, kind))}

    def add_setup(self, league: League) -> None:
        self._add("setup", None, league_values(with_rulings(league, ())))

    def add_ruling(self, ruling: AnyRuling) -> int:
        """Store a ruling, and return its number."""
        number = self._greatest("ruling") + 1
        stamp = {} if ruling.at else {"by": ruling.by or self.by, "at": now()}
        values = as_values(as_values(replace(ruling, undone=None)) | stamp)
        self._add("ruling", number, {"table": ruling.table, **values})
        if ruling.undone:
            self.add_undo(number, ruling.undone)
        return number

    def add_undo(self, number: int, undoing: Undoing) -> None:
        if not undoing.at:
            undoing = replace(undoing, by=undoing.by or self.by, at=now())
        self._add("undo", number, {"undone": as_values(undoing)})

    def _greatest(self, column: str) -> int:
        query = f"SELECT max({column}) FROM league_entries WHERE tag = ?"
        return int(self.db.execute(query, (self.tag,)).fetchone()[0] or 0)

    def _add(self, kind: str, ruling: int | None, values: dict[str, Any]) -> None:
        row = {
            "tag": self.tag,
            "revision": self.revision + 1,
            "kind": kind,
            "ruling": ruling,
            "body": tomli_w.dumps({"version": VERSION, **values}),
            "from_file": self.from_file,
            "made_by": self.by and storable(self.by),
            "made_at": now(),
        }
        insert(self.db, "league_entries", row)
        note_change(self.db)
