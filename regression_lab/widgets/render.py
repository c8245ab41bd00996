"""Draw artists for the browser: moving ones as SVG, still ones as PNG."""

import base64
import io
import re
from collections.abc import Iterable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from PIL import Image

POINTS = 72  # to the inch: the unit of matplotlib's SVG
DENSE = 200  # dots to the inch, which the page shows in 100 pixels
SETTINGS = {"svg.fonttype": "path", "svg.image_inline": True, "svg.hashsalt": "live"}


class Vectors(RendererSVG):
    """matplotlib's SVG renderer, giving bare fragments with no document round them."""

    def __init__(self, fig: Figure) -> None:
        self.buffer = io.StringIO()
        self.words: list[str] = []
        super().__init__(*fig.bbox.size, self.buffer, image_dpi=DENSE, metadata=_NO_METADATA)
        self._take()  # the header, whose style rule would apply to the whole page

    def fragment(self, artists: Iterable[Artist]) -> str:
        for artist in artists:
            artist.draw(self)
        return self._take()

    def definitions(self) -> str:
        """The clipping paths and hatches that the fragments refer to."""
        self.finalize()
        return self._take().removesuffix("</svg>")

    def _take(self) -> str:
        text = self.buffer.getvalue()
        self.buffer.seek(0)
        self.buffer.truncate()
        return re.sub(r"\n *", "", text)

    def open_group(self, s: str, gid: str | None = None) -> None:
        """Groups only add names, which no one reads."""

    def close_group(self, s: str) -> None:
        """See `open_group`."""

    def draw_text(self, gc: Any, x: float, y: float, s: str, *rest: Any, **options: Any) -> None:
        self.words.append(s)
        super().draw_text(gc, x, y, s, *rest, **options)

    def _convert_path(self, *arguments: Any, **options: Any) -> str:
        # A hundredth of a point is finer than any screen, and a third fewer bytes.
        path = super()._convert_path(*arguments, **options)
        return re.sub(r"(?<=\.\d\d)\d+", "", path)


_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def pixels(fig: Figure, artists: Iterable[Artist], dpi: float) -> Image.Image:
    """The artists alone, on a clear ground the size of the figure."""
    fig.set_dpi(dpi)
    try:
        renderer = RendererAgg(round(fig.bbox.width), round(fig.bbox.height), dpi)
        for artist in artists:
            artist.draw(renderer)
    finally:
        fig.set_dpi(POINTS)
    size = int(renderer.width), int(renderer.height)
    image = Image.frombytes("RGBA", size, renderer.buffer_rgba())
    # Every Text keeps the last renderer that drew it, so make this one give up its megabytes.
    RendererAgg.__init__(renderer, 1, 1, dpi)
    return image


def png(image: Image.Image) -> str:
    """An image as a base64 PNG."""
    buffer = io.BytesIO()
    image.save(buffer, "png")
    return base64.b64encode(buffer.getvalue()).decode()


def still_layer(fig: Figure, artists: Iterable[Artist]) -> str:
    """An SVG element that shows the artists as a PNG, cropped to their ink."""
    image = pixels(fig, artists, DENSE)
    if not (box := image.getbbox()):
        return ""
    left, top, right, bottom = (edge * POINTS / DENSE for edge in box)
    return (
        f'<image x="{left:g}" y="{top:g}" width="{right - left:g}" height="{bottom - top:g}" '
        f'href="data:image/png;base64,{png(image.crop(box))}"/>'
    )
