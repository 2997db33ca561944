"""A league's rules applied to the stored games: who played whom, and what counts."""

import math
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date

from backpost import series_rule
from backpost.library.db import listing
from backpost.library.findings import results_from_headers
from backpost.library.labels import label, week_label, week_name
from backpost.library.league.fixtures import Calendar, FixtureState, fixture_state
from backpost.library.league.games import StoredGame, load_games
from backpost.library.league.judging import GamePlace, GameStatus, Judge
from backpost.library.league.meetings import Meetings
from backpost.library.league.rules import League
from backpost.library.league.rulings import (
    SeriesScore,
    describe_ruling,
)
from backpost.library.league.series import LeagueGame, Meeting, Series, alphabetical
from backpost.library.results import MatchFilter, Record
from backpost.library.stated_scores import Statements, stated_scores
from backpost.text import counted

LEADER_STATS = (
    *("scoreboard.score", "scoreboard.goals", "scoreboard.assists", "scoreboard.saves"),
    *("scoreboard.shots", "demos.inflicted"),
)


@dataclass(frozen=True)
class LeftOut(Record):
    """A game that does not count towards the table, with a sentence that says why.

    `game` names it by week, teams and number.
    """

    match_id: str
    file: str
    reason: str
    game: str = ""


def with_league_tag(where: MatchFilter, league: League | None) -> MatchFilter:
    """Narrow a filter to the league's tag, if it names no league or names this one by its name."""
    if not league or not league.tag:
        return where
    by_name = league.revision is not None and label(where.league) == label(league.name)
    return where if where.league and not by_name else replace(where, league=league.tag)


def _league_filter(db: sqlite3.Connection, league: League, where: MatchFilter) -> MatchFilter:
    """Narrow a filter to the matches imported under the league's tag or, if any, its name."""
    where = with_league_tag(where, league)
    named = "SELECT 1 FROM matches WHERE league = ?"
    if not where.league and db.execute(named, (label(league.name),)).fetchone():
        return replace(where, league=league.name)
    return where


