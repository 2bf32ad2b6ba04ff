"""What every plot has: a title, labelled axes, tooltips, clicks, and export."""

import html
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPaintDevice, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from cpeditor.views.colours import Palette
from cpeditor.views.pictures import as_png, as_svg, sharp_image

_MOST_SINGLE_STEPS = 12


class _Legend(pg.LegendItem):  # type: ignore[misc]
    def updateSize(self) -> None:
        """Tell the plot's layout, where a floating legend would move itself."""
        self.layout.invalidate()
        size = self.layout.effectiveSizeHint(Qt.SizeHint.MinimumSize)
        self.setMinimumSize(size)
        self.setMaximumSize(size)


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Drawn once, from data and a palette. Every text given to it is plain text.

    A subclass overrides `tip_at` and `on_click`; both get the plot's own coordinates.
    """

    frames_clicked = Signal(tuple)  # Positions in the suite.

    def __init__(
        self, colours: Palette, title: str, x_label: str, y_label: str, **axes: Any
    ) -> None:
        """`axes` replace the usual ones, by side."""
        super().__init__(background=colours.background, enableMenu=False, axisItems=axes)
        self.colours, self.title = colours, title
        self._pressed = QPoint()
        self._legend: Any = None
        self.setAccessibleName(title)
        self.setAntialiasing(True)
        self.adopt(self.plotItem)
        self.plotItem.layout.setContentsMargins(6, 4, 14, 6)
        self.plotItem.setTitle(html.escape(title), color=colours.text, bold=True)
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(False, False)
        for side, text in (("bottom", x_label), ("left", y_label)):
            self.style_axis(self.plotItem.getAxis(side), text)

    def adopt(self, item: Any) -> None:
        """Every PlotItem makes a menu with no parent, which would outlive the plot."""
        item.ctrlMenu.setParent(self, item.ctrlMenu.windowFlags())

    def style_axis(self, axis: Any, text: str) -> None:
        axis.setPen(self.colours.text)
        axis.setTextPen(self.colours.text)
        axis.enableAutoSIPrefix(False)
        axis.setLabel(html.escape(text), color=self.colours.text)

    def add_to_legend(self, item: Any, name: str, columns: int = 4) -> None:
        """The legend is under the plot, where it hides nothing."""
        if self._legend is None:
            self._legend = _Legend(labelTextColor=self.colours.text, colCount=columns)
            self.plotItem.layout.addItem(self._legend, 4, 1, Qt.AlignmentFlag.AlignHCenter)
        self._legend.addItem(item, html.escape(name))
        self._legend.items[-1][0].setEnabled(False)  # A click would hide the item.

    def tip_at(self, x: float, y: float) -> str:
        return ""

    def on_click(self, x: float, y: float) -> None:
        pass

    def select_frames(self, indexes: Sequence[int]) -> None:
        """Light up these frames, if the plot shows frames."""

    def png(self) -> bytes:
        image = sharp_image(self.size(), self.colours.background)
        QWidget.render(self, image)
        return as_png(image)

    def svg(self) -> bytes:
        """pyqtgraph's own exporter fails on this version of Qt."""
        return as_svg(self._draw_on, self.size(), self.title, self.logicalDpiX())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            point = self._point_at(event.pos())
            tip = html.escape(self.tip_at(*point)) if point else ""
            text = tip and f"<p style='white-space: pre-wrap'>{tip}</p>"
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return bool(super().viewportEvent(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        position = event.position().toPoint()
        is_drag = (position - self._pressed).manhattanLength() >= QApplication.startDragDistance()
        point = self._point_at(position)
        if point and not is_drag and event.button() == Qt.MouseButton.LeftButton:
            self.on_click(*point)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if any(self.plotItem.vb.mouseEnabled()):
            super().wheelEvent(event)
        else:
            event.ignore()

    def _point_at(self, position: QPoint) -> tuple[float, float] | None:
        box, in_scene = self.plotItem.vb, self.mapToScene(position)
        if not box.sceneBoundingRect().contains(in_scene):
            return None
        point = box.mapSceneToView(in_scene)
        return point.x(), point.y()

    def _draw_on(self, device: QPaintDevice) -> None:
        target = QRectF(0, 0, device.width(), device.height())
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(target, self.colours.background)
            self.scene().prepareForPaint()
            self.scene().render(painter, target, self.mapToScene(self.rect()).boundingRect())


def tick_whole_numbers(axis: Any, most: int) -> None:
    """For an axis of counts, on which a short range would get fractions."""
    if most <= _MOST_SINGLE_STEPS:
        axis.setTickSpacing(levels=[(1, 0)])
    else:
        axis.setStyle(maxTickLevel=0)
