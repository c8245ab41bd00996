"""The still part of a figure: notice what a function does to it, and put it back."""

from collections.abc import Iterable, Iterator
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, FigureBase
from matplotlib.legend import Legend
from matplotlib.text import Text

ADVICE = (
    "A live function may add marks and set titles. Set limits, scales, ticks and labels once, "
    "before @rl.live, and draw whatever moves afresh inside the function."
)


class StillPartChanged(RuntimeError):
    """A live function changed something that is drawn only once."""

    def __init__(self, what: str) -> None:
        super().__init__(f"The function changed {what}. {ADVICE}")


def drawing_order(artist: Artist) -> Iterator[Artist]:
    """The visible parts of a figure, in the order in which matplotlib paints them."""
    if not artist.get_visible():
        return
    if not isinstance(artist, FigureBase | Axes) or getattr(artist, "name", "") == "3d":
        if not isinstance(artist, Text) or artist.get_text() or type(artist) is not Text:
            yield artist
        return
    patch = artist.patch  # type: ignore[union-attr]
    skipped: list[Artist] = [patch]
    if isinstance(artist, Axes) and not artist.axison:
        skipped += [artist.xaxis, artist.yaxis]
    if isinstance(artist, Axes) and not (artist.axison and artist.get_frame_on()):
        skipped += artist.spines.values()
    elif patch.get_visible():
        yield patch
    for child in sorted(artist.get_children(), key=Artist.get_zorder):
        if child not in skipped:
            yield from drawing_order(child)


class Memory:
    """The attributes of some objects, to be put back later."""

    def __init__(self, things: Iterable[object]) -> None:
        self.saved = [(thing, dict(vars(thing))) for thing in things]
        values = [value for _, state in self.saved for value in state.values()]
        self.lists = [(value, value.copy()) for value in values if type(value) is list]

    def restore(self) -> None:
        for thing, state in self.saved:
            vars(thing).clear()
            vars(thing).update(state)
        for original, items in self.lists:
            original[:] = items


class Still:
    """A figure as it is now."""

    def __init__(self, fig: Figure) -> None:
        self.fig = fig
        everything = fig.findobj()
        self.artists = set(everything)
        self.axes = [a for a in everything if isinstance(a, Axes)]
        figures = [a for a in everything if isinstance(a, FigureBase)]
        # matplotlib has no public names for side titles, the figure's title or colour cycles.
        self.titles: list[Text] = _attributes(self.axes, "title", "_left_title", "_right_title")
        self.titles += _attributes(figures, "_suptitle")
        cycles = _attributes(self.axes, "_get_lines", "_get_patches_for_fill")
        cycles += _attributes(cycles, "_prop_cycle")
        self.marks = list(self.artists - {*figures, *self.axes, *self.titles})
        self.order = [a for a in drawing_order(fig) if a not in self.titles]
        self.views = [_view(ax) for ax in self.axes]
        self.size = fig.get_figwidth(), fig.get_figheight()
        self.settle()
        self.holders = Memory([*figures, *self.axes, *self.titles, *cycles])
        self.details = Memory([*self.marks, *_attributes(self.marks, "major", "minor")])

    def settle(self) -> None:
        """Lower the flag that matplotlib raises on every artist that is changed."""
        for artist in self.artists:
            artist.stale = False

    def check_nothing_removed(self, order: list[Artist]) -> None:
        present = set(order)
        for artist in self.order:
            if artist not in present and not isinstance(artist, Legend):
                raise StillPartChanged(f"the figure by hiding or removing a still {_name(artist)}")

    def check(self, order: list[Artist]) -> None:
        """Raise unless the figure differs only by added marks and new titles."""
        if tuple(self.fig.get_size_inches()) != self.size:
            raise StillPartChanged("the figure's size")
        for ax, before in zip(self.axes, self.views, strict=True):
            for key, value in _view(ax).items():
                if value != before[key]:
                    raise StillPartChanged(f"a panel's {key}")
        self.check_nothing_removed(order)
        if changed := [_name(artist) for artist in self.marks if artist.stale]:
            raise StillPartChanged(f"a still part ({', '.join(sorted(set(changed)))})")

    def restore(self) -> None:
        """Undo whatever has been done to the figure."""
        if tuple(self.fig.get_size_inches()) != self.size:
            self.fig.set_size_inches(self.size)
        for ax, view in zip(self.axes, self.views, strict=True):
            if _view(ax) != view:
                ax.set(**view)
                ax.apply_aspect()
        if any(artist.stale for artist in self.marks):
            self.details.restore()
        self.holders.restore()


def _attributes(things: Iterable[object], *names: str) -> list[Any]:
    found = (getattr(thing, name, None) for thing in things for name in names)
    return [value for value in found if value is not None]


def _view(ax: Axes) -> dict[str, Any]:
    """What decides where a panel's data land on the page, as arguments of `ax.set`."""
    return {
        "xscale": ax.get_xscale(),
        "yscale": ax.get_yscale(),
        "xlim": ax.get_xlim(),
        "ylim": ax.get_ylim(),
        "aspect": ax.get_aspect(),
        "position": ax.get_position(original=True).bounds,
    }


def _name(artist: Artist) -> str:
    return "axis" if isinstance(artist, Axis) else type(artist).__name__
