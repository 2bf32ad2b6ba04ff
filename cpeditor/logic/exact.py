"""One-off questions for Z3's SAT solver, with a limit on its work that no clock decides."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import z3

from cpeditor.base.task import Task
from cpeditor.logic.context import new_context

_TRUE_VARIABLE = re.compile(r"k!(\d+) -> true")
_WORK_PER_STEP = 100
_MOST_STEPS = 2**32 - 1


@dataclass(frozen=True)
class Answer:
    """With neither a solution nor a refutation, the work ran out."""

    true_variables: set[int] | None
    refuted: bool
    work: int


def solve(clauses: Sequence[Iterable[int]], variables: int, work: float, task: Task) -> Answer:
    """Variables count from 1, and a negative literal negates. Work is roughly in nanoseconds."""
    context = new_context()
    z3.Z3_set_ast_print_mode(context.ref(), z3.Z3_PRINT_SMTLIB_FULL)
    solver = z3.SolverFor("QF_FD", context)
    # To Z3, a limit of 0 is no limit.
    solver.set(ctrl_c=False, rlimit=int(max(1, min(work / _WORK_PER_STEP, _MOST_STEPS))))
    # Text is far quicker than building terms one call at a time.
    lines = "".join(f"{' '.join(map(str, clause))} 0\n" for clause in clauses)
    solver.from_string(f"p cnf {variables} {len(clauses)}\n{lines}")
    with task.interruptible(solver.interrupt):
        verdict = solver.check()
    spent = _WORK_PER_STEP * int(solver.statistics().get_key_value("rlimit count"))
    if verdict != z3.sat:
        return Answer(None, verdict == z3.unsat, spent)
    model = solver.model()
    text = z3.Z3_model_to_string(context.ref(), model.model)
    return Answer(set(map(int, _TRUE_VARIABLE.findall(text))), False, spent)
