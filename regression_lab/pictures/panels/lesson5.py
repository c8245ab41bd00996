"""The panels of lesson 5, on the lasso."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from regression_lab import pictures as draw
from regression_lab.pictures.geometry import level_curve
from regression_lab.pictures.layout import Panel, Panels, figure, panel, plane
from regression_lab.pictures.words import pushed_apart

BARE: Panel = {"xlabel": "", "ylabel": "", "xticks": [], "yticks": [], "frame_on": False}
HOLLOW = {"markerfacecolor": "w", "markeredgecolor": draw.colour("lasso"), "markeredgewidth": 1}
KEY = -1.8  # the height of the key under the norm ball
DOTS: dict[str, Any] = {"linestyle": (0, (0.1, 2.4)), "dash_capstyle": "round"}
DASHES = ["-", (0, (3, 1.2))]  # of w₁ and w₂
METHODS: dict[str, dict[str, Any]] = {
    "best subset": {"role": "ols", "linewidth": 6, "alpha": 0.45},
    "forward": {"role": "other", "marker": "^"},
    "backward": {"role": "ink", "linestyle": "--"},
    "lasso": {"role": "lasso", "marker": "D", "linewidth": 1.8},
}


def measurements(names: list[str]) -> Panels:
    small = [panel(name, "", xticks=[], yticks=[]) for name in names]
    small[0]["ylabel"] = small[5]["ylabel"] = "score"
    return figure(*small, rows=2, height=3.6)


def four_balls() -> Panels:
    titles, box = ["q = 0.5", "q = 1, lasso", "q = 2, ridge", "q = 3"], (-1.15, 1.15)
    return figure(*(plane(box, box, title=t, **BARE) for t in titles), height=2.7)


def norm_ball() -> Panels:
    fig, (ax, sizes) = figure(
        plane((-2.4, 3.6), (-1.4, 2.45), **BARE),
        panel("penalty λ", "size of weight", (-0.15, 3.65), (-0.15, 4.85), yticks=range(5)),
        widths=[5.8, 3.1],
        height=4.4,
    )
    sizes.spines.left.set_bounds(-0.15, 4)
    draw.label(ax, (3.67, 0), "w₁", side="below left", size=14)
    draw.label(ax, (0, 2.5), "w₂", side="below left", size=14)
    units = [-2, -1, 1, 2, 3, 0, 0, 0], [0, 0, 0, 0, 0, -1, 1, 2]
    ax.plot(*units, "+", color=draw.colour("truth"), markeredgewidth=0.9, zorder=0.6)
    free: dict[str, Any] = {"clip_on": False, "in_layout": False}
    draw.dot(ax, (-2.25, KEY), "ols", **free)
    draw.line(ax, [1.65, 2.1], [KEY, KEY], "ink", **DOTS, **free)
    for x, text in [(-2.18, "least squares"), (0.02, "solution"), (2.1, "as λ varies")]:
        draw.label(ax, (x, KEY), text, size=13, **free)
    return fig, (ax, sizes)


def kink() -> Panels:
    fig, (loss, rule) = figure(
        panel("w", "", (-3.2, 3.2), (-0.5, 10.5), title="Error + penalty (dotted) = loss"),
        panel("least squares z", "best w", (-3.2, 3.2), (-3.3, 3.3), title="Three ways to shrink"),
    )
    for text, look, y in [("▲ L0", "other", 2.9), ("◆ L1", "lasso", 2.3), ("● L2", "ridge", 1.7)]:
        draw.label(rule, (-2.8, y), text, look, size=14)
    return fig, (loss, rule)


def regions() -> Panels:
    box = (-4.4, 4.4), (-3.1, 3.1)
    titles = ["Sixty least-squares optima", "Their lasso solutions"]
    return figure(*(plane(*box, title=title) for title in titles), height=4.1)


def paths() -> Panels:
    box = (0.25, 1.4e5), (-42, 42)
    return figure(panel("λ", "weight", *box, log="x"), panel("λ", "", *box, log="x"), height=4.3)


def subsets() -> Panels:
    columns = ["x₁", "x₂", "x₃\ndecoy", "x₄", "x₅", "x₆", "error"]
    ticks: Panel = {"xticks": [*range(6), 6.4], "xticklabels": columns, "frame_on": False}
    ticks |= {"yticks": range(4), "yticklabels": list(METHODS)}
    fig, (grid, curves) = figure(
        panel("", "", (-0.6, 7), (3.6, -0.6), title="Large dots: the features kept", **ticks),
        panel("features kept", "", (0.7, 6.3), (0, 1.55), title="Training RMS error"),
        widths=[4.4, 3.6],
    )
    for name, pen in METHODS.items():
        draw.line(curves, [], [], label=name, **pen)
    draw.key(curves, "upper right")
    return fig, (grid, curves)


def sensing(success: np.ndarray) -> Panels:
    rows: Panel = {"xticks": [0, 0.5, 1], "yticks": [5, -5], "yticklabels": ["L1", "L2"]}
    fig, (signal, spectrum, chart) = figure(
        panel("t", "", (0, 1), (-11, 10.5), title="The signal (dashed), recovered", **rows),
        panel("cosine j", "", (-3, 66), (-1.7, 1.7), title="Its weights (★)", yticks=[-1, 0, 1]),
        panel("measurements m", "cosines k", (1, 41), (0.5, 10.5), title="L1 succeeds…"),
        widths=[4.2, 2.9, 2.2],
        height=4.3,
    )
    chart.pcolormesh(range(2, 41, 2), range(1, 11), success, cmap="BuGn", vmin=0, vmax=1.2)
    draw.label(chart, (1, 8.5), "never")
    draw.label(chart, (41, 1.5), "always", side="left", color="white")
    return fig, (signal, spectrum, chart)


def priors() -> Panels:
    box, words = ((-4.5, 4.5), (0, 1.25)), " prior (dashed), and posterior"
    return figure(
        panel("w", "density", *box, title="Gaussian" + words, yticks=[0, 0.5, 1]),
        panel("w", "", *box, title="Laplace" + words, yticks=[0, 0.5, 1]),
    )


def role(q: float) -> str:
    """The look of the penalty Σ|w_j|^q."""
    return {1.0: "lasso", 2.0: "ridge"}.get(q, "other")


def landscape(ax: Axes, A: np.ndarray, optimum: np.ndarray, w: np.ndarray, q: float) -> None:
    """The error's contours, shaded out as far as w, and the name of the ball."""
    level, rings = (w - optimum) @ A @ (w - optimum), (0.32 * np.arange(1, 7)) ** 2
    shades = [level_curve(A, optimum, ring)[::2] for ring in [*rings[rings < level], level]]
    ax.add_collection(PolyCollection(shades, fc=draw.colour("ols"), alpha=0.11, zorder=0.7), False)
    draw.contours(ax, A, optimum, rings[rings > level], alpha=0.17)
    draw.dot(ax, (-0.05, KEY), role(q), clip_on=False)
    shape = "spikes" if q < 1 else "rounded corners" if q < 2 else "towards a square"
    shape = {1.0: "the lasso’s diamond", 2.0: "ridge’s circle"}.get(q, shape)
    if not ax.viewLim.padded(0.01).contains(w[0], w[1]):
        shape = "the solution is out of view"
    ax.set_title(f"q = {q:.2f}: {shape}", size=15)


