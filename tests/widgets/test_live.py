"""`rl.live`, from the kernel's side."""

import functools
import gc
import weakref
from pathlib import Path

import ipywidgets as widgets
import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances

import regression_lab as rl
from regression_lab.widgets.controls import stops
from regression_lab.widgets.saving import MARK, keep_pictures_only
from regression_lab.widgets.still import StillPartChanged

X = np.linspace(1, 9, 9)


def make(draw):
    """A figure with one still line, on which `draw(ax, k)` draws."""
    fig, ax = plt.subplots(figsize=(3, 2))
    ax.plot(X, X)
    ax.set(xlim=(0.5, 10), ylim=(0.5, 10), title="still")
    return rl.live(fig, k=widgets.IntSlider(1, 0, 5))(lambda k: draw(ax, k))


def notebook(source):
    namespace = {"rl": rl, "plt": plt, "np": np, "widgets": widgets}
    exec(source, namespace)
    return namespace


MARKS = {
    "line": lambda ax, k: ax.plot(X, X / (k + 1), "o-"),
    "scatter": lambda ax, k: ax.scatter(X, X + k),
    "fill": lambda ax, k: ax.fill_between(X, k, X),
    "bar": lambda ax, k: ax.bar(X, k + 1),
    "barh": lambda ax, k: ax.barh(X, k + 1),
    "hist": lambda ax, k: ax.hist(X, bins=k + 1),
    "errorbar": lambda ax, k: ax.errorbar(X, X, k),
    "stem": lambda ax, k: ax.stem(X, X + k),
    "rules": lambda ax, k: (ax.axhline(k + 20), ax.axvline(k), ax.axvspan(k, k + 1)),
    "arrow": lambda ax, k: (ax.arrow(1, 1, k, 1), ax.annotate("", (k, 2), (5, 5), arrowprops={})),
    "contour": lambda ax, k: ax.clabel(ax.contour(X, X, np.outer(X, X + k))),
    "contourf": lambda ax, k: ax.contourf(X, X, np.outer(X, X + k)),
    "image": lambda ax, k: ax.imshow(np.eye(k + 2), extent=(1, 9, 1, 9)),
    "mesh": lambda ax, k: ax.pcolormesh(X, X, np.outer(X, X + k)),
    "legend": lambda ax, k: (ax.plot(X, X, label=f"$w_{k}$"), ax.legend()),
    "title": lambda ax, k: ax.set_title(k, loc="left", color="red"),
    "suptitle": lambda ax, k: ax.figure.suptitle(k),
    "figure text": lambda ax, k: ax.figure.text(0.5, 0.5, k),
    "inset": lambda ax, k: ax.inset_axes((0.5, 0.5, 0.4, 0.4)).plot([0, k, 1]),
}


@pytest.mark.parametrize("kind", MARKS)
def test_a_mark_moves_and_leaves_nothing_behind(kind):
    figure = make(MARKS[kind])
    scene, artists = figure.scene, len(figure.scene.fig.findobj())
    first, picture = scene.frame(k=1), scene.picture(k=1)
    assert scene.frame(k=3) != first
    assert scene.frame(k=1) == first
    assert scene.picture(k=1) == picture
    assert len(scene.fig.findobj()) == artists
    assert not scene.fig.axes[0].containers
    assert "<style" not in str(first)


CHANGES = {
    "limits": lambda ax, k: ax.set_xlim(0, k + 20),
    "scale": lambda ax, k: ax.set_yscale("log"),
    "aspect": lambda ax, k: ax.set_aspect(k),
    "label": lambda ax, k: ax.set_xlabel(k),
    "ticks": lambda ax, k: ax.set_xticks([k]),
    "grid": lambda ax, k: ax.grid(True),
    "axis off": lambda ax, k: ax.axis("off"),
    "background": lambda ax, k: ax.set_facecolor("red"),
    "data": lambda ax, k: ax.lines[0].set_ydata(X + k),
    "colour": lambda ax, k: ax.lines[0].set_color("red"),
    "hidden": lambda ax, k: ax.lines[0].set_visible(False),
    "removed": lambda ax, k: ax.lines[0].remove(),
    "cleared": lambda ax, k: ax.clear(),
    "size": lambda ax, k: ax.figure.set_size_inches(k + 4, 2),
    "colour bar": lambda ax, k: ax.figure.colorbar(ax.scatter(X, X, c=X)),
}


@pytest.mark.parametrize("kind", CHANGES)
def test_changing_a_still_part_is_an_error_there_and_harms_no_other_position(kind):
    figure = make(lambda ax, k: CHANGES[kind](ax, k) if k >= 3 else ax.plot(X, X + k))
    before, picture = figure.frame([2]), figure.scene.picture(k=2)
    for k in (3, 4):
        assert "before @rl.live" in figure.frame([k])["error"]
    assert figure.frame([2]) == before
    assert figure.scene.picture(k=2) == picture


@pytest.mark.parametrize("kind", ["limits", "label", "data", "removed", "cleared", "colour bar"])
def test_changing_a_still_part_at_the_start_raises_at_once(kind):
    with pytest.raises(StillPartChanged):
        make(CHANGES[kind])


