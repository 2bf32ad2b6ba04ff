"""Which choices given input values belong to."""

from collections.abc import Mapping

from cpeditor.logic.compiler import CompiledModel
from cpeditor.model.elements import NOT_APPLICABLE
from cpeditor.model.frame_inputs import LEFT_OUT, InputColumn, InputColumns, plain_text
from cpeditor.model.suite import Frame
from cpeditor.model.values import Input, listed_inputs


class Sorter:
    def __init__(self, compiled: CompiledModel) -> None:
        self._compiled, self.reading = compiled, InputColumns(compiled.model)
        self._listed: dict[tuple[int, int], tuple[Input, ...]] = {}

    def given(self, frame: Frame) -> dict[str, Input]:
        """The inputs that the frame's own cells state."""
        return {
            column.parameter.name: column.read(text, column.held(frame.cells))
            for column in (self.reading.all if frame.other else ())
            if (text := frame.other.get(column.heading))
        }

    def filled(self, frame: Frame) -> tuple[str, ...]:
        """The frame's cells, with each open one that its inputs leave one choice for."""
        if "" not in frame.cells or not (given := self.given(frame)):
            return frame.cells
        cells = list(frame.cells)
        implied = {c.parameter.name: c.implied(frame.cells) for c in self.reading.all}
        known = {name: each for name, each in implied.items() if each} | given
        for column in (column for column in self.reading.all if column.parameter.name in given):
            for c in (c for c in column.columns if not cells[c]):
                if len(names := self._takers(column, c, known, frame.other[column.heading])) == 1:
                    cells[c] = names[0]
        return tuple(cells)

    def _takers(
        self, column: InputColumn, c: int, known: Mapping[str, Input], text: str
    ) -> list[str]:
        own, choices = known[column.parameter.name], self._compiled.columns[c].choices
        if own is LEFT_OUT:
            names = [] if text == NOT_APPLICABLE else [each.name for each in choices if each.absent]
            return names or [NOT_APPLICABLE] * (text == NOT_APPLICABLE)
        values = {name: each.value for name, each in known.items() if each.fits}
        sure, possible = list[str](), list[str]()
        for v, choice in enumerate(choices):
            if (c, v) not in self._listed:
                self._listed[c, v] = listed_inputs(column.parameter, choice)
            listed, where = self._listed[c, v], self._compiled.wheres.get((c, v))
            is_listed = any(own.value == e.value or text == plain_text(e.value) for e in listed)
            if choice.absent or (listed and not is_listed):
                continue
            if where is None or not own.fits:
                (sure if is_listed else possible).append(choice.name)
            elif not values.keys() >= set(where.parameters):
                possible.append(choice.name)
            elif where.holds(values):
                sure.append(choice.name)
        return sure or possible
