"""Which of a captain's files are games of the fixture. No other file may enter the library.

The files are stored on trial, in a transaction that is then undone. So they are matched with
stored games and given to teams by the same code as any import, and a refused one leaves no trace.
"""

import sqlite3
from collections.abc import Sequence
from datetime import date, timedelta

from backpost.library.errors import LibraryError
from backpost.library.importing.filing import Labels, apply_labels, natural_id, store_copy
from backpost.library.importing.intake import AnalysedFile
from backpost.library.labels import week_name
from backpost.library.league.judging import GamePlace
from backpost.library.league.season import Season
from backpost.library.league.series import Meeting
from backpost.library.results import EVERY_MATCH, SIDES, Outcome
from backpost.sources.replay_file import ReplayFile

# A schedule's date may be the first or the last day of its week, and a series may be a week late.
MOST_EARLY, MOST_LATE = timedelta(days=6), timedelta(days=13)
_ASK = "If it does belong here, ask an admin."
DISPUTED = f"Another copy of this game is stored outside this fixture. {_ASK}"


def refusals(
    db: sqlite3.Connection, meeting: Meeting, files: Sequence[tuple[ReplayFile, AnalysedFile]]
) -> list[str | None]:
    """Return why each file may not be stored for this fixture, or None where it may."""
    before = Season(db, meeting.league, EVERY_MATCH)
    stored = {row[0] for row in db.execute("SELECT id FROM matches")}
    db.execute("SAVEPOINT trial")
    outcomes = [_store_on_trial(db, meeting, *file) for file in files]
    after = Season(db, meeting.league, EVERY_MATCH)
    db.execute("ROLLBACK TO trial")

    def refusal(outcome: Outcome) -> str | None:
        match_id = outcome.match_id
        if match_id is None:
            return outcome.message
        was, place = before.places.get(match_id), after.places.get(match_id)
        if place is None:
            return f"It is a game of another league. {_ASK}"
        # A copy may claim other players than the stored game's, so both must fit the fixture.
        if was and was.week:
            if reason := _other_fixture(meeting, was):
                return DISPUTED if outcome.status == "conflict" else reason
            if reason := _other_fixture(meeting, place):
                return reason
            if was.day == place.day:
                return None
        elif match_id in stored and outcome.status == "conflict":
            return DISPUTED
        return (
            _other_fixture(meeting, place)
            or _without_rostered_players(after, place)
            or _on_another_day(before, meeting, place.day)
        )

    return list(map(refusal, outcomes))


def _store_on_trial(
    db: sqlite3.Connection, meeting: Meeting, file: ReplayFile, analysed: AnalysedFile
) -> Outcome:
    marks = analysed.sha256, natural_id(analysed.facts)
    if db.execute("SELECT 1 FROM removed WHERE mark IN (?, ?)", marks).fetchone():
        return Outcome(file.name, "removed", message=f"An admin has removed this game. {_ASK}")
    db.execute("SAVEPOINT file")
    try:
        outcome = store_copy(db, file, analysed, broke_signature=False)
    except (OverflowError, LibraryError):
        db.execute("ROLLBACK TO file")
        return Outcome(file.name, "failed", message="It cannot be stored. Give it to an admin.")
    match = db.execute("SELECT number FROM matches WHERE id = ?", (outcome.match_id,)).fetchone()
    apply_labels(db, match[0], Labels(meeting.league.tag, meeting.week))
    return outcome


def _other_fixture(meeting: Meeting, place: GamePlace) -> str | None:
    """Return a refusal if the game has other teams, or is in another week."""
    if {place.blue, place.orange} != set(meeting.teams):
        return f"Its players are not those of {' and '.join(meeting.teams)}. {_ASK}"
    if place.week != meeting.week:
        return f"This game is already in {week_name(place.week)}. {_ASK}"
    return None


def _without_rostered_players(season: Season, place: GamePlace) -> str | None:
    """Return a refusal if a side has nobody from its team's roster.

    Anyone can name a lobby after a team, so its name does not show that the team played.
    Namesakes are left to the review queue, or they could shut the real players' games out.
    """
    game, pairing = season.stored[place.match_id]
    for side in SIDES:
        if season.judge.rosters.are_strangers(game.sides[side], pairing[side] or "", place.week):
            return f"Nobody on the roster of {pairing[side]} played in it. {_ASK}"
    return None


def _on_another_day(season: Season, meeting: Meeting, day: date | None) -> str | None:
    """Return a refusal if a game of this day cannot belong to the fixture."""
    if day is None:
        return f"It does not say when it was played. {_ASK}"
    if due := meeting.day:
        if not -MOST_EARLY <= day - due <= MOST_LATE:
            return f"It was played on {day}, and this fixture is on {due}. {_ASK}"
        for other in season.meetings_of(meeting.teams):
            if other.day == day != due and other.week != meeting.week:
                return (
                    f"It was played on the day of your fixture in {week_name(other.week)}. {_ASK}"
                )
        return None
    order = season.calendar.order
    days = [
        place.day
        for place in season.places.values()
        if place.day and place.week and order(place.week) <= order(meeting.week)
    ]
    if days and min(*days, season.calendar.today) - day > MOST_LATE:
        return f"It was played on {day}, before this season began. {_ASK}"
    return None
