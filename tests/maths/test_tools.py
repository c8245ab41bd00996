"""Feature maps, flexible learners, bias and variance, influence and gradients."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from regression_lab import maths as rl

ANSCOMBE_X4 = np.array([8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8])


def test_feature_maps_follow_their_formulas():
    assert_array_equal(rl.polynomial([2, -3], 3), [[2, 4, 8], [-3, 9, -27]])
    assert rl.polynomial(np.int8([100]), 12)[0, -1] == pytest.approx(1e24)
    assert rl.polynomial([1, 2], 0).shape == (2, 0)
    assert_allclose(rl.gaussian_bumps([1], [1, 3, -3], 2), np.exp([[0, -0.5, -2]]))
    assert_allclose(rl.exponential([0, 2], 0.5), np.exp([[0], [-1]]))
    assert_array_equal(rl.products([[2, 3, 5]]), [[2, 3, 5, 4, 6, 10, 9, 15, 25]])


@pytest.mark.parametrize("size", [1, 2, 5, 40])
def test_learners_agree_with_scikit_learn(size):
    rng = np.random.default_rng(size)
    x, y, new = rng.normal(size=(40, 1)), rng.normal(size=40), 2 * rng.normal(size=(200, 1))
    peer = KNeighborsRegressor(size).fit(x, y)
    assert_allclose(rl.nearest_neighbours(x, y, size)(new), peer.predict(new))
    x = np.round(8 * x) / 8  # with repeated values, which no split may part
    peer = DecisionTreeRegressor(max_depth=size).fit(x, y)
    assert_allclose(rl.regression_tree(x, y, size)(new), peer.predict(new))


def test_learners_at_their_edges():
    assert_array_equal(rl.nearest_neighbours([2, 0], [20, 10], 1)([1, 1.01]), [10, 20])
    assert_array_equal(rl.regression_tree([0, 1, 2], [1, 2, 6], 0)([-5, 5]), [3, 3])
    # Asked about a repeated x, the nearest points are those at that very x.
    assert_array_equal(rl.nearest_neighbours([0, 1, 1, 1, 2], [9, 4, 4, 4, 9], 2)([1]), [4])


def test_bias_and_variance_of_a_line_are_what_theory_says():
    x = np.linspace(0, 3, 20)
    parts = rl.bias_variance(lambda x, y: rl.ols(x, y).predict, x, np.sin, 0.5, repeats=2000)
    assert parts.predictions.shape == (2000, 20)
    assert parts.noise == 0.25
    assert parts.variance == pytest.approx(0.25 * 2 / 20, rel=0.1)
    missed = np.sin(x) - rl.ols(x, np.sin(x)).predict(x)
    assert parts.bias2 == pytest.approx(np.mean(missed**2), rel=0.02)
    assert 0 < abs(parts.bias2 + parts.variance + parts.noise - parts.error) < 0.01


def test_bias_variance_judges_at_other_points_and_follows_its_seed():
    def run(seed):
        mean = lambda x, y: lambda new: y.mean()  # noqa: E731
        return rl.bias_variance(mean, [-1, 1], lambda x: x, 0.1, at=[3, 3, 3], seed=seed)

    assert run(0).predictions.shape == (200, 3)
    assert run(0).bias2 == pytest.approx(9, rel=0.02)
    assert run(0).error == run(0).error != run(1).error


def test_leverage_is_how_far_a_fitted_value_follows_its_target(problems, exact):
    for Phi, y in problems(2):
        w, _ = exact.ridge(Phi, np.arange(len(y)) == 0)
        rise = 1 / len(y) + (Phi - Phi[0]).mean(axis=0) @ -w
        assert rl.leverage(Phi)[0] == pytest.approx(rise, abs=1e-8)


@pytest.mark.parametrize("intercept", [False, True])
def test_cooks_distance_equals_refits(data, intercept):
    Phi, y = data
    fitted, p = rl.ols(Phi, y, intercept=intercept).predict(Phi), 6 + intercept
    variance = np.sum((y - fitted) ** 2) / (40 - p)
    refits = [rl.ols(np.delete(Phi, i, 0), np.delete(y, i), intercept=intercept) for i in range(40)]
    moves = [np.sum((fit.predict(Phi) - fitted) ** 2) / (p * variance) for fit in refits]
    doubled = np.column_stack([Phi, Phi[:, 0]])  # a redundant column is no extra parameter
    assert_allclose(rl.cooks_distance(doubled, y, intercept=intercept), moves, rtol=1e-8)


@pytest.mark.filterwarnings("error")
def test_cooks_distance_is_undefined_at_leverage_one_and_for_a_perfect_fit():
    rng = np.random.default_rng(0)
    for _ in range(50):
        Phi = np.column_stack([ANSCOMBE_X4 * rng.uniform() + 100, rng.normal(size=(11, 4)) * 30])
        assert rl.leverage(Phi)[7] == 1
        assert_array_equal(np.isnan(rl.cooks_distance(Phi, rng.normal(size=11))), ANSCOMBE_X4 == 19)
        assert np.isnan(rl.cooks_distance(Phi, Phi @ rng.normal(size=5))).all()
    assert np.isnan(rl.cooks_distance([0, 1], [3, 5])).all()


def test_numerical_gradient_matches_the_true_one():
    A = np.array([[1, 2], [0, 3]])
    assert_allclose(rl.numerical_gradient(lambda w: w @ A @ w, [1, 1]), [4, 8], rtol=1e-9)
    assert_allclose(rl.numerical_gradient(lambda w: w @ w, [1e9, -2e9]), [2e9, -4e9], rtol=1e-9)
    assert_allclose(rl.numerical_gradient(lambda W: np.sin(W).sum(), A), np.cos(A), rtol=1e-8)
