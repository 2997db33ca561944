"""Taking in a series that a captain sends, and answering them."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from backpost.disk import SIDECAR_SUFFIX
from backpost.errors import BackpostError
from backpost.library.errors import SubmissionError
from backpost.library.importing.intake import AnalysedFile, analyse_file
from backpost.library.labels import week_name
from backpost.library.league.season import Season
from backpost.library.league.series import Meeting
from backpost.library.league.stored import Log, require_tag
from backpost.library.receipts import sign_if_league_signs
from backpost.library.results import EVERY_MATCH, Record
from backpost.library.store import Library, Upload
from backpost.library.submissions import records
from backpost.library.submissions.answers import TeamFixture, fixtures_of, seen_by
from backpost.library.submissions.links import require_team
from backpost.library.submissions.records import SentFile, Submission
from backpost.library.submissions.screening import refusals
from backpost.sources.replay_file import ReplayFile
from backpost.sources.walker import Replays
from backpost.text import storable
from backpost.workers.pool import run_batch

# These leave room for three players' copies of a best of seven, at about 2 MB each.
MOST_REPLAYS = 25  # in one submission, and stored for one fixture by one team
MOST_MB = 64  # in one submission, once unpacked
MOST_GAMES = 99  # that can be stated for a series of no set length
_LONGEST_NAME = 255

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SubmissionAnswer(Record):
    """What a captain is told after sending a series.

    Attributes:
        summary: One sentence on how the fixture stands.
        problems: A sentence for each thing that is wrong, with a file or with the series.
        submission: What was recorded.
        fixture: The fixture as it stands afterwards.
    """

    summary: str
    problems: tuple[str, ...]
    submission: Submission
    fixture: TeamFixture


def submit_series(
    library: Library,
    tag: str,
    team: str,
    fixture: str,
    uploads: Iterable[Upload],
    *,
    won: int,
    lost: int,
) -> SubmissionAnswer:
    """Take a team's replays and stated score for one of its fixtures, given by its id.

    Only games of that fixture are stored, and each counts once however often it is sent. With no
    uploads, only the score is stated.

    Raises:
        SubmissionError: The fixture is not the team's or is closed, or the score is impossible.
        TooOftenError: The team has sent too many submissions in the last hour.

    Example:
        >>> with Library() as library:
        ...     _ = create_league(library, "spring")
        ...     _ = set_teams(library, "spring", [LeagueTeam("Owls"), LeagueTeam("Foxes")])
        ...     _ = set_fixtures(library, "spring", [Fixture("1", "Owls", "Foxes")])
        ...     (due,) = team_fixtures(library, "spring", "Owls")
        ...     submit_series(library, "spring", "Owls", due.id, [], won=2, lost=0).problems
        ('No replay has come yet.',)
    """
    tag = require_tag(library, tag)
    with library.database.reading() as db:
        season = Season(db, Log(db, tag).league(), EVERY_MATCH)
        team = require_team(season.league, team)
        meeting = _own_fixture(season, team, fixture)
        earlier = records.submissions_of(db, season.league, team)
    _check_open_and_possible(meeting, won, lost)
    with library.database.writing() as db:
        number = records.begin_submission(db, meeting, team, won, lost)
    stored = {
        file.sha256
        for sent in earlier
        for file in sent.files
        if sent.fixture_id == meeting.id and file.sha256
    }
    files = _receive(library, meeting, uploads, stored)
    with library.database.writing() as db:
        submission = records.finish_submission(db, season.league, number, files)
    with library.database.reading() as db:
        season = Season(db, Log(db, tag).league(), EVERY_MATCH)
        seen = seen_by(db, season, _own_fixture(season, team, fixture), team)
    refused = (f"{file.file}: {file.refusal}" for file in files if file.refusal)
    return SubmissionAnswer(
        _summary(submission, seen), (*refused, *seen.problems), submission, seen
    )


def _own_fixture(season: Season, team: str, fixture: str) -> Meeting:
    for meeting in fixtures_of(season, team):
        if meeting.id == fixture:
            return meeting
    raise SubmissionError(f"That is not a fixture of {team}. Pick one from the team's list.")


def _check_open_and_possible(meeting: Meeting, won: int, lost: int) -> None:
    if meeting.ruling:
        raise SubmissionError("An admin has ruled on this fixture. Give them anything further.")
    most = meeting.best_of or MOST_GAMES
    if min(won, lost) < 0 or not 0 < won + lost <= most:
        raise SubmissionError(
            f"{won}-{lost} is not the score of a series of up to {most} games. "
            "Give the games that you won and lost, not the goals."
        )


def _receive(
    library: Library, meeting: Meeting, uploads: Iterable[Upload], stored: set[str]
) -> list[SentFile]:
    """Store the files that belong to the fixture. `stored` has the hashes of the team's others."""
    sent: list[SentFile] = []
    readable: list[tuple[ReplayFile, AnalysedFile]] = []
    for file, result in run_batch(analyse_file, _replays(uploads), 1):
        if isinstance(result, BackpostError):
            cause = storable(str(result)).removeprefix(f"{file.name}: ")
            sent.append(SentFile(file.name, refusal=cause[:1].upper() + cause[1:]))
        elif len(stored | {result.sha256}) > MOST_REPLAYS:
            cause = f"A team may send {MOST_REPLAYS} replays for a fixture. Give it to an admin."
            sent.append(SentFile(file.name, refusal=cause))
        else:
            stored = stored | {result.sha256}
            readable.append((file, result))
    with library.database.writing() as db:
        reasons = refusals(db, meeting, readable) if readable else []
    taken = []
    for (file, _), reason in zip(readable, reasons, strict=True):
        if reason:
            sent.append(SentFile(file.name, refusal=reason))
        else:
            taken.append(Upload(file.name, file.read()))
    outcomes = library.import_files(taken, league=meeting.league.tag, week=meeting.week).outcomes
    for problem in sign_if_league_signs(library, outcomes, meeting.league.tag):
        _log.warning("%s", problem)
    # An outcome's own message may tell of an alarm or of another copy, so it is not passed on.
    return sent + [
        SentFile(outcome.file, refusal="It could not be stored. Give it to an admin.")
        if outcome.status in ("failed", "removed")
        else SentFile(outcome.file, outcome.match_id, outcome.sha256)
        for outcome in outcomes
    ]


