"""What a sheet is: a Python file of exercises, or the handout made from one."""

import inspect
import json
import runpy
import traceback
from collections.abc import Callable
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Draw = Callable[[np.random.Generator, int], tuple[Any, ...] | None]

COURSE = {str(k): Path(__file__).parent / "sheets" / f"hw{k}.py" for k in range(1, 7)}
PRACTICE_SEED = 0


@dataclass(frozen=True)
class Case:
    """One input, its right result, and the result that each known slip would give."""

    arguments: dict[str, Any]
    expected: Array
    slips: dict[str, Array]
    tolerance: float


@dataclass(slots=True)
class Exercise:
    """A reference function, with a way to draw its inputs. Calling it calls the reference.

    `slips` maps a message to a function that makes the mistake that the message names.
    """

    reference: Callable[..., Any]
    draw: Draw
    trials: int
    tolerance: float
    slips: dict[str, Callable[..., Any]] = field(default_factory=dict)

    def __call__(self, *arguments: Any) -> Any:
        return self.reference(*arguments)

    def cases(self, seed: int | None) -> list[Case]:
        """The cases for a seed, smallest first. With no seed, they have never been seen before."""
        rng = np.random.default_rng(seed)
        return [self._case(rng, size=4 * k // self.trials) for k in range(self.trials)]

    def _case(self, rng: np.random.Generator, size: int) -> Case:
        draws = (self.draw(rng, size) for _ in range(10_000))
        drawn = next((draw for draw in draws if draw is not None), None)
        if not isinstance(drawn, tuple) or any(np.asarray(a).dtype == object for a in drawn):
            raise ValueError("its draw must return a tuple of numbers, strings, lists or arrays")
        expected = np.asarray(self.reference(*deepcopy(drawn)))
        if expected.dtype.kind not in "biuf" or not np.isfinite(expected).all():
            raise ValueError(f"its reference gives {expected}, not finite numbers, for {drawn}")
        slips = {}
        for message, slip in self.slips.items():
            try:
                with np.errstate(all="ignore"):
                    slips[message] = np.asarray(slip(*deepcopy(drawn)), float)
            except (ValueError, ArithmeticError):  # a missing transpose, say, may not run
                continue
        arguments = inspect.signature(self.reference).bind(*drawn).arguments
        return Case(dict(arguments), expected, slips, self.tolerance)


def exercise(
    draw: Draw, *, trials: int = 12, tolerance: float = 1e-4
) -> Callable[[Callable[..., Any]], Exercise]:
    """Make an exercise of a reference function that returns a number or an array.

    `draw(rng, size)` returns a tuple of arguments, or None to be asked again; over the trials,
    size rises from 0 to 3.
    """
    return lambda reference: Exercise(reference, draw, trials, tolerance)


def load(sheet: int | str | Path) -> dict[str, Exercise]:
    """The exercises, by name and in order, of sheet 1 to 6 or of the Python file at a path."""
    path = COURSE.get(str(sheet), Path(str(sheet)))
    if path.suffix != ".py" or not path.is_file():
        raise ValueError(f"{sheet} is neither a number from 1 to 6 nor an existing .py file.")
    try:
        names = runpy.run_path(str(path), run_name="sheet")
    except Exception as error:
        raise ValueError(f"{sheet} does not run:\n{traceback.format_exc(limit=-1)}") from error
    exercises = {name: value for name, value in names.items() if isinstance(value, Exercise)}
    if not exercises:
        raise ValueError(f"{sheet} has no exercises. Put @exercise(...) above each function.")
    return exercises


def draw_cases(sheet: str | Path, seed: int) -> dict[str, list[Case]]:
    """The cases of every exercise on a sheet, refusing any exercise that a constant would pass."""
    drawn = {}
    for name, task in load(sheet).items():
        try:
            drawn[name] = first, *rest = task.cases(seed)
        except Exception as error:
            raise ValueError(f"{name} cannot be drawn: {error}") from error
        if all(agree(first.expected, case.expected, case.tolerance) for case in rest):
            raise ValueError(
                f"A constant would pass {name}. Vary its draw, or lower its tolerance."
            )
    return drawn


def agree(result: Array, expected: Array, tolerance: float) -> bool:
    """Whether two arrays have the same shape and, but for rounding, the same entries."""
    result, expected = result.astype(float), expected.astype(float)
    allowed = tolerance * np.abs(expected[np.isfinite(expected)]).max(initial=1)
    return result.shape == expected.shape and np.allclose(
        result, expected, rtol=0, atol=allowed, equal_nan=True
    )


def write_handout(sheet: Path) -> Path:
    """Save a sheet's practice cases, and none of its code, beside it. Returns the new file."""

    def pack(value: Any) -> Any:
        array = np.asarray(value)
        plain = array.tolist()
        return {"array": plain, "shape": array.shape} if isinstance(value, np.ndarray) else plain

    drawn = draw_cases(sheet, PRACTICE_SEED)
    cases = {name: [asdict(case) for case in drawn[name]] for name in drawn}
    handout = sheet.with_suffix(".checks")
    handout.write_text(json.dumps(cases, default=pack), encoding="utf-8")
    return handout


def read_handout(handout: Path) -> dict[str, list[Case]]:
    """The cases that `write_handout` saved."""

    def unpack(entry: dict[str, Any]) -> Any:
        packed = entry.keys() == {"array", "shape"}
        return np.reshape(entry["array"], entry["shape"]) if packed else entry

    try:
        cases = json.loads(handout.read_bytes(), object_hook=unpack)
        return {name: [Case(**case) for case in cases[name]] for name in cases}
    except (OSError, ValueError, TypeError) as error:
        raise ValueError(
            f"Cannot read {handout} ({error}). Put your instructor's copy beside the notebook."
        ) from None
