"""Time `regression-lab grade` beside `nbgrader autograde`, on the same answers to sheet 1.

    uv run --group bench python tests/benchmarks/grading_speed.py [--count 100]

Both run with their defaults, so nbgrader uses one core; ours is also timed on one. nbgrader's
tests are the sheet's own check cells. Memory is measured at the count and at ten times the count.
"""

import argparse
import ast
import copy
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Gradebook, MissingEntry

ROOT = Path(__file__).parents[2]
OURS = [sys.executable, "-c", "from regression_lab.cli import main; main()", "grade", "1"]
NBGRADER = [sys.executable, "-m", "nbgrader"]
HEAD = "def bilinear_gradient(a, B, w):\n    "


def run(command, folder):
    """The seconds that a command takes, and the peak megabytes of it and its children together."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryFile() as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            command,
            cwd=folder,
            stdout=log,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PATH": path},
        )
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.Error:  # a child ended while it was being measured
                pass
            time.sleep(0.1)
        if process.returncode:
            log.seek(0)
            print(
                command[2:], "failed:", log.read().decode(errors="replace")[-300:], file=sys.stderr
            )
    return time.perf_counter() - start, peak / 1e6


def release(course):
    """Set sheet 1 up as an nbgrader assignment, and return its notebook, rightly answered."""
    text = (ROOT / "tests/answers/hw1.py").read_text(encoding="utf-8")
    functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
    notebook = nbformat.read(ROOT / "notebooks/homework/hw1.ipynb", 4)
    for cell in notebook.cells:
        if cell.id.startswith(("answer", "check")):
            check = cell.id.startswith("check")
            role = {"grade": check, "locked": check, "solution": not check, "task": False}
            cell.metadata["nbgrader"] = role | {"grade_id": cell.id, "schema_version": 3}
            cell.metadata["nbgrader"] |= {"points": 1} if check else {}
    (course / "source/hw1").mkdir(parents=True)
    nbformat.write(notebook, course / "source/hw1/hw1.ipynb")
    (course / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'course'")
    run([*NBGRADER, "generate_assignment", "hw1"], course)
    notebook = nbformat.read(course / "release/hw1/hw1.ipynb", 4)
    for k, node in enumerate(functions, 1):
        find(notebook, f"answer-{k}").source = ast.get_source_segment(text, node)
    return notebook


def find(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def with_first_answer(right, body):
    notebook = copy.deepcopy(right)
    find(notebook, "answer-1").source = HEAD + body
    return notebook


def whole_class(right, count):
    """(file name, notebook, deserved mark) for a class in which half have one answer wrong."""
    wrong = with_first_answer(right, "return B @ a")
    return {f"s{k}": ("hw1", wrong, 4) if k % 2 else ("hw1", right, 5) for k in range(count)}


def ordinary(right):
    """Ten things that students really hand in."""
    copied, bare, foreign, scratch, blank = (copy.deepcopy(right) for _ in range(5))
    copied.cells.insert(4, nbformat.from_dict(find(right, "answer-1") | {"id": "copy"}))
    for cell in bare.cells:
        cell.metadata = {}
    foreign.metadata.kernelspec.name = "conda-env-ml-py"
    scratch.cells.insert(2, nbformat.v4.new_code_cell("1 / 0"))
    for k in range(1, 6):
        cell = find(blank, f"answer-{k}")
        cell.source = cell.source.splitlines()[0] + "\n    raise NotImplementedError"
    return {
        "all-right": ("hw1", right, 5),
        "one-wrong": ("hw1", with_first_answer(right, "return B @ a"), 4),
        "blank": ("hw1", blank, 0),
        "failing-scratch-cell": ("hw1", scratch, 5),
        "copied-cell": ("hw1", copied, 5),
        "renamed-file": ("hw1 (1)", right, 5),
        "lost-cell-metadata": ("hw1", bare, 5),
        "foreign-kernel": ("hw1", foreign, 5),
        "endless-loop": ("hw1", with_first_answer(right, "while True: pass"), 4),
        "hard-coded-answer": ("hw1", with_first_answer(right, "return np.array([5, 2, 3])"), 4),
    }


def hand_in(course, make):
    """Start a course, and submit the work that `make(right notebook)` gives."""
    work = make(release(course))
    for student, (name, notebook, _) in work.items():
        (course / f"submitted/{student}/hw1").mkdir(parents=True)
        nbformat.write(notebook, course / f"submitted/{student}/hw1/{name}.ipynb")
    return {student: deserved for student, (_, _, deserved) in work.items()}


def with_ours(course, *options):
    """Seconds, megabytes and each student's mark."""
    cost = run([*OURS, "submitted", "--out", "marks", *options], course)
    with open(course / "marks/grades.csv", encoding="utf-8-sig", newline="") as file:
        return *cost, {row["file"].split("/")[0]: int(row["total"]) for row in csv.DictReader(file)}


def with_nbgrader(course, *options):
    cost, marks = run([*NBGRADER, "autograde", "hw1", *options], course), {}
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for student in os.listdir(course / "submitted"):
            try:
                marks[student] = int(book.find_submission("hw1", student).score)
            except MissingEntry:
                marks[student] = 0
    return *cost, marks


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=100, help="submissions in the class")
    count = parser.parse_args().count

    def row(grader, seconds, megabytes, marks, deserved):
        n, fair = len(deserved), sum(marks.get(name) == deserved[name] for name in deserved)
        print(f"| {grader} | {n} | {seconds:.1f} | {seconds / n:.2f} | {megabytes:.0f} | {fair} |")

    with tempfile.TemporaryDirectory() as scratch:
        small, large, ten = (Path(scratch, name) for name in ("small", "large", "ten"))
        print("| Grader | Submissions | Seconds | Each | Peak memory, MB | Marked as deserved |")
        print("|---|--:|--:|--:|--:|--:|")
        deserved = hand_in(small, lambda right: whole_class(right, count))
        theirs, ours = with_nbgrader(small), with_ours(small)
        row("`nbgrader autograde`", *theirs, deserved)
        row("`regression-lab grade`", *ours, deserved)
        row("`regression-lab grade --jobs 1`", *with_ours(small, "--jobs", "1"), deserved)
        deserved = hand_in(large, lambda right: whole_class(right, 10 * count))
        row("`regression-lab grade`", *with_ours(large), deserved)
        print(f"\nOn {count} submissions, ours is {theirs[0] / ours[0]:.1f} times as fast.\n")

        deserved = hand_in(ten, ordinary)
        # One student at a time, since the copied cell would stop nbgrader's whole batch.
        theirs = {name: with_nbgrader(ten, "--student", name)[2][name] for name in deserved}
        ours = with_ours(ten)[2]
        print("| Submission | Deserves | `regression-lab grade` | `nbgrader autograde` |")
        print("|---|--:|--:|--:|")
        for name, mark in deserved.items():
            print(f"| {name.replace('-', ' ')} | {mark} | {ours[name]} | {theirs[name]} |")
        fair = [sum(marks[name] == deserved[name] for name in deserved) for marks in (ours, theirs)]
        print(f"| **marked as deserved** | | {fair[0]} of 10 | {fair[1]} of 10 |")


if __name__ == "__main__":
    main()
