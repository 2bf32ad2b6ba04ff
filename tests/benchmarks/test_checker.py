import random
from itertools import combinations, product

import pytest

from benchmarks.comparison.checker import find_fault
from benchmarks.comparison.models import Model, read_casa


def suite_of(rows):
    return [{f"p{c}": str(choice) for c, choice in enumerate(row)} for row in rows]


@pytest.fixture
def model(tmp_path):
    """p0=0 needs p1=0, which forbids p2=1: so no row can hold p0=0 with p2=1."""
    (tmp_path / "tiny.model").write_text("2\n3\n2 2 2\n")
    (tmp_path / "tiny.constraints").write_text("2\n2\n- 0 + 2\n2\n-2 -5\n")
    return read_casa(tmp_path / "tiny.model")


GOOD = ["000", "100", "110", "111"]


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (GOOD, None),
        ([*GOOD, "010"], "row 5 breaks clause 1"),
        ([*GOOD, "101"], "row 5 breaks clause 2"),
        ([*GOOD, "112"], "row 5 has no choice of p2"),
        ([*GOOD, "11"], "row 5 has no choice of p2"),
        (["000", "100", "111"], "no row holds p1=1, p2=0"),
        ([], "no row holds p0=0"),
    ],
)
def test_a_suite_passes_only_if_valid_and_complete(model, rows, fault):
    assert find_fault(model, suite_of(rows), 2) == fault


@pytest.mark.parametrize("strength", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_enumeration_on_a_tight_suite_and_without_a_row(seed, strength):
    generator = random.Random(seed)
    sizes = tuple(generator.randint(2, 3) for _ in range(6))
    clauses = tuple(
        tuple(
            (c, generator.randrange(sizes[c]), generator.random() < 0.3)
            for c in generator.sample(range(6), generator.randint(2, 4))
        )
        for _ in range(6)
    )
    model = Model("random", sizes, clauses)
    valid = [
        row
        for row in product(*map(range, sizes))
        if all(any((row[c] == choice) == held for c, choice, held in each) for each in clauses)
    ]
    generator.shuffle(valid)
    rows, covered = [], set()
    for row in valid:
        if new := set(combinations(enumerate(row), strength)) - covered:
            rows.append(row)
            covered |= new
    assert find_fault(model, suite_of(rows), strength) is None
    assert find_fault(model, suite_of(rows[:-1]), strength).startswith("no row holds")
