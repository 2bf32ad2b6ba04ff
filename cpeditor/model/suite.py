"""Frames and suites, by name: they outlive the model that they were generated from."""

import base64
import hashlib
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, overload

from cpeditor.base.problems import Problem
from cpeditor.model.elements import NOT_APPLICABLE

FrameKind = Literal["ordinary", "single", "error", "invalid"]

ID_COLUMN = "frame_id"
KIND_COLUMN = "frame_kind"
EXPECTED_COLUMN = "expected"
INPUT_PREFIX = "input:"
EXPECTED_PREFIX = "expected:"


def is_reserved(column: str) -> bool:
    """Whether a suite file uses this column name for itself, in any letter case."""
    name = column.casefold()
    own = (ID_COLUMN, KIND_COLUMN, EXPECTED_COLUMN, "scenario", "step")
    return name in own or name.startswith((INPUT_PREFIX, EXPECTED_PREFIX))


@dataclass(frozen=True, slots=True)
class Frame:
    """One test. `cells` are choice names or `<n/a>`; `positions` is shared by the whole suite."""

    id: str
    kind: FrameKind
    cells: tuple[str, ...]
    positions: Mapping[str, int] = field(compare=False, repr=False)

    def __getitem__(self, column: str) -> str | None:
        """The name of the frame's choice in this column, or None where that is n/a."""
        cell = self.cells[self.positions[column]]
        return None if cell == NOT_APPLICABLE else cell


@dataclass(frozen=True)
class Suite(Sequence[Frame]):
    columns: tuple[str, ...]
    frames: tuple[Frame, ...]
    warnings: tuple[Problem, ...] = field(default=(), compare=False)

    def __len__(self) -> int:
        return len(self.frames)

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.frames)

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Frame]: ...
    def __getitem__(self, index: int | slice) -> Frame | Sequence[Frame]:
        return self.frames[index]


def frame_id(columns: Sequence[str], cells: Sequence[str], taken: Container[str]) -> str:
    """A short hash that ignores column order, made longer while it is taken.

    The leading letter keeps spreadsheets from reading it as a number.
    """
    held = sorted(f"{c}\0{v}" for c, v in zip(columns, cells, strict=True) if v != NOT_APPLICABLE)
    digest = hashlib.sha256("\0".join(held).encode()).digest()
    candidate = "f" + base64.b32encode(digest[:5]).decode().lower()[:7]
    while candidate in taken:
        digest = hashlib.sha256(digest).digest()
        candidate += digest.hex()[0]
    return candidate
