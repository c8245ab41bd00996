"""What the prose of lesson 6 says about its numbers and figures."""

import numpy as np
import pytest

import regression_lab as rl


@pytest.fixture(scope="module")
def lesson(open_lesson):
    return open_lesson(6)


def residuals(points):
    x, y = points.T
    return y - rl.ols(x, y).predict(x)


def moved(lesson, x, to):
    points = lesson.sets[0].copy()
    points[points[:, 0] == x] = to
    return points


def inside(points):
    return np.all((points > [1, 1.5]) & (points < [21, 15]))


def test_the_four_reports_agree_and_restoring_barely_moves_the_sets(lesson):
    for points in lesson.sets:
        assert lesson.report(points) == pytest.approx(
            [9, 7.5, 11, 4.125, 0.816, 0.5, 3, 0.667], abs=0.003
        )
        assert abs(lesson.restore(points) - points).max() < 0.01


def test_the_morph_holds_every_statistic_and_stays_in_view(lesson):
    for t in lesson.journey:
        points = lesson.restore(lesson.blend(t))
        assert lesson.report(points) == pytest.approx(lesson.original)
        assert inside(points)
    assert 0.6 < min(lesson.r_plain) < max(lesson.r_plain) < 1


def test_a_plain_blend_keeps_the_means_shrinks_the_variances_and_moves_the_line(lesson):
    change = lesson.report(lesson.blend(lesson.figures["morphing"].start["t"])) - lesson.original
    assert abs(change[:2]).max() < 0.001
    assert change[2:4].max() < -1
    assert abs(change[4:7]).min() > 0.02


def test_halfway_variances_follow_the_partners_correlation(lesson):
    for k in (1, 2, 3):
        for column in (0, 1):
            a, b, half = (lesson.blend(t)[:, column] for t in (k, k + 1, k + 0.5))
            rho = np.corrcoef(a, b)[0, 1]
            assert half.var() == pytest.approx(a.var() * (1 + rho) / 2, rel=0.002)
    for t in lesson.journey[lesson.journey <= 3]:
        assert lesson.report(lesson.blend(t))[[2, 5, 6]] == pytest.approx([11, 0.5, 3], abs=0.003)


def test_the_far_point_has_the_smallest_residual_leverage_one_and_no_cooks_distance(lesson):
    x, y = lesson.sets[3].T
    sizes = np.abs([residuals(points) for points in lesson.sets])
    assert sizes[3, x == 19] == sizes.min() < 1e-12
    assert rl.leverage(x)[x == 19] == 1
    assert rl.leverage(x)[x == 8] == pytest.approx([0.1] * 10)
    assert np.array_equal(np.isnan(rl.cooks_distance(x, y)), x == 19)
    assert "undefined" in lesson.words("pulling", points=lesson.sets[3])


def test_the_hat_matrix_fits_and_its_squares_sum_to_the_leverages(lesson):
    for points in lesson.sets:
        H, y = lesson.hat(points[:, 0]), points[:, 1]
        assert y - H @ y == pytest.approx(residuals(points))
        assert np.sum(H**2, axis=0) == pytest.approx(np.diag(H))


def test_cooks_distance_flags_the_stray_point_and_the_ends_of_the_curve(lesson):
    cloud, curve, stray = (rl.cooks_distance(*points.T) for points in lesson.sets[:3])
    x = lesson.sets[0][:, 0]
    assert all(np.array_equal(points[:, 0], x) for points in lesson.sets[:3])
    assert cloud.max() < 0.5
    assert set(x[curve > 0.75]) == {4, 14}
    assert set(x[stray > 1]) == {13}


def test_lifting_the_middle_point_does_not_tilt_the_line(lesson):
    middle, end = (lesson.report(moved(lesson, x, (x, 14)))[5] for x in (9, 14))
    assert middle == pytest.approx(lesson.original[5])
    assert end > middle + 0.1


