"""Stored suites: reading one, and holding it against the model as that is now."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from cpeditor.base.problems import Problem
from cpeditor.base.task import Task
from cpeditor.criteria.special import breakable
from cpeditor.formats.suite_reader import read_suite
from cpeditor.logic.engine import Engine
from cpeditor.logic.verdicts import Judge, Verdict
from cpeditor.model.elements import Model
from cpeditor.model.suite import Frame, Suite
from cpeditor.workflows.checking import checked_engine


def load_suite(model: Model, path: Path, task: Task) -> Suite:
    """Raises UsageError for an unreadable file, and ModelError for a model with errors."""
    return judge_suite(model, read_suite(model, path), task)


def judge_suite(model: Model, suite: Suite, task: Task) -> Suite:
    """The suite in the model's columns, with each frame's kind as the model has it now."""
    return judged(checked_engine(model, task)[0], suite)[0]


def judged(engine: Engine, suite: Suite, errors: str | None = None) -> tuple[Suite, list[Verdict]]:
    """With no `errors` mode, a row that calls itself an Error frame may break any one rule."""
    suite = suite.in_columns(tuple(engine.compiled.positions))
    judge, frames, verdicts = Judge(engine), list[Frame](), list[Verdict]()
    for frame in suite:
        engine.task.report("Checking the frames", len(frames) / len(suite))
        mode = errors or ("robust" if frame.kind == "error" else "once")
        verdict = judge.verdict(frame.cells, partial(breakable, errors=mode))
        verdicts.append(verdict)
        same = (frame.kind, frame.why_invalid) == (verdict.kind, verdict.why)
        frames.append(frame if same else replace(frame, kind=verdict.kind, why_invalid=verdict.why))
    return replace(suite, frames=tuple(frames)), verdicts


def invalid_frames(suite: Suite) -> list[Problem]:
    fix = "Correct the row, or remove it."
    return [
        Problem(
            f"Frame {frame.id} is invalid. {frame.why_invalid}",
            fix,
            file=suite.path,
            line=frame.line,
        )
        for frame in suite
        if frame.kind == "invalid"
    ]
