import numpy as np

import regression_lab as rl


def refit(Phi, y, w):
    support = w != 0
    refitted = np.zeros(len(w))
    refitted[support] = rl.ols(Phi[:, support], y).w
    return refitted


def elastic_net_1d(x, y, lam1, lam2):
    return np.sign(x @ y) * max(abs(x @ y) - lam1 / 2, 0) / (x @ x + lam2)


def is_lasso_solution(Phi, y, lam, w):
    gradient = 2 * Phi.T @ (Phi @ w - y)
    violation = np.where(w != 0, np.abs(gradient + lam * np.sign(w)), np.abs(gradient) - lam)
    return violation.max() <= 1e-4


def proximal_descent(Phi, y, lam, step, steps):
    w = np.zeros(Phi.shape[1])
    for _ in range(steps):
        v = w - step * 2 * Phi.T @ (Phi @ w - y)
        w = np.sign(v) * np.maximum(np.abs(v) - step * lam, 0)
    return w


def matching_pursuit(Phi, y, k):
    w, chosen = np.zeros(Phi.shape[1]), []
    for _ in range(k):
        # The residual is orthogonal to the chosen columns, so none of them can win again.
        chosen.append(np.argmax(np.abs(Phi.T @ (y - Phi @ w)) / np.linalg.norm(Phi, axis=0)))
        w[chosen] = np.linalg.lstsq(Phi[:, chosen], y)[0]
    return w
