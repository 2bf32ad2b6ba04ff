"""What the constraint graph and the classification tree share: lettering, tips and export."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QImage, QPaintDevice, QPainter
from PySide6.QtWidgets import QGraphicsScene

from cpeditor.base.problems import Place
from cpeditor.views.colours import Palette
from cpeditor.views.pictures import PIXEL_RATIO, as_png, as_svg

_MOST_PIXELS = 40_000_000
_LONGEST_SIDE = 32_000  # Qt paints no further than 2**15.

# What to call a part of the model, and where it is.
Target = tuple[str, Place]


class Diagram(QGraphicsScene):
    """Needs a QApplication but no window. Every text that it takes or gives is plain text."""

    def __init__(self, colours: Palette, title: str) -> None:
        super().__init__()
        self.colours, self.title = colours, title
        self.setBackgroundBrush(QColor(colours.background))

    def tip_at(self, point: QPointF) -> str:
        raise NotImplementedError

    def targets_at(self, point: QPointF) -> list[Target]:
        raise NotImplementedError

    def tint(self, colour: str, share: float) -> QColor:
        """An opaque colour, this share of the way from the background to the one given."""
        start, end = QColor(self.colours.background), QColor(colour)
        ends = (start.red(), end.red()), (start.green(), end.green()), (start.blue(), end.blue())
        red, green, blue = (round(a + (b - a) * share) for a, b in ends)
        return QColor(red, green, blue)

    def png(self) -> bytes:
        size = self.sceneRect().size()
        scale = min(
            PIXEL_RATIO,
            math.sqrt(_MOST_PIXELS / (size.width() * size.height())),
            _LONGEST_SIDE / max(size.width(), size.height()),
        )
        image = QImage((size * scale).toSize(), QImage.Format.Format_RGB32)
        self._draw_on(image)
        return as_png(image)

    def svg(self) -> bytes:
        return as_svg(self._draw_on, self.sceneRect().size().toSize(), self.title, dpi=96)

    def _draw_on(self, device: QPaintDevice) -> None:
        target = QRectF(0, 0, device.width(), device.height())
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(target, self.colours.background)
            self.render(painter, target, self.sceneRect())


def lettering(*, bold: bool = False, size: int = 12) -> QFont:
    """Sized in pixels and unhinted, so that text keeps its box on any device and at any zoom."""
    font = QFont()
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def one_line(text: str) -> str:
    """Without line breaks, or the control characters that SVG cannot hold."""
    return "".join(each if each.isprintable() else " " for each in text)
