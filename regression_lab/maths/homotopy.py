"""Follow the lasso's solution exactly, from the λ at which w = 0 downwards.

Write c = 2Φᵀ(y − Φw) for the correlations with the residual. Then w is optimal exactly when
c_j = λ·sign(w_j) for each non-zero ("active") weight, and |c_j| ≤ λ for the others.

Now walk in a straight line from an optimal w towards the least-squares fit on its active columns.
Their correlations all fall to 0 in step, so w stays optimal for a λ that falls with them. That
holds up to a knot, where another correlation reaches ±λ and its column enters, or a weight reaches
0 and its column leaves. There, take aim again.
"""

import numpy as np

from .basis import Basis
from .centring import Problem
from .inputs import Array, require_range
from .rounding import ROUNDING, TIE, norm


def knots(problem: Problem, stop: float = 0.0) -> tuple[Array, Array]:
    """The falling λ (k,) at which the path bends, down to `stop`, and the weights (k, d) there."""
    Phi, y, sizes = problem.Phi, problem.y, problem.sizes
    require_range(norm(y), sizes, "y times a column of Phi")
    d, c_noise = len(sizes), 4 * ROUNDING * sizes
    c_blur = 4 * c_noise * norm(y)
    basis, signs, w, c = Basis(problem), np.zeros(d), np.zeros(d), 2 * y @ Phi
    lam = 2 * np.abs(c).max(initial=0)  # safely above the first knot
    if lam == 0:
        return np.zeros(1), w[None]
    lams: list[float] = []
    weights: list[Array] = []
    taken: set[tuple[int, int]] = set()
    while True:
        # Aim at least squares, with weights w0 and correlations c0. Rounding error counts as 0.
        active, Q = basis.columns, basis.Q
        Qy = Q @ y
        w0, residual = Qy @ basis.M, y - Qy @ Q
        residual -= (Q @ residual) @ Q
        misfit, size = norm(residual), np.abs(w0)
        blur = problem.y_noise + size @ problem.noise[active]
        effect = size * sizes[active]
        w0[effect <= 1e-13 * effect.sum() + problem.y_noise] = 0
        c0 = (2 * residual) @ Phi if misfit > blur else np.zeros(d)
        c0[np.abs(c0) <= misfit * c_noise] = 0

        # Each column has `room` before its limit, and the whole walk would `overshoot` that limit.
        sign, now = signs[active], w[active]
        overshoot, room = np.abs(c0), lam - np.sign(c0) * c
        room[room <= np.minimum(c_blur, 1e-9 * lam)] = 0
        overshoot[active], room[active] = np.maximum(-sign * w0, 0), sign * now
        with np.errstate(all="ignore"):
            odds = np.fmin(np.abs(room / overshoot), np.inf)  # part walked : part left

        # One event at a time, the least index first, and none twice: ties cannot go in circles.
        state = hash(active.tobytes() + sign.tobytes())
        while odds[j := int(odds.argmin())] < np.inf:
            if (state, j) not in taken and (signs[j] or basis.add(j)):
                break
            odds[j] = np.inf
        taken.add((state, j))
        left = 1 / (1 + odds[j])
        walked = odds[j] * left if left else 1.0

        if lams and left > 1 - TIE:  # still the same knot
            del lams[-1], weights[-1]
        elif lams and lam <= stop:
            break
        lam, c, w = left * lam, left * c + walked * c0, np.zeros(d)
        moved = left * now + walked * w0
        w[active] = np.where(sign * moved > 1e-11 * left * sign * now, moved, 0)
        lams.append(lam)
        weights.append(w)
        if lam == 0:
            break
        if signs[j]:
            basis.remove(j)
            signs[j] = w[j] = 0
        else:
            signs[j] = np.sign(c0[j])

    path = np.array(weights)
    effect = np.abs(path) * sizes
    path[effect <= 1e-13 * effect.sum(axis=1, keepdims=True) + problem.y_noise] = 0
    return np.array(lams), path
