"""Sheet 6: what summary statistics miss. The shortcuts are judged by refitting."""

from itertools import combinations, pairwise

import numpy as np
from numpy.random import Generator

from regression_lab.homework import Array, exercise, numbers
from regression_lab.maths import leverage, ols, polynomial


def draw_points(rng: Generator, size: int) -> tuple | None:
    """Points with some x repeated, no leverage near 1, and scatter about the best parabola."""
    x, y = rng.integers(0, 10, 5 + 2 * size).astype(float), numbers(rng, 5 + 2 * size)
    if len(set(x)) < 4 or leverage(x).max() > 0.85 or rss(polynomial(x, 2), y) < 1:
        return None
    return x, y


def draw_sums(rng: Generator, size: int) -> tuple | None:
    if (points := draw_points(rng, size)) is None:
        return None
    x, y = points
    return len(x), *np.round([x.sum(), y.sum(), x @ x, x @ y, y @ y], 2).tolist()


def residuals(Phi: Array, y: Array) -> Array:
    return y - ols(Phi, y).predict(Phi)


def rss(Phi: Array, y: Array) -> float:
    return float(np.sum(residuals(Phi, y) ** 2))


@exercise(draw_sums)
def line_from_sums(n: int, sx: float, sy: float, sxx: float, sxy: float, syy: float) -> Array:
    w, b = np.linalg.solve([[sxx, sx], [sx, n]], [sxy, sy])
    return np.array([w, b, w * ((n * sxx - sx**2) / (n * syy - sy**2)) ** 0.5])


line_from_sums.slips = {
    "Your last number is R², which has lost the sign of r.": (
        lambda n, sx, sy, sxx, sxy, syy: line_from_sums(n, sx, sy, sxx, sxy, syy) ** [1, 1, 2]
    ),
    "You have returned the intercept first. The order is (w, b, r).": (
        lambda n, sx, sy, sxx, sxy, syy: line_from_sums(n, sx, sy, sxx, sxy, syy)[[1, 0, 2]]
    ),
    "The sums are about 0, and your slope and r need them about the means.": (
        lambda n, sx, sy, sxx, sxy, syy: (
            sxy / sxx,
            (sy - sxy / sxx * sx) / n,
            sxy / (sxx * syy) ** 0.5,
        )
    ),
}


def slopes(x: Array, y: Array) -> list[float]:
    return [
        (y[j] - y[i]) / (x[j] - x[i]) for i, j in combinations(range(len(x)), 2) if x[i] != x[j]
    ]


@exercise(draw_points)
def theil_sen(x: Array, y: Array) -> float:
    return float(np.median(slopes(x, y)))


theil_sen.slips = {
    "That is the mean of the slopes, which one outlier can drag anywhere.": (
        lambda x, y: np.mean(slopes(x, y))
    ),
    "You have paired each point with the next alone. Use every pair.": (
        lambda x, y: np.median(
            [(v - u) / (b - a) for (a, u), (b, v) in pairwise(np.c_[x, y]) if a != b]
        )
    ),
    "Of an even number of slopes, the median is halfway between the middle two.": (
        lambda x, y: np.quantile(slopes(x, y), 0.5, method="higher")
    ),
    "A pair with equal x has no slope, and you have counted it as infinite.": (
        lambda x, y: np.median(
            [(v - u) / (b - a) for (a, u), (b, v) in combinations(np.c_[x, y], 2)]
        )
    ),
}


@exercise(draw_points)
def studentised(x: Array, y: Array) -> Array:
    return residuals(x, y) / np.sqrt(rss(x, y) / (len(x) - 2) * (1 - leverage(x)))


studentised.slips = {
    "Your s² divides by n. The line has used up two degrees of freedom.": (
        lambda x, y: studentised(x, y) * (len(x) / (len(x) - 2)) ** 0.5
    ),
    "Your s² divides by n − 1. The line has used up two degrees of freedom.": (
        lambda x, y: studentised(x, y) * ((len(x) - 1) / (len(x) - 2)) ** 0.5
    ),
    "You have scaled every residual alike. Where does leverage come in?": (
        lambda x, y: studentised(x, y) * (1 - leverage(x)) ** 0.5
    ),
    "You have divided by 1 − h. That is the factor in the variance, so it needs a root.": (
        lambda x, y: studentised(x, y) / (1 - leverage(x)) ** 0.5
    ),
}


@exercise(draw_points)
def slope_changes(x: Array, y: Array) -> Array:
    without = [ols(np.delete(x, i), np.delete(y, i)).w[0] for i in range(len(x))]
    return ols(x, y).w - without


slope_changes.slips = {
    "Those are the slopes without each point, not the changes in slope.": (
        lambda x, y: ols(x, y).w - slope_changes(x, y)
    ),
    "You have used the ordinary residuals. A point's own pull makes those too small.": (
        lambda x, y: slope_changes(x, y) * (1 - leverage(x))
    ),
    "You have dropped the signs, which say which way each point pulls.": (
        lambda x, y: abs(slope_changes(x, y))
    ),
}


@exercise(draw_points)
def curvature(x: Array, y: Array) -> float:
    return (rss(x, y) / rss(polynomial(x, 2), y) - 1) * (len(x) - 3)


curvature.slips = {
    "Your noise estimate divides by n − 2. A parabola has three parameters.": (
        lambda x, y: curvature(x, y) * (len(x) - 2) / (len(x) - 3)
    ),
    "Your noise estimate comes from the line, whose residuals still hold the curve.": (
        lambda x, y: curvature(x, y) * rss(polynomial(x, 2), y) / rss(x, y)
    ),
    "Your parabola has lost its term in x.": (
        lambda x, y: (rss(x, y) / rss(x**2, y) - 1) * (len(x) - 3)
    ),
}
