"""Factorisations that stay accurate with collinear columns and wildly mixed units.

A Gram matrix ΦᵀΦ is quick, but it squares the condition number. So it is tried first, and a
slower orthogonal factorisation takes over when too many digits would be lost.
"""

from dataclasses import replace

import numpy as np

from .centring import Problem
from .inputs import Array
from .mixed_units import graded_svd
from .rounding import ROUNDING, lengths, norm

CONDITION_LIMIT = 1e5  # a Gram matrix may cost 5 of our 16 digits


def safe_gram(
    A: Array,
    noise: Array | float,
    lam: float = 0.0,
    limit: float = CONDITION_LIMIT,
    centred_rows: bool = False,
) -> Array | None:
    """AᵀA + λI, or None if its condition is past the limit, whatever the units of A's columns."""
    with np.errstate(all="ignore"):
        gram = A.T @ A
        if centred_rows:  # (1, …, 1) has eigenvalue 0 but plays no part, so it may be lifted
            gram += gram.trace() / gram.size
        diagonal = gram.diagonal() + lam
        # Cholesky's factorisation exists exactly when every eigenvalue survives this reduction.
        gram.flat[:: len(gram) + 1] = diagonal * (1 - 1 / limit) - np.square(10 * noise)
    if not 1e-290 < diagonal.min(initial=1) <= diagonal.max(initial=1) < 1e290:
        return None
    try:
        np.linalg.cholesky(gram)
    except np.linalg.LinAlgError:
        return None
    gram.flat[:: len(gram) + 1] = diagonal
    return gram


def solve(gram: Array, v: Array) -> Array:
    """gram⁻¹v, worked out in units that make the diagonal 1."""
    units = np.sqrt(gram.diagonal())
    return np.linalg.solve(gram / units / units[:, None], v / units) / units


def solve_with_corrections(problem: Problem, lam: float) -> tuple[Array, Array] | None:
    """w = (ΦᵀΦ + λI)⁻¹Φᵀy and that matrix, if Φ has full rank but is poorly conditioned.

    One solve may keep only 6 digits, but solving again for what is left over wins them back.
    """
    Phi, y = problem.Phi, problem.y
    d = Phi.shape[1]
    gram = safe_gram(Phi, problem.noise, limit=1e10) if d <= problem.max_rank else None
    if gram is None:
        return None
    gram, w = gram + lam * np.eye(d), np.zeros(d)
    for _ in range(3):
        w += solve(gram, (y - Phi @ w) @ Phi - lam * w)
    return w, gram


def compress(problem: Problem) -> Problem:
    """For tall data, a problem of about d rows whose loss is the same up to a constant."""
    Phi, y = problem.Phi, problem.y
    n, d = Phi.shape
    if n <= max(2 * d, 100):
        return problem
    gram = safe_gram(Phi, problem.noise)
    if gram is not None:
        units = problem.sizes
        L = np.linalg.cholesky(gram / units / units[:, None])
        y_noise = problem.y_noise + 1e-13 * norm(y)
        return replace(
            problem, Phi=L.T * units, y=np.linalg.solve(L, y @ Phi / units), y_noise=y_noise
        )
    R = np.column_stack([Phi, y])
    block = max(1000, 10 * d)  # QR is quicker, and more accurate, on one block of rows at a time
    while len(R) > d + 1:
        R = np.vstack([np.linalg.qr(R[i : i + block], "r") for i in range(0, len(R), block)])
    return replace(problem, Phi=R[:, :d], y=R[:, d])


def svd(problem: Problem) -> tuple[Array, Array, Array]:
    """U (n, r), s (r,) and V (d, r) with Phi = U diag(s) Vᵀ, where r is the rank."""
    Phi, sizes, noise = problem.Phi, problem.sizes, problem.noise
    if not sizes.all():  # columns of zeros get weights of exactly 0
        U, s, rows = svd(problem.only(np.flatnonzero(sizes)))
        V = np.zeros((len(sizes), len(s)))
        V[sizes > 0] = rows
        return U, s, V
    r = min(len(sizes), problem.max_rank)
    if r == 0:
        return Phi[:, :0], np.zeros(0), np.zeros((len(sizes), 0))
    A = Phi if r == len(sizes) else Phi.T
    plain = sizes.max() < 100 * sizes.min()  # whether numpy's own SVD is accurate enough
    if 1e-140 < sizes.max() < 1e140:
        squares, W = np.linalg.eigh(A.T @ A)
        s, W = np.sqrt(np.abs(squares[-r:])), W[:, -r:]
        if s[0] > max(s[-1] / CONDITION_LIMIT**0.5, 10 * noise.max()):
            return (A @ (W / s), s, W) if A is Phi else (W, s, A @ (W / s))
        plain |= min(s[0], sizes.min()) > s[-1] / CONDITION_LIMIT
    if not plain:
        return graded_svd(Phi, compress(problem))
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    U, V = (U, Vt.T) if A is Phi else (Vt.T, U)
    # A direction is real if it is longer than the columns' rounding errors could make it.
    real = s > lengths(V * noise[:, None]) + 2 * ROUNDING * s[0]
    real[r:] = False
    return U[:, real], s[real], V[:, real]
