"""Tables as people save them: any usual separator, with titles and empty rows."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cpeditor.base import limits
from cpeditor.base.files import read_text
from cpeditor.base.problems import Problem, UsageError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 50

Line = tuple[int, list[str]]  # The number of a row's first line, and its cells.


@dataclass(frozen=True)
class Table:
    above: list[Line]
    header: Line
    rows: list[Line]


def read_table(path: Path, is_known: Callable[[str], bool]) -> Table | None:
    """The header is the early row with the most known names; None if no row has any."""
    text = read_text(path).text
    csv.field_size_limit(limits.FILE_BYTES)

    def known(line: Line) -> int:
        return len(set(filter(is_known, line[1])))

    def best(separator: str) -> int:
        early = islice(_lines(text, separator, strict=False), _HEADER_WITHIN_ROWS)
        return max(map(known, early), default=0)

    separator = max(_SEPARATORS, key=best)
    if not best(separator):
        return None
    lines: list[Line] = []
    try:
        lines.extend(_lines(text, separator, strict=True))
    except csv.Error:
        cause = "A quoted cell is not closed properly."
        fix = "End it with a quote before the separator, and double the quotes inside it."
        line = _line_after(lines[-1]) if lines else 1
        raise UsageError(Problem(cause, fix, file=path, line=line)) from None
    start = lines.index(max(lines[:_HEADER_WITHIN_ROWS], key=known))
    return Table(lines[:start], lines[start], lines[start + 1 :])


def _line_after(line: Line) -> int:
    return line[0] + 1 + sum(cell.count("\n") for cell in line[1])


def _lines(text: str, separator: str, strict: bool) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=strict)
    number = 1
    for cells in reader:
        if any(map(str.strip, cells)):
            yield number, cells
        number = reader.line_num + 1
