"""Making PNG and SVG files of whatever can be painted."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QRectF, QSize
from PySide6.QtGui import QImage, QPaintDevice
from PySide6.QtSvg import QSvgGenerator

PIXEL_RATIO = 2


def sharp_image(size: QSize, background: str) -> QImage:
    """A pixel ratio, unlike a scale, also enlarges legends and symbols."""
    image = QImage(size * PIXEL_RATIO, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PIXEL_RATIO)
    image.fill(background)
    return image


def as_png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def as_svg(draw: Callable[[QPaintDevice], None], size: QSize, title: str, dpi: int) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setSize(size)
    generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
    generator.setResolution(dpi)
    generator.setTitle(title)
    generator.setDescription("")
    draw(generator)
    return bytes(buffer.data().data())
