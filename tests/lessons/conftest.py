"""Each lesson, run once in this process, so that tests can reach its values and its figures."""

import contextlib
import functools
import io
import warnings
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import pytest

from regression_lab.widgets.figure import LiveFigure

FOLDER = Path(__file__).parents[2] / "notebooks"


class Lesson:
    """`lesson.x` is the value of `x` after Run All; `lesson.figures` holds its live figures."""

    def __init__(self, path):
        self.path, self.cells = path, nbformat.read(path, as_version=4).cells
        self.code = [cell for cell in self.cells if cell.cell_type == "code"]
        self.prose = "\n\n".join(cell.source for cell in self.cells if cell not in self.code)
        self.namespace = {"__name__": "__main__"}
        with mpl.rc_context():
            self.printed = [self.run(cell) for cell in self.code]
            self.style = dict(mpl.rcParams)
        self.figures = {k: v for k, v in self.namespace.items() if isinstance(v, LiveFigure)}

    def __getattr__(self, name):
        return self.namespace[name]

    def run(self, cell):
        with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()) as printed:
            warnings.simplefilter("error")
            exec(compile(cell.source, f"{self.path.name}:{cell.id}", "exec"), self.namespace)
        plt.close("all")
        return printed.getvalue()

    def words(self, name, **values):
        """The moving text of a live figure, at these values of its controls."""
        figure = self.figures[name]
        return figure.scene.frame(**figure.start | values)["words"]


@pytest.fixture(scope="session")
def open_lesson():
    """`open_lesson(4)` is lesson 4, run from the top."""
    return functools.cache(lambda number: Lesson(next(FOLDER.glob(f"0{number}_*.ipynb"))))
