import numpy as np


def hinge_features(x, knots):
    return np.column_stack([x, np.maximum(0, x[:, None] - knots)])


def indicators(labels, levels):
    return np.column_stack([labels == level for level in levels[1:]]).astype(float)


def fourier_features(t, period, k):
    angle = 2 * np.pi * t / period
    return np.column_stack([wave(j * angle) for j in range(1, k + 1) for wave in (np.sin, np.cos)])


def power_law(x, y):
    p, log_c = np.polyfit(np.log(x), np.log(y), 1)
    return np.exp(log_c), p


def amplitude_phase(t, y, period):
    # A sin(angle + theta) = A cos(theta) sin(angle) + A sin(theta) cos(angle)
    angle = 2 * np.pi * t / period
    Phi = np.column_stack([np.sin(angle), np.cos(angle), np.ones(len(t))])
    on_sine, on_cosine, _ = np.linalg.lstsq(Phi, y)[0]
    return np.hypot(on_sine, on_cosine), np.arctan2(on_cosine, on_sine)
