"""Reordering the suite by coverage, or keeping its best frames, as one step of undo."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QWidget

from cpeditor.base import limits
from cpeditor.base.problems import Error, counted
from cpeditor.base.task import Task
from cpeditor.gui.coverage.measurement import Measurement
from cpeditor.gui.document import Document, State
from cpeditor.gui.kit import dialogs
from cpeditor.gui.kit.jobs import Job
from cpeditor.gui.kit.widgets import ActionButton, action
from cpeditor.model.elements import Model
from cpeditor.model.suite import Suite
from cpeditor.workflows.tracking import origin_of, with_origin

_USUALLY_KEPT = 10


class OrderingBar(QWidget):
    def __init__(self, document: Document, measurement: Measurement) -> None:
        super().__init__()
        self._document, self._measurement = document, measurement
        self.job = Job(self)
        tip = "Put first the frames that add the most at the chosen strength"
        order = action(self, "Order by Coverage", self._order, icon="sort-descending", tip=tip)
        tip = "Order by coverage, and delete all but this many frames"
        keep = action(self, "Keep Best", self._keep, icon="content-cut", tip=tip)
        self.order_button, self.keep_button = ActionButton(order), ActionButton(keep)
        self.count = QSpinBox(minimum=1, maximum=limits.FRAMES, value=_USUALLY_KEPT)
        self.count.setAccessibleName("Number of frames to keep")
        self.count.setToolTip("Number of frames to keep")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.order_button, self.keep_button, self.count):
            layout.addWidget(widget)
        self.job.succeeded.connect(self._on_ordered)
        self.job.failed.connect(self._on_failed)
        measurement.discarded.connect(self.job.cancel)

    def refresh(self) -> None:
        measurement, survey = self._measurement, self._measurement.survey
        self.setEnabled(survey is not None and not measurement.refusal(measurement.strength))

    def _order(self) -> None:
        self._start(None)

    def _keep(self) -> None:
        self._start(self.count.value())

    def _start(self, first: int | None) -> None:
        model, suite = self._document.model, self._document.suite
        assert suite
        self.job.start(partial(_reordered, model, suite, first, self._measurement.strength))

    def _on_ordered(self, ordered: Suite) -> None:
        document, before = self._document, self._document.suite
        assert before
        suite = replace(ordered, warnings=before.warnings)
        if len(suite) < len(before):
            suite = with_origin(suite, replace(origin_of(before), was_enough=False))
            summary = f"{counted(len(suite), 'frame')}; the best of {len(before):,} by coverage"
            label = f"Keep Best {counted(len(suite), 'Frame')}"
            document.step(label, State(document.model, suite, summary, basis=None))
        elif suite == before:
            document.announce("The frames are in that order already.")
        else:
            document.step("Order by Coverage", replace(document.state, suite=suite))

    def _on_failed(self, error: Error) -> None:
        dialogs.show_error(self, "The frames could not be ordered.", error)


def _reordered(model: Model, suite: Suite, first: int | None, strength: int, task: Task) -> Suite:
    from cpeditor.workflows.measuring import reordered

    return reordered(model, suite, task, "coverage", first, strength)
