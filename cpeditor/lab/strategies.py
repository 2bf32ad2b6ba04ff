"""Whether suites of more diverse scenarios find more faults, judged by look-up in a pool."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import tee
from statistics import fmean, stdev

import numpy as np

from cpeditor.base.task import Task
from cpeditor.criteria.strategies import Picking, random_draws
from cpeditor.lab.adequacy import requirements
from cpeditor.lab.evidence import Evidence, Matrix
from cpeditor.lab.results import Table

_STRATEGIES = ("baseline", "high", "low", "even")
_REPEATS = 30
_NOTABLE_COVERAGE = 0.005
_CRITICAL_T = 2.045  # Student's, two-sided at 5%, with the 29 degrees that the repeats ensure.


@dataclass(frozen=True)
class StrategyResult:
    """Means over `repeats` suites; `kill_spread` is a standard deviation.

    Shares are of what the whole pool covers and kills. `kill_rate` is None if it kills nothing.
    """

    name: str
    size: float
    context_diversity: float
    coverage: float
    kill_rate: float | None
    kill_spread: float = 0
    repeats: int = _REPEATS


def compare_strategies(
    evidence: Evidence, diversities: Sequence[int], seed: int, task: Task
) -> tuple[StrategyResult, ...]:
    """Suites are built to cover the pool's branches and definition-use pairs."""
    items = np.hstack([requirements(evidence, "all-uses"), evidence.branches])
    covers = [int.from_bytes(np.packbits(row).tobytes()) for row in items]
    suites: dict[str, list[list[int]]] = {name: [] for name in _STRATEGIES}
    for repeat in range(_REPEATS):
        task.report("Comparing strategies", repeat / _REPEATS)
        draws = random_draws(len(covers), random.Random(f"{seed} {repeat}"))
        for name, own in zip(suites, tee(draws, len(suites)), strict=True):
            suites[name].append(Picking(name, covers, diversities).run(own, task).tests)
    return tuple(_result(*each, items, evidence.kills, diversities) for each in suites.items())


def strategy_table(results: Sequence[StrategyResult]) -> Table:
    headings = ("Strategy", "Scenarios", "Context diversity", "Coverage", "Kill rate")
    rows = tuple(
        (
            each.name,
            f"{each.size:.1f}",
            f"{each.context_diversity:.1f}",
            f"{each.coverage:.1%}",
            "n/a" if each.kill_rate is None else f"{each.kill_rate:.1%} ± {each.kill_spread:.1%}",
        )
        for each in results
    )
    by_name = {each.name: each for each in results}
    note = _verdict(by_name["high"], by_name["baseline"]) if results else ""
    return Table("Strategies for scenarios", headings, rows, note)


def _result(
    name: str, suites: list[list[int]], items: Matrix, kills: Matrix, diversities: Sequence[int]
) -> StrategyResult:
    rates = _shares(kills, suites)
    return StrategyResult(
        name,
        fmean(map(len, suites)),
        fmean(fmean([diversities[test] for test in suite] or [0]) for suite in suites),
        fmean(_shares(items, suites) or [1]),
        fmean(rates) if rates else None,
        stdev(rates) if rates else 0,
    )


def _shares(matrix: Matrix, suites: list[list[int]]) -> list[float]:
    possible = int(matrix.any(axis=0).sum())
    return [int(matrix[suite].any(axis=0).sum()) / possible for suite in suites if possible]


def _verdict(high: StrategyResult, baseline: StrategyResult) -> str:
    if high.kill_rate is None or baseline.kill_rate is None:
        return "No scenario kills a mutant, so the strategies cannot be compared."
    gain = high.kill_rate - baseline.kill_rate
    error = math.sqrt(sum(each.kill_spread**2 / each.repeats for each in (high, baseline)))
    margin = _CRITICAL_T * error
    if abs(gain) <= margin:
        verdict = "No significant difference between high and the baseline"
    else:
        verdict = f"High {'beat' if gain > 0 else 'did worse than'} the baseline beyond noise"
    is_starved = baseline.coverage - high.coverage > _NOTABLE_COVERAGE
    caveat = " High covered less: it seldom picks scenarios of low diversity." * is_starved
    return (
        f"{verdict}: {100 * gain:+.1f} points of kill rate (95% interval "
        f"{100 * (gain - margin):+.1f} to {100 * (gain + margin):+.1f}).{caveat} Each row is "
        f"the mean of {high.repeats} suites, ± one standard deviation; shares are of what the "
        "whole pool covers and kills."
    )
