"""Models as sizes and clauses: read from CASA files or made up, and written for each tool."""

import random
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

Term = tuple[int, int, bool]  # A column, one of its choices, and whether the row holds it.


@dataclass(frozen=True)
class Model:
    """A valid row satisfies a term of each clause. `path` is the file it was read from."""

    name: str
    sizes: tuple[int, ...]
    clauses: tuple[tuple[Term, ...], ...] = ()
    path: Path | None = None

    @cached_property
    def columns(self) -> list[str]:
        return [f"p{column}" for column in range(len(self.sizes))]

    @cached_property
    def values(self) -> list[tuple[int, int]]:
        """Each column and choice, in the order in which CASA numbers them."""
        return [(c, choice) for c, size in enumerate(self.sizes) for choice in range(size)]

    @cached_property
    def starts(self) -> list[int]:
        """The number of each column's first value, and then the count of values."""
        return [0, *accumulate(self.sizes)]


def read_casa(path: Path) -> Model:
    sizes = tuple(int(word) for word in path.read_text().split()[2:])
    values = Model(path.stem, sizes).values
    text = path.with_suffix(".constraints").read_text()
    words = iter(text.replace("-", " - ").replace("+", " + ").split())
    clauses = []
    for _ in range(int(next(words))):
        signed = [(next(words), next(words)) for _ in range(int(next(words)))]
        clauses.append(tuple((*values[int(value)], sign == "+") for sign, value in signed))
    return Model(path.stem, sizes, tuple(clauses), path)


def from_levels(levels: str) -> Model:
    """`4^2 3^1` is two columns of four choices and one of three."""
    powers = (map(int, power.split("^")) for power in levels.split())
    return Model(levels, tuple(size for size, count in powers for _ in range(count)))


def with_forbidden_pairs(name: str, sizes: tuple[int, ...], count: int) -> Model:
    generator = random.Random(0)
    pairs = (generator.sample(range(len(sizes)), 2) for _ in range(count))
    clauses = (tuple((c, generator.randrange(sizes[c]), False) for c in pair) for pair in pairs)
    return Model(name, sizes, tuple(clauses))


def as_native(model: Model) -> str:
    lines = ["format: 1", "name: Benchmark", "parameters:"]
    for name, size in zip(model.columns, model.sizes, strict=True):
        choices = ", ".join(f'"{choice}"' for choice in range(size))
        lines += [f"  - name: {name}", f"    choices: [{choices}]"]
    if model.clauses:
        lines.append("constraints:")
    for clause in model.clauses:
        terms = (f'p{c} {"==" if held else "!="} "{choice}"' for c, choice, held in clause)
        lines.append(f"  - rule: {' or '.join(terms)}")
    return "\n".join(lines) + "\n"


def as_pict(model: Model) -> str:
    lines = [
        f"{name}: {', '.join(map(str, range(size)))}"
        for name, size in zip(model.columns, model.sizes, strict=True)
    ]
    for clause in model.clauses:
        terms = (f"[p{c}] {'=' if held else '<>'} {choice}" for c, choice, held in clause)
        lines.append(" OR ".join(terms) + ";")
    return "\n".join(lines) + "\n"
