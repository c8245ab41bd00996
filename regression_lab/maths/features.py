"""Feature maps. Each gives columns for Φ, and the model stays linear in w."""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, as_array, as_count, as_matrix, as_number, as_vector


def polynomial(x: ArrayLike, degree: int) -> Array:
    """The columns x, x², …, x^degree, (n, degree). The intercept plays the part of x⁰."""
    x = as_vector(x, "x")
    return np.vander(x, as_count(degree, "degree") + 1, increasing=True)[:, 1:]


def gaussian_bumps(x: ArrayLike, centres: ArrayLike, width: float) -> Array:
    """A column exp(−(x − c)² / (2 width²)) for each centre c, (n, k)."""
    distance = as_vector(x, "x")[:, None] - as_vector(centres, "centres")
    return np.exp(-((distance / as_number(width, "width", positive=True)) ** 2) / 2)


def exponential(t: ArrayLike, rate: float) -> Array:
    """The one column exp(−rate·t), (n, 1)."""
    return np.exp(-as_array(rate, "rate") * as_vector(t, "t")[:, None])


def products(Phi: ArrayLike) -> Array:
    """The columns themselves, then column i × column j for i ≤ j: (n, d + d(d + 1)/2)."""
    Phi = as_matrix(Phi)
    i, j = np.triu_indices(Phi.shape[1])
    return np.hstack([Phi, Phi[:, i] * Phi[:, j]])
