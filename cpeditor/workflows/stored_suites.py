"""The suite saved beside a model: bringing it back, and whether it still suits the model."""

from dataclasses import dataclass
from pathlib import Path

from cpeditor.base.problems import ModelError, counted
from cpeditor.base.task import Task
from cpeditor.formats.suite_reader import read_suite
from cpeditor.logic.engine import Engine
from cpeditor.logic.findings import examine
from cpeditor.model.elements import Model
from cpeditor.model.suite import Suite
from cpeditor.workflows.checking import checked_engine
from cpeditor.workflows.saving import digest
from cpeditor.workflows.suites import judged


@dataclass(frozen=True)
class StoredSuite:
    path: Path
    digest: str | None
    suite: Suite
    is_current: bool

    @property
    def summary(self) -> str:
        return f"{counted(len(self.suite), 'frame')} from {self.path.name}"


def read_stored_suite(model: Model, path: Path, task: Task) -> StoredSuite:
    """Raises UsageError for an unreadable file. A model with errors gets its suite unjudged."""
    before = digest(path)
    suite = read_suite(model, path)
    try:
        engine = checked_engine(model, task)[0]
    except ModelError:
        return StoredSuite(path, before, suite, is_current=False)
    suite = judged(engine, suite)[0]
    return StoredSuite(path, before, suite, is_current(engine, suite))


def is_current(engine: Engine, suite: Suite) -> bool:
    """Whether a judged suite is whole and valid, and holds every live choice.

    A column that the file lacked is empty, so its frames are partial. Nothing records the
    criterion, so the coverage of combinations is not tested.
    """
    if not suite or any(frame.kind == "invalid" or "" in frame.cells for frame in suite):
        return False
    compiled = engine.compiled
    dead = {each.choice_id for each in examine(engine).dead_choices}
    wants_errors = compiled.model.generation.errors != "none"
    held = {cell for frame in suite for cell in enumerate(frame.cells)}
    ordinary = {c for frame in suite if frame.kind == "ordinary" for c in enumerate(frame.cells)}
    return all(
        (c, choice.name) in (ordinary if engine.ordinary.has((c, v)) else held)
        for (c, v), choice in compiled.choices()
        if choice.id not in dead and (wants_errors or not choice.error)
    )
