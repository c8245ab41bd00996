"""Sheet 4: ridge."""

import numpy as np
from numpy.random import Generator

from regression_lab.homework import Array, design, exercise, numbers
from regression_lab.maths import effective_dof, ridge


def penalty(rng: Generator, *shape: int) -> Array:
    return numbers(rng, *shape, low=1.5, high=9)


def draw_wide(rng: Generator, size: int) -> tuple:
    return design(rng, 2 + size, 3 + 2 * size), numbers(rng, 2 + size), penalty(rng)


def draw_data(rng: Generator, size: int) -> tuple:
    n, d = [(3, 2), (6, 3), (4, 6), (9, 4)][size]
    return design(rng, n, d), numbers(rng, n, low=0, high=9)


def draw_condition(rng: Generator, size: int) -> tuple:
    return draw_data(rng, size)[0], float(rng.choice([2, 3, 5, 10, 100]))


@exercise(lambda rng, size: (numbers(rng, 2 + size, 2 + size // 2), penalty(rng)))
def padded(Phi: Array, lam: float) -> Array:
    def terms(b: float, w: Array) -> Array:
        return np.r_[Phi @ w + b, lam**0.5 * w]

    return np.column_stack([terms(unit[0], unit[1:]) for unit in np.eye(Phi.shape[1] + 1)])


padded.slips = {
    "Your penalty comes out as λ²‖w‖². Least squares squares every entry that you add.": (
        lambda Phi, lam: padded(Phi, lam**2)
    ),
    "The ones run on into your added rows, so the intercept is penalised.": (
        lambda Phi, lam: np.c_[np.ones(sum(Phi.shape)), padded(Phi, lam)[:, 1:]]
    ),
    "You have added a row for the intercept, and so penalised it.": (
        lambda Phi, lam: padded(np.c_[np.ones(len(Phi)), Phi], lam)[:, 1:]
    ),
}


@exercise(draw_wide)
def dual_coefficients(Phi: Array, y: Array, lam: float) -> Array:
    return np.linalg.lstsq(Phi.T, ridge(Phi, y, lam, intercept=False).w)[0]


dual_coefficients.slips = {
    "Those are the weights, one a feature. The dual coefficients are one a sample.": (
        lambda Phi, y, lam: Phi.T @ dual_coefficients(Phi, y, lam)
    ),
    "You have added λ to every entry of a matrix. The ridge runs along the diagonal.": (
        lambda Phi, y, lam: np.linalg.solve(Phi @ Phi.T + lam, y)
    ),
    "That fits y exactly. Where does λ come in?": (
        lambda Phi, y, lam: np.linalg.solve(Phi @ Phi.T, y)
    ),
}


def needed(eigenvalues: Array, kappa: float) -> float:
    """The shift, of either sign, that makes the largest eigenvalue kappa times the smallest."""
    return (eigenvalues.max() - kappa * eigenvalues.min()) / (kappa - 1)


@exercise(draw_condition, trials=24)
def smallest_lambda(Phi: Array, kappa: float) -> float:
    return max(0, needed(np.linalg.eigvalsh(Phi.T @ Phi), kappa))


smallest_lambda.slips = {
    "Your λ is negative. What is needed when the matrix is already good enough?": (
        lambda Phi, kappa: needed(np.linalg.eigvalsh(Phi.T @ Phi), kappa)
    ),
    "You have the singular values of Phi where the eigenvalues of ΦᵀΦ belong.": (
        lambda Phi, kappa: max(0, needed(np.linalg.svdvals(Phi), kappa))
    ),
    "With d > n, ΦᵀΦ has eigenvalues that the n singular values of Phi leave out.": (
        lambda Phi, kappa: max(0, needed(np.linalg.svdvals(Phi) ** 2, kappa))
    ),
}


@exercise(
    lambda rng, size: (
        *(data := draw_data(rng, size)),
        penalty(rng),
        numbers(rng, data[0].shape[1]),
    )
)
def ridge_towards(Phi: Array, y: Array, lam: float, w0: Array) -> Array:
    return w0 + ridge(Phi, y - Phi @ w0, lam).w


ridge_towards.slips = {
    "You have penalised the intercept. It should be free.": (
        lambda Phi, y, lam, w0: (
            w0 + ridge(np.c_[Phi, y**0], y - Phi @ w0, lam, intercept=False).w[:-1]
        )
    ),
    "Your fit has no intercept.": (
        lambda Phi, y, lam, w0: w0 + ridge(Phi, y - Phi @ w0, lam, intercept=False).w
    ),
    "You have added w0 to the ordinary ridge weights. But w0 already explains part of y.": (
        lambda Phi, y, lam, w0: w0 + ridge(Phi, y, lam).w
    ),
    "That is how far the weights move from w0, not where they end.": (
        lambda Phi, y, lam, w0: ridge_towards(Phi, y, lam, w0) - w0
    ),
    "You have penalised a mean squared error. The loss has a sum.": (
        lambda Phi, y, lam, w0: ridge_towards(Phi, y, len(y) * lam, w0)
    ),
}


def unspent(Phi: Array, lams: Array) -> Array:
    return 1 - np.asarray(effective_dof(Phi, lams, intercept=False)) / len(Phi)


@exercise(lambda rng, size: (*draw_data(rng, size), penalty(rng, 2 + size)))
def gcv(Phi: Array, y: Array, lams: Array) -> Array:
    residuals = [y - ridge(Phi, y, lam, intercept=False).predict(Phi) for lam in lams]
    return np.mean(np.square(residuals), axis=1) / unspent(Phi, lams) ** 2


gcv.slips = {
    "You have the sum of the squared residuals where their mean belongs.": (
        lambda Phi, y, lams: len(y) * gcv(Phi, y, lams)
    ),
    "Your denominator is not squared.": (
        lambda Phi, y, lams: gcv(Phi, y, lams) * unspent(Phi, lams)
    ),
    "You have charged for all d weights. Ridge spends fewer: the trace of H.": (
        lambda Phi, y, lams: (
            gcv(Phi, y, lams) * (unspent(Phi, lams) / (1 - Phi.shape[1] / len(y))) ** 2
        )
    ),
}
