"""The lasso: minimise ‖Φw + b − y‖² + λ‖w‖₁. Its zeros are exact zeros."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .centring import Problem, centre
from .decompositions import compress, safe_gram, solve
from .fits import Fit, Path
from .homotopy import knots
from .inputs import Array, as_data, as_number, as_penalties, require_range
from .rounding import TIE, norm


def lasso(
    Phi: ArrayLike, y: ArrayLike, lam: float, *, intercept: bool = True, standardize: bool = False
) -> Fit:
    """The lasso fit, with w in the caller's units. At λ = 0, least squares with the least ‖w‖₁."""
    lam = as_number(lam, "lam")
    problem = _prepare(Phi, y, intercept, standardize)
    if len(problem.y) > 20 * len(problem.sizes):
        problem = compress(problem)
    w = _guess_the_signs(problem, lam) if lam else None
    if w is None:
        w = _between_knots(*knots(compress(problem), lam), np.array([lam]))[0]
    return problem.fit(w)


def _guess_the_signs(problem: Problem, lam: float) -> Array | None:
    """The exact w, if a few guesses at its signs find it. That is quicker than the whole path.

    Given the signs, ‖w‖₁ = signs·w, so the non-zero weights solve ΦᵀΦw = Φᵀy − λ·signs/2.
    """
    Phi, y = problem.Phi, problem.y
    d = Phi.shape[1]
    signs, w, c = np.zeros(d), np.zeros(d), 2 * y @ Phi
    active = np.flatnonzero(signs)
    for _ in range(20):
        # At the optimum every weight has its sign, and no correlation c_j is beyond ±λ.
        wrong, missing = signs * w < 0, np.flatnonzero((np.abs(c) > lam) & (signs == 0))
        if not len(missing) and not wrong.any():
            # A weight that is barely there may be a zero in disguise. The path will tell.
            return w if (np.abs(w[active]) * problem.sizes[active] > 1e-9 * norm(y)).all() else None
        signs[wrong] = 0
        k = np.count_nonzero(signs)
        room = min(max(k, 32), (problem.max_rank - k + 2) // 3)  # not too many at once
        missing = missing[np.argsort(-np.abs(c[missing]))[:room]]
        signs[missing] = np.sign(c[missing])
        active = np.flatnonzero(signs)
        part = Phi[:, active]
        gram = safe_gram(part, problem.noise[active])
        if gram is None:
            break
        w = np.zeros(d)
        w[active] = solve(gram, part.T @ y - lam / 2 * signs[active])
        c = 2 * (y - part @ w[active]) @ Phi
    return None


def lasso_path(
    Phi: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    intercept: bool = True,
    standardize: bool = False,
) -> Path:
    """The lasso fit at each λ. By default, at every knot of the path, from w = 0 down to λ = 0."""
    problem = compress(_prepare(Phi, y, intercept, standardize))
    lams = None if lams is None else as_penalties(lams)
    # The path may be taken further later on, when the caller's arrays could have changed.
    problem = replace(problem, Phi=problem.Phi.copy(), y=problem.y.copy())
    bends, weights = knots(problem, 0.0 if lams is None else lams.min())

    def fits(lams: Array) -> tuple[Array, Array]:
        nonlocal bends, weights
        if lams.min() < bends[-1]:
            bends, weights = knots(problem)
        return problem.restore(_between_knots(bends, weights, lams))

    lams = bends.copy() if lams is None else lams
    return Path(lams, *fits(lams), fits)


def _prepare(Phi: ArrayLike, y: ArrayLike, intercept: bool, standardize: bool) -> Problem:
    problem = centre(*as_data(Phi, y), intercept, standardize)
    require_range(norm(problem.y), problem.sizes, "y times a column of Phi")
    return problem


def _between_knots(bends: Array, weights: Array, lams: Array) -> Array:
    """The path is straight between knots, so interpolation is exact."""
    below = np.searchsorted(-bends, -lams * (1 + TIE))
    above = np.maximum(below - 1, 0)
    gap = np.where(below > 0, bends[above] - bends[below], np.inf)
    # A λ within rounding of a knot is that knot, so that its zeros stay exact.
    share = np.where(lams > bends[below] * (1 + TIE), (lams - bends[below]) / gap, 0)[:, None]
    return share * weights[above] + (1 - share) * weights[below]


def basis_pursuit(Phi: ArrayLike, y: ArrayLike) -> Fit:
    """The w with the least ‖w‖₁ such that Φw = y: the end of the lasso's path, with b = 0."""
    Phi, y = as_data(Phi, y)
    fit = lasso(Phi, y, 0.0, intercept=False)
    terms = Phi[:, fit.w != 0] * fit.w[fit.w != 0]
    miss = np.abs(terms.sum(axis=1) - y).max()
    if miss > 1e-10 * np.abs(y).max() + 1e-12 * np.abs(terms).sum(axis=1).max():
        raise ValueError(
            f"Phi w = y has no solution: the closest fit misses a target by {miss:.3g}. "
            "Add features, or use lasso with a small lam if y is noisy."
        )
    return fit
