"""Cross-validation: score each λ on rows that its fit has never seen."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, Indices, as_count, as_data, as_indices, as_penalties, as_vector
from .lasso import lasso, lasso_path
from .least_squares import ols
from .leave_one_out import leave_one_out
from .ridge import ridge, ridge_path
from .rounding import lengths, norm, require_range

Folds = int | str | Iterable[ArrayLike]


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The held-out error `mse` (k,) at each of `lams` (k,), and its standard error `se` (k,)."""

    lams: Array
    mse: Array
    se: Array

    @property
    def best(self) -> float:
        """The λ with the least error; of equals, the largest."""
        return float(self.lams[self.mse == self.mse.min()].max())

    @property
    def one_se(self) -> float:
        """The largest λ whose error is within one standard error of the least."""
        best = np.argmax(self.lams == self.best)
        return float(self.lams[self.mse <= self.mse[best] + self.se[best]].max())

    def __repr__(self) -> str:
        return f"CrossValidation(best={self.best:.4g}, one_se={self.one_se:.4g})"


def cross_validate(
    model: Callable[..., Any],
    Phi: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike,
    *,
    folds: Folds = 5,
    seed: int = 0,
    **options: Any,
) -> CrossValidation:
    """Score `model(Phi, y, lam, **options)` at each λ.

    `folds` is a count (rows are shuffled by `seed`), "loo", or lists of held-out rows. The model
    is handed the training rows alone, so centring and standardising cannot leak.
    """
    if model is ols or not callable(model):
        raise TypeError(
            "model must be a function of (Phi, y, lam), such as rl.ridge or rl.lasso. "
            "For least squares, use rl.ridge with lams=[0]."
        )
    (Phi, y), lams = as_data(Phi, y), as_penalties(lams)
    require_range(norm(y), norm(y), "The square of y")
    loo = isinstance(folds, str) and folds == "loo" and len(y) > 1
    # Standardising gives each fold its own units, and then no shortcut is exact.
    if model is ridge and loo and not options.get("standardize"):
        options.pop("standardize", None)
        squares = leave_one_out(Phi, y, lams, **options)
        return CrossValidation(lams, squares.mean(axis=0), standard_error(squares))

    def predict(Phi_train: Array, y_train: Array, Phi_test: Array) -> Array:
        if model is ridge or model is lasso:
            path = ridge_path if model is ridge else lasso_path
            return path(Phi_train, y_train, lams, **options).predict(Phi_test)
        fits = (model(Phi_train.copy(), y_train.copy(), lam, **options) for lam in lams)
        return np.column_stack([as_vector(fit.predict(Phi_test), "The prediction") for fit in fits])

    return CrossValidation(lams, *held_out_error(predict, Phi, y, split(len(y), folds, seed)))


def held_out_error(
    predict: Callable[[Array, Array, Array], Array], Phi: Array, y: Array, folds: list[Indices]
) -> tuple[Array, Array]:
    """The mean squared error over all held-out rows, and its standard error, for k models."""
    errors = []
    for test in folds:
        train = np.delete(np.arange(len(y)), test)
        squares = (predict(Phi[train], y[train], Phi[test]) - y[test, None]) ** 2
        errors.append(squares.mean(axis=0))
    mse = np.average(errors, axis=0, weights=[len(test) for test in folds])
    return mse, standard_error(np.array(errors) if len(folds) > 1 else squares)


def standard_error(errors: Array) -> Array:
    """The standard error of each column's mean. A single row shows no spread, and gives 0."""
    k = len(errors)
    return lengths(errors - errors.mean(axis=0)) / np.sqrt(k * max(k - 1, 1))


def split(n: int, folds: Folds, seed: int) -> list[Indices]:
    """The held-out rows of each fold."""
    if n < 2:
        raise ValueError("Cross-validation needs at least 2 rows: one to fit and one to hold out.")
    if isinstance(folds, str):
        if folds != "loo":
            raise ValueError(f'folds must be a count, "loo" or lists of rows, not {folds!r}.')
        return list(np.arange(n)[:, None])
    if isinstance(folds, Iterable):
        given = list(folds)
        if not all(isinstance(rows, Iterable) for rows in given):
            raise TypeError("folds must hold a list of rows for each fold, as in [[0, 2], [1, 3]].")
        held_out = [as_indices(rows, "Each fold", n) for rows in given]
        if not held_out or not all(0 < len(rows) < n for rows in held_out):
            raise ValueError("Each fold must hold out at least one row, and leave at least one.")
        return held_out
    count = as_count(folds, "folds", least=2)
    if count > n:
        raise ValueError(f'{count} folds is more than the {n} rows. Use fewer, or folds="loo".')
    # Rows often come sorted, and a block of them would test extrapolation instead.
    return np.array_split(np.random.default_rng(seed).permutation(n), count)
