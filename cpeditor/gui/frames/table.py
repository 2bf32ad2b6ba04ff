"""The suite as a table. Only the cells on screen are ever looked at."""

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from cpeditor.gui.kit.badges import TONES, paint_badge
from cpeditor.gui.kit.indexes import ROOT, Index
from cpeditor.gui.kit.widgets import tooltip
from cpeditor.model.elements import NOT_APPLICABLE
from cpeditor.model.suite import Frame, Suite

OWN_HEADERS = ("Frame", "Kind")
_KIND_COLUMN = 1
_FRAMES_MEASURED = 100
_WIDEST_COLUMN = 280
_CELL_MARGINS = 24

# Looking up an enum member costs more than the rest of `data`, which runs seven times a cell.
_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_TOOLTIP = Qt.ItemDataRole.ToolTipRole.value
_FOREGROUND = Qt.ItemDataRole.ForegroundRole.value
_BACKGROUND = Qt.ItemDataRole.BackgroundRole.value


class FrameItems(QAbstractTableModel):
    suite = Suite((), ())
    headers: tuple[str, ...] = ()

    def show_suite(self, suite: Suite) -> None:
        self.beginResetModel()
        self.suite, self.headers = suite, (*OWN_HEADERS, *suite.columns)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.suite.frames)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if role not in (_DISPLAY, _TOOLTIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == _DISPLAY else None
        return self.headers[section] if role == _DISPLAY else tooltip(self.headers[section])

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        if role not in (_DISPLAY, _TOOLTIP, _FOREGROUND, _BACKGROUND):
            return None
        frame = self.suite.frames[index.row()]
        if role == _BACKGROUND:
            tone = TONES.get(frame.kind.capitalize())
            return tone.color(0.07) if tone else None
        column = index.column()
        text = cell_text(frame, column)
        if role == _FOREGROUND:
            dim = column < len(OWN_HEADERS) or text == NOT_APPLICABLE
            return QApplication.palette().placeholderText() if dim else None
        return text if role == _DISPLAY else tooltip(text)


def cell_text(frame: Frame, column: int) -> str:
    if column >= len(OWN_HEADERS):
        return frame.cells[column - len(OWN_HEADERS)]
    return frame.kind.capitalize() if column == _KIND_COLUMN else frame.id


class _KindDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell = QStyleOptionViewItem(option)
        self.initStyleOption(cell, index)
        kind = cell.text
        if kind in TONES:
            cell.text = ""
        style = option.widget.style()
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, option.widget)
        if kind in TONES:
            paint_badge(painter, option, option.rect.left() + 3, kind)


class FrameTable(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setAccessibleName("Frames")
        self.items = FrameItems(self)
        self.setModel(self.items)
        self.setItemDelegateForColumn(_KIND_COLUMN, _KindDelegate(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        columns, rows = self.horizontalHeader(), self.verticalHeader()
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        columns.setStretchLastSection(True)
        rows.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 8)
        for header in (columns, rows):
            # A header that sees the selection asks about every row, for seconds after Select All.
            header.setSelectionModel(QItemSelectionModel(self.items, header))

    def show_suite(self, suite: Suite) -> None:
        self.items.show_suite(suite)
        # Single and Error frames come last, and hold choices that no other frame does.
        sample = (*suite.frames[:_FRAMES_MEASURED], *suite.frames[-_FRAMES_MEASURED:])
        measure = self.fontMetrics().horizontalAdvance
        self.verticalHeader().setFixedWidth(measure(str(len(suite))) + _CELL_MARGINS)
        for column, header in enumerate(self.items.headers):
            texts = {header, *(cell_text(frame, column) for frame in sample)}
            width = max(measure(text) for text in texts) + _CELL_MARGINS
            self.setColumnWidth(column, min(width, _WIDEST_COLUMN))