def test_a_typo_is_traced_to_the_learners_line_and_not_through_the_machinery():
    with pytest.raises(AttributeError) as caught:
        make(lambda ax, k: ax.plto(X, X))
    names = [entry.name for entry in caught.traceback.filter(caught)]
    assert names[-1] == "<lambda>"
    assert {Path(entry.path) for entry in caught.traceback.filter(caught)} == {Path(__file__)}


def test_drawing_through_pyplot_is_an_error_and_leaks_no_figure():
    plt.close("all")
    with pytest.raises(RuntimeError, match=r"ax\.plot"):
        make(lambda ax, k: plt.plot(X, X))
    assert not plt.get_fignums()


def test_limits_that_were_not_set_fit_the_starting_picture_and_then_hold():
    fig, ax = plt.subplots()
    figure = rl.live(fig, k=widgets.IntSlider(5))(lambda k: ax.bar(["a", "b"], [k, 1]))
    with figure.scene.drawn(k=50):
        assert 5 <= ax.get_ylim()[1] < 6


def test_a_3d_panel_is_redrawn_whole():
    fig, ax = plt.subplots(subplot_kw={"projection": "3d"})
    figure = rl.live(fig, k=widgets.IntSlider(5))(lambda k: ax.plot([0, 1], [0, 1], [0, k]))
    assert figure.scene.frame(k=2) != figure.scene.frame(k=3)


def test_a_figure_keeps_its_data_and_leaves_later_cells_theirs():
    names = notebook("""
x, y, rng = np.arange(3.0), np.ones(3), np.random.default_rng(0)
curves = {"line": lambda k: k * x}
fig, ax = plt.subplots()
@rl.live(fig, k=widgets.IntSlider(1))
def redraw(k):
    ax.plot(curves["line"](k) + y + rng.normal(size=3))
""")
    before = names["redraw"].scene.frame(k=2)
    exec("y += 1; x = 'text'; del ax", names)
    with mpl.rc_context({"lines.linewidth": 9}):
        assert names["redraw"].scene.frame(k=2) == before
    assert (names["x"], names["y"][0], "ax" in names) == ("text", 2, False)
    assert names["rng"].normal() == np.random.default_rng(0).normal()


def test_figures_made_in_a_loop_keep_their_own_axes():
    figures = []
    for slope in (1, 2):
        fig, ax = plt.subplots()

        def redraw(k, scale):
            ax.set_title(slope * k * scale)  # noqa: B023

        figures += [rl.live(fig, k=widgets.IntSlider(1))(functools.partial(redraw, scale=10))]
    assert [figure.scene.frame(k=3)["words"] for figure in figures] == ["30", "60"]


def test_running_a_cell_many_times_keeps_one_figure_and_its_widgets():
    cell = """
fig, ax = plt.subplots(figsize=(1, 1))
@rl.live(fig, k=widgets.IntSlider(1))
def redraw(k):
    ax.plot([0, k])
"""
    names = notebook(cell)
    count, figures = len(_instances), []
    for _ in range(12):
        figures.append(weakref.ref(names["fig"]))
        exec(cell, names)
    gc.collect()
    assert len(_instances) == count
    assert not any(figure() for figure in figures[:-1])


def test_a_batch_stops_when_its_time_is_up_but_always_holds_the_first_frame(monkeypatch):
    monkeypatch.setattr("regression_lab.widgets.figure.BATCH_SECONDS", 0)
    reply = make(MARKS["suptitle"]).answer({"id": 1, "wanted": [[4], [2]], "stills": 0})
    assert [frame["words"] for frame in reply["frames"]] == ["4"]


def test_a_slider_s_stops_are_clean_numbers_that_reach_both_ends():
    assert stops(widgets.FloatSlider(min=-0.3, max=0.15, step=0.1)) == [
        -0.3,
        -0.2,
        -0.1,
        0,
        0.1,
        0.15,
    ]
    assert stops(widgets.FloatLogSlider(min=-1, max=1, step=1)) == [0.1, 1, 10]
    assert stops(widgets.IntSlider(max=10**9)) == []


def test_dragged_points_on_a_log_axis_come_back_in_data_units():
    _, ax = plt.subplots()
    ax.set(xscale="log", xlim=(1, 100), ylim=(0, 1))
    points = rl.Draggable(ax, [[1, 0.1], [100, 0.7]])
    first, second = points.places()
    moved = points.at([first, np.mean([first, second], axis=0).tolist()])
    assert moved[0].tolist() == [1, 0.1]
    assert moved[1] == pytest.approx([10, 0.4])


def test_mistakes_in_the_call_are_named():
    fig, ax = plt.subplots()
    with pytest.raises(TypeError, match="figure first"):
        rl.live(ax, k=widgets.IntSlider())
    with pytest.raises(TypeError, match="k is a tuple"):
        rl.live(fig, k=(0, 10))
    with pytest.raises(ValueError, match="one point a row"):
        rl.Draggable(ax, [X, X])


def test_saving_drops_our_widget_and_no_one_else_s():
    view = "application/vnd.jupyter.widget-view+json"
    ours = {"data": {view: {}, "image/png": "p"}, "metadata": {MARK: True}}
    theirs = {"data": {view: {}}, "metadata": {}}
    keep_pictures_only({"cells": [{"outputs": [ours, theirs]}, {"source": "prose"}]})
    assert (list(ours["data"]), list(theirs["data"])) == (["image/png"], [view])
