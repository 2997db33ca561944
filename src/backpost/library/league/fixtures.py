"""A season's weeks and fixtures: which meeting a game or a ruling belongs to, and how each is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from backpost.library.db.listing import week_order
from backpost.library.labels import week_name
from backpost.library.league.rules import Fixture, League
from backpost.library.league.rulings import SeriesRuling
from backpost.library.league.series import LeagueGame, Meeting, Series
from backpost.library.results import Record
from backpost.library.times import utc_moment
from backpost.text import fold

State = Literal["played", "waiting", "held", "forfeited"]

_STATES: dict[str, State] = {"played": "played", "awarded": "forfeited", "held": "held"}
_SAME_WEEK = timedelta(days=3)  # any further, and a day is nearer to another week's fixture
_EARLIEST_ZONE, _LATEST_ZONE = timedelta(hours=-12), timedelta(hours=14)


@dataclass(frozen=True)
class FixtureState(Record):
    """How far a fixture has come.

    Attributes:
        id: The id that its series has, or will have.
        fixture: The week, the teams and the day, as the schedule has them.
        stage: The name of its stage, or None if it is in none.
        best_of: The length of its series, or None if the league sets none.
        state: `played`, `held` for review, `forfeited`, or `waiting` for some or all of its games.
        overdue: Whether it has no games, although its day has passed or a later week has games.
        series: Its series, or None until it has a game or a ruling.
        is_scheduled: False for a series that counts although no schedule lists it.
    """

    id: str
    fixture: Fixture
    stage: str | None
    best_of: int | None
    state: State
    overdue: bool
    series: Series | None
    is_scheduled: bool

    @property
    def wins(self) -> tuple[int, int] | None:
        """The games won by the home and the away team, or None if there is no series yet."""
        if not self.series:
            return None
        first, second = self.series.wins
        return (first, second) if self.series.teams[0] == self.fixture.home else (second, first)


@dataclass(frozen=True)
class Round(Record):
    """One round of a stage. It is called what the schedule calls it, or else by its week."""

    name: str
    fixtures: tuple[FixtureState, ...]


@dataclass(frozen=True)
class StageRounds(Record):
    """A stage that is not in the table, with its rounds in order."""

    name: str
    rounds: tuple[Round, ...]


class Calendar:
    """The order and the days of a season's weeks, as its schedule and its games show them."""

    def __init__(self, league: League, played: Sequence[tuple[str | None, date | None]]) -> None:
        """`played` is the week and the day of each game, in playing order."""
        self.today = datetime.now(league.zone).date()
        self._days: dict[str | None, list[date]] = {}
        for week, day in (*((fixture.week, fixture.day) for fixture in league.fixtures), *played):
            self._days.setdefault(week, []).extend([day] if day else [])
        self._appearance = {week: place for place, week in enumerate(self._days) if week}
        weeks_played = {week for week, _ in played if week}
        self._latest_played = max(map(self.order, weeks_played), default=None)

    def order(self, week: str | None) -> tuple[int, int, str]:
        """Return a sort key. Named weeks follow the numbered ones, in the order that they come."""
        if week and not week.isdecimal():
            return 2, self._appearance.get(week, len(self._days)), week
        return week_order(week)

    def is_overdue(self, fixture: Fixture) -> bool:
        """Return whether a fixture's day has passed, or a later week has games."""
        overtaken = self._latest_played and self._latest_played > self.order(fixture.week)
        return bool(overtaken or (fixture.day and fixture.day < self.today))

    def bounds(self, week: str | None) -> tuple[date, date]:
        """Return the earliest and the latest day on which a week can have begun.

        No week stands for the whole season.
        """
        if week and (days := self._days.get(week)):
            return min(days), min(days)
        if not week:
            days = [day for days in self._days.values() for day in days]
            return min(days, default=date.min), max(days, default=self.today)
        before: list[date] = []
        after: list[date] = []
        for other in filter(None, self._days):
            (before if self.order(other) < self.order(week) else after).extend(self._days[other])
        return max(before, default=date.min), min(after, default=max([self.today, *before]))


def nearest_fixture(fixtures: Sequence[Fixture], day: date | None) -> Fixture | None:
    """Return which of two teams' fixtures is meant by something that has a day but no week."""
    if len(fixtures) == 1 and not (day and fixtures[0].day):
        return fixtures[0]
    apart = {fixture: abs(fixture.day - day) for fixture in fixtures if day and fixture.day}
    near = [fixture for fixture in apart if apart[fixture] <= _SAME_WEEK]
    return min(near, key=apart.__getitem__, default=None)


def meetings_meant(
    league: League, ruling: SeriesRuling, meetings: Sequence[Meeting]
) -> list[Meeting]:
    """Return those of two teams' meetings that a ruling on their series is about."""
    in_week = [meeting for meeting in meetings if ruling.week and meeting.week == ruling.week]
    if scheduled := [meeting for meeting in in_week if meeting.fixture]:
        on_day = _played_on(league, ruling, scheduled)
        on_day += [each for each in scheduled if each.fixture and each.fixture.day == ruling.day]
        # Of two fixtures in one week, it is the one that is still open.
        ranked = sorted(
            scheduled,
            key=lambda each: (
                bool(each.ruling),
                not (ruling.day and each in on_day),
                each.series(each.games).is_final and bool(each.games),
            ),
        )
        return ranked[:1]
    if ruling.day and (on_day := _played_on(league, ruling, meetings)):
        return on_day
    if not ruling.week:
        fixture = nearest_fixture([each.fixture for each in meetings if each.fixture], ruling.day)
        return [each for each in meetings if fixture and each.fixture is fixture]
    return [] if ruling.day else in_week


def _played_on(league: League, ruling: SeriesRuling, meetings: Sequence[Meeting]) -> list[Meeting]:
    day = ruling.day
    exact = [each for each in meetings if any(game.day == day for game in each.games)]
    if exact or league.time_zone or not day:
        return exact
    # A league with no time zone still writes its own dates, which may be a day from UTC's.
    return [
        each
        for each in meetings
        if not (ruling.week and each.week and ruling.week != each.week)
        and any(_could_be_on(game, day) for game in each.games)
    ]


def _could_be_on(game: LeagueGame, day: date) -> bool:
    moment = utc_moment(game.at)
    return (moment + _EARLIEST_ZONE).date() <= day <= (moment + _LATEST_ZONE).date()


def fixture_state(meeting: Meeting, series: Series | None, calendar: Calendar) -> FixtureState:
    """Return how far a meeting has come."""
    fixture = meeting.fixture or Fixture(meeting.week or "", *meeting.teams)
    return FixtureState(
        id=meeting.id,
        fixture=fixture,
        stage=meeting.stage.name if meeting.stage else None,
        best_of=meeting.best_of,
        state=_STATES.get(series.status, "waiting") if series else "waiting",
        overdue=not series and not meeting.games and calendar.is_overdue(fixture),
        series=series,
        is_scheduled=meeting.fixture is not None,
    )


def stage_rounds(league: League, states: Sequence[FixtureState]) -> tuple[StageRounds, ...]:
    """Gather the fixtures of each stage that is not in the table into rounds."""
    stages = []
    for stage in league.stages:
        rounds = defaultdict(list)
        for state in () if stage.table else states:
            if fold(state.stage or "") == fold(stage.name):
                by_week = week_name(state.fixture.week).capitalize()
                rounds[state.fixture.round or by_week].append(state)
        if rounds:
            listed = tuple(Round(name, tuple(fixtures)) for name, fixtures in rounds.items())
            stages.append(StageRounds(stage.name, listed))
    return tuple(stages)
