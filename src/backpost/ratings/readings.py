"""What each series says about skill, as noisy linear readings for the filter."""

from dataclasses import dataclass

import numpy as np

from backpost.ratings.formula import Formula, against_best
from backpost.ratings.ladder import Floats, Ladder
from backpost.ratings.settings import FilterSettings

# A stat counts as at least this fraction of the best. Less usually means a dropped connection.
STAT_FLOOR = 0.2
# These are added to all shots, so that one shot against none does not read as a rout.
_SPARE_SHOTS = 2
_SHOTS = Formula((("shots", 1.0),))


@dataclass(frozen=True)
class Readings:
    """Reading r of series s is `contrasts[r]` @ its players' skills, plus noise.

    Reading 0 is team 0's lead. The rest compare teammates. Noise is infinite for what is unknown.
    """

    contrasts: Floats
    values: Floats
    noise: Floats


def take_readings(ladder: Ladder, settings: FilterSettings) -> Readings:
    size = ladder.team_size
    within = _helmert(size)
    contrasts = np.vstack([np.repeat([1 / size, -1 / size], size), np.kron(np.eye(2), within)])
    lead, lead_noise = _lead(ladder, settings)
    logs = np.log(against_best(Formula.parse(settings.share_stat).values(ladder), STAT_FLOOR))
    shares = (logs.reshape(-1, size) @ within.T).reshape(len(ladder), 2 * (size - 1))
    share_noise = settings.share_noise / ladder.games_with_stats[:, None]
    return Readings(
        contrasts,
        np.column_stack([lead, settings.share_weight * np.nan_to_num(shares)]),
        np.column_stack([lead_noise, np.where(np.isnan(shares), np.inf, share_noise)]),
    )


def _helmert(size: int) -> Floats:
    """Return orthonormal rows that each sum to zero, and so say nothing of the team's mean."""
    rows = np.tri(size - 1, size) - np.eye(size - 1, size, 1) * np.arange(1, size)[:, None]
    unit_rows: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit_rows


def _lead(ladder: Ladder, settings: FilterSettings) -> tuple[Floats, Floats]:
    # Only ratios are used, as totals differ between team sizes, modes and years.
    played = ladder.games.sum(axis=1)
    margin = (ladder.games[:, 0] - ladder.games[:, 1]) / played
    shots = np.maximum(_SHOTS.values(ladder).sum(axis=2), 0)
    all_shots = np.where(shots.any(axis=1), shots.sum(axis=1) + _SPARE_SHOTS, np.nan)
    logs = np.log(against_best(Formula.parse(settings.stat).values(ladder).sum(axis=2), STAT_FLOOR))
    parts = np.array(
        [
            settings.shots_weight * (shots[:, 0] - shots[:, 1]) / all_shots,
            settings.stat_weight * (logs[:, 0] - logs[:, 1]),
        ]
    )
    unknown = np.isnan(parts).sum(axis=0)
    games_weight = settings.games_weight + unknown * settings.stand_in_weight
    games = np.where(unknown == len(parts), played, ladder.games_with_stats)
    noise = settings.team_noise * (1 + unknown * settings.stand_in_noise) / games
    return games_weight * margin + np.nansum(parts, axis=0), noise
