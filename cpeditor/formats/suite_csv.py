"""A suite as a CSV file."""

import csv
import io
import re
from functools import lru_cache

from cpeditor.model.suite import ID_COLUMN, KIND_COLUMN, Suite

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def render_csv(suite: Suite) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([ID_COLUMN, KIND_COLUMN, *map(_defused, suite.columns)])
    writer.writerows([frame.id, frame.kind, *map(_defused, frame.cells)] for frame in suite)
    return text.getvalue()


@lru_cache(maxsize=2**16)
def _defused(cell: str) -> str:
    """With a leading apostrophe where a spreadsheet would otherwise run it."""
    return f"'{cell}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell
