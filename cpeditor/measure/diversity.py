"""How varied a suite is. Invalid frames are left out.

`traces` has a text by frame id, compared as one more cell. Frames that it lacks are left out too.
"""

import random
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from cpeditor.base import limits
from cpeditor.base.problems import Problem, UsageError
from cpeditor.base.task import Task
from cpeditor.measure import distances
from cpeditor.measure.distances import Matrix
from cpeditor.model.suite import Suite

# Frames this close are near-duplicates: a share of the compared cells (one at least), or an NCD.
_NEAR_SHARE = 0.1
_NEAR_NCD = 0.2
LISTED_PAIRS = 1_000

Traces = Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Diversity:
    """`matrix` is between `frames`, which are positions in the suite: a sample if it is long.

    `mean_hamming` is in categories, and always of all the `counted` frames.
    """

    metric: str
    counted: int
    mean_hamming: float
    frames: list[int]
    matrix: Matrix
    near: float

    @property
    def is_sample(self) -> bool:
        return len(self.frames) < self.counted

    @property
    def mean(self) -> float:
        return float(self.matrix.sum()) / max(len(self.frames) * (len(self.frames) - 1), 1)

    def nearest(self) -> list[tuple[int, float]]:
        """For each of `frames`: its nearest neighbour's position in the suite, and how far."""
        if len(self.frames) < 2:
            return []
        others = self.matrix.copy()
        np.fill_diagonal(others, np.inf)
        return [(self.frames[j], float(others[i, j])) for i, j in enumerate(others.argmin(axis=1))]

    def near_duplicates(self) -> list[tuple[int, int, float]]:
        """Pairs of positions in the suite, the closest first; at most a thousand."""
        close = np.flatnonzero(np.triu(self.matrix <= self.near, 1))
        first, second = np.divmod(close, len(self.matrix))
        apart = self.matrix[first, second]
        closest = np.argsort(apart, kind="stable")[:LISTED_PAIRS]
        return [(self.frames[first[k]], self.frames[second[k]], float(apart[k])) for k in closest]


def measure_diversity(
    suite: Suite, metric: str, parts: Collection[str], task: Task, traces: Traces | None = None
) -> Diversity:
    valid, rows = _valid(suite, traces), _rows(suite, parts, traces)
    choices = [suite[n].cells for n in valid]
    codes = distances.encoded(choices)
    totals = distances.hamming_totals(codes)
    mean = float(totals.sum()) / max(len(valid) * (len(valid) - 1), 1)
    most = limits.NCD_FRAMES if metric == "ncd" else limits.HAMMING_FRAMES
    frames = sorted(random.Random(0).sample(valid, most)) if len(valid) > most else valid
    sample = [rows[n] for n in frames]
    if metric == "ncd":
        return Diversity(
            metric, len(valid), mean, frames, distances.ncd_matrix(sample, task), _NEAR_NCD
        )
    if sample != choices:
        codes = distances.encoded(sample)
    near = max(1, int(_NEAR_SHARE * len(codes)))
    return Diversity(metric, len(valid), mean, frames, distances.hamming_matrix(codes, task), near)


def most_diverse_first(
    suite: Suite,
    metric: str,
    parts: Collection[str],
    count: int,
    task: Task,
    traces: Traces | None = None,
) -> list[int]:
    """The positions of `count` frames, each farthest from those before; any left out last."""
    valid, rows = _valid(suite, traces), _rows(suite, parts, traces)
    picks, sample = min(count, len(valid)), [rows[n] for n in valid]
    work = len(valid) * (len(valid) if metric == "ncd" else picks)
    if work > (4 * limits.NCD_FRAMES**2 if metric == "ncd" else limits.ORDERED_PAIRS):
        cause = f"Ordering {len(valid):,} frames by diversity compares {work:,} pairs: too many."
        fix = (
            "Use Hamming distance."
            if metric == "ncd"
            else "Pick fewer frames, or order by coverage."
        )
        raise UsageError(Problem(cause, fix, file=suite.path))
    if metric == "ncd":
        matrix = distances.ncd_matrix(sample, task)
        order = _farthest_first(matrix.sum(axis=1), matrix.__getitem__)
    else:
        codes = distances.encoded(sample)
        totals = distances.hamming_totals(codes).astype(np.float64)
        order = _farthest_first(totals, partial(distances.hamming_from, codes))
    chosen: list[int] = []
    for _, number in zip(range(picks), order, strict=False):
        task.check()
        task.report("Ordering by diversity", len(chosen) / picks)
        chosen.append(valid[number])
    return [*chosen, *sorted(set(range(len(suite))) - set(valid))][:count]


def _valid(suite: Suite, traces: Traces | None) -> list[int]:
    valid = (number for number, frame in enumerate(suite) if frame.kind != "invalid")
    return [number for number in valid if traces is None or suite[number].id in traces]


def _rows(suite: Suite, parts: Collection[str], traces: Traces | None) -> list[tuple[str, ...]]:
    rows = distances.compared_cells(suite, parts)
    if traces is not None:
        return [(*row, traces.get(frame.id, "")) for row, frame in zip(rows, suite, strict=True)]
    if rows and not rows[0]:
        cause = f"The suite has no {' or '.join(parts) or 'chosen'} columns to compare."
        raise UsageError(Problem(cause, "Compare choices too.", file=suite.path))
    return rows


def _farthest_first(totals: Matrix, distances_from: Callable[[int], Matrix]) -> Iterator[int]:
    """Starts with the most outlying row. A tie goes to the row farthest from all those picked."""
    nearest, summed = np.full(len(totals), np.inf), np.zeros(len(totals))
    pick = int(totals.argmax())
    while True:
        yield pick
        apart = distances_from(pick)
        nearest, summed = np.minimum(nearest, apart), summed + apart
        nearest[pick] = -1
        pick = int(np.where(nearest == nearest.max(), summed, -1).argmax())
