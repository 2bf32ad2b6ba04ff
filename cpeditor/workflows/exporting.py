"""Writing a suite in any of the export formats."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cpeditor.base.files import check_writable, write_atomically
from cpeditor.base.problems import Problem, UsageError, quoted, suggestion
from cpeditor.formats.suite_csv import render_csv
from cpeditor.formats.suite_pytest import render_pytest
from cpeditor.model.elements import Model
from cpeditor.model.suite import Suite


@dataclass(frozen=True)
class ExportFormat:
    label: str
    suffix: str
    render: Callable[[Model, Suite], str]


EXPORT_FORMATS = {
    "csv": ExportFormat("CSV table", ".csv", lambda _, suite: render_csv(suite)),
    "pytest": ExportFormat("pytest file", ".py", render_pytest),
}


def choose_format(model: Model, path: Path | None, format_name: str | None) -> ExportFormat:
    """By name, else by extension, else CSV. Raises UsageError if the export cannot succeed."""
    if path is not None:
        check_writable(path)
        if model.path and path.exists() and model.path.exists() and path.samefile(model.path):
            raise UsageError(
                Problem("This is the model itself.", "Choose another file.", file=path)
            )
    if format_name is None:
        suffix = path.suffix.lower() if path else ""
        by_suffix = (each for each in EXPORT_FORMATS.values() if each.suffix == suffix)
        return next(by_suffix, EXPORT_FORMATS["csv"])
    if format_name.lower() not in EXPORT_FORMATS:
        cause = f"There is no export format {quoted(format_name)}."
        raise UsageError(Problem(cause, suggestion(format_name, EXPORT_FORMATS)))
    return EXPORT_FORMATS[format_name.lower()]


def export_suite(model: Model, suite: Suite, path: Path, format_name: str | None = None) -> None:
    write_atomically(path, choose_format(model, path, format_name).render(model, suite).encode())
