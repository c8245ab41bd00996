"""Sheet 3: bias, variance and cross-validation."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from regression_lab.homework import Array, design, exercise, numbers
from regression_lab.maths import ols


def draw_table(rng: Generator, size: int) -> tuple:
    n = 2 + size
    p = (1 + rng.multinomial(10 - n, rng.dirichlet(np.ones(n)))) / 10
    return numbers(rng, 3 + size, n), numbers(rng, n), p


def draw_groups(rng: Generator, size: int) -> tuple | None:
    k = 2 + (size + 1) // 2
    groups = rng.choice(rng.permutation(20)[: k + 2], 6 + 3 * size)
    return (groups, k) if len(set(groups)) > k else None


def draw_noise(rng: Generator, size: int) -> tuple:
    n, d = 3 + 2 * size, 2 + size
    return design(rng, n, d), numbers(rng, n, low=0.5), numbers(rng, 2 + size, d)


def draw_series(rng: Generator, size: int) -> tuple:
    d, start, later = 1 + size // 2, 3 + size, 2 + size
    Phi = np.r_[design(rng, start, d), numbers(rng, later, d)]
    t = np.sort(rng.permutation(30)[: len(Phi)]) + 1990
    shuffle = rng.permutation(len(t))
    return Phi[shuffle], numbers(rng, len(t)), t[shuffle], start


def draw_selection(rng: Generator, size: int) -> tuple | None:
    n, d, m = 7 + 3 * size, 3 + size, 1 + size // 2
    Phi, y, fold = numbers(rng, n, d), numbers(rng, n), rng.permutation(n) % (2 + size)
    for train in (fold != k for k in set(fold)):
        if min(np.c_[Phi, y][train].std(axis=0)) < 0.5:
            return None
        strength = abs(correlations(Phi[train], y[train]))
        chosen = Phi[train][:, np.argsort(-strength)[:m]]
        gaps = np.diff(np.sort([*strength, 1]))  # at a correlation of 1, an F statistic blows up
        if min(gaps) < 1e-3 or np.linalg.cond(chosen - chosen.mean(0)) > 10:
            return None
    return Phi, y, fold, m


@exercise(draw_table)
def decompose(predictions: Array, truth: Array, p: Array) -> tuple[float, float]:
    error = np.mean((predictions - truth) ** 2 @ p)
    variance = p @ predictions.var(axis=0)
    return error - variance, variance


decompose.slips = {
    "Your variance divides by m − 1. Here it divides by m.": (
        lambda table, truth, p: (decompose(table, truth, p)[0], p @ table.var(axis=0, ddof=1))
    ),
    "Every input counts the same in yours. Where does p come in?": (
        lambda table, truth, p: decompose(table, truth, p**0 / len(p))
    ),
    "Your bias² includes the variance. Average the predictions before you square.": (
        lambda table, truth, p: (sum(decompose(table, truth, p)), decompose(table, truth, p)[1])
    ),
}


@exercise(draw_groups)
def group_folds(groups: Array, k: int) -> Array:
    return np.array([len(set(groups[groups < group])) % k for group in groups])


group_folds.slips = {
    "You have dealt out rows, so a group is split between folds.": (
        lambda groups, k: np.arange(len(groups)) % k
    ),
    "You have used each label's value. Use its place among the sorted, distinct labels.": (
        lambda groups, k: groups % k
    ),
    "Each group has a fold to itself. After k groups, start again at fold 0.": (
        lambda groups, k: group_folds(groups, len(groups))
    ),
    "You have dealt the groups in order of first appearance. Deal them in sorted order.": (
        lambda groups, k: group_folds(np.argmax(groups[:, None] == groups, axis=1), k)
    ),
}


@exercise(draw_noise)
def prediction_variance(Phi: Array, sigma: Array, Phi_new: Array) -> Array:
    # Each sample's noise moves the predictions independently, so the variances add.
    moves = [ols(Phi, nudge, intercept=False).predict(Phi_new) for nudge in np.diag(sigma)]
    return np.sum(np.square(moves), axis=0)


prediction_variance.slips = {
    "Those are standard deviations, not variances.": (
        lambda Phi, sigma, new: prediction_variance(Phi, sigma, new) ** 0.5
    ),
    "You have treated sigma as a variance. It is a standard deviation.": (
        lambda Phi, sigma, new: prediction_variance(Phi, sigma**0.5, new)
    ),
    "Independent noises add their variances. Square each sample's effect, and then add.": (
        lambda Phi, sigma, new: ols(Phi, sigma, intercept=False).predict(new) ** 2
    ),
    "You have given every sample the same, average, noise. Each has its own.": (
        lambda Phi, sigma, new: prediction_variance(Phi, sigma**0, new) * np.mean(sigma**2)
    ),
}


def backtest(Phi: Array, y: Array, t: Array, start: int, train: Callable[..., Array]) -> float:
    """The mean squared error after `start`, where `train(now)` marks the rows to fit."""
    later = np.argsort(t)[start:]
    forecasts = [ols(Phi[train(t[i])], y[train(t[i])]).predict(Phi[[i]])[0] for i in later]
    return float(np.mean((y[later] - forecasts) ** 2))


@exercise(draw_series)
def forward_error(Phi: Array, y: Array, t: Array, start: int) -> float:
    return backtest(Phi, y, t, start, lambda now: t < now)


forward_error.slips = {
    "You have taken the rows as they come. They are not in time order.": (
        lambda Phi, y, t, start: forward_error(Phi, y, np.arange(len(t)), start)
    ),
    "A leak: the row that you forecast is among the rows that you fit.": (
        lambda Phi, y, t, start: backtest(Phi, y, t, start, lambda now: t <= now)
    ),
    "You have fitted once. Refit as each new row becomes known.": (
        lambda Phi, y, t, start: backtest(Phi, y, t, start, lambda _: t < np.sort(t)[start])
    ),
    "That is the sum of the squared errors, not their mean.": (
        lambda Phi, y, t, start: forward_error(Phi, y, t, start) * (len(t) - start)
    ),
}


def correlations(Phi: Array, y: Array) -> Array:
    return np.corrcoef(y, Phi.T)[0, 1:]


def validate(Phi: Array, y: Array, fold: Array, m: int, score: Callable[..., Array]) -> float:
    """The held-out error when each fold keeps the m columns with the best `score(Phi, y)`."""
    errors = np.zeros(len(y))
    for test in (fold == k for k in set(fold)):
        kept = Phi[:, np.argsort(-score(Phi[~test], y[~test]))[:m]]
        errors[test] = y[test] - ols(kept[~test], y[~test]).predict(kept[test])
    return float(np.mean(errors**2))


@exercise(draw_selection)
def honest_error(Phi: Array, y: Array, fold: Array, m: int) -> float:
    return validate(Phi, y, fold, m, lambda Phi, y: abs(correlations(Phi, y)))


honest_error.slips = {
    "A leak: the held-out rows have helped to choose the columns.": (
        lambda Phi, y, fold, m: validate(Phi, y, fold, m, lambda *_: abs(correlations(Phi, y)))
    ),
    "You have passed over negative correlations, which predict just as well.": (
        lambda Phi, y, fold, m: validate(Phi, y, fold, m, correlations)
    ),
    "You have ranked by covariance, which favours the columns with a wide spread.": (
        lambda Phi, y, fold, m: validate(Phi, y, fold, m, lambda P, v: abs((v - v.mean()) @ P))
    ),
}
