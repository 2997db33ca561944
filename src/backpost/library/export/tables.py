"""A library's matches as one of the tables, a match at a time."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from backpost.errors import BackpostError, StreamError
from backpost.jsonable import Plain
from backpost.library.db import identities
from backpost.library.errors import NotFoundError
from backpost.library.export import report_columns, report_rows
from backpost.library.export.column import Chunk, Column
from backpost.library.export.formats import Encode, ExportError
from backpost.library.results import MatchFilter
from backpost.library.store import Library
from backpost.sources.replay_file import ReplayFile
from backpost.workers.files import run_files

if TYPE_CHECKING:
    from backpost.replay import Replay

_Rows = Callable[[Plain], list[Plain] | None]  # None where the report cannot tell

_FROM_REPORTS: dict[str, tuple[tuple[Column, ...], _Rows]] = {
    "matches": (report_columns.MATCHES, report_rows.match_rows),
    "players": (report_columns.PLAYERS, report_rows.player_rows),
    "goals": (report_columns.GOALS, report_rows.goal_rows),
    "touches": (report_columns.TOUCHES, report_rows.touch_rows),
}
TABLES = (*_FROM_REPORTS, "frames", "training")


@dataclass(frozen=True)
class Piece:
    """One match's share of a table."""

    rows: int = 0
    encoded: Any = None
    unknown: bool = False  # the replay cannot tell what the table holds
    error: str | None = None


def columns(table: str) -> tuple[Column, ...]:
    """A table's columns in order, each with its `name`, `kind` and `meaning`."""
    return _FROM_REPORTS[table][0] if table in _FROM_REPORTS else _from_frames(table)[0]


def _from_frames(table: str) -> tuple[tuple[Column, ...], Callable[[str, "Replay"], Chunk]]:
    if table == "frames":
        from backpost.library.export.frame_rows import FRAMES, frame_chunk

        return FRAMES, frame_chunk
    if table == "training":
        from backpost.library.export.training_rows import TRAINING, training_chunk

        return TRAINING, training_chunk
    raise ExportError(f'"{table}" is not a table. Choose from {", ".join(TABLES)}.')


def pieces(
    table: str, library: Library, where: MatchFilter, encode: Encode, jobs: int
) -> Generator[Piece, None, None]:
    """One for each match. Those with rows come earliest first."""
    if table in _FROM_REPORTS:
        return _report_pieces(table, library, where, encode)
    return _replay_pieces(table, library, where, encode, jobs)


def _report_pieces(
    table: str, library: Library, where: MatchFilter, encode: Encode
) -> Generator[Piece, None, None]:
    wanted, rows_of = _FROM_REPORTS[table]
    with library.database.reading() as db:
        merges = identities.merges(db)
    for entry, report in library.iter_reports(where):
        rows = rows_of(report_rows.labelled(report, entry, merges))
        if rows is None:
            yield Piece(unknown=True)
        else:
            yield _piece(wanted, report_rows.to_chunk(wanted, rows), encode)


def _piece(wanted: Sequence[Column], chunk: Chunk, encode: Encode) -> Piece:
    return Piece(len(chunk[0]), encode(wanted, chunk))


@dataclass(frozen=True)
class _Stored(ReplayFile):
    match_id: str = ""
    instead: Piece | None = field(default=None, repr=False)  # if there are no frames to read


def _replay_pieces(
    table: str, library: Library, where: MatchFilter, encode: Encode, jobs: int
) -> Generator[Piece, None, None]:
    def files() -> Iterator[_Stored]:
        for entry in library.iter_matches(where):
            try:
                if entry.complete:
                    yield _Stored(entry.file, library.replay_bytes(entry.id), entry.id)
                else:
                    yield _Stored(entry.file, instead=Piece(unknown=True))
            except NotFoundError as error:
                yield _Stored(entry.file, instead=Piece(error=str(error)))

    for _, result in run_files(_Decoding(table, encode), files(), jobs=jobs):
        yield Piece(error=str(result)) if isinstance(result, BackpostError) else result


@dataclass(frozen=True)
class _Decoding:
    """What a worker does with one replay."""

    table: str
    encode: Encode

    def __call__(self, file: _Stored) -> Piece:
        from backpost.replay import load

        if file.instead:
            return file.instead
        # A season would push everything else out of the cache, and never be read from it.
        replay = load(file.read(), cache=False, name=file.name)
        if replay.stream_problem:
            raise StreamError(f"{file}: {replay.stream_problem}")
        wanted, chunk_of = _from_frames(self.table)
        return _piece(wanted, chunk_of(file.match_id, replay), self.encode)
