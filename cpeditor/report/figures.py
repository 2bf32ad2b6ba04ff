"""The report's pictures, always in the light colours. For the main thread."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from cpeditor.report.contents import Contents, Frames
from cpeditor.views.colours import LIGHT
from cpeditor.views.coverage_curve import CoverageCurve
from cpeditor.views.coverage_maps import CategoryMap
from cpeditor.views.coverage_uses import ChoiceUses
from cpeditor.views.diversity_matrix import DistanceMap
from cpeditor.views.diversity_points import FrameMap, NearestPlot
from cpeditor.views.plot import Plot

_WIDTH = 760
_LOW, _HIGH = 380, 620


@dataclass(frozen=True)
class Figure:
    """`section` is `graph`, `coverage` or `diversity`. The size is that to show it at."""

    section: str
    title: str
    caption: str
    png: bytes
    width: int
    height: int

    @property
    def address(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png).decode()}"


def figures(contents: Contents) -> Iterator[Figure]:
    """Each is drawn when it is asked for."""
    if contents.frames:
        yield from _coverage(contents.frames)
        yield from _diversity(contents.frames)


def _coverage(frames: Frames) -> Iterator[Figure]:
    survey, columns = frames.survey, frames.survey.model.columns
    if not survey.valid:
        return
    if coverages := [each.coverage for each in frames.counts]:
        caption = "How much is covered once the first frames have been run."
        yield _figure("coverage", CoverageCurve(LIGHT, survey.suite, coverages, {}), _LOW, caption)
    caption = "How many frames hold each choice."
    yield _figure("coverage", ChoiceUses(LIGHT, columns, survey.uses, survey.valid), _LOW, caption)
    for pairs in (each.pairs for each in frames.counts if each.pairs):
        caption = "For every two categories, the share of their possible pairs that is covered."
        height = _LOW if len(columns) <= 6 else _HIGH
        yield _figure("coverage", CategoryMap(LIGHT, columns, pairs), height, caption)


def _diversity(frames: Frames) -> Iterator[Figure]:
    if spread := frames.spread:
        caption = "In how many categories every two frames differ; similar frames are together."
        yield _figure("diversity", DistanceMap(spread, LIGHT), _HIGH, caption)
        caption = "Frames that are alike lie close together."
        yield _figure("diversity", FrameMap(spread, LIGHT), _LOW, caption)
        caption = "A frame on or under the dashed line nearly repeats another."
        yield _figure("diversity", NearestPlot(spread, LIGHT), _LOW, caption)


def _figure(section: str, plot: Plot, height: int, caption: str) -> Figure:
    # A plot is laid out only once shown, and its axes then ask for room in a further round.
    plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    plot.resize(_WIDTH, height)
    plot.show()
    plot.grab()
    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    figure = Figure(section, plot.title, caption, plot.png(), _WIDTH, height)
    plot.hide()
    plot.deleteLater()
    QApplication.sendPostedEvents(plot, QEvent.Type.DeferredDelete)
    return figure
