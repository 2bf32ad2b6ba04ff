"""Values as text that is the same in every run: no addresses, and sets in order."""

from __future__ import annotations

import re
import traceback
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

_PLAIN = (str, bytes, float, complex, bool, type(None))
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_DEEPEST = 12
_HUGE_BITS = 4000  # Python refuses to write longer numbers in decimal.
_BRIEF_ITEMS, _BRIEF_CHARACTERS = 6, 24


def described(value: object, within: tuple[int, ...] = ()) -> str:
    """In full. It may call the user's `__repr__`."""
    if id(value) in within or len(within) > _DEEPEST:
        return "..."
    within = (*within, id(value))
    if type(value) is int and value.bit_length() > _HUGE_BITS:
        return hex(value)
    if type(value) in (*_PLAIN, int):
        return repr(value)
    if isinstance(value, dict):
        pairs = (f"{described(k, within)}: {described(v, within)}" for k, v in value.items())
        return "{" + ", ".join(sorted(pairs)) + "}"
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(described(each, within) for each in value)) + "}"
    if type(value) in (list, tuple):
        assert isinstance(value, list | tuple)
        items = ", ".join(described(each, within) for each in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if type(value).__repr__ is object.__repr__:
        slots = getattr(type(value), "__slots__", ())
        state = getattr(value, "__dict__", None) or {s: getattr(value, s, None) for s in slots}
        return type(value).__name__ + described(state, within)
    return _ADDRESS.sub("", repr(value))


def brief(value: object, depth: int = 2) -> str:
    """Short, since long values would swamp a trace. It never calls the user's code."""
    kind = type(value)
    if isinstance(value, str | bytes) and kind in _PLAIN:
        return repr(value[:_BRIEF_CHARACTERS])
    if kind in (*_PLAIN, int) or kind.__module__ in ("datetime", "decimal"):
        return described(value)[:_BRIEF_CHARACTERS]
    if depth and isinstance(value, list | tuple | dict) and kind in (list, tuple, dict):
        items: Iterator[object] = iter(value.items() if isinstance(value, dict) else value)
        return "[" + ",".join(brief(each, depth - 1) for each in islice(items, _BRIEF_ITEMS)) + "]"
    return kind.__name__


def raised(error: BaseException) -> str:
    """`ValueError: its message`"""
    try:
        message = _ADDRESS.sub("", str(error))
    except Exception:
        message = ""
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def user_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The traceback, less what belongs to cpeditor or to importing."""
    own = Path(__file__).parent
    return [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).parent != own and "importlib" not in frame.filename
    ]


def place_of(error: BaseException) -> str:
    """` at file.py:12`, or nothing."""
    frames = user_frames(error)
    return f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
