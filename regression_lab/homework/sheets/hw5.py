"""Sheet 5: the lasso and sparsity."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from regression_lab.homework import Array, design, exercise, numbers
from regression_lab.maths import lasso, ols


def draw_sparse(rng: Generator, size: int) -> tuple | None:
    n, d = 4 + 2 * size, 3 + size
    w = numbers(rng, d) * (rng.random(d) < 0.6) + 0.0
    return (design(rng, n, d), numbers(rng, n), w) if 0 < np.count_nonzero(w) < d else None


def draw_line(rng: Generator, size: int) -> tuple:
    x, y = numbers(rng, 2, 2 + size)
    return x, y, numbers(rng, low=1, high=12), numbers(rng, low=0.5)


def draw_claim(rng: Generator, size: int) -> tuple | None:
    """Choose w and the gradient there, rightly or with one flaw, and then a y to match."""
    d, lam = 2 + size, float(rng.integers(1, 5))
    w = numbers(rng, d) * rng.permutation(np.arange(d) % 2) + 0.0
    if not w.any():
        return None
    pull = np.where(w != 0, np.sign(w), numbers(rng, d, low=-0.9, high=0.9))
    active, idle = rng.choice(np.flatnonzero(w)), rng.choice(np.flatnonzero(w == 0))
    flaws = [(active, -pull[active]), (active, pull[active] * 0.8), (idle, rng.choice([-1.2, 1.2]))]
    if (kind := rng.integers(5)) < len(flaws):
        pull[flaws[kind][0]] = flaws[kind][1]
    # With a unit triangle of whole numbers on top of Phi, y needs only two decimals.
    top = np.eye(d) + np.tril(rng.integers(-1, 2, (d, d)), -1)
    row, last = rng.integers(-2, 3, d), numbers(rng)
    residual = np.r_[np.linalg.solve(top.T, lam * pull / 2 - last * row), last]
    Phi = np.vstack([top, row])
    return Phi, np.round(Phi @ w + residual, 2) + 0.0, lam, w


def draw_descent(rng: Generator, size: int) -> tuple:
    Phi = design(rng, 3 + size, 2 + size)
    step = float(f"{0.3 / np.linalg.norm(Phi, 2) ** 2:.1g}")
    low, high = (0.1, 0.4) if size % 2 else (1, 6)  # under a small λ, even a slip leaves weights
    return Phi, numbers(rng, len(Phi)), numbers(rng, low=low, high=high), step, 2 + size**2


def draw_pursuit(rng: Generator, size: int) -> tuple | None:
    n, d, k = 3 + 2 * size, 4 + 2 * size, 2 + size
    Phi, y = design(rng, n, d) * rng.integers(1, 4, d), numbers(rng, n)
    if min(abs(y @ Phi)) < 1e-3:  # scikit-learn's pursuit stops at a column orthogonal to y
        return None
    for chosen in range(k):
        w = matching_pursuit(Phi, y, chosen)
        *_, second, best = np.sort(likeness(Phi, y - Phi @ w))
        if best - second < 0.01:  # rounding must never decide a choice
            return None
        slip = pursue(Phi, y, chosen, lambda r: likeness(Phi, r, signed=True))
        if max((y - Phi @ slip) @ Phi) < 0.01:  # nor may it decide what that slip gives
            return None
    return Phi, y, k


def fit_on(Phi: Array, y: Array, columns: Array, intercept: bool = True) -> Array:
    """Least-squares weights on some columns, and zeros on the rest."""
    w = np.zeros(Phi.shape[1])
    if w[columns].size:
        w[columns] = ols(Phi[:, columns], y, intercept=intercept).w
    return w


@exercise(draw_sparse)
def refit(Phi: Array, y: Array, w: Array) -> Array:
    return fit_on(Phi, y, w != 0)


refit.slips = {
    "You have dropped the negative weights too. The support is every weight that is not 0.": (
        lambda Phi, y, w: fit_on(Phi, y, w > 0)
    ),
    "Your fit has no intercept.": lambda Phi, y, w: fit_on(Phi, y, w != 0, intercept=False),
    "You have fitted all the columns and zeroed some afterwards. Drop them before the fit.": (
        lambda Phi, y, w: ols(Phi, y).w * (w != 0)
    ),
    "The dropped features are missing. Each keeps its place, with a weight of 0.": (
        lambda Phi, y, w: refit(Phi, y, w)[w != 0]
    ),
}


@exercise(draw_line, trials=24)
def elastic_net_1d(x: Array, y: Array, lam1: float, lam2: float) -> float:
    return lasso(np.r_[x, lam2**0.5], np.r_[y, 0], lam1, intercept=False).w[0]


elastic_net_1d.slips = {
    "Your threshold is twice too large. Differentiating a square brings a factor 2.": (
        lambda x, y, lam1, lam2: elastic_net_1d(x, y, 2 * lam1, lam2)
    ),
    "Your weight is never negative. Has it lost its sign?": (
        lambda x, y, lam1, lam2: abs(elastic_net_1d(x, y, lam1, lam2))
    ),
    "You have covered w > 0 alone. What if x·y is far below 0?": (
        lambda x, y, lam1, lam2: max(elastic_net_1d(x, y, lam1, lam2), 0)
    ),
    "Your weight shrinks through 0 and out on the other side. It should stick in the kink.": (
        lambda x, y, lam1, lam2: (x @ y - np.sign(x @ y) * lam1 / 2) / (x @ x + lam2)
    ),
    "That is the lasso. Where does lam2 come in?": (
        lambda x, y, lam1, lam2: elastic_net_1d(x, y, lam1, 0)
    ),
}


def pulls(Phi: Array, y: Array, lam: float, w: Array) -> Array:
    """How hard the data pull each weight upwards, in units of the penalty."""
    return np.round(2 * Phi.T @ (y - Phi @ w) / lam, 6)


@exercise(draw_claim, trials=60)  # a guess is right half the time
def is_lasso_solution(Phi: Array, y: Array, lam: float, w: Array) -> bool:
    return np.allclose(lasso(Phi, y, lam, intercept=False).w, w, atol=1e-7)


is_lasso_solution.slips = {
    "You refuse every true solution. Check the gradient's factor 2, its sign and rounding.": (
        lambda Phi, y, lam, w: False
    ),
    "You have tested the non-zero weights alone. A zero must earn its place too.": (
        lambda Phi, y, lam, w: all((pulls(Phi, y, lam, w) == np.sign(w))[w != 0])
    ),
    "You have tested the size of each derivative. At a non-zero weight its sign matters too.": (
        lambda Phi, y, lam, w: all(
            np.where(w != 0, (size := abs(pulls(Phi, y, lam, w))) == 1, size <= 1)
        )
    ),
    "You bound the derivative at a zero weight on one side only. Is an absolute value missing?": (
        lambda Phi, y, lam, w: all(
            np.where(w != 0, (pull := pulls(Phi, y, lam, w)) == np.sign(w), pull >= -1)
        )
    ),
    "Your derivative points the wrong way. Is the residual's sign reversed?": (
        lambda Phi, y, lam, w: is_lasso_solution(Phi, 2 * Phi @ w - y, lam, w)
    ),
    "A bound is enough only where a weight is 0. Elsewhere the two slopes must cancel.": (
        lambda Phi, y, lam, w: all(abs(pulls(Phi, y, lam, w)) <= 1)
    ),
}


@exercise(draw_descent)
def proximal_descent(Phi: Array, y: Array, lam: float, step: float, steps: int) -> Array:
    w = np.zeros(Phi.shape[1])
    for _ in range(steps):
        v = w + step * 2 * Phi.T @ (y - Phi @ w)
        w = v - np.clip(v, -step * lam, step * lam)
    return w


proximal_descent.slips = {
    "You shrink by λ itself. A shorter step should also shrink less.": (
        lambda Phi, y, lam, step, steps: proximal_descent(Phi, y, lam / step, step, steps)
    ),
    "You shrink half as far as you should. Mind the 2 in the second stage's denominator.": (
        lambda Phi, y, lam, step, steps: proximal_descent(Phi, y, lam / 2, step, steps)
    ),
    "Your gradient is missing its factor 2.": (
        lambda Phi, y, lam, step, steps: proximal_descent(Phi, y, 2 * lam, step / 2, steps)
    ),
    "You have taken one step too few.": (
        lambda Phi, y, lam, step, steps: proximal_descent(Phi, y, lam, step, steps - 1)
    ),
}


def likeness(Phi: Array, residual: Array, signed: bool = False) -> Array:
    along = residual @ Phi / np.linalg.norm(Phi, axis=0)
    return along if signed else abs(along)


def pursue(Phi: Array, y: Array, k: int, score: Callable[[Array], Array]) -> Array:
    """The weights after k rounds that each take the new column with the best `score(residual)`."""
    chosen, w = np.zeros(Phi.shape[1], bool), np.zeros(Phi.shape[1])
    for _ in range(k):
        chosen[np.argmax(np.where(chosen, -np.inf, score(y - Phi @ w)))] = True
        w = fit_on(Phi, y, chosen, intercept=False)
    return w


@exercise(draw_pursuit)
def matching_pursuit(Phi: Array, y: Array, k: int) -> Array:
    return pursue(Phi, y, k, lambda residual: likeness(Phi, residual))


matching_pursuit.slips = {
    "Long columns win too easily in yours. Is the division by their length missing?": (
        lambda Phi, y, k: pursue(Phi, y, k, lambda r: abs(r @ Phi))
    ),
    "You pass over columns that point against the residual. Is an absolute value missing?": (
        lambda Phi, y, k: pursue(Phi, y, k, lambda r: likeness(Phi, r, signed=True))
    ),
    "You compare the columns with y in every round. Compare them with the latest residual.": (
        lambda Phi, y, k: pursue(Phi, y, k, lambda _: likeness(Phi, y))
    ),
}
