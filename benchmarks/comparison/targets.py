"""Targets: each one's wording, and its test on the measurements."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

from .models import Model
from .results import Measurement


@dataclass(frozen=True)
class Case:
    """A model at a strength, with the sizes that the benchmark folder lists for it."""

    model: Model
    strength: int
    record: int | None = None
    listed_pict: int | None = None
    fastca: int | None = None


@dataclass(frozen=True)
class Outcome:
    case: Case
    ours: Measurement
    theirs: Measurement | None

    @property
    def pict(self) -> int | None:
        """None unless PICT gave a sound suite."""
        if self.theirs is None:
            return self.case.listed_pict
        return None if self.theirs.fault else self.theirs.frames


@dataclass(frozen=True)
class Target:
    """`holds` is given outcomes without faults. It answers None if there is nothing to compare."""

    text: str
    holds: Callable[[list[Outcome]], bool | None]


def each_under(seconds: float) -> Target:
    return Target(f"under {seconds:g} s", lambda runs: all(r.ours.seconds < seconds for r in runs))


def median_under(seconds: float) -> Target:
    return Target(
        f"median under {seconds:g} s",
        lambda runs: statistics.median(run.ours.seconds for run in runs) < seconds,
    )


def memory_under(gigabytes: int) -> Target:
    return Target(
        f"under {gigabytes} GB", lambda runs: all(r.ours.megabytes < gigabytes * 1000 for r in runs)
    )


def _sizes(runs: list[Outcome], other: Callable[[Outcome], int | None]) -> list[tuple[int, int]]:
    return [(run.ours.frames, size) for run in runs if (size := other(run)) is not None]


def _each_at_most(text: str, other: Callable[[Outcome], int | None]) -> Target:
    def holds(runs: list[Outcome]) -> bool | None:
        sizes = _sizes(runs, other)
        return all(ours <= theirs for ours, theirs in sizes) if sizes else None

    return Target(text, holds)


def _sum_at_most(text: str, percent: int, other: Callable[[Outcome], int | None]) -> Target:
    def holds(runs: list[Outcome]) -> bool | None:
        sizes = _sizes(runs, other)
        return sum(100 * ours - percent * theirs for ours, theirs in sizes) <= 0 if sizes else None

    return Target(text, holds)


def sum_near_records(percent: int) -> Target:
    text = f"sum within {percent}% of the records"
    return _sum_at_most(text, 100 + percent, lambda run: run.case.record)


def sum_under_pict(percent: int) -> Target:
    return _sum_at_most(f"sum {percent}% under PICT's", 100 - percent, lambda run: run.pict)


def sum_at_most_fastca(cases: list[Case]) -> Target:
    text = f"sum at most FastCA's {sum(case.fastca or 0 for case in cases):,}"
    return _sum_at_most(text, 100, lambda run: run.case.fastca)


def records_but_for_largest(percent: int, cases: list[Case]) -> Target:
    largest = max((case.record for case in cases), default=0)

    def allowed(run: Outcome) -> int:
        record = run.case.record
        return record + record * percent // 100 if record == largest else record

    return _each_at_most(f"every record, or within {percent}% on the largest", allowed)


NEVER_OVER_PICT = _each_at_most("never over PICT", lambda run: run.pict)
EVERY_RECORD = _each_at_most("every record", lambda run: run.case.record)
