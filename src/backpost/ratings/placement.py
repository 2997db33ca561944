"""Gives each player a slot in one of the filter's pools, and a first estimate of their skill."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from backpost.ratings.pool import ENTRY, GAP, REGION, Pool
from backpost.ratings.settings import FilterSettings

NO_ADDRESS = -1
_RETIRED_AT_ONCE = 32
# A pool reuses the slots of players who have been away this long, rather than grow.
_GONE_DAYS = 720


@dataclass(frozen=True, slots=True)
class Retired:
    """What is kept of a player who has no slot. `variance` is about the pool's average."""

    pool: Pool
    mean: float
    variance: float
    day: float


class Placement:
    """Where each player is held. An address is a pool's number times `capacity`, plus a slot.

    `catch_up` must apply the series that wait for a pool; it is called before a slot is freed.
    """

    def __init__(
        self,
        settings: FilterSettings,
        team_size: int,
        player_count: int,
        catch_up: Callable[[Pool], None],
    ) -> None:
        self.capacity = int(settings.tracked_players)
        self.pools: list[Pool] = []
        self.regions: dict[str | None, Pool] = {}
        self.addresses = [NO_ADDRESS] * player_count
        self.retired: dict[int, Retired] = {}
        self._settings, self._team_size, self._catch_up = settings, team_size, catch_up

    def assign_slots(
        self, players: list[int], grown: list[float], region: str | None, day: float
    ) -> None:
        """Give a slot to each player of a series. `grown` is each one's growth so far."""
        size = self._team_size
        host = None if region is None else self._pool(region, day)
        if host:
            self._move_mixed_team(host, players[:size])
            self._move_mixed_team(host, players[size:])
        addresses = [self.addresses[player] for player in players]
        for start in (0, size):
            team = range(start, start + size)
            arriving = [(players[p], grown[p]) for p in team if addresses[p] == NO_ADDRESS]
            if not arriving:
                continue
            pool = host or self._pool_of_known_player(players[start:] + players[:start], day)
            self._make_room(pool, len(arriving), players, day)
            mates: list[tuple[int, float]] = []
            rivals: list[tuple[int, float]] = []
            for place, address in enumerate(addresses):
                if address // self.capacity == pool.number:
                    (mates if place in team else rivals).append(
                        (address % self.capacity, grown[place])
                    )
            self._admit(pool, arriving, mates, rivals, day)

    def _pool(self, region: str | None, day: float) -> Pool:
        if region not in self.regions:
            self.regions[region] = Pool(len(self.pools), self._settings, day)
            self.pools.append(self.regions[region])
        return self.regions[region]

    def _pool_of_known_player(self, teammates_first: list[int], day: float) -> Pool:
        for player in teammates_first:
            if self.addresses[player] != NO_ADDRESS:
                return self.pools[self.addresses[player] // self.capacity]
            if player in self.retired:
                return self.retired[player].pool
        return self._pool(None, day)

    def _move_mixed_team(self, host: Pool, team: list[int]) -> None:
        """Move a mixed team's players to the host's pool. A team from one pool stays in its own."""
        numbers = [self.addresses[player] // self.capacity for player in team]
        if len(set(numbers)) == 1:
            return
        for player, number in zip(team, numbers, strict=True):
            if number not in (NO_ADDRESS, host.number):
                self._catch_up(self.pools[number])
                self._retire(self.pools[number], [self.addresses[player] % self.capacity])

    def _make_room(self, pool: Pool, needed: int, playing: list[int], day: float) -> None:
        while len(pool.free) < needed:
            count = max(_RETIRED_AT_ONCE, needed + len(playing))
            if pool.idle_count(day - _GONE_DAYS) >= count or not pool.grow():
                self._catch_up(pool)
                idle = pool.longest_idle(count)
                self._retire(pool, [s for s in idle if pool.owners.item(s) not in playing])

    def _retire(self, pool: Pool, slots: list[int]) -> None:
        with_average, of_average = pool.with_average()
        variances = pool.covariance.diagonal() - 2 * with_average + of_average
        for slot in slots:
            player = pool.owners.item(slot)
            mean, day = pool.means.item(slot), pool.days.item(slot)
            self.retired[player] = Retired(pool, mean, max(0, variances.item(slot)), day)
            self.addresses[player] = NO_ADDRESS
            pool.release(slot)

    def _admit(
        self,
        pool: Pool,
        arriving: list[tuple[int, float]],
        mates: list[tuple[int, float]],
        rivals: list[tuple[int, float]],
        day: float,
    ) -> None:
        """Estimate each arriving (player, growth) from the (slot, growth) of mates and rivals."""
        settings = self._settings
        mate_pull = settings.teammate_pull * len(mates) / max(1, self._team_size - 1)
        rival_pull = settings.opponent_pull if mates else settings.new_team_pull
        weights = [mate_pull / len(mates) for _ in mates]
        weights += [rival_pull / self._team_size] * len(rivals)
        gap = 0.0 if mates else len(rivals) / self._team_size
        weights += [1 - sum(weights), gap]
        sources = [*mates, *rivals, (ENTRY, 0.0), (GAP, 0.0)]
        mean_of = pool.means.item
        expected = sum([w * (mean_of(s) + g) for w, (s, g) in zip(weights, sources, strict=True)])
        unknown = settings.joiner_variance if mates else settings.newcomer_variance
        arrivals, most_trust = [], 0.0
        for player, grown in arriving:
            mean, variance = expected - grown, unknown
            if past := self.retired.pop(player, None):
                trust = math.exp((past.day - day) / settings.trust_days)
                mean += trust * (past.mean + past.pool.means[REGION] - mean_of(REGION) - mean)
                variance += trust * (past.variance + settings.drift * (day - past.day) - variance)
                most_trust = max(most_trust, trust)
            arrivals.append((player, mean, variance))
        shared = 0.0 if mates else settings.new_team_variance * (1 - most_trust)
        pool.age_levels(day)
        slots = pool.admit(arrivals, [slot for slot, _ in sources], weights, shared, day)
        for (player, _), slot in zip(arriving, slots, strict=True):
            self.addresses[player] = pool.number * self.capacity + slot
