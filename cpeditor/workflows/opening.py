"""Opening a model in any format that can be read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cpeditor.base.problems import Problem, UsageError, quoted, suggestion
from cpeditor.formats.casa import read_casa
from cpeditor.formats.native.reader import read_native
from cpeditor.formats.native.source import Source
from cpeditor.model.elements import Model


@dataclass(frozen=True)
class OpenedModel:
    """`source` is None for an imported model, whose file is never saved over."""

    model: Model
    source: Source | None = None


@dataclass(frozen=True)
class ModelFormat:
    label: str
    suffixes: tuple[str, ...]
    read: Callable[[Path], OpenedModel]


def _open_native(path: Path) -> OpenedModel:
    source = read_native(path)
    return OpenedModel(source.model, source)


MODEL_FORMATS = {
    "yaml": ModelFormat("cpeditor model", (".yaml", ".yml"), _open_native),
    "casa": ModelFormat("CASA model", (".model", ".citmodel"), lambda p: OpenedModel(read_casa(p))),
}


def open_model(path: Path, format_name: str | None = None) -> OpenedModel:
    """Raises UsageError if no model can be read. One with errors opens all the same."""
    if format_name is None:
        known = {suffix: name for name, each in MODEL_FORMATS.items() for suffix in each.suffixes}
        format_name = known.get(path.suffix.lower())
        if format_name is None:
            cause = f"The extension {quoted(path.suffix)} is not that of a model."
            fix = f"Open a {' or '.join(known)} file. On the command line, --from names the format."
            raise UsageError(Problem(cause, fix, file=path))
    if format_name.lower() not in MODEL_FORMATS:
        cause = f"There is no model format {quoted(format_name)}."
        raise UsageError(Problem(cause, suggestion(format_name, MODEL_FORMATS)))
    return MODEL_FORMATS[format_name.lower()].read(path)
