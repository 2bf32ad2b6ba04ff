"""The outline's rows as a Qt item model."""

from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, QObject, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel

from cpeditor.gui.kit.indexes import Index
from cpeditor.gui.kit.widgets import tooltip
from cpeditor.gui.outline.rows import Row, parameter_row
from cpeditor.model.elements import Model

_ID_ROLE = Qt.ItemDataRole.UserRole


class OutlineItems(QStandardItemModel):
    """The tree lives in Qt, so that laying out thousands of rows makes no calls into Python."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._rows: dict[int, Row] = {}
        self._items: dict[int, QStandardItem] = {}
        self._dead: Mapping[int, str] = {}

    def show_model(self, model: Model) -> None:
        self._rows, self._items, self._dead = {}, {}, {}
        self.clear()
        items = [self._item(parameter_row(parameter)) for parameter in model.parameters]
        self.invisibleRootItem().appendRows(items)

    def show_dead(self, reasons: Mapping[int, str]) -> None:
        """`reasons` says, by choice id, why each dead choice is in no frame."""
        affected = (self._dead.keys() | reasons.keys()) & self._items.keys()
        self._dead = reasons
        for element_id in affected:
            self._describe(self._items[element_id], self._rows[element_id])

    def row_at(self, index: Index) -> Row:
        return self._rows[index.data(_ID_ROLE)]

    def why_dead(self, row: Row) -> str:
        """Empty for a row that is not a dead choice."""
        return self._dead.get(row.element_ids[0], "")

    def index_of(self, element_id: int) -> QModelIndex:
        """Invalid for an element that the outline does not show."""
        item = self._items.get(element_id)
        return QModelIndex() if item is None else item.index()

    def _item(self, row: Row) -> QStandardItem:
        item = QStandardItem(row.name)
        item.setEditable(False)
        item.setData(row.element_ids[0], _ID_ROLE)
        self._describe(item, row)
        for element_id in row.element_ids:
            self._rows[element_id], self._items[element_id] = row, item
        for child in row.children:
            item.appendRow(self._item(child))
        return item

    def _describe(self, item: QStandardItem, row: Row) -> None:
        facts = (", ".join(row.badges), self.why_dead(row), *row.notes, row.description)
        item.setToolTip(tooltip(row.name, *facts))
        item.setAccessibleDescription(". ".join(filter(None, facts)))
