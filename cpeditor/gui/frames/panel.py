"""The Frames tab: options above, the suite below."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from cpeditor.base.problems import Error
from cpeditor.base.task import Task
from cpeditor.gui.document import Document, State
from cpeditor.gui.frames.export import ExportCommand
from cpeditor.gui.frames.options_form import OptionsForm
from cpeditor.gui.frames.progress import ProgressStrip
from cpeditor.gui.frames.table import FrameTable
from cpeditor.gui.kit import dialogs
from cpeditor.gui.kit.jobs import Job
from cpeditor.gui.kit.problem_list import ProblemList
from cpeditor.gui.kit.widgets import ActionButton, EmptyState, action, label
from cpeditor.model.elements import Model
from cpeditor.model.suite import Suite
from cpeditor.workflows.options import Options

if TYPE_CHECKING:
    from cpeditor.workflows.generating import Generated

_MOST_WARNING_LINES = 4


class FramesPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.job = Job(self)
        self.generate_action = action(
            self,
            "&Generate",
            self._generate,
            icon="play",
            shortcut="Ctrl+G",
            tip="Generate frames by the chosen criterion",
        )
        self.stop_action = action(
            self,
            "&Stop",
            self._stop,
            icon="stop",
            shortcut="Ctrl+.",
            tip="Stop, and keep the best complete suite so far",
        )
        self.export_action = ExportCommand(document, self).action

        self.form = OptionsForm()
        self.generate_button = ActionButton(self.generate_action)
        self.generate_button.setDefault(True)
        self.progress = ProgressStrip(self.stop_action)
        self.summary = label(wrap=True)
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.export_button = ActionButton(self.export_action)
        self.warnings = ProblemList("Warnings about the suite")
        self.empty = EmptyState()
        self.table = FrameTable()
        self._outcome = QWidget()
        self._pages = QStackedWidget()
        self._lay_out()

        self.form.submitted.connect(self.generate_action.trigger)
        self.warnings.place_chosen.connect(document.reveal)
        self.job.progressed.connect(self._on_progress)
        self.job.succeeded.connect(self._on_generated)
        self.job.failed.connect(self._on_failed)
        self.job.stopped.connect(self._on_stopped)
        self.job.running_changed.connect(self._show_state)
        document.model_changed.connect(self.job.cancel)
        document.loaded.connect(self._reset_options)
        document.report_changed.connect(self._show_state)
        document.report_changed.connect(self._show_warnings)
        document.suite_changed.connect(self._show_suite)
        self._show_suite()

    def _lay_out(self) -> None:
        request = QHBoxLayout()
        request.setSpacing(12)
        request.addWidget(self.form, stretch=1)
        request.addWidget(self.generate_button, alignment=Qt.AlignmentFlag.AlignTop)
        outcome = QHBoxLayout(self._outcome)
        outcome.setContentsMargins(0, 0, 0, 0)
        outcome.addWidget(self.summary, stretch=1)
        outcome.addWidget(self.export_button)
        for button in (self.generate_button, self.progress.stop_button, self.export_button):
            button.setMinimumWidth(self.generate_button.sizeHint().width() + 20)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.table)
        layout = QVBoxLayout(self)
        layout.setSpacing(8)
        layout.addLayout(request)
        layout.addWidget(self.progress)
        layout.addWidget(self._outcome)
        layout.addWidget(self.warnings)
        layout.addWidget(self._pages, stretch=1)

    def _reset_options(self) -> None:
        self.form.reset(self._document.model)

    def _generate(self) -> None:
        self.progress.show_progress("Starting…")
        self.job.start(partial(_generate, self._document.model, self.form.options()))

    def _stop(self) -> None:
        self.job.stop()
        self.progress.show_progress("Stopping…")
        self._show_state()

    def _on_progress(self, stage: str, fraction: float | None) -> None:
        if not self.job.stopping:
            self.progress.show_progress(stage, fraction)

    def _on_failed(self, error: Error) -> None:
        dialogs.show_error(self, "No frames could be generated.", error)

    def _on_generated(self, generated: "Generated") -> None:
        model = self._document.model
        self._document.step("Generate", State(model, generated.suite, generated.summary, model))

    def _on_stopped(self) -> None:
        self._document.announce("Stopped before there was a complete suite.")

    def _show_suite(self) -> None:
        generated = self._document.suite
        suite = generated or Suite((), ())
        self.summary.setText(self._document.state.summary)
        self.table.show_suite(suite)
        self._pages.setCurrentWidget(self.table if generated else self.empty)
        self._show_warnings()
        self._show_state()

    def _show_warnings(self) -> None:
        """Those about the suite alone: the model's are under Problems already."""
        generated, known = self._document.suite, set(self._document.problems)
        warnings = [w for w in generated.warnings if w not in known] if generated else []
        self.warnings.show_problems(warnings)
        self.warnings.setVisible(bool(warnings))
        lines = min(len(warnings) + 1, _MOST_WARNING_LINES)
        self.warnings.setFixedHeight(lines * (self.fontMetrics().height() + 5))

    def _show_state(self) -> None:
        document, running = self._document, self.job.running
        self.generate_action.setEnabled(document.opened is not None and not running)
        self.stop_action.setEnabled(running and not self.job.stopping)
        self.progress.setVisible(running)
        self._outcome.setVisible(document.suite is not None and not running)
        if running:
            self.empty.say("Generating…", "Stop keeps the best complete suite found so far.")
        elif any(problem.is_error for problem in document.problems):
            self.empty.say("The model has errors", "They are listed under Problems.")
        else:
            self.empty.say("No frames yet", "Pick a criterion, then press Generate.")


def _generate(model: Model, options: Options, task: Task) -> "Generated":
    from cpeditor.workflows.generating import generate_suite

    return generate_suite(model, options, task)
