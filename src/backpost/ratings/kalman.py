"""One step of the filter, for a run of series at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

from backpost.errors import SettingsError
from backpost.ratings.ladder import Floats, Ints

_BLAS = ThreadpoolController()
# The limit is the whole process's, so two threads must not set and restore it at once.
_BLAS_LOCK = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold matrix arithmetic to one thread.

    NumPy and SciPy each bring a pool of spinning threads. On small matrices and a busy machine
    they starve each other, and a second's work takes minutes.
    """
    with _BLAS_LOCK, _BLAS.limit(limits=1, user_api="blas"):
        yield


@dataclass(frozen=True)
class Step:
    """What a run of series was expected to show, and what is to be learned from it."""

    leads: Ints
    """Where each series' first reading, its teams' lead, stands among the readings."""
    expected_leads: Floats
    lead_variances: Floats
    gains: Floats
    """The readings' contrasts, scaled and mixed so that their errors are independent, of size 1."""
    surprises: Floats


def kalman_step(
    means: Floats, covariance: Floats, design: Floats, values: Floats, noise: Floats
) -> Step:
    """Predict each series from those before it, given `values` = `design` @ skills + noise.

    The last three are indexed [series, reading]. Row r of a Cholesky factor depends on earlier
    rows alone, so one factorisation gives what filtering the readings one by one would.
    """
    known = np.isfinite(noise)
    design = design[known]
    leads = known.cumsum()[:: known.shape[1]] - 1
    expected = design @ means
    joint = design @ covariance @ design.T
    variances = joint[leads, leads]
    joint.ravel()[:: len(joint) + 1] += noise[known]
    factor, failed = lapack.dpotrf(joint.T, lower=1, overwrite_a=1)
    if failed:
        raise SettingsError("The filter's noise is too small beside its variances. Raise it.")
    surprises = blas.dtrsv(factor, values[known] - expected, lower=1)
    gains = blas.dtrsm(1, factor, design.T, side=1, lower=1, trans_a=1, overwrite_b=1).T
    # Without its diagonal, a lead's row holds nothing of the series' own result.
    factor[leads, leads] = 0
    earlier = factor[leads]
    explained = np.einsum("ij,ij->i", earlier, earlier)
    return Step(
        leads, expected[leads] + earlier @ surprises, variances - explained, gains, surprises
    )
