"""A library's matches as one of the tables, a match at a time."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from backpost.errors import BackpostError, StreamError
from backpost.frames.table import FRAMES, FrameOptions, frame_chunk
from backpost.jsonable import Plain
from backpost.library.db import identities
from backpost.library.db.browsing import entries_in_order
from backpost.library.db.reports import DamagedReportError, stored_report
from backpost.library.errors import NotFoundError
from backpost.library.export.formats import Encode
from backpost.library.export.league_marks import LeagueMarks
from backpost.library.export.training_rows import TRAINING, training_chunk
from backpost.library.results import MatchFilter
from backpost.library.store import Library
from backpost.replay import load
from backpost.report.tables import NOT_RECORDED, REPORT_TABLES, why_unknown
from backpost.sources.replay_file import ReplayFile
from backpost.tables.chunks import Chunk
from backpost.tables.columns import Column, ExportError
from backpost.workers.pool import run_batch

# These tables need the frames, so their replays are read again.
_FRAME_TABLES = {"frames": FRAMES, "training": TRAINING}
TABLES = (*REPORT_TABLES, *_FRAME_TABLES)

_HEADER_ONLY = "only the header could be read"
_STORED_BEFORE = "an older backpost stored too little. Run `backpost matches refresh`"


@dataclass(frozen=True)
class Piece:
    """One match's rows of a table, encoded, or the reason why it has none."""

    rows: int = 0
    encoded: Any = None
    unknown: str | None = None  # why the replay cannot tell what the table holds
    error: str | None = None


def columns(table: str) -> tuple[Column, ...]:
    """Return a table's columns in order, each with its `name`, `kind` and `meaning`.

    Raises:
        ExportError: `table` is not one of `TABLES`.

    Example:
        >>> [column.name for column in columns("goals")[:3]]
        ['match_id', 'goal', 'frame']
    """
    if table in REPORT_TABLES:
        return REPORT_TABLES[table].columns
    if table in _FRAME_TABLES:
        return _FRAME_TABLES[table]
    raise ExportError(f'"{table}" is not a table. Choose from {", ".join(TABLES)}.')


def report_pieces(
    table: str, library: Library, marks: LeagueMarks, encode: Encode
) -> Generator[Piece, None, None]:
    """Yield a piece of one of `REPORT_TABLES` for each match, the earliest first."""
    with library.database.reading() as db:
        merges = identities.merges(db)
        for entry in entries_in_order(db, marks.where):
            try:
                report = stored_report(db, entry.id)
            except DamagedReportError as error:
                yield Piece(error=str(error))
                continue
            from_library = {
                "league": entry.league,
                "week": entry.week,
                "tags": ", ".join(entry.tags) or None,
                "disputed": entry.disputed,
                "merges": merges,
            }
            chunk = REPORT_TABLES[table].values(marks.applied(report | from_library))
            if chunk is None:
                yield Piece(unknown=_why_no_rows(table, report))
            else:
                yield _piece(columns(table), chunk, encode)


def _why_no_rows(table: str, report: Plain) -> str:
    # A report that the first release stored has no `value`, not even a null one.
    otherwise = NOT_RECORDED if "value" in report else _STORED_BEFORE
    return why_unknown(report["unavailable"], *REPORT_TABLES[table].gaps, otherwise=otherwise)


def _piece(wanted: Sequence[Column], chunk: Chunk, encode: Encode) -> Piece:
    return Piece(len(chunk[0]), encode(wanted, chunk))


@dataclass(frozen=True)
class _Stored:
    """A match's replay, on its way to a worker."""

    file: ReplayFile
    match_id: str = ""
    instead: Piece | None = None  # if there are no frames to read

    def __str__(self) -> str:
        return self.file.name


def replay_pieces(
    table: str,
    library: Library,
    where: MatchFilter,
    encode: Encode,
    jobs: int,
    options: FrameOptions,
) -> Generator[Piece, None, None]:
    """Yield a piece of a table that needs the frames. Those with rows come earliest first."""

    def files() -> Iterator[_Stored]:
        for entry in library.iter_matches(where):
            try:
                if entry.complete:
                    yield _Stored(ReplayFile(entry.file, library.replay_bytes(entry.id)), entry.id)
                else:
                    yield _Stored(ReplayFile(entry.file), instead=Piece(unknown=_HEADER_ONLY))
            except NotFoundError as error:
                yield _Stored(ReplayFile(entry.file), instead=Piece(error=str(error)))

    for _, result in run_batch(_Decoding(table, encode, options), files(), jobs):
        yield Piece(error=str(result)) if isinstance(result, BackpostError) else result


@dataclass(frozen=True)
class _Decoding:
    """What a worker does with one replay."""

    table: str
    encode: Encode
    options: FrameOptions

    def __call__(self, stored: _Stored) -> Piece:
        if stored.instead:
            return stored.instead
        # A season would push everything else out of the cache, and never be read from it.
        replay = load(stored.file.read(), cache=False, name=stored.file.name)
        if replay.stream_problem:
            raise StreamError(f"{stored}: {replay.stream_problem}")
        if self.table == "frames":
            chunk = frame_chunk(stored.match_id, replay.match, self.options)
        else:
            chunk = training_chunk(stored.match_id, replay)
        return _piece(columns(self.table), chunk, self.encode)
