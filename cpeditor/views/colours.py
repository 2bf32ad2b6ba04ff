"""The colours of plots. All can be told apart with any common kind of colour blindness."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Palette:
    """`blank` is for cells that have no value; `series` are Okabe and Ito's colours."""

    background: str
    text: str
    blank: str
    selection: str
    series: tuple[str, ...]


LIGHT = Palette(
    "#ffffff",
    "#1c2026",
    "#e2e5ea",
    "#d6249f",
    ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
)
DARK = Palette(
    "#1b1d21",
    "#e4e6ea",
    "#33363c",
    "#ff6ad5",
    ("#56b4e9", "#e69f00", "#2fc79b", "#cc79a7", "#f0e442", "#f07030"),
)

# The name of the colour map for quantities. Its lightness rises steadily.
SCALE = "viridis"


def ink_on(red: int, green: int, blue: int) -> str:
    """Black or white, whichever reads better on this colour."""
    return "#000000" if 0.299 * red + 0.587 * green + 0.114 * blue > 125 else "#ffffff"