class Season:
    """The games that a filter selects, judged by a league's rules.

    Everything that names a league reads this, so no two of them can disagree. The whole season
    is judged before the filter is applied, so one week's table agrees with the season's.

    Attributes:
        meetings: Every meeting that was played, scheduled or ruled on, whatever the filter.
        meetings_of: Returns those of two teams, given in alphabetical order.
        results: The series of each meeting that has one, by week and then by time.
        series: Those series.
        games: The games in those series.
        places: Where each of the league's games stands, by match id, in playing order.
        stored: The line-ups and teams of each game, by match id.
        selected: The ids of the matches that the filter selects, including any in `outside`.
        outside: The ids of the matches that have nothing to do with the league.
        left_out: The league's games that do not count, apart from those that are held.
        takes_untagged: Whether it has a file that claims every match, tagged or not.
        idle: The rulings that can have no effect, each with the reason.
        warnings: Sentences about what may be a mistake in the league or the filter.
    """

    def __init__(
        self, db: sqlite3.Connection, league: League, where: MatchFilter, *, leaders: bool = False
    ) -> None:
        """With `leaders`, each driver has the figures of `LEADER_STATS`, which are slow to read."""
        self.league = league
        self.where = where = _league_filter(db, league, where)
        undated = replace(where, week=None, since=None, until=None)
        # One league may hold a competition in each mode and team size, so those narrow it first.
        whole = MatchFilter(league=where.league, mode=where.mode, team_size=where.team_size)
        self.picks_games = undated != replace(whole, league_file=where.league_file)
        self.takes_untagged = bool(league.source) and not where.league
        scope = whole if where.league else undated
        figures = LEADER_STATS if leaders else ()
        games = list(load_games(db, scope, figures, in_league=self.takes_untagged))
        self.judge = judge = Judge(db, league, games)
        self.stored, self.outside, self.warnings = judge.stored, judge.outside, judge.warnings
        self.team_named = judge.team_named
        self.places = judge.places
        self._has_games = bool(games)
        played = [(self.stored[id_].game.week or p.week, p.day) for id_, p in self.places.items()]
        self.calendar = Calendar(league, played)
        self.selected = self._select(db, undated)
        meetings = Meetings(judge)
        self.meetings, self.meetings_of, self.idle = meetings.all, meetings.of, meetings.idle
        results = [(each, series) for each in self.meetings if (series := self._settle(each))]
        self.results = dict(sorted(results, key=lambda pair: self._week_and_time(pair[1])))
        self._place_set_aside()
        self.series = list(self.results.values())
        self.games = [game for series in self.series for game in series.games]
        self.places = {id_: place for id_, place in self.places.items() if id_ in self.selected}
        self.left_out = self._left_out(held=False)
        self.warnings += [f"{describe_ruling(ruling)}: {why}" for ruling, why in self.idle]
        self._warn_of_scope(db, games)
        self._stated = stated_scores(db, league.tag, league.team_called)

    def filter_for(self, match_ids: Iterable[str]) -> MatchFilter:
        """Return a filter for just these of the matches in `selected`.

        It has no week or days, since a league can move a game to another week and has a time zone.
        """
        return replace(self.where, week=None, since=None, until=None, ids=tuple(match_ids))

    def unstruck(self) -> MatchFilter:
        """Return a filter for the selected games that no rule or ruling keeps out."""
        return self.filter_for(id_ for id_, place in self.places.items() if not place.is_struck)

    def covers(self, week: str | None, day: date | None = None) -> bool:
        """Return whether something of this week and day, which has no game, is within the filter.

        It has no tag and no players, so a filter by those leaves it out.
        """
        where = self.where
        if self.picks_games or (where.week and week != week_label(where.week)):
            return False
        if (where.mode or where.team_size) and not self._has_games:
            return False
        if not (where.since or where.until):
            return True
        first, last = (day, day) if day else self.calendar.bounds(week)
        return (where.since or date.min) <= first and last <= (where.until or date.max)

    def is_ruled_on(self, match_id: str) -> bool:
        """Return whether an override decides this match's result."""
        return match_id in self.places and self.places[match_id].ruled

    def played_for(self, meeting: Meeting) -> list[GamePlace]:
        """Return a meeting's games, with any in no series that its teams played in its week."""
        return [
            place
            for place in self.places.values()
            if place.week == meeting.week
            and {place.blue, place.orange} == set(meeting.teams)
            and place.series_id in (None, meeting.id)
        ]

    def statements(self, meeting: Meeting) -> Statements:
        """Return the score that each team's captain last stated for a meeting."""
        return self._stated[frozenset(meeting.teams), meeting.week, meeting.ordinal]

    def replays_contradict(self, meeting: Meeting, stated: Mapping[str, int]) -> bool:
        """Return whether a meeting's games rule out a stated score.

        A game that an admin has ruled on may have been stated either way.
        """
        series = self.results.get(meeting)
        if not series:
            return False
        as_played = [game for game in series.games if not self.is_ruled_on(game.match_id)]
        shown = dict(zip(meeting.teams, meeting.wins(as_played), strict=True))
        is_whole = series.is_final and not any(game.held for game in series.games)
        if is_whole and not any(place.ruled for place in self.played_for(meeting)):
            return stated != shown
        return any(shown[team] > stated[team] for team in shown)

    def not_counting(self) -> list[LeftOut]:
        """Return every game that does not count, beginning with those that are held."""
        return self._left_out(held=True) + self.left_out

    def states(self) -> list[FixtureState]:
        """Return the state of each fixture, and of each series that needs none, by week."""
        states = [
            fixture_state(meeting, self.results.get(meeting), self.calendar)
            for meeting in self.meetings
            if meeting in self.results
            or (meeting.fixture and not meeting.games and self.covers(meeting.week, meeting.day))
        ]
        return sorted(states, key=lambda state: self.calendar.order(state.fixture.week))

    def _left_out(self, *, held: bool) -> list[LeftOut]:
        return [
            LeftOut(id_, self.stored[id_].game.file, place.reason or "", place.name)
            for id_, place in self.places.items()
            if not place.counts and (place.status == "held") == held
        ]

    def _select(self, db: sqlite3.Connection, undated: MatchFilter) -> set[str]:
        """Apply the filter, with the league's own weeks and days for the games that are in it."""

        def fitting(where: MatchFilter) -> set[str]:
            condition, values = listing.conditions(db, where)
            rows = db.execute(f"SELECT id FROM matches WHERE {condition}", values)
            return {row[0] for row in rows}

        where, week = self.where, week_label(self.where.week)
        first, last = where.since or date.min, where.until or date.max
        ours = {
            id_
            for id_, place in self.places.items()
            if (not week or place.week == week)
            and (not (where.since or where.until) or (place.day and first <= place.day <= last))
        }
        ours = ours & fitting(undated) if self.picks_games else ours
        return ours | (self.outside & fitting(where) if self.outside else set())

    def _settle(self, meeting: Meeting) -> Series | None:
        """Record where a meeting's games stand, and return its series within the filter."""
        ruling = meeting.ruling
        status: GameStatus
        games: list[LeagueGame] = []
        if not meeting.scheduled:
            when = f"in {week_name(meeting.week)}" if meeting.week else "near this day"
            status, reason = "unscheduled", f"These teams have no fixture {when}."
        elif ruling and not isinstance(ruling, SeriesScore):
            status, reason = "forfeited", f"Forfeited: {ruling.reason}"
        else:
            games = meeting.counted_games()
            status, reason = "extra", "An extra game: the series was already decided."
        self._place(meeting, games, status, reason)
        if isinstance(ruling, SeriesScore):
            self._check_score(meeting, ruling, games)
        games = [game for game in games if game.match_id in self.selected]
        if not ruling:
            return meeting.series(games) if games else None
        if meeting.games:
            is_wanted = any(game.match_id in self.selected for game in meeting.games)
        else:
            is_wanted = self.covers(meeting.week, meeting.day)
        return meeting.series(games) if is_wanted else None

    def _place(
        self, meeting: Meeting, kept: list[LeagueGame], status: GameStatus, reason: str
    ) -> None:
        """Put a meeting's games in its series. Those that are not `kept` take this status."""
        holds = {game.match_id: game.held for game in kept}
        series_id = meeting.id if meeting.scheduled else None
        stage = meeting.stage.name if meeting.stage else None
        for game in meeting.games:
            place = replace(self.places[game.match_id], series_id=series_id, stage=stage)
            if game.match_id not in holds:
                place = replace(place, status=status, reason=reason)
            elif held := holds[game.match_id]:
                place = replace(place, status="held", reason=f"Held: {held}.")
            if not place.counts:
                place = replace(place, winner=None, stats_count=False, goals=None)
            self.places[game.match_id] = place

    def _place_set_aside(self) -> None:
        """Say in which series each void, extra or unfinished game was played: the nearest."""
        for id_, place in self.places.items():
            if place.series_id or not (place.blue and place.orange):
                continue
            at = self.stored[id_].game.at
            apart = {
                meeting: min((abs(game.at - at) for game in meeting.games), default=math.inf)
                for meeting in self.meetings_of(alphabetical(place.blue, place.orange))
                if meeting.scheduled and meeting.week == place.week
            }
            nearest = min(apart, key=apart.__getitem__, default=None)
            gap_min = self.league.series_gap_min
            if nearest and series_rule.follows(apart[nearest], gap_min, resumable=bool(place.week)):
                stage = nearest.stage.name if nearest.stage else None
                self.places[id_] = replace(place, series_id=nearest.id, stage=stage)

    def _check_score(self, meeting: Meeting, ruling: SeriesScore, games: list[LeagueGame]) -> None:
        for team, won in zip(meeting.teams, meeting.wins(games), strict=True):
            if won > ruling.score[team]:
                self.warnings.append(
                    f"{describe_ruling(ruling)}, but the replays show {counted(won, 'win')} for "
                    f"{team}. Void any that should not count."
                )

    def _week_and_time(self, series: Series) -> tuple[object, ...]:
        # A tilde sorts after any date, so a series without one comes last in its week.
        return self.calendar.order(series.week), series.started_at or "~", series.teams

    def _warn_of_scope(self, db: sqlite3.Connection, games: list[StoredGame]) -> None:
        # A week may have only fixtures, forfeits or moved games, and a new league has no games.
        is_new = self.league.revision is not None and not games
        has_week = week_label(self.where.week) in {meeting.week for meeting in self.meetings}
        asked = replace(self.where, week=None) if has_week else self.where
        if not is_new and (unused := listing.unused_label(db, asked)):
            self.warnings.append(unused)
        leagues = sorted({game.league for game in games if game.league and game.id in self.stored})
        if len(leagues) > 1:
            self.warnings.append(
                f"This mixes the leagues {', '.join(leagues)}. Choose one with --league."
            )
        if outside := len(self.outside & self.selected):
            matches = counted(outside, "match", "matches")
            self.warnings.append(f"Left out: {matches} from outside the league.")
        rules = self.league.rules
        unchecked = sum(self.stored[game.match_id].game.mutators is None for game in self.games)
        if unchecked and (rules.length_min or rules.mutators is False):
            self.warnings.append(
                f"The length and mutators of {counted(unchecked, 'game')} are not known, so were "
                "not checked. `backpost matches refresh` may read them."
            )
        if old := len(results_from_headers(db) & self.stored.keys()):
            self.warnings.append(
                f"An older backpost took the result of {counted(old, 'game')} from the header, "
                "which is easy to edit. `backpost matches refresh` checks it against the frames."
            )
        if not self.where.league:
            return
        start = min((game.at for game in games), default=0)
        untagged = db.execute(
            "SELECT count(*) FROM matches WHERE league IS NULL AND at >= ? "
            "AND lower(match_type) != 'online'",
            (start,),
        ).fetchone()[0]
        if untagged:
            self.warnings.append(
                f"Left out: {counted(untagged, 'private match', 'private matches')} in no league. "
                "`backpost matches tag` can add those that belong."
            )
