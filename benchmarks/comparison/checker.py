"""Whether a suite is valid and complete, at any strength.

Tuples are visited by prefix. One matrix product over the rows that hold a prefix shows every
pair of later values that they cover. An uncovered tuple must be proved infeasible by Z3, unless
a part of it already has been. A feasible tuple below the strength lies in a feasible one of the
full strength, so it is a fault too when it is missing.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import z3

from .models import Model

Values = tuple[int, ...]  # Ascending, and numbered across all columns.


def find_fault(model: Model, suite: list[dict[str, str]], strength: int) -> str | None:
    """The first row that the model forbids, or the first feasible tuple that no row holds."""
    numbers = {(f"p{c}", str(choice)): value for value, (c, choice) in enumerate(model.values)}
    held = np.zeros((len(suite), len(numbers)), dtype=bool)
    for index, row in enumerate(suite):
        for name in model.columns:
            if (name, row.get(name)) not in numbers:
                return f"row {index + 1} has no choice of {name}"
            held[index, numbers[name, row[name]]] = True
    for number, clause in enumerate(model.clauses, 1):
        terms = [held[:, model.starts[c] + choice] == wanted for c, choice, wanted in clause]
        if len(broken := np.flatnonzero(~np.any(terms, axis=0))):
            return f"row {broken[0] + 1} breaks clause {number}"
    oracle = _Oracle(model)
    for values in _uncovered(model, held, strength):
        if not oracle.is_infeasible(values):
            cells = ("p{}={}".format(*model.values[value]) for value in values)
            return f"no row holds {', '.join(cells)}"
    return None


def _uncovered(model: Model, held: np.ndarray, strength: int) -> Iterator[Values]:
    """Every uncovered tuple up to the strength contains one of these."""
    column = np.array([c for c, _ in model.values])

    def extending(prefix: Values, rows: np.ndarray, wanted: np.ndarray) -> Iterator[Values]:
        """`rows` hold the prefix. Both arrays span only the values of later columns."""
        first = len(column) - len(wanted)
        covered = rows.T @ rows > 0
        for one, other in (np.argwhere(wanted & ~covered) + first).tolist():
            yield (*prefix, one, other)
        if len(prefix) + 2 == strength:
            return
        wanted = wanted & covered
        for place in np.flatnonzero(wanted.any(axis=1)).tolist():
            later = slice(model.starts[column[first + place] + 1] - first, None)
            beside = wanted[place, later]
            yield from extending(
                (*prefix, first + place),
                rows[rows[:, place] > 0, later],
                wanted[later, later] & beside & beside[:, None],
            )

    used = held.any(axis=0)
    yield from ((value,) for value in np.flatnonzero(~used).tolist())
    if strength > 1:
        pairs = (column[:, None] < column) & used & used[:, None]
        yield from extending((), held.astype(np.float32), pairs)


class _Oracle:
    def __init__(self, model: Model) -> None:
        self._chosen = [z3.Bool(str(value)) for value in range(len(model.values))]
        self._cores: set[Values] = set()
        self._solver = z3.SolverFor("QF_FD")
        for start, size in zip(model.starts, model.sizes, strict=False):
            self._solver.add(z3.PbEq([(each, 1) for each in self._chosen[start : start + size]], 1))
        for clause in model.clauses:
            terms = [self._chosen[model.starts[c] + choice] == held for c, choice, held in clause]
            self._solver.add(z3.Or(terms))

    def is_infeasible(self, values: Values) -> bool:
        parts = (part for size in range(len(values)) for part in combinations(values, size))
        if not self._cores.isdisjoint(parts):
            return True
        if self._solver.check([self._chosen[value] for value in values]) != z3.unsat:
            return False
        self._cores.add(
            tuple(sorted(int(each.decl().name()) for each in self._solver.unsat_core()))
        )
        return True
