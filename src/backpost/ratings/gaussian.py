"""The Gaussian filter: a Kalman filter over all the players of a region at once."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from backpost.ratings.kalman import Step, kalman_step, one_blas_thread
from backpost.ratings.ladder import Floats, Ints, Ladder
from backpost.ratings.model_run import START_RATING, Moves
from backpost.ratings.placement import Placement
from backpost.ratings.pool import REGION, Pool
from backpost.ratings.readings import take_readings
from backpost.ratings.settings import FilterSettings

# At the default slope this makes a lead of 400 points odds of about ten to one, as in Elo.
POINTS_PER_UNIT = 350.0
_USUAL_BEST_OF = 5
# A batch adds each player's drift only once, so it must be short.
# Its cost is cubic in its size.
_BATCH_DAYS = 14
_BATCH_SERIES = 24
# The slope gains this variance in each series, so it follows about the last few thousand.
_SLOPE_DRIFT = 2e-6
_LEAST_SLOPE = 0.05


@dataclass
class _Batch:
    """Series that wait for one joint update, and the pools of their players."""

    closing_day: float
    pools: list[Pool]
    series: list[int] = field(default_factory=list)
    addresses: list[int] = field(default_factory=list)


class FilterRun:
    """The filter, run over the first `count` series of a ladder. It is a `ModelRun`."""

    def __init__(self, ladder: Ladder, settings: FilterSettings, count: int, record: bool) -> None:
        self._settings, self._ladder = settings, ladder
        self._placement = Placement(
            settings, ladder.team_size, len(ladder.numbers), self._close_batch
        )
        self._batches: dict[Pool, _Batch] = {}
        players = ladder.players.reshape(len(ladder), -1)
        # Players are numbered as they first appear.
        newest = np.maximum.accumulate(players.max(axis=1))
        self._debuts = ladder.days[np.searchsorted(newest, np.arange(len(ladder.numbers)))]
        self._grown = self._growth(ladder.days[:, None] - self._debuts[players])
        self._readings = take_readings(ladder, settings)
        grown = self._grown @ self._readings.contrasts.T
        self._values = self._readings.values - grown
        self._leads, self._lead_variances = grown[:count, 0].copy(), np.zeros(count)
        shape = ladder.players[:count].shape
        self.moves = Moves(np.zeros(shape), np.zeros(shape), np.zeros(shape)) if record else None
        self._debuts = self._debuts[: newest[count - 1] + 1]
        with one_blas_thread():
            self._play(players[:count])
        if self.moves:
            inflation = self._average_growth(ladder.days[:count])[:, None, None]
            self.moves.before[:] -= POINTS_PER_UNIT * inflation
        leads = self._scaled_lead(self._leads, self._lead_variances, ladder.best_of[:count])
        self.logits, self._slope = _calibrate(leads, ladder.first_won[:count].tolist(), settings)

    def _growth(self, career_days: Floats) -> Floats:
        """Return the skill gained by these days of a career. It is assumed, and not estimated."""
        return -self._settings.growth * np.expm1(-career_days / self._settings.growth_days)

    def _average_growth(self, days: Floats) -> Floats:
        """Return the mean growth of everyone seen by each day.

        Ratings leave it out, or they would inflate.
        """
        span = self._settings.growth_days
        seen = np.searchsorted(self._debuts, days, side="right")
        log_sums = np.logaddexp.accumulate(self._debuts / span)
        still_to_come: Floats = np.exp(log_sums[seen - 1] - days / span) / seen
        return self._settings.growth * (1 - still_to_come)

    def _scaled_lead(self, lead: Floats, variance: Floats, best_of: Floats) -> Floats:
        length = np.nan_to_num(best_of / _USUAL_BEST_OF, nan=1) ** self._settings.length_power
        return length * lead / np.sqrt(1 + self._settings.doubt * np.maximum(variance, 0))

    def _play(self, players_by_series: Ints) -> None:
        """Put each series in the batch of its players' pools, and close each batch in time."""
        placement = self._placement
        address_of, capacity = placement.addresses.__getitem__, placement.capacity
        days, regions = self._ladder.days.tolist(), self._ladder.regions
        for series, players in enumerate(zip(*players_by_series.T.tolist(), strict=True)):
            addresses, day = list(map(address_of, players)), days[series]
            number = min(addresses) // capacity
            if number >= 0 and number == max(addresses) // capacity:
                pools = [placement.pools[number]]
            else:
                placement.assign_slots(
                    list(players), self._grown[series].tolist(), regions[series], day
                )
                addresses = list(map(address_of, players))
                pools = [
                    placement.pools[n]
                    for n in sorted({address // capacity for address in addresses})
                ]
            batch = self._batches.get(pools[0])
            if batch is None or len(pools) > 1 or day > batch.closing_day:
                batch = self._open_batch(pools, day)
            batch.series.append(series)
            batch.addresses += addresses
            if len(batch.series) >= _BATCH_SERIES:
                self._close_batch(pools[0])
        for pool in placement.pools:
            self._close_batch(pool)

    def _open_batch(self, pools: list[Pool], day: float) -> _Batch:
        """Return one batch for these pools. One that already spans pools takes in the others."""
        joint = None
        for pool in pools:
            batch = self._batches.get(pool)
            if batch is None or batch is joint:
                continue
            if joint is None and day <= batch.closing_day and len(batch.pools) > 1:
                joint = batch
            else:
                self._close_batch(pool)
        joint = joint or _Batch(day + _BATCH_DAYS, [])
        for pool in pools:
            if pool not in joint.pools:
                joint.pools.append(pool)
                self._batches[pool] = joint
        return joint

    def _close_batch(self, member: Pool) -> None:
        """Predict and learn from the waiting series. Covariance between pools is then dropped."""
        batch = self._batches.get(member)
        if batch is None:
            return
        capacity, series = self._placement.capacity, np.array(batch.series)
        addresses = np.array(batch.addresses).reshape(len(series), -1)
        width, across = addresses.shape[1], len(batch.pools) > 1
        if across:
            addresses = np.hstack([addresses, addresses - addresses % capacity + REGION])
        taken, first_uses, places = np.unique(addresses, return_index=True, return_inverse=True)
        first_days = self._ladder.days[series[first_uses // addresses.shape[1]]]
        means, covariance = np.empty(len(taken)), np.zeros((len(taken), len(taken)))
        parts = []
        for pool in batch.pools:
            del self._batches[pool]
            base = pool.number * capacity
            part = slice(*taken.searchsorted([base, base + capacity]))
            slots = taken[part] - base
            pool.age(slots, first_days[part])
            means[part] = pool.means[slots]
            covariance[part, part] = pool.covariance.take(slots, axis=0).take(slots, axis=1)
            parts.append((pool, part, slots))
        # Row [series, place] picks that player's skill out of the addresses taken.
        picks = np.eye(len(taken)).take(places.reshape(addresses.shape), axis=0)
        if across:
            picks = picks[:, :width] + picks[:, width:]
        design, noise = self._readings.contrasts @ picks, self._readings.noise[series]
        step = kalman_step(means, covariance, design, self._values[series], noise)
        self._leads[series] += step.expected_leads
        self._lead_variances[series] = step.lead_variances
        if self.moves:
            if not across:
                # The region's level cancels in the readings, but it is part of a rating.
                means = means + member.means[REGION]
                covariance = covariance + member.covariance[slots, REGION][:, None]
            self._record(self.moves, series, picks, means, covariance, step)
        for pool, part, slots in parts:
            pool.update(slots, step.gains[:, part], step.surprises, step.leads)

    def _record(
        self, to: Moves, series: Ints, picks: Floats, start: Floats, covariance: Floats, step: Step
    ) -> None:
        """Write each player's rating before each series, and its change for result and share."""
        changes = step.surprises[:, None] * (step.gains @ covariance)
        path = np.vstack([start, start + changes.cumsum(axis=0)])
        stops = np.stack([step.leads, step.leads + 1, np.append(step.leads[1:], len(changes))])
        skills = np.einsum("spk,tsk->tsp", picks, path[stops]) + self._grown[series]
        before, led, after = POINTS_PER_UNIT * skills.reshape(len(stops), len(series), 2, -1)
        to.before[series] = START_RATING + before
        to.for_result[series], to.for_share[series] = led - before, after - led

    def _skills(self, day: float) -> Floats:
        """Return every player's skill on this day, whether they have a slot or are retired."""
        skills = self._growth(day - self._debuts) - self._average_growth(np.array(day))
        for pool in self._placement.pools:
            taken = pool.owners >= 0
            skills[pool.owners[taken]] += pool.means[taken] + pool.means[REGION]
        for player, past in self._placement.retired.items():
            skills[player] += past.mean + past.pool.means[REGION]
        return skills

    def ratings(self, day: float) -> Floats:
        return START_RATING + POINTS_PER_UNIT * self._skills(day)

    @cached_property
    def _with_average(self) -> dict[Pool, tuple[NDArray[np.float32], float]]:
        return {pool: pool.with_average() for pool in self._placement.pools}

    def uncertainty(self, players: Sequence[int], day: float) -> float:
        weights = dict.fromkeys(players, 1 / len(players))
        return POINTS_PER_UNIT * math.sqrt(self._variance(weights, day, about_average=True))

    def logit(
        self, first: Sequence[int], second: Sequence[int], day: float, best_of: int | None
    ) -> float:
        skills = self._skills(day)
        lead = skills[list(first)].mean() - skills[list(second)].mean()
        weights = dict.fromkeys(first, 1 / len(first)) | dict.fromkeys(second, -1 / len(second))
        variance = self._variance(weights, day, about_average=False)
        return self._slope * float(
            self._scaled_lead(lead, np.array(variance), np.array(best_of, float))
        )

    def _variance(self, weights: dict[int, float], day: float, *, about_average: bool) -> float:
        """Return the variance of a weighted sum of skills, or of distances from pools' averages."""
        placement, total = self._placement, 0.0
        on_slots: dict[Pool, dict[int, float]] = defaultdict(lambda: {REGION: 0.0})
        on_average: dict[Pool, float] = defaultdict(float)
        for player, weight in weights.items():
            if past := placement.retired.get(player):
                pool, own, since = past.pool, past.variance, past.day
                on_average[pool] += weight
            else:
                number, slot = divmod(placement.addresses[player], placement.capacity)
                pool, own, since = placement.pools[number], 0.0, placement.pools[number].days[slot]
                on_slots[pool][slot] = weight
            on_average[pool] -= weight if about_average else 0
            on_slots[pool][REGION] += 0 if about_average else weight
            total += weight**2 * (own + self._settings.drift * (day - since))
        for pool, by_slot in on_slots.items():
            slots, mix, rest = list(by_slot), np.array(list(by_slot.values())), on_average[pool]
            with_average, of_average = self._with_average[pool]
            total += mix @ pool.covariance[np.ix_(slots, slots)] @ mix
            total += 2 * rest * mix @ with_average[slots] + rest**2 * of_average
        return max(0.0, float(total))


def _calibrate(leads: Floats, won: list[bool], settings: FilterSettings) -> tuple[Floats, float]:
    """Return each series' log-odds, by a slope learned from earlier series, and the last slope."""
    slope, variance, logits = settings.slope, settings.slope_variance, []
    drift = _SLOPE_DRIFT if variance else 0.0
    for lead, first_won in zip(leads.tolist(), won, strict=True):
        logits.append(logit := slope * lead)
        chance = 0.5 + 0.5 * math.tanh(logit / 2)
        variance = variance / (1 + variance * lead * lead * chance * (1 - chance)) + drift
        slope += variance * lead * (first_won - chance)
        if slope < _LEAST_SLOPE:
            slope = _LEAST_SLOPE
    return np.array(logits), slope
