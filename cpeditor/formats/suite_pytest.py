"""A suite as a parametrised pytest file."""

from cpeditor.model.elements import Model
from cpeditor.model.suite import Suite


def render_pytest(model: Model, suite: Suite) -> str:
    """Users' text appears only as string literals. The test is skipped until it is filled in."""
    lines = ['"""Test frames exported by cpeditor."""', "", "import pytest", ""]
    lines += [f"MODEL = {model.name!r}", "", "FRAMES = ["]
    for frame in suite:
        lines += ["    pytest.param(", f"        {frame.kind!r},", "        {"]
        lines += [f"            {column!r}: {frame[column]!r}," for column in suite.columns]
        lines += ["        },", f"        id={frame.id!r},", "    ),"]
    lines += [
        "]",
        "",
        "",
        '@pytest.mark.parametrize(("kind", "choices"), FRAMES)',
        "def test_frame(kind, choices):",
        '    pytest.skip("Call the code under test with these choices, and check its result.")',
    ]
    return "\n".join(lines) + "\n"
