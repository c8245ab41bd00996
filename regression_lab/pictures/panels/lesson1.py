"""The panels of lesson 1, on matrix derivatives and least squares."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from regression_lab import pictures as draw
from regression_lab.pictures.layout import Panels, blank, figure, panel, plane

CARS = panel("tonnes above one tonne, x", "litres per 100 km, y", (-0.35, 0.95), (0, 24))
BOWL = plane((0.5, 16), (2.3, 13.9), "slope w₁", "intercept w₂", title="The loss, from above")
BOWL["xticks"] = range(2, 17, 2)
PIVOTS = np.array([[0, 1.8], [0, 0]])


def cars() -> Panels:
    return figure(CARS)


def by_hand() -> Panels:
    return figure(CARS | {"title": "Your line and its residuals"}, BOWL)


def asymmetry() -> Panels:
    contours = plane((-4.6, 4.6), (-4.3, 4.3), title="Contours of wᵀAw")
    return figure(blank(title="A"), contours, blank(), widths=[1.9, 4.6, 2.6], height=4.2)


def projection() -> Panels:
    room = blank(title="One dimension for each sample") | {"xlim": (-3.4, 9.3), "ylim": (-2.7, 4.3)}
    dials = blank(title="Angles with the residual") | {"xlim": (-1.1, 1.7), "ylim": (-0.4, 3.1)}
    fig, axes = figure(room, dials, widths=[6.9, 3.07], height=4.3)
    draw.label(axes[0], (6, 3.9), "▲ prediction Xᵀw", "other")
    draw.label(axes[0], (6, 3.35), "✖ nearest to y", "ols")
    for j, (x, y) in enumerate(PIVOTS):
        draw.arrow(axes[1], (x, y), (x + 1.3, y), "ink")
        draw.label(axes[1], (x + 0.6, y), f"feature {j + 1}", side="below")
    return fig, axes


def descent() -> Panels:
    distance = panel("steps taken", "", (0, 60), (1e-4, 1e3), log="y")
    return figure(BOWL, distance | {"title": "Distance from the closed form"})


def bowl(ax: Axes, A: ArrayLike, lowest: ArrayLike) -> None:
    """The cars' loss seen from above: its contours and its lowest point."""
    draw.contours(ax, A, lowest, 5 * np.arange(1, 10) ** 2)
    draw.dot(ax, lowest, "ols", zorder=2.5)


def uphill(ax: Axes, w: np.ndarray, gradient: np.ndarray) -> None:
    """A point and its gradient. A steeper gradient is longer, but never leaves the panel."""
    length = 2.6 * gradient / (np.linalg.norm(gradient) + 8)
    draw.arrow(ax, w, w + length, "ink", mutation_scale=min(16, 16 * np.linalg.norm(length)))
    draw.dot(ax, w, "other")


def quadratic(ax: Axes, A: np.ndarray, w: np.ndarray) -> None:
    """The contours of wᵀAw, with a bold one through w."""
    draw.contours(ax, (A + A.T) / 2, (0, 0), [1, 4, 9, 16, 25])
    draw.ellipse(ax, (A + A.T) / 2, (0, 0), through=w)
    draw.dot(ax, w, "ink", markersize=9)


def rival(ax: Axes, legend: Axes, w: np.ndarray, vector: np.ndarray, name: str, role: str) -> None:
    """The gradient (role "ink") or a guess at it, at a quarter of its length, and its entries."""
    height, width = (0.85, 2.2) if role == "ink" else (0.35, 5)
    pen = {"linewidth": width, "zorder": 2.31 if role == "ink" else 2.3}
    draw.arrow(ax, w, w + vector / 4, role, **pen)
    draw.arrow(legend, (0.03, height), (0.27, height), role, **pen)
    entries = ", ".join(f"{v:.1f}" for v in vector.round(1) + 0.0).replace("-", "−")
    draw.label(legend, (0, height - 0.05), f"{name}\n({entries})", role, "below right", size=14)


def floor(ax: Axes, X: np.ndarray, y: np.ndarray, foot: np.ndarray) -> np.ndarray:
    """Draw y above the plane of X's two rows. Give the view (2, 3) that puts space on the page."""
    across, up = (v / np.linalg.norm(v) for v in (foot, y - foot))
    view = np.array([across, np.cos(0.45) * up + np.sin(0.45) * np.cross(up, across)])
    features = X @ view.T
    ax.fill(*([[-1, -1], [3, -1], [3, 3], [-1, 3]] @ features).T, color="#F1F2F4", zorder=0)
    for j, side in enumerate(["below", "above"]):
        rails = np.array([[[k, -1], [k, 3]] for k in range(-1, 4)]) @ np.roll(features, j, axis=0)
        draw.lines(ax, rails[..., 0], rails[..., 1], "guide", alpha=0.7)
        draw.arrow(ax, (0, 0), features[j], "ink")
        draw.label(ax, features[j], f"feature {j + 1}", side=side)
    for corners in ([0 * y, foot, y], foot + 0.4 * np.array([-across, up - across, up])):
        east, north = view @ np.transpose(corners)
        draw.line(ax, east, north, "ols", linewidth=1.3)
    draw.dot(ax, view @ foot, "ols", zorder=2.5)
    draw.dot(ax, view @ y, "ink")
    draw.label(ax, (0, 0), "0", side="left")
    draw.label(ax, view @ y, "y", side="above left", size=14)
    return view


def angles(ax: Axes, cosines: np.ndarray) -> None:
    """The residual's angle with each feature, undistorted, and squared off if it is right."""
    for pivot, angle in zip(PIVOTS, np.arccos(cosines), strict=True):
        turn, right = np.linspace(0, angle, 20), np.isclose(angle, np.pi / 2)
        arc = np.column_stack([np.cos(turn), np.sin(turn)])
        role, mark = ("ols", np.array([[1, 0], [1, 1], [0, 1]])) if right else ("ink", arc)
        x, y = (pivot + 0.3 * mark).T
        draw.line(ax, x, y, role, linewidth=1.6)
        draw.arrow(ax, pivot, pivot + 1.1 * arc[-1], "other")
        draw.label(ax, pivot + np.array([0.8, 0.45]), f"{np.degrees(angle):.1f}°", role, size=14)
