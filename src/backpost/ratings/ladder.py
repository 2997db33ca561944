"""The series of one team size and mode, in playing order, as the arrays that models read."""

import math
from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from backpost.ratings.notebook import ladder_html, series_table
from backpost.ratings.series import Appearance, Series, Team, in_utc

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

# A roster with fewer games together is new, as in the article that docs/ratings-method.md names.
NEW_ROSTER_GAMES = 10
_SECONDS_PER_DAY = 86_400
_NO_REGION = frozenset({"", "INT", "INTL", "INTERNATIONAL", "GLOBAL", "WORLD"})
# Exports hold lengths such as -1 and 55.
_LONGEST_BEST_OF = 11


def day_of(date: datetime) -> float:
    return in_utc(date).timestamp() / _SECONDS_PER_DAY


class Ladder:
    """The series of one team size and mode, in playing order. Get one from `History.ladder`.

    `name`, `team_size`, `mode`, `series`, `table` and `len(ladder)` are public. The rest serves
    the models and may change.

    >>> history = read_history("synthetic-league.csv")
    >>> ladder = history.ladder(team_size=3)
    >>> ladder.name, ladder.series[0].id
    ('3v3 Soccar', 'S1')
    """

    def __init__(self, series: Sequence[Series]) -> None:
        # Arrays are indexed [series, team, place]. Team 0 is the one whose ids sort first, whatever
        # its colour, so swapping blue and orange mirrors every model's result exactly.
        self.series = tuple(series)
        self.mode = series[0].mode
        self.team_size = len(series[0].blue.players)
        self.name = f"{self.team_size}v{self.team_size} {self.mode}"
        self.appearances: list[Appearance] = []
        blue_first = []
        by_id = attrgetter("id")
        for played in series:
            blue, orange = (
                sorted(played.blue.players, key=by_id),
                sorted(played.orange.players, key=by_id),
            )
            blue_first.append(blue[0].id < orange[0].id)
            self.appearances += blue + orange if blue_first[-1] else orange + blue
        self.blue_first: Mask = np.array(blue_first)
        self.numbers: dict[str, int] = {}
        """Player id to number, in order of first appearance."""
        numbers = [self.numbers.setdefault(a.id, len(self.numbers)) for a in self.appearances]
        self.players: Ints = np.array(numbers, np.intp).reshape(-1, 2, self.team_size)
        self.days: Floats = np.array([day_of(played.date) for played in series])
        self.first_won: Mask = np.array([s.winner == "blue" for s in series]) == self.blue_first
        games = np.array([s.games or ((1, 0) if s.winner == "blue" else (0, 1)) for s in series])
        self.games: Ints = np.where(self.blue_first[:, None], games, games[:, ::-1])
        covered = np.array([played.games_with_stats or 0 for played in series])
        self.games_with_stats: Ints = np.where(covered > 0, covered, games.sum(axis=1))
        lengths = [s.best_of if 0 < (s.best_of or 0) <= _LONGEST_BEST_OF else None for s in series]
        self.best_of: Floats = np.array(lengths, float)
        self.regions = [
            None if (name := played.region.upper()) in _NO_REGION else name for played in series
        ]
        self.rosters, self.games_together = _rosters(self.players, games.sum(axis=1))
        self.new_roster: Mask = self.games_together.min(axis=1) < NEW_ROSTER_GAMES
        self._stats: dict[str, Floats] = {}

    def __len__(self) -> int:
        return len(self.series)

    def __repr__(self) -> str:
        return f"<Ladder {self.name}: {len(self)} series>"

    def _repr_html_(self) -> str:
        return ladder_html(self.name, self.series)

    def table(self) -> Any:
        """Return a `pyarrow.Table` with a row for each player in each series, in playing order.

        Each stat's totals are in a column such as `stat_score`. For who is best, see
        `Ratings.table`. This needs the `parquet` extra.

        >>> ladder = read_history("synthetic-league.csv").ladder(team_size=3)
        >>> ladder.table().num_rows == 6 * len(ladder)
        True
        """
        return series_table(self.series, self.stat_names())

    def stat(self, name: str) -> Floats:
        """Return each player's total in each series, or NaN where it is unknown."""
        if name not in self._stats:
            values = np.array([a.stats.get(name, math.nan) for a in self.appearances], float)
            values[np.isinf(values)] = math.nan
            self._stats[name] = values.reshape(self.players.shape)
        return self._stats[name]

    def stat_names(self) -> list[str]:
        """Return the name of every stat that any player has."""
        return sorted({name for appearance in self.appearances for name in appearance.stats})

    def count_before(self, date: datetime) -> int:
        """Count the series played before this moment."""
        return int(self.days.searchsorted(day_of(date)))

    def count_through(self, date: datetime) -> int:
        """Count the series played up to and including this moment."""
        return int(self.days.searchsorted(day_of(date), side="right"))

    def team(self, series: int, team: int) -> Team:
        """Return team 0 or team 1 of the series at this index."""
        played = self.series[series]
        return played.blue if self.blue_first[series] == (team == 0) else played.orange

    def line_up(self, series: int, team: int) -> list[Appearance]:
        """Return one team's players in one series, in the order of `players`."""
        start = (2 * series + team) * self.team_size
        return self.appearances[start : start + self.team_size]

    def records(self, members: Ints) -> Ints:
        """Return the series played, won and undecided by each player or roster, in three rows.

        `members` has their numbers for the first series, indexed [series, team, ...]. The parts of
        one series count once, with the result of the whole.
        """
        series = self.series[: len(members)]
        numbers: dict[str | int, int] = {}
        wholes = np.array([numbers.setdefault(s.part_of or n, n) for n, s in enumerate(series)])
        winners = np.array([(s.series_winner if s.part_of else s.winner) or "" for s in series])
        members = members.reshape(len(series), 2, -1)
        _, once = np.unique(members * len(series) + wholes[:, None, None], return_index=True)
        index, team, _ = np.unravel_index(once, members.shape)
        sides = np.where(self.blue_first[index] == (team == 0), "blue", "orange")
        counts = (np.ones(len(once)), winners[index] == sides, winners[index] == "")
        return np.array([np.bincount(members.ravel()[once], count) for count in counts], np.intp)

    def iso_day(self, series: int) -> str:
        """Return the day in UTC of the series at this index, such as `2025-03-01`."""
        return in_utc(self.series[series].date).date().isoformat()


def _rosters(players: Ints, games: Ints) -> tuple[Ints, Ints]:
    """Return each team's roster number, and the games that it had played together before."""
    numbers: dict[tuple[int, ...], int] = {}
    teams = players.reshape(-1, players.shape[2]).tolist()
    rosters = [numbers.setdefault(tuple(team), len(numbers)) for team in teams]
    so_far, together = [0] * len(numbers), []
    for roster, played in zip(rosters, games.repeat(2).tolist(), strict=True):
        together.append(so_far[roster])
        so_far[roster] += played
    return np.array(rosters).reshape(-1, 2), np.array(together).reshape(-1, 2)
