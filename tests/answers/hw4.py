import numpy as np


def padded(Phi, lam):
    n, d = Phi.shape
    return np.block([[np.ones((n, 1)), Phi], [np.zeros((d, 1)), np.sqrt(lam) * np.eye(d)]])


def dual_coefficients(Phi, y, lam):
    return np.linalg.solve(Phi @ Phi.T + lam * np.eye(len(y)), y)


def smallest_lambda(Phi, kappa):
    c = np.linalg.eigvalsh(Phi.T @ Phi)
    return max(0, (c[-1] - kappa * c[0]) / (kappa - 1))


def ridge_towards(Phi, y, lam, w0):
    Phi, y = Phi - Phi.mean(axis=0), y - y.mean()
    return np.linalg.solve(Phi.T @ Phi + lam * np.eye(len(w0)), Phi.T @ y + lam * w0)


def gcv(Phi, y, lams):
    U, s, _ = np.linalg.svd(Phi, full_matrices=False)
    shrink = s**2 / (s**2 + lams[:, None])
    residuals = y - (shrink * (U.T @ y)) @ U.T
    return np.mean(residuals**2, axis=1) / (1 - shrink.sum(axis=1) / len(y)) ** 2
