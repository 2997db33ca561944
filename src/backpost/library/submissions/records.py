"""The record of who sent what, and the limits on how much a team may send."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from backpost.jsonable import to_plain
from backpost.library.db.database import insert, note_change, now, update
from backpost.library.errors import TooOftenError
from backpost.library.league.rules import League
from backpost.library.league.series import Meeting, alphabetical
from backpost.library.league.stored import Log, require_tag
from backpost.library.results import Record
from backpost.library.store import Library
from backpost.library.submissions.answers import opponent_in
from backpost.library.submissions.links import require_team
from backpost.library.submissions.screening import DISPUTED

# A captain who sends a best of seven a game at a time, and makes some mistakes, stays under it.
MOST_AN_HOUR = 20


@dataclass(frozen=True)
class SentFile(Record):
    """What became of one file that a captain sent.

    Attributes:
        file: Its name.
        match_id: The match that it is stored under, or None if it was refused.
        sha256: Its hash, or None if it was refused.
        refusal: Why it was not stored, or None if it was.
    """

    file: str
    match_id: str | None = None
    sha256: str | None = None
    refusal: str | None = None


@dataclass(frozen=True)
class Submission(Record):
    """What a team sent for one fixture at one time.

    Attributes:
        number: Its number in the library.
        fixture_id: The `id` of the fixture, and of its series.
        week: The fixture's week.
        team: The team that sent it.
        opponent: The other team.
        won: The games that the team says it won.
        lost: The games that it says it lost.
        accepted: False if it had files and all were refused. Its score is then disregarded.
            A file that contradicts a game of another fixture is refused, but the score stands.
        sent_at: When it came, in ISO 8601.
        files: What became of each file.
    """

    number: int
    fixture_id: str
    week: str
    team: str
    opponent: str
    won: int
    lost: int
    accepted: bool
    sent_at: str
    files: tuple[SentFile, ...]


def list_submissions(library: Library, tag: str, team: str | None = None) -> tuple[Submission, ...]:
    """Return a league's submissions, or only one team's, the earliest first.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "spring")
        ...     list_submissions(library, "spring")
        ()
    """
    tag = require_tag(library, tag)
    with library.database.reading() as db:
        league = Log(db, tag).league()
        return submissions_of(db, league, require_team(league, team) if team else None)


def submissions_of(
    db: sqlite3.Connection, league: League, team: str | None
) -> tuple[Submission, ...]:
    """Return a team's submissions, under whichever of its names, or with no team the league's."""
    rows = db.execute("SELECT * FROM submissions WHERE tag = ? ORDER BY number", (league.tag,))
    wanted = (row for row in rows if not team or league.team_called(row["team"]) == team)
    return tuple(_submission(league, row) for row in wanted)


def begin_submission(
    db: sqlite3.Connection, meeting: Meeting, team: str, won: int, lost: int
) -> int:
    """Record a submission before its files are read, so that it counts however it ends."""
    hour_ago = datetime.now(UTC) - timedelta(hours=1)
    earlier = submissions_of(db, meeting.league, team)
    if sum(datetime.fromisoformat(sent.sent_at) > hour_ago for sent in earlier) >= MOST_AN_HOUR:
        raise TooOftenError(f"A team may send {MOST_AN_HOUR} times in an hour. Try again later.")
    row = {
        "tag": meeting.league.tag,
        "team": team,
        "opponent": opponent_in(meeting, team),
        "week": meeting.week,
        "ordinal": meeting.ordinal,
        "won": won,
        "lost": lost,
        "sent_at": now(),
    }
    return insert(db, "submissions", row)


def finish_submission(
    db: sqlite3.Connection, league: League, number: int, files: list[SentFile]
) -> Submission:
    """Record what became of a submission's files, and return it."""
    # A forgery that is filed elsewhere keeps the honest copy out, but must not silence its sender.
    accepted = not files or any(file.match_id or file.refusal == DISPUTED for file in files)
    update(db, "submissions", number, {"accepted": accepted, "files": json.dumps(to_plain(files))})
    note_change(db)
    row = db.execute("SELECT * FROM submissions WHERE number = ?", (number,)).fetchone()
    return _submission(league, row)


def _submission(league: League, row: sqlite3.Row) -> Submission:
    team, opponent = (league.team_called(row[key]) or row[key] for key in ("team", "opponent"))
    meeting = Meeting(league, alphabetical(team, opponent), row["week"], ordinal=row["ordinal"])
    return Submission(
        fixture_id=meeting.id,
        team=team,
        opponent=opponent,
        accepted=bool(row["accepted"]),
        files=tuple(SentFile(**file) for file in json.loads(row["files"])),
        **{key: row[key] for key in ("number", "week", "won", "lost", "sent_at")},
    )
