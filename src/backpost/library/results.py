"""The filter that chooses matches, and the results that describe matches and imported files."""

from dataclasses import KW_ONLY, dataclass
from datetime import date
from typing import Any, Literal

from backpost.jsonable import to_plain
from backpost.text import counted

Side = Literal["blue", "orange"]
SIDES: tuple[Side, Side] = ("blue", "orange")
EACH_SIDE_AND_THE_OTHER = SIDES, SIDES[::-1]


class Record:
    """A result that can be turned into the dicts and lists of JSON."""

    def to_dict(self) -> dict[str, Any]:
        """Return this result as the command line's `--json` prints it."""
        plain: dict[str, Any] = to_plain(self)
        return plain


@dataclass(frozen=True)
class MatchFilter:
    """Which matches are wanted. Every condition given must hold, and case never matters.

    Example:
        >>> with Library() as library:
        ...     library.count(MatchFilter(league="spring", week="3", team_size=3))
        0
    """

    league: str | None = None
    week: str | None = None
    tag: str | None = None
    player: str | None = None  # an account id, a name, an alias or "me"
    mode: str | None = None
    team_size: int | None = None
    since: date | None = None
    until: date | None = None  # the last day that is wanted
    search: str | None = None  # words in the names of players, teams, map, playlist or file
    complete: bool | None = None  # False for those of which only the header could be read
    _: KW_ONLY
    playlist: str | None = None
    ids: tuple[str, ...] | None = None  # only the matches that have these very ids
    league_file: str | None = None  # where `league`'s rules apply, they are read from this path


EVERY_MATCH = MatchFilter()


@dataclass(frozen=True)
class Participant(Record):
    """A player as a list of matches shows them."""

    id: str  # the account
    name: str
    is_ai: bool


@dataclass(frozen=True)
class SideEntry(Record):
    """One team in a `MatchEntry`. `name` is None unless a club or a private match named it."""

    name: str | None
    score: int | None
    players: tuple[Participant, ...]  # those who drove


@dataclass(frozen=True)
class MatchEntry(Record):
    """A match as a list shows it. `id` stays the same when a fuller copy arrives."""

    id: str
    guid: str | None
    file: str
    sha256: str
    title: str | None
    started_at: str | None
    mode: str | None
    map: str | None
    playlist: str | None
    match_type: str | None
    team_size: int | None
    duration_s: float | None
    blue: SideEntry
    orange: SideEntry
    winner: Side | None
    overtime: bool | None
    forfeit: bool | None
    ended_early: bool | None
    complete: bool
    alarmed: bool  # the audit found signs of editing in the copy that counts
    disputed: bool  # another copy contradicts that one
    copies: int
    league: str | None
    week: str | None
    tags: tuple[str, ...]
    timestamp: str | None = None  # these two are as in `MatchSummary`
    timestamp_exact: bool | None = None


@dataclass(frozen=True)
class MatchPage(Record):
    """Some of the matches that fit a filter, the latest first. `total` counts all that fit."""

    matches: tuple[MatchEntry, ...]
    total: int
    offset: int
    limit: int


@dataclass(frozen=True)
class MatchCopy(Record):
    """One of the files that hold a match. The match's figures come from the one that `counts`."""

    sha256: str
    file: str
    received_at: str
    counts: bool
    complete: bool
    kept: bool  # the library holds its bytes
    score: tuple[int, int] | None  # blue, orange
    alarms: tuple[str, ...]
    disagreement: str | None  # how it contradicts the copy that counts


@dataclass(frozen=True)
class ImportFailure(Record):
    """A file that could not be imported, with the league and week that it was meant for."""

    file: str
    error: str
    failed_at: str
    league: str | None
    week: str | None


@dataclass(frozen=True)
class Facets(Record):
    """The leagues, weeks, tags, modes and team sizes that the library's matches have."""

    leagues: tuple[str, ...]
    weeks: tuple[str, ...]
    tags: tuple[str, ...]
    modes: tuple[str, ...]
    team_sizes: tuple[int, ...]


Status = Literal[
    "added", "fuller", "duplicate", "conflict", "known", "refreshed", "removed", "failed"
]


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one file.

    `status` is one of:
        added: It is a new match.
        fuller: It is a better copy of a stored match, and counts in place of the earlier one.
        duplicate: It is another copy of a stored match.
        conflict: It is a copy that contradicts the stored one.
        known: This very file was stored before.
        refreshed: It was stored before, and has been analysed again.
        removed: It was left out, because its match was removed earlier.
        failed: It could not be read, and `message` says why.
    """

    file: str
    status: Status
    match_id: str | None = None
    sha256: str | None = None
    message: str | None = None  # the error, or what the user should know

    def to_dict(self) -> dict[str, Any]:
        """Return this outcome as `import --json` prints it."""
        if self.status == "failed":
            return {"file": self.file, "error": self.message}
        plain: dict[str, Any] = to_plain(self)
        return plain


@dataclass(frozen=True)
class Progress:
    """How far an import has come, with the outcome of the file that was just finished."""

    done: int
    total: int | None  # grows when a zip turns out to hold zips; None for a stream of uploads
    outcome: Outcome


@dataclass(frozen=True)
class ImportSummary:
    """What became of each file of an import or a refresh."""

    outcomes: tuple[Outcome, ...]

    def count(self, *statuses: Status) -> int:
        """Return how many files ended with one of these statuses."""
        return sum(outcome.status in statuses for outcome in self.outcomes)

    @property
    def failures(self) -> tuple[Outcome, ...]:
        """The outcomes of the files that could not be read."""
        return tuple(outcome for outcome in self.outcomes if outcome.status == "failed")

    @property
    def match_ids(self) -> tuple[str, ...]:
        """The ids of the matches that hold these files, whether new or not, each once."""
        stored = (file for file in self.outcomes if file.status not in ("failed", "removed"))
        return tuple(dict.fromkeys(file.match_id for file in stored if file.match_id))

    def describe(self) -> str:
        """Return a line such as `12 files: 11 new matches, 1 failed.`"""
        parts = [
            counted(count, *words)
            for status, words in _WORDS.items()
            if (count := self.count(status))
        ]
        files = counted(len(self.outcomes), "file")
        return f"{files}: {', '.join(parts)}." if parts else f"{files}."


_WORDS: dict[Status, tuple[str, str]] = {
    "added": ("new match", "new matches"),
    "fuller": ("fuller copy", "fuller copies"),
    "duplicate": ("duplicate", "duplicates"),
    "conflict": ("conflicting copy", "conflicting copies"),
    "refreshed": ("refreshed", "refreshed"),
    "known": ("already in the library", "already in the library"),
    "removed": ("removed earlier", "removed earlier"),
    "failed": ("failed", "failed"),
}
