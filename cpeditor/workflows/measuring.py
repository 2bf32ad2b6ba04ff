"""Measuring a suite, generated or not, against a model."""

from cpeditor.base.task import Task
from cpeditor.logic.engine import Engine
from cpeditor.measure.coverage import CoverageStudy
from cpeditor.model.elements import Model
from cpeditor.model.suite import Suite
from cpeditor.workflows.checking import checked_engine
from cpeditor.workflows.suites import judged


def study_coverage(model: Model, suite: Suite, task: Task) -> tuple[CoverageStudy, Suite, Engine]:
    """Also the suite as the model judges it now. Raises ModelError."""
    engine = checked_engine(model, task)[0]
    suite, verdicts = judged(engine, suite)
    return CoverageStudy(engine, verdicts), suite, engine
