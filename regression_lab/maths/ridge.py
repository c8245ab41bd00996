"""Ridge regression: minimise ‖Φw + b − y‖² + λ‖w‖₂². On centred data, w = (ΦᵀΦ + λI)⁻¹Φᵀy.

With the SVD Φ = U diag(s) Vᵀ that is w = V diag(s/(s² + λ)) Uᵀy, so one SVD serves every λ.
"""

import numpy as np
from numpy.typing import ArrayLike

from .centring import Problem, centre
from .decompositions import compress, safe_gram, solve, solve_with_corrections, svd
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
        if corrected := solve_with_corrections(problem, lam):
            return problem.fit(corrected[0])
    else:
        # Φᵀ(ΦΦᵀ + λI)⁻¹y is the same w, from a smaller matrix.
        gram = safe_gram(Phi.T, problem.noise.max(), lam, centred_rows=intercept)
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
