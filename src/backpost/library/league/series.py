"""A league's games, grouped into the series that earn points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from backpost import series_rule
from backpost.library.league.rules import Fixture, League, Stage
from backpost.library.league.rulings import Forfeit, SeriesRuling, SeriesScore
from backpost.library.results import Record
from backpost.match_keys import short_id
from backpost.text import fold

SeriesStatus = Literal["played", "awarded", "incomplete", "held"]
TOO_MANY = "The series has more games than it needed"


@dataclass(frozen=True)
class LeagueGame(Record):
    """A game as its league counts it, after any ruling.

    Attributes:
        match_id: The match's id in the library.
        started_at: When it began, in ISO 8601 and the league's time zone, or None if unknown.
        at: The same moment as Unix time, for ordering.
        week: The week that it counts in: the one it was imported under, unless it was moved.
        teams: The two teams in alphabetical order, whatever their colours.
        goals: The goals in the order of `teams`, or None if they do not count.
        winner: The team that won, or None while the game is held.
        blue: The team that played blue.
        overtime: Whether it went to overtime.
        forfeit: Whether a team gave up during play.
        held: Why its result is in doubt, or None if it is not.
        override: The reason for an admin's ruling on it, or None if there is none.
        number: Its place among the games that the teams played that week, from 1.
    """

    match_id: str
    started_at: str | None
    at: int
    week: str | None
    teams: tuple[str, str]
    goals: tuple[int, int] | None
    winner: str | None
    blue: str
    overtime: bool
    forfeit: bool
    held: str | None
    override: str | None
    number: int = 1

    @property
    def day(self) -> date | None:
        """The day on which it began, in the league's time zone."""
        return day_of(self.started_at)


@dataclass(frozen=True)
class Series(Record):
    """A meeting of two teams over one or more games.

    Attributes:
        teams: The two teams in alphabetical order.
        week: The week that it counts in.
        started_at: When its first game began, or the day of the forfeit, if that is known.
        wins: The games won, in the order of `teams`.
        winner: The team that won, or None if the series is drawn, undecided or forfeited by both.
        status: `played`, `awarded` by a forfeit, `incomplete`, or `held` for review.
        reason: Why it was ruled on or is undecided, or None if it was simply played.
        games: Its games in playing order. An awarded series has none.
        id: A short id, which stays the same as games are added.
        stage: The name of its stage, or None if it is in none.
        in_table: Whether its stage counts towards the table.
    """

    teams: tuple[str, str]
    week: str | None
    started_at: str | None
    wins: tuple[int, int]
    winner: str | None
    status: SeriesStatus
    reason: str | None
    games: tuple[LeagueGame, ...]
    id: str = ""
    stage: str | None = None
    in_table: bool = True

    @property
    def is_final(self) -> bool:
        """Whether the series is decided. One that was played and has no winner is a draw."""
        return self.status in ("played", "awarded")


def alphabetical(team: str, other: str) -> tuple[str, str]:
    """Return two teams in the order in which a game or a series lists them."""
    return (team, other) if (fold(team), team) <= (fold(other), other) else (other, team)


def day_of(started_at: str | None) -> date | None:
    """Return the day of a moment in ISO 8601, in the zone that it is written in."""
    return date.fromisoformat(started_at[:10]) if started_at else None


