"""The panels of lesson 3, on bias, variance and cross-validation."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from regression_lab import pictures as draw
from regression_lab.pictures.layout import Panel, Panels, figure, panel

# The parts of the error, from the bottom of a pile up. Hatching tells bias² from variance.
PARTS: dict[str, dict[str, Any]] = {
    "noise": {"facecolor": draw.colour("noise")},
    "bias²": {"facecolor": draw.colour("bias"), "hatch": "///", "edgecolor": "#FFE3A8"},
    "variance": {"facecolor": draw.colour("variance")},
}


def _curve(title: str = "", reach: float = 1.8, xlabel: str = "", ylabel: str = "") -> Panel:
    ticks: Panel = {"xticks": [-1, 0, 1] if xlabel else [], "yticks": [-int(reach), 0, int(reach)]}
    return panel(xlabel, ylabel, (-1.07, 1.07), (-reach, reach), title=title, **ticks)


def _errors(xlabel: str, xlim: Any, top: float, ticks: Any, log: str = "") -> Panel:
    return panel(xlabel, "", xlim, (-0.03, top), log, xticks=ticks, xticklabels=ticks)


def _keyed(panels: Panels, k: int, corner: str = "upper center") -> Panels:
    ax = panels[1][k]
    swatches = [Patch(label=name, linewidth=0, **paint) for name, paint in PARTS.items()]
    draw.key(ax, corner, handles=swatches[::-1])
    return panels


def curves(*titles: str, reach: float = 1.8) -> Panels:
    return figure(*(_curve(title, reach, "x", "y") for title in titles), height=3.2)


def one_question() -> Panels:
    across = panel("prediction at x = 0.7", "", (-0.9, 2.5), (0, 260), yticks=[])
    return figure(across | {"title": "The line"}, across | {"title": "Degree 9"}, height=3)


def refits() -> Panels:
    errors = _errors("degree", (-0.6, 9.6), 1.27, range(10)) | {"ylabel": "squared error"}
    return _keyed(figure(_curve("15 refits, and the average of 1000", 3.6, "x", "y"), errors), 1)


def learners() -> Panels:
    line = _errors("", (-0.6, 2.6), 0.65, []) | {"ylabel": "squared error"}
    near = _errors("neighbours k", (0.93, 33), 0.65, [1, 2, 5, 10, 30], "x")
    tree = _errors("depth", (-0.3, 8.3), 0.65, range(9))
    fits = _curve("A line", ylabel="y"), _curve("Nearest neighbours"), _curve("A regression tree")
    return _keyed(figure(*fits, line, near, tree, rows=2, height=4.4), 3, "upper right")


def learning() -> Panels:
    errors = _errors("training points n", (9.3, 325), 0.76, [10, 20, 50, 100, 300], "x")
    fits = _curve("The line", 2.6, ylabel="y"), _curve("Degree 9", 2.6)
    grid = figure(*fits, errors | {"ylabel": "squared error"}, errors, rows=2, height=4.4)
    fig, axes = _keyed(grid, 3)
    return fig, [axes[::2], axes[1::2]]


def folds(x: ArrayLike, y: ArrayLike) -> Panels:
    """Five small panels for the folds, one for all the rows, and a large one for the errors."""
    titles = [*(f"Fold {k}" for k in range(1, 6)), "All 30 points"]
    small: list[Panel] = [_curve(title) | {"yticks": []} for title in titles]
    ticks = [0.1, 0.3, 1, 3, 10]
    large = panel("degree", "", (-0.5, 9.5), (0.035, 15), "y", xticks=range(10), yticks=ticks)
    fig, axes = figure(*small[:3], large, *small[3:], large, rows=2, widths=[1, 1, 1, 2.2])
    axes.pop().remove()
    errors = axes.pop(3)
    errors.set_subplotspec(errors.get_gridspec()[:, 3])
    for ax in axes:
        draw.points(ax, x, y, markersize=5, zorder=1.8)
    return fig, (axes, errors)


def leak() -> Panels:
    fig, ax = figure(panel("features chosen", "CV error", (-0.2, 10.2), (0, 2.5)), height=3)
    draw.line(ax, [0, 10], [1, 1], "noise")
    draw.label(ax, (10, 1), "the noise", "noise", "above left")
    return fig, ax


def histogram(ax: Axes, guesses: np.ndarray, truth: float) -> None:
    """Many predictions of one number, with their average and the truth."""
    counts, edges = np.histogram(guesses, np.arange(-1, 2.6, 0.06))
    draw.bars(ax, edges[1:] - 0.03, counts, "ols", width=0.052, alpha=0.55)
    marks = sorted([(guesses.mean(), "average", "ols"), (truth, "truth", "truth")])
    for (at, name, role), side in zip(marks, ["left", "right"], strict=True):
        draw.line(ax, [at, at], [0, 260], role)
        draw.label(ax, (at, 240), name, role, side)


def spread(ax: Axes, x: np.ndarray, fits: np.ndarray, truth: Any, role: str, few: int = 8) -> None:
    """A few of the refits, the average of them all, and its gap from the truth."""
    average = fits.mean(axis=0)
    draw.band(ax, x[::2], average[::2], truth[::2], "bias", alpha=0.3)
    # As one broken line, which matplotlib simplifies, the refits make a much smaller frame.
    broken = np.c_[fits[:few], np.full(few, np.nan)].ravel()
    draw.line(ax, np.tile([*x, np.nan], few), broken, role, linewidth=1, alpha=0.5)
    draw.line(ax, x, average, role)


def pile(ax: Axes, x: Any, parts: ArrayLike, bars: bool = False) -> None:
    """Rows of (noise, bias², variance), one for each x, piled up as bands or as bars."""
    tops = np.cumsum(parts, axis=1).T
    for top, part, paint in zip(tops, np.transpose(parts), PARTS.values(), strict=True):
        if bars:
            draw.bars(ax, x, part, "ink", bottom=top - part, **paint)
        else:
            ax.fill_between(x, top - part, top, linewidth=0, **paint)


def readout(ax: Axes, x: float, parts: np.ndarray) -> None:
    """Point at one place on a pile, and give its bias² and variance."""
    draw.cursor(ax, x)
    draw.dot(ax, (x, parts.sum()), "test")
    ax.set_title(f"bias² {parts[1]:.3f}   variance {parts[2]:.3f}", size=12)


def scores(ax: Axes, cv: np.ndarray, se: np.ndarray, degree: int) -> None:
    """Cross-validated errors by degree, with their standard errors."""
    draw.cursor(ax, degree, linewidth=18, alpha=0.1)
    draw.sticks(ax, range(len(cv)), cv - se, cv + se, "cv")
    draw.line(ax, range(len(cv)), cv, "cv", marker="s", linewidth=1.6)
    draw.note(ax, f"CV error: lowest at degree {cv.argmin()}", role="cv", bbox=None)
    ax.set_title(f"CV error: {cv[degree]:.2f} ± {se[degree]:.2f}")
