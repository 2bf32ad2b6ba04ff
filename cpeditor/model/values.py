"""What the literals under `values` mean.

A literal is JSON when it starts with `"`, `[` or `{`, and otherwise a plain word whose meaning
depends on the parameter's type.
"""

import datetime
import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from cpeditor.model.elements import Choice, Parameter

_NULLS = ("null", "Null", "NULL", "~")
_TRUTHS = {"true": True, "false": False}
_WHOLE = re.compile(r"[+-]?[0-9](?:_?[0-9]){0,400}")
_NUMBER = re.compile(
    r"[+-]?(?:[0-9][0-9_]{0,400}\.?[0-9]{0,400}|\.[0-9]{1,400})(?:[eE][+-]?[0-9]{1,3})?"
)
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


@dataclass(frozen=True)
class Input:
    """`fits` is false for null and for what does not follow the type: `where` skips those."""

    value: Any
    fits: bool


def typed(text: str, parameter: Parameter) -> Any:
    """The text as a value of the parameter's type, or None if it is not one."""
    with suppress(ValueError, InvalidOperation):
        match parameter.type:
            case "str":
                return text
            case "bool":
                return {**_TRUTHS, "yes": True, "no": False}.get(text.lower())
            case "int" if _WHOLE.fullmatch(text):
                return int(text)
            case "float" if _NUMBER.fullmatch(text) and math.isfinite(float(text)):
                return float(text)
            case "decimal" if _NUMBER.fullmatch(text):
                exact = Decimal(text)
                padded = Decimal(f"{exact:.{parameter.places}f}")
                return padded if padded == exact else None
            case "date" if _DATE.fullmatch(text):
                return datetime.date.fromisoformat(text)
    return None


def data(literal: str) -> Any:
    """The literal as JSON data. A plain word that JSON does not know, such as `010`, is text."""
    if literal in _NULLS:
        return None
    if literal.lower() in _TRUTHS:
        return _TRUTHS[literal.lower()]
    with suppress(ValueError, RecursionError):
        value = json.loads(literal)
        if not isinstance(value, float) or math.isfinite(value):
            return value
    return literal


def read_value(literal: str, parameter: Parameter, choice: Choice) -> Input:
    value = data(literal)
    if value is None:
        return Input(None, fits=False)
    if not parameter.type:
        return Input(value, fits=not choice.error)
    if isinstance(value, list | dict):
        return Input(value, fits=False)
    is_quoted = literal.startswith('"')
    # On an Error choice `"5"` for an int and `5` for a str are wrong on purpose.
    if choice.error and isinstance(value, str) != (parameter.type == "str"):
        written_as_text = parameter.type in ("date", "decimal") or not is_quoted
        if parameter.type == "str" or not written_as_text:
            return Input(value, fits=False)
    fitted = typed(value if is_quoted else literal, parameter)
    if fitted is None and parameter.type == "decimal" and isinstance(value, float):
        value = Decimal(literal)
    return Input(value, fits=False) if fitted is None else Input(fitted, fits=True)


def listed_inputs(parameter: Parameter, choice: Choice) -> tuple[Input, ...]:
    """The inputs that a choice allows; empty when it leaves them to `where` or to other choices."""
    if choice.absent:
        return ()
    if choice.values:
        return tuple(read_value(literal, parameter, choice) for literal in choice.values)
    if not parameter.is_short or choice.where:
        return ()
    fitted = typed(choice.name, parameter)
    if fitted is None:
        return (Input(choice.name, fits=not parameter.type),)
    return (Input(fitted, fits=True),)


def number_named(name: str) -> Decimal | None:
    """The number that a choice's name spells, if any."""
    with suppress(InvalidOperation):
        if _NUMBER.fullmatch(name):
            return Decimal(name)
    return None


def like_pattern(pattern: str) -> re.Pattern[str]:
    """`*` is any text and `?` one character. Atomic groups keep many stars from backtracking."""
    first, *rest = (".".join(map(re.escape, piece.split("?"))) for piece in pattern.split("*"))
    middle = "".join(f"(?>.*?{piece})" for piece in rest[:-1])
    return re.compile(first + middle + (f".*{rest[-1]}" if rest else ""), re.DOTALL)
