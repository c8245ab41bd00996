"""What the prose of lesson 4 says about its numbers and figures."""

import numpy as np
import pytest

import regression_lab as rl


@pytest.fixture(scope="module")
def lesson(open_lesson):
    return open_lesson(4)


def test_the_dropped_column_is_sex_squared(lesson):
    assert np.array_equal(rl.products(lesson.diabetes.Phi)[:, 20], lesson.diabetes["sex"] ** 2)
    assert len(set(lesson.diabetes["sex"])) == 2


def test_on_the_level_floor_ridge_walks_straight_to_one_one(lesson):
    for lam in [1, 0.3, 0.02, 0]:
        w = rl.ridge(*lesson.correlated(1), lam, intercept=False).w
        assert w == pytest.approx(np.full(2, 2 / (2 + lam)))


def test_the_condition_number_is_infinite_without_a_ridge_and_21_with_a_small_one(lesson):
    assert "condition number ∞" in lesson.words("lifted_valley", rho=1, lam=0)
    assert "condition number 21.0" in lesson.words("lifted_valley", rho=1, lam=0.1)


def test_least_squares_hits_every_point_with_weights_in_the_hundreds(lesson):
    assert lesson.wild.predict(lesson.Phi) == pytest.approx(lesson.y)
    assert 200 < abs(lesson.wild.w).max() < 1000
    start = lesson.figures["tamed_polynomial"].start["lam"]
    assert abs(rl.ridge(lesson.Phi, lesson.y, start).w).max() < 2


def test_a_tiny_penalty_removes_the_swings_and_barely_moves_two_weights(lesson):
    assert abs(lesson.wild.predict(lesson.Phi_xs)).max() > 2.5
    assert abs(rl.ridge(lesson.Phi, lesson.y, 1e-3).predict(lesson.Phi_xs)).max() < 1.5
    assert rl.ridge(lesson.pair, lesson.y, 1e-3).w == pytest.approx(lesson.optimum, rel=0.01)


@pytest.mark.parametrize("lam", [0.01, 0.25, 40])
def test_the_contour_touches_the_ball(lesson, lam):
    w = rl.ridge(lesson.pair, lesson.y, lam).w
    assert lesson.A @ (lesson.optimum - w) == pytest.approx(lam * w)  # their normals are parallel


def test_a_little_bias_buys_off_four_fifths_of_the_variance(lesson):
    best = np.argmin(lesson.expected)
    assert lesson.variance[best] < lesson.variance[0] / 5
    assert lesson.bias2[0] < 1e-6 < lesson.bias2[best] < 0.01


def test_the_fit_to_noiseless_targets_is_the_average_fit(lesson):
    standard_error = lesson.fits.std(axis=0) / np.sqrt(len(lesson.fits))
    assert np.all(abs(lesson.fits.mean(axis=0) - lesson.average) < 4 * standard_error)


def test_a_tiny_penalty_nearly_erases_four_directions(lesson):
    assert np.sum(lesson.shrinkage < 0.1) == 4
    assert np.linalg.eigvalsh(lesson.A).min() > 0.1


def test_the_path_shortens_while_single_weights_grow_and_change_sign(lesson):
    w = lesson.namespace["path"].w
    assert np.all(np.diff(np.linalg.norm(w, axis=1)) < 0)
    assert np.any(np.diff(abs(w), axis=0) > 0)
    assert np.any(w[0] * w[-1] < 0)
    assert rl.effective_dof(lesson.Z, [1e-9, 1e9]) == pytest.approx([39, 0], abs=0.01)


def test_leave_one_out_takes_the_clinic_from_175_to_59_with_about_five_weights(lesson):
    best, wild = np.argmin(lesson.loo), rl.ols(lesson.Z, lesson.score)
    assert round(lesson.rms(wild.predict(lesson.Z_test) - lesson.score_test)) == 175
    assert round(lesson.rms(lesson.score.mean() - lesson.score_test)) == 78
    assert round(lesson.test[best]) == 59
    assert round(lesson.loo[best]) == 68
    assert round(rl.effective_dof(lesson.Z, lesson.penalties[best])) == 5
    assert np.all(np.diff(lesson.training) > 0)


def test_a_wide_prior_spreads_in_the_gap_and_a_narrow_one_misses_the_data(lesson):
    wide, narrow = (rl.posterior(lesson.B, lesson.y_gap, 0.2, tau) for tau in (1, 0.025))
    spread = np.sum(lesson.B_xs @ wide.cov * lesson.B_xs, axis=1)
    assert abs(lesson.xs[np.argmax(spread)]) < 0.1
    assert abs(lesson.B @ narrow.mean).max() < abs(lesson.y_gap).max() / 5


def test_the_error_peaks_at_d_equal_to_n_until_a_penalty_flattens_it(lesson):
    sizes, bare = lesson.sizes, lesson.medians[:, 0]
    assert sizes[np.argmax(bare)] == 30
    assert bare[sizes < 30].min() < min(bare[0], bare[sizes > 30].min())
    assert bare[-1] > 1.1 * bare[sizes > 30].min()
    ten = lesson.medians[:, np.argmin(abs(lesson.ladder - 10))]
    assert ten[sizes == 30] < ten[sizes >= 40].min()