def journey(ax: Axes, sizes: Axes, lams: np.ndarray, path: np.ndarray, q: float) -> None:
    """The solution at every λ, in the plane and weight by weight, with a gap where it jumps."""
    jumps = 1 + np.flatnonzero(np.diff(np.sign(path), axis=0).any(axis=1) & (q < 1))
    lams, *weights = np.insert(np.column_stack([lams, path]), jumps, np.nan, axis=0).T
    draw.line(ax, weights[0], weights[1], "ink", **DOTS)
    for weight, dashes in zip(weights, DASHES, strict=True):
        draw.line(sizes, lams, abs(weight), role(q), linestyle=dashes)


def readout(sizes: Axes, lam: float, w: np.ndarray, q: float) -> None:
    """The two weights at this λ. Rounding never passes a small weight off as a zero."""
    draw.sticks(sizes, [lam], -1, 3.9, "guide", zorder=1)
    draw.points(sizes, [lam, lam], abs(w), role(q), markersize=11)
    for name, weight, dashes, y in zip(["w₁", "w₂"], w, DASHES, [4.65, 4.2], strict=True):
        small = "is tiny, not 0" if weight else "= 0 exactly"
        value = f"= {weight:.2f}".replace("-", "−") if abs(weight) >= 0.005 else small
        draw.line(sizes, [0.3, 0.85], [y, y], role(q), linestyle=dashes)
        draw.label(sizes, (0.9, y), f"{name} {value}", size=15, weight=400 if weight else 700)


