"""Numbers as positions in a colour table. Needs no Qt, so any thread may do it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLANK = 255
_BAND_ROWS = 32  # Few enough for the arithmetic to stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class Shades:
    """A cell of 0 stands for zero, and only `top` gets the last position before `BLANK`."""

    cells: NDArray[np.uint8]
    top: float


def shaded(values: NDArray[Any], top: float) -> Shades:
    """NaN is blank."""
    cells, top = np.empty(values.shape, np.uint8), top or 1
    for first in range(0, len(values), _BAND_ROWS):
        rows = slice(first, first + _BAND_ROWS)
        band = np.clip(values[rows] / top, 0, 1) * (BLANK - 1)
        cells[rows] = np.fmin(band, BLANK)  # Of NaN and a number, it takes the number.
    return Shades(cells, top)
