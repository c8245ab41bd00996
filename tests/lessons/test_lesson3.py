"""What the prose of lesson 3 says about its numbers and figures."""

import numpy as np
import pytest

import regression_lab as rl


@pytest.fixture(scope="module")
def lesson(open_lesson):
    return open_lesson(3)


def test_both_students_fail_and_only_the_memoriser_recites_the_mock(lesson):
    x, y = lesson.x, lesson.y
    for degree in [1, 9]:
        answers = lesson.polynomial_fit(x, y, degree)
        module = rl.ols(rl.polynomial(x, degree), y).predict(rl.polynomial(lesson.xs, degree))
        assert answers == pytest.approx(module)
        assert lesson.mse(answers, lesson.exam) > 3 * 0.09
    assert lesson.polynomial_fit(x, y, 9, at=x) == pytest.approx(y)


def test_at_one_question_the_line_is_steady_and_low_and_degree_nine_is_scattered(lesson):
    mocks, truth = lesson.noisy_sets(lesson.x), rl.data.wave(0.7)
    line, wild = (lesson.polynomial_fit(lesson.x, mocks, d, at=[0.7]) for d in (1, 9))
    assert np.mean(line < truth) > 0.98
    assert wild.mean() == pytest.approx(truth, abs=0.03)
    assert wild.std() > 3 * line.std()


def test_the_three_parts_pile_up_to_the_measured_error_within_the_panel(lesson):
    top = lesson.three_parts.scene.fig.axes[1].get_ylim()[1]
    for budget in lesson.budgets.values():
        assert budget[:, :3].sum(axis=1) == pytest.approx(budget[:, 3], rel=0.02)
        assert budget[:, 3].max() < top


def test_less_noise_raises_the_best_degree_and_leaves_the_bias_alone(lesson):
    assert [lesson.budgets[sigma][:, 3].argmin() for sigma in (0.3, 0.1, 0)] == [3, 5, 9]
    assert lesson.budgets[0][:, 1] == pytest.approx(lesson.budgets[0.4][:, 1], abs=0.001)
    assert lesson.budgets[0][:, 2] == pytest.approx(0)
    assert lesson.budgets[0][5:, 3].max() < 0.0005


def test_bias_goes_at_degree_three_and_every_weight_adds_variance(lesson):
    _, bias2, variance, test = lesson.budgets[0.3].T
    assert np.all(bias2[:3] > test[:3] / 2)
    assert bias2[3:].max() < 0.01
    assert np.all(np.diff(variance) > 0)
    assert lesson.budgets[0][2, 1] == pytest.approx(lesson.budgets[0][1, 1])


def test_training_error_is_not_bias_and_the_gap_is_not_variance(lesson):
    (_, _, line_training), (_, parts, training) = lesson.study(10, 1), lesson.study(10, 5)
    assert parts[1] < 0.001 and training > 0.03
    assert lesson.budgets[0.3][1, 3] < line_training
    miss = abs(lesson.studies[1][10][0].mean(axis=0) - lesson.truth)
    assert min(miss[0], miss[-1]) ** 2 > 1.5 * np.mean(miss**2)


def test_neighbours_have_variance_noise_over_k_and_do_best_at_four_or_five(lesson):
    parts = np.array([lesson.parts(fits) for fits in lesson.neighbours.values()])
    assert parts[:, 2] == pytest.approx(0.09 / np.arange(1, 31), rel=0.15)
    assert parts[0, 1] < 0.005
    assert set(parts.sum(axis=1).argsort()[:2] + 1) == {4, 5}


def test_trees_and_neighbours_join_the_same_two_extremes(lesson):
    assert lesson.trees[0] == pytest.approx(lesson.neighbours[30])
    assert np.isclose(lesson.trees[8], lesson.neighbours[1]).mean() > 0.8


def test_single_steps_average_to_a_flight_of_small_ones(lesson):
    assert all(len(set(fit)) == 2 for fit in lesson.trees[1])
    average = lesson.trees[1].mean(axis=0)
    assert np.diff(average).min() >= 0
    assert np.diff(average).max() < np.ptp(average) / 3


def test_degree_nine_overtakes_the_line_at_eleven_points_for_good(lesson):
    line, wild = (np.array([run[1] for run in lesson.studies[d].values()]) for d in (1, 9))
    assert (wild.sum(axis=1) < line.sum(axis=1)).tolist() == [n >= 11 for n in lesson.sizes]
    assert wild[1].sum() < wild[0].sum() / 2
    assert line[:, 1] == pytest.approx(0.2, abs=0.03)
    assert np.all(np.diff(wild[:, 2]) < 0)
    assert np.all(np.diff([run[2] for run in lesson.studies[9].values()]) > 0)


def test_at_thirty_random_points_degree_nine_loses_to_the_line_about_half_the_time(lesson):
    def error(x, degree):
        fits = lesson.polynomial_fit(x, lesson.noisy_sets(x)[:200], degree)
        return lesson.parts(fits).sum()

    designs = np.random.default_rng(0).uniform(-1, 1, (200, 30))
    assert 0.4 < np.mean([error(x, 9) > error(x, 1) for x in designs]) < 0.6


def test_the_fold_with_the_last_two_points_does_most_of_the_damage(lesson):
    seed = lesson.five_folds.start["seed"]
    errors = lesson.scores[seed, 9]
    assert seed == 6
    assert errors.max() > errors.sum() * 2 / 3
    assert {28, 29} <= set(lesson.deal(seed)[errors.argmax()])
    assert lesson.se[seed, 9] > 10 * lesson.se[seed, 3]
    assert "lowest at degree 3" in lesson.words("five_folds")


def test_with_thirty_points_the_true_bottom_of_the_u_is_at_degree_three(lesson):
    errors = [lesson.study(30, degree)[1].sum() for degree in range(10)]
    assert np.argmin(errors) == 3
    assert errors[5] == pytest.approx(errors[3], rel=0.01)


def test_on_fresh_noise_three_wins_about_half_the_time_and_winners_are_flattered(lesson):
    x, folds = lesson.x30, lesson.deal(6)
    mocks = lesson.noisy_sets(x)[:300]
    cv = np.mean([[lesson.fold_errors(x, y, d, folds) for d in range(10)] for y in mocks], axis=2)
    wins = np.bincount(cv.argmin(axis=1)) / len(cv)
    assert 0.4 < wins[3] < 0.6 and wins.argsort()[-2] == 5
    assert cv.min(axis=1).mean() < 0.95 * cv.mean(axis=0).min()


def test_the_standard_error_is_often_smaller_than_the_real_spread_of_the_score(lesson):
    mocks = enumerate(lesson.noisy_sets(lesson.x30)[:300])
    e = np.array([lesson.fold_errors(lesson.x30, y, 3, lesson.deal(seed)) for seed, y in mocks])
    assert np.mean(e.std(axis=1, ddof=1) / 5**0.5 < e.mean(axis=1).std()) > 2 / 3


def test_shuffles_pick_three_or_four_and_the_one_standard_error_rule_three(lesson):
    assert np.all(np.diff(lesson.recitals) < 0)
    assert set(lesson.cv.argmin(axis=1)) == {3, 4}
    for cv, se in zip(lesson.cv, lesson.se, strict=True):
        assert np.argmax(cv <= cv.min() + se[cv.argmin()]) == 3
    low, high = lesson.five_folds.scene.fig.axes[3].get_ylim()
    assert low < (lesson.cv - lesson.se).min() and (lesson.cv + lesson.se).max() < high


def test_the_best_fold_claims_less_than_the_noise_and_loses_to_the_refit(lesson):
    assert lesson.claimed < 0.09 < lesson.refitted < lesson.kept < 1.05 * lesson.refitted
    assert lesson.claimed / lesson.kept == pytest.approx(0.5, abs=0.05)


def test_choosing_first_scores_well_on_noise_and_choosing_inside_does_not(lesson):
    assert lesson.leaky[10] < 0.2
    assert 1 < lesson.honest[0] < lesson.honest[1:].min()


def test_age_is_left_out_and_costs_almost_nothing_to_keep(lesson):
    free, forced = rl.forward_selection(lesson.diabetes.Phi, lesson.diabetes.y), lesson.model
    assert 0 not in free.subsets[free.size] and 0 in forced.subsets[forced.size]
    assert forced.mse[forced.size] - free.mse[free.size] == pytest.approx(2, abs=1)
    assert forced.size != free.size and np.ptp(forced.mse[-3:]) < forced.se[forced.size] / 2


@pytest.mark.parametrize("degree", [3, 6, 9])
def test_at_the_same_questions_the_gap_is_twice_the_variance(lesson, degree):
    fits = lesson.polynomial_fit(lesson.x30, lesson.mocks, degree, at=lesson.x30)
    gap = lesson.mse(fits, lesson.resits) - lesson.mse(fits, lesson.mocks)
    assert gap == pytest.approx(2 * fits.var(axis=0).mean(), rel=0.05)
