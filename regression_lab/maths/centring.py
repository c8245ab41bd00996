"""Take the intercept out of a problem, and put it back in the answer.

The best unpenalised intercept is b = mean(y) − mean(Φ)·w, whatever w is. So every solver finds w
on centred data, with no intercept, and b follows.
"""

from dataclasses import dataclass, replace

import numpy as np

from .fits import Fit
from .inputs import Array, Indices
from .rounding import EPS, ROUNDING, lengths, norm


@dataclass(frozen=True, eq=False)
class Problem:
    """Data for a fit with no intercept. The arrays may be the caller's: never write to them."""

    Phi: Array
    y: Array
    sizes: Array  # (d,) the length of each column
    noise: Array  # (d,) the length of the error that rounding may have left in each column
    y_noise: float
    max_rank: int  # the number of samples, less one if they were centred
    means: Array
    y_mean: float
    scales: Array

    def only(self, columns: Indices | list[int]) -> "Problem":
        """The same problem on some of its columns. Restore the weights through the whole one."""
        Phi, sizes, noise = self.Phi[:, columns], self.sizes[columns], self.noise[columns]
        return replace(self, Phi=Phi, sizes=sizes, noise=noise)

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
    scales, y_noise = np.ones(d), ROUNDING * norm(y)
    if intercept or standardize:
        centred, means = _subtract_mean(Phi)
        sizes = lengths(centred)
        constant = sizes <= ROUNDING * n**0.5 * np.abs(means)
        if constant.any():
            centred[:, constant] = sizes[constant] = 0
        if standardize:
            scales = np.where(constant, 1.0, sizes / n**0.5)
            centred /= scales
    if intercept:
        Phi, sizes = centred, sizes / scales
        y, y_mean = _subtract_mean(y)
    else:
        Phi = Phi / scales if standardize else Phi
        sizes, means, y_mean = lengths(Phi), np.zeros(d), np.zeros(())
    # Each entry was rounded before we saw it, and a sum over n rows adds more error.
    noise = (ROUNDING + n / 4 * EPS) * sizes + ROUNDING * n**0.5 * np.abs(means) / scales
    return Problem(Phi, y, sizes, noise, y_noise, n - bool(intercept), means, float(y_mean), scales)


def _subtract_mean(A: Array) -> tuple[Array, Array]:
    ones = np.ones(len(A))
    mean = ones @ A / len(A)
    centred = A - mean
    # The mean was itself rounded, which matters when it dwarfs the spread, as with timestamps.
    left_over = ones @ centred / len(A)
    centred -= left_over
    return centred, mean + left_over
