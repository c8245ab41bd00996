"""Take the intercept out of a problem, and put it back in the answer.

The best unpenalised intercept is b = mean(y) − mean(Φ)·w whatever w is. So every solver finds w
on centred data, with no intercept, and b follows.
"""

from dataclasses import dataclass

import numpy as np

from .fits import Fit
from .inputs import Array
from .rounding import ROUNDING, lengths


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise ‖Phi w − y‖², perhaps with a penalty, and with no intercept."""

    Phi: Array
    y: Array
    noise: Array  # (d,) the length of the error that rounding may have left in each column
    y_noise: float
    max_rank: int  # the number of samples, less one if they were centred
    means: Array
    y_mean: float
    scales: Array

    def restore(self, w: Array) -> tuple[Array, Array]:
        """Weights, (d,) or (k, d), in the caller's units, and their intercepts."""
        w = w / self.scales
        return w, self.y_mean - w @ self.means

    def fit(self, w: Array) -> Fit:
        w, b = self.restore(w)
        return Fit(w, float(b))


def centre(Phi: Array, y: Array, intercept: bool, standardize: bool = False) -> Problem:
    """The problem to solve for w. Columns that are constant up to rounding become exactly 0."""
    n, d = Phi.shape
    centred, means, spread, noise = _centre_columns(Phi if intercept or standardize else Phi[:0])
    scales = np.ones(d)
    if standardize:
        scales = np.where(spread > 0, spread / np.sqrt(n), 1.0)
    if not intercept:
        y_noise = ROUNDING * float(lengths(y[:, None])[0])
        Phi = Phi / scales
        return Problem(Phi, y.copy(), ROUNDING * lengths(Phi), y_noise, n, np.zeros(d), 0.0, scales)
    if standardize:
        centred /= scales
    y, y_mean, _, y_noise_ = _centre_columns(y[:, None])
    return Problem(centred, y[:, 0], noise / scales, y_noise_[0], n - 1, means, y_mean[0], scales)


def _centre_columns(A: Array) -> tuple[Array, Array, Array, Array]:
    n = len(A)
    average = np.ones(n) / n
    means = average @ A
    centred = A - means
    # The mean was itself rounded, which matters when it dwarfs the spread, as with timestamps.
    centred -= average @ centred
    spread = lengths(centred)
    noise = ROUNDING * np.hypot(spread, np.sqrt(n) * means)
    constant = spread <= noise
    centred[:, constant] = spread[constant] = 0
    return centred, means, spread, noise
