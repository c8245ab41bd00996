"""Redraw norm_ball.gif, the README's moving picture, from lesson 5's own live figure."""

from itertools import pairwise
from pathlib import Path

import matplotlib as mpl
import nbformat
import numpy as np
from PIL import Image

from regression_lab.lessons import ORIGINALS

# Each leg glides to a (λ, q) and rests there.
TOUR = [(1.4, 1), (2.4, 1), (0.6, 1), (1.4, 1), (1.4, 2), (1.4, 0.5), (1.4, 1)]

mpl.use("agg")
lesson = {}
for cell in nbformat.read(ORIGINALS / "05_lasso.ipynb", as_version=4).cells:
    if cell.cell_type == "code" and "norm_ball" not in lesson:
        exec(cell.source, lesson)
figure = lesson["norm_ball"]

pictures, milliseconds = [], []
for here, there in pairwise(TOUR):
    steps = round(np.abs(np.subtract(there, here)).max() / 0.05)
    for lam, q in np.linspace(here, there, steps, endpoint=False).round(2):
        pictures.append(figure.scene.picture(90, **figure.start | {"lam": lam, "q": q}))
    milliseconds += [900] + [60] * (steps - 1)

samples = Image.fromarray(np.vstack(pictures[::8]))
palette = samples.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1)
first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
target = Path(__file__).with_suffix(".gif")
first.save(target, save_all=True, append_images=rest, duration=milliseconds, loop=0)
