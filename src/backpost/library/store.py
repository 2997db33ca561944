"""`Library`: the matches that a user has imported.

Methods import the code that analyses files when they need it, because it loads NumPy.
"""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from backpost.disk import LIBRARY_NAME, PathLike, data_folder
from backpost.library.db import browsing, editing, listing
from backpost.library.db.database import Database, note_change, setting
from backpost.library.db.kept_replays import KeptReplays
from backpost.library.db.reports import DamagedReportError, stored_report
from backpost.library.errors import LibraryError, NotFoundError
from backpost.library.labels import label, tag_labels, week_label
from backpost.library.results import (
    EVERY_MATCH,
    Facets,
    ImportFailure,
    ImportSummary,
    MatchCopy,
    MatchEntry,
    MatchFilter,
    MatchPage,
    Progress,
)
from backpost.sources.replay_file import Upload as Upload
from backpost.sources.walker import PathOrUpload, Replays

OnProgress = Callable[[Progress], None]


def library_file(path: PathLike | None) -> Path:
    """Return the file that a path stands for: itself, the library in a folder, or the default."""
    place = (data_folder() / LIBRARY_NAME if path is None else Path(path).expanduser()).absolute()
    return place / LIBRARY_NAME if os.path.isdir(place) else place  # noqa: PTH112


