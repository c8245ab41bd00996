import numpy as np

import regression_lab as rl


def decompose(predictions, truth, p):
    return p @ (predictions.mean(axis=0) - truth) ** 2, p @ predictions.var(axis=0)


def group_folds(groups, k):
    return np.unique(groups, return_inverse=True)[1] % k


def prediction_variance(Phi, sigma, Phi_new):
    S = Phi_new @ np.linalg.solve(Phi.T @ Phi, Phi.T)
    return S**2 @ sigma**2


def forward_error(Phi, y, t, start):
    order = np.argsort(t)
    Phi, y = Phi[order], y[order]
    errors = [y[i] - rl.ols(Phi[:i], y[:i]).predict(Phi[i : i + 1]) for i in range(start, len(y))]
    return np.mean(np.square(errors))


def honest_error(Phi, y, fold, m):
    total = 0
    for k in np.unique(fold):
        train, test = fold != k, fold == k
        r = np.array([np.corrcoef(column, y[train])[0, 1] for column in Phi[train].T])
        kept = np.argsort(np.abs(r))[-m:]
        fit = rl.ols(Phi[train][:, kept], y[train])
        total += np.sum((y[test] - fit.predict(Phi[test][:, kept])) ** 2)
    return total / len(y)
