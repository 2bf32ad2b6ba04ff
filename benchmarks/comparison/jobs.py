"""What is measured: each job's command, models and targets."""

import csv
from dataclasses import dataclass
from pathlib import Path

from . import targets
from .models import from_levels, read_casa, with_forbidden_pairs
from .results import PICT, Results
from .targets import Case, Outcome, Target, each_under, memory_under

SETS = (
    *("pairwise-quick", "pairwise", "pairwise-thorough", "3-way", "3-way-10s", "3-way-thorough"),
    *("classic", "small", "wide", "high-strength"),
)
QUICK, THOROUGH = ("--effort", "quick"), ("--effort", "thorough")


@dataclass(frozen=True)
class Job:
    """A row of the summary. Its name is that of its set, then perhaps a slash and a part."""

    name: str
    title: str
    cases: list[Case]
    targets: list[Target]
    options: tuple[str, ...] = ()
    command: str = "generate"
    repeats: int = 1

    @property
    def set(self) -> str:
        return self.name.partition("/")[0]

    @property
    def generates(self) -> bool:
        return self.command == "generate"

    def outcomes(self, results: Results) -> list[Outcome]:
        return [
            Outcome(case, ours, results.find(PICT, case.model.name, case.strength))
            for case in self.cases
            if (ours := results.find(self.name, case.model.name, case.strength))
        ]


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def read_jobs(folder: Path) -> dict[str, Job]:
    listed = {
        (row.get("tool", "record"), row["model"], int(row["strength"])): row["size"]
        for table in ("best_known.csv", "peers.csv")
        for row in read_table(folder / table)
    }

    def standard(name: str, strength: int) -> Case:
        sizes = (listed.get((tool, name, strength), "") for tool in ("record", "pict", "fastca"))
        model = read_casa(folder / "casa" / f"{name}.model")
        return Case(model, strength, *(int(size) if size.isdigit() else None for size in sizes))

    pairs, triples = (
        [standard(name, t) for tool, name, t in listed if (tool, t) == ("pict", strength)]
        for strength in (2, 3)
    )
    classic = [
        Case(from_levels(row["levels"]), *(int(row[k]) for k in ("strength", "best_known", "pict")))
        for row in read_table(folder / "classic.csv")
    ]
    small = [Case(with_forbidden_pairs("small", (5, 4, 4, 3, 3, 3, 3, 2, 2, 2), 4), 2)]
    wide = [Case(with_forbidden_pairs("wide", (4,) * 1000, 500), 2)]
    high = [each_under(60), memory_under(2)]
    jobs = [
        Job(
            "pairwise-quick",
            "Pairwise, `quick`",
            pairs,
            [targets.NEVER_OVER_PICT, each_under(1.5)],
            QUICK,
        ),
        Job(
            "pairwise",
            "Pairwise",
            pairs,
            [targets.sum_near_records(1), targets.median_under(2), each_under(6)],
        ),
        Job(
            "pairwise-thorough",
            "Pairwise, `thorough`",
            pairs,
            [targets.EVERY_RECORD, each_under(60)],
            THOROUGH,
        ),
        Job(
            "3-way",
            "3-way",
            triples,
            [targets.NEVER_OVER_PICT, targets.sum_under_pict(15), each_under(30)],
        ),
        Job(
            "3-way-10s",
            "3-way, `--time-limit 10`",
            triples,
            [targets.sum_at_most_fastca(triples)],
            ("--time-limit", "10"),
        ),
        Job(
            "3-way-thorough",
            "3-way, `thorough`",
            triples,
            [targets.sum_near_records(3), each_under(300)],
            THOROUGH,
        ),
        Job(
            "classic",
            "Unconstrained pairwise, `thorough`",
            classic,
            [targets.records_but_for_largest(3, classic)],
            THOROUGH,
        ),
        Job("small", "10 categories, pairwise", small, [each_under(1.2)], repeats=5),
        Job("small/check", "10 categories, `check`", small, [each_under(0.8)], (), "check", 5),
        Job("small/help", "`--help`", small, [each_under(0.3)], (), "--help", 5),
        Job("wide", "1,000 categories, 500 rules", wide, [each_under(30), memory_under(1)]),
        Job("high-strength/4", "4-way, `bugzilla`", [standard("bugzilla", 4)], high),
        Job("high-strength/6", "6-way, `spins`", [standard("spins", 6)], high),
    ]
    return {job.name: job for job in jobs}
