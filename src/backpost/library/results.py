"""What a library is asked, and what it answers, about matches and files."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from backpost.jsonable import to_plain
from backpost.text import counted

Side = Literal["blue", "orange"]
SIDES: tuple[Side, Side] = ("blue", "orange")


class Record:
    def to_dict(self) -> dict[str, Any]:
        """As the command line's `--json` prints it."""
        plain: dict[str, Any] = to_plain(self)
        return plain


@dataclass(frozen=True)
class MatchFilter:
    """Which matches are wanted. Every condition given must hold; case never matters."""

    league: str | None = None
    week: str | None = None
    tag: str | None = None
    player: str | None = None  # an account id, a name, an alias or "me"
    mode: str | None = None
    team_size: int | None = None
    since: date | None = None
    until: date | None = None  # that day included
    search: str | None = None  # words in the names of players, teams, map, playlist or file
    complete: bool | None = None  # False for those of which only the header could be read


EVERY_MATCH = MatchFilter()


@dataclass(frozen=True)
class Participant(Record):
    id: str  # the account
    name: str
    is_ai: bool


@dataclass(frozen=True)
class SideEntry(Record):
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
    disputed: bool  # another copy tells it differently
    copies: int
    league: str | None
    week: str | None
    tags: tuple[str, ...]


@dataclass(frozen=True)
class MatchPage(Record):
    matches: tuple[MatchEntry, ...]
    total: int
    offset: int
    limit: int


@dataclass(frozen=True)
class Copy(Record):
    """One of the files that hold a match."""

    sha256: str
    file: str
    received_at: str
    counts: bool
    complete: bool
    kept: bool  # the library holds its bytes
    score: tuple[int, int] | None  # blue, orange
    alarms: tuple[str, ...]
    disagreement: str | None  # with the copy that counts


@dataclass(frozen=True)
class Failure(Record):
    file: str
    error: str
    failed_at: str
    league: str | None
    week: str | None


@dataclass(frozen=True)
class Facets(Record):
    """The values that filters can take."""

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

    `added`: a new match. `fuller`: a better copy, which now counts. `duplicate`: another copy.
    `conflict`: a copy that tells the match differently. `known`: this very file was stored before.
    `refreshed`: analysed again. `removed`: its match was removed earlier. `failed`: unreadable.
    """

    file: str
    status: Status
    match_id: str | None = None
    sha256: str | None = None
    message: str | None = None  # the error, or what the user should know

    def to_dict(self) -> dict[str, Any]:
        if self.status == "failed":
            return {"file": self.file, "error": self.message}
        plain: dict[str, Any] = to_plain(self)
        return plain


@dataclass(frozen=True)
class Progress:
    done: int
    total: int | None  # grows when a zip turns out to hold zips; None for a stream of uploads
    outcome: Outcome


@dataclass(frozen=True)
class ImportSummary:
    outcomes: tuple[Outcome, ...]

    def count(self, *statuses: Status) -> int:
        return sum(outcome.status in statuses for outcome in self.outcomes)

    @property
    def failures(self) -> tuple[Outcome, ...]:
        return tuple(outcome for outcome in self.outcomes if outcome.status == "failed")

    @property
    def match_ids(self) -> tuple[str, ...]:
        """Of every file that is now in the library, new or not, each once."""
        stored = (one for one in self.outcomes if one.status not in ("failed", "removed"))
        return tuple(dict.fromkeys(one.match_id for one in stored if one.match_id))

    def describe(self) -> str:
        """As in `12 files: 10 new matches, 1 already in the library, 1 failed.`"""
        parts = [
            counted(count, *words)
            for status, words in _WORDS.items()
            if (count := self.count(status))
        ]
        return f"{counted(len(self.outcomes), 'file')}{': ' * bool(parts)}{', '.join(parts)}."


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
