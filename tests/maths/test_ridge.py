"""Least squares and ridge, against exact fractions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from regression_lab import maths as rl


def assert_same_weights(w, truth, Phi, rtol):
    """Close in the caller's units, and also in units that make every column matter equally."""
    for units in 1, Phi.std(axis=0):
        assert_allclose(w * units, truth * units, atol=rtol * np.abs(truth * units).max() + 1e-25)


def test_fits_equal_exact_fractions(problems, exact):
    for Phi, y in problems(5):
        path = rl.ridge_path(Phi, y)
        for lam in 0, 1e-12, 1.0:
            w, b = exact.ridge(Phi, y, lam)
            for fit in [path.at(lam), rl.ridge(Phi, y, lam)] + [rl.ols(Phi, y)] * (lam == 0):
                assert_same_weights(fit.w, w, Phi, 1e-8)
                assert abs(fit.b - b) <= 1e-8 * (1 + np.abs(Phi).mean(axis=0) @ np.abs(w))


@pytest.mark.parametrize("shape", [(30, 8), (50, 32), (28, 36)])
def test_every_weight_is_accurate_across_thirty_orders_of_magnitude(shape):
    mpmath = pytest.importorskip("mpmath")
    rng = np.random.default_rng(1)
    Phi = rng.normal(size=shape) * 10 ** rng.uniform(-15, 15, shape[1])
    y = rng.normal(size=shape[0])
    with mpmath.workdps(120):
        X = mpmath.matrix(Phi.tolist())
        w = mpmath.lu_solve(X.T * X + mpmath.eye(shape[1]), X.T * mpmath.matrix(y.tolist()))
    found = rl.ridge_path(Phi, y, [1.0], intercept=False).w[0]
    assert_allclose(found, [float(value) for value in w], rtol=1e-8)


@pytest.mark.parametrize("n", [6, 200, 20_000])
def test_columns_that_are_collinear_or_constant_up_to_rounding_count_as_such(n):
    rng = np.random.default_rng(n)
    celsius, y = rng.normal(15, 3, n), rng.normal(size=n)
    Phi = np.column_stack([celsius, 1.8 * celsius + 32, celsius + 273.15, 0.3 * celsius / celsius])
    ratios = np.array([1, 1.8, 1, 0])
    shortest = rl.ols(celsius, y).w * ratios / (ratios @ ratios)
    for fit in rl.ols(Phi, y), rl.ridge(Phi, y, 0), rl.ridge(Phi, y, 1e-14):
        assert_allclose(fit.w, shortest, rtol=1e-8)
    assert rl.ridge(Phi, y, 1, standardize=True).w[3] == 0
    assert rl.effective_dof(Phi, 0) == 1


@pytest.mark.parametrize("n", [100, 100_000])
def test_sorted_indicators_sum_to_the_intercept(n):
    group = np.sort(np.random.default_rng(0).integers(5, size=n))
    assert_allclose(rl.ols(np.eye(5)[group], group).w, np.arange(5) - 2, atol=1e-10)


def test_a_large_poorly_conditioned_fit_keeps_its_digits():
    Phi = rl.polynomial(np.arange(4096) / 4096, 6)
    assert_allclose(rl.ols(Phi, Phi.sum(axis=1) + 1).w, 1, rtol=1e-10)


@pytest.mark.parametrize("x_unit, y_unit", [(1e200, 1), (1e-200, 1), (1, 1e200), (1e-150, 1e-150)])
@pytest.mark.parametrize("rows", [4, 40])
def test_extreme_units_only_rescale_the_weights(data, x_unit, y_unit, rows):
    Phi, y = data[0][:rows], data[1][:rows]
    for fit in (
        lambda Phi, y, _: rl.ols(Phi, y),
        lambda Phi, y, _: rl.ridge_path(Phi, y).at(0),
        lambda Phi, y, _: rl.ridge(Phi, y, 2, standardize=True),
        lambda Phi, y, unit: rl.lasso(Phi, y, 2 * unit),
    ):
        scaled = fit(Phi * x_unit, y * y_unit, x_unit * y_unit)
        assert_allclose(scaled.w * (x_unit / y_unit), fit(Phi, y, 1).w, rtol=1e-9)


