"""Exact answers in fractions, and generators of awkward data, for all the maths tests."""

import os
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

fractions = np.vectorize(Fraction, otypes=[object])


def solve(A, B):
    """A⁻¹B by Gauss–Jordan elimination, for a positive definite A of fractions."""
    M = np.column_stack([A, B])
    for i in range(len(A)):
        row = M[i] / M[i, i]
        M = M - np.outer(M[:, i], row)
        M[i] = row
    return M[:, len(A) :].reshape(B.shape)


def exact_ridge(Phi, y, lam=0.0, intercept=True):
    """Ridge's w and b with no rounding. A vanishing penalty picks the shortest w at λ = 0."""
    X, t = fractions(np.asarray(Phi, float)), fractions(np.asarray(y, float))
    means, mean = X.mean(axis=0) * int(intercept), t.mean() * int(intercept)
    X, t = X - means, t - mean
    ridge = np.diag([Fraction(lam) or Fraction(1, 2**400)] * X.shape[1])
    w = solve(X.T @ X + ridge, X.T @ t)
    return w.astype(float), float(mean - means @ w)


def lasso_violation(Phi, y, lam, w, intercept=True):
    """How far w is from the optimality conditions, relative to each column's own scale."""
    X, t = (Phi - Phi.mean(axis=0), y - y.mean()) if intercept else (Phi, y)
    c = 2 * X.T @ (t - X @ w)
    excess = np.where(w != 0, np.abs(c - lam * np.sign(w)), np.abs(c) - lam)
    scale = np.linalg.norm(Phi, axis=0) * np.linalg.norm(np.abs(y) + np.abs(X) @ np.abs(w))
    return np.max(excess / np.where(scale > 0, scale, 1), initial=0)


def awkward(kind, seed):
    """A small (Phi, y) of the given kind. Its collinearities are exact."""
    rng = np.random.default_rng(seed)
    n, d = rng.integers(8, 16), rng.integers(3, 7)
    if "wide" in kind:
        n, d = d, n - 1
    Phi, y = rng.integers(-99, 100, (n, d)) / 16, rng.normal(size=n)
    if "ties" in kind:
        Phi, y = rng.integers(-1, 2, (n, d)) * 1.0, rng.integers(-2, 3, n) * 1.0
    if "collinear" in kind:
        Phi[:, 0] = Phi[:, 1] * rng.choice([-1, 1, 3]) + Phi[:, 2] * rng.integers(2)
    if "constant" in kind:
        Phi[:, -1] = rng.choice([0, 0.1, 7e9 / 3])
    if "indicators" in kind:
        Phi[:, :3] = np.eye(3)[rng.integers(3, size=n)]
    if "powers" in kind:
        Phi = rng.uniform(1, 30, (n, 1)) ** np.arange(1, d + 1)
    if "offset" in kind:
        Phi += rng.choice([0, 2.0**30], d)
    if "mixed" in kind:
        Phi *= 2.0 ** rng.integers(-35, 35, d)
    return Phi[:, rng.permutation(d)], y


KINDS = [
    *("plain", "ties", "collinear", "constant", "indicators", "powers", "offset", "mixed"),
    *("wide", "wide ties", "wide collinear", "wide mixed", "collinear mixed", "collinear offset"),
]


@pytest.fixture(params=KINDS)
def problems(request):
    """A function that gives that many seeded problems of one awkward kind."""
    return lambda count: [awkward(request.param, seed) for seed in range(count)]


@pytest.fixture(scope="session")
def exact():
    return SimpleNamespace(ridge=exact_ridge, lasso_violation=lasso_violation)


@pytest.fixture
def data():
    """Forty well-behaved rows, in which columns 1 and 4 of six matter."""
    rng = np.random.default_rng(0)
    Phi = rng.normal(size=(40, 6)) * [1, 2, 3, 0.5, 1, 10] + 3
    return Phi, Phi[:, 1] - 2 * Phi[:, 4] + 5 + 0.3 * rng.normal(size=40)


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's reference files."""
    if not os.environ.get("REGRESSION_LAB_REFERENCE"):
        pytest.skip("REGRESSION_LAB_REFERENCE does not name the folder of reference files")
    return Path(os.environ["REGRESSION_LAB_REFERENCE"])
