"""Arguments and exit statuses that the commands share."""

from pathlib import Path
from typing import Annotated

import typer

from cpeditor.base.problems import Problem, UsageError, quoted, suggestion
from cpeditor.base.resources import examples

FINDINGS = 1
USAGE = 2
INTERRUPTED = 130

_EXAMPLE_PREFIX = "example:"


def find_model(path: Path) -> Path:
    """`example:NAME` stands for a bundled model."""
    if not str(path).startswith(_EXAMPLE_PREFIX):
        return path
    name, known = str(path).removeprefix(_EXAMPLE_PREFIX), examples()
    if name not in known:
        raise UsageError(Problem(f"There is no example {quoted(name)}.", suggestion(name, known)))
    return known[name]


ModelArgument = Annotated[
    Path,
    typer.Argument(
        metavar="MODEL",
        callback=find_model,
        readable=False,
        help="A model file, or a bundled one such as example:next_date.",
    ),
]
FromOption = Annotated[
    str | None,
    typer.Option("--from", metavar="FORMAT", help="The model's format, if not its extension's."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
