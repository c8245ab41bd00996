"""Words on a panel.

Prefer Unicode (λ, w₁, ‖w‖²) to $…$ in words that move: math text is slow to lay out.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from regression_lab.pictures.style import Options, text_colour

GROUND = {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 2}


def label(
    ax: Axes, at: ArrayLike, text: str, role: str = "ink", side: str = "right", **options: Any
) -> None:
    """Words beside the point `at`. `side` is "left", "right", "above", "below", or two of them."""
    dx, dy = ("right" in side) - ("left" in side), ("above" in side) - ("below" in side)
    beside = offset_copy(ax.transData, ax.get_figure(root=True), 7 * dx, 6 * dy, "points")
    align: Options = {"ha": ["center", "left", "right"][dx], "va": ["center", "bottom", "top"][dy]}
    pen: Options = {"color": text_colour(role), "size": 12, "transform": beside, "clip_on": True}
    x, y = np.asarray(at)
    ax.text(x, y, text, **align | pen | options)


def note(
    ax: Axes, text: str, corner: str = "upper left", role: str = "ink", **options: Any
) -> None:
    """A readout in a corner of the panel, or at its "upper center" or "lower center"."""
    upright, across = corner.split()
    x = {"left": 0.03, "center": 0.5, "right": 0.97}[across]
    y, va = {"upper": (0.97, "top"), "lower": (0.03, "bottom")}[upright]
    pen: Options = {
        "color": text_colour(role),
        "size": 12,
        "bbox": GROUND,
        "linespacing": 1.35,
    } | options
    ax.text(x, y, text, ha=across, va=va, transform=ax.transAxes, **pen)


def key(ax: Axes, corner: str = "upper left", **options: Any) -> None:
    """A legend of the labelled marks, for when there is no room to label them directly."""
    ground: Options = {"frameon": True, "framealpha": 0.85, "edgecolor": "none", "borderpad": 0.2}
    ax.legend(loc=corner, **ground | {"handlelength": 1.8, "labelspacing": 0.3} | options)  # type: ignore[call-overload]


def pushed_apart(heights: np.ndarray, gap: float) -> np.ndarray:
    """Rising heights for labels, moved up and down alike until neighbours are `gap` apart."""
    room = gap * np.arange(len(heights))
    free = heights - room
    return (np.maximum.accumulate(free) + np.minimum.accumulate(free[::-1])[::-1]) / 2 + room
