"""An export from start to end: choosing the matches, and saving or returning their rows."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from backpost.disk import PathLike, temporary_folder
from backpost.frames.table import Attacking, FrameOptions
from backpost.library.export import formats
from backpost.library.export.formats import Encode
from backpost.library.export.league_marks import LeagueMarks
from backpost.library.export.pieces import Piece, columns, replay_pieces, report_pieces
from backpost.library.league.counting import game_places, ruled_filter
from backpost.library.results import EVERY_MATCH, MatchFilter, Progress
from backpost.library.store import Library
from backpost.report.tables import REPORT_TABLES
from backpost.tables.arrow import arrow_batch, arrow_schema, import_pyarrow
from backpost.tables.columns import ExportError
from backpost.text import counted
from backpost.workers.pool import job_count

Source = Library | PathLike | Iterable[PathLike]
OnProgress = Callable[[str, int, int | None], None]  # what is being done, how many, and out of

_COPIES = ("fuller", "duplicate", "conflict", "known")


@dataclass(frozen=True)
class ExportSummary:
    """What `export_table` wrote, and what it left out."""

    rows: int
    matches: int  # those that the table covers
    errors: tuple[str, ...]  # one for each file that could not be read
    notes: tuple[str, ...]  # what else was left out, and why
    lacking: tuple[str, ...] = ()  # the notes on matches whose replays cannot give the table


def export_table(
    table: str,
    source: Source,
    output: PathLike,
    *,
    where: MatchFilter = EVERY_MATCH,
    jobs: int | None = 1,
    progress: OnProgress | None = None,
    rate_hz: float | None = None,
    attacking: Attacking = "blue",
) -> ExportSummary:
    """Write a table to a file, whole or not at all, and return what was written.

    Args:
        table: One of `TABLES`.
        source: A `Library`, or the paths of replays, folders and zips.
        output: The file to write. Its extension chooses the format: .csv, .jsonl or .parquet.
        where: The matches to export.
        jobs: The number of processes. None uses as many as are worth starting.
        progress: Called with what is being done, how many are done, and the total if it is known.
        rate_hz: For `frames`, the samples a second, as in `Replay.frames`.
        attacking: For `frames`, who attacks +y, as in `Replay.frames`.

    Raises:
        ExportError: The table or the format is unknown, or there is no match to export.

    Example:
        >>> export_table("players", "match.replay", "players.csv").rows
        4
    """
    path, wanted = Path(output), columns(table)
    file_format = formats.format_of(path)
    run = _Run(table, source, where, jobs, FrameOptions(rate_hz, attacking), progress)

    def at_least_one() -> Generator[Any, None, None]:
        yield from run.encoded(file_format.encode)
        if not run.matches:
            filtered = " that fit the filters" if where != EVERY_MATCH else ""
            reasons = [*run.errors, *run.notes] or ["See `backpost matches`, or name replays."]
            cause = f"{path}: not written, as there are no matches to export{filtered}."
            raise ExportError("\n".join([cause, *reasons]))

    with closing(at_least_one()) as encoded:
        file_format.save(path, wanted, encoded)
    return ExportSummary(
        run.rows, run.matches, tuple(run.errors), tuple(run.notes), tuple(run.lacking)
    )


def iter_rows(
    table: str,
    source: Source,
    *,
    where: MatchFilter = EVERY_MATCH,
    jobs: int | None = 1,
    rate_hz: float | None = None,
    attacking: Attacking = "blue",
) -> Iterator[dict[str, Any]]:
    """Yield a table's rows as dicts, holding only one match in memory at a time.

    The arguments are those of `export_table`. A Python warning tells of what is left out.

    Example:
        >>> [row["team"] for row in iter_rows("players", "match.replay")].count("blue")
        2
    """
    run = _Run(table, source, where, jobs, FrameOptions(rate_hz, attacking))
    for rows in run.encoded(formats.as_dicts):
        yield from rows
    run.warn()


def read_table(
    table: str,
    source: Source,
    *,
    where: MatchFilter = EVERY_MATCH,
    jobs: int | None = 1,
    rate_hz: float | None = None,
    attacking: Attacking = "blue",
) -> Any:
    """Return a whole table as a `pyarrow.Table`. This needs the `parquet` extra.

    The arguments are those of `export_table`. A Python warning tells of what is left out.

    Example:
        >>> read_table("players", "match.replay").num_rows
        4
    """
    schema = arrow_schema(columns(table))
    run = _Run(table, source, where, jobs, FrameOptions(rate_hz, attacking))
    result = import_pyarrow().Table.from_batches(list(run.encoded(arrow_batch)), schema)
    run.warn()
    return result


@dataclass
class _Run:
    """One export under way. It counts what was written, and notes what was left out."""

    table: str
    source: Source
    where: MatchFilter
    jobs: int | None
    options: FrameOptions
    progress: OnProgress | None = None
    rows: int = 0
    matches: int = 0
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        columns(self.table)  # An unknown name is refused before any replay is read.
        if self.table != "frames" and self.options != FrameOptions():
            raise ExportError(
                f"The {self.table} table cannot be resampled or turned. Only the frames table can."
            )

    def encoded(self, encode: Encode) -> Iterator[Any]:
        """Yield the encoded rows of each match that has any."""
        with self._library() as library:
            found, total = self._pieces(library, encode)
            unknown = Counter[str]()
            with closing(found):
                for done, piece in enumerate(found, start=1):
                    self._tell("Exporting", done, total)
                    if piece.error:
                        self.errors.append(piece.error)
                    elif piece.unknown:
                        unknown[piece.unknown] += 1
                    else:
                        self.matches += 1
                        self.rows += piece.rows
                    if piece.rows:
                        yield piece.encoded
        self.lacking = [
            f"Left out {counted(count, 'match', 'matches')} from the {self.table} table: {reason}."
            for reason, count in unknown.most_common()
        ]
        self.notes += self.lacking

    def _pieces(self, library: Library, encode: Encode) -> tuple[Generator[Piece, None, None], int]:
        """Return the pieces, and how many there will be."""
        if self.table in REPORT_TABLES:
            marks = LeagueMarks(library, self.where)
            self.notes += marks.notes
            return report_pieces(self.table, library, marks, encode), library.count(marks.where)
        # These tables have no column that could mark a game, so it is left out instead.
        where = ruled_filter(library, self.where)
        places = game_places(library, where=self.where) if where != self.where else {}
        if struck := sum(place.is_struck for place in places.values()):
            self.notes.append(
                f"Left out {counted(struck, 'game')} that the league does not count. "
                "`backpost standings` says why."
            )
        total = library.count(where)
        jobs = job_count(self.jobs, total)
        return replay_pieces(self.table, library, where, encode, jobs, self.options), total

    def warn(self) -> None:
        for message in (*self.errors, *self.notes):
            warnings.warn(message, stacklevel=3)

    @contextmanager
    def _library(self) -> Iterator[Library]:
        """Open the source. Loose replays go into a temporary library, to count by its rules."""
        if isinstance(self.source, Library):
            yield self.source
            return
        paths = [self.source] if isinstance(self.source, str | os.PathLike) else list(self.source)
        with temporary_folder() as folder, Library(folder) as library:
            summary = library.import_files(paths, jobs=self.jobs, progress=self._imported)
            self.errors += [failure.message or failure.file for failure in summary.failures]
            if copies := sum(outcome.status in _COPIES for outcome in summary.outcomes):
                extra = counted(copies, "extra copy", "extra copies")
                self.notes.append(f"Left out {extra}: a match counts once.")
            self.notes += [
                f"{outcome.file}: {outcome.message}"
                for outcome in summary.outcomes
                if outcome.status == "conflict"
            ]
            yield library

    def _imported(self, progress: Progress) -> None:
        self._tell("Reading", progress.done, progress.total)

    def _tell(self, doing: str, done: int, total: int | None) -> None:
        if self.progress:
            self.progress(doing, done, total)
