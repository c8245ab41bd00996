"""What each control can be set to, and what a setting means to the function.

A *setting* is what the browser holds: a slider's number, the index of an option, or the places
of dragged points on the page. A *value* is what the function receives.
"""

from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

SLIDERS = widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider
CHOICES = widgets.SelectionSlider, widgets.Dropdown, widgets.ToggleButtons, widgets.RadioButtons
SWITCHES = widgets.Checkbox, widgets.ToggleButton
MOST_STOPS = 20_000  # a finer slider works too, but its frames are not fetched ahead


class Draggable:
    """A point (2,) or points (n, 2) to drag within a panel. The function draws them."""

    def __init__(self, ax: Axes, start: ArrayLike, description: str = "") -> None:
        self.ax, self.value, self.description = ax, np.array(start, dtype=float), description
        if self.value.ndim not in (1, 2) or self.value.shape[-1] != 2:
            raise ValueError(
                f"Give one point (x, y), or one point a row, not shape {self.value.shape}. "
                "np.column_stack([x, y]) makes the rows."
            )
        if not np.isfinite(self.value).all():
            raise ValueError("A point to drag holds NaN or infinity. Give finite coordinates.")

    def places(self) -> list[list[float]]:
        """Where the points start, as fractions of the figure's width and height."""
        return self._to_page().transform(self.value.reshape(-1, 2)).tolist()

    def at(self, places: list[list[float]]) -> np.ndarray:
        """The data coordinates of points at these places. Unmoved points keep theirs exactly."""
        moved = np.not_equal(places, self.places()).any(axis=1, keepdims=True)
        points = np.where(moved, self._to_page().inverted().transform(places), self.value)
        return points.reshape(self.value.shape)

    def _to_page(self) -> Any:
        return self.ax.transData + self.ax.get_figure(root=True).transFigure.inverted()  # type: ignore[union-attr]


def check_control(name: str, control: object) -> None:
    kinds = (*SLIDERS, *CHOICES, *SWITCHES, Draggable)
    if not isinstance(control, kinds):
        raise TypeError(
            f"{name} is a {type(control).__name__}, not a control. "
            f"Use one of {', '.join(kind.__name__ for kind in kinds)}."
        )


def stops(control: Any) -> list[Any]:
    """The settings at which a control comes to rest, in order; none for dragged points."""
    if isinstance(control, CHOICES):
        return list(range(len(control.options)))
    if isinstance(control, SWITCHES):
        return [False, True]
    if isinstance(control, Draggable) or not control.step:
        return []
    steps = int((control.max - control.min) / control.step + 1e-9)
    if steps > MOST_STOPS:
        return []
    track = [control.min + control.step * k for k in range(steps + 1)] + [control.max]
    if isinstance(control, widgets.IntSlider):
        return sorted(set(track))
    # Rounding on the scale of a step makes 0.1 + 0.2 be 0.3, and −0.3 + 3 × 0.1 be 0.
    digits = 9 - int(np.log10(control.step))
    track = sorted({round(place, digits) + 0.0 for place in track})
    is_log = isinstance(control, widgets.FloatLogSlider)
    return [control.base**place for place in track] if is_log else track


def value_at(control: Any, setting: Any) -> Any:
    """What the function receives when the control is at this setting."""
    if isinstance(control, Draggable):
        return control.at(setting)
    if isinstance(control, CHOICES):
        return None if setting is None else control._options_values[setting]
    return type(control.value)(setting)  # the browser sends 1.0 as 1


def describe(control: Any) -> dict[str, Any]:
    """All that the browser needs to know of a control."""
    common = {"label": control.description, "stops": stops(control)}
    if isinstance(control, Draggable):
        panel = control.ax.bbox.transformed(control.ax.get_figure(root=True).transFigure.inverted())  # type: ignore[union-attr]
        return common | {"start": control.places(), "bounds": list(panel.extents)}
    trait = "index" if isinstance(control, CHOICES) else "value"
    return common | {"start": getattr(control, trait), "model": control.model_id, "trait": trait}
