"""Reading a table of tests as a suite of a model.

Cells are matched to choices, and whatever matches nothing is kept as typed. Whether a row is
feasible is not decided here.
"""

import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import get_args

from cpeditor.base.problems import Problem, UsageError, counted, listed, quoted
from cpeditor.formats.suite_csv import restored
from cpeditor.formats.table import Table, read_table
from cpeditor.model.elements import NOT_APPLICABLE, Column, Model
from cpeditor.model.suite import (
    ID_COLUMN,
    INPUT_PREFIX,
    KIND_COLUMN,
    Frame,
    FrameKind,
    Suite,
    expected_headings,
    frame_id,
)
from cpeditor.model.values import number_named

_KINDS: dict[str, FrameKind] = {kind: kind for kind in get_args(FrameKind)}


class Spellings:
    """Finds a name: exactly, else ignoring case and spacing, else as the same number."""

    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        self._exact = {alias: name for name, others in aliases.items() for alias in others}
        self._exact |= {name: name for name in aliases}
        self._loose: dict[object, set[str]] = {}
        for spelling, name in self._exact.items():
            for key in _loose_keys(spelling):
                self._loose.setdefault(key, set()).add(name)

    def find(self, text: str) -> str | None:
        """None too when it could be either of two names."""
        if text in self._exact:
            return self._exact[text]
        if text.strip() in self._exact:
            return self._exact[text.strip()]
        names = next(filter(None, map(self._loose.get, _loose_keys(text))), set())
        return min(names) if len(names) == 1 else None


def _loose_keys(text: str) -> list[object]:
    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    number = number_named(folded)
    return [folded] if number is None else [folded, number]


def read_suite(model: Model, path: Path) -> Suite:
    """Frames have the kind that the file gives them, else `ordinary`."""
    names: dict[str, Iterable[str]] = {c.name: c.category.aliases for c in model.columns}
    own = (
        ID_COLUMN,
        KIND_COLUMN,
        *(INPUT_PREFIX + parameter.name for parameter in model.parameters),
    )
    headings = Spellings({**names, **dict.fromkeys((*own, *expected_headings(model)), ())})
    table = read_table(path, lambda cell: headings.find(restored(cell)) is not None)
    if table is None:
        cause = f"No row names any of the model's columns: {listed(map(quoted, names))}."
        fix = "Add a header row, or give the categories the file's headings as `aliases`."
        raise UsageError(Problem(cause, fix, file=path))
    positions = _positions(table, headings, path)
    known = {ID_COLUMN, KIND_COLUMN, *names}
    others = {name: position for name, position in positions.items() if name not in known}
    columns, shared = tuple(names), {name: c for c, name in enumerate(names)}
    readers = [(positions.get(column.name), _CellReader(column)) for column in model.columns]
    frames, taken = [], {_cell(cells, positions.get(ID_COLUMN)).strip() for _, cells in table.rows}
    for line, row in table.rows:
        cells = tuple(reader[_cell(row, position)] for position, reader in readers)
        identifier = _cell(row, positions.get(ID_COLUMN)).strip() or frame_id(columns, cells, taken)
        taken.add(identifier)
        stated = _cell(row, positions.get(KIND_COLUMN)).strip().lower()
        kind = _KINDS.get(stated, "ordinary")
        other = {name: text for name, p in others.items() if (text := _cell(row, p))}
        frames.append(Frame(identifier, kind, cells, shared, other, line=line))
    warnings = []
    if missing := [name for name in columns if name not in positions]:
        cause = f"The file has no column {listed(map(quoted, missing), last='or')}."
        fix = "Add it, or give the category the file's heading as an alias."
        warnings.append(Problem(cause, fix, "warning", path, table.header[0]))
    if table.above:
        cause = f"Skipped {counted(len(table.above), 'row')} above the header."
        warnings.append(
            Problem(cause, "Move any tests below it.", "warning", path, table.above[0][0])
        )
    return Suite(columns, tuple(frames), tuple(warnings), tuple(others), path)


def _cell(row: list[str], position: int | None) -> str:
    return "" if position is None or position >= len(row) else restored(row[position])


def _positions(table: Table, headings: Spellings, path: Path) -> dict[str, int]:
    line, header = table.header
    positions: dict[str, int] = {}
    for number, row in table.rows:
        if any(map(str.strip, row[len(header) :])):
            cause = f"This row has {len(row)} cells, and the header {len(header)}."
            fix = "Put quotes around a cell that holds the separator, or name the extra column."
            raise UsageError(Problem(cause, fix, file=path, line=number))
    for position, heading in enumerate(map(restored, header)):
        if not heading.strip() and not any(_cell(row, position) for _, row in table.rows):
            continue
        name = headings.find(heading) or heading.strip() or f"column {position + 1}"
        if positions.setdefault(name, position) != position:
            cause = f"Columns {positions[name] + 1} and {position + 1} are both {quoted(name)}."
            raise UsageError(Problem(cause, "Rename or remove one.", file=path, line=line))
    return positions


class _CellReader(dict[str, str]):
    """The choice that each text stands for; looked up once, since cells repeat."""

    def __init__(self, column: Column) -> None:
        aliases: dict[str, Iterable[str]] = {c.name: c.aliases for c in column.choices}
        self._choices = Spellings(aliases)
        self._blank = Spellings({NOT_APPLICABLE: ["n/a"]})

    def __missing__(self, text: str) -> str:
        self[text] = self._choices.find(text) or self._blank.find(text) or (text.strip() and text)
        return self[text]
