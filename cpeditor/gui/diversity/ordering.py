"""Reordering the suite by diversity, or keeping its best frames, as one step of undo."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from cpeditor.base.problems import counted
from cpeditor.base.task import Task
from cpeditor.gui.diversity.controls import Comparison
from cpeditor.gui.document import Document, State
from cpeditor.gui.kit.jobs import Job
from cpeditor.model.suite import Suite
from cpeditor.workflows.tracking import origin_of, with_origin


class Ordering(QObject):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._begun = document, document.state
        self.job = Job(self)
        self.job.succeeded.connect(self._on_ordered)
        document.model_changed.connect(self._drop_if_overtaken)
        document.suite_changed.connect(self._drop_if_overtaken)

    def start(self, compared: Comparison, first: int | None) -> None:
        self._begun = self._document.state
        self.job.start(partial(_reordered, self._begun, compared, first))

    def _drop_if_overtaken(self) -> None:
        document, begun = self._document, self._begun
        is_same = document.suite is begun.suite and document.model is begun.model
        if self.job.running and not is_same:
            self.job.cancel()
            document.announce("The frames were not reordered: they or the model changed meanwhile.")

    def _on_ordered(self, suite: Suite) -> None:
        document, before = self._document, self._document.suite
        assert before is not None
        suite = replace(suite, warnings=before.warnings)
        if len(suite) < len(before):
            # What generating said of the suite would claim a coverage that may be gone.
            suite = with_origin(suite, replace(origin_of(suite), was_enough=False))
            summary = f"The {len(suite):,} most diverse of {counted(len(before), 'frame')}"
            label = f"Keep the Best {counted(len(suite), 'Frame')}"
            document.step(label, State(document.model, suite, summary, basis=None))
            document.announce(f"{summary} are kept. Coverage may have dropped.")
        elif suite.frames == before.frames:
            document.announce("The frames are in that order already.")
        else:
            basis = None if document.is_stale else document.state.basis
            document.step("Reorder by Diversity", replace(document.state, suite=suite, basis=basis))
            document.announce("The frames are now in order of diversity.")


def _reordered(state: State, compared: Comparison, first: int | None, task: Task) -> Suite:
    from cpeditor.workflows.measuring import reordered

    assert state.suite is not None
    how = compared.metric, compared.parts, compared.traces()
    return reordered(state.model, state.suite, task, "diversity", first, None, *how)
