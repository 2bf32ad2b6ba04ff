from dataclasses import replace

import pytest

from cpeditor.base.task import Task
from cpeditor.report.contents import gather
from cpeditor.report.page import page
from cpeditor.report.writing import write_report
from cpeditor.workflows.opening import open_model
from tests.report.test_report_page import CHAIN, Read
from tests.support.assessments import MARKUP, made_up


@pytest.fixture
def contents(write):
    return gather(open_model(write(CHAIN), None).model, Task())


def test_the_section_has_every_finding_as_text(qapp, contents, tmp_path):
    write_report(contents, tmp_path / "r.html", made_up(contents.frames.survey.suite))
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    read = Read(html)
    assert "u" not in read.tags
    assert f"failed {MARKUP}" in read.text
    assert "code.py:9" in read.between("Missed lines", "Surviving mutants")
    assert "code.py:3" not in read.between("Missed lines", "Surviving mutants")
    assert f"+return 2 # {MARKUP}" in read.text
    assert 'alt="Mutation score by size of suite"' in html
    assert "Assessment" not in page(contents, [])


def test_the_section_is_bounded_and_says_so(contents):
    assessment = made_up(contents.frames.survey.suite)
    many = replace(assessment, survivors=assessment.survivors * 1000, mutants=2000)
    text = Read(page(contents, [], assessment=many)).text
    assert text.count("+return 2") == 40
    assert "Only the first 40 of 1,000 are listed." in text
