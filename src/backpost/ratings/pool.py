"""One region's players as a joint Gaussian: their means, and the covariance of every pair."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas

from backpost.ratings.ladder import Floats, Ints
from backpost.ratings.settings import FilterSettings

# Slots that hold no player: the region's level against others, the level at which newcomers
# enter it, and how far newcomers stand from the known players whom they meet.
REGION, ENTRY, GAP = range(3)
_FIRST_PLAYER = 3
# Not a power of two: columns of such a matrix fall on few cache lines, and are slow to write.
_SLOTS_PER_STEP = 48
_FREE = -1


class Pool:
    """The slots of one region's players.

    A player's skill is their slot plus the REGION slot, which cancels within the region.
    """

    def __init__(self, number: int, settings: FilterSettings, day: float) -> None:
        self.number = number
        self.capacity = int(settings.tracked_players)
        self.means: Floats = np.zeros(_FIRST_PLAYER)
        # Single precision halves the time, and the noise of a series dwarfs its rounding.
        self.covariance: NDArray[np.float32] = np.diag(
            np.array([settings.region_variance, 0, settings.gap_variance], np.float32)
        )
        self.drifts: Floats = np.array(
            [settings.region_drift, settings.entry_drift, settings.gap_drift]
        )
        self.days: Floats = np.full(_FIRST_PLAYER, day)
        """The day up to which each slot's drift has been added."""
        self.owners: Ints = np.full(_FIRST_PLAYER, _FREE)
        self.free: list[int] = []
        self._player_drift = settings.drift

    def grow(self) -> bool:
        """Add free slots, unless the pool is at its capacity."""
        size = len(self.means)
        extra = min((size // _SLOTS_PER_STEP + 1) * _SLOTS_PER_STEP, self.capacity) - size
        if extra <= 0:
            return False
        self.means, self.days = np.pad(self.means, (0, extra)), np.pad(self.days, (0, extra))
        self.covariance = np.pad(self.covariance, (0, extra))
        self.drifts = np.pad(self.drifts, (0, extra), constant_values=self._player_drift)
        self.owners = np.pad(self.owners, (0, extra), constant_values=_FREE)
        self.free += reversed(range(size, size + extra))
        return True

    def age_levels(self, day: float) -> None:
        for slot in (ENTRY, GAP):
            self.covariance[slot, slot] += self.drifts[slot] * (day - self.days[slot])
            self.days[slot] = day

    def age(self, slots: Ints, days: Floats) -> None:
        self.covariance[slots, slots] += self.drifts[slots] * (days - self.days[slots])
        self.days[slots] = days

    def admit(
        self,
        arrivals: Sequence[tuple[int, float, float]],
        sources: list[int],
        weights: list[float],
        shared_variance: float,
        day: float,
    ) -> list[int]:
        """Give slots to (player, mean, own variance), whose errors follow those of `sources`."""
        covariance = self.covariance
        mix = np.array(weights, np.float32)
        row = mix @ covariance.take(sources, axis=0)
        common = float(mix @ row.take(sources)) + shared_variance
        slots = [self.free.pop() for _ in arrivals]
        for slot in slots:
            row[slot] = common
        for slot, (player, mean, variance) in zip(slots, arrivals, strict=True):
            covariance[slot] = covariance[:, slot] = row
            covariance[slot, slot] = common + variance
            self.means[slot], self.days[slot], self.owners[slot] = mean, day, player
        return slots

    def release(self, slot: int) -> None:
        # The stale row does no harm: nothing reads a free slot, and `admit` overwrites it.
        self.owners[slot] = _FREE
        self.free.append(slot)

    def idle_count(self, since_day: float) -> int:
        return int(np.count_nonzero((self.days < since_day) & (self.owners != _FREE)))

    def longest_idle(self, count: int) -> list[int]:
        days = np.where(self.owners == _FREE, np.inf, self.days)
        slots: list[int] = np.argsort(days, kind="stable")[:count].tolist()
        return slots

    def average(self) -> NDArray[np.float32]:
        """Return weights that make the average player. Only distances from it can be known."""
        taken: NDArray[np.float32] = (self.owners != _FREE).astype(np.float32)
        taken /= max(1, len(taken) - _FIRST_PLAYER - len(self.free))
        return taken

    def with_average(self) -> tuple[NDArray[np.float32], float]:
        """Return each slot's covariance with the average player, and that player's variance."""
        average = self.average()
        covariances = self.covariance @ average
        return covariances, float(average @ covariances)

    def update(self, slots: Ints, gains: Floats, surprises: Floats, leads: Ints) -> None:
        """Take the Kalman step for the whitened readings `gains` @ skills[`slots`].

        Among the players who took no part, only the readings at `leads` reduce the covariance.
        That errs towards doubt, costs little accuracy and saves most of the work.
        """
        rows = self.covariance.take(slots, axis=0)
        gains32 = gains.astype(np.float32)
        self.means += (surprises @ gains).astype(np.float32) @ rows
        spread = (gains32.take(leads, axis=0) @ rows).T
        rows -= ((gains32 @ rows.take(slots, axis=1)).T @ gains32) @ rows
        blas.sgemm(-1, spread, spread, 1, self.covariance.T, trans_b=1, overwrite_c=1)
        # Rounding would otherwise let the two halves of the matrix part.
        among = rows.take(slots, axis=1)
        rows[:, slots] = (among + among.T) / 2
        self.covariance[slots] = rows
        self.covariance[:, slots] = rows.T
