"""How the course looks. A role keeps its colour, dashes and marker in every lesson."""

from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.rcsetup import cycler

INK = "#222831"
Options = dict[str, Any]  # keyword arguments for matplotlib


class Look(NamedTuple):
    colour: str
    dashes: Any = "-"
    marker: str = "o"
    width: float = 2.6
    hollow: bool = False


# The colours are Okabe and Ito's and Paul Tol's, which colour-blind readers can tell apart.
ROLES = {
    "ols": Look("#D55E00", marker="X"),
    "ridge": Look("#0072B2"),
    "lasso": Look("#009E73", marker="D"),
    "other": Look("#CC79A7", marker="^"),  # any other model
    "truth": Look("#7A7F87", (0, (4, 2.5)), "*", 2),
    "train": Look(INK, width=2),
    "test": Look("#AA3377", hollow=True),
    "cv": Look("#332288", (0, (5, 1.5)), "s"),
    "bias": Look("#E69F00", (0, (5, 1.5, 1, 1.5))),
    "variance": Look("#56B4E9", (0, (1.2, 1))),
    "noise": Look("#B4B9C1", width=2),
    "ink": Look(INK, width=1.6),
    "guide": Look("#B4B9C1", width=1.2),
}

STYLE: Any = {
    "font.size": 13,
    "text.color": INK,
    "figure.facecolor": "white",
    "axes.titlesize": 13,
    "axes.titlelocation": "left",
    "axes.titlepad": 9,
    "axes.labelcolor": INK,
    "axes.edgecolor": "#7A7F87",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=[look.colour for look in ROLES.values()][:10]),
    "xtick.color": "#555B64",
    "ytick.color": "#555B64",
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
    "xtick.minor.size": 0,
    "ytick.minor.size": 0,
    "lines.linewidth": 2,
    "legend.fontsize": 12,
    "legend.frameon": False,
}


def use_style() -> None:
    """Give this notebook's figures the course's look, sharp on dense screens."""
    from IPython.core.getipython import get_ipython
    from matplotlib_inline.backend_inline import set_matplotlib_formats

    mpl.rcParams.update(STYLE)
    if get_ipython():
        set_matplotlib_formats("retina")


def look(role: str) -> Look:
    if role not in ROLES:
        raise ValueError(f"There is no role called {role!r}. Choose from {', '.join(ROLES)}.")
    return ROLES[role]


def colour(role: str) -> str:
    """The colour of a role, for marks drawn with matplotlib itself."""
    return look(role).colour


def text_colour(role: str) -> Any:
    """The role's colour, darkened until words in it can be read on white."""
    rgb = np.array(to_rgb(colour(role)))
    return tuple(rgb * min(1, 0.42 / (rgb @ [0.3, 0.59, 0.11])))
