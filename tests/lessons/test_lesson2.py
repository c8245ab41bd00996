"""What the prose of lesson 2 says about its numbers and figures."""

import re

import numpy as np
import pytest

import regression_lab as rl
from regression_lab.pictures.panels import lesson2 as panels
from regression_lab.widgets.controls import stops


@pytest.fixture(scope="module")
def lesson(open_lesson):
    return open_lesson(2)


def test_the_decay_fit_is_near_400_and_40_and_best_at_rate_one(lesson):
    fit = rl.ols(np.exp(-lesson.t), lesson.counts)
    assert [*fit.w, fit.b] == pytest.approx([400, 40], rel=0.05)
    best = min(lesson.rates, key=lambda r: lesson.decay_error(lesson.t, lesson.counts, r))
    assert best == pytest.approx(1)


@pytest.mark.parametrize(("r", "bend"), [(2.8, -1), (3.2, -1), (0.3, 1)])
def test_a_high_rate_bends_the_points_into_an_arch_and_a_low_one_the_other_way(lesson, r, bend):
    curvature = rl.ols(rl.polynomial(np.exp(-r * lesson.t), 2), lesson.counts).w[1]
    assert bend * curvature > 300


def test_at_half_life_five_the_exponential_loses_to_a_line_until_the_rate_is_found(lesson):
    t, y = lesson.minutes, lesson.remaining
    assert round(lesson.r_squared(np.exp(-t), y), 2) == 0.52
    assert round(lesson.r_squared(t, y), 2) == 0.88
    assert np.exp(-t[5]) < 0.01 and y[5] == 0.5
    assert lesson.best == pytest.approx(np.log(2) / 5, abs=0.0005)


def test_separate_powers_explain_none_of_a_product(lesson):
    y = lesson.x1 * lesson.x2
    assert lesson.apart.shape[1] == 18
    assert rl.ols(lesson.apart, y).predict(lesson.apart) == pytest.approx(0, abs=1e-9)
    assert lesson.r_squared(lesson.together, y) == pytest.approx(1)


def test_off_centre_separate_powers_explain_part_of_a_product(lesson):
    assert 0.5 < lesson.r_squared(lesson.apart, (lesson.x1 + 1) * (lesson.x2 + 1)) < 0.9


def lifted(lesson, h):
    Phi = np.column_stack([lesson.rings, h * np.sum(lesson.rings**2, axis=1)])
    return Phi, rl.ols(Phi, lesson.kind)


def test_the_triangles_surround_every_disc(lesson):
    for disc in lesson.rings[lesson.kind < 0]:
        bearings = np.sort(np.arctan2(*(lesson.rings[lesson.kind > 0] - disc).T))
        assert np.diff(bearings, append=bearings[0] + 2 * np.pi).max() < np.pi


def test_any_lift_separates_the_rings_and_none_gets_about_half_wrong(lesson):
    Phi, full = lifted(lesson, 1)
    assert np.array_equal(np.sign(full.predict(Phi)), lesson.kind)
    for h in stops(lesson.lift)[1:]:
        low, fit = lifted(lesson, h)
        assert fit.w[2] == pytest.approx(full.w[2] / h)
        assert fit.predict(low) == pytest.approx(full.predict(Phi))
    wrong = re.search(r"(\d+) of 60 wrong", lesson.words("lifted_rings", h=0))
    assert 27 <= int(wrong[1]) <= 33


@pytest.mark.parametrize("h", [0, 0.02, 1])
def test_the_drawn_cut_is_where_the_prediction_is_zero(lesson, h):
    _, fit = lifted(lesson, h)
    cut = panels.cut(fit, h)
    on_bowl = np.column_stack([cut, h * np.sum(cut**2, axis=1)])
    assert fit.predict(on_bowl) == pytest.approx(0, abs=1e-9)


def test_the_training_error_never_rises_with_the_degree(lesson):
    for table in [*lesson.wave_errors.values(), *lesson.car_errors.values()]:
        assert np.all(np.diff(table[:, 0]) <= 1e-9)


def test_twelve_points_underfit_to_degree_two_and_overfit_past_three(lesson):
    training, test = lesson.wave_errors[12].T
    assert lesson.wave_errors[12][:3].min() > 0.5
    assert test[3] == pytest.approx(0.3, abs=0.03)
    assert training[11] == pytest.approx(0, abs=1e-9)
    assert np.all(np.diff(test[3:]) > 0) and test[11] - test[10] > 3 * (test[10] - test[3])
    assert np.all(training[:3] > test[:3])
    assert round(lesson.rms(lesson.y_test - rl.data.wave(lesson.x_test)), 1) == 0.3


