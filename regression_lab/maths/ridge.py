"""Ridge regression: minimise ‖Φw + b − y‖² + λ‖w‖₂². On centred data, w = (ΦᵀΦ + λI)⁻¹Φᵀy.

With the SVD Φ = U diag(s) Vᵀ that is w = V diag(s/(s² + λ)) Uᵀy, so one SVD serves every λ.
"""

import numpy as np
from numpy.typing import ArrayLike

from .centring import Problem, centre
from .decompositions import compress, safe_gram, solve, svd
from .fits import Fit, Path
from .inputs import Array, as_data, as_matrix, as_number, as_penalties


def ridge(
    Phi: ArrayLike, y: ArrayLike, lam: float, *, intercept: bool = True, standardize: bool = False
) -> Fit:
    """The ridge fit, with w in the caller's units. At λ = 0, the shortest least-squares fit."""
    lam = as_number(lam, "lam")
    problem = centre(*as_data(Phi, y), intercept, standardize)
    Phi, y = problem.Phi, problem.y
    n, d = Phi.shape
    if d <= n:
        gram = safe_gram(Phi, problem.noise, lam)  # ΦᵀΦ + λI
        if gram is not None:
            return problem.fit(solve(gram, Phi.T @ y))
    else:
        gram = safe_gram(Phi.T, problem.noise.max(), lam)  # ΦΦᵀ + λI: smaller, for the same w
        if gram is not None:
            return problem.fit(Phi.T @ solve(gram, y))
    return _path(problem, [lam]).at(lam)


def ridge_path(
    Phi: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    intercept: bool = True,
    standardize: bool = False,
) -> Path:
    """The ridge fit at each λ. By default, at 100 falling values that span the whole path."""
    return _path(centre(*as_data(Phi, y), intercept, standardize), lams)


def _path(problem: Problem, lams: ArrayLike | None) -> Path:
    problem = compress(problem)
    U, s, V = svd(problem)
    Uy = U.T @ problem.y

    def fits(lams: Array) -> tuple[Array, Array]:
        return problem.restore((shrinkage(s, lams) * Uy / s) @ V.T)

    if lams is None:
        ends = np.clip([s.max(), s.min()] if len(s) else [1, 1], 1e-150, 1e150) ** 2
        lams = np.geomspace(1e3 * ends[0], 1e-3 * ends[1], 100)
    lams = as_penalties(lams)
    return Path(lams, *fits(lams), fits)


def shrinkage(s: Array, lams: Array) -> Array:
    """s²/(s² + λ), the share of each direction that survives: (k, r) for k values of λ."""
    return (s / np.hypot(s, np.sqrt(lams)[:, None])) ** 2  # hypot, since s² could overflow


def effective_dof(Phi: ArrayLike, lam: ArrayLike, *, intercept: bool = True) -> Array | float:
    """How many weights ridge really spends, Σ s²/(s² + λ), for one λ or for each of several."""
    Phi, lams = as_matrix(Phi), as_penalties(lam, "lam")
    _, s, _ = svd(compress(centre(Phi, np.zeros(len(Phi)), intercept)))
    dof = shrinkage(s, lams).sum(axis=1)
    return dof if np.ndim(lam) else float(dof[0])


def leave_one_out(Phi: Array, y: Array, lams: Array, intercept: bool = True) -> Array:
    """The error (n, k) on each row of the ridge fit to all the others, at each λ.

    It is the full fit's residual divided by 1 − h, where h is the row's leverage.
    """
    problem = centre(Phi, y, intercept)
    U, s, _ = svd(problem)
    Uy = U.T @ problem.y
    if len(s) == problem.max_rank:
        # Least squares would hit every point. The residual and 1 − h then share a factor λ, and
        # cancelling it keeps the formula true at λ = 0.
        lost = (np.hypot(s.min(), lams[:, None] ** 0.5) / np.hypot(s, lams[:, None] ** 0.5)) ** 2
        residual, slack = U @ (lost * Uy).T, U**2 @ lost.T
    else:
        kept = shrinkage(s, lams)
        residual = problem.y[:, None] - U @ (kept * Uy).T
        slack = (1 - intercept / len(y)) - U**2 @ kept.T
    # Where the leverage is all but 1, the division would leave few digits: refit instead.
    for i in np.flatnonzero(slack.min(axis=1) < 1e-5):
        path = _path(centre(np.delete(Phi, i, axis=0), np.delete(y, i), intercept), lams)
        residual[i], slack[i] = y[i] - path.predict(Phi[i : i + 1])[0], 1
    residual /= slack
    return residual
