"""An assessment with one of everything, and markup wherever a user's text can be."""

from pathlib import Path

from cpeditor.lab.request import Subject
from cpeditor.lab.results import (
    Assessment,
    CriterionResult,
    RunResult,
    Score,
    SourceFile,
    SourceLine,
    Survivor,
)

MARKUP = "<u>&amp;</u>"


def made_up(suite):
    score, path = Score(len(suite), 0.75, 0.5, 0.6, 0.8), Path("code.py")
    runs = [RunResult(frame.id, (frame.id,), "passed", "", "", score) for frame in suite]
    runs[-1] = RunResult(suite[-1].id, (suite[-1].id,), "failed", MARKUP, f"said {MARKUP}", score)
    lines = (
        SourceLine(1, "def f(x):"),
        SourceLine(2, "    if x:", "partly", "Never false."),
        SourceLine(3, "        return 1", "reached"),
        SourceLine(9, f"    return '{MARKUP}'", "never"),
    )
    survivor = Survivor(path, 3, "number", f"-return 1\n+return 2  # {MARKUP}\n", True, "x = 7")
    names = ("each-choice", "bc", "cbc", "ecbc", "pairwise", "3-way")
    scores = (Score(10, 1, 0.9, 1, 0.7), Score(10, 1, 1, 1, 0.9))
    criteria = [CriterionResult(name, scores) for name in names]
    criteria += [CriterionResult("random", scores[:1], same_size_as="bc")]
    criteria += [CriterionResult("all", reason=MARKUP)]
    return Assessment(
        Subject("code.py:f"),
        suite,
        score,
        tuple(runs),
        (SourceFile(path, lines),),
        tried=len(suite),
        mutants=5,
        survivors=(survivor,),
        set_aside=(Survivor(path, 2, "loop", "-if x:\n+while x:\n", True),),
        criteria=tuple(criteria),
    )
