"""Factorisations that stay accurate with collinear columns and wildly mixed units.

A Gram matrix ΦᵀΦ is quick, but it squares the condition number. So it is tried first, and a
slower orthogonal factorisation takes over when too many digits would be lost.
"""

from dataclasses import replace

import numpy as np

from .centring import Problem
from .inputs import Array, Indices
from .rounding import EPS, lengths, norm

CONDITION_LIMIT = 1e5  # a Gram matrix may cost 5 of our 16 digits


def safe_gram(A: Array, noise: Array | float, lam: float = 0.0) -> Array | None:
    """AᵀA + λI, or None if that is too close to singular, whatever the units of A's columns."""
    with np.errstate(all="ignore"):
        gram = A.T @ A
        diagonal = gram.diagonal() + lam
        # Cholesky's factorisation exists exactly when every eigenvalue survives this reduction.
        gram.flat[:: len(gram) + 1] = diagonal * (1 - 1 / CONDITION_LIMIT) - np.square(10 * noise)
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
    Phi = problem.Phi
    n, d = Phi.shape
    r = min(d, problem.max_rank)
    A = Phi if r == d else Phi.T
    with np.errstate(all="ignore"):
        gram = A.T @ A
    if r and 1e-290 < gram.trace() < 1e290:
        squares, W = np.linalg.eigh(gram)
        s, W = np.sqrt(np.abs(squares[-r:])), W[:, -r:]
        if s[0] > 10 * problem.noise.max():
            if s[0] > s[-1] / CONDITION_LIMIT**0.5:
                return (A @ (W / s), s, W) if r == d else (W, s, A @ (W / s))
            if s[0] > s[-1] / CONDITION_LIMIT:
                U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
                return U[:, :r], s[:r], Vt[:r].T

    # Phi = Q T, where T is a staircase that steps down from long columns to short ones. Its exact
    # zeros stop the rounding error of a long column from swamping a short one.
    basis, depth = _independent_columns(problem)
    order = np.concatenate([basis, np.delete(np.arange(d), basis)])
    Q = np.linalg.qr(Phi[:, basis]).Q
    T = np.where(np.arange(len(basis))[:, None] < depth, Q.T @ Phi, 0)
    Z, R = np.linalg.qr(T[:, order].T)
    U, s, Vt = np.linalg.svd(R.T)
    # numpy's SVD promises accuracy only beside the largest s. With mixed units that may not do.
    sizes = problem.sizes[basis]
    mixed = sizes.max(initial=0) > 1e3 * sizes.min(initial=np.inf)
    if mixed and (np.abs(R.T @ Vt.T - U * s) >= 1e-12 * s).any():
        U, s, Vt = _jacobi_svd(R.T)
    return Q @ U, s, (Z @ Vt.T)[np.argsort(order)]


def _independent_columns(problem: Problem) -> tuple[Indices, Indices]:
    """Columns that span the rest, longest first, and how many of them each column needs."""
    rest, noise = problem.Phi.copy(), problem.noise
    basis: list[int] = []
    depth = np.zeros(len(noise), dtype=np.intp)
    alive = np.ones(len(noise), dtype=bool)
    for _ in range(problem.max_rank):
        length = lengths(rest)
        alive &= length > noise
        if not alive.any():
            break
        j = int(np.argmax(length * alive))
        direction = rest[:, j] / length[j]
        along = (direction @ rest) * alive
        rest -= direction[:, None] * along
        noise = np.hypot(noise, along * (noise[j] / length[j]))
        depth += alive
        alive[j] = False
        basis.append(j)
    return np.array(basis, dtype=np.intp), depth


def _jacobi_svd(A: Array) -> tuple[Array, Array, Array]:
    """Rotate neighbouring columns of a square A, swapping as we go, until all are orthogonal."""
    r = len(A)
    rows = np.hstack([A.T, np.eye(r)])
    for _ in range(30):
        s = lengths(rows[:, :r].T)
        U = rows[:, :r].T / s
        if np.abs(U.T @ U - np.eye(r)).max() < 2 * r * EPS:
            break
        for step in range(r):
            a, b = rows[step % 2 : r - 1 : 2], rows[step % 2 + 1 :: 2]
            sa, sb = lengths(a[:, :r].T), lengths(b[:, :r].T)
            cosine = np.einsum("ij,ij->i", a[:, :r] / sa[:, None], b[:, :r]) / sb
            gap = sa / sb - sb / sa
            angle = np.arctan2(2 * cosine * np.copysign(1, gap), np.abs(gap))[:, None] / 2
            cos, sin = np.cos(angle), np.sin(angle)
            a[:], b[:] = cos * b - sin * a, cos * a + sin * b
    return U, s, rows[:, r:]
