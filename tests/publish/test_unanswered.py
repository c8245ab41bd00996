"""However a learner has written in a sheet, the site gets the blank one."""

import shutil
import subprocess

import click
import nbformat
import pytest
from nbformat import v4

from regression_lab import lessons
from regression_lab.publish.sheets import unanswered


def original(number):
    return nbformat.read(lessons.ORIGINALS / "homework" / f"hw{number}.ipynb", as_version=4)


def answered(number):
    sheet = original(number)
    sheet.metadata.note = "SECRET"
    for cell in sheet.cells:
        cell.metadata.note = "SECRET"
        if cell.cell_type == "code":
            cell.source = cell.source.replace("raise NotImplementedError", "return (SECRET")
            cell.source = f"SECRET = 1\n{cell.source}\n# SECRET"
            cell.outputs = [v4.new_output("stream", text="SECRET")]
    sheet.cells[-1].source = "SECRET"
    sheet.cells[3:3] = [v4.new_code_cell("SECRET"), v4.new_markdown_cell("SECRET")]
    return sheet


@pytest.mark.parametrize("number", range(1, 7))
def test_an_answered_sheet_is_published_exactly_as_it_was_set(number, tmp_path):
    nbformat.write(answered(number), path := tmp_path / "sheet.ipynb")
    before = path.read_bytes()
    assert unanswered(path, number) == original(number)
    assert path.read_bytes() == before


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_in_a_clone_notes_among_the_questions_and_deleted_cells_do_no_harm(tmp_path):
    nbformat.write(original(4), path := tmp_path / "hw4.ipynb")
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Set the sheet"]:
        subprocess.run([*git, *command], check=True, capture_output=True)
    sheet = answered(4)
    sheet.cells[2].source += "SECRET"
    del sheet.cells[5:8]
    nbformat.write(sheet, path)
    assert unanswered(path, 4) == original(4)


def test_a_sheet_that_cannot_be_restored_is_refused(tmp_path):
    sheet = original(4)
    del sheet.cells[3]
    nbformat.write(sheet, path := tmp_path / "hw4.ipynb")
    with pytest.raises(click.ClickException, match="answer-1 is missing or rewritten"):
        unanswered(path, 4)


def test_without_git_a_note_among_the_questions_is_refused(tmp_path):
    sheet = original(4)
    sheet.cells[2].source += "SECRET"
    nbformat.write(sheet, path := tmp_path / "hw4.ipynb")
    with pytest.raises(click.ClickException, match="may now hold answers"):
        unanswered(path, 4)
