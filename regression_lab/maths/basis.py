"""An orthonormal basis for a changing set of columns: cheaper to update than to recompute."""

from collections.abc import Iterable

import numpy as np

from .centring import Problem
from .rounding import norm


class Basis:
    """Orthonormal rows Q = M Phi[:, columns]ᵀ. Least squares on those columns is then (Q y) M."""

    def __init__(self, problem: Problem, columns: Iterable[int] = ()) -> None:
        n, d = problem.Phi.shape
        size = min(d, problem.max_rank)
        self.problem = problem
        self._room = np.zeros(size, dtype=np.intp), np.zeros((size, n)), np.zeros((size, size))
        self._resize(0)
        for j in columns:
            self.add(j)

    def _resize(self, k: int) -> None:
        columns, Q, M = self._room
        self.columns, self.Q, self.M = columns[:k], Q[:k], M[:k, :k]

    def add(self, j: int) -> bool:
        """Take in column j, unless the others span it up to rounding. Says whether it was taken."""
        problem, Q, k = self.problem, self.Q, len(self.columns)
        if k == len(self._room[0]):
            return False
        column = problem.Phi[:, j]
        along = Q @ column
        rest = column - along @ Q
        rest -= (Q @ rest) @ Q  # a second pass removes the rounding error of the first
        shares, length = along @ self.M, norm(rest)
        if length <= problem.noise[j] + np.abs(shares) @ problem.noise[self.columns]:
            return False
        self._resize(k + 1)
        self.columns[k], self.Q[k] = j, rest / length
        self.M[:k, k], self.M[k, :k], self.M[k, k] = 0, shares / -length, 1 / length
        return True

    def remove(self, j: int) -> None:
        """Let column j go."""
        stay = self.columns != j
        columns, Q, M = self.columns[stay], self.Q, self.M[:, stay]
        own = self.M[:, np.argmin(stay)]  # in the basis Q, the direction that only column j adds
        if norm(own) * self.problem.sizes[j] < 100:
            # Reflect that direction onto the last row, which is then dropped.
            v = own / norm(own)
            v[-1] += np.copysign(1, v[-1])
            v /= abs(v[-1]) ** 0.5
            Q, M = (Q - v[:, None] * (v @ Q))[:-1], (M - v[:, None] * (v @ M))[:-1]
        else:  # the column was nearly redundant, and the reflection would cancel digits away
            Q, R = np.linalg.qr(self.problem.Phi[:, columns])
            Q, M = Q.T, np.linalg.inv(R).T
        self._resize(len(columns))
        self.columns[:], self.Q[:], self.M[:] = columns, Q, M
