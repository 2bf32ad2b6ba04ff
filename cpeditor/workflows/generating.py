"""From a model to a suite."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cpeditor.base.problems import ModelError, Problem, counted, listed
from cpeditor.base.task import Task
from cpeditor.criteria.base_choice import base_choice
from cpeditor.criteria.covering import Covering, Request, check_size, cover
from cpeditor.criteria.enumeration import every_frame, random_frames
from cpeditor.criteria.special import SpecialFrames
from cpeditor.logic.compiler import CompiledModel
from cpeditor.logic.findings import cells_of, undecided_inputs
from cpeditor.logic.formula import Cell, Row
from cpeditor.logic.space import Conflict
from cpeditor.model.elements import STRENGTHS, Model
from cpeditor.model.suite import Frame, FrameKind, Suite, frame_id
from cpeditor.workflows.checking import checked_engine, in_file_order
from cpeditor.workflows.options import Options


@dataclass(frozen=True)
class Generated:
    suite: Suite
    summary: str


def generate_suite(model: Model, options: Options, task: Task) -> Generated:
    """Raises ModelError, UsageError, or Stopped if stopped before there is a complete suite."""
    options = options.resolved(model)
    if options.criterion in STRENGTHS:
        counts = [sum(choice.is_ordinary for choice in column.choices) for column in model.columns]
        check_size(counts, STRENGTHS[options.criterion], _groups(model))
    return _Generator(model, options, task).run()


class _Generator:
    def __init__(self, model: Model, options: Options, task: Task) -> None:
        self._model, self._options, self._task = model, options, task
        self._engine, self._warnings = checked_engine(model, task)
        self._compiled = self._engine.compiled
        weights = {cell: c.weight for cell, c in self._compiled.choices() if c.weight != 1}
        self._request = Request(1, weights=weights, seed=options.seed or 0, effort="quick")
        self._special = SpecialFrames(self._engine, options.errors or "", self._request)
        self._covering: Covering | None = None

    def run(self) -> Generated:
        # The search goes last: it alone can be stopped with a complete result.
        special, breaking = self._special.of_choices(), self._special.of_rules()
        required = self._required(special)
        ordinary = self._ordinary_rows(required)
        kinds: dict[Row, FrameKind] = dict.fromkeys(ordinary, "ordinary")
        for row in special:
            kinds[row] = "error" if any(c.error for c in self._compiled.held(row)) else "single"
        for row in breaking:
            kinds[row] = "error"
        warnings = (*self._warnings, *self._special.warnings, *undecided_inputs(self._engine))
        suite = Suite(
            tuple(self._compiled.positions), _frames(self._compiled, kinds), in_file_order(warnings)
        )
        return Generated(suite, self._summary(suite))

    def _required(self, special: list[Row]) -> list[tuple[Cell, ...]]:
        """The combinations for ordinary frames to hold. The others' frames join `special`."""
        required = []
        for combination in self._model.generation.include:
            cells = cells_of(self._compiled, combination) or ()
            if not isinstance(self._engine.ordinary.complete(cells), Conflict):
                required.append(cells)
            elif not _is_held(cells, special):
                row = self._special.holding(cells)
                if row is None:
                    cause = "Every frame that holds this required combination has two Errors."
                    raise ModelError(self._model.problem(combination, "cells", cause, "Change it."))
                special.append(row)
        return required

    def _ordinary_rows(self, required: Sequence[tuple[Cell, ...]]) -> list[Row]:
        engine, options = self._engine, self._options
        if options.criterion in STRENGTHS:
            request = replace(
                self._request,
                strength=STRENGTHS[options.criterion],
                groups=_groups(self._model),
                required=tuple(required),
                effort=options.effort,
                deadline=options.time_limit and self._task.started + 0.9 * options.time_limit,
            )
            self._covering = cover(engine.ordinary, request, self._task)
            return self._covering.rows
        if options.criterion == "all":
            return every_frame(engine)
        if self._model.generation.groups:
            cause = f"Groups raise the strength of covering arrays; {options.criterion} has none."
            self._warn(cause, "Use each-choice, pairwise or higher to cover them.")
        if options.criterion == "random":
            count = options.count or 0
            rows = random_frames(engine, count, options.seed or 0, self._joined([], required))
            if len(rows) < count:
                self._warn(
                    f"Only {counted(len(rows), 'feasible frame')} found.", "Lower the count."
                )
            return rows
        rows = self._joined(base_choice(self._special.baseline, options.criterion or ""), required)
        if options.criterion == "bc":
            self._warn_of_lost_choices(rows)
        return rows

    def _joined(self, rows: list[Row], required: Iterable[Sequence[Cell]]) -> list[Row]:
        for cells in required:
            if not _is_held(cells, rows):
                rows += filter(None, [self._special.holding(cells)])
        return rows

    def _warn_of_lost_choices(self, rows: Sequence[Row]) -> None:
        held = [set(values) for values in zip(*rows, strict=True)]
        for (c, v), choice in self._compiled.choices():
            if self._engine.ordinary.has((c, v)) and v not in held[c]:
                cause = f"BC loses {self._compiled.label((c, v))}: it takes more than one change."
                fix = "Use cbc to cover it."
                self._warnings.append(self._model.problem(choice, "", cause, fix, "warning"))

    def _warn(self, cause: str, fix: str) -> None:
        self._warnings.append(Problem(cause, fix, "warning", self._model.path))

    def _summary(self, suite: Suite) -> str:
        kinds = Counter(frame.kind for frame in suite)
        summary = f"{self._options.criterion}: {counted(len(suite), 'frame')}"
        if len(kinds) > 1:
            summary += f" ({listed(f'{n:,} {kind}' for kind, n in kinds.items())})"
        if covering := self._covering:
            bound = covering.lower_bound + len(suite) - len(covering.rows)
            summary += (
                f"; {counted(covering.covered, 'tuple')} covered, "
                f"{covering.infeasible:,} infeasible; lower bound {bound:,}"
            )
            if len(covering.rows) <= covering.lower_bound:
                summary += ", proven minimal"
            elif self._task.stopped:
                summary += "; stopped early"
        return summary


def _groups(model: Model) -> tuple[tuple[tuple[int, ...], int], ...]:
    """Those without errors, since this is also asked before the model is checked."""
    positions = {column.name: c for c, column in enumerate(model.columns)}
    return tuple(
        (tuple(sorted(positions[name] for name in group.columns)), group.strength)
        for group in model.generation.groups
        if positions.keys() >= set(group.columns) and 1 <= group.strength <= len(set(group.columns))
    )


def _is_held(cells: Sequence[Cell], rows: Iterable[Row]) -> bool:
    return any(all(row[c] == v for c, v in cells) for row in rows)


def _frames(compiled: CompiledModel, kinds: dict[Row, FrameKind]) -> tuple[Frame, ...]:
    columns = tuple(compiled.positions)
    frames: dict[str, Frame] = {}
    for row, kind in kinds.items():
        cells = tuple(map(list.__getitem__, compiled.names, row))
        identifier = frame_id(columns, cells, frames)
        frames[identifier] = Frame(identifier, kind, cells, compiled.positions)
    return tuple(frames.values())
