"""What the prose of lesson 5 says about its numbers and figures."""

import itertools

import numpy as np
import pytest
from matplotlib.patches import Polygon
from sklearn.linear_model import Lasso, Ridge

import regression_lab as rl
from regression_lab.widgets.controls import stops

# Where the cross starts, the corners of its panel, a tie, an axis and the origin.
OPTIMA = [(2, 1), (3.6, 2.45), (3.6, -1.4), (-2.4, 2.45), (-2.4, -1.4), (1, -1), (0, 2), (0, 0)]


@pytest.fixture(scope="module")
def lesson(open_lesson):
    return open_lesson(5)


def slider(lesson, figure, control):
    return stops(lesson.figures[figure].controls[control])


def error(A, optimum, points):
    offsets = np.subtract(points, optimum)
    return np.sum(offsets @ A * offsets, axis=-1)


def unit_edge(q):
    """Points with Σ|w_j|^q = 1, found without the figure's own outline."""
    a = np.linspace(0, 0.5 ** (1 / q), 250)
    eighth = np.column_stack([a, (1 - a**q) ** (1 / q)])
    quarter = np.vstack([eighth, eighth[:, ::-1]])
    return np.vstack([quarter * signs for signs in itertools.product([1, -1], repeat=2)])


def cut(A, optimum, w, q, edge):
    """How far the ellipse through w reaches into the ball through w. A gap is negative."""
    radius = np.linalg.norm(w, q)
    inside = np.linalg.norm(optimum, q) <= radius
    nearest = 0 if inside else error(A, optimum, radius * edge).min()
    return np.sqrt(error(A, optimum, w)) - np.sqrt(nearest)


def test_the_signature_figure_has_its_three_controls(lesson):
    assert list(lesson.figures["norm_ball"].controls) == ["lam", "q", "optimum"]
    assert {0.5, 1, 1.1, 2, 3} <= set(slider(lesson, "norm_ball", "q"))
    assert {0, 1.2, 3.2} <= set(slider(lesson, "norm_ball", "lam"))
    assert len(lesson.figures) == 7


@pytest.mark.parametrize("optimum", OPTIMA, ids=str)
def test_the_ellipse_touches_the_ball_and_never_cuts_it_at_every_q_and_lam(lesson, optimum):
    lams = slider(lesson, "norm_ball", "lam")
    for q in slider(lesson, "norm_ball", "q"):
        edge = unit_edge(q)
        for lam in lams if optimum == OPTIMA[0] else lams[::7]:
            w = rl.lq_minimiser(lesson.A, optimum, lam, q)
            # The edge is sampled, so a small gap may show. A cut may not.
            assert -0.02 < cut(lesson.A, optimum, w, q, edge) < 1e-9, (q, lam)


@pytest.mark.parametrize("q", [0.5, 1, 2, 3])
def test_a_slightly_wrong_solution_would_be_seen_to_cut(lesson, q):
    w = rl.lq_minimiser(lesson.A, (2, 1), 1.4, q) + np.array([0, 0.02])
    assert cut(lesson.A, (2, 1), w, q, unit_edge(q)) > 1e-5


def assert_drawn_touching(figure, lam, q, optimum, pixels=0.5):
    """The outlines on screen meet at the marker and do not overlap, to within `pixels`."""
    plane = figure.controls["optimum"].ax
    with figure.scene.drawn(lam=lam, q=q, optimum=np.array(optimum, dtype=float)):
        moving = [a for a in plane.get_children() if a not in figure.scene.still.artists]
        (ball,) = (a for a in moving if isinstance(a, Polygon))
        ellipse, cross, marker = [line for line in plane.lines if line in moving][:3]
    ball, ellipse, cross, w = ball.get_xy(), *(a.get_xydata() for a in (ellipse, cross, marker))
    slack = pixels * 72 / 100 / plane.transData.get_matrix()[0, 0]

    def distance(points, outline):
        sides, offsets = np.diff(outline, axis=0), points[:, None] - outline[:-1]
        share = np.sum(offsets * sides, axis=2) / (np.sum(sides**2, axis=1) + 1e-300)
        return np.linalg.norm(offsets - share.clip(0, 1)[..., None] * sides, axis=2).min(axis=1)

    assert cross[0] == pytest.approx(optimum)
    for one, other in [(ball, ellipse), (ellipse, ball)]:
        assert distance(w, one) < slack, (lam, q, optimum)
        within = Polygon(other).get_path().contains_points(one)
        assert np.all(distance(one[within], other) < slack), (lam, q, optimum)


def test_the_drawn_outlines_touch_at_the_drawn_solution_along_both_sliders(lesson):
    lams, qs = (slider(lesson, "norm_ball", name) for name in ("lam", "q"))
    for lam, q in [*itertools.product(lams, [0.5, 1]), *itertools.product([0.3, 1.4], qs)]:
        assert_drawn_touching(lesson.figures["norm_ball"], lam, q, OPTIMA[0])


