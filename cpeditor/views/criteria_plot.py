"""What each criterion costs in frames, and what it finds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF

from cpeditor.lab.results import Assessment, Score
from cpeditor.views.assessment import MEASURES, plotted_criteria
from cpeditor.views.colours import Palette
from cpeditor.views.plot import Plot

# In pixels.
_POINT, _GAP = 11, 9
_RINGS = 8
_DIRECTIONS = ((0, -1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, 1))


@dataclass(frozen=True)
class _Point:
    name: str
    frames: float
    percents: list[float]

    @property
    def place(self) -> QPointF:
        return QPointF(math.log10(max(self.frames, 1)), fmean(self.percents))


class CriteriaPlot(Plot):
    """Each point is a mean over the seeds, and its bar their range. Frames are on a log scale."""

    def __init__(self, assessment: Assessment, measure: str, colours: Palette) -> None:
        title = f"{measure} by size of suite"
        super().__init__(colours, title, "Frames (log scale)", f"{measure} (%)")

        def point(name: str, scores: Sequence[Score]) -> _Point:
            percents = [100 * (MEASURES[measure](score) or 0) for score in scores]
            return _Point(name, fmean(score.frames for score in scores), percents)

        results = plotted_criteria(assessment)
        self._named = [point(each.name, each.scores) for each in results if not each.same_size_as]
        randoms = [
            point(f"random, as many as {each.same_size_as}", each.scores)
            for each in results
            if each.same_size_as
        ]
        own = point("This suite", [assessment.score])
        self._points = [*self._named, *randoms, own]
        self._add(randoms, "Random, of equal size", "s", colours.series[1], bar_width=5)
        self._add(self._named, "Criterion", "o", colours.series[0], bar_width=1.5)
        pen = pg.mkPen(colours.selection, width=2)
        ring = pg.ScatterPlotItem(pos=[own.place.toTuple()], size=_POINT + 7, pen=pen, brush=None)
        self.plotItem.addItem(ring)
        self.add_to_legend(ring, own.name)
        self.add_to_legend(pg.PlotDataItem([0], [0], pen=colours.text), "Range over seeds")
        self._leaders = pg.PlotCurveItem(pen=pg.mkPen(colours.text, width=0.5), connect="pairs")
        self.plotItem.addItem(self._leaders, ignoreBounds=True)
        self.labels = [pg.TextItem(each.name, colours.text) for each in self._named]
        for text in self.labels:
            text.textItem.document().setDocumentMargin(1)
            self.plotItem.addItem(text, ignoreBounds=True)
        self._set_axes()
        self.plotItem.vb.sigResized.connect(self._place_labels)
        self._place_labels()

    def tip_at(self, x: float, y: float) -> str:
        here = self._pixel(QPointF(x, y))
        return "\n".join(
            f"{each.name}: {each.frames:,.1f} frames, {each.place.y():.1f}% "
            f"({min(each.percents):.1f} to {max(each.percents):.1f})"
            for each in self._points
            if (self._pixel(each.place) - here).manhattanLength() <= _POINT
        )

    def _add(
        self, points: Sequence[_Point], name: str, symbol: str, colour: str, bar_width: float
    ) -> None:
        if not points:
            return
        xs, ys = np.array([each.place.toTuple() for each in points]).T
        ends = np.array([(min(each.percents), max(each.percents)) for each in points]).ravel()
        ink = pg.mkColor(colour)
        ink.setAlphaF(min(1, 2 / bar_width))
        pen = pg.mkPen(ink, width=bar_width)
        self.plotItem.addItem(pg.PlotCurveItem(xs.repeat(2), ends, pen=pen, connect="pairs"))
        marks = pg.ScatterPlotItem(xs, ys, symbol=symbol, size=_POINT, brush=colour, pen=None)
        self.plotItem.addItem(marks)
        self.add_to_legend(marks, name)

    def _set_axes(self) -> None:
        xs = [each.place.x() for each in self._points]
        left, right = min(xs) - 0.16, max(xs) + 0.16
        lowest = min(min(each.percents) for each in self._points)
        room = max(100 - lowest, 10)
        y_range = (100 - 1.1 * room, 100 + 0.15 * room)
        self.plotItem.setRange(xRange=(left, right), yRange=y_range, padding=0)
        steps = (1, 2, 5) if right - left > 1.2 else (1, 1.5, 2, 3, 5, 7)
        sizes = [
            size for power in range(7) for step in steps if (size := step * 10**power) % 1 == 0
        ]
        self.plotItem.getAxis("bottom").setTicks([[(math.log10(n), f"{n:,.0f}") for n in sizes]])
        step = 20 if room > 60 else 10 if room > 25 else 5
        self.plotItem.getAxis("left").setTicks([[(n, str(n)) for n in range(0, 101, step)]])
        self.plotItem.showGrid(y=True, alpha=0.15)

    def _pixel(self, place: QPointF) -> QPointF:
        pixel: QPointF = self.plotItem.vb.mapViewToScene(place)
        return pixel

    def _place_labels(self) -> None:
        """Each takes the nearest free place; one that is far from its point gets a line to it."""
        view = self.plotItem.vb
        bounds, half = view.sceneBoundingRect(), QPointF(_POINT / 2, _POINT / 2)
        taken = []
        for point in self._points:
            ends = (max(point.percents), min(point.percents))
            top, bottom = (self._pixel(QPointF(point.place.x(), end)) for end in ends)
            taken.append(QRectF(top - half, bottom + half))
        leaders: list[QPointF] = []
        for point, text in zip(self._named, self.labels, strict=True):
            at = self._pixel(point.place)
            places = list(_around(at, text.textItem.boundingRect().size()))
            free = (b for b in places if bounds.contains(b) and not any(map(b.intersects, taken)))
            box = next(free, places[0])
            taken.append(box)
            text.setPos(view.mapSceneToView(box.topLeft()))
            if places.index(box) >= len(_DIRECTIONS):
                x = min(max(at.x(), box.left()), box.right())
                y = min(max(at.y(), box.top()), box.bottom())
                leaders += [point.place, view.mapSceneToView(QPointF(x, y))]
        self._leaders.setData([end.x() for end in leaders], [end.y() for end in leaders])


def _around(centre: QPointF, size: QSizeF) -> Iterator[QRectF]:
    for ring in range(_RINGS):
        gap = _GAP + ring * size.height() * 0.7
        for across, down in _DIRECTIONS:
            box = QRectF(QPointF(), size)
            shift = QPointF(across * (gap + size.width() / 2), down * (gap + size.height() / 2))
            box.moveCenter(centre + shift)
            yield box
