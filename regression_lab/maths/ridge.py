"""Ridge regression: minimise ‖Φw + b − y‖² + λ‖w‖₂²."""

import numpy as np
from numpy.typing import ArrayLike

from .centring import centre
from .decompositions import compress, svd, well_conditioned
from .fits import Fit, Path
from .inputs import Array, as_data, as_matrix, as_number, as_penalties


def ridge(
    Phi: ArrayLike, y: ArrayLike, lam: float, *, intercept: bool = True, standardize: bool = False
) -> Fit:
    """The ridge fit, with w in the caller's units. At λ = 0, the shortest least-squares fit."""
    lam = as_number(lam, "lam")
    problem = centre(*as_data(Phi, y), intercept, standardize)
    X = problem.Phi
    gram = X.T @ X + lam * np.eye(X.shape[1])
    if well_conditioned(gram):
        return problem.fit(np.linalg.solve(gram, X.T @ problem.y))
    return ridge_path(Phi, y, [lam], intercept=intercept, standardize=standardize).at(lam)


def ridge_path(
    Phi: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    intercept: bool = True,
    standardize: bool = False,
) -> Path:
    """The ridge fit at each λ, from one SVD. By default, 100 values that span the whole path."""
    problem = compress(centre(*as_data(Phi, y), intercept, standardize))
    U, s, V = svd(problem)
    Uy = U.T @ problem.y

    def solve(lams: Array) -> tuple[Array, Array]:
        return problem.restore((Uy * s / (s**2 + lams[:, None])) @ V.T)

    if lams is None:
        lams = np.geomspace(1e3 * s.max() ** 2, 1e-3 * s.min() ** 2, 100) if len(s) else [0.0]
    lams = as_penalties(lams)
    return Path(lams, *solve(lams), solve)


def effective_dof(Phi: ArrayLike, lam: ArrayLike, *, intercept: bool = True) -> Array | float:
    """How many weights ridge really spends, Σ s²/(s² + λ), for one λ or for each of several."""
    Phi, lams = as_matrix(Phi), as_penalties(lam, "lam")
    _, s, _ = svd(compress(centre(Phi, np.zeros(len(Phi)), intercept)))
    dof = np.sum(s**2 / (s**2 + lams[:, None]), axis=1)
    return dof if np.ndim(lam) else float(dof[0])
