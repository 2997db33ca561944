"""One run of an import. Workers analyse; this process only stores, a file to a transaction."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from backpost.errors import BackpostError
from backpost.library.db.database import Database, insert, now, update
from backpost.library.db.kept_replays import Shelf, read_if_unchanged
from backpost.library.importing.filing import Labels, apply_labels, file_copy, natural_id
from backpost.library.importing.intake import Intake, take_in
from backpost.library.results import ImportSummary, Outcome, Progress
from backpost.sources.replay_file import ReplayFile
from backpost.text import storable
from backpost.workers.files import run_files

_COPY = "SELECT copies.*, id FROM copies JOIN matches ON matches.number = match WHERE sha256 = ?"


@dataclass
class Importer:
    database: Database
    shelf: Shelf
    expected: Callable[[], int | None]
    progress: Callable[[Progress], None] | None = None
    labels: Labels = field(default_factory=Labels)
    keep: bool = False
    restore: bool = False
    outcomes: list[Outcome] = field(default_factory=list)

    def run(self, files: Iterable[ReplayFile], jobs: int, scheduler: str | None) -> ImportSummary:
        results = run_files(take_in, self._needing_analysis(files), jobs=jobs, scheduler=scheduler)
        # Closing stops the workers at once, rather than when an error's traceback is let go.
        with closing(results):
            for file, result in results:
                if isinstance(result, BackpostError):
                    self._fail(file, str(result), _hash_of(file))
                else:
                    self._store(file, result)
        return ImportSummary(tuple(self.outcomes))

    def forget_failures(self, origins: Iterable[str]) -> None:
        """Drop the failures on record for these places, which have since been read."""
        for origin in origins:
            with self.database.writing() as db:
                _forget_failure(db, origin)

    def _needing_analysis(self, files: Iterable[ReplayFile]) -> Iterator[ReplayFile]:
        """Yield the files that a worker must analyse, and deal with the others here."""
        for file in files:
            if file.problem:
                self._fail(file, file.problem)
            elif sha256 := self._known_hash(file):
                self._record(file, sha256, partial(_as_known, file, sha256))
            else:
                yield file

    def _known_hash(self, file: ReplayFile) -> str | None:
        """Its hash, if analysing it again could add nothing."""
        try:
            size = os.stat(file.name).st_size if file.data is None else len(file.data)  # noqa: PTH116
        except (OSError, ValueError):
            return None
        with self.database.reading() as db:
            # Most new files differ in size from every stored one, and need not be read here.
            if not db.execute("SELECT 1 FROM copies WHERE size = ?", (size,)).fetchone():
                return None
            copy = db.execute(_COPY, (_hash_of(file),)).fetchone()
            if not copy or not copy["complete"] or copy["analysis_version"] < self._version:
                return None
            if file.sidecar is not None:
                key = copy["number"], hashlib.sha256(file.sidecar).hexdigest()
                checked = "SELECT 1 FROM signatures WHERE copy = ? AND sidecar_sha256 = ?"
                if not db.execute(checked, key).fetchone():
                    return None
            return str(copy["sha256"])

    @cached_property
    def _version(self) -> int:
        from backpost.report.results import ANALYSIS_VERSION

        return ANALYSIS_VERSION

    def _store(self, file: ReplayFile, intake: Intake) -> None:
        if removed_id := self._removed_as(intake):
            message = "Its match was removed earlier. `backpost import --restore` brings it back."
            self._report(Outcome(file.name, "removed", removed_id, intake.sha256, message))
            return
        store = partial(file_copy, file=file, intake=intake, broke_signature=_broke_trust(intake))
        try:
            self._record(file, intake.sha256, store)
        except OverflowError:
            reason = f"{file.name}: holds a number too large for any real match. It was edited."
            self._fail(file, reason, intake.sha256)

    def _removed_as(self, intake: Intake) -> str | None:
        with self.database.reading() as db:
            row = db.execute(
                "SELECT id FROM removed WHERE mark IN (?, ?)",
                (intake.sha256, natural_id(intake.story)),
            ).fetchone()
        if row and self.restore:
            with self.database.writing() as db:
                db.execute("DELETE FROM removed WHERE id = ?", (row["id"],))
            return None
        return row["id"] if row else None

    def _record(
        self, file: ReplayFile, sha256: str, store: Callable[[sqlite3.Connection], Outcome]
    ) -> None:
        # The bytes go first: a crash may leave a file with no row, but never a row with no file.
        kept = self._shelve(file, sha256)
        with self.database.writing() as db:
            outcome = store(db)
            if copy := db.execute(_COPY, (sha256,)).fetchone():
                _note_place(db, copy, file.path, kept)
                _forget_failure(db, file.origin, sha256)
                if clash := apply_labels(db, copy["match"], self.labels):
                    message = " ".join(filter(None, [outcome.message, clash]))
                    outcome = replace(outcome, message=message)
        self._report(outcome)

    def _shelve(self, file: ReplayFile, sha256: str) -> bool:
        if file.path and not self.keep:
            return False
        try:
            data = file.read()
        except BackpostError:
            return False
        if file.data is None and hashlib.sha256(data).hexdigest() != sha256:
            return False  # it has changed since a worker read it
        self.shelf.put(sha256, data)
        return True

    def _fail(self, file: ReplayFile, reason: str, sha256: str | None = None) -> None:
        if file.origin:
            row = {"name": storable(file.name), "sha256": sha256, "reason": storable(reason)}
            with self.database.writing() as db:
                same = "SELECT 1 FROM failures WHERE source = ? AND sha256 IS ? AND reason = ?"
                if not db.execute(same, (_key(file.origin), sha256, row["reason"])).fetchone():
                    row |= {"league": self.labels.league, "week": self.labels.week}
                    stamped = row | {"source": _key(file.origin), "failed_at": now()}
                    insert(db, "failures", stamped, clash="OR REPLACE")
        self._report(Outcome(file.name, "failed", message=reason))

    def _report(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        if self.progress:
            self.progress(Progress(len(self.outcomes), self.expected(), outcome))


def _as_known(file: ReplayFile, sha256: str, db: sqlite3.Connection) -> Outcome:
    copy = db.execute(_COPY, (sha256,)).fetchone()
    return Outcome(file.name, "known" if copy else "removed", copy and copy["id"], sha256)


def _note_place(db: sqlite3.Connection, copy: sqlite3.Row, path: str | None, kept: bool) -> None:
    if kept and not copy["kept"]:
        update(db, "copies", copy["number"], {"kept": True})
    if not path or copy["path"] == os.fsencode(path):
        return
    # A second place may be a download that is about to be deleted.
    earlier = copy["path"] and Path(os.fsdecode(copy["path"]))
    if kept or not earlier or read_if_unchanged(earlier, copy["sha256"]) is None:
        update(db, "copies", copy["number"], {"path": os.fsencode(path)})


def _forget_failure(db: sqlite3.Connection, origin: str | None, sha256: str | None = None) -> None:
    db.execute("DELETE FROM failures WHERE source = ? OR sha256 = ?", (_key(origin), sha256))


def _key(origin: str | None) -> bytes | None:
    return origin.encode(errors="backslashreplace") if origin else None


def _hash_of(file: ReplayFile) -> str | None:
    with suppress(BackpostError):
        return hashlib.sha256(file.read()).hexdigest()
    return None


def _broke_trust(intake: Intake) -> bool:
    """Only a trusted key's word counts against a file: anyone can put a sidecar beside one."""
    check = intake.signature
    if not check or check.status != "modified" or check.only_renamed or not check.signer:
        return False
    from backpost.signing import load_trust_list

    return load_trust_list().get(check.signer) is not None
