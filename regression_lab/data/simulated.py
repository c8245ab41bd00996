"""Simulated data, so that a fit can be compared with the truth."""

import numpy as np


def wave(x: np.ndarray) -> np.ndarray:
    """The true curve behind `noisy_wave`: sin(πx)."""
    return np.sin(np.pi * x)


def noisy_wave(n: int, noise: float = 0.3, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """n evenly spaced x in [−1, 1], and the wave there plus Gaussian noise of that deviation."""
    x = np.linspace(-1, 1, n)
    return x, wave(x) + noise * np.random.default_rng(seed).normal(size=n)
