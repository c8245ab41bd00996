"""Choose features: by trying every subset, or greedily. Cross-validation picks how many."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .centring import Problem, centre
from .cross_validation import Folds, held_out_error, split
from .decompositions import Basis, compress
from .fits import Fit
from .inputs import Array, as_count, as_data, as_indices
from .least_squares import least_squares
from .rounding import lengths

MAX_SUBSETS = 2**20
Subsets = list[list[int]]


@dataclass(frozen=True, eq=False)
class Selection:
    """Entry k of `subsets`, `mse` and `se` is for k features. `fit` uses `subsets[size]`."""

    subsets: list[tuple[int, ...]]
    mse: Array
    se: Array
    size: int
    fit: Fit

    def __repr__(self) -> str:
        return f"Selection(size={self.size}, columns={self.subsets[self.size]})"


def _best(problem: Problem, keep: list[int], max_size: int) -> Subsets:
    """Of each size, the subset with the least training error, found by trying them all."""
    d = problem.Phi.shape[1]
    free = np.delete(np.arange(d), keep)
    extra = max_size - len(keep)
    count = 0
    for k in range(extra + 1):
        count += math.comb(len(free), k)
        if count > MAX_SUBSETS:
            raise ValueError(
                f"best_subset tries at most {MAX_SUBSETS:,} subsets (all those of 20 columns), and "
                f"{len(free)} columns have more. Pass max_size={len(keep) + k - 1}, "
                "or use forward_selection or lasso."
            )
    rest = np.column_stack([problem.Phi[:, free], problem.y]).T
    Q = _basis_of(problem, keep).Q
    rest = rest - rest @ Q.T @ Q
    best = [(np.inf, keep)] * (extra + 1)

    def extend(chosen: Array, rest: Array, noise: Array, last: Array) -> None:
        columns, residual = rest[:, :-1], rest[:, -1]
        squares = np.einsum("bjn,bjn->bj", columns, columns)
        squares[squares <= noise**2] = np.inf
        gain = np.einsum("bjn,bn->bj", columns, residual) ** 2 / squares
        error = np.einsum("bn,bn->b", residual, residual)[:, None] - gain
        b, j = np.nonzero(np.arange(len(free)) > last[:, None])
        i, size = np.argmin(error[b, j]), chosen.shape[1] + 1
        if error[b[i], j[i]] < best[size][0]:
            best[size] = error[b[i], j[i]], [*keep, *free[chosen[b[i]]], free[j[i]]]
        if size < extra:
            b, j = b[j < len(free) - 1], j[j < len(free) - 1]
            batch = max(1, 100_000 // rest[0].size)
            for start in range(0, len(b), batch):
                B, J = b[start : start + batch], j[start : start + batch]
                new, block = rest[B, J], rest[B]
                share = block @ new[:, :, None] / squares[B, J][:, None, None]
                block -= share * new[:, None]
                grown = np.hypot(noise[B], share[:, :-1, 0] * noise[B, J][:, None])
                extend(np.column_stack([chosen[B], J]), block, grown, J)

    if extra:
        extend(np.zeros((1, 0), int), rest[None], problem.noise[free][None], np.array([-1]))
    return [subset for _, subset in best]


def _forward(problem: Problem, keep: list[int], max_size: int) -> Subsets:
    """Start from `keep`, and add whichever column lowers the training error most."""
    basis, subsets = _basis_of(problem, keep), [keep]
    rest = problem.Phi - basis.Q.T @ (basis.Q @ problem.Phi)
    while len(subsets[-1]) < max_size:
        length = lengths(rest)
        gain = np.abs(problem.y @ rest) / np.where(length > 10 * problem.noise, length, np.inf)
        gain[subsets[-1]] = -1
        j = int(np.argmax(gain))
        if basis.add(j):
            rest -= np.outer(basis.Q[-1], basis.Q[-1] @ rest)
        subsets.append([*subsets[-1], j])
    return subsets


def _backward(problem: Problem, keep: list[int], max_size: int) -> Subsets:
    """Start from every column, and drop whichever raises the training error least."""
    free = [j for j in range(problem.Phi.shape[1]) if j not in keep]
    basis = _basis_of(problem, keep + free)
    dropped = sorted(set(free) - set(basis.columns), reverse=True)
    while len(dropped) < len(free):
        w = basis.Q @ problem.y @ basis.M
        cost = np.where(np.isin(basis.columns, keep), np.inf, np.abs(w) / lengths(basis.M))
        dropped.append(basis.columns[np.argmin(cost)])
        basis.remove(dropped[-1])
    return [keep + dropped[::-1][:k] for k in range(max_size - len(keep) + 1)]


def _basis_of(problem: Problem, columns: list[int]) -> Basis:
    basis = Basis(problem)
    for j in columns:
        basis.add(j)
    return basis


def _selector(search: Callable[[Problem, list[int], int], Subsets]) -> Callable[..., Selection]:
    def select(
        Phi: ArrayLike,
        y: ArrayLike,
        *,
        keep: Sequence[int] = (),
        max_size: int | None = None,
        folds: Folds = 5,
        seed: int = 0,
        intercept: bool = True,
    ) -> Selection:
        Phi, y = as_data(Phi, y)
        n, d = Phi.shape
        kept = as_indices(keep, "keep", d).tolist()
        largest = max(n - 1, len(kept)) if max_size is None else max_size
        largest = min(d, as_count(largest, "max_size", least=len(kept)))

        def fit_each_size(Phi: Array, y: Array) -> tuple[Subsets, Array, Array]:
            problem = compress(centre(Phi, y, intercept))
            subsets = [kept[:k] for k in range(len(kept))] + search(problem, kept, largest)
            w = np.zeros((len(subsets), d))
            for k, S in enumerate(subsets):
                part = replace(problem, Phi=problem.Phi[:, S], noise=problem.noise[S])
                w[k, S] = least_squares(part)
            return subsets, *problem.restore(w)

        def predict(Phi_train: Array, y_train: Array, Phi_test: Array) -> Array:
            _, w, b = fit_each_size(Phi_train, y_train)
            return Phi_test @ w.T + b

        mse, se = held_out_error(predict, Phi, y, split(n, folds, seed))
        size = len(kept) + int(np.argmin(mse[len(kept) :]))
        subsets, w, b = fit_each_size(Phi, y)
        found = [tuple(sorted(map(int, subset))) for subset in subsets]
        return Selection(found, mse, se, size, Fit(w[size], float(b[size])))

    return select


best_subset = _selector(_best)
forward_selection = _selector(_forward)
backward_elimination = _selector(_backward)
