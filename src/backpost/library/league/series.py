"""A league's games, grouped into the series that earn points."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from backpost.library.league.rules import Forfeit, League
from backpost.library.results import Record
from backpost.text import fold

SeriesStatus = Literal["played", "awarded", "incomplete", "held"]


@dataclass(frozen=True)
class LeagueGame(Record):
    """A game as its league counts it, after any ruling.

    Attributes:
        match_id: The match's id in the library.
        started_at: When it began, in ISO 8601, or None if the replay does not say.
        at: The same moment as Unix time, for ordering.
        week: The week that it was imported under.
        teams: The two teams in alphabetical order, whatever their colours.
        goals: The goals in the order of `teams`, or None if they do not count.
        winner: The team that won, or None while the game is held.
        blue: The team that played blue.
        overtime: Whether it went to overtime.
        forfeit: Whether a team gave up during play.
        held: Why its result is in doubt, or None if it is not.
        override: The reason for an admin's ruling on it, or None if there is none.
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


@dataclass(frozen=True)
class Series(Record):
    """A meeting of two teams over one or more games.

    Attributes:
        teams: The two teams in alphabetical order.
        week: The week that its games were imported under.
        started_at: When its first game began, or the day of the forfeit, if that is known.
        wins: The games won, in the order of `teams`.
        winner: The team that won, or None if the series is drawn or undecided.
        status: `played`, `awarded` by a forfeit, `incomplete`, or `held` for review.
        reason: Why it was awarded or is undecided, or None if it was simply played.
        games: Its games in playing order. An awarded series has none.
    """

    teams: tuple[str, str]
    week: str | None
    started_at: str | None
    wins: tuple[int, int]
    winner: str | None
    status: SeriesStatus
    reason: str | None
    games: tuple[LeagueGame, ...]

    @property
    def is_final(self) -> bool:
        """Whether the series earns points. A final series with no winner is a draw."""
        return self.status in ("played", "awarded")


def alphabetical(team: str, other: str) -> tuple[str, str]:
    """Return two teams in the order in which a game or a series lists them."""
    return (team, other) if (fold(team), team) <= (fold(other), other) else (other, team)


def group_series(league: League, games: Iterable[LeagueGame]) -> list[Series]:
    """Group games, given in playing order, into series. Line-ups and colours may change in one."""
    meetings: dict[tuple[object, ...], list[list[LeagueGame]]] = defaultdict(list)
    for game in games:
        runs = meetings[game.teams, game.week]
        if runs and _continues(league, runs[-1], game):
            runs[-1].append(game)
        else:
            runs.append([game])
    return [_series(league, run) for runs in meetings.values() for run in runs]


def _wins(run: Sequence[LeagueGame]) -> tuple[int, int]:
    first, second = (sum(game.winner == team for game in run) for team in run[0].teams)
    return first, second


def _is_over(league: League, run: Sequence[LeagueGame]) -> bool:
    if not league.best_of or not league.wins_needed:
        return False
    clinched = max(_wins(run)) >= league.wins_needed and not league.all_games_played
    return clinched or len(run) >= league.best_of


def _continues(league: League, run: Sequence[LeagueGame], game: LeagueGame) -> bool:
    if _is_over(league, run):
        return False
    # Within a week, a series of known length may be finished on another day.
    resumed = bool(league.best_of and game.week)
    return resumed or game.at - run[-1].at <= 60 * league.series_gap_min


def _series(league: League, run: Sequence[LeagueGame]) -> Series:
    first, wins = run[0], _wins(run)
    held = sum(game.held is not None for game in run)
    lead = wins[0] - wins[1]
    status: SeriesStatus = "played"
    reason = None
    clinched = max(wins) >= league.wins_needed if league.wins_needed else abs(lead) > held
    if held and not clinched:
        status, reason = "held", "A game that could decide it is held for review."
    elif league.best_of and not clinched and len(run) < league.best_of:
        status, reason = "incomplete", f"Nobody has won this best of {league.best_of} yet."
    ahead = first.teams[0] if lead > 0 else first.teams[1]
    winner = ahead if lead and status == "played" else None
    return Series(
        first.teams, first.week, first.started_at, wins, winner, status, reason, tuple(run)
    )


def awarded_series(league: League, forfeit: Forfeit, winner: str, loser: str) -> Series:
    """Return the series that a forfeit awards, given the league's spelling of its teams."""
    games = (league.wins_needed or 1) if forfeit.games is None else forfeit.games
    teams = alphabetical(winner, loser)
    wins = (games, 0) if teams[0] == winner else (0, games)
    day = forfeit.day.isoformat() if forfeit.day else None
    return Series(teams, forfeit.week, day, wins, winner, "awarded", forfeit.reason, ())
