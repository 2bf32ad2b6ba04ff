"""Writing the suite to a file of the user's choice."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from cpeditor.base.problems import Error, counted
from cpeditor.base.task import Task
from cpeditor.gui.document import Document
from cpeditor.gui.kit import dialogs
from cpeditor.gui.kit.jobs import Job
from cpeditor.gui.kit.widgets import action
from cpeditor.workflows.exporting import EXPORT_FORMATS, export_suite


class ExportCommand(QObject):
    def __init__(self, document: Document, panel: QWidget) -> None:
        super().__init__(panel)
        self._document, self._panel = document, panel
        self._job = Job(self)
        self.action = action(
            self,
            "&Export…",
            self._ask_if_stale,
            icon="export-variant",
            shortcut="Ctrl+E",
            tip="Write the frames to a table or a test file",
        )
        self._job.succeeded.connect(document.announce)
        self._job.failed.connect(self._on_failed)
        self._job.running_changed.connect(self._enable)
        document.suite_changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self.action.setEnabled(self._document.suite is not None and not self._job.running)

    def _ask_if_stale(self) -> None:
        if self._document.is_stale:
            text = "These frames are stale: they may no longer fit the model. Export them anyway?"
            dialogs.ask(
                self._panel,
                text,
                ("Export Anyway", QMessageBox.ButtonRole.AcceptRole, self._choose_file),
                ("Cancel", QMessageBox.ButtonRole.RejectRole, lambda: None),
            )
        else:
            self._choose_file()

    def _choose_file(self) -> None:
        path = self._document.model.path
        kinds = {kind.label: kind.suffix for kind in EXPORT_FORMATS.values()}
        stem = path.stem if path else "frames"
        dialogs.choose_file_to_write(self._panel, "Export Frames", stem, kinds, self._export)

    def _export(self, path: Path, label: str) -> None:
        if self._document.suite is None:
            return
        model, suite = self._document.model, self._document.suite
        # A suffix that was typed says more than a list that was left alone.
        typed = any(path.suffix.lower() == kind.suffix for kind in EXPORT_FORMATS.values())
        selected = next(name for name, kind in EXPORT_FORMATS.items() if kind.label == label)

        def write(_task: Task) -> str:
            export_suite(model, suite, path, None if typed else selected)
            return f"Exported {counted(len(suite), 'frame')} to {path}"

        self._job.start(write)

    def _on_failed(self, error: Error) -> None:
        dialogs.show_error(self._panel, "The frames could not be exported.", error)
