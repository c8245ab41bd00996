"""Sheet 1: matrix derivatives. Each gradient is judged by finite differences."""

import numpy as np
from numpy.random import Generator

from regression_lab.homework import Array, design, exercise, numbers
from regression_lab.maths import numerical_gradient, ols


def draw_bilinear(rng: Generator, size: int) -> tuple:
    n, d = 2 + 2 * size, 2 + size  # square at first, where a missing transpose still runs
    return numbers(rng, n), numbers(rng, n, d), numbers(rng, d)


def draw_weighted(rng: Generator, size: int) -> tuple:
    n, d = 3 + 2 * size, 2 + size
    return design(rng, n, d), numbers(rng, n), numbers(rng, n, low=0.3)


@exercise(draw_bilinear)
def bilinear_gradient(a: Array, B: Array, w: Array) -> Array:
    return numerical_gradient(lambda w: a @ B @ w, w)


bilinear_gradient.slips = {
    "Is a transpose missing? Ask whether your product exists when B is not square.": (
        lambda a, B, w: B @ a
    ),
    "That is the gradient with respect to a. Differentiate with respect to w.": (
        lambda a, B, w: B @ w
    ),
    "That is the value of f. Its gradient has one entry for each weight.": (
        lambda a, B, w: a @ B @ w
    ),
}


@exercise(lambda rng, size: (numbers(rng, d := 2 + size, d), numbers(rng, d), numbers(rng, d)))
def quadratic_gradient(A: Array, a: Array, w: Array) -> Array:
    return numerical_gradient(lambda w: w @ A @ w + a @ w, w)


quadratic_gradient.slips = {
    "That holds only for a symmetric A, and this A is not. Is a transpose missing?": (
        lambda A, a, w: 2 * A @ w + a
    ),
    "w appears twice in the quadratic term, and you have differentiated it once.": (
        lambda A, a, w: A @ w + a
    ),
    "The linear term has a gradient too.": lambda A, a, w: quadratic_gradient(A, 0 * a, w),
}


@exercise(lambda rng, size: (*draw_weighted(rng, size), numbers(rng, 2 + size)))
def weighted_gradient(Phi: Array, y: Array, c: Array, w: Array) -> Array:
    return numerical_gradient(lambda w: c @ (Phi @ w - y) ** 2, w)


weighted_gradient.slips = {
    "That is the gradient of a mean over the samples. The loss is a sum.": (
        lambda Phi, y, c, w: weighted_gradient(Phi, y, c / len(y), w)
    ),
    "Every sample counts the same in yours. Where does c come in?": (
        lambda Phi, y, c, w: weighted_gradient(Phi, y, c**0, w)
    ),
    "Your c has been squared. In the loss it stands outside the square.": (
        lambda Phi, y, c, w: weighted_gradient(Phi, y, c**2, w)
    ),
}


@exercise(draw_weighted)
def weighted_fit(Phi: Array, y: Array, c: Array) -> Array:
    return ols(Phi * c[:, None] ** 0.5, y * c**0.5, intercept=False).w


weighted_fit.slips = {
    "That is ordinary least squares. Where does c come in?": (
        lambda Phi, y, c: weighted_fit(Phi, y, c**0)
    ),
    "Your c has been squared. If you scale a residual, what happens to its square?": (
        lambda Phi, y, c: weighted_fit(Phi, y, c**2)
    ),
    "Your fit has an intercept, as most libraries' do unless told not to. This one has none.": (
        lambda Phi, y, c: weighted_fit(np.c_[Phi, y**0], y, c)[:-1]
    ),
    "Your c acts on the targets alone. It must count on both sides of the equation.": (
        lambda Phi, y, c: weighted_fit(Phi, c * y, c**0)
    ),
}


@exercise(lambda rng, size: (design(rng, 2 + 2 * size, 2 + size) / 10,))
def critical_step(Phi: Array) -> float:
    return float(np.linalg.norm(Phi, 2) ** -2)


critical_step.slips = {
    "Yours is twice too large. Has the gradient lost its factor 2?": (
        lambda Phi: 2 * critical_step(Phi)
    ),
    "You have a singular value of Phi where an eigenvalue of ΦᵀΦ belongs.": (
        lambda Phi: critical_step(Phi) ** 0.5
    ),
    "That is the limit for the flattest direction. Which direction overshoots first?": (
        lambda Phi: np.linalg.norm(Phi, -2) ** -2
    ),
    "That is the limit for a mean over the samples. The loss is a sum.": (
        lambda Phi: len(Phi) * critical_step(Phi)
    ),
}
