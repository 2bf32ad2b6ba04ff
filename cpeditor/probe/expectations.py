"""Whether what a function did is the outcome that a frame expects."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum

from .describing import described
from .running import Frame

_MISSING = object()


def judged(frame: Frame, value: object, error: BaseException | None) -> tuple[str, str]:
    """The status, and what was expected if that is not what happened."""
    if error is not None:
        names = [kind.__name__ for kind in type(error).__mro__]
        wanted = frame.expected_values.get("raises")
        is_right = wanted in names if wanted else frame.expected in names or frame.kind == "error"
    elif frame.expected is None:
        return "ran", ""
    else:
        values = frame.expected_values.items()
        shown = [
            (found, want) for key, want in values if (found := _part(value, key)) is not _MISSING
        ]
        is_named = frame.expected == (value.name if isinstance(value, Enum) else _text(value))
        is_right = all(found == want or _text(found) == want for found, want in shown) and (
            is_named or 0 < len(shown) == len(values)
        )
    if is_right:
        return "passed", ""
    details = f" {described(frame.expected_values)}" if frame.expected_values else ""
    return "failed", f"; expected {frame.expected}{details}" if frame.expected else ""


def _part(value: object, key: str) -> object:
    found = (
        value.get(key, _MISSING) if isinstance(value, Mapping) else getattr(value, key, _MISSING)
    )
    return value if found is _MISSING and key == "result" else found


def _text(value: object) -> str:
    return described(value) if isinstance(value, int) else str(value)
