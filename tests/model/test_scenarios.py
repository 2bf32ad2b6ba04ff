import pytest

from cpeditor.base.problems import UsageError
from cpeditor.model.scenarios import context_diversity, runs_of
from cpeditor.model.suite import Frame, Suite


def suite_of(*rows, headings=("scenario", "step")):
    frames = (
        Frame(f"f{n}", "ordinary", (), {}, dict(zip(headings, row, strict=True)), line=n + 2)
        for n, row in enumerate(rows)
    )
    return Suite((), tuple(frames), other_columns=headings)


def ids(suite):
    return [(name, [frame.id for frame in frames]) for name, frames in runs_of(suite)]


@pytest.mark.parametrize(
    ("stream", "expected"),
    [
        ([("meeting room", "present"), ("meeting room", "discuss"), ("home", "football")], 3),
        ([(1,), (1,), (-999,)], 1),
        ([(2,), (3,), (-999,)], 2),
        ("ABAB", 3),
        ("AABB", 1),
        ("A", 0),
    ],
)
def test_context_diversity(stream, expected):
    assert context_diversity(stream) == expected


@pytest.mark.parametrize("headings", [("scenario", "step"), ("Scenario", "STEP")])
def test_runs_are_in_step_order_and_lone_frames_stay_apart(headings):
    suite = suite_of(("f1", "10"), ("", ""), ("f1 ", " 9"), ("b", "1"), headings=headings)
    assert ids(suite) == [("f1", ["f2", "f0"]), ("f1", ["f1"]), ("b", ["f3"])]


def test_a_scenario_column_alone_is_a_label():
    assert ids(suite_of(["a"], ["a"], headings=("scenario",))) == [("f0", ["f0"]), ("f1", ["f1"])]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("a", "01"), "step 1 twice"),
        (("a", ""), "has no step"),
        (("a", "two"), "the step 'two'"),
        (("a", "9" * 5000), "the step '999"),
        (("", "2"), "step 2 of no scenario"),
    ],
)
def test_a_bad_step_is_named_with_its_line(row, cause):
    with pytest.raises(UsageError, match=cause) as caught:
        runs_of(suite_of(("a", "1"), row))
    assert caught.value.problems[0].line == 3


@pytest.mark.parametrize(("steps", "warnings"), [(("click", "type"), 0), (("1", "1"), 1)])
@pytest.mark.parametrize("export", ["json", "pytest", "gherkin", "junit"])
def test_columns_that_make_no_scenarios_stop_no_export(cli, write, steps, warnings, export):
    model = write("parameters: [{name: a, choices: [x, y]}]")
    suite = write("a,Scenario,Step\nx,Login,{}\ny,Login,{}\n".format(*steps), "tests.csv")
    done = cli("generate", model, "--keep", suite, "--format", export)
    assert done.status == 0
    assert done.err.count("each frame stands alone") == warnings


def test_keeping_the_best_frames_says_when_it_cuts_a_scenario(cli, write):
    model = write("parameters: [{name: a, kind: environment, choices: [x, y]}]")
    suite = write("a,scenario,step\nx,s,1\ny,s,2\n", "tests.csv")
    assert "steps are missing from 1 scenario" in cli("order", model, suite, "--first", 1).err
    assert "missing" not in cli("order", model, suite).err