def test_a_far_point_is_harmless_on_the_line_and_reverses_the_slope_off_it(lesson):
    row, agreeing = lesson.sets[0][:, 0] == 14, moved(lesson, 14, (21, 13.5))
    assert rl.leverage(agreeing[:, 0])[row] > 0.6
    assert rl.cooks_distance(*agreeing.T)[row] < 0.01
    assert lesson.report(moved(lesson, 14, (21, 1.5)))[5] < 0


@pytest.mark.parametrize("axis", [0, 1])
def test_dragging_every_point_to_one_edge_gives_a_message(lesson, axis):
    points = lesson.sets[0].copy()
    points[:, axis] = 1.5
    assert "must both vary" in lesson.words("pulling", points=points)


def test_penalised_slopes_follow_the_formulas_on_all_four_sets(lesson):
    for lam in range(0, 301, 5):
        slopes = np.array([[path.at(lam).w[0] for path in both] for both in lesson.paths])
        assert np.ptp(slopes, axis=0).max() < 0.001
        assert abs(slopes - [55 / (110 + lam), max(55 - lam / 2, 0) / 110]).max() < 0.001
    assert [lasso.lams[0] for _, lasso in lesson.paths] == pytest.approx([110] * 4, abs=0.1)


def test_the_cures(lesson):
    x, y = lesson.sets[1].T
    assert abs(lesson.parabola.predict(rl.polynomial(x, 2)) - y).max() < 0.01
    assert round(lesson.ten.w[0], 2) == 0.35
    assert abs(residuals(lesson.sets[2][~lesson.stray])).max() < 0.01
    at_eight = [np.interp(8, lesson.ends, line) for line in lesson.fan]
    assert at_eight == pytest.approx([lesson.column.mean()] * 7)


def test_every_shape_at_every_angle_has_the_same_report_and_stays_in_view(lesson):
    for shape in lesson.shapes.values():
        assert shape.shape == (70, 2)
        for angle in np.radians(range(0, 360, 10)):
            cos, sin = np.cos(angle), np.sin(angle)
            points = lesson.restore(shape @ [[cos, sin], [-sin, cos]])
            assert lesson.report(points) == pytest.approx(lesson.original)
            assert inside(points)


def test_the_cars_residuals_bend_at_every_penalty_and_fuel_per_mile_is_straighter(lesson):
    def bend(fitted, y):
        """The share of the residuals' spread that a curve in the prediction adds to a line."""
        line, curve = (np.polyfit(fitted, y, degree, full=True)[1][0] for degree in (1, 2))
        return 1 - curve / line

    cars, fitted = lesson.cars, lesson.explorer.predict(lesson.cars)
    assert len(cars.y) == 392
    errors = (cars.y - fitted)[np.argsort(fitted)]
    assert (errors[:30] > 0).mean() > 0.6 and (errors[-30:] > 0).mean() > 0.6
    assert (errors[100:250] < 0).mean() > 0.6
    for model, lam in [(rl.ridge, 0.1), (rl.ridge, 1e4), (rl.lasso, 1), (rl.lasso, 3000)]:
        assert bend(model(cars.Phi, cars.y, lam, standardize=True).predict(cars.Phi), cars.y) > 0.05
    assert bend(rl.ols(cars.Phi, 1 / cars.y).predict(cars.Phi), 1 / cars.y) < 0.02


def test_fuel_per_mile_fans_out_less_and_one_car_stands_out(lesson):
    cars, fans = lesson.cars, []
    for target, (low, high, top) in [(cars.y, (5, 35, 20)), (100 / cars.y, (2, 9.5, 4.5))]:
        fitted = rl.ols(cars.Phi, target).predict(cars.Phi)
        left, *_, right = np.array_split((target - fitted)[np.argsort(fitted)], 4)
        fans.append(right.std() / left.std())
        assert rl.cooks_distance(cars.Phi, target).max() < 0.3
        assert low < fitted.min() < fitted.max() < high and abs(target - fitted).max() < top
    assert fans[0] > 2 > fans[1] > 1.5
    second, first = np.sort(rl.cooks_distance(cars.Phi, 100 / cars.y))[-2:]
    assert first > 2.5 * second