class Library:
    """The matches that a user has imported, kept in one SQLite file.

    Any thread may use one object, beside other processes. Wherever a match is asked for, its id,
    its GUID, a file's name or a file's hash will do. A match that is not there raises
    NotFoundError, and a name that fits several raises AmbiguousError; both are LibraryErrors.
    The attributes `database` and `kept_replays` are internal.

    Args:
        path: The file, or a folder to keep it in. By default it is the command line's library.
        create: If False, a missing library raises NotFoundError instead of being made.

    Example:
        >>> with Library() as library:
        ...     _ = library.import_files("match.replay")
        ...     library.count()
        1
    """

    def __init__(self, path: PathLike | None = None, *, create: bool = True) -> None:
        self.path = library_file(path)
        try:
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
        self.kept_replays = KeptReplays(self.path)

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the database. A `with` block does this when it ends."""
        self.database.close()

    @property
    def revision(self) -> int:
        """A number for cache keys. It rises when matches, tags, players or dismissals change."""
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
        """Import replays, and return what became of each file.

        Each file is stored as soon as it is done, so the call can be stopped and repeated. A bad
        file is an outcome in the summary, never an exception.

        Args:
            files: Replays, folders, zips, wildcards and `Upload`s. An iterator is read as needed.
            league: The league for matches that have none yet.
            week: The week for matches that have none yet.
            tags: Tags to add to every match.
            keep: Copy loose files into the library, as those from zips and uploads always are.
            restore: Let matches that were removed in again.
            jobs: The number of worker processes, or None for as many as are worth starting.
            scheduler: The address of a Dask scheduler whose workers should do the analysis.
            progress: Called in this thread after each file.

        Example:
            >>> with Library() as library:
            ...     library.import_files("*.replay", league="spring", week=3).count("added")
            1
        """
        from backpost.library.importing.filing import Labels
        from backpost.library.importing.run import Importer
        from backpost.workers.pool import job_count

        replays = Replays(files)
        labels = Labels(label(league), week_label(week), tag_labels(tags))
        importer = Importer(
            self.database,
            self.kept_replays,
            lambda: replays.expected,
            progress,
            labels,
            keep,
            restore,
        )
        summary = importer.run(replays, job_count(jobs, replays.count), scheduler)
        importer.forget_failures(replays.opened_zips)
        return summary

    def import_bytes(
        self, data: bytes, name: str, *, sidecar: bytes | None = None, **options: Any
    ) -> ImportSummary:
        """Import a replay or a zip from memory. `options` are those of `import_files`.

        Example:
            >>> with Library() as library:
            ...     library.import_bytes(SAMPLE_REPLAY.read_bytes(), "a.replay").count("added")
            1
        """
        return self.import_files(Upload(name, data, sidecar), **options)

    def refresh(
        self,
        where: MatchFilter = EVERY_MATCH,
        *,
        jobs: int | None = 1,
        scheduler: str | None = None,
        progress: OnProgress | None = None,
    ) -> ImportSummary:
        """Analyse again each file whose report is from an older backpost, header-only or damaged.

        `where` limits it to some matches. The other arguments are those of `import_files`.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     library.refresh().outcomes
            ()
        """
        from backpost.library.refreshing import refresh

        return refresh(self.database, self.kept_replays, where, jobs, scheduler, progress)

    def count(self, where: MatchFilter = EVERY_MATCH) -> int:
        """Return the number of matches that fit `where`.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     library.count(), library.count(MatchFilter(league="spring"))
            (1, 0)
        """
        with self.database.reading() as db:
            return browsing.count(db, where)

    def matches(
        self, where: MatchFilter = EVERY_MATCH, *, limit: int = 50, offset: int = 0
    ) -> MatchPage:
        """Return up to `limit` matches that fit `where`, the latest first, skipping `offset`.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     library.matches(limit=10).total
            1
        """
        with self.database.reading() as db:
            return browsing.page(db, where, limit, offset)

    def iter_matches(self, where: MatchFilter = EVERY_MATCH) -> Iterator[MatchEntry]:
        """Yield every match that fits `where`, the earliest first.

        Memory stays flat, and changes made during the iteration are not seen.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     [match.mode for match in library.iter_matches()]
            ['Soccar']
        """
        with self.database.reading() as db:
            yield from browsing.entries_in_order(db, where)

    def iter_reports(
        self, where: MatchFilter = EVERY_MATCH
    ) -> Iterator[tuple[MatchEntry, dict[str, Any]]]:
        """Yield the same matches as `iter_matches`, each with its stored report.

        A match whose report is damaged is left out, with a Python warning that names it.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     [report["complete"] for match, report in library.iter_reports()]
            [True]
        """
        with self.database.reading() as db:
            for entry in browsing.entries_in_order(db, where):
                try:
                    yield entry, stored_report(db, entry.id)
                except DamagedReportError as error:
                    warnings.warn(str(error), stacklevel=2)

    def match(self, match: str) -> MatchEntry:
        """Return one match's entry: its id, teams, result and labels.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     library.match("match.replay").mode
            'Soccar'
        """
        with self.database.reading() as db:
            return listing.entries(db, [listing.resolve(db, match)])[0]

    def report(self, match: str) -> dict[str, Any]:
        """Return a match's report, as `Report.to_dict` gave it at import or the last refresh.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     library.report("match.replay")["match"]["mode"]
            'Soccar'
        """
        with self.database.reading() as db:
            return stored_report(db, listing.id_of(db, listing.resolve(db, match)))

    def replay_bytes(self, match: str) -> bytes:
        """Return the file that counts for a match.

        Raises NotFoundError if the library kept no copy, and the file was moved or changed.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     library.replay_bytes("match.replay") == SAMPLE_REPLAY.read_bytes()
            True
        """
        with self.database.reading() as db:
            copy = browsing.counting_copy(db, listing.resolve(db, match))
        return self.kept_replays.read(copy)

    def copies(self, match: str) -> tuple[MatchCopy, ...]:
        """Return every file that holds this match, in order of receipt. Just one of them counts.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     [(copy.file, copy.counts) for copy in library.copies("match.replay")]
            [('match.replay', True)]
        """
        with self.database.reading() as db:
            return browsing.copies(db, listing.resolve(db, match))

    def failures(self) -> tuple[ImportFailure, ...]:
        """Return the files that failed to import. Each stays until its place imports well.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_bytes(b"not a replay", "bad.replay")
            ...     [failure.file for failure in library.failures()]
            ['bad.replay']
        """
        with self.database.reading() as db:
            return browsing.failures(db)

    def forget_failures(self) -> int:
        """Empty the list of failures, and return how many it held.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_bytes(b"not a replay", "bad.replay")
            ...     library.forget_failures()
            1
        """
        with self.database.writing() as db:
            note_change(db)
            return db.execute("DELETE FROM failures").rowcount

    def facets(self) -> Facets:
        """Return the leagues, weeks, tags, modes and team sizes that matches have.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     library.facets().modes
            ('Soccar',)
        """
        with self.database.reading() as db:
            return browsing.facets(db)

    def tag(
        self,
        matches: str | Iterable[str],
        *,
        league: str | None = None,
        week: str | int | None = None,
        add: Iterable[str] = (),
        remove: Iterable[str] = (),
    ) -> int:
        """Change the labels of some matches, and return how many matches were named.

        Args:
            matches: One match or several.
            league: Their new league. An empty one clears it, and None leaves it as it is.
            week: Their new week, likewise.
            add: Tags to add.
            remove: Tags to take away.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     library.tag("match.replay", league="spring", add=["final"])
            1
        """
        changes = {"league": label(league)} if league is not None else {}
        changes |= {"week": week_label(week)} if week is not None else {}
        with self.database.writing() as db:
            numbers = editing.numbers_of(db, matches)
            editing.relabel(db, numbers, changes, tag_labels(add), tag_labels(remove))
        return len(numbers)

    def remove(self, matches: str | Iterable[str]) -> int:
        """Take matches out, keep later imports from bringing them back, and return how many.

        The library's own copies are deleted, unless a chain lists them. The user's never are.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     library.remove("match.replay"), library.count()
            (1, 0)
        """
        with self.database.writing() as db:
            numbers = editing.numbers_of(db, matches)
            unneeded = editing.remove(db, numbers)
        for sha256 in unneeded:
            self.kept_replays.discard(sha256)
        return len(numbers)

    def choose(self, file: str) -> MatchEntry:
        """Make a file, given by name or hash, the copy that counts, and return its match.

        It counts even if other copies contradict it.

        Example:
            >>> with Library() as library:
            ...     _ = library.import_files("match.replay")
            ...     library.choose("match.replay").file
            'match.replay'
        """
        from backpost.library.importing.filing import choose_copy

        with self.database.writing() as db:
            return listing.entries(db, [choose_copy(db, listing.resolve_copy(db, file))])[0]

    def split(self, file: str) -> MatchEntry:
        """Make a file, given by name or hash, a match of its own, and return that match.

        This is for a file that was taken for a copy, but holds another game. Raises LibraryError
        if it is the only file of its match.
        """
        from backpost.library.importing.filing import split_off

        with self.database.writing() as db:
            return listing.entries(db, [split_off(db, listing.resolve_copy(db, file))])[0]


def unused_label(library: Library, where: MatchFilter) -> str | None:
    """Return a warning if `where` names a league, week or tag that no match has."""
    with library.database.reading() as db:
        return listing.unused_label(db, where)
