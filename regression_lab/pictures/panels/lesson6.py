"""The panels of lesson 6, on Anscombe's quartet."""

from collections.abc import Iterable

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from regression_lab import pictures as draw
from regression_lab.pictures.layout import Panel, Panels, blank, figure, panel
from regression_lab.pictures.style import Options

NAMES = ["I", "II", "III", "IV"]
ROWS = ["mean x", "mean y", "variance x", "variance y", "correlation", "slope", "intercept", "R²"]
ACROSS = {"xlim": (1, 21), "xticks": [4, 9, 14, 19]}
TABLE = blank(aspect="auto") | {"xlim": (-0.1, 1.03)}


def scatter(title: str, ylabel: str = "y") -> Panel:
    return panel("x", ylabel, ylim=(1.5, 15), yticks=[4, 8, 12], title=title) | ACROSS


def quartet(titles: Iterable[str] = NAMES) -> Panels:
    return figure(*(scatter(t, "" if k else "y") for k, t in enumerate(titles)), height=3.3)


def residuals() -> Panels:
    one = panel("x", "", ylim=(-3.6, 3.6), cross=True) | ACROSS
    each = [one | {"title": name, "ylabel": "residual" * (name == "I")} for name in NAMES]
    return figure(*each, height=3)


def influence() -> Panels:
    above = [panel("", "leverage" * (k == "I"), ylim=(0, 1.1), title=k) | ACROSS for k in NAMES]
    below = [panel("x", "Cook's D" * (k == "I"), ylim=(0, 1.6)) | ACROSS for k in NAMES]
    fig, axes = figure(*above, *below, rows=2, height=4.1)
    return fig, (axes[:4], axes[4:])


def morph() -> Panels:
    trace = panel("set", "", (0.9, 4.1), (0.6, 1), title="Correlation on the way")
    trace |= {"xticks": [1, 2, 3, 4], "xticklabels": NAMES, "yticks": [0.6, 0.8, 1]}
    return figure(scatter("Eleven points, and their line"), trace, TABLE, widths=[4, 2.9, 3])


def dragging() -> Panels:
    mosaic = {"width_ratios": [4.2, 2.6, 3], "figsize": (10, 4.1), "layout": "constrained"}
    fig, axes = plt.subplot_mosaic("ahs;ads", **mosaic)  # type: ignore[call-overload]
    axes["a"].set(**scatter("Your points, with their residuals"))
    axes["h"].set(title="Leverage", ylim=(0, 1.1), **ACROSS)
    axes["d"].set(title="Cook's distance", xlabel="x", ylim=(0, 1.6), **ACROSS)
    axes["s"].set(**TABLE)
    return fig, [axes[key] for key in "ahds"]


def disguise() -> Panels:
    shape = blank() | {"xlim": (-1.25, 1.25), "ylim": (-1.25, 1.25)}
    return figure(shape, scatter("After one affine map"), TABLE, widths=[2.5, 4.4, 3])


def cars() -> Panels:
    mpg = panel("predicted miles per gallon", "residual", (5, 35), (-20, 20), cross=True)
    gallons = panel("predicted gallons per 100 miles", "", (2, 9.5), (-4.5, 4.5), cross=True)
    return figure(mpg, gallons, height=3.3)


def table(ax: Axes, values: np.ndarray, fixed: np.ndarray | None = None) -> None:
    """Set I's statistics with their names. Given those as `fixed`, the column of present values."""
    x = 0.72 if fixed is None else 1
    heights = np.linspace(0.86, 0.02, len(ROWS))
    if fixed is None:
        for across, text in [(x, "set I"), (1, "now")]:
            ax.text(across, 0.98, text, ha="right", size=12, weight="bold")
    for k, height in enumerate(heights):
        if fixed is None:
            ax.text(0, height, ROWS[k], size=12)
        moved = fixed is not None and f"{values[k]:.2f}" != f"{fixed[k]:.2f}"
        pen: Options = {"color": draw.colour("test"), "weight": "bold"} if moved else {}
        text = f"{values[k]:z.2f}".replace("-", "−")
        ax.text(x, height, text, ha="right", size=12, **pen)


def stems(ax: Axes, x: np.ndarray, heights: np.ndarray) -> None:
    """A stem for each point. Where a height is off the scale or undefined, words say so."""
    top = 0.95 * ax.get_ylim()[1]
    draw.sticks(ax, x, 0, np.minimum(heights, top), "ink")
    draw.points(ax, x, np.where(heights <= top, heights, np.nan), clip_on=False)
    if (heights > top).any():
        beyond = np.where(heights > top, top, np.nan)
        draw.points(ax, x, beyond, marker="^", markersize=10, clip_on=False)
        ax.set_title(f"↑ {np.nanmax(heights):.2g}", loc="right")
    if np.isnan(heights).any():
        draw.sticks(ax, x[np.isnan(heights)], 0, top, "test", linestyle=":", linewidth=2)
        draw.note(ax, "undefined", "upper right", "test")


def shapes() -> dict[str, np.ndarray]:
    """Outlines of 70 points each, (70, 2)."""
    t = np.arange(70) / 70
    turn = np.exp(2j * np.pi * t)
    corners = 1j * np.exp(2j * np.pi * np.arange(11) / 10) * np.resize([1.1, 0.45], 11)
    eyes = np.add.outer([-0.36 + 0.3j, 0.36 + 0.3j], 0.09 * turn[::14]).ravel()
    mouth = 0.58 * np.exp(-1j * np.linspace(0.45, np.pi - 0.45, 14))
    outlines = {
        "star": np.interp(10 * t, range(11), corners),
        "face": np.r_[np.exp(2j * np.pi * np.arange(46) / 46), eyes, mouth],
        "spiral": 1.1 * t**0.5 * np.exp(5j * np.pi * t**0.5),
        "ring": turn,
    }
    return {name: np.column_stack([z.real, z.imag]) for name, z in outlines.items()}
