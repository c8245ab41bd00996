"""The six notebooks say what the checks test, and nbval passes exactly the right work."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from scipy import stats

from regression_lab.homework.checker import NotAttempted
from regression_lab.homework.sheet import COURSE, load

SHEETS = Path(__file__).parents[2] / "notebooks/homework"
each_sheet = pytest.mark.parametrize("number", COURSE)


def cell(notebook, name):
    return next(cell.source for cell in notebook.cells if cell.id == name)


@each_sheet
def test_each_blank_exercise_has_the_right_signature_and_is_not_attempted(number, blank):
    notebook, names = blank(number), {}
    exec(cell(notebook, "set-up"), names)
    for k, (name, task) in enumerate(load(number).items(), 1):
        exec(cell(notebook, f"answer-{k}"), names)
        parameters = list(inspect.signature(task.reference).parameters)
        assert list(inspect.signature(names[name]).parameters) == parameters
        assert f"`{name}({', '.join(parameters)})`" in cell(notebook, f"exercise-{k}")
        with pytest.raises(NotAttempted, match=name):
            exec(cell(notebook, f"check-{k}"), names)


@each_sheet
def test_each_worked_example_is_true(number, blank):
    for k, (name, task) in enumerate(load(number).items(), 1):
        example = re.search(r"```python\n(.*?)\n```", cell(blank(number), f"exercise-{k}"), re.S)
        *set_up, call, result = example[1].splitlines()
        names = {"np": np, name: task.reference}
        exec("\n".join(set_up), names)
        expected = eval(result.removeprefix("# gives "))
        np.testing.assert_allclose(np.array(eval(call, names), float), expected, atol=1e-4)


def test_the_numbers_in_sheet_six_are_true(blank):
    assert f"{stats.f.ppf(0.95, 1, 11 - 3):.2f} only one time" in cell(blank(6), "exercise-5")
    slope = np.polyfit([0, 1, 2, 3, 4], [0, 1, 2, 3, 49], 1)[0]
    assert f"least-squares slope is {slope:.0f}." in cell(blank(6), "exercise-2")


@pytest.mark.parametrize("factor", [0.99, 1.01])
def test_descent_turns_from_converging_to_diverging_at_the_critical_step(factor):
    Phi, w = np.random.default_rng(0).normal(size=(6, 3)), np.ones(3)
    step = factor * load(1)["critical_step"](Phi)
    for _ in range(2000):
        w -= step * 2 * Phi.T @ Phi @ w
    assert np.linalg.norm(w) < 1e-6 if factor < 1 else np.linalg.norm(w) > 1e6


@each_sheet
def test_a_sheet_has_hints_but_no_answers_and_its_maths_suits_github(number, blank, answers):
    notebook = blank(number)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert all("<summary>Hint" in cell(notebook, f"exercise-{k}") for k in range(1, 6))
    for source in answers(number).values():
        assert source.splitlines()[-1].strip() not in text
    for maths in re.findall(r"\$\$.*?\$\$|\$.*?\$", text, re.S):
        assert not re.search(r"[*<>]|\\[|{,;]|\\operatorname", maths)


@each_sheet
def test_a_sheet_links_to_its_lesson(number, blank):
    [link] = re.findall(r"\]\((.*?)\)", cell(blank(number), "title"))
    assert link.startswith(f"../0{number}_")
    assert (SHEETS / link).is_file()


def nbval(option, folder):
    """The cells that fail, as (file, number of the code cell), and how many pass."""
    command = [sys.executable, "-m", "pytest", option, "-rf", "--tb=no", "-q"]
    output = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout
    passed = re.search(r"(\d+) passed", output)
    assert passed, output
    return re.findall(r"^FAILED (\S+)::Cell (\d+)", output, re.M), int(passed[1])


def test_nbval_lax_passes_the_worked_answers_outside_the_checkout(tmp_path, answered):
    for number in COURSE:
        nbformat.write(answered(number), tmp_path / f"hw{number}.ipynb")
    assert nbval("--nbval-lax", tmp_path) == ([], 6 * 11)


def test_running_and_saving_does_not_make_unfinished_work_pass(tmp_path, answered):
    notebook = answered(
        1,
        bilinear_gradient="def bilinear_gradient(a, B, w):\n    print(a)\n    return a @ B",
        quadratic_gradient=None,
        critical_step="def critical_step(Phi):\n    n = len(Phi)\n    return Phi[n]",
    )
    NotebookClient(notebook, allow_errors=True, timeout=120).execute()
    nbformat.write(notebook, tmp_path / "hw1.ipynb")
    for option in "--nbval", "--nbval-lax":
        assert nbval(option, tmp_path) == ([("hw1.ipynb", "4"), ("hw1.ipynb", "10")], 9)

    [error] = next(cell for cell in notebook.cells if cell.id == "check-5").outputs
    assert error.traceback[0].startswith("✗ critical_step is wrong: it raised IndexError")
    assert error.traceback[1:3] == ["at line 3 of its cell, in critical_step:", "    return Phi[n]"]
