"""Sorting a season's games and rulings into meetings, each of which is at most one series."""

from collections import defaultdict
from dataclasses import replace

from backpost.library.labels import week_name
from backpost.library.league.fixtures import meetings_meant
from backpost.library.league.judging import Judge, Teams
from backpost.library.league.rulings import (
    AnyRuling,
    Forfeit,
    SeriesRuling,
    SeriesScore,
)
from backpost.library.league.series import LeagueGame, Meeting, alphabetical, divide


class Meetings:
    """Every meeting that was played, scheduled or ruled on.

    Attributes:
        all: The meetings, those that have a fixture first.
        idle: The rulings that can have no effect, each with the reason.
    """

    def __init__(self, judge: Judge) -> None:
        self.judge, self.league = judge, judge.league
        self.idle: list[tuple[AnyRuling, str]] = []
        self.all = self._divide_games()
        self._by_teams: dict[Teams, list[Meeting]] = defaultdict(list)
        for meeting in self.all:
            self._by_teams[meeting.teams].append(meeting)
        self._apply_rulings()

    def of(self, teams: Teams) -> list[Meeting]:
        """Return every meeting of two teams, given in alphabetical order."""
        return self._by_teams[teams]

    def _divide_games(self) -> list[Meeting]:
        """Give each game to its fixture or, if there is none, to a meeting of its own."""
        league = self.league
        planned: dict[tuple[Teams, str | None], list[Meeting]] = defaultdict(list)
        for fixture in self.judge.schedule:
            teams = alphabetical(fixture.home, fixture.away)
            meetings = planned[teams, fixture.week]
            meetings.append(Meeting(league, teams, fixture.week, fixture, len(meetings)))
        played: dict[tuple[Teams, str | None], list[LeagueGame]] = defaultdict(list)
        for game in self.judge.games:
            played[game.teams, game.week].append(game)
        self._scheduled_weeks = {week for _, week in planned}
        for key, games in played.items():
            unplanned = [Meeting(league, *key, scheduled=self._needs_no_fixture(key[1]))]
            planned[key] = divide(games, planned.get(key) or unplanned)
        return [meeting for meetings in planned.values() for meeting in meetings]

    def _needs_no_fixture(self, week: str | None) -> bool:
        """A stage may claim weeks that the schedule leaves to a bracket elsewhere."""
        claimed = week not in self._scheduled_weeks and self.league.stage_of(week)
        return not self.league.fixtures or bool(claimed)

    def _apply_rulings(self) -> None:
        for ruling in self.league.rulings:
            if isinstance(ruling, SeriesRuling) and not ruling.undone:
                spelled = self._spelled(ruling)
                teams = alphabetical(*map(self.judge.team_named, spelled.teams))
                if why := self._apply(spelled, teams):
                    self.idle.append((ruling, why))
        for move in self.league.moves:
            teams = alphabetical(*map(self.judge.team_named, move.teams))
            weeks = {meeting.week for meeting in self.of(teams) if meeting.fixture}
            if move.to_week not in weeks and not self._needs_no_fixture(move.to_week):
                self.idle.append((move, f"they have no fixture in {week_name(move.to_week)}."))

    def _spelled(self, ruling: SeriesRuling) -> SeriesRuling:
        if isinstance(ruling, Forfeit):
            return replace(ruling, winner=self.judge.team_named(ruling.winner))
        if isinstance(ruling, SeriesScore):
            score = {self.judge.team_named(team): won for team, won in ruling.score.items()}
            return replace(ruling, score=score)
        return ruling

    def _apply(self, ruling: SeriesRuling, teams: Teams) -> str | None:
        """Put a ruling on the series that it is about, or return why it can have no effect."""
        meetings = [meeting for meeting in self.of(teams) if meeting.scheduled]
        meant = meetings_meant(self.league, ruling, meetings)
        if any(meeting.fixture and meeting.ruling for meeting in meant):
            return "this has no effect, as that series has a ruling. Undo that one first."
        if open_to_it := [meeting for meeting in meant if not meeting.ruling]:
            meeting, *others = open_to_it
            for other in others:
                meeting.games, other.games = meeting.games + other.games, []
        elif not self._needs_no_fixture(ruling.week):
            return "this has no effect, as it fits no fixture of theirs. Give the fixture's week."
        else:
            played = [meeting for meeting in meetings if meeting.games and not meeting.ruling]
            if played and not (ruling.day or (ruling.week and all(each.week for each in played))):
                self.judge.warnings.append(
                    f"{' and '.join(teams)} have both a ruling and a played series, and "
                    "both count. If it replaces that series, give the ruling the series' date."
                )
            ordinal = sum(meeting.week == ruling.week for meeting in meetings)
            meeting = Meeting(self.league, teams, ruling.week, ordinal=ordinal)
            self._by_teams[teams].append(meeting)
            self.all.append(meeting)
        meeting.ruling = ruling
        return None
