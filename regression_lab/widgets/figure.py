"""`live`: a matplotlib figure that follows its controls."""

import asyncio
import contextlib
import inspect
import threading
import time
from collections import deque
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from regression_lab.widgets import cells
from regression_lab.widgets.controls import Draggable, check_control, describe, value_at
from regression_lab.widgets.saving import MARK
from regression_lab.widgets.scene import Scene

BATCH_SECONDS = 0.03  # the kernel is free for the next cell after about this long
SLOW_SECONDS = 0.1  # frames that take longer are drawn only when they are needed
TRACK = ["min", "max", "step", "options"]  # the traits that decide a control's stops


def live(fig: Figure, /, **controls: Any) -> Callable[[Callable[..., object]], "LiveFigure"]:
    """Show `fig` with its controls. Whatever the decorated function adds to it, moves.

    The function receives each control's value by name. Its docstring describes the figure to
    readers who cannot see it.

        fig, ax = plt.subplots()
        ax.scatter(x, y)

        @rl.live(fig, slope=FloatSlider(1, min=-3, max=3))
        def redraw(slope):
            ax.plot(x, slope * x)
    """
    if not isinstance(fig, Figure):
        raise TypeError(
            f"live needs the figure first, not a {type(fig).__name__}: "
            "fig, ax = plt.subplots(), then @rl.live(fig, …)."
        )
    for name, control in controls.items():
        check_control(name, control)
        control.description = control.description or name

    def show(function: Callable[..., object]) -> LiveFigure:
        __tracebackhide__ = True
        try:
            figure = LiveFigure(fig, function, controls)
        except Exception as error:  # lead straight to the learner's line, past our own calls
            trace = error.__traceback__
            while trace and trace.tb_frame.f_globals.get("__package__") == __package__:
                trace = trace.tb_next
            error.__traceback__ = trace
            raise
        cells.adopt(figure, function)
        if get_ipython():
            data, metadata = figure.bundle()
            display(data, metadata=metadata, raw=True)
        return figure

    return show


class Screen(anywidget.AnyWidget):
    """The browser's end: it keeps frames, shows them, and asks for more."""

    _esm = Path(__file__).with_name("live.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("live.css").read_text(encoding="utf-8")
    plan = traitlets.Dict().tag(sync=True)


class LiveFigure:
    """The kernel's end: it draws the frames that the browser asks for."""

    def __init__(
        self, fig: Figure, function: Callable[..., object], controls: dict[str, Any]
    ) -> None:
        self.controls = controls
        self.description = " ".join((inspect.getdoc(function) or "").split()) or (
            f"A figure that changes with {', '.join(c.description for c in controls.values())}."
        )
        self.start = {name: control.value for name, control in controls.items()}
        self.scene = Scene(fig, function, self.start)
        self._costs: deque[float] = deque(maxlen=3)
        self._loop = None
        with contextlib.suppress(RuntimeError):  # outside a kernel there is none
            self._loop = asyncio.get_running_loop()

        self.screen = Screen(plan=self.plan())
        self.screen.on_msg(self._receive)
        shown = [control for control in controls.values() if not isinstance(control, Draggable)]
        for control in shown:
            control.observe(self._replan, TRACK)
        self.row = widgets.HBox(shown).add_class("rl-controls")
        self.box = widgets.VBox([self.row, self.screen]).add_class("rl-live")

    def plan(self) -> dict[str, Any]:
        """What the browser needs before it asks for anything, with the first frame."""
        controls = [describe(control) for control in self.controls.values()]
        start = [control["start"] for control in controls]
        return {
            "size": list(self.scene.fig.bbox.size),
            "description": self.description,
            "controls": controls,
            "frame": self.scene.frame(**self.values(start)),
            "stills": list(self.scene.stills),
        }

    def values(self, settings: list[Any]) -> dict[str, Any]:
        """The function's arguments at one setting of each control."""
        pairs = zip(self.controls.items(), settings, strict=True)
        return {name: value_at(control, setting) for (name, control), setting in pairs}

    def frame(self, settings: list[Any]) -> dict[str, Any]:
        """The frame at these settings, or the message of whatever went wrong there."""
        try:
            return dict(self.scene.frame(**self.values(settings)))
        except (Exception, KeyboardInterrupt) as error:
            return {"error": f"{type(error).__name__}: {error}"}

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """As many of the wanted frames as fit in one batch, and any stills the browser lacks."""
        frames, spent = [], 0.0
        for settings in request["wanted"]:
            began = time.perf_counter()
            frames.append(self.frame(settings))
            self._costs.append(time.perf_counter() - began)
            spent += self._costs[-1]
            if spent + self._costs[-1] / 2 > BATCH_SECONDS:
                break
        return {
            "id": request["id"],
            "frames": frames,
            "stills": self.scene.stills[request["stills"] :],
            "slow": min(self._costs) > SLOW_SECONDS,
        }

    def bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The cell's output and its metadata: the widget, and a PNG for where it cannot run."""
        data = self.box._repr_mimebundle_() | {
            "image/png": self.scene.poster,
            "text/plain": f"<Live figure: {self.description}>",
        }
        width = round(100 * self.scene.fig.get_figwidth())
        return data, {MARK: True, "image/png": {"width": width, "alt": self.description}}

    def close(self, spared: Container[int] = ()) -> None:
        """Free the widgets, except controls whose `id` is spared, and the remembered data."""
        for control in self.row.children:
            control.unobserve(self._replan, TRACK)
        for widget in (*self.row.children, self.screen, self.row, self.box):
            if id(widget) not in spared:
                parts: Any = widget, widget.layout, getattr(widget, "style", widget)
                for part in parts:
                    part.close()
        self.scene.function.release()

    def _receive(self, _screen: Screen, request: dict[str, Any], _buffers: object) -> None:
        def reply() -> None:
            self.screen.send(self.answer(request))

        if self._loop is None or threading.current_thread() is threading.main_thread():
            reply()
        else:
            # Some front ends deliver messages on a second thread, beside a running cell.
            # matplotlib is not thread-safe, so wait for the cells' own thread to be free.
            self._loop.call_soon_threadsafe(reply)

    def _replan(self, _change: object) -> None:
        self.screen.plan = self.plan()
