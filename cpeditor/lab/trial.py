"""Running a pool against the original and its mutants, and what any suite from it scores."""

import tokenize
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cpeditor.base import limits
from cpeditor.base.problems import Problem, UsageError, counted
from cpeditor.base.task import Task
from cpeditor.lab.code_coverage import CodeMap
from cpeditor.lab.evidence import Evidence, Matrix, Pair
from cpeditor.lab.mutants import Mutant, UnreadableSource, mutants_of
from cpeditor.lab.results import Score
from cpeditor.lab.runner import Reply, Runner
from cpeditor.lab.scope import lines_in_scope

_CASES_AT_ONCE = 8
# A mutant that runs this many times the original's lines, and then some, is taken to loop.
_LINES_FACTOR, _SPARE_LINES = 20, 2_000
_MOST_LOSSES = 3


class Trial:
    """`replies` are the original's, by case. `mutants` are the columns of `evidence.kills`."""

    def __init__(self, runner: Runner, count: int, most_mutants: int, task: Task) -> None:
        self._runner = runner
        self.warnings: list[Problem] = []
        self.replies = self._run(range(count), "Running the frames")
        arcs = [reply.get("arcs", ()) for reply in self.replies]
        self.files = paths = runner.files if not runner.failure else []
        texts = list(map(_source, paths))
        ran = {(file, to) for each in arcs for file, own in enumerate(each) for _, to in own}
        try:
            scope = lines_in_scope(texts, runner.start, sorted(ran))
            sources = list(zip(texts, scope, strict=True))
            made, total = mutants_of(sources, most_mutants, task) if most_mutants else ([], 0)
        except UnreadableSource as error:
            raise UsageError(replace(error.problems[0], file=paths[error.file])) from None
        if len(made) < total:
            self._warn(f"{len(made):,} of {total:,} mutants were drawn at random.", "Allow more.")
        self.code = CodeMap(paths, texts, scope)
        self.reached = list(map(self.code.reached, arcs))
        if paths and self.code.statements and not ran:
            self._warn("No frame reaches the code.", "Check that it is the copy which is imported.")
        self._fit = self._fit_to_kill() if made else []
        columns = runner.each(self._killers, made, "Running the mutants")
        self.killers = {m: c for m, c in zip(made, columns, strict=True) if c is not None}
        self.mutants = list(self.killers)
        self.set_aside = [mutant for mutant in made if mutant not in self.killers]
        in_scope = set(self.code.statements)
        used = [{p for p in _pairs(reply) if p.use in in_scope} for reply in self.replies]
        pairs = tuple(sorted(set().union(*used), key=repr))
        self.evidence = Evidence(
            _matrix(self.reached, self.code.statements),
            _matrix(list(map(self.code.taken, arcs)), self.code.branches),
            pairs,
            _matrix(used, pairs),
            _matrix(list(self.killers.values()), range(count)).T,
        )

    def score(self, cases: Sequence[int], frames: float) -> Score:
        def share(matrix: Matrix) -> float:
            return float(matrix[list(cases)].any(axis=0).mean()) if matrix.shape[1] else 1

        found = self.evidence
        if self._runner.failure:
            return Score(frames, 0, 0, 0, None)
        killed = share(found.kills) if self.mutants else None
        return Score(
            frames, share(found.statements), share(found.branches), share(found.uses), killed
        )

    def reaching(self, mutant: Mutant, cases: Sequence[int]) -> list[int]:
        """A line that is no statement of a function, such as a decorator, may matter to any."""
        spot = self.code.statement_at(mutant.file, mutant.line)
        is_plain = spot in self.code.statements
        return [case for case in cases if spot in self.reached[case] or not is_plain]

    def _run(self, cases: Sequence[int], stage: str, is_metered: bool = False) -> list[Reply]:
        def run(some: Sequence[int]) -> list[Reply]:
            return self._runner.run(some, self._most_lines(some) if is_metered else None)

        batches = [cases[n : n + _CASES_AT_ONCE] for n in range(0, len(cases), _CASES_AT_ONCE)]
        return [reply for batch in self._runner.each(run, batches, stage) for reply in batch]

    def _most_lines(self, cases: Sequence[int]) -> list[int]:
        return [_LINES_FACTOR * self.replies[case]["lines"] + _SPARE_LINES for case in cases]

    def _fit_to_kill(self) -> list[int]:
        """A case says nothing about a mutant unless the original finishes it, alike each time."""
        ended = [
            case
            for case, reply in enumerate(self.replies)
            if reply["status"] in ("passed", "ran", "failed") and reply["result"] != "failed"
        ]
        again = self._run(ended, "Running the frames again", is_metered=True)
        fit = [c for c, reply in zip(ended, again, strict=True) if self._is_alike(c, reply)]
        if len(fit) < len(ended):
            frames = counted(len(ended) - len(fit), "frame")
            self._warn(
                f"The result changed between runs for {frames}, which so cannot kill mutants.",
                "Keep clocks and outside state out of its results.",
            )
        return fit

    def _is_alike(self, case: int, reply: Reply) -> bool:
        return bool(reply["result"] == self.replies[case]["result"])

    def _killers(self, mutant: Mutant) -> set[int] | None:
        """None if it costs too many processes to find out."""
        cases = self.reaching(mutant, self._fit)
        code = (mutant.file, mutant.source)
        replies = self._runner.run(cases, self._most_lines(cases), code, _MOST_LOSSES)
        if len(replies) < len(cases):
            return None
        return {c for c, reply in zip(cases, replies, strict=True) if not self._is_alike(c, reply)}

    def _warn(self, cause: str, fix: str) -> None:
        self.warnings.append(Problem(cause, fix, "warning"))


def _source(path: Path) -> str:
    if path.stat().st_size > limits.SOURCE_BYTES:
        cause = f"The file is over the limit of {limits.SOURCE_BYTES // 2**20} MB for source."
        raise UsageError(Problem(cause, "Leave it out of the sources.", file=path))
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (OSError, SyntaxError, UnicodeError) as error:
        cause = f"The file cannot be read: {error}."
        raise UsageError(Problem(cause, "Leave it out of the sources.", file=path)) from None


def _pairs(reply: Reply) -> list[Pair]:
    found = reply.get("pairs", ())
    return [Pair(name, tuple(first), tuple(use), outcome) for name, first, use, outcome in found]


def _matrix(held: Sequence[Collection[Hashable]], items: Sequence[Hashable]) -> Matrix:
    cells = [[item in each for item in items] for each in held]
    return np.array(cells, bool).reshape(len(held), len(items))
