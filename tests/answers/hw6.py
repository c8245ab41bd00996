import numpy as np


def line_from_sums(n, sx, sy, sxx, sxy, syy):
    xx, xy, yy = sxx - sx**2 / n, sxy - sx * sy / n, syy - sy**2 / n
    w = xy / xx
    return w, (sy - w * sx) / n, xy / np.sqrt(xx * yy)


def theil_sen(x, y):
    dx, dy = x[:, None] - x, y[:, None] - y
    return np.median(dy[dx > 0] / dx[dx > 0])


def studentised(x, y):
    n, centred = len(x), x - x.mean()
    e = y - np.polyval(np.polyfit(x, y, 1), x)
    h = 1 / n + centred**2 / (centred @ centred)
    return e / np.sqrt(e @ e / (n - 2) * (1 - h))


def slope_changes(x, y):
    centred = x - x.mean()
    e = y - np.polyval(np.polyfit(x, y, 1), x)
    h = 1 / len(x) + centred**2 / (centred @ centred)
    return centred / (centred @ centred) * e / (1 - h)


def curvature(x, y):
    line, parabola = (np.sum((y - np.polyval(np.polyfit(x, y, k), x)) ** 2) for k in (1, 2))
    return (line - parabola) / (parabola / (len(x) - 3))
