"""What users write: when this holds of a call's input and output, that must hold of its trace.

The method is that of Patel (2017), The Interlocutory Tool Box.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar


class Call(Protocol):
    """One finished call of a function. Values are copies, made when they were recorded.

    Read no more than a check needs: a fault is looked for before the last thing that was read.
    """

    @property
    def inputs(self) -> Mapping[str, Any]:
        """The arguments, as the call began."""

    @property
    def after(self) -> Mapping[str, Any]:
        """The same objects, as the call left them."""

    @property
    def output(self) -> Any:
        """What it returned; None if it raised."""

    @property
    def error(self) -> BaseException | None:
        """What it raised."""

    def calls(self, function: str) -> Sequence[Call]:
        """Those made within this one, at any depth, in order."""

    def values(self, variable: str) -> Sequence[Any]:
        """Each value that a watched variable was given in this call."""

    def states(self, variable: str) -> Sequence[Mapping[str, Any]]:
        """All the watched variables that have a value, each time that this one was given one."""


Check = Callable[[Call], object]
_Check = TypeVar("_Check", bound=Check)


class Case(NamedTuple):
    name: str
    applies: Check | None
    holds: Check


class Relation:
    """Checked for every call of the function `of`, which is a name or `Class.method`.

    `calls` names other functions to record. `watch` names variables: `mid` or `self.size` for those
    of `of`, and `swap:i` for another function's. If the cases are `exhaustive`, a call that none
    applies to is faulty.
    """

    def __init__(
        self,
        name: str,
        *,
        of: str,
        watch: Sequence[str] = (),
        calls: Sequence[str] = (),
        exhaustive: bool = False,
    ) -> None:
        self.name, self.of, self.exhaustive = name, of, exhaustive
        self.watch, self.calls = _names(watch), _names(calls)
        self.cases: list[Case] = []

    def when(self, applies: Check) -> Callable[[_Check], _Check]:
        """Adds the decorated check as a case, for the calls that `applies` is true of."""

        def add(holds: _Check) -> _Check:
            self.cases.append(Case(holds.__name__, applies, holds))
            return holds

        return add

    def always(self, holds: _Check) -> _Check:
        """Adds the decorated check as a case for every call."""
        self.cases.append(Case(holds.__name__, None, holds))
        return holds


class ProbabilisticRelation(Relation):
    """One that correct code sometimes breaks, so it is judged over a whole suite.

    `rates` are the shares of calls that fail within a test, and of tests that are flagged within
    a suite, on correct code. Without them, they are measured from reference runs.
    """

    def __init__(
        self,
        name: str,
        *,
        of: str,
        watch: Sequence[str] = (),
        calls: Sequence[str] = (),
        exhaustive: bool = False,
        rates: tuple[float, float] | None = None,
    ) -> None:
        super().__init__(name, of=of, watch=watch, calls=calls, exhaustive=exhaustive)
        if rates is not None and (len(rates) != 2 or not all(0 <= rate < 1 for rate in rates)):
            raise ValueError(f"The rates are {rates}; give two shares from 0 up to, but not, 1.")
        self.rates = rates


class MetamorphicRelation:
    """For every call of `of`, makes further calls and compares each with it.

    `follow_ups` takes the first call's inputs, and gives the ones to change for each further call.
    `holds` takes the first call and a further one. The `relations` are checked on all of them.
    """

    def __init__(
        self,
        name: str,
        *,
        of: str,
        follow_ups: Callable[[Mapping[str, Any]], Iterable[Mapping[str, Any]]],
        holds: Callable[[Call, Call], object],
        relations: Sequence[Relation] = (),
    ) -> None:
        self.name, self.of, self.follow_ups, self.holds = name, of, follow_ups, holds
        self.relations = tuple(relations)


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
