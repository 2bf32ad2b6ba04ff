"""How the editor and the report word an assessment. Needs no Qt."""

from collections import Counter
from collections.abc import Callable, Sequence

from cpeditor.lab.results import Assessment, CriterionResult, Reach, Score, Survivor

REACH_MEANINGS: dict[Reach, str] = {
    "reached": "The suite runs this line.",
    "partly": "The suite runs this line, but misses a branch from it.",
    "by others": "The suite misses this line, but other frames of the model reach it.",
    "never": "No frame that was tried reaches this line: a choice may be missing.",
}
SET_ASIDE = "Set aside: it kept hanging or ending its process."
MEASURES: dict[str, Callable[[Score], float | None]] = {
    "Mutation score": lambda score: score.mutation_score,
    "Branch coverage": lambda score: score.branch_coverage,
}


def triaged(survivors: Sequence[Survivor]) -> list[tuple[Survivor, str]]:
    """Each with its reason. Those shown to differ come first: they are gaps in the suite."""
    ordered = sorted(survivors, key=lambda each: not (each.killed_by or each.flagged_by))
    return [(each, _why_alive(each)) for each in ordered]


def triage_counts(survivors: Sequence[Survivor]) -> str:
    counts = Counter(each.triage for each, _ in triaged(survivors))
    return " ".join(f"{triage.capitalize()}: {count:,}." for triage, count in counts.items())


def _why_alive(mutant: Survivor) -> str:
    evidence = {
        "A relation flags it": mutant.flagged_by,
        "A frame outside the suite kills it": mutant.killed_by,
    }
    if found := [f"{kind}: {name}" for kind, name in evidence.items() if name]:
        return ". ".join(found)
    if not mutant.is_reached:
        return "The suite does not reach its line."
    return "Reached, but no frame that was tried notices it."


def plotted_criteria(assessment: Assessment) -> list[CriterionResult]:
    return [each for each in assessment.criteria if each.scores and not each.without]


def plotted_measures(assessment: Assessment) -> list[str]:
    means = [each.mean for each in plotted_criteria(assessment)]
    return [name for name, read in MEASURES.items() if means and None not in map(read, means)]