@pytest.mark.parametrize("model", [rl.ridge, rl.lasso])
def test_shifting_and_reordering_do_what_they_should(data, model):
    Phi, y = data
    fit, rng = model(Phi, y, 9), np.random.default_rng(0)
    rows, columns = rng.permutation(40), rng.permutation(6)
    moved = model(Phi[rows][:, columns] + 50, y[rows] + 1000, 9)
    assert_allclose(moved.w, fit.w[columns], rtol=1e-9)
    assert moved.b == pytest.approx(fit.b + 1000 - 50 * fit.w.sum(), rel=1e-10)


@pytest.mark.parametrize("model", [rl.ridge, rl.lasso])
@pytest.mark.parametrize("intercept", [False, True])
def test_standardize_divides_by_the_standard_deviation(data, model, intercept):
    Phi, y = data
    by_hand = model(Phi / Phi.std(axis=0), y, 9, intercept=intercept)
    fit = model(Phi, y, 9, intercept=intercept, standardize=True)
    assert_allclose(fit.w * Phi.std(axis=0), by_hand.w, rtol=1e-10)
    assert fit.b == pytest.approx(by_hand.b)


@pytest.mark.parametrize("path, model", [(rl.ridge_path, rl.ridge), (rl.lasso_path, rl.lasso)])
def test_a_path_is_the_fit_at_each_penalty_in_the_callers_order(data, path, model):
    Phi, y = data
    lams = [3, 1e5, 0, 40, 3]
    found = path(Phi, y, lams)
    assert_array_equal(found.lams, lams)
    predictions = np.column_stack([model(Phi, y, lam).predict(Phi) for lam in lams])
    assert_allclose(found.predict(Phi), predictions, rtol=1e-9)


def test_the_default_ridge_path_runs_from_nothing_to_least_squares(data):
    path, w = rl.ridge_path(*data), rl.ols(*data).w
    assert np.linalg.norm(path.w[0]) < 1e-2 * np.linalg.norm(w)
    assert np.linalg.norm(path.w[-1] - w) < 1e-2 * np.linalg.norm(w)


def test_effective_dof_is_the_trace_of_the_hat_matrix(data):
    X = data[0] - data[0].mean(axis=0)
    traces = [np.trace(X @ np.linalg.solve(X.T @ X + lam * np.eye(6), X.T)) for lam in (0, 30)]
    assert_allclose(rl.effective_dof(data[0], [0, 30]), traces)
    assert rl.effective_dof(data[0], 30) == pytest.approx(traces[1])
    assert rl.effective_dof(data[0][:4], 0) == 3
    assert rl.effective_dof(data[0][:4], 0, intercept=False) == 4


@pytest.mark.parametrize("rows", [3, 40])
def test_the_posterior_is_the_textbook_gaussian(data, rows):
    Phi, y = data[0][:rows], data[1][:rows]
    belief = rl.posterior(Phi, y, sigma=0.5, tau=2)
    assert_allclose(belief.cov, np.linalg.inv(Phi.T @ Phi / 0.25 + np.eye(6) / 4), atol=1e-10)
    assert_allclose(belief.mean, rl.ridge(Phi, y, 0.25 / 4, intercept=False).w, rtol=1e-9)


def test_with_nothing_to_fit_the_intercept_is_the_mean():
    y = [1.0, 2.0, 6.0]
    for Phi in np.zeros((3, 0)), np.full((3, 2), 0.1):
        for fit in rl.ols(Phi, y), rl.ridge(Phi, y, 0), rl.lasso(Phi, y, 0), rl.lasso(Phi, y, 1):
            assert not fit.w.any()
            assert fit.b == pytest.approx(3)
    assert repr(rl.ols([[5.0, 2.0]], [7.0])) == "Fit(w=[0, 0], b=7)"