@pytest.mark.parametrize("optimum", OPTIMA[1:], ids=str)
def test_the_drawn_outlines_touch_wherever_the_cross_is_dragged(lesson, optimum):
    for lam, q in itertools.product([0.2, 3.5], [0.5, 1, 2, 3]):
        # A ball far larger than the panel is drawn with longer straight sides.
        assert_drawn_touching(lesson.figures["norm_ball"], lam, q, optimum, pixels=1)


def test_among_spikes_the_solution_is_the_deepest_dip_and_it_jumps_twice(lesson):
    grid = np.mgrid[-20:111, -20:111].reshape(2, -1).T / 50
    lams = slider(lesson, "norm_ball", "lam")
    path = np.array([rl.lq_minimiser(lesson.A, (2, 1), lam, 0.5) for lam in lams])
    for lam, w in zip(lams, path, strict=True):
        rivals = np.vstack([w, grid])
        losses = error(lesson.A, (2, 1), rivals) + lam * np.sqrt(abs(rivals)).sum(axis=1)
        assert losses[0] <= losses.min() + 1e-12
    first, second = np.flatnonzero(np.linalg.norm(np.diff(path, axis=0), axis=1) > 0.3)
    assert 0.8 <= lams[first] < lams[first + 1] <= 0.9
    assert np.count_nonzero(path[[first, first + 1, second + 1]], axis=1).tolist() == [2, 1, 0]


def test_the_remembered_trail_follows_the_cross_and_q(lesson):
    for optimum, q in itertools.product(OPTIMA[:2], [0.5, 1]):
        expected = rl.lq_minimiser(lesson.A, optimum, lesson.trail_lams[5], q)
        assert lesson.trail(q, *optimum)[5] == pytest.approx(expected)


def test_a_solution_that_jumps_out_of_the_panel_is_announced(lesson):
    assert "out of view" in lesson.words("norm_ball", lam=2, q=0.5, optimum=np.array([3.6, -1.4]))
    assert "out of view" not in lesson.words("norm_ball", lam=0, optimum=np.array([3.6, -1.4]))


def test_the_corner_holds_a_zero_and_a_rounded_corner_does_not(lesson):
    for nudge in itertools.product([-0.08, 0.08], repeat=2):
        assert "w₂ = 0 exactly" in lesson.words("norm_ball", optimum=np.add((2, 1), nudge))
    assert "w₂ = 0.02" in lesson.words("norm_ball", q=1.1)
    assert "w₂ is tiny, not 0" in lesson.words("norm_ball", q=1.05, lam=3)


def test_the_lasso_reaches_the_corner_and_the_origin_and_ridge_reaches_neither(lesson):
    for lam in slider(lesson, "norm_ball", "lam"):
        zeros = rl.lq_minimiser(lesson.A, (2, 1), lam, 1) == 0
        assert zeros.tolist() == [lam >= 3.2, lam >= 1.2]
        assert np.all(rl.lq_minimiser(lesson.A, (2, 1), lam, 2) > 0)


def test_each_shrinkage_rule_minimises_its_loss(lesson):
    ws, lam = np.arange(-400, 401) / 100, lesson.figures["sticky_kink"].start["lam"]
    assert lam / 2 == 1.2
    assert lesson.soft(3, lam / 2) == pytest.approx(1.8)
    for z in slider(lesson, "sticky_kink", "z"):
        best = [ws[np.argmin((ws - z) ** 2 + lam * cost)] for cost in (abs(ws), ws**2, ws != 0)]
        hard = np.interp(z, *np.delete(lesson.hard_rule(lam), [2, 5], axis=1))
        assert best == pytest.approx([lesson.soft(z, lam / 2), z / (1 + lam), hard], abs=0.006)


@pytest.mark.parametrize(("lam", "rho"), [(1.4, 0), (2, 0.6), (0.7, -0.6)])
def test_the_drawn_strips_hold_exactly_the_optima_that_lose_a_weight(lesson, lam, rho):
    scene = lesson.figures["zero_regions"].scene
    with scene.drawn(lam=lam, rho=rho):
        right, down, left, up, centre = scene.fig.axes[0].collections[0].get_paths()
    assert np.ptp(right.vertices[:, 1]) == pytest.approx(lam / (1 - rho**2))
    for optimum in lesson.optima:
        zeros = rl.lq_minimiser(lesson.gram(rho), optimum, lam, 1) == 0
        for zero, regions in zip(zeros, [(down, up, centre), (left, right, centre)], strict=True):
            assert zero == any(region.contains_point(optimum) for region in regions)


def test_four_features_pull_with_strength_lam_and_six_fall_short(lesson):
    used = lesson.ours != 0
    assert used.sum() == 4
    assert lesson.pulls[used] == pytest.approx(8000 * np.sign(lesson.ours[used]))
    assert abs(lesson.pulls[~used]).max() < 8000


def test_scikit_learns_alpha_is_lam_for_ridge_and_lam_over_2n_for_the_lasso(lesson):
    Z, y = lesson.Z, lesson.score
    assert Ridge(8000).fit(Z, y).coef_ == pytest.approx(rl.ridge(Z, y, 8000).w)
    assert Lasso(8000 / (2 * 442), tol=1e-12).fit(Z, y).coef_ == pytest.approx(lesson.ours)


