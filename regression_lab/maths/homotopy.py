"""Follow the lasso's solution exactly, from the λ at which w = 0 downwards.

Write c = 2Φᵀ(y − Φw) for the correlations with the residual. Then w is optimal exactly when
c_j = λ·sign(w_j) for each non-zero ("active") weight, and |c_j| ≤ λ for the others. While the
active columns and their signs stay the same, w and c are straight lines in λ. So the path bends
only at a knot, where a correlation reaches ±λ and its column enters, or a weight reaches 0 and
its column leaves.
"""

import numpy as np

from .basis import Basis
from .centring import Problem
from .inputs import Array
from .rounding import ROUNDING, TIE, first_largest, lengths, norm


def knots(problem: Problem, stop: float = 0.0) -> tuple[Array, Array]:
    """The falling λ (k,) at which the path bends, as far as `stop`, and the weights (k, d) there."""
    Phi, y, noise = problem.Phi, problem.y, problem.noise
    basis, signs, sizes = Basis(problem), np.zeros(len(noise)), lengths(Phi)
    lam = 4 * np.abs(y @ Phi).max(initial=0)  # safely above the first knot
    if lam == 0:
        return np.zeros(1), signs[None]
    path: dict[float, Array] = {}
    taken: dict[int, list[int]] = {}  # the events already taken from each pattern of signs

    def weights(lam: float, k: int | None = None) -> Array:
        """The solution at λ on the first k active columns."""
        active, Q, M = basis.columns[:k], basis.Q[:k], basis.M[:k, :k]
        target = y - (M @ (lam / 2 * signs[active])) @ Q
        w = Q @ target @ M
        w += Q @ (target - Phi[:, active] @ w) @ M  # once more, for the rounding error
        effect = np.abs(w) * sizes[active]
        full = np.zeros(len(signs))
        full[active] = np.where(effect > 1e-13 * effect.sum() + 4 * problem.y_noise, w, 0)
        return np.where(full * signs * bool(lam) < 0, 0, full)

    while True:
        # At a fraction f of this λ, the weights are w0 − f·slope and the correlations c0 + f·rate.
        active, Q, M = basis.columns, basis.Q, basis.M
        sign = signs[active]
        Qy, z = Q @ y, M @ (lam * sign)
        w0, slope = Qy @ M, z @ M / 2
        residual = y - Qy @ Q
        residual -= (Q @ residual) @ Q
        c0, rate = (2 * residual) @ Phi, (z @ Q) @ Phi

        # What rounding alone could explain is zero, and causes no event.
        size, misfit = np.abs(w0), norm(residual)
        perfect = misfit <= problem.y_noise + size @ noise[active]
        w0[size <= ROUNDING * (size @ sizes[active] + misfit) * lengths(M)] = 0
        c0[(np.abs(c0) <= 2 * ROUNDING * misfit * sizes) | perfect] = 0

        # Each column's event is at f = overshoot/(overshoot + room), which is 0 for never.
        overshoot, room = np.abs(c0), lam - np.sign(c0) * (c0 + rate)
        overshoot[active], room[active] = -sign * w0, sign * (w0 - slope)
        when = np.zeros(len(signs))
        np.divide(overshoot, overshoot + np.maximum(room, 0), out=when, where=overshoot > 0)

        # One event at a time, the least index first, and none twice: ties cannot go in circles.
        done = taken.setdefault(hash(signs.tobytes()), [])
        while when[j := first_largest(when)] > 0 and (j in done or not (signs[j] or basis.add(j))):
            when[j] = 0
        done.append(j)
        if when[j] < 1 - TIE:
            if lam <= stop and path:
                break
            lam *= when[j]
        if lam == 0:
            path[lam] = weights(lam)
            break
        # The knot's weights come from the side without column j, where w_j is exactly 0.
        if signs[j]:
            basis.remove(j)
            signs[j] = 0
            path[lam] = weights(lam)
        else:
            if lam not in path:
                path[lam] = weights(lam, len(active))
            signs[j] = np.sign(c0[j])
    return np.array(list(path)), np.array(list(path.values()))
