"""How different frames are: Hamming distance, and normalised compression distance (NCD)."""

import lzma
import zlib
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from cpeditor.base.task import Task
from cpeditor.model.suite import EXPECTED_COLUMN, EXPECTED_PREFIX, INPUT_PREFIX, Suite

Matrix = NDArray[np.float64]
Codes = NDArray[np.int32]

_DEFLATE_WINDOW = 2**15


def compared_cells(suite: Suite, parts: Collection[str]) -> list[tuple[str, ...]]:
    """Each frame's text in the columns of these parts: `choices`, `inputs`, `expected`."""

    def is_wanted(heading: str) -> bool:
        is_expected = heading == EXPECTED_COLUMN or heading.startswith(EXPECTED_PREFIX)
        return (
            "expected" in parts
            if is_expected
            else "inputs" in parts and heading.startswith(INPUT_PREFIX)
        )

    others = list(filter(is_wanted, suite.other_columns))
    own = slice(None if "choices" in parts else 0)
    return [(*frame.cells[own], *(frame.other.get(name, "") for name in others)) for frame in suite]


def encoded(rows: Sequence[Sequence[str]]) -> Codes:
    """By column, then by row; equal cells get equal numbers."""
    columns = []
    for cells in zip(*rows, strict=True):
        numbers: dict[str, int] = {}
        columns.append([numbers.setdefault(cell, len(numbers)) for cell in cells])
    return np.array(columns, np.int32).reshape(len(columns), len(rows))


def hamming_totals(codes: Codes) -> NDArray[np.int64]:
    """Each row's distances to all the others, added up, in time linear in the rows."""
    totals = np.zeros(codes.shape[1], np.int64)
    for column in codes:
        totals += len(column) - np.bincount(column)[column]
    return totals


def hamming_from(codes: Codes, row: int) -> Matrix:
    return np.asarray((codes != codes[:, row, np.newaxis]).sum(axis=0), np.float64)


def hamming_matrix(codes: Codes, task: Task) -> Matrix:
    matrix = np.zeros((codes.shape[1],) * 2, np.int16)
    for column in codes.astype(np.int16):
        task.check()
        matrix += column[:, np.newaxis] != column
    return matrix.astype(np.float64)


def ncd_matrix(rows: Sequence[Sequence[str]], task: Task) -> Matrix:
    """Symmetric, since a pair is always joined in sorted order; equal texts are at zero."""
    texts = ["".join(f"{cell}\n" for cell in row).encode(errors="replace") for row in rows]
    distinct = sorted(set(texts))
    reach = 2 * max(map(len, distinct), default=0)
    size = _deflated_size if reach <= _DEFLATE_WINDOW else _lzma_size
    alone = np.array([size(text, reach) for text in distinct], np.float64)
    joined = np.zeros((len(distinct),) * 2)

    def fill(i: int) -> None:
        task.check()
        task.report("Compressing frames", 1 - (1 - i / len(distinct)) ** 2)
        joined[i, i + 1 :] = [size(distinct[i] + other, reach) for other in distinct[i + 1 :]]

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(fill, range(len(distinct))))
    upper = np.triu((joined - np.minimum.outer(alone, alone)) / np.maximum.outer(alone, alone), 1)
    numbers = {text: number for number, text in enumerate(distinct)}
    picks = np.array([numbers[text] for text in texts], np.intp)
    return np.asarray(np.maximum(upper + upper.T, 0)[np.ix_(picks, picks)])


def _deflated_size(data: bytes, reach: int) -> int:
    """Raw, since a header would swamp short texts. Small tables are quicker to set up."""
    bits = min(max((reach + 262).bit_length(), 9), 15)
    stream = zlib.compressobj(6, zlib.DEFLATED, -bits, bits - 6)
    return len(stream.compress(data) + stream.flush())


def _lzma_size(data: bytes, reach: int) -> int:
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": reach}]
    return len(lzma.compress(data, lzma.FORMAT_RAW, filters=filters))
