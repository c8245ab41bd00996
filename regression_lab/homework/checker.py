"""The check that follows each exercise in a notebook."""

import difflib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .attempt import attempt
from .sheet import COURSE, PRACTICE_SEED, Case, load, read_handout
from .verdict import judge


class CheckFailed(AssertionError):
    """An answer is not right yet. It must raise, or a saved failure would satisfy nbval."""

    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows in place of a traceback."""
        return str(self).splitlines()


class NotAttempted(CheckFailed):
    """The function is still the empty stub."""


class WrongAnswer(CheckFailed):
    """The function fails, or gives a wrong result."""


def check(name: str, function: Callable[..., Any], *, sheet: str | Path | None = None) -> None:
    """Print one line if the function solves the named exercise, and otherwise raise.

    For an instructor's own sheet, `sheet` is the path of its `.checks` file.
    """
    __tracebackhide__ = True  # tells pytest, too, to show the message alone
    rounds = _rounds(name, sheet)
    if not callable(function):
        raise WrongAnswer(
            f"✗ {name} is wrong: the check needs the function itself, not a value.\n"
            f'Run the cell that defines it again, then rl.check("{name}", {name}).'
        )
    for cases in rounds:
        verdict = judge(name, cases, [attempt(function, case.arguments) for case in cases])
        if verdict.kind != "right":
            raise (WrongAnswer if verdict.kind == "wrong" else NotAttempted)(verdict.message)
    print(verdict.message)


def _rounds(name: str, sheet: str | Path | None) -> list[list[Case]]:
    if not isinstance(name, str):
        raise TypeError('Give the name first, in quotes: rl.check("name", name).')
    if sheet is not None and Path(sheet).suffix == ".checks":
        handout = read_handout(Path(sheet))
        if name in handout:
            return [handout[name]]
        known = list(handout)
    else:
        sheets = COURSE if sheet is None else [sheet]
        exercises = {key: task for one in sheets for key, task in load(one).items()}
        if name in exercises:
            # Fixed cases keep the message steady during debugging; new ones cannot be memorised.
            return [exercises[name].cases(PRACTICE_SEED), exercises[name].cases(None)]
        known = list(exercises)
    nearest = difflib.get_close_matches(name, known, n=1)
    advice = f"Did you mean {nearest[0]!r}?" if nearest else "Check its spelling."
    raise ValueError(
        f"There is no exercise {name!r}. {advice} "
        'If it is on your instructor\'s own sheet, pass that file as sheet="….checks".'
    )
