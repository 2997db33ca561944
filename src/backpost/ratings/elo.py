"""Elo for each player, with a team's change shared out by a stat. See docs/ratings-method.md."""

import math
from collections.abc import Sequence

import numpy as np

from backpost.ratings.formula import Formula, against_best
from backpost.ratings.ladder import Floats, Ladder, Mask
from backpost.ratings.model_run import START_RATING, Moves
from backpost.ratings.settings import EloSettings

# A stat counts as at least this fraction of the team's best.
# That keeps 1/share finite for a stat of zero or less.
STAT_FLOOR = 0.05


def share_factors(stats: Sequence[float], gamma: float, *, won: bool) -> tuple[float, ...]:
    """Return the factor by which Elo multiplies each teammate's change in rating.

    The factors sum to the team's size. The best player gains most from a win, and loses least from
    a loss.

    Args:
        stats: Each teammate's stat, such as their score.
        gamma: How unevenly the change is shared. At 0 every factor is 1.
        won: Whether the team won.

    >>> [round(factor, 2) for factor in share_factors([400, 350, 350], gamma=6, won=True)]
    [1.58, 0.71, 0.71]
    """
    EloSettings(gamma=gamma)  # refuses a gamma that is out of range
    return tuple(_factors(np.array([stats], float), gamma, np.array([won]))[0].tolist())


def _factors(stats: Floats, gamma: float, won: Mask) -> Floats:
    fractions = np.nan_to_num(against_best(stats, STAT_FLOOR), nan=1.0)
    powers = fractions ** np.where(won, gamma, -gamma)[..., None]
    factors: Floats = powers / powers.mean(axis=-1, keepdims=True)
    return factors


class EloRun:
    """Elo, run over the first `count` series of a ladder. It is a `ModelRun`."""

    def __init__(self, ladder: Ladder, settings: EloSettings, count: int, record: bool) -> None:
        self._settings = settings
        self._slope = math.log(10) / settings.scale
        player_count = int(ladder.players[:count].max()) + 1
        self._slow = [START_RATING] * player_count
        self._form = [0.0] * player_count
        self._form_days = [-math.inf] * player_count
        self._lift = _Lift(settings, self._slow) if settings.lift else None
        won = np.stack([ladder.first_won, ~ladder.first_won], axis=1)[:count]
        stats = Formula.parse(settings.stat).values(ladder)[:count]
        factors = _factors(stats, settings.gamma, won)
        befores, surprises = self._play(ladder, won, factors)
        before = np.array(befores).reshape(factors.shape)
        self.logits: Floats = self._slope * (before[:, 0].mean(axis=1) - before[:, 1].mean(axis=1))
        self.moves = None
        if record:
            base = (settings.k + settings.form) * np.array(surprises).reshape(factors.shape)
            self.moves = Moves(before, base, base * (factors - 1))

    def _play(self, ladder: Ladder, won: Mask, factors: Floats) -> tuple[list[float], list[float]]:
        """Return each player's rating before each series, and their result less the expected."""
        size, slow, form, tanh = ladder.team_size, self._slow, self._form, math.tanh
        k, form_k, half_slope = self._settings.k, self._settings.form, self._slope / 2
        befores: list[float] = []
        surprises: list[float] = []
        players_by_series = zip(*ladder.players.reshape(-1, 2 * size).T.tolist(), strict=True)
        next_factor = iter(factors.ravel().tolist()).__next__
        for players, day, first_won in zip(
            players_by_series, ladder.days.tolist(), won[:, 0].tolist(), strict=False
        ):
            before = [slow[player] for player in players]
            if form_k:
                for place, player in enumerate(players):
                    form[player], self._form_days[player] = self._faded(player, day), day
                    before[place] += form[player]
            befores += before
            first, second = sum(before[:size]) / size, sum(before[size:]) / size
            for place, player in enumerate(players):
                # Elo's expectation as a tanh, which no gap in ratings can overflow.
                expected = tanh(half_slope * (before[place] - (second if place < size else first)))
                surprise = ((1 if first_won == (place < size) else -1) - expected) / 2
                surprises.append(surprise)
                shared = surprise * next_factor()
                slow[player] += k * shared
                if form_k:
                    form[player] += form_k * shared
                if self._lift:
                    team = players[:size] if place < size else players[size:]
                    self._lift.pass_on(player, team, k * shared)
        return befores, surprises

    def _faded(self, player: int, day: float) -> float:
        half_lives = (day - self._form_days[player]) / self._settings.form_half_life_days
        return self._form[player] * math.exp2(-half_lives)

    def ratings(self, day: float) -> Floats:
        return np.array([slow + self._faded(p, day) for p, slow in enumerate(self._slow)])

    def uncertainty(self, players: Sequence[int], day: float) -> None:
        return None

    def logit(
        self, first: Sequence[int], second: Sequence[int], day: float, best_of: int | None
    ) -> float:
        ratings = self.ratings(day)
        return self._slope * float(ratings[list(first)].mean() - ratings[list(second)].mean())


class _Lift:
    """Credits a player with how new teammates then fare, and debits how former ones do."""

    def __init__(self, settings: EloSettings, ratings: list[float]) -> None:
        self._settings, self._ratings = settings, ratings
        self._teams: dict[int, Sequence[int]] = {}
        self._followers: dict[int, dict[int, tuple[int, float]]] = {}
        """For each player, who shares their changes, with what sign and for how many series."""

    def pass_on(self, player: int, team: Sequence[int], change: float) -> None:
        followers = self._followers.setdefault(player, {})
        former = self._teams.get(player, team)
        self._teams[player] = team
        for other in set(former) ^ set(team):
            followers[other] = (1 if other in team else -1, self._settings.lift_series)
        for other, (sign, series_left) in list(followers.items()):
            self._ratings[other] += sign * self._settings.lift * change
            followers[other] = (sign, series_left - 1)
            if series_left <= 1:
                del followers[other]