def _replays(uploads: Iterable[Upload]) -> Iterator[ReplayFile]:
    """Unpack the uploads up to the limits, leaving out every sidecar.

    A sidecar that does not fit its file can hold a game, and a captain's proves nothing.
    """
    size = 0
    wanted = (upload for upload in uploads if not upload.name.lower().endswith(SIDECAR_SUFFIX))
    for count, file in enumerate(Replays(wanted), 1):
        name, size = storable(file.name), size + len(file.data or b"")
        if count > MOST_REPLAYS or size > MOST_MB * 2**20:
            limit = f"{MOST_REPLAYS} replays and {MOST_MB} MB"
            problem = f"it and any after it are past the limit of {limit}. Send only this series."
            yield ReplayFile(name[-_LONGEST_NAME:], problem=problem)
            return
        yield replace(file, name=name[-_LONGEST_NAME:], sidecar=None)


def _summary(submission: Submission, fixture: TeamFixture) -> str:
    name = f"{week_name(fixture.week).capitalize()} against {fixture.opponent}"
    if not submission.accepted:
        return f"{name}: no file could be taken, so nothing has changed."
    if fixture.state == "played" and fixture.score:
        won, lost = fixture.score
        result = "win" if won > lost else "loss" if won < lost else "draw"
        return f"{name} stands as a {won}-{lost} {result}."
    waiting_for = "an admin" if fixture.state == "held" else "more replays"
    return f"{name} is received, and is waiting for {waiting_for}."
