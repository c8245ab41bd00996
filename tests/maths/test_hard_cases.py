"""Small hard inputs whose answers were worked out in exact fractions, and certified references."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from regression_lab import maths as rl

HERE = Path(__file__).parent
CASES = json.loads((HERE / "cases/hard_cases.json").read_text(encoding="utf-8"))
NIST_DEGREES = {"Norris": 1, "Pontius": 2, "NoInt1": 1, "NoInt2": 1, "Filip": 10, "Longley": None}
NIST_DEGREES |= {f"Wampler{i}": 5 for i in range(1, 6)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_hard_case(case):
    method, expected = case["method"], case["expected"]
    Phi = rl.polynomial(case["x"], case["degree"]) if "x" in case else case["Phi"]
    assert_allclose(Phi, case["Phi"], rtol=1e-15)
    penalty = [case["lam"]] if method in ("ridge", "lasso") else []
    options = {} if method == "basis_pursuit" else {"intercept": case["intercept"]}
    fit = getattr(rl, method)(Phi, case["y"], *penalty, **options)

    assert_allclose(fit.predict(Phi), expected["fitted"], rtol=1e-9)
    error = np.sum((fit.predict(Phi) - np.ravel(case["y"])) ** 2)
    size = fit.w @ fit.w if method == "ridge" else np.abs(fit.w).sum()
    objective = size if method == "basis_pursuit" else error + case["lam"] * size
    assert objective == pytest.approx(expected["objective"], rel=1e-9, abs=1e-20)
    if expected["minimiser_unique"] or method != "lasso":
        assert_allclose(fit.w, expected["w"], rtol=1e-10)  # no atol, so zeros must be exact
        assert fit.b == pytest.approx(expected["intercept"], rel=1e-10)
    cv = case.get("cv", {})
    for prefix in [p for p in ("", "contiguous_") if p + "folds" in cv]:
        scores = rl.cross_validate(rl.ridge, Phi, case["y"], cv["lams"], folds=cv[prefix + "folds"])
        assert_allclose(scores.mse, cv[prefix + "mse"], rtol=1e-10)


def test_diabetes_path_has_the_exact_knots():
    csv = HERE.parents[1] / "regression_lab/data/diabetes.csv"
    table = np.loadtxt(csv, delimiter=",", skiprows=1)
    Phi = table[:, :10] - table[:, :10].mean(axis=0)
    knots = np.genfromtxt(HERE / "cases/diabetes_lasso_knots.csv", delimiter=",", skip_header=1)
    path = rl.lasso_path(Phi / np.linalg.norm(Phi, axis=0), table[:, 10])
    assert_allclose(path.lams, knots[:, 1], rtol=1e-10)
    assert_allclose(path.w, knots[:, 3:], rtol=1e-10)
    assert_array_equal(path.w == 0, knots[:, 3:] == 0)


@pytest.mark.parametrize("name", NIST_DEGREES)
def test_nist_certified_digits_in_any_row_order(reference, name):
    file = reference / "nist" / f"{name}.dat"
    certified = np.array(re.findall(r"^\s*B\d+\s+(\S+)", file.read_text(), re.M), dtype=float)
    table, intercept = np.loadtxt(file, skiprows=60), not name.startswith("NoInt")
    for seed in range(20):
        rows = np.random.default_rng(seed).permutation(table) if seed else table
        x = rows[:, 1:]
        Phi = rl.polynomial(x, NIST_DEGREES[name]) if NIST_DEGREES[name] else x
        fit = rl.ols(Phi, rows[:, 0], intercept=intercept)
        found = [fit.b, *fit.w] if intercept else fit.w
        assert_allclose(found, certified, rtol=1e-7 if name == "Filip" else 1e-11)


@pytest.mark.parametrize("standardize", [False, True])
def test_lasso_is_optimal_on_real_spectra(reference, exact, standardize):
    table = np.loadtxt(reference / "gasoline_nir.csv", delimiter=",", skiprows=1)
    Phi, y = table[:, 1:], table[:, 0]
    scales = Phi.std(axis=0) if standardize else 1
    path = rl.lasso_path(Phi, y, standardize=standardize)
    for lam, w in zip(path.lams, path.w, strict=True):
        assert exact.lasso_violation(Phi / scales, y, lam, w * scales) < 1e-13
    for lam in np.geomspace(1e-5, 1, 6) * path.lams[0] * 0.9:
        fit = rl.lasso(Phi, y, lam, standardize=standardize)
        assert_allclose(fit.w, path.at(lam).w, rtol=1e-6)
    assert np.count_nonzero(path.w[-1]) == len(y) - 1


def test_rows_sorted_by_the_response_do_not_spoil_cross_validation(reference):
    table = np.loadtxt(reference / "prostate.csv", delimiter=",", skiprows=1)
    Phi, y = table[:, :8], table[:, 8]
    shuffled, loo, blocks = (
        rl.cross_validate(rl.ridge, Phi, y, [1], folds=folds).mse[0]
        for folds in (5, "loo", np.array_split(np.arange(len(y)), 5))
    )
    assert shuffled == pytest.approx(loo, rel=0.2)
    assert blocks > 1.5 * loo
