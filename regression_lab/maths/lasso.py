"""The lasso: minimise ‖Φw + b − y‖² + λ‖w‖₁. Its zeros are exact zeros."""

import numpy as np
from numpy.typing import ArrayLike

from .centring import centre
from .decompositions import compress
from .fits import Fit, Path
from .homotopy import knots
from .inputs import Array, as_data, as_number, as_penalties


def lasso(
    Phi: ArrayLike, y: ArrayLike, lam: float, *, intercept: bool = True, standardize: bool = False
) -> Fit:
    """The lasso fit, with w in the caller's units. At λ = 0, least squares with the least ‖w‖₁."""
    lam = as_number(lam, "lam")
    problem = compress(centre(*as_data(Phi, y), intercept, standardize))
    return problem.fit(knots(problem, lam)[1][-1])


def lasso_path(
    Phi: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    intercept: bool = True,
    standardize: bool = False,
) -> Path:
    """The lasso fit at each λ. By default, at every knot of the path, from w = 0 down to λ = 0."""
    problem = compress(centre(*as_data(Phi, y), intercept, standardize))
    lams = None if lams is None else as_penalties(lams)
    bends, weights = knots(problem, 0.0 if lams is None else lams.min())

    def solve(lams: Array) -> tuple[Array, Array]:
        nonlocal bends, weights
        if lams.min() < bends[-1]:
            bends, weights = knots(problem)
        return problem.restore(_between_knots(bends, weights, lams))

    lams = bends.copy() if lams is None else lams
    return Path(lams, *solve(lams), solve)


def _between_knots(bends: Array, weights: Array, lams: Array) -> Array:
    """The path is straight between knots, so interpolation is exact."""
    below = np.searchsorted(-bends, -lams)
    above = np.maximum(below - 1, 0)
    gap = np.where(below > 0, bends[above] - bends[below], np.inf)
    share = ((lams - bends[below]) / gap)[:, None]
    return share * weights[above] + (1 - share) * weights[below]


def basis_pursuit(Phi: ArrayLike, y: ArrayLike) -> Fit:
    """The w with the least ‖w‖₁ such that Φw = y: the end of the lasso's path, with b = 0."""
    Phi, y = as_data(Phi, y)
    fit = lasso(Phi, y, 0.0, intercept=False)
    miss = np.abs(Phi @ fit.w - y).max()
    if miss > 1e-9 * np.abs(y).max() + 1e-14 * (np.abs(Phi) @ np.abs(fit.w)).max():
        raise ValueError(
            f"Phi w = y has no solution: the closest fit misses a target by {miss:.3g}. "
            "Add features, or use lasso with a small lam if y is noisy."
        )
    return fit
