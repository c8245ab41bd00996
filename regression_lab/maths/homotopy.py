"""Follow the lasso's solution exactly, from the λ at which w = 0 downwards.

Write t = λ/2, and c = Φᵀ(y − Φw) for the correlations with the residual. Then w is optimal exactly
when c_j = t·sign(w_j) for each non-zero ("active") weight, and |c_j| ≤ t for the others. While the
active columns and their signs stay the same, w and c are straight lines in t. So the path bends
only at a knot, where a correlation reaches ±t and its column enters, or a weight reaches 0 and
its column leaves.
"""

import numpy as np

from .centring import Problem
from .decompositions import Basis
from .inputs import Array
from .rounding import lengths

TIE = 1e-12  # events this close, relatively, happen at the same knot


def knots(problem: Problem, stop: float = 0.0) -> tuple[Array, Array]:
    """The falling λ (k,) at which the path bends, ending with `stop`, and the weights (k, d)."""
    Phi, y = problem.Phi, problem.y
    d = Phi.shape[1]
    basis, signs = Basis(problem), np.zeros(d)
    lams: list[float] = []
    weights: list[Array] = []
    now = np.inf
    while True:
        # On this stretch the active weights are w0 − t·slope, and the correlations c0 + t·rate.
        active, Q, M = basis.columns, basis.Q, basis.M
        Qy, z = Q @ y, M @ signs[active]
        w0, slope = Qy @ M, z @ M
        residual = y - Qy @ Q
        residual -= (Q @ residual) @ Q
        c0, rate = residual @ Phi, (z @ Q) @ Phi

        blur = problem.y_noise + np.abs(w0) @ problem.noise[active]
        w_noise = blur * lengths(M)
        w0[np.abs(w0) <= w_noise] = 0
        misfit = np.sqrt(residual @ residual)
        enters = (np.abs(c0) > problem.noise * misfit) & (misfit > blur)

        # The t at which each column would enter, or leave. Never is 0.
        with np.errstate(divide="ignore", invalid="ignore"):
            when = np.where(enters, np.abs(c0) / np.maximum(1 - np.sign(c0) * rate, 0), 0)
            leaves = signs[active] * w0 < 0
            when[active] = np.where(leaves, np.abs(w0) / np.maximum(-signs[active] * slope, 0), 0)
        when = np.minimum(when, now)

        while True:
            t = when.max(initial=0)
            if 2 * t <= stop * (1 + TIE):
                t, j = stop / 2, -1
                break
            # One event at a time, and the least index first, cannot go round in circles.
            j = int(np.argmax(when >= t * (1 - TIE)))
            if signs[j] or basis.add(j):
                break
            when[j] = 0

        if t < now * (1 - TIE):
            now, w = t, np.zeros(d)
            values = w0 - t * slope
            w[active] = np.where(signs[active] * values > w_noise, values, 0)
            lams.append(2 * t)
            weights.append(w)
        if j < 0:
            return np.array(lams), np.array(weights)
        if signs[j]:
            basis.remove(j)
            signs[j] = weights[-1][j] = 0
        else:
            signs[j] = np.sign(c0[j])
