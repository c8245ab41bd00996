"""Take the intercept out of a problem, and put it back in the answer.

The best unpenalised intercept is b = mean(y) − mean(Φ)·w, whatever w is. So every solver finds w
on centred data, with no intercept, and b follows.
"""

from dataclasses import dataclass

import numpy as np

from .fits import Fit
from .inputs import Array
from .rounding import ROUNDING, lengths, norm


@dataclass(frozen=True, eq=False)
class Problem:
    """Data for a fit with no intercept. It shares no array with the caller."""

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
    """The problem to solve for w. A column that is constant up to rounding counts as constant."""
    n, d = Phi.shape
    scales = np.ones(d)
    if intercept or standardize:
        centred, means = _subtract_mean(Phi)
        spread = lengths(centred)
        noise = ROUNDING * np.hypot(spread, n**0.5 * means)
        constant = spread <= noise
        if constant.any():
            centred[:, constant] = 0
        if standardize:
            scales = np.where(constant, 1.0, spread / n**0.5)
            centred /= scales
    y_noise = ROUNDING * norm(y)
    if not intercept:
        Phi = Phi / scales
        return Problem(Phi, y.copy(), ROUNDING * lengths(Phi), y_noise, n, np.zeros(d), 0.0, scales)
    y, y_mean = _subtract_mean(y)
    return Problem(centred, y, noise / scales, y_noise, n - 1, means, float(y_mean), scales)


def _subtract_mean(A: Array) -> tuple[Array, Array]:
    ones = np.ones(len(A))
    mean = ones @ A / len(A)
    centred = A - mean
    # The mean was itself rounded, which matters when it dwarfs the spread, as with timestamps.
    left_over = ones @ centred / len(A)
    centred -= left_over
    return centred, mean + left_over
