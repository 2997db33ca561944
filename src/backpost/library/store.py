"""`Library`: the matches that a user has imported."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from backpost.disk import PathLike, data_folder
from backpost.library.db import listing
from backpost.library.db.database import Database, note_change, setting, update
from backpost.library.db.identities import IN_LIST, as_list
from backpost.library.db.kept_replays import Shelf
from backpost.library.db.rows import unpack
from backpost.library.errors import LibraryError, NotFoundError
from backpost.library.importing.filing import Labels, choose_copy, split_off
from backpost.library.importing.game_facts import Story
from backpost.library.importing.run import Importer
from backpost.library.labels import label, week_label
from backpost.library.results import (
    EVERY_MATCH,
    Copy,
    Facets,
    Failure,
    ImportSummary,
    MatchEntry,
    MatchFilter,
    MatchPage,
    Progress,
)
from backpost.sources.replay_file import ReplayFile
from backpost.sources.replay_file import Upload as Upload
from backpost.sources.walker import PathOrUpload, Replays
from backpost.workers.pool import job_count

OnProgress = Callable[[Progress], None]

_ENTRIES_AT_ONCE = 200
_COUNTED_COPY = "SELECT copies.* FROM matches JOIN copies ON copies.number = copy"


def default_path() -> Path:
    return data_folder() / "library.sqlite"


class Library:
    """One SQLite file, made if need be. Any thread may use one object, beside other processes.

    Wherever a match is asked for, its id, its GUID, a file's name or a file's hash will do.
    What goes wrong raises LibraryError, or its kinds NotFoundError and AmbiguousError.
    """

    def __init__(self, path: PathLike | None = None, *, create: bool = True) -> None:
        self.path = (default_path() if path is None else Path(path).expanduser()).absolute()
        try:
            if self.path.is_dir():
                self.path /= default_path().name
            if not create and not self.path.exists():
                raise NotFoundError(
                    f"{self.path}: there is no library here. Check the path, or start one with "
                    "`backpost import`."
                )
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LibraryError(
                f"{self.path}: cannot be made ({error.strerror}). Check the folder."
            ) from None
        self.database = Database(self.path)
        self.shelf = Shelf(self.path)

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @property
    def revision(self) -> int:
        """Rises with every change to matches, tags, players or dismissals: a key for caches."""
        with self.database.reading() as db:
            return int(setting(db, "revision"))

    def import_files(
        self,
        files: PathOrUpload | Iterable[PathOrUpload],
        *,
        league: str | None = None,
        week: str | int | None = None,
        tags: Iterable[str] = (),
        keep: bool = False,
        restore: bool = False,
        jobs: int | None = 1,
        scheduler: str | None = None,
        progress: OnProgress | None = None,
    ) -> ImportSummary:
        """Import replays, folders, zips and `Upload`s. An iterator is read only as needed.

        Each file is stored as it is done, so the call can be stopped and repeated. A bad file is
        an outcome, never an exception. `keep` copies loose files into the library, as those from
        zips and uploads always are. `restore` lets removed matches in again. `jobs=None` uses as
        many cores as are worth starting. `progress` is called in this thread after each file.
        """
        replays = Replays(files)
        labels = Labels(label(league), week_label(week), _labels(tags))
        importer = Importer(
            self.database, self.shelf, lambda: replays.expected, progress, labels, keep, restore
        )
        summary = importer.run(replays, job_count(jobs, replays.count), scheduler)
        importer.forget_failures(replays.opened_zips)
        return summary

    def import_bytes(
        self, data: bytes, name: str, *, sidecar: bytes | None = None, **options: Any
    ) -> ImportSummary:
        """Import a replay or a zip from memory. `options` are those of `import_files`."""
        return self.import_files(Upload(name, data, sidecar), **options)

    def refresh(
        self,
        where: MatchFilter = EVERY_MATCH,
        *,
        jobs: int | None = 1,
        scheduler: str | None = None,
        progress: OnProgress | None = None,
    ) -> ImportSummary:
        """Analyse again the files that are header-only, or were read by an older backpost."""
        from backpost.report.results import ANALYSIS_VERSION

        with self.database.reading() as db:
            condition, values = listing.conditions(db, where)
            copies = db.execute(
                "SELECT sha256, name, path FROM copies JOIN matches ON matches.number = match "
                f"WHERE (NOT copies.complete OR analysis_version < ?) AND {condition} "
                "ORDER BY copies.number",
                (ANALYSIS_VERSION, *values),
            ).fetchall()
        importer = Importer(self.database, self.shelf, lambda: len(copies), progress)
        return importer.run(map(self._stored_file, copies), job_count(jobs, len(copies)), scheduler)

    def _stored_file(self, copy: sqlite3.Row) -> ReplayFile:
        try:
            path = copy["path"] and os.fsdecode(copy["path"])
            return ReplayFile(copy["name"], self.shelf.read(copy), path=path)
        except NotFoundError as error:
            return ReplayFile(copy["name"], problem=str(error))

    def count(self, where: MatchFilter = EVERY_MATCH) -> int:
        with self.database.reading() as db:
            condition, values = listing.conditions(db, where)
            return int(
                db.execute(f"SELECT count(*) FROM matches WHERE {condition}", values).fetchone()[0]
            )

    def matches(
        self, where: MatchFilter = EVERY_MATCH, *, limit: int = 50, offset: int = 0
    ) -> MatchPage:
        """A page of matches, the latest first."""
        limit, offset = (max(0, min(n, listing.LARGEST_INTEGER)) for n in (limit, offset))
        with self.database.reading() as db:
            condition, values = listing.conditions(db, where)
            total = db.execute(f"SELECT count(*) FROM matches WHERE {condition}", values).fetchone()
            rows = db.execute(
                f"SELECT number FROM matches WHERE {condition} "
                "ORDER BY at DESC, id DESC LIMIT ? OFFSET ?",
                (*values, min(limit, total[0]), offset),
            )
            found = listing.entries(db, [row[0] for row in rows])
        return MatchPage(tuple(found), total[0], offset, limit)

    def iter_matches(self, where: MatchFilter = EVERY_MATCH) -> Iterator[MatchEntry]:
        """Every match, the earliest first, in flat memory and as of one moment."""
        with self.database.reading() as db:
            yield from _in_order(db, where)

    def iter_reports(
        self, where: MatchFilter = EVERY_MATCH
    ) -> Iterator[tuple[MatchEntry, dict[str, Any]]]:
        """As `iter_matches`, each with its stored report."""
        with self.database.reading() as db:
            for entry in _in_order(db, where):
                yield entry, _report(db, entry.id)

    def match(self, match: str) -> MatchEntry:
        with self.database.reading() as db:
            return listing.entries(db, [listing.resolve(db, match)])[0]

    def report(self, match: str) -> dict[str, Any]:
        """The stored report, as `Report.to_dict` gave it at import or at the last refresh."""
        with self.database.reading() as db:
            return _report(db, match)

    def replay_bytes(self, match: str) -> bytes:
        """The file that counts. NotFoundError if the user has since moved or changed it."""
        with self.database.reading() as db:
            number = listing.resolve(db, match)
            copy = db.execute(f"{_COUNTED_COPY} WHERE matches.number = ?", (number,)).fetchone()
        return self.shelf.read(copy)

    def copies(self, match: str) -> tuple[Copy, ...]:
        """Every file that holds this match, in order of receipt."""
        with self.database.reading() as db:
            rows = db.execute(
                "SELECT copies.*, copy FROM copies JOIN matches ON matches.number = match "
                "WHERE match = ? ORDER BY copies.number",
                (listing.resolve(db, match),),
            )
            return tuple(map(_copy, rows))

    def failures(self) -> tuple[Failure, ...]:
        """Files that could not be imported, until one imports from the same place."""
        with self.database.reading() as db:
            rows = db.execute(
                "SELECT name, reason, failed_at, league, week FROM failures ORDER BY name"
            )
            return tuple(Failure(*row) for row in rows)

    def forget_failures(self) -> int:
        with self.database.writing() as db:
            note_change(db)
            return db.execute("DELETE FROM failures").rowcount

    def facets(self) -> Facets:
        with self.database.reading() as db:

            def distinct(column: str, table: str = "matches") -> list[Any]:
                rows = db.execute(f"SELECT DISTINCT {column} FROM {table}")
                return sorted(row[0] for row in rows if row[0] is not None)

            return Facets(
                leagues=tuple(distinct("league")),
                weeks=tuple(sorted(distinct("week"), key=listing.week_order)),
                tags=tuple(distinct("tag", "tags")),
                modes=tuple(distinct("mode")),
                team_sizes=tuple(distinct("team_size")),
            )

    def tag(
        self,
        matches: str | Iterable[str],
        *,
        league: str | None = None,
        week: str | int | None = None,
        add: Iterable[str] = (),
        remove: Iterable[str] = (),
    ) -> int:
        """Set league and week (an empty one clears it) and add or remove tags. Gives the count."""
        changes = {"league": label(league)} if league is not None else {}
        changes |= {"week": week_label(week)} if week is not None else {}
        added, removed = _labels(add), as_list(_labels(remove))
        with self.database.writing() as db:
            numbers = _numbers(db, matches)
            for number in numbers:
                if changes:
                    update(db, "matches", number, changes)
                pairs = [(number, tag) for tag in added]
                db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", pairs)
                db.execute(f"DELETE FROM tags WHERE match = ? AND tag {IN_LIST}", (number, removed))
            note_change(db)
        return len(numbers)

    def remove(self, matches: str | Iterable[str]) -> int:
        """Take matches out, and keep later imports from bringing them back. Gives the count.

        The library's own copies are deleted; the user's files never are.
        """
        with self.database.writing() as db:
            numbers = _numbers(db, matches)
            wanted = (as_list(numbers),)
            marks = db.execute(
                "SELECT sha256, id FROM copies JOIN matches ON matches.number = match "
                f"WHERE match {IN_LIST}",
                wanted,
            ).fetchall()
            db.executemany("INSERT OR REPLACE INTO removed VALUES (?1, ?2), (?2, ?2)", marks)
            db.execute(f"DELETE FROM matches WHERE number {IN_LIST}", wanted)
            note_change(db)
        for sha256, _ in marks:
            self.shelf.discard(sha256)
        return len(numbers)

    def choose(self, file: str) -> MatchEntry:
        """Make this file, by name or hash, the copy that counts, whatever contradicts it."""
        with self.database.writing() as db:
            return listing.entries(db, [choose_copy(db, listing.resolve_copy(db, file))])[0]

    def split(self, file: str) -> MatchEntry:
        """Make this file, by name or hash, a match of its own: it was another game after all."""
        with self.database.writing() as db:
            return listing.entries(db, [split_off(db, listing.resolve_copy(db, file))])[0]


def _labels(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(label, [tags] if isinstance(tags, str) else tags)))


def _numbers(db: sqlite3.Connection, matches: str | Iterable[str]) -> list[int]:
    named = [matches] if isinstance(matches, str) else matches
    return list(dict.fromkeys(listing.resolve(db, match) for match in named))


def _in_order(db: sqlite3.Connection, where: MatchFilter) -> Iterator[MatchEntry]:
    condition, values = listing.conditions(db, where)
    rows = db.execute(f"SELECT number FROM matches WHERE {condition} ORDER BY at, id", values)
    try:
        while some := rows.fetchmany(_ENTRIES_AT_ONCE):
            yield from listing.entries(db, [row[0] for row in some])
    finally:
        rows.close()


def _report(db: sqlite3.Connection, match: str) -> dict[str, Any]:
    row = db.execute(
        "SELECT packed FROM matches JOIN reports USING (copy) WHERE number = ?",
        (listing.resolve(db, match),),
    ).fetchone()
    return unpack(row[0])


def _copy(row: sqlite3.Row) -> Copy:
    score = Story.from_json(row["story"]).score
    return Copy(
        sha256=row["sha256"],
        file=row["name"],
        received_at=row["received_at"],
        counts=row["number"] == row["copy"],
        complete=bool(row["complete"]),
        kept=bool(row["kept"]),
        score=(score[0], score[1]) if score else None,
        alarms=tuple(json.loads(row["alarms"] or "[]")),
        disagreement=row["disagreement"],
    )
