"""The commands that put a file into the document."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from cpeditor.base.problems import Error
from cpeditor.base.resources import examples
from cpeditor.gui.document import Document
from cpeditor.gui.kit import dialogs
from cpeditor.gui.kit.jobs import Job
from cpeditor.gui.kit.widgets import action
from cpeditor.workflows.opening import MODEL_FORMATS, open_model


class FileCommands(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._opening = Job(self)
        self._opening.succeeded.connect(document.load)
        self._opening.failed.connect(self._on_open_failed)
        self.open_action = action(
            self,
            "&Open…",
            self._choose_file,
            icon="folder-open-outline",
            shortcut=QKeySequence.StandardKey.Open,
            tip="Open a model",
        )
        self.examples_menu = QMenu("Open E&xample", window)
        for stem, path in examples().items():
            self.examples_menu.addAction(stem.replace("_", " ").capitalize()).setData(str(path))
        self.examples_menu.triggered.connect(lambda entry: self.open_path(Path(entry.data())))

    def open_path(self, path: Path) -> None:
        """Read in the background. The document changes only once the file has been read."""
        self._opening.start(lambda _task: open_model(path))

    def _choose_file(self) -> None:
        kinds = {kind.label: kind.suffixes for kind in MODEL_FORMATS.values()}
        every_suffix = [suffix for suffixes in kinds.values() for suffix in suffixes]
        dialogs.choose_file_to_open(
            self._window, "Open Model", {"All models": every_suffix, **kinds}, self.open_path
        )

    def _on_open_failed(self, error: Error) -> None:
        dialogs.show_error(self._window, "The model could not be opened.", error)
