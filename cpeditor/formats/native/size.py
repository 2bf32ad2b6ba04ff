"""Refusing a file that would take too long, or too much memory, to read."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from cpeditor.base import limits
from cpeditor.base.problems import Problem, UsageError
from cpeditor.formats.oversize import refuse_if_too_many

# A file with fewer lines, commas and brackets is read in about a second, and is spared this pass.
_FEW_ITEMS = 30_000
_NODES_BETWEEN_CHECKS = 1_000


def refuse_if_vast(text: str, path: Path) -> None:
    """Counts without building anything. Faults of syntax are left for the reader to explain."""
    if sum(map(text.count, "\n,[{")) <= _FEW_ITEMS:
        return
    with suppress(yaml.YAMLError, UnicodeEncodeError):
        _count(text, path)


def _count(text: str, path: Path) -> None:
    nodes = categories = choices = 0
    holds_choices, previous = [False], ""
    event: Any
    for event in iter(yaml.CBaseLoader(text).get_event, None):
        kind = type(event)
        if kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            holds_choices.pop()
            previous = ""
            continue
        nodes += 1
        choices += holds_choices[-1]
        if kind is yaml.ScalarEvent:
            previous = event.value
        elif kind is yaml.SequenceStartEvent or kind is yaml.MappingStartEvent:
            is_category = kind is yaml.SequenceStartEvent and previous == "choices"
            holds_choices.append(is_category and not holds_choices[-1])
            categories += holds_choices[-1]
            previous = ""
            if len(holds_choices) > 2 * limits.YAML_DEPTH:
                return
        if nodes % _NODES_BETWEEN_CHECKS == 0:
            refuse_if_too_many(categories, choices, path)
        if nodes > limits.YAML_NODES:
            cause = f"The file has over {limits.YAML_NODES:,} keys and values, which is the limit."
            raise UsageError(Problem(cause, "Split the model.", file=path))
    refuse_if_too_many(categories, choices, path)
