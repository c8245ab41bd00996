"""Matrix factorisations that stay accurate with collinear columns and wildly mixed units."""

from dataclasses import replace

import numpy as np

from .centring import Problem
from .inputs import Array, Indices
from .rounding import EPS, lengths

# A Gram matrix ΦᵀΦ is quick to use, but one with this condition number costs 6 of our 16 digits.
CONDITION_LIMIT = 1e6


def well_conditioned(gram: Array, limit: float = CONDITION_LIMIT) -> bool:
    """Whether every eigenvalue is above 1/limit, once units are chosen to make the diagonal 1."""
    shifted = gram.copy()
    shifted.flat[:: len(gram) + 1] *= 1 - 1 / limit
    try:
        np.linalg.cholesky(shifted)
    except np.linalg.LinAlgError:
        return False
    return True


def compress(problem: Problem) -> Problem:
    """A problem of at most d + 1 rows with the same loss, up to a constant, at every w."""
    Phi, y = problem.Phi, problem.y
    n, d = Phi.shape
    if n <= d + 1:
        return problem
    gram = Phi.T @ Phi
    if well_conditioned(gram, 1e3):
        L = np.linalg.cholesky(gram)
        return replace(problem, Phi=L.T, y=np.linalg.solve(L, y @ Phi))
    R = np.linalg.qr(np.column_stack([Phi, y]), mode="r")
    noise = problem.noise + EPS * np.sqrt(n) * lengths(R[:, :d])
    return replace(problem, Phi=R[:, :d], y=R[:, d], noise=noise)


def svd(problem: Problem, lam: float = 0.0) -> tuple[Array, Array, Array]:
    """U (n, r), s (r,) and V (d, r) with Phi = U diag(s) Vᵀ, where r is the rank."""
    Phi = problem.Phi
    basis, depth = independent_columns(problem)
    Q = np.linalg.qr(Phi[:, basis]).Q
    T = np.where(np.arange(len(basis))[:, None] < depth, Q.T @ Phi, 0)
    T[:, basis] = np.triu(T[:, basis])
    order = np.concatenate([basis, np.setdiff1d(np.arange(len(depth)), basis)])
    Z, R = np.linalg.qr(T[:, order].T)
    U, s, Vt = np.linalg.svd(R.T)
    V = np.empty_like(Z)
    V[order] = Z @ Vt.T
    return Q @ U, s, V


def independent_columns(problem: Problem) -> tuple[Indices, Indices]:
    """Columns that span all the others, longest first, and how many of them each column needs."""
    rest, noise = problem.Phi.copy(), problem.noise.copy()
    basis: list[int] = []
    depth = np.zeros(rest.shape[1], dtype=np.intp)
    while len(basis) < problem.max_rank:
        length = lengths(rest)
        alive = length > noise
        if not alive.any():
            break
        rest *= alive
        depth += alive
        j = int(np.argmax(length * alive))
        share = rest[:, j] @ rest / length[j] ** 2
        rest -= np.outer(rest[:, j], share)
        rest[:, j] = 0
        noise = np.hypot(noise, share * noise[j])
        basis.append(j)
    return np.array(basis, dtype=np.intp), depth


class Basis:
    """Orthonormal rows Q = M Phi[:, columns]ᵀ, kept up to date as columns come and go."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.columns = np.zeros(0, dtype=np.intp)
        self.Q, self.M = np.zeros((0, len(problem.y))), np.zeros((0, 0))

    def add(self, j: int) -> bool:
        """Take in column j, unless the others already span it. Says whether it was taken."""
        problem, Q, k = self.problem, self.Q, len(self.columns)
        column = problem.Phi[:, j]
        along = Q @ column
        rest = column - along @ Q
        rest -= (Q @ rest) @ Q  # a second pass removes the rounding error of the first
        shares, length = along @ self.M, np.sqrt(rest @ rest)
        noise = problem.noise[j] + np.abs(shares) @ problem.noise[self.columns]
        if length <= noise or k == problem.max_rank:
            return False
        M = np.zeros((k + 1, k + 1))
        M[:k, :k], M[k, :k], M[k, k] = self.M, -shares / length, 1 / length
        self.Q, self.M = np.concatenate([Q, [rest / length]]), M
        self.columns = np.concatenate([self.columns, [j]])
        return True

    def remove(self, j: int) -> None:
        self.columns = self.columns[self.columns != j]
        Q, R = np.linalg.qr(self.problem.Phi[:, self.columns])
        self.Q, self.M = Q.T, np.linalg.inv(R).T
