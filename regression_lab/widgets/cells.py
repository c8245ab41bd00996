"""Which cell each live figure belongs to, so that running a cell again frees its old figures."""

from collections.abc import Callable
from typing import Any, NamedTuple

from IPython.core.getipython import get_ipython


class Shown(NamedTuple):
    cell: object
    run: object
    figure: Any


shown: list[Shown] = []


def adopt(figure: Any, function: Callable[..., object]) -> None:
    """Record a new figure; close those from earlier runs of its cell, and from deleted cells."""
    shell: Any = get_ipython()
    request = getattr(shell, "parent_header", None) or {}
    metadata = request.get("metadata", {})
    # Not every front end names its cells, and a script has none.
    cell = metadata.get("cellId") or request.get("content", {}).get("code")
    cell = cell or getattr(function, "__code__", function)
    run = request.get("header", {}).get("msg_id", object())
    gone = [cell, *metadata.get("deletedCells", ())]

    old = [entry for entry in shown if entry.cell in gone and entry.run != run]
    shown[:] = [*(entry for entry in shown if entry not in old), Shown(cell, run, figure)]
    in_use = [control for entry in shown for control in entry.figure.controls.values()]
    named = shell.user_ns.values() if shell else ()
    for entry in old:
        entry.figure.close(spared={id(thing) for thing in (*in_use, *named)})
