"""Shrinking a complete suite by local search, and spending its free cells on heavy values."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from cpeditor.base.task import Stopped
from cpeditor.logic.formula import Cell
from cpeditor.tuples import kernels
from cpeditor.tuples.arrays import BEST_ROWS, Bytes, Ints, Suite
from cpeditor.tuples.ledger import Ledger, slices

_STAGE = "Shrinking the suite"
_SLICE_WORK = 20_000_000
_SLICES_PER_REVIEW = 8
_SCORED_GAPS = 128


@dataclass(frozen=True)
class Budget:
    """In units of work, which are roughly nanoseconds; `deadline` is by `time.monotonic`."""

    patience: float  # Without finding a smaller suite.
    total: float
    deadline: float | None = None


class Search:
    """`rows` is always a complete suite that the space has accepted.

    `locked` marks the cells that must stay in the first rows, which are never dropped.
    """

    def __init__(self, ledger: Ledger, rows: Ints, locked: Bytes) -> None:
        self.rows = rows
        self._coded = ledger.coded
        self._layout = ledger.layout
        self._locked = locked

    def shrink(self, lower_bound: int, budget: Budget) -> None:
        with suppress(Stopped):
            self._shrink(max(lower_bound, len(self._locked), 1), budget)

    def prefer(self, weights: Mapping[Cell, int]) -> None:
        """Move cells that coverage leaves free to heavier values, until none can move."""
        by_code = [
            weights.get((column, value), 1)
            for column, values in enumerate(self._coded.values)
            for value in values
        ]
        ranks = np.unique([*by_code, 1], return_inverse=True)[1].astype(np.int64)
        if not ranks.any():
            return
        coded = self._coded
        with suppress(Stopped):
            suite = self._load("Applying weights")
            moved, retries = True, len(self.rows)
            while moved:
                moved = False
                for index, row in enumerate(suite.rows):
                    coded.task.check()
                    rules = coded.rules
                    kernels.prefer_heavy(self._layout, suite, rules, coded.scratch, index, ranks)
                    changed = np.flatnonzero(row != self.rows[index]).tolist()
                    if changed and coded.accepts(row):
                        self.rows[index], moved = row, True
                    elif changed:
                        for column in changed:
                            code = int(self.rows[index, column])
                            kernels.set_cell(self._layout, suite, index, column, code)
                        # The rules that the refusal taught may leave another way.
                        retries -= 1
                        moved |= retries >= 0

    def _shrink(self, goal: int, budget: Budget) -> None:
        coded, work = self._coded, self._coded.scratch.work
        started = improved = reviewed = int(work[0])
        began = time.monotonic()
        suite, accepted = None, self.rows
        stride = len(self.rows)  # How many rows may go before the space sees the result.
        finished = budget.deadline is not None and began >= budget.deadline
        while len(self.rows) > goal and not finished:
            if suite is None:
                suite, accepted = self._load(_STAGE), self.rows.copy()
                work[0] += len(self.rows) * self._layout.members.size
            size = int(suite.counters[BEST_ROWS])
            next_goal = max(goal, len(self.rows) - stride)
            limit = int(work[0] + min(_SLICE_WORK, budget.patience))
            hopeful = kernels.shrink(
                self._layout, suite, coded.rules, coded.scratch, len(self._locked), next_goal, limit
            )
            now = int(work[0])
            if suite.counters[BEST_ROWS] < size:
                size, improved = int(suite.counters[BEST_ROWS]), now
            spent = max((now - improved) / budget.patience, (now - started) / budget.total)
            if budget.deadline is not None:
                spent = max(spent, (time.monotonic() - began) / (budget.deadline - began))
            finished = spent >= 1 or not hopeful or coded.task.stopped
            due = finished or size <= next_goal or now - reviewed > _SLICES_PER_REVIEW * _SLICE_WORK
            if due and size < len(self.rows):
                reviewed = now
                if not self._review(suite, accepted):
                    # Each refusal teaches the rules something; it also costs work, so this ends.
                    suite, stride = None, 1
                    work[0] += _SLICE_WORK // 20
            coded.task.report(_STAGE, min(spent, 1))

    def _review(self, suite: Suite, accepted: Ints) -> bool:
        """Take the search's best suite if the space accepts it. Only changed rows are asked."""
        active = suite.best_active[: suite.counters[BEST_ROWS]]
        changed = active[(suite.best[active] != accepted[active]).any(axis=1)]
        refused = [index for index in changed if not self._coded.accepts(suite.best[index])]
        if not refused:
            accepted[changed] = suite.best[changed]
            self.rows = suite.best[active]
        return not refused

    def _load(self, stage: str) -> Suite:
        layout, count = self._layout, len(self.rows)
        sets, width = layout.members.shape
        locked = np.zeros(self.rows.shape, np.uint8)
        locked[: len(self._locked)] = self._locked
        suite = Suite(
            rows=self.rows.copy(),
            locked=locked,
            active=np.arange(count, dtype=np.int32),
            tally=np.zeros((layout.offsets[-1], 3), np.int32),
            loss=np.zeros(self.rows.shape, np.int64),
            changed_at=np.full(self.rows.shape, -(2**31), np.int64),
            gaps=np.empty((3 * sets + 4096, 2), np.int32),
            gap_cells=np.zeros((_SCORED_GAPS, 2, width), np.int32),
            best=self.rows.copy(),
            best_active=np.arange(count, dtype=np.int32),
            counters=np.array([count, 0, 0, count], np.int64),
        )
        for first, last in slices(sets, count, self._coded.task, stage):
            kernels.tally_rows(layout, suite, first, last)
        return suite
