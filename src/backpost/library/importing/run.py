"""One run of an import. Workers analyse the files, and this process stores each as it is done."""

import hashlib
import logging
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from backpost import signing
from backpost.errors import BackpostError
from backpost.library.db.database import Database, insert, now, update
from backpost.library.db.kept_replays import KeptReplays, read_if_unchanged
from backpost.library.db.reports import DamagedReportError
from backpost.library.importing.filing import Labels, apply_labels, natural_id, store_copy
from backpost.library.importing.intake import AnalysedFile, analyse_file
from backpost.library.results import ImportSummary, Outcome, Progress
from backpost.sources.replay_file import ReplayFile
from backpost.text import storable
from backpost.version import ANALYSIS_VERSION
from backpost.workers.files import run_files

_COPY = "SELECT copies.*, id FROM copies JOIN matches ON matches.number = match WHERE sha256 = ?"

_log = logging.getLogger(__name__)


@dataclass
class Importer:
    """Stores each file in a transaction of its own. `Library.import_files` has the options."""

    database: Database
    kept_replays: KeptReplays
    expected: Callable[[], int | None]
    progress: Callable[[Progress], None] | None = None
    labels: Labels = field(default_factory=Labels)
    keep: bool = False
    restore: bool = False
    outcomes: list[Outcome] = field(default_factory=list)

    def run(self, files: Iterable[ReplayFile], jobs: int, scheduler: str | None) -> ImportSummary:
        results = run_files(
            analyse_file, self._needing_analysis(files), jobs=jobs, scheduler=scheduler
        )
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
                self._record(file, sha256, partial(_known_outcome, file, sha256))
            else:
                yield file

    def _known_hash(self, file: ReplayFile) -> str | None:
        """Return the file's hash if it is stored, and analysing it again could add nothing."""
        try:
            size = os.stat(file.name).st_size if file.data is None else len(file.data)  # noqa: PTH116
        except (OSError, ValueError):
            return None
        with self.database.reading() as db:
            # Most new files differ in size from every stored one, and need not be read here.
            if not db.execute("SELECT 1 FROM copies WHERE size = ?", (size,)).fetchone():
                return None
            copy = db.execute(_COPY, (_hash_of(file),)).fetchone()
            if not copy or not copy["complete"] or copy["analysis_version"] < ANALYSIS_VERSION:
                return None
            if file.sidecar is not None:
                key = copy["number"], hashlib.sha256(file.sidecar).hexdigest()
                checked = "SELECT 1 FROM signatures WHERE copy = ? AND sidecar_sha256 = ?"
                if not db.execute(checked, key).fetchone():
                    return None
            return str(copy["sha256"])

    def _store(self, file: ReplayFile, analysed: AnalysedFile) -> None:
        if removed_id := self._removed_as(analysed):
            message = "Its match was removed earlier. `backpost import --restore` brings it back."
            self._report(Outcome(file.name, "removed", removed_id, analysed.sha256, message))
            return
        store = partial(
            store_copy,
            file=file,
            analysed=analysed,
            broke_signature=_breaks_trusted_signature(analysed),
        )
        try:
            self._record(file, analysed.sha256, store)
        except OverflowError:
            reason = f"{file.name}: holds a number too large for any real match. It was edited."
            self._fail(file, reason, analysed.sha256)
        except DamagedReportError as error:  # that of the copy which counts
            self._fail(file, f"{file.name}: is not stored. {error}", analysed.sha256)

    def _removed_as(self, analysed: AnalysedFile) -> str | None:
        """Return the id of the removed match that this file holds, unless it is to be restored."""
        with self.database.reading() as db:
            row = db.execute(
                "SELECT id FROM removed WHERE mark IN (?, ?)",
                (analysed.sha256, natural_id(analysed.facts)),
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
        kept = self._keep_bytes(file, sha256)
        with self.database.writing() as db:
            outcome = store(db)
            if copy := db.execute(_COPY, (sha256,)).fetchone():
                _remember_path(db, copy, file.path, kept)
                _forget_failure(db, file.origin, sha256)
                if clash := apply_labels(db, copy["match"], self.labels):
                    message = " ".join(filter(None, [outcome.message, clash]))
                    outcome = replace(outcome, message=message)
        self._report(outcome)

    def _keep_bytes(self, file: ReplayFile, sha256: str) -> bool:
        """Copy the file into the library if it has no path or `keep` is set. Say if it was."""
        if file.path and not self.keep:
            return False
        try:
            data = file.read()
        except BackpostError:
            return False
        if file.data is None and hashlib.sha256(data).hexdigest() != sha256:
            return False  # it has changed since a worker read it
        self.kept_replays.put(sha256, data)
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
        _log.debug("Import of %s: %s, match %s", outcome.file, outcome.status, outcome.match_id)
        self.outcomes.append(outcome)
        if self.progress:
            self.progress(Progress(len(self.outcomes), self.expected(), outcome))


def already_imported(database: Database) -> Callable[[Path, int, float], bool]:
    """Return a test of a file's path, size and time of change, for whether it is stored as it is.

    It opens no file, so a folder of thousands is not read again at every start.
    """
    with database.reading() as db:
        rows = db.execute(
            "SELECT path, size, received_at FROM copies WHERE complete AND analysis_version >= ?",
            (ANALYSIS_VERSION,),
        )
        received = {(path, size): at for path, size, at in rows}

    def is_stored(path: Path, size: int, changed_s: float) -> bool:
        at = received.get((os.fsencode(path), size))
        return at is not None and changed_s < datetime.fromisoformat(at).timestamp()

    return is_stored


def _known_outcome(file: ReplayFile, sha256: str, db: sqlite3.Connection) -> Outcome:
    copy = db.execute(_COPY, (sha256,)).fetchone()
    return Outcome(file.name, "known" if copy else "removed", copy and copy["id"], sha256)


def _remember_path(db: sqlite3.Connection, copy: sqlite3.Row, path: str | None, kept: bool) -> None:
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


def _breaks_trusted_signature(analysed: AnalysedFile) -> bool:
    """Only a trusted key's word counts against a file: anyone can put a sidecar beside one."""
    check = analysed.signature
    if not check or check.status != "modified" or check.only_renamed or not check.signer:
        return False
    return signing.load_trust_list().get(check.signer) is not None
