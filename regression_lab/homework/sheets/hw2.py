"""Sheet 2: features."""

import numpy as np
from numpy.random import Generator

from regression_lab.homework import Array, exercise, numbers
from regression_lab.maths import ols

COLOURS = ["red", "green", "blue", "yellow", "black", "white"]


def draw_labels(rng: Generator, size: int) -> tuple:
    levels = rng.permutation(COLOURS)[: 3 + size]
    return rng.choice(levels, 4 + 2 * size), levels.tolist()


def draw_power(rng: Generator, size: int) -> tuple | None:
    x = numbers(rng, 3 + 2 * size, low=0.5, high=6)
    y = np.round(numbers(rng, len(x), low=2, high=4) * x ** rng.uniform(-1, 2), 1)
    return (x, y) if np.log(x).std() > 0.4 else None


def draw_wave(rng: Generator, size: int) -> tuple | None:
    t, period = numbers(rng, 4 + 2 * size, low=0, high=9), float(rng.integers(4, 13))
    if np.linalg.cond(np.c_[np.ones(len(t)), fourier_features(t, period, 1)]) > 5:
        return None
    y = numbers(rng, len(t), low=0, high=9)
    amplitude, phase = amplitude_phase(t, y, period)
    return (t, y, period) if amplitude > 0.3 and abs(phase) < 3 else None  # well away from ±π


@exercise(lambda rng, size: (numbers(rng, 3 + size), numbers(rng, 2 + size)))
def hinge_features(x: Array, knots: Array) -> Array:
    return np.array([[value, *(max(0, value - knot) for knot in knots)] for value in x])


hinge_features.slips = {
    "Your hinges open to the left. Each should be 0 below its knot.": (
        lambda x, knots: np.c_[x, hinge_features(-x, -knots)[:, 1:]]
    ),
    "The first column, x itself, is missing.": (lambda x, knots: hinge_features(x, knots)[:, 1:]),
    "Your hinges jump at their knots. Each should rise from 0.": (
        lambda x, knots: np.c_[x, x[:, None] * (x[:, None] > knots)]
    ),
    "Your hinges are V-shaped. Each should be flat on one side of its knot.": (
        lambda x, knots: np.c_[x, abs(x[:, None] - knots)]
    ),
}


@exercise(draw_labels)
def indicators(labels: Array, levels: list[str]) -> Array:
    return np.array([[label == level for level in levels[1:]] for label in labels])


indicators.slips = {
    "The baseline has a column too, so together your columns repeat the intercept.": (
        lambda labels, levels: indicators(labels, ["", *levels])
    ),
    "You have left out the last level. The baseline is the first.": (
        lambda labels, levels: indicators(labels, ["", *levels[:-1]])
    ),
    "Your columns come from the sorted labels. Take them from levels, in its order.": (
        lambda labels, levels: indicators(labels, sorted(set(labels)))
    ),
}


@exercise(
    lambda rng, size: (numbers(rng, 3 + size), float(rng.integers(4, 13)), [2, 1, 3, 4][size])
)
def fourier_features(t: Array, period: float, k: int) -> Array:
    turn = np.exp(2j * np.pi * t / period)
    return np.column_stack([part(turn**j) for j in range(1, k + 1) for part in (np.imag, np.real)])


fourier_features.slips = {
    "Your waves repeat too slowly. Is the 2π missing?": (
        lambda t, period, k: fourier_features(t, 2 * np.pi * period, k)
    ),
    "You have all the sines and then all the cosines. They should alternate.": (
        lambda t, period, k: fourier_features(t, period, k)[:, np.r_[: 2 * k : 2, 1 : 2 * k : 2]]
    ),
    "In each pair, your cosine comes before your sine.": (
        lambda t, period, k: fourier_features(t, period, k)[:, np.arange(2 * k) ^ 1]
    ),
    "Your harmonics are counted from 0. They run from 1 to k.": (
        lambda t, period, k: np.c_[0 * t, t**0, fourier_features(t, period, k)[:, :-2]]
    ),
}


@exercise(draw_power)
def power_law(x: Array, y: Array) -> tuple[float, float]:
    line = ols(np.log(x), np.log(y))
    return np.exp(line.b), line.w[0]


power_law.slips = {
    "Your c is still on the scale of logarithms.": (
        lambda x, y: (np.log(power_law(x, y)[0]), power_law(x, y)[1])
    ),
    "You have returned (p, c). The order is (c, p).": lambda x, y: power_law(x, y)[::-1],
    "That fits an exponential. What must happen to x, as well as to y?": (
        lambda x, y: power_law(np.exp(x), y)
    ),
}


def wave(t: Array, y: Array, period: float, intercept: bool = True) -> complex:
    """The best wave as one complex number, whose modulus and argument are the answer."""
    return complex(*ols(fourier_features(t, period, 1), y, intercept=intercept).w)


@exercise(draw_wave)
def amplitude_phase(t: Array, y: Array, period: float) -> tuple[float, float]:
    return abs(z := wave(t, y, period)), float(np.angle(z))


amplitude_phase.slips = {
    "Your phase is sometimes out by π. A ratio forgets the signs of its two parts.": (
        lambda t, y, period: (abs(z := wave(t, y, period)), np.arctan(z.imag / np.float64(z.real)))
    ),
    "The sine's weight and the cosine's have changed places in your phase.": (
        lambda t, y, period: (abs(z := wave(t, y, period)), np.arctan2(z.real, z.imag))
    ),
    "Your fit has no intercept b, so the wave must also account for the mean level.": (
        lambda t, y, period: (abs(z := wave(t, y, period, False)), np.angle(z))
    ),
}
