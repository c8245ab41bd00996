"""Least squares: minimise ‖Φw + b − y‖²."""

import numpy as np
from numpy.typing import ArrayLike

from .centring import Problem, centre
from .decompositions import compress, svd, well_conditioned
from .fits import Fit
from .inputs import Array, as_data


def ols(Phi: ArrayLike, y: ArrayLike, *, intercept: bool = True) -> Fit:
    """The least-squares fit. Where many w fit equally well, the shortest."""
    problem = centre(*as_data(Phi, y), intercept)
    return problem.fit(least_squares(problem))


def least_squares(problem: Problem) -> Array:
    Phi, y = problem.Phi, problem.y
    if Phi.shape[1] <= problem.max_rank:
        gram = Phi.T @ Phi
        if well_conditioned(gram):
            return np.linalg.solve(gram, Phi.T @ y)
    small = compress(problem)
    U, s, V = svd(small)
    return V @ (U.T @ small.y / s)
