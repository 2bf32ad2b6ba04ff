"""The Assess tab, which costs nothing until it is opened."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from cpeditor.gui.document import Document

if TYPE_CHECKING:
    from cpeditor.gui.assess.panel import AssessPanel


class AssessTab(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.panel: AssessPanel | None = None

    def showEvent(self, event: QShowEvent) -> None:
        if self.panel is None:
            from cpeditor.gui.assess import panel

            self.panel = panel.AssessPanel(self._document)
            layout = QVBoxLayout(self)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.addWidget(self.panel)
            self.panel.show()
