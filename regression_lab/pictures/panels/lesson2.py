"""The panels of lesson 2, on features."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Polygon

from regression_lab import pictures as draw
from regression_lab.maths import Fit
from regression_lab.pictures.geometry import CIRCLE
from regression_lab.pictures.layout import Panels, blank, figure, panel, plane, weights

SQUARE = 1.75 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
TICKS = {"xticks": [-1, 0, 1], "yticks": [-1, 0, 1]}
FAINT = {"alpha": 0.35, "markersize": 4.5, "zorder": 1}  # a crowd of test points, behind the rest


def decay() -> Panels:
    counts = (-40, 500)
    return figure(
        panel("time t (minutes)", "counts (simulated)", (-0.2, 5.2), counts, title="Against time"),
        panel("exp(−rt)", "", (-0.04, 1.04), counts, title="Against the feature"),
        panel("rate r", "", (0.075, 13.5), (0, 90), log="x", title="RMS error"),
        widths=[3.5, 3.5, 2.5],
    )


def slow_decay() -> Panels:
    return figure(*[panel("t (minutes)", "fraction left", ylim=(-0.15, 1.25))] * 2, height=3)


def squares() -> Panels:
    return figure(*[panel("x₁", "x₂", aspect="equal") | TICKS] * 3, height=3.4)


def heat_map(ax: Axes, values: np.ndarray, title: str) -> None:
    """A function on the square [−1, 1]², with its values at the corners."""
    grid = values.reshape(round(values.size**0.5), -1).T.round(9)  # or rounding error tints a 0
    ax.imshow(grid, "PuOr_r", vmin=-1.7, vmax=1.7, origin="lower", extent=(-1, 1, -1, 1))
    ax.set_title(title)
    for i, upright in [(0, "lower"), (-1, "upper")]:
        for j, across in [(0, "left"), (-1, "right")]:
            draw.note(ax, f"{grid[i, j]:z.1f}".replace("-", "−"), f"{upright} {across}")


def rings() -> Panels:
    return figure(
        blank(title="Lifted to the height h (x₁² + x₂²)") | {"xlim": (-3, 3), "ylim": (-1.2, 3.1)},
        plane((-1.8, 1.8), (-1.8, 1.8), "x₁", "x₂") | TICKS,
        widths=[6, 4.2],
        height=4.3,
    )


def two_kinds(ax: Axes, places: np.ndarray, kind: np.ndarray, **options: float) -> None:
    """Discs for the kind −1, and triangles for +1."""
    for sign, role, size in [(-1, "train", 7), (1, "other", 9)]:
        x, y = places[kind == sign].T
        draw.points(ax, x, y, role, markersize=size, **options)


def cut(fit: Fit, h: float) -> np.ndarray:
    """Points (x₁, x₂) where w₁x₁ + w₂x₂ + w₃h(x₁² + x₂²) + b = 0: a circle, or a line at h = 0."""
    w, curvature = fit.w[:2], fit.w[2] * h
    if h == 0:
        return np.outer([-1.9, 1.9], [-w[1], w[0]]) / np.hypot(*w) - fit.b * w / (w @ w)
    centre = -w / (2 * curvature)
    return centre + np.sqrt(centre @ centre - fit.b / curvature) * CIRCLE


def bowl(ax: Axes, Phi: np.ndarray, kind: np.ndarray, fit: Fit, h: float, tilt: float) -> None:
    """Lifted points and the plane where the fit is 0, seen from `tilt` degrees above the floor."""
    turn, up = np.radians([25, tilt])
    right, away = np.array([[np.cos(turn), np.sin(turn), 0], [-np.sin(turn), np.cos(turn), 0]])
    page = np.column_stack([right, np.sin(up) * away + [0, 0, np.cos(up)]])

    def lifted(xy: np.ndarray) -> np.ndarray:
        return np.column_stack([xy, h * np.sum(xy**2, axis=1)]) @ page

    def trace(places: np.ndarray, role: str, **options: float) -> None:
        draw.line(ax, places[:, 0], places[:, 1], role, **options)

    trace(SQUARE @ page[:2], "guide", zorder=0.7)
    hoops = [radius * CIRCLE[::3] for radius in (0.4, 0.8, 1.2, 1.6)]
    ribs = [np.outer(np.linspace(-1.6, 1.6, 21), ray) for ray in CIRCLE[:60:10]]
    wires = np.vstack([np.vstack([lifted(wire), [np.nan] * 2]) for wire in hoops + ribs])
    trace(wires, "guide", linewidth=0.7, zorder=0.8)
    if h == 0:  # the plane stands upright
        sheet = np.column_stack([cut(fit, h)[[0, 1, 1, 0]], [0, 0, 1, 1]])
    else:
        sheet = np.column_stack([SQUARE, -(SQUARE @ fit.w[:2] + fit.b) / fit.w[2]])
    tint = to_rgba(draw.colour("ols"), 0.2)
    ax.add_artist(Polygon(sheet @ page, facecolor=tint, edgecolor=draw.colour("ols"), zorder=2))
    trace(lifted(cut(fit, h)), "ols", zorder=2.1)
    behind = fit.predict(Phi) * (fit.w @ np.cross(*page.T)) < 0
    two_kinds(ax, Phi[behind] @ page, kind[behind], zorder=1.5)
    two_kinds(ax, Phi[~behind] @ page, kind[~behind])


def degrees() -> Panels:
    return figure(
        panel("x", "y", (-1.05, 1.05), (-3.1, 3.1), title="The fit, and the dashed truth"),
        panel("degree", "", (-0.4, 11.4), (-0.04, 1.1), xticks=range(12), title="RMS error"),
    )


def cars() -> Panels:
    ticks = {"xticks": range(1, 8), "yticks": [3, 10, 30, 100, 300]}
    return figure(
        panel("horsepower", "miles per gallon", (40, 236), (0, 55), title="Fitted to 30 cars"),
        panel("degree", "", (0.7, 7.3), (1.7, 600), log="y", title="RMS error, in mpg", **ticks),
        widths=[3, 2],
    )


def errors(ax: Axes, degrees: range, table: np.ndarray, degree: int) -> None:
    """The two columns of `table`, training and test error, with one degree picked out."""
    for column, role, name, down in [(1, "test", "test", 0.97), (0, "train", "training", 0.88)]:
        error = table[degrees.index(degree), column]
        draw.line(ax, degrees, table[:, column], role)
        draw.dot(ax, (degree, error), role)
        words = f"{'○' if column else '●'} {name} {error:.{2 if error < 10 else 0}f}"
        draw.note(ax, words, role=role, position=(0.03, down))


def beyond() -> Panels:
    titles = ["A polynomial of degree 6", "Seven bumps"]
    return figure(*(panel("x", "y", (-2.5, 2.5), (-3, 3), title=t) for t in titles), height=3.3)


def plain_bumps(m: float, s: float) -> Panels:
    title = f"Twelve bumps, unweighted. The bold one has m = {m:.1f}, s = {s:.1f}"
    return figure(panel("time (ms)", "feature", (2.4, 57.6), (0, 1.1), title=title), height=2.2)


def bumps() -> Panels:
    return figure(
        panel("time (ms)", "acceleration (g)", (2.4, 57.6), (-220, 130)),
        weights("centre of bump (ms)", (-4, 64), 2e7),
        widths=[5, 3],
    )


def hills(ax: Axes, x: np.ndarray, heights: np.ndarray) -> None:
    """One shaded bump a row, without the tails that are too low to see."""
    outlines = []
    for row in heights[np.abs(heights).max(axis=1) > 0.3]:
        seen = np.flatnonzero(np.abs(row) > 0.3)
        k = np.unique(
            np.linspace(seen[0], seen[-1], min(50, 760 // len(heights))).round().astype(int)
        )
        outlines.append([(x[k[0]], 0), *zip(x[k], row[k], strict=True), (x[k[-1]], 0)])
    # Tall bumps overlap, and would flood the panel unless their shade thinned out.
    shade = 0.16 / np.clip(np.abs(heights).max() / 200, 1, 6)
    face, edge = (to_rgba(draw.colour("ols"), alpha) for alpha in (shade, 0.5))
    ax.add_collection(PolyCollection(outlines, facecolor=face, edgecolor=edge, linewidth=0.8))
