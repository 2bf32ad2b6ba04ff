"""A place for one plot, with its empty state and its export."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from cpeditor.base.files import write_atomically
from cpeditor.base.problems import Error
from cpeditor.gui.kit import dialogs, theme
from cpeditor.gui.kit.widgets import ActionButton, EmptyState, action, label
from cpeditor.views.colours import DARK, LIGHT, Palette

if TYPE_CHECKING:
    from cpeditor.views.plot import Plot

_KINDS = {"PNG image": ".png", "SVG drawing": ".svg"}


class PlotFrame(QWidget):
    """The plot is built when first seen, and again when the appearance changes.

    `bar` is the row under the plot, which holds `note` and takes further controls.
    """

    frames_clicked = Signal(tuple)

    def __init__(self, file_stem: str) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self._stem = file_stem
        self._build: Callable[[Palette], Plot] | None = None
        self._selected: Sequence[int] = ()
        self.empty = EmptyState()
        self.note = label(dim=True, wrap=True)
        self._export = action(
            self, "Save Plot…", self._choose_file, icon="image-outline", tip="As PNG or SVG"
        )
        self._export.setEnabled(False)
        self.export_button = ActionButton(self._export)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self.bar = QHBoxLayout()
        self.bar.addWidget(self.note, stretch=1)
        self.bar.addWidget(self.export_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 6)
        layout.addWidget(self._pages, stretch=1)
        layout.addLayout(self.bar)

    def say(self, title: str, hint: str = "") -> None:
        """In place of a plot."""
        self._build = None
        self.empty.say(title, hint)
        self.note.clear()
        self._redraw()

    def show_plot(self, build: "Callable[[Palette], Plot]", note: str = "") -> None:
        self._build = build
        self.note.setText(note)
        self._redraw()

    def select_frames(self, indexes: Sequence[int]) -> None:
        self._selected = indexes
        if self.plot is not None:
            self.plot.select_frames(indexes)

    def showEvent(self, event: QShowEvent) -> None:
        if self.plot is None:
            self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        is_recoloured = event.type() == QEvent.Type.PaletteChange
        if is_recoloured and self.plot is not None and self.plot.colours != _colours():
            self._redraw()

    def _redraw(self) -> None:
        if self.plot is not None:
            self._pages.removeWidget(self.plot)
            self.plot.deleteLater()
            self.plot = None
        if self._build and self.isVisible():
            self.plot = self._build(_colours())
            self.plot.frames_clicked.connect(self.frames_clicked)
            self.plot.select_frames(self._selected)
            self._pages.setCurrentIndex(self._pages.addWidget(self.plot))
        self._export.setEnabled(self.plot is not None)

    def _choose_file(self) -> None:
        assert self.plot is not None
        # Taken now: a measurement may replace the plot while the dialog is open.
        images = {".png": self.plot.png(), ".svg": self.plot.svg()}

        def save(path: Path, kind: str) -> None:
            try:
                write_atomically(path, images.get(path.suffix.lower(), images[_KINDS[kind]]))
            except Error as error:
                dialogs.show_error(self, "The plot could not be saved.", error)

        dialogs.choose_file_to_write(self, "Save Plot", self._stem, _KINDS, save)


def _colours() -> Palette:
    return DARK if theme.is_dark() else LIGHT
