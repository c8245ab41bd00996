"""What the prose of lesson 1 says about its numbers and figures."""

import itertools
from fractions import Fraction

import numpy as np
import pytest

import regression_lab as rl
from regression_lab.widgets.controls import stops


@pytest.fixture(scope="module")
def lesson(open_lesson):
    return open_lesson(1)


def settings(figure):
    return itertools.product(*map(stops, figure.controls.values()))


def cross(a, b):
    return a[0] * b[1] - a[1] * b[0]


def test_no_line_fits_the_twelve_cars(lesson):
    assert lesson.X.shape == (2, 12)
    assert np.linalg.matrix_rank(np.vstack([lesson.X, lesson.y])) == 3


def test_the_best_line_has_slope_8_4_and_a_loss_of_28_5_that_the_sliders_can_reach(lesson):
    assert round(lesson.w_hat[0], 1) == 8.4
    assert lesson.w_hat == pytest.approx(lesson.lowest)
    best = min(settings(lesson.figures["line_by_hand"]), key=lesson.loss)
    assert lesson.words("line_by_hand", w1=best[0], w2=best[1]).count("28.5") == 2


def test_heavy_cars_tend_to_have_large_engines(lesson):
    assert np.corrcoef(lesson.x, lesson.cars["displacement"][lesson.chosen])[0, 1] > 0.8


def test_the_gradient_points_straight_away_from_the_cross_only_on_the_axes(lesson):
    def sine(offset):
        gradient = rl.numerical_gradient(lesson.loss, lesson.w_hat + offset)
        return abs(cross(gradient, offset)) / np.linalg.norm(gradient) / np.linalg.norm(offset)

    axes = np.linalg.eigh(lesson.X @ lesson.X.T).eigenvectors
    for degrees in range(0, 360, 15):
        offset = axes @ [np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]
        assert (sine(offset) < 1e-6) == (degrees % 90 == 0)
    start = [*lesson.figures["line_by_hand"].start.values()]
    assert sine(start - lesson.w_hat) < np.sin(np.radians(2))
    assert sine([5, 8] - lesson.w_hat) > 0.7


def test_the_four_guesses_are_right_and_add_up_to_the_gradient_of_the_loss(lesson):
    for term, guess in lesson.terms.values():
        assert rl.numerical_gradient(term, lesson.w_try) == pytest.approx(guess)
    total = [1, -1, -1, 1] @ np.array([guess for _, guess in lesson.terms.values()])
    assert rl.numerical_gradient(lesson.loss, lesson.w_try) == pytest.approx(total)


def test_skewing_the_matrix_moves_only_the_guess_which_is_right_only_at_zero(lesson):
    assert "(6.0, 6.0)" in lesson.words("analogy_and_truth")
    for t in [-2, -0.1, 0, 0.1, 1, 2]:
        assert lesson.words("analogy_and_truth", t=t).count("(4.0, 8.0)") == (2 if t == 0 else 1)


def test_a_step_from_the_minimum_adds_the_squared_change_in_the_predictions(lesson):
    for z in np.random.default_rng(0).normal(size=(5, 2)):
        rise = lesson.loss(lesson.w_hat + z) - lesson.loss(lesson.w_hat)
        assert rise == pytest.approx(np.sum((lesson.X.T @ z) ** 2))


def test_the_likelihood_peaks_at_the_least_loss_and_the_loss_in_a_corner(lesson):
    likelihood = np.prod(np.exp(-((lesson.W @ lesson.X - lesson.y) ** 2) / 2), axis=1)
    assert lesson.W[np.argmax(likelihood)] == pytest.approx(lesson.w_hat, abs=0.05)
    assert list(lesson.W[np.argmax(lesson.losses)]) == [20, 20]


def test_tuning_one_weight_makes_one_right_angle_and_the_minimum_makes_two(lesson):
    figure = lesson.figures["projection"]
    residuals = {w: lesson.y3 - lesson.X3.T @ w for w in settings(figure)}
    alone = [w for w in residuals if w[1] == figure.start["w2"]]
    assert min(alone, key=lambda w: residuals[w] @ residuals[w])[0] == 1.2
    assert lesson.X3[0] @ residuals[1.2, 1] == pytest.approx(0)
    assert lesson.X3.tolist() == [[-1, 0, 2], [1, 1, 1]]
    assert lesson.words("projection", w1=1.2).count("90.0°") == 1
    assert [w for w, r in residuals.items() if np.allclose(lesson.X3 @ r, 0)] == [(1, 2)]
    words = lesson.words("projection", w1=1, w2=2)
    assert words.count("90.0°") == 2
    assert "14.00" in words


def test_the_view_of_space_is_true_and_the_best_residual_stands_straight_up(lesson):
    assert lesson.view @ lesson.view.T == pytest.approx(np.eye(2))
    across, up = lesson.view @ (lesson.y3 - lesson.X3.T @ lesson.w3)
    assert across == pytest.approx(0)
    assert up > 0


def test_the_certified_weights_are_the_exact_solution(lesson):
    exact = np.vectorize(lambda v: Fraction(str(v)))(np.column_stack([lesson.P, lesson.jobs]))
    rows = exact.T[:-1] @ exact
    for j in range(7):
        pivot = rows[j] / rows[j, j]
        rows -= np.outer(rows[:, j], pivot)
        rows[j] = pivot
    assert lesson.certified == pytest.approx(rows[:, -1].astype(float), rel=1e-14, abs=0)


def test_the_formula_loses_about_nine_digits_to_a_squared_condition_number(lesson):
    errors = {k: abs(w / lesson.certified - 1).max() for k, w in lesson.methods.items()}
    assert 1e-9 < errors["inv"] < 1e-5
    assert 1e-9 < errors["solve"] < 1e-5
    assert errors["rl.ols"] < 1e-13
    squared = np.linalg.cond(lesson.unit.T @ lesson.unit)
    assert squared == pytest.approx(np.linalg.cond(lesson.unit) ** 2, rel=1e-4)
    assert round(np.log10(squared)) == 9


def test_descent_crawls_zigzags_arrives_and_diverges(lesson):
    steep = np.linalg.eigh(lesson.X @ lesson.X.T).eigenvectors[:, -1]

    def miss(eta):
        return np.linalg.norm(lesson.descend(eta)[-1] - lesson.w_hat)

    def swings(eta):  # each offset from the valley's floor, as a multiple of the one before
        offsets = (lesson.descend(eta, steps=8) - lesson.w_hat) @ steep
        return offsets[1:] / offsets[:-1]

    assert lesson.figures["downhill"].start["eta"] == 0.066
    assert miss(0.005) > 2
    assert miss(0.066) < min(0.001, miss(0.033) / 100)
    assert np.all(swings(0.066) < 0)
    assert np.all(swings(0.033) > 0)
    assert np.all((swings(0.073) > -1) & (swings(0.073) < -0.98))
    assert np.all(swings(0.074) < -1)