def test_s3_leaves_the_path_from_92_to_55_and_returns_with_the_opposite_sign(lesson):
    path = lesson.lasso_path
    s3 = path.w[:, list(lesson.names).index("s3")]
    assert path.lams[-3:-1].round().tolist() == [92, 55]
    assert np.sign(s3[-4:]).tolist() == [-1, 0, 0, 1]
    assert "s3" not in lesson.words("diabetes_paths", lam=10**1.85)


def test_five_measurements_predict_almost_as_well_as_ten_and_ridge_keeps_all(lesson):
    cv = lesson.cv
    assert np.count_nonzero(lesson.lasso_path.at(cv.one_se).w) == 5
    assert np.sqrt(cv.mse[cv.lams == cv.one_se] / cv.mse[0]) < 1.025
    assert lesson.ridge_path.w.all()
    assert {"s1", "s2"} & set(lesson.names[lesson.lasso_path.at(cv.best).w != 0]) == {"s1"}
    assert round(np.corrcoef(lesson.diabetes["s1"], lesson.diabetes["s2"])[0, 1], 1) == 0.9


def test_other_shuffles_of_the_folds_often_drop_sex_too(lesson):
    data, kept = (lesson.diabetes.Phi, lesson.diabetes.y, lesson.lams), []
    for seed in range(1, 13):
        cv = rl.cross_validate(rl.lasso, *data, folds=10, seed=seed, standardize=True)
        kept.append(" ".join(lesson.names[lesson.lasso_path.at(cv.one_se).w != 0]))
    assert 4 <= kept.count("bmi bp s3 s5") < 12


def test_on_the_diabetes_data_greed_loses_by_less_than_one_per_cent(lesson):
    Z, y = lesson.Z, lesson.score
    subsets = lesson.chosen, list(rl.best_subset(Z, y).subsets[5])
    greedy, best = (lesson.rms(Z[:, J], y, rl.ols(Z[:, J], y)) for J in subsets)
    assert best < greedy < 1.01 * best


def test_the_decoy_fools_forward_selection_and_the_lasso_until_it_is_noisy(lesson):
    w, errors = lesson.contests[lesson.figures["greed"].start["noise"]]
    assert w[:, 2, :2].all(axis=1).tolist() == [True, False, True, False]
    assert (w[:, 1, 2] != 0).tolist() == [True, True, False, True]
    assert (w[:, 2, 2] != 0).tolist() == [False, True, False, True]
    assert errors[2, 1] > errors[0, 1]
    assert np.all(errors[3, 1:3] > errors[:3, 1:3])
    assert round(w[3, 3, 2], 2) == 0.01
    assert lesson.contests[2][0][:, 2, :2].all()
    for w, _ in lesson.contests.values():
        assert np.all(np.count_nonzero(w, axis=2) == np.arange(7))


def test_the_lasso_gives_the_decoy_back_in_about_a_quarter_of_fresh_samples(lesson):
    paths = (rl.lasso_path(*lesson.with_decoy(0.7, seed)).w for seed in range(400))
    pair = [np.all((w != 0) == [1, 1, 0, 0, 0, 0], axis=1).any() for w in paths]
    assert 0.2 < np.mean(pair) < 0.3


def recovers(lesson, m, k, seed):
    _, Phi, w = lesson.measure(m, k, seed)
    return np.allclose(rl.basis_pursuit(Phi, Phi @ w).w, w)


def test_l1_is_exact_down_to_14_measurements_and_l2_is_wrong_with_40(lesson):
    for m in slider(lesson, "compressed_sensing", "m"):
        assert ("L1 is exact" in lesson.words("compressed_sensing", m=m)) == (m >= 14)
    _, Phi, w = lesson.measure(40, 4, seed=0)
    assert abs(rl.ols(Phi, Phi @ w, intercept=False).w - w).max() > 0.2


def test_one_rising_count_gives_the_same_map_as_trying_every_case(lesson):
    for seed, k, m in itertools.product(range(3), [2, 5, 10], range(6, 41, 4)):
        assert recovers(lesson, m, k, seed) == (m >= lesson.needed[seed, k - 1])
    assert np.median(lesson.needed[:, 9]) < 32
    assert not lesson.success[7:9, :6].any()  # under the word "never"
    assert np.all(lesson.success[:2, 11:] == 1)  # under the word "always"


def test_the_laplace_mode_is_the_lasso_but_its_mean_is_zero_only_at_zero(lesson):
    ws = lesson.ws
    for z, lam in itertools.product(slider(lesson, "two_priors", "z"), [1.6, 2.4, 4]):
        posterior = lesson.density(-((ws - z) ** 2) / 2 - lam * abs(ws) / 2)
        assert ws[posterior.argmax()] == pytest.approx(lesson.soft(z, lam / 2), abs=1e-9)
        assert np.sign(np.average(ws, weights=posterior).round(9)) == np.sign(z)
    assert "mode 0.00" in lesson.words("two_priors")
