"""`cpeditor generate`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from cpeditor.base.task import Task
from cpeditor.cli.arguments import FromOption, ModelArgument
from cpeditor.cli.terminal import emit, run_task, say

_CRITERIA = "each-choice, pairwise (the default), 3-way to 6-way, bc, cbc, ecbc, all or random."


def command(
    model: ModelArgument,
    criterion: Annotated[
        str | None, Option("--criterion", "-c", metavar="NAME", help=_CRITERIA)
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", readable=False, help="Where to write the suite."),
    ] = None,
    export_format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="csv or pytest; else by FILE's extension."),
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Another seed gives another suite.")
    ] = None,
    count: Annotated[int | None, Option(metavar="N", help="How many frames random draws.")] = None,
    effort: Annotated[
        str | None, Option(metavar="LEVEL", help="quick, normal (the default) or thorough.")
    ] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Search for a smaller suite this long.")
    ] = None,
    errors: Annotated[
        str | None, Option(metavar="MODE", help="once (the default), paired, robust or none.")
    ] = None,
    source_format: FromOption = None,
) -> None:
    """Generate the frames for a criterion. Ctrl-C keeps the best suite so far."""

    def work(task: Task) -> tuple[str | None, list[object]]:
        from cpeditor.workflows.exporting import choose_format, export_suite
        from cpeditor.workflows.generating import generate_suite
        from cpeditor.workflows.opening import open_model
        from cpeditor.workflows.options import Options

        opened = open_model(model, source_format).model
        chosen = choose_format(opened, output, export_format)
        options = Options(criterion, seed, effort, errors, count, time_limit)
        generated = generate_suite(opened, options, task)
        messages = [*generated.suite.warnings, generated.summary]
        if output is None:
            return chosen.render(opened, generated.suite), messages
        export_suite(opened, generated.suite, output, export_format)
        return None, messages

    data, messages = run_task(work)
    if data is not None:
        emit(data)
    say(*messages)
