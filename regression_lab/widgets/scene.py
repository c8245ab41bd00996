"""A figure and the function that draws on it, turned into frames."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from typing import Any, TypedDict

import matplotlib as mpl
import matplotlib.pyplot as plt
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from regression_lab.widgets import render
from regression_lab.widgets.frozen import Frozen
from regression_lab.widgets.still import Still, StillPartChanged, drawing_order

POSTER_DPI = 150


class Frame(TypedDict):
    """One picture. Each layer, from the bottom up, is SVG or an index into `Scene.stills`."""

    layers: list[str | int]
    words: str


class Scene:
    """Lays a figure out once, at the starting values, and then draws only what moves."""

    def __init__(self, fig: Figure, function: Callable[..., object], start: dict[str, Any]) -> None:
        plt.close(fig)  # or the notebook would show it a second time, and keep it
        FigureCanvasAgg(fig)
        self.fig, self.function = fig, Frozen(function)
        self.settings = dict(dict.items(mpl.rcParams)) | render.SETTINGS
        del self.settings["backend"]
        self.stills: list[str] = []
        self._still_numbers: dict[tuple[Artist, ...], int] = {}
        self.poster = self._rehearse(start)
        self.still = Still(fig)

    def frame(self, **values: Any) -> Frame:
        """The picture at these values, as layers for the browser."""
        with self.drawn(**values) as order:
            moving = {a for a in order if self._moves(a)}
            vectors = render.Vectors(self.fig)
            layers: list[str | int] = [
                vectors.fragment(run) if moves else self._still_number(tuple(run))
                for moves, run in itertools.groupby(order, moving.__contains__)
            ]
            return {"layers": [vectors.definitions(), *layers], "words": "; ".join(vectors.words)}

    def picture(self, dpi: float = 100, /, **values: Any) -> Image.Image:
        """The picture at these values, as matplotlib draws the whole figure."""
        with self.drawn(**values):
            return self._whole(dpi)

    @contextlib.contextmanager
    def drawn(self, **values: Any) -> Iterator[list[Artist]]:
        """Hold the function's marks on the figure; give every part, in drawing order."""
        self.still.restore()  # a later cell may have drawn on it
        heights = [title.get_position()[1] for title in self.still.titles]
        now = dict(dict.items(mpl.rcParams))
        changed = {key: value for key, value in self.settings.items() if now[key] is not value}
        try:
            with mpl.rc_context(changed):  # type: ignore[arg-type]
                self._call(values)
                order = list(drawing_order(self.fig))
                self.still.check(order)
                for title, height in zip(self.still.titles, heights, strict=True):
                    if title.get_position()[1] == 1 != height:  # set_title forgot the layout
                        title.set_y(height)
                try:
                    yield order
                finally:
                    self.still.settle()
        finally:
            self.still.restore()

    def _call(self, values: dict[str, Any]) -> None:
        before = set(plt.get_fignums())
        try:
            self.function(**values)
        finally:
            for number in (opened := set(plt.get_fignums()) - before):
                plt.close(number)
        if opened:
            raise RuntimeError(
                "The function drew on a new figure. Draw on the live figure's own axes: "
                "ax.plot(…), not plt.plot(…) or plt.subplots()."
            )

    def _rehearse(self, start: dict[str, Any]) -> str:
        """Fit the limits and the layout to the starting picture and freeze them. Gives its PNG."""
        before = Still(self.fig)
        self._call(start)
        before.check_nothing_removed(list(drawing_order(self.fig)))
        if len(self.fig.axes) > len(set(self.fig.axes) & set(before.axes)):
            raise StillPartChanged("the layout, by adding a panel or a colour bar")
        poster = render.png(self._whole(POSTER_DPI))
        aspects = [ax.get_aspect() for ax in before.axes]
        places = [title.get_position() for title in before.titles]
        before.holders.restore()
        self.fig.set_layout_engine("none")
        FigureCanvasAgg(self.fig)  # the old canvas holds the layout's pixels
        self.fig.set_dpi(render.POINTS)
        for ax, aspect in zip(before.axes, aspects, strict=True):
            ax.set(aspect=aspect, autoscale_on=False)
        for title, place in zip(before.titles, places, strict=True):
            title.set_position(place)
        return poster

    def _whole(self, dpi: float) -> Image.Image:
        image = render.pixels(self.fig, [self.fig], dpi)
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")

    def _moves(self, artist: Artist) -> bool:
        # Of the figure's own parts, only titles and 3D panels (drawn whole) can be stale here.
        return artist not in self.still.artists or artist.stale

    def _still_number(self, run: tuple[Artist, ...]) -> int:
        if run not in self._still_numbers:
            self.stills.append(render.still_layer(self.fig, run))
            self._still_numbers[run] = len(self.stills) - 1
        return self._still_numbers[run]
