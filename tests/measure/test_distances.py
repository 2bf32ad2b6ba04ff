import random

import pytest

from cpeditor.base.task import Task
from cpeditor.measure.distances import encoded, hamming_matrix, ncd_matrix


def test_hamming_counts_cells_in_columns_of_few_and_of_many_values():
    chance = random.Random(0)
    sizes = [2] * 300 + [1, 15, 16, 17, 1000]
    rows = [[str(chance.randrange(size)) for size in sizes] for _ in range(60)]
    expected = [[sum(x != y for x, y in zip(a, b, strict=True)) for b in rows] for a in rows]
    assert hamming_matrix(encoded(rows), Task()).tolist() == expected


@pytest.mark.parametrize("columns", [200, 10_000])
@pytest.mark.parametrize("names", [("0", "1"), ("enabled", "disabled")])
def test_ncd_grows_with_the_cells_that_differ(names, columns):
    chance = random.Random(0)
    base, rows = [chance.randrange(2) for _ in range(columns)], []
    for count in (0, 1, columns // 20, columns // 2):
        changed = set(chance.sample(range(columns), count))
        rows.append([names[bit ^ (c in changed)] for c, bit in enumerate(base)])
    same, near, further, unrelated = ncd_matrix(rows, Task())[0]
    assert same == 0 < near < further < unrelated <= 1.1


@pytest.mark.parametrize("length", [5_000, 20_000, 100_000])
def test_ncd_sees_what_long_texts_share_wherever_it_is(length):
    chance = random.Random(0)
    text, unrelated = (chance.randbytes(length // 2).hex() for _ in range(2))
    rotated = text[length // 2 :] + text[: length // 2]
    _, near, far = ncd_matrix([[text], [rotated], [unrelated]], Task())[0]
    assert near < 0.1 < 0.8 < far
