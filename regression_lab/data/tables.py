"""The real data sets. Their sources are credited in CREDITS.md, beside this file."""

from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent


class Table(dict[str, np.ndarray]):
    """Columns by name. The last is the response, and the others are the features."""

    @property
    def names(self) -> list[str]:
        """The features' names."""
        return list(self)[:-1]

    @property
    def Phi(self) -> np.ndarray:
        """The features, (n, d)."""
        return np.column_stack([self[name] for name in self.names])

    @property
    def y(self) -> np.ndarray:
        """The response, (n,)."""
        return list(self.values())[-1]


def load(name: str) -> Table:
    """One of "anscombe", "auto_mpg", "diabetes", "longley" and "motorcycle", in its raw units."""
    known = sorted(file.stem for file in FOLDER.glob("*.csv"))
    if name not in known:
        raise ValueError(f"There is no data set called {name!r}. Choose from {', '.join(known)}.")
    rows = np.genfromtxt(FOLDER / f"{name}.csv", delimiter=",", names=True)
    return Table({column: rows[column].copy() for column in rows.dtype.names or ()})
