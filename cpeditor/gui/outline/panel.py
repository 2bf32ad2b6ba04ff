"""The outline view, kept in step with the document's model and selection."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QTreeView

from cpeditor.base.problems import Place, listed
from cpeditor.gui.document import Document
from cpeditor.gui.outline.delegate import RowDelegate
from cpeditor.gui.outline.items import OutlineItems

_Selecting = QItemSelectionModel.SelectionFlag


class OutlinePanel(QTreeView):
    def __init__(self, document: Document) -> None:
        super().__init__(headerHidden=True, uniformRowHeights=True, indentation=16)
        self.setAccessibleName("Outline")
        self._document = document
        self._following_document = False
        self.items = OutlineItems(self)
        self.setModel(self.items)
        self.setItemDelegate(RowDelegate(self.items))
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.selectionModel().selectionChanged.connect(self._publish_selection)
        document.model_changed.connect(self._show_model)
        document.report_changed.connect(self._show_dead_choices)
        document.selection_changed.connect(self._show_selection)
        document.revealed.connect(self._reveal)

    def _show_model(self) -> None:
        self.items.show_model(self._document.model)
        self.expandAll()
        self._show_selection()

    def _show_dead_choices(self) -> None:
        report = self._document.report
        dead_choices = report.dead_choices if report else ()
        self.items.show_dead({dead.choice_id: _reason(dead.because) for dead in dead_choices})

    def _show_selection(self) -> None:
        selection = QItemSelection()
        for index in map(self.items.index_of, self._document.selection):
            if index.isValid():
                selection.select(index, index)
        if set(selection.indexes()) != set(self.selectedIndexes()):
            self._following_document = True
            self.selectionModel().select(selection, _Selecting.ClearAndSelect)
            self._following_document = False

    def _publish_selection(self) -> None:
        if not self._following_document:
            rows = map(self.items.row_at, self.selectedIndexes())
            self._document.select(row.element_ids[0] for row in rows)

    def _reveal(self, place: Place) -> None:
        if (index := self.items.index_of(place.element_id)).isValid():
            self.selectionModel().setCurrentIndex(index, _Selecting.NoUpdate)
            self.scrollTo(index)


def _reason(because: tuple[str, ...]) -> str:
    return f"Dead: ruled out by {listed(because)}" if because else "Dead: in no feasible frame"
