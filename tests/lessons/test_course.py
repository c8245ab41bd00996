"""What holds for every lesson."""

import itertools
import re
import warnings

import matplotlib as mpl
import numpy as np
import pytest

from regression_lab.widgets.controls import describe

LIVE_FIGURES = {1: 4, 2: 5, 3: 4, 4: 6, 5: 7, 6: 4}


@pytest.fixture(params=LIVE_FIGURES, ids="lesson{}".format)
def lesson(request, open_lesson):
    return open_lesson(request.param)


def ends(control):
    """A control's start and its two ends; for dragged points, the corners of their panel."""
    about = describe(control)
    if "bounds" not in about:
        return [about["start"], about["stops"][0], about["stops"][-1]]
    left, bottom, right, top = about["bounds"]
    corners = itertools.product((left, right), (bottom, top))
    return [about["start"], *([list(corner), *about["start"][1:]] for corner in corners)]


def test_every_live_figure_draws_at_every_combination_of_ends(lesson):
    assert len(lesson.figures) >= LIVE_FIGURES[int(lesson.path.name[:2])]
    for name, figure in lesson.figures.items():
        for settings in itertools.product(*map(ends, figure.controls.values())):
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                frame = figure.scene.frame(**figure.values(settings))
            moving = "".join(layer for layer in frame["layers"][1:] if isinstance(layer, str))
            assert "<path" in moving, (name, settings)
            assert not re.search(r"\b(nan|inf)\b", frame["words"]), (name, settings)


def test_every_control_changes_its_picture_and_starts_on_a_stop(lesson):
    for name, figure in lesson.figures.items():
        start = [ends(control)[0] for control in figure.controls.values()]
        for k, control in enumerate(figure.controls.values()):
            frames = {str(figure.frame([*start[:k], e, *start[k + 1 :]])) for e in ends(control)}
            assert len(frames) > 1, (name, control.description)
            if stops := describe(control)["stops"]:
                assert np.isclose(stops, start[k], rtol=1e-9, atol=0).any(), (name, start[k])


def test_every_live_figure_has_a_prediction_before_it_and_an_answer_after(lesson):
    for k, cell in enumerate(lesson.cells):
        if cell.cell_type == "code" and "@rl.live" in cell.source:
            assert "**Predict.**" in lesson.cells[k - 1].source, cell.source
            assert lesson.cells[k + 1].source.startswith("<details>"), cell.source
            assert '"""' in cell.source, "a docstring describes the figure to screen readers"


def test_any_cell_can_be_run_again_after_run_all(lesson):
    # A name reused for something else would change an earlier figure when its cell is rerun.
    after_run_all = dict(lesson.namespace)
    with mpl.rc_context(lesson.style):
        for cell, printed in zip(lesson.code, lesson.printed, strict=True):
            same = lesson.run(cell) == printed
            for name, figure in lesson.figures.items():
                same &= lesson.namespace[name].scene.poster == figure.scene.poster
            lesson.namespace.update(after_run_all)
            assert same, cell.source


def test_stored_outputs_are_pictures_and_text_from_one_run(lesson):
    assert [cell.execution_count for cell in lesson.code] == list(range(1, len(lesson.code) + 1))
    assert "vnd.jupyter.widget" not in lesson.path.read_text(encoding="utf-8")
    for cell in lesson.code:
        assert "NBVAL" not in cell.source
        assert not any("nbval" in tag for tag in cell.metadata.get("tags", ()))
        for output in cell.outputs:
            assert output.get("name") == "stdout" or set(output.data) <= {"image/png", "text/plain"}
        if "@rl.live" in cell.source:
            assert [set(output.data) for output in cell.outputs] == [{"image/png", "text/plain"}]


def test_cells_are_short(lesson):
    lengths = [len(cell.source.splitlines()) for cell in lesson.code]
    assert max(lengths) <= 24
    assert np.median(lengths) < 8


def test_links_lead_somewhere(lesson):
    links = re.findall(r"\]\(([^)#]+)", lesson.prose)
    assert f"homework/hw{lesson.path.name[1]}.ipynb" in links
    for link in links:
        assert (lesson.path.parent / link).exists(), link
    for file in re.findall(r"`(regression_lab/[\w/.]+)`", lesson.prose):
        assert (lesson.path.parents[1] / file).exists(), file


def test_mathematics_is_in_the_dialect_that_github_also_renders(lesson):
    prose = lesson.prose + "\n\n"
    displayed = r"(?<=\n\n)\$\$\n((?:.+\n)+?)\$\$(?=\n\n)"
    rest = re.sub(displayed, "", prose)
    assert "$$" not in rest, "$$ stands alone, with a blank line outside it"
    for formula in re.findall(displayed, prose) + re.findall(r"\$([^$]+)\$", rest):
        # Markdown would take these for escapes, emphasis, tags or lists.
        assert not re.search(r"\\[,;!|{}]|[*<>]|\\operatorname|\n[-+] ", formula), formula
    for inline in re.finditer(r"\$[^$]+\$", rest):
        before, after = rest[inline.start() - 1], rest[inline.end()]
        assert before in " \n(" and not after.isalnum(), before + inline[0] + after
