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
    """Pairs are in the order of `teams`, which is alphabetical, whatever the colours."""

    match_id: str
    started_at: str | None
    at: int  # Unix time, for ordering
    week: str | None
    teams: tuple[str, str]
    goals: tuple[int, int] | None  # None if they do not count
    winner: str | None  # None while it is held
    blue: str
    overtime: bool
    forfeit: bool
    held: str | None  # why its result is in doubt
    override: str | None  # the reason for the admin's ruling


@dataclass(frozen=True)
class Series(Record):
    """Only `played` and `awarded` series earn points. One with no winner is then a draw."""

    teams: tuple[str, str]
    week: str | None
    started_at: str | None
    wins: tuple[int, int]
    winner: str | None
    status: SeriesStatus
    reason: str | None  # why it was awarded, or is not decided
    games: tuple[LeagueGame, ...]

    @property
    def is_final(self) -> bool:
        return self.status in ("played", "awarded")


def in_order(one: str, other: str) -> tuple[str, str]:
    return (one, other) if (fold(one), one) <= (fold(other), other) else (other, one)


def group_series(league: League, games: Iterable[LeagueGame]) -> list[Series]:
    """`games` are in playing order. Line-ups and colours may change within a series."""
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
    winner = first.teams[lead < 0] if lead and status == "played" else None
    return Series(
        first.teams, first.week, first.started_at, wins, winner, status, reason, tuple(run)
    )


def awarded(league: League, forfeit: Forfeit, winner: str, loser: str) -> Series:
    games = (league.wins_needed or 1) if forfeit.games is None else forfeit.games
    teams = in_order(winner, loser)
    wins = (games, 0) if teams[0] == winner else (0, games)
    day = forfeit.day.isoformat() if forfeit.day else None
    return Series(teams, forfeit.week, day, wins, winner, "awarded", forfeit.reason, ())
