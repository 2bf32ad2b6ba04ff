"""Measuring and ordering a suite, generated or not. Each raises ModelError or UsageError."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from cpeditor.base.task import Task
from cpeditor.logic.engine import Engine
from cpeditor.measure.coverage import CoverageStudy
from cpeditor.measure.diversity import Diversity, measure_diversity, most_diverse_first
from cpeditor.model.elements import STRENGTHS, Model
from cpeditor.model.suite import Suite
from cpeditor.workflows.checking import checked_engine
from cpeditor.workflows.options import METRICS, ORDERS, PARTS, one_of
from cpeditor.workflows.suites import judge_suite, judged


@dataclass(frozen=True)
class Studied:
    """`suite` is as the model judges it now."""

    suite: Suite
    engine: Engine
    coverage: CoverageStudy


def usual_strength(model: Model) -> int:
    """That of the model's own criterion, else pairs."""
    return STRENGTHS.get(model.generation.criterion, 2)


def study(model: Model, suite: Suite, task: Task) -> Studied:
    engine = checked_engine(model, task)[0]
    suite, verdicts = judged(engine, suite)
    return Studied(suite, engine, CoverageStudy(engine, verdicts))


def diversity(
    model: Model,
    suite: Suite,
    task: Task,
    metric: str = "hamming",
    parts: Collection[str] = ("choices",),
) -> tuple[Suite, Diversity]:
    metric, parts = one_of("metric", metric, METRICS), [one_of("part", p, PARTS) for p in parts]
    suite = judge_suite(model, suite, task)
    return suite, measure_diversity(suite, metric, parts, task)


def reordered(
    model: Model,
    suite: Suite,
    task: Task,
    by: str = "coverage",
    first: int | None = None,
    strength: int | None = None,
    metric: str = "hamming",
    parts: Collection[str] = ("choices",),
) -> Suite:
    """So that every prefix covers as much, or is as diverse, as a greedy pick can make it."""
    by = one_of("order", by, ORDERS)
    metric, parts = one_of("metric", metric, METRICS), [one_of("part", p, PARTS) for p in parts]
    studied, count = study(model, suite, task), len(suite) if first is None else first
    if by == "coverage":
        order = studied.coverage.best_first(strength or usual_strength(model))[:count]
    else:
        order = most_diverse_first(studied.suite, metric, parts, count, task)
    return replace(studied.suite, frames=tuple(studied.suite.frames[number] for number in order))
