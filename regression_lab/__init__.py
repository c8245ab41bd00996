"""Linear regression that you can read, and figures that you can move.

The maths needs numpy alone. Everything else is imported when it is first used.
"""

from importlib import import_module
from typing import Any

from regression_lab import data as data
from regression_lab.maths import *  # noqa: F403

_HOMES = {
    "live": "widgets.figure",
    "Draggable": "widgets.controls",
    "check": "homework",
    "explore": "explorer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
