"""What the template needs for its section on an assessment."""

from pathlib import Path

from cpeditor.lab.results import Assessment
from cpeditor.lab.tables import criteria_table, study_tables, summary
from cpeditor.views.assessment import REACH_MEANINGS, why_alive


def section_of(assessment: Assessment) -> dict[str, object]:
    subject = assessment.subject
    lines = ((file.path.name, line) for file in assessment.sources for line in file.lines)
    return {
        # Without the folders, which mean nothing to a reader elsewhere.
        "subject": (subject.tests or Path(subject.target)).name,
        "summary": summary(assessment),
        "warnings": assessment.warnings,
        "failures": assessment.failures,
        "criteria": criteria_table(assessment) if assessment.criteria else None,
        "studies": study_tables(assessment),
        "missed": [
            (name, line, line.note or REACH_MEANINGS[line.reach])
            for name, line in lines
            if line.reach and line.reach != "reached"
        ],
        "survivors": [(mutant, why_alive(mutant)) for mutant in assessment.survivors],
    }
