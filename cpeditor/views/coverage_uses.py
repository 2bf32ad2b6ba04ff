"""How often each choice is used."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor

from cpeditor.base.problems import counted, quoted
from cpeditor.logic.formula import Row
from cpeditor.model.elements import Choice, Column
from cpeditor.views.colours import Palette
from cpeditor.views.heat_map import NameAxis
from cpeditor.views.plot import Plot, tick_whole_numbers

_PATTERNS = {
    "Ordinary": Qt.BrushStyle.SolidPattern,
    "Error": Qt.BrushStyle.DiagCrossPattern,
    "Single": Qt.BrushStyle.Dense4Pattern,
}
_NAME_WIDTH = 90
_MOST_NAMED_GROUPS = 8


class ChoiceUses(Plot):
    """A bar for each choice. `rows` are the frames counted."""

    def __init__(
        self,
        colours: Palette,
        columns: Sequence[Column],
        uses: Sequence[Sequence[int]],
        rows: Mapping[int, Row],
    ) -> None:
        self._columns, self._uses, self._rows = columns, uses, rows
        self._cells = [(c, v) for c, held in enumerate(uses) for v in range(len(held))]
        is_grouped = len(columns) <= _MOST_NAMED_GROUPS
        names = [
            ("" if is_grouped else f"{columns[c].name}: ") + columns[c].choices[v].name
            for c, v in self._cells
        ]
        axis = NameAxis("bottom", names, _NAME_WIDTH)
        super().__init__(colours, "Use of each choice", "Choice", "Frames", bottom=axis)
        heights = np.array([uses[c][v] for c, v in self._cells])
        kinds = np.array([_kind(columns[c].choices[v]) for c, v in self._cells])
        for (kind, pattern), colour in zip(_PATTERNS.items(), colours.series, strict=False):
            if len(places := np.flatnonzero(kinds == kind)):
                brush = QBrush(QColor(colour), pattern)
                pen = pg.mkPen(None if kind == "Ordinary" else colour)
                bars = pg.BarGraphItem(
                    x=places + 0.5, height=heights[places], width=0.8, brush=brush, pen=pen
                )
                self.plotItem.addItem(bars)
                self.add_to_legend(bars, kind, columns=5)
        unused = np.flatnonzero(heights == 0) + 0.5
        crosses = pg.ScatterPlotItem(unused, unused * 0, symbol="x", brush=colours.text, pen=None)
        self.marks = pg.ScatterPlotItem(symbol="d", brush=colours.selection, pen=colours.background)
        for item, name in ((crosses, "Unused"), (self.marks, "In selected frames")):
            item.setSize(11)
            self.plotItem.addItem(item)
            self.add_to_legend(item, name, columns=5)
        most, box = max(1, int(heights.max())), self.plotItem.vb
        box.setMouseEnabled(True, False)
        box.setLimits(xMin=0, xMax=len(names), minXRange=1)
        box.setRange(xRange=(0, len(names)), yRange=(-0.05 * most, 1.2 * most), padding=0)
        tick_whole_numbers(self.plotItem.getAxis("left"), most)
        if is_grouped:
            self._name_categories(1.2 * most)

    def select_frames(self, indexes: Sequence[int]) -> None:
        held = Counter(cell for n in indexes for cell in enumerate(self._rows.get(n, ())))
        places = [place for place, cell in enumerate(self._cells) if held[cell]]
        self.marks.setData([n + 0.5 for n in places], [held[self._cells[n]] for n in places])

    def tip_at(self, x: float, y: float) -> str:
        c, v = self._cell(x)
        column = self._columns[c]
        return (
            f"{column.name} = {quoted(column.choices[v].name)}\n"
            f"{_kind(column.choices[v])} choice, in {counted(self._uses[c][v], 'frame')}"
        )

    def on_click(self, x: float, y: float) -> None:
        c, v = self._cell(x)
        self.frames_clicked.emit(tuple(n for n, row in self._rows.items() if row[c] == v))

    def _cell(self, x: float) -> tuple[int, int]:
        return self._cells[min(int(x), len(self._cells) - 1)]

    def _name_categories(self, top: float) -> None:
        start = 0
        for column in self._columns:
            letters = max(3, 75 * len(column.choices) // len(self._cells))
            text = column.name if len(column.name) <= letters else f"{column.name[: letters - 1]}…"
            name = pg.TextItem(text, self.colours.text, anchor=(0.5, 0))
            name.setPos(start + len(column.choices) / 2, top)
            self.plotItem.addItem(name)
            if start:
                self.plotItem.addLine(x=start, pen=pg.mkPen(self.colours.blank, width=2))
            start += len(column.choices)


def _kind(choice: Choice) -> str:
    return "Ordinary" if choice.is_ordinary else "Error" if choice.error else "Single"
