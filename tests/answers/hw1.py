import numpy as np


def bilinear_gradient(a, B, w):
    return B.T @ a


def quadratic_gradient(A, a, w):
    return (A + A.T) @ w + a


def weighted_gradient(Phi, y, c, w):
    return 2 * Phi.T @ (c * (Phi @ w - y))


def weighted_fit(Phi, y, c):
    C = np.diag(c)
    return np.linalg.solve(Phi.T @ C @ Phi, Phi.T @ C @ y)


def critical_step(Phi):
    # Each step multiplies the error along an eigenvector by 1 - 2 * step * eigenvalue.
    return 1 / np.linalg.eigvalsh(Phi.T @ Phi).max()
