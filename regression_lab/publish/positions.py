"""The positions that a page offers for a control: all of them, or a well-chosen few."""

import itertools
import math
import re
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets as widgets
import numpy as np

from regression_lab.widgets.controls import CHOICES, SLIDERS, SWITCHES, describe

NUMBER = r"\d+(?:\.\d+)?"
KINDS = {
    "slider": (*SLIDERS, widgets.SelectionSlider),
    "menu": widgets.Dropdown,
    "buttons": CHOICES,
    "switch": SWITCHES,
    "points": object,
}


@dataclass(frozen=True)
class Positions:
    """A page knows a position by its index here. Dragged points have only their start."""

    kind: str
    label: str
    settings: list[Any]
    readouts: list[str]
    start: int

    def thinned(self, count: int, prose: str = "") -> "Positions":
        """The ends, the start, values that the prose names, and round values in the widest gaps."""
        if count >= len(self.settings):
            return self
        kept = {0, self.start, len(self.settings) - 1}
        offered = {float(r): k for k, r in enumerate(self.readouts) if re.fullmatch(NUMBER, r)}
        for number in map(float, re.findall(NUMBER, prose)):
            if number in offered and len(kept) < 0.7 * count:
                kept.add(offered[number])
        while len(kept) < count:
            low, high = max(itertools.pairwise(sorted(kept)), key=lambda gap: gap[1] - gap[0])
            margin = max(1, (high - low) // 4)
            middle = sorted(
                range(low + margin, high - margin + 1), key=lambda k: abs(2 * k - low - high)
            )
            kept.add(min(middle, key=lambda k: _digits(self.readouts[k])))
        order = sorted(kept)
        settings, readouts = ([row[k] for k in order] for row in (self.settings, self.readouts))
        return replace(self, settings=settings, readouts=readouts, start=order.index(self.start))


def _digits(readout: str) -> tuple[int, int]:
    """Its significant digits, then its decimal places: the fewer, the rounder."""
    whole, _, decimals = readout.partition("e")[0].partition(".")
    return len((whole + decimals).strip("−0")), len(decimals.rstrip("0"))


def positions(control: Any) -> Positions:
    """Every position of a control, its start among them."""
    kind = next(kind for kind, types in KINDS.items() if isinstance(control, types))
    known = describe(control)
    stops, start = known["stops"], known["start"]
    if isinstance(control, SLIDERS):
        if not stops:  # it is continuous, or nearly
            track = np.linspace(control.min, control.max, 201)
            stops = (control.base**track if hasattr(control, "base") else track).tolist()
        stops = sorted([start, *(stop for stop in stops if not math.isclose(stop, start))])
        readouts = [_readout(stop, control.readout_format) for stop in stops]
    else:
        readouts = list(getattr(control, "_options_labels", ["off", "on"]))
        if start not in stops:  # dragged points, or a choice with nothing chosen
            stops, readouts = [start, *stops], ["", *readouts][: len(stops) + 1]
    return Positions(kind, known["label"], stops, readouts, stops.index(start))


def _readout(number: float, pattern: str) -> str:
    try:
        text = format(number, pattern)
    except ValueError:  # ipywidgets knows a few formats that Python does not
        text = f"{number:g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("-", "−")


def thin(controls: list[Positions], most: int, prose: str = "") -> list[Positions]:
    """At most about that many combinations. The first control that is not dragged stays whole."""
    counts = [len(control.settings) for control in controls]
    others = [k for k, control in enumerate(controls) if control.kind != "points"][1:]
    while math.prod(counts) > most and (long := [k for k in others if counts[k] > 3]):
        # A missing option is a greater loss than a coarser slider.
        counts[max(long, key=lambda k: (controls[k].kind == "slider", counts[k]))] -= 1
    return [control.thinned(count, prose) for control, count in zip(controls, counts, strict=True)]