@dataclass(eq=False)
class Meeting:
    """What two teams played, were meant to play or were ruled to have played, as one series.

    Attributes:
        best_of: The length of the series in its stage.
        ordinal: Which of the two teams' meetings in this week it is, from 0.
        scheduled: False if the league has a schedule that lacks this meeting.
        games: All that they played, including any that prove to be extra.
        ruling: The ruling that decides the series, if there is one.
    """

    league: League
    teams: tuple[str, str]
    week: str | None
    fixture: Fixture | None = None
    ordinal: int = 0
    scheduled: bool = True
    games: list[LeagueGame] = field(default_factory=list)
    ruling: SeriesRuling | None = None
    stage: Stage | None = field(init=False)
    best_of: int | None = field(init=False)

    def __post_init__(self) -> None:
        self.stage = self.league.stage_of(self.week, self.fixture)
        self.best_of = (self.stage and self.stage.best_of) or self.league.best_of

    @property
    def id(self) -> str:
        return short_id("s", *map(fold, self.teams), self.week, self.ordinal)

    @property
    def day(self) -> date | None:
        """The day that its ruling or else its fixture gives."""
        return (self.ruling and self.ruling.day) or (self.fixture.day if self.fixture else None)

    def wins(self, games: Sequence[LeagueGame]) -> tuple[int, int]:
        first, second = (sum(game.winner == team for game in games) for team in self.teams)
        return first, second

    def end_of_series(self, games: Sequence[LeagueGame], start: int = 0) -> int | None:
        """Return where a series that begins at `start` is over, or None if it never is."""
        # A knock-out stage stops once it is won, even where league nights run their full length.
        in_full = self.league.all_games_played and (not self.stage or self.stage.table)
        for end in range(start + 1, min(len(games), start + (self.best_of or 0)) + 1):
            wins = self.wins(games[start:end])
            if series_rule.is_over(wins, end - start, self.best_of, all_games_played=in_full):
                return end
        return None

    def whole_runs(self) -> list[list[LeagueGame]]:
        """Return each unbroken run that is a whole series, if there are more games than it needed.

        Games that are held are passed over, as each may yet be voided.
        """
        games = [game for game in self.games if not game.held]
        if self.end_of_series(games) in (None, len(games)):
            return []
        ends = ((start, self.end_of_series(games, start)) for start in range(len(games)))
        return [games[start:end] for start, end in ends if end]

    def counted_games(self) -> list[LeagueGame]:
        """Return the games without those that were extra. If that is in doubt, all are held."""
        runs = self.whole_runs()
        if len(runs) > 1:
            return [
                replace(game, held=game.held or TOO_MANY, goals=None, winner=None)
                for game in self.games
            ]
        return [game for game in self.games if not runs or game.held or game in runs[0]]

    def series(self, games: Sequence[LeagueGame]) -> Series:
        """Return the series that these games make, under the ruling if there is one."""
        wins, (status, reason) = self.wins(games), self._status(games)
        started_at = games[0].started_at if games else None
        if ruling := self.ruling:
            status = "played" if isinstance(ruling, SeriesScore) else "awarded"
            wins, reason = self._ruled_wins(ruling), ruling.reason
            started_at = started_at or (self.day.isoformat() if self.day else None)
        decided = wins[0] != wins[1] and status in ("played", "awarded")
        winner = self.teams[wins[1] > wins[0]] if decided else None
        if isinstance(ruling, Forfeit):  # it may award no games
            winner = ruling.winner
        stage, in_table = (self.stage.name, self.stage.table) if self.stage else (None, True)
        result = wins, winner, status, reason, tuple(games)
        return Series(self.teams, self.week, started_at, *result, self.id, stage, in_table)

    def _status(self, games: Sequence[LeagueGame]) -> tuple[SeriesStatus, str | None]:
        wins, held = self.wins(games), sum(game.held is not None for game in games)
        if any(game.held == TOO_MANY for game in games):
            return "held", f"{TOO_MANY}, so an admin must say which are extra."
        if self.best_of:
            needed = series_rule.wins_needed(self.best_of)
            # Wins that look extra count here, as a held game may complete a series with them.
            trailing = self.wins(self.games)[wins[1] < wins[0]]
            clinched = max(wins) >= needed and not (held and trailing + held >= needed)
        else:
            clinched = abs(wins[0] - wins[1]) > held
        if held and not clinched:
            return "held", "A game that could decide it is held for review."
        if self.best_of and not clinched and len(games) < self.best_of:
            return "incomplete", f"Nobody has won this best of {self.best_of} yet."
        return "played", None

    def _ruled_wins(self, ruling: SeriesRuling) -> tuple[int, int]:
        won: Mapping[str, int] = {}
        if isinstance(ruling, SeriesScore):
            won = ruling.score
        elif isinstance(ruling, Forfeit):
            needed = series_rule.wins_needed(self.best_of or 1)
            won = {ruling.winner: needed if ruling.games is None else ruling.games}
        return won.get(self.teams[0], 0), won.get(self.teams[1], 0)


def divide(games: Sequence[LeagueGame], meetings: Sequence[Meeting]) -> list[Meeting]:
    """Share out what two teams played in a week, in playing order, among their meetings.

    Each fixture is one series, and the last takes whatever is left. A meeting that has no
    fixture is followed by as many more as the games need.
    """
    meetings, league = list(meetings), meetings[0].league

    def meeting(index: int) -> Meeting:
        while index >= len(meetings) and not meetings[0].fixture:
            meetings.append(replace(meetings[0], ordinal=len(meetings), games=[]))
        return meetings[min(index, len(meetings) - 1)]

    runs: list[list[LeagueGame]] = []
    for sitting in _sittings(league, games):
        last = meeting(len(runs) - 1)
        # Within a week, a series of known length may be finished on another day.
        if runs and last.best_of and last.week and not last.end_of_series(runs[-1]):
            sitting[:0] = runs.pop()
        # Games that divide exactly into whole series were a double-header.
        parts: list[list[LeagueGame]] = []
        start = 0
        while end := meeting(len(runs) + len(parts)).end_of_series(sitting, start):
            parts.append(sitting[start:end])
            start = end
        more_are_due = len(runs) + len(parts) < sum(bool(each.fixture) for each in meetings)
        if start == len(sitting):
            runs += parts
        else:
            runs += [*parts, sitting[start:]] if more_are_due else [sitting]
    for index, run in enumerate(runs):
        meeting(index).games += run
    return [each for each in meetings if each.games or each.fixture]


def _sittings(league: League, games: Sequence[LeagueGame]) -> list[list[LeagueGame]]:
    sittings: list[list[LeagueGame]] = []
    for game in games:
        if sittings and series_rule.follows(game.at - sittings[-1][-1].at, league.series_gap_min):
            sittings[-1].append(game)
        else:
            sittings.append([game])
    return sittings
