"""What the template needs for its section on an assessment."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from cpeditor.lab.results import Assessment, Survivor
from cpeditor.lab.tables import (
    criteria_table,
    relations_table,
    study_tables,
    summary,
    suspects_table,
)
from cpeditor.views.assessment import REACH_MEANINGS, why_alive


def section_of(assessment: Assessment) -> dict[str, object]:
    subject, suspects = assessment.subject, assessment.suspects
    lines = ((file.path.name, line) for file in assessment.sources for line in file.lines)
    return {
        # Without the folders, which mean nothing to a reader elsewhere.
        "subject": (subject.tests or Path(subject.target)).name,
        "summary": summary(assessment),
        "warnings": assessment.warnings,
        "failures": assessment.failures,
        "relations": relations_table(assessment) if assessment.relations else None,
        "suspects": suspects_table(assessment, len(suspects)) if suspects else None,
        "contradicted": [each for each in assessment.relations if each.contradictions],
        "criteria": criteria_table(assessment) if assessment.criteria else None,
        "studies": study_tables(assessment),
        "missed": [
            (name, line, line.note or REACH_MEANINGS[line.reach])
            for name, line in lines
            if line.reach and line.reach != "reached"
        ],
        "survivors": triaged(assessment.survivors),
        "triage": triage_counts(assessment.survivors),
    }


def triaged(survivors: Sequence[Survivor]) -> list[tuple[Survivor, str]]:
    """Each with its reason. Those shown to differ come first: they are gaps in the suite."""
    ordered = sorted(survivors, key=lambda each: not (each.killed_by or each.flagged_by))
    return [(each, _reason(each)) for each in ordered]


def triage_counts(survivors: Sequence[Survivor]) -> str:
    counts = Counter(each.triage for each, _ in triaged(survivors))
    return " ".join(f"{triage.capitalize()}: {count:,}." for triage, count in counts.items())


def _reason(mutant: Survivor) -> str:
    if not mutant.flagged_by:
        return why_alive(mutant)
    flagged = f"A relation flags it: {mutant.flagged_by}"
    return f"{flagged}. {why_alive(mutant)}" if mutant.killed_by else flagged
