"""Draws an outline row: name, badges, then dimmed notes."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from cpeditor.gui.kit.badges import badge_width, is_selected, paint_badge
from cpeditor.gui.kit.indexes import Index
from cpeditor.gui.kit.theme import Tone
from cpeditor.gui.outline.items import OutlineItems

_GAP = 6


class RowDelegate(QStyledItemDelegate):
    def __init__(self, items: OutlineItems) -> None:
        super().__init__(items)
        self._items = items

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 7)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        option.widget.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
        )
        row = self._items.row_at(index)
        why_dead = self._items.why_dead(row)
        palette = option.palette
        if is_selected(option):
            name_color = note_color = palette.highlightedText().color()
        elif why_dead:
            name_color, note_color = palette.placeholderText().color(), Tone.WARNING.color()
        else:
            name_color, note_color = palette.text().color(), palette.placeholderText().color()
        name_font = QFont(option.font)
        name_font.setBold(row.bold)
        name_font.setStrikeOut(bool(why_dead))

        free = option.rect.adjusted(3, 0, -3, 0)
        widths = [badge_width(option, word) + _GAP for word in row.badges]
        name_space = free.adjusted(0, 0, -sum(widths), 0)
        free.setLeft(_paint_text(painter, name_space, row.name, name_font, name_color) + _GAP)
        for word, width in zip(row.badges, widths, strict=True):
            paint_badge(painter, option, free.left(), word)
            free.adjust(width, 0, 0, 0)
        _paint_text(painter, free, why_dead or "  ".join(row.notes), option.font, note_color)


def _paint_text(painter: QPainter, space: QRect, text: str, font: QFont, color: QColor) -> int:
    """Draw as much as fits on one line, and return where it ends."""
    metrics = QFontMetrics(font)
    line = " ".join(text.splitlines())
    shown = metrics.elidedText(line, Qt.TextElideMode.ElideRight, space.width())
    painter.save()
    painter.setFont(font)
    painter.setPen(color)
    # Left to itself, the painter would push right-to-left names to the far edge.
    painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
    painter.drawText(space, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft, shown)
    painter.restore()
    return space.left() + metrics.horizontalAdvance(shown)