def test_more_points_move_the_two_errors_of_degree_eleven_opposite_ways(lesson):
    (few_training, few_test), (training, test) = (lesson.wave_errors[n][11] for n in (12, 96))
    assert few_training + 0.2 < training < test < few_test / 2
    assert round(test, 1) == 0.3


def test_the_curve_goes_wrong_beyond_the_last_training_car(lesson):
    seed = lesson.figures["thirty_cars"].start["seed"]
    power, mpg = lesson.training[seed]
    assert (len(power), len(lesson.power), power.max()) == (30, 392, 180)
    test = lesson.car_errors[seed][:, 1]
    assert np.argmin(test) == 1
    assert test[6] / test[1] == pytest.approx(40, abs=1)
    assert test[6] > 10 * np.median([table[6, 1] for table in lesson.car_errors.values()])
    squares = (lesson.polynomial_fit(power, mpg, 7)(lesson.power) - lesson.mpg) ** 2
    beyond = lesson.power > 180
    assert beyond.sum() < 20 and squares[beyond].sum() > 0.99 * squares.sum()


def test_the_parabola_is_steady_across_draws_and_degree_seven_is_not(lesson):
    test = {seed: table[:, 1] for seed, table in lesson.car_errors.items()}
    assert len(test) == 9 and all(errors[1] < errors[0] for errors in test.values())
    crowded = np.linspace(*np.percentile(lesson.power, [10, 90]))
    parabolas = [lesson.polynomial_fit(*cars, 2)(crowded) for cars in lesson.training.values()]
    assert np.std(parabolas, axis=0).max() < 2.5
    assert test[8][6] < 1.1 * test[8][1] and test[2][6] > 200
    assert np.ptp(lesson.training[8][0]) > 0.95 * np.ptp(lesson.power)


def bumps(lesson, count, width):
    """The weights, the fitted curve and the RMS error."""
    row = lesson.bump_row(count, width)
    Phi = rl.gaussian_bumps(lesson.times, *row)
    w = rl.ols(Phi, lesson.g, intercept=False).w
    return w, rl.gaussian_bumps(lesson.instants, *row) @ w, lesson.rms(Phi @ w - lesson.g)


def test_wide_bumps_keep_the_fit_and_explode_the_weights(lesson):
    assert len(lesson.times) == 133
    (w, curve, _), (wide, wide_curve, _) = bumps(lesson, 12, 0.7), bumps(lesson, 12, 2)
    assert abs(w).max() == pytest.approx(100, rel=0.1)
    assert abs(wide).max() == pytest.approx(600_000, rel=0.01)
    assert np.all(wide[1:] * wide[:-1] < 0)
    assert abs(wide_curve - curve).max() < 0.05 * np.ptp(curve)
    for width in np.linspace(0.25, 1, 16):
        assert abs(bumps(lesson, 12, width)[0]).max() < 1.5 * abs(lesson.g).max()


def test_narrow_bumps_let_go_of_the_dip_between_their_centres(lesson):
    between = np.argmin(abs(lesson.instants - lesson.bump_row(12, 0.25)[0][3:5].mean()))
    assert bumps(lesson, 12, 0.7)[1][between] < -100
    assert bumps(lesson, 12, 0.25)[1][between] > -50


def test_five_narrow_bumps_fit_worse_than_four(lesson):
    assert bumps(lesson, 5, 0.25)[2] > 1.5 * bumps(lesson, 4, 0.25)[2]


def test_four_bumps_are_too_few_and_twenty_gain_almost_nothing(lesson):
    four, twelve, twenty = (bumps(lesson, count, 0.7)[2] for count in (4, 12, 20))
    assert four > 1.5 * twelve
    assert 0.97 * twelve < twenty < twelve


def test_beyond_the_data_the_polynomial_runs_off_and_the_bumps_fade(lesson):
    polynomial = lesson.polynomial_fit(*lesson.waves[48], 6)(lesson.beyond)
    local = lesson.local.predict(rl.gaussian_bumps(lesson.beyond, lesson.knots, 0.25))
    assert len(lesson.local.w) == 7
    assert abs(polynomial - local)[abs(lesson.beyond) <= 1].max() < 0.2
    assert abs(polynomial[[0, -1]]).min() > 100 and abs(local[[0, -1]]).max() < 0.001
