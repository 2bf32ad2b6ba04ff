"""`cpeditor scenarios`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cpeditor.base.problems import Problem, UsageError
from cpeditor.base.task import Task
from cpeditor.cli.arguments import FromOption, ModelArgument, OutputOption
from cpeditor.cli.terminal import emit, run_task, say

if TYPE_CHECKING:
    from cpeditor.workflows.generating import Generated


def command(
    model: ModelArgument,
    steps: Annotated[int, Option(metavar="N", help="Frames in each scenario.")] = 8,
    pool: Annotated[int, Option(metavar="N", help="Random scenarios to pick from.")] = 500,
    strategy: Annotated[
        str, Option(metavar="NAME", help="Context diversity to prefer: high, low, even, baseline.")
    ] = "high",
    strength: Annotated[int, Option(metavar="N", help="Choices in a tuple, 1 to 6.")] = 2,
    seed: Annotated[
        int | None, Option(metavar="N", help="Another seed gives another suite.")
    ] = None,
    output: OutputOption = None,
    export_format: Annotated[
        str | None, Option("--format", metavar="NAME", help="Any format of `generate`.")
    ] = None,
    template: Annotated[
        Path | None,
        Option(metavar="FILE", readable=False, help="Your Jinja2 template, instead of a format."),
    ] = None,
    source_format: FromOption = None,
) -> None:
    """Generate sequences of frames in which the environment changes."""

    def work(task: Task) -> tuple["Generated", str, bytes | None]:
        from cpeditor.model.scenarios import scenario_summary
        from cpeditor.workflows.exporting import choose_format, export_suite, render_export
        from cpeditor.workflows.opening import open_model
        from cpeditor.workflows.scenario_options import ScenarioOptions
        from cpeditor.workflows.scenarios import generate_scenarios

        opened = open_model(model, source_format).model
        chosen = choose_format(opened, output, export_format, template)
        if chosen.is_binary and output is None and sys.stdout.isatty():
            cause = "A workbook cannot be shown in a terminal."
            raise UsageError(Problem(cause, f"Add -o FILE{chosen.suffix}."))
        options = ScenarioOptions(steps, strategy, strength, pool, seed)
        generated = generate_scenarios(opened, options, task)
        suite, finishing = generated.suite, task.carried_on()
        summary = scenario_summary(opened, suite)
        if output is None:
            return generated, summary, render_export(chosen, opened, suite, None, finishing)
        export_suite(opened, suite, output, export_format, template, finishing)
        return generated, summary, None

    generated, summary, data = run_task(work)
    if data is not None:
        emit(data)
    say(*generated.suite.warnings, generated.summary, summary)
