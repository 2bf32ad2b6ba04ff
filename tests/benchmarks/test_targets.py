import pytest

from benchmarks.comparison import targets
from benchmarks.comparison.jobs import Job
from benchmarks.comparison.models import Model
from benchmarks.comparison.results import PICT, Measurement, Results
from benchmarks.comparison.tables import summary

CASES = [
    targets.Case(Model("a", (2, 2)), 2, record=10, listed_pict=20),
    targets.Case(Model("b", (2, 2)), 2, record=90, listed_pict=100),
]
JOB = Job("job", "Job", CASES, [targets.sum_near_records(1), targets.each_under(2)])


def measured(model, frames, seconds=1.0, job="job", fault=None):
    return Measurement(job, model, 2, seconds, seconds, 100, frames=frames, fault=fault)


@pytest.mark.parametrize(
    ("later", "cell"),
    [
        ([], "met so far"),
        ([measured("b", 91)], "met"),
        ([measured("b", 92)], "MISSED: sum within 1% of the records"),
        ([measured("b", 92), measured("b", 91)], "met"),
        ([measured("b", 90, seconds=2.5)], "MISSED: under 2 s"),
        ([measured("b", 80, fault="no row holds p0=0")], "MISSED: no sound result for b"),
        ([], "20†"),
        ([measured("a", 17, job=PICT)], "17"),
    ],
)
def test_the_summary_follows_the_latest_measurements(tmp_path, later, cell):
    path = tmp_path / "results.jsonl"
    for each in (measured("a", 10), *later):
        Results(path).add(each)
    assert f"| {cell} |" in summary([JOB], Results(path))