def strips(ax: Axes, corners: np.ndarray) -> None:
    """The optima that lose a weight: a strip beyond each side of those that lose both."""
    following, outwards = np.roll(corners, -1, axis=0), np.array([[9, 0], [0, -9], [-9, 0], [0, 9]])
    bands = np.stack([corners, following, following + outwards, corners + outwards], axis=1)
    shapes, tints = [*bands, corners], [0.2] * 4 + [0.5]
    ax.add_collection(PolyCollection(shapes, fc=draw.colour("lasso"), alpha=tints, zorder=0), False)
    middles = (corners + following) / 2
    pill = {"boxstyle": "round,pad=0.2", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
    draw.label(ax, (3.7, middles[0, 1]), "w₂ = 0", "lasso", "", bbox=pill)
    draw.label(ax, (middles[3, 0], 2.75), "w₁ = 0", "lasso", "", bbox=pill)


def named_paths(ax: Axes, lams: np.ndarray, w: np.ndarray, names: np.ndarray, look: str) -> None:
    """Each weight against λ, with s3 in bold. The names are pushed apart until they fit."""
    draw.lines(ax, lams, w.T, look, alpha=0.7, linewidth=np.where(names == "s3", 3, 1.3))
    order = np.argsort(w[0])
    for name, height in zip(names[order], pushed_apart(w[0, order], 3.9), strict=True):
        draw.label(ax, (lams[0], height), name, side="left", size=11)


def choices(grid: Axes, curves: Axes, w: np.ndarray, errors: np.ndarray, size: int) -> None:
    """What each method keeps at one size, given weights (method, size, d), and every error."""
    rows, dropped = np.nonzero(w[:, size] == 0)
    draw.points(grid, dropped, rows, "guide")
    for row, pen in enumerate(METHODS.values()):
        kept = np.flatnonzero(w[row, size])
        draw.points(grid, kept, 0 * kept + row, pen["role"], marker="o", markersize=17)
        draw.label(grid, (6.4, row), f"{errors[row, size]:.2f}", side="", size=14)
        draw.line(curves, np.arange(1, 7), errors[row, 1:], **pen)
    draw.sticks(curves, [size], 0, 0.95, "guide", zorder=1)


def belief(ax: Axes, w: np.ndarray, prior: np.ndarray, posterior: np.ndarray, look: str) -> None:
    """Two densities on an even grid, with the posterior's mode and mean."""
    mode, mean = w[posterior.argmax()], np.average(w, weights=posterior)
    shown = np.flatnonzero(abs(w) < 4.605)[::5]
    draw.line(ax, w[shown], prior[shown], "truth")
    draw.band(ax, w[shown], 0, posterior[shown], look)
    draw.line(ax, w[shown], posterior[shown], look)
    draw.sticks(ax, [mean], 0, np.interp(mean, w, posterior), "ink")
    draw.dot(ax, (mode, posterior.max()), look)
    draw.note(ax, f"mode {mode:z.2f}\nmean {mean:z.2f}".replace("-", "−"), size=14)
