"""A ladder's ratings as of a date, and the questions that can be put to them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from backpost.ratings.formula import Formula
from backpost.ratings.history import History
from backpost.ratings.ladder import Floats, Ladder, day_of
from backpost.ratings.models import as_ladder, chance, check_stats, end_of, run_model
from backpost.ratings.names import Names
from backpost.ratings.notebook import leaderboard_html, leaderboard_table
from backpost.ratings.results import LineUp, Move, PlayerHistory, PlayerRank, Prediction, RosterRank
from backpost.ratings.series import RatingsError
from backpost.ratings.settings import FilterSettings, Settings
from backpost.ratings.steps import surprise

_Rank = TypeVar("_Rank", PlayerRank, RosterRank)
RECENT_DAYS = 30
# A few lucky series can put a newcomer above everyone. Players with fewer than this are ranked
# last, unless the ladder is so young that they have over half as many as anyone has.
SETTLED_SERIES = 5


class Ratings:
    """The ratings of one ladder's players on one day.

    Args:
        series: A ladder, or a history whose longest ladder is used.
        settings: The model and its settings. The default is `FilterSettings()`.
        as_of: The last day whose series count. Without it, time stops at the last series.
        recent_days: How far back a rank's `change` looks.

    >>> ratings = Ratings(read_history("synthetic-league.csv"))
    >>> ratings.as_of
    '2025-08-26'
    """

    def __init__(
        self,
        series: History | Ladder,
        settings: Settings | None = None,
        *,
        as_of: date | None = None,
        recent_days: float = RECENT_DAYS,
    ) -> None:
        self.ladder = ladder = as_ladder(series)
        self.settings = settings or FilterSettings()
        check_stats(ladder, self.settings)
        self._count = ladder.count_through(end_of(as_of)) if as_of else len(ladder)
        if not self._count:
            raise RatingsError(
                f"No {ladder.name} series was played by {as_of}. "
                f"The first is on {ladder.iso_day(0)}."
            )
        self.as_of = end_of(as_of).date().isoformat() if as_of else ladder.iso_day(-1)
        self._day = day_of(end_of(as_of)) if as_of else float(ladder.days[-1])
        self._recent_days = recent_days
        self._run = run_model(ladder, self.settings, self._count, record=True)
        self._ratings = self._run.ratings(self._day)
        self._players = ladder.players[: self._count]
        self._won = np.stack([ladder.first_won, ~ladder.first_won], axis=1)[: self._count]
        self._stats = Formula.parse(self.settings.stat).values(ladder)[: self._count]

    def __repr__(self) -> str:
        return f"<Ratings of {self.ladder.name} on {self.as_of}: {len(self._ratings):,} players>"

    def _repr_html_(self) -> str:
        return leaderboard_html(f"{self.ladder.name} on {self.as_of}", self.leaderboard())

    def table(
        self, *, region: str | None = None, active_days: float | None = None, min_series: int = 1
    ) -> Any:
        """Return the `leaderboard` as a `pyarrow.Table`. This needs the `parquet` extra.

        >>> ratings = Ratings(read_history("synthetic-league.csv"))
        >>> ratings.table(min_series=5)["name"][0].as_py()
        'Oak'
        """
        return leaderboard_table(self._shortlist(self._ranks, region, active_days, min_series))

    def leaderboard(
        self, *, region: str | None = None, active_days: float | None = None, min_series: int = 1
    ) -> tuple[PlayerRank, ...]:
        """Return the players, best first, ranked among those who pass the filters.

        Those who are `provisional` come after all the others.

        Args:
            region: Keep those whose last regional series was in this region.
            active_days: Keep those who played within this many days.
            min_series: Keep those with at least this many series.

        >>> ratings = Ratings(read_history("synthetic-league.csv"))
        >>> [player.name for player in ratings.leaderboard(min_series=5)[:3]]
        ['Oak', 'Ash', 'Poplar']
        """
        return self._shortlist(self._ranks, region, active_days, min_series)

    def rosters(
        self, *, region: str | None = None, active_days: float | None = None, min_series: int = 1
    ) -> tuple[RosterRank, ...]:
        """Return the current line-ups, best first. The filters are as in `leaderboard`.

        A line-up is current if most of its players last played in it.

        >>> ratings = Ratings(read_history("synthetic-league.csv"))
        >>> len(ratings.rosters()[0].players)
        3
        """
        rosters = self.ladder.rosters[: self._count].ravel()
        played, wins, undecided = self.ladder.records(self.ladder.rosters[: self._count])
        size = self.ladder.team_size
        stayers = Counter(appearance // size for appearance in self._latest_appearances)
        ranks = []
        for team in sorted(team for team, count in stayers.items() if count > size / 2):
            roster, (series, side) = rosters[team], divmod(team, 2)
            numbers = self._players[series, side].tolist()
            members = sorted((self._ranks[number] for number in numbers), key=lambda m: m.rank)
            changes = [member.change for member in members if member.change is not None]
            regions = [member.region for member in members]
            rank = RosterRank(
                rank=0,
                team=self.ladder.team(series, side).name or None,
                players=tuple(member.name for member in members),
                player_ids=tuple(member.id for member in members),
                region=max(regions, key=regions.count),
                rating=float(self._ratings[numbers].mean()),
                uncertainty=self._run.uncertainty(numbers, self._day),
                change=sum(changes) / len(changes) if len(changes) == len(members) else None,
                series=int(played[roster]),
                wins=int(wins[roster]),
                last_played=self.ladder.iso_day(series),
                undecided=int(undecided[roster]),
                provisional=sum(member.provisional for member in members) > size / 2,
            )
            ranks.append(rank)
        return self._shortlist(ranks, region, active_days, min_series)

    def player(self, tag_or_id: str) -> PlayerHistory:
        """Return a player's standing, and how each of their series moved it.

        A tag may be past or present, in any case. If several players have used it, this raises an
        `AmbiguousPlayerError`, and if none has, a `RatingsError`.

        >>> ratings = Ratings(read_history("synthetic-league.csv"))
        >>> sum(move.won for move in ratings.player("Oak").moves)
        9
        """
        number = self._names.find(tag_or_id, self._ranks.__getitem__)
        moves: list[Move] = []
        for series, team, place in np.argwhere(self._players == number).tolist():
            moves.append(self._move(series, team, place, moves[-1].after if moves else None))
        rank = self._ranks[number]
        others = tuple(tag for tag in self._names.tags(number) if tag != rank.name)
        return PlayerHistory(rank, others, tuple(moves))

    def predict(
        self, blue: str | Sequence[str], orange: str | Sequence[str], *, best_of: int | None = None
    ) -> Prediction:
        """Return each side's chance of winning a series, whether or not it has played together.

        Args:
            blue: The players' tags or ids, or a team's name for its latest line-up.
            orange: The other side, given in the same way.
            best_of: The series' length, by default the ladder's usual one. Elo ignores it.

        >>> ratings = Ratings(read_history("synthetic-league.csv"))
        >>> chance = ratings.predict("Comets", ["Oak", "Elm", "Yew"], best_of=7).p_blue
        """
        first, second = self._numbers(blue), self._numbers(orange)
        if twice := [n for n in first + second if (first + second).count(n) > 1]:
            raise RatingsError(f"{self._ranks[twice[0]].name} is listed twice. Name each once.")
        if best_of is not None and best_of < 1:
            raise RatingsError(f"A series cannot be a best of {best_of}. Give 1 or more.")
        best_of = best_of or self._usual_best_of()
        ordered = sorted([first, second])
        logit = self._run.logit(ordered[0], ordered[1], self._day, best_of)
        logit = logit if ordered[0] == first else -logit
        return Prediction(
            chance(logit), chance(-logit), best_of, self._line_up(first), self._line_up(second)
        )

    def _usual_best_of(self) -> int | None:
        lengths = np.nan_to_num(self.ladder.best_of[: self._count]).astype(int)
        return int(np.bincount(lengths).argmax()) or None

    def _numbers(self, side: str | Sequence[str]) -> list[int]:
        given, size = [side] if isinstance(side, str) else list(side), self.ladder.team_size
        if len(given) == 1 and size > 1:
            given = self._names.latest_line_up(given[0]) or given
        if len(given) != size:
            raise RatingsError(
                f'"{", ".join(given)}" is not a {self.ladder.name} line-up. '
                + (f"Give {size} players or a team's name." if size > 1 else "Give one player.")
            )
        return sorted(self._names.find(text, self._ranks.__getitem__) for text in given)

    def _line_up(self, numbers: list[int]) -> LineUp:
        together = (np.sort(self._players, axis=2) == numbers).all(axis=2).any(axis=1)
        return LineUp(
            players=tuple(sorted((self._ranks[n] for n in numbers), key=lambda p: p.rank)),
            rating=float(self._ratings[numbers].mean()),
            uncertainty=self._run.uncertainty(numbers, self._day),
            games_together=int(self.ladder.games[: self._count][together].sum()),
        )

    def _shortlist(
        self, ranks: Sequence[_Rank], region: str | None, active_days: float | None, min_series: int
    ) -> tuple[_Rank, ...]:
        regions = sorted({rank.region for rank in self._ranks if rank.region})
        if region and region.upper() not in regions:
            raise RatingsError(
                f'No player is from "{region}". Regions here: {", ".join(regions) or "none"}.'
            )
        today = date.fromisoformat(self.as_of)
        kept = [
            rank
            for rank in ranks
            if rank.series >= min_series
            and (not region or rank.region == region.upper())
            and (
                active_days is None
                or (today - date.fromisoformat(rank.last_played)).days <= active_days
            )
        ]
        kept.sort(key=lambda rank: (rank.provisional, -rank.rating))
        return tuple(replace(rank, rank=place) for place, rank in enumerate(kept, start=1))

    @cached_property
    def _names(self) -> Names:
        return Names(self.ladder, self._count)

    @cached_property
    def _latest_appearances(self) -> list[int]:
        latest = np.zeros(len(self._ratings), np.intp)
        np.maximum.at(latest, self._players.ravel(), np.arange(self._players.size))
        return list(map(int, latest))

    @cached_property
    def _average_totals(self) -> Floats:
        """What the average player would total in each series; NaN where that is unknown."""
        games = self.ladder.games_with_stats[: self._count]
        means = self._stats.mean(axis=(1, 2))
        known = np.isfinite(means)
        per_game = means[known].sum() / max(1, games[known].sum())
        return np.where(known & (per_game > 0), per_game * games, np.nan)

    @cached_property
    def _ranks(self) -> list[PlayerRank]:
        """Every player's rank, indexed by their number."""
        ladder, size = self.ladder, self.ladder.team_size

        def totals(values: Floats) -> Floats:
            each = np.nan_to_num(np.broadcast_to(values, self._players.shape))
            return np.bincount(self._players.ravel(), each.ravel()).astype(float)

        played, wins, undecided = ladder.records(self._players)
        stats, averages = totals(self._stats), totals(self._average_totals[:, None, None])
        provisional = (played < SETTLED_SERIES) & (2 * played <= played.max())
        places = np.argsort(np.lexsort((-self._ratings, provisional))) + 1
        regions: dict[int, str] = {}
        by_series = self._players.reshape(self._count, -1).tolist()
        for region, players in zip(ladder.regions, by_series, strict=False):
            regions.update(dict.fromkeys(players, region) if region else {})
        earlier = self._earlier_ratings()
        return [
            PlayerRank(
                rank=int(places[n]),
                id=ladder.appearances[latest].id,
                name=ladder.appearances[latest].name,
                team=ladder.team(*divmod(latest // size, 2)).name or None,
                region=regions.get(n),
                rating=float(self._ratings[n]),
                uncertainty=self._run.uncertainty([n], self._day),
                change=float(self._ratings[n] - earlier[n]) if n < len(earlier) else None,
                performance=float(stats[n] / averages[n]) if averages[n] else None,
                series=int(played[n]),
                wins=int(wins[n]),
                last_played=ladder.iso_day(latest // (2 * size)),
                undecided=int(undecided[n]),
                provisional=bool(provisional[n]),
            )
            for n, latest in enumerate(self._latest_appearances)
        ]

    def _earlier_ratings(self) -> Floats:
        day = self._day - self._recent_days
        count = int(self.ladder.days.searchsorted(day, side="right"))
        return run_model(self.ladder, self.settings, count).ratings(day) if count else np.empty(0)

    def _move(self, series: int, team: int, place: int, previous: float | None) -> Move:
        ladder, moves, at = self.ladder, self._run.moves, (series, team, place)
        assert moves
        played = ladder.series[series]
        before, for_result, for_share = (
            float(values[at]) for values in (moves.before, moves.for_result, moves.for_share)
        )
        stat, team_stat = float(self._stats[at]), float(self._stats[series, team].sum())
        names = [player.name for player in ladder.line_up(series, team)]
        move = Move(
            series_id=played.id,
            date=ladder.iso_day(series),
            event=played.event or None,
            team=ladder.team(series, team).name or None,
            teammates=(*names[:place], *names[place + 1 :]),
            opponent_team=ladder.team(series, 1 - team).name or None,
            opponents=tuple(player.name for player in ladder.line_up(series, 1 - team)),
            won=bool(self._won[series, team]),
            games_won=int(ladder.games[series, team]) if played.games else None,
            games_lost=int(ladder.games[series, 1 - team]) if played.games else None,
            chance=chance(float(self._run.logits[series]) * (-1 if team else 1)),
            share=stat / team_stat if team_stat > 0 else None,
            performance=stat / float(self._average_totals[series])
            if self._average_totals[series] > 0
            else None,
            since_last=None if previous is None else before - previous,
            before=before,
            for_result=for_result,
            for_share=for_share,
            after=before + for_result + for_share,
        )
        return replace(move, why=surprise(move))
