"""Where a report may go. Light to import, so that a path is refused at once."""

from pathlib import Path

from cpeditor.base.files import check_writable
from cpeditor.base.problems import Problem, UsageError

REPORT_KINDS = {"Web page": ".html", "PDF": ".pdf"}


def check_destination(path: Path, *sources: Path | None) -> None:
    """Raises UsageError. `sources` are the files that the report is made from."""
    if path.suffix.lower() not in (*REPORT_KINDS.values(), ".htm"):
        fix = "End the name with .html or .pdf."
        raise UsageError(Problem("A report is a web page or a PDF.", fix, file=path))
    check_writable(path)
    if path.exists() and any(each and each.exists() and path.samefile(each) for each in sources):
        cause = "The report is made from this file."
        raise UsageError(Problem(cause, "Choose another file.", file=path))
