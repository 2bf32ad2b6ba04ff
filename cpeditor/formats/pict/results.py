"""PICT's result parameters, as outcomes."""

import itertools
import math
from collections.abc import Iterator, Sequence

from cpeditor.base.problems import quoted
from cpeditor.formats.importing import ALWAYS, NEVER, Notes, conjunction, disjunction, negation
from cpeditor.formats.pict.constraints import ResultTerm
from cpeditor.formats.pict.parameters import PictParameter
from cpeditor.model import expression as tree
from cpeditor.model.edits import unused_name
from cpeditor.model.elements import Outcome
from cpeditor.model.expression import Node
from cpeditor.model.frame_inputs import data_text

_MOST_OUTCOMES = 2_000

Demand = tuple[int, Node, Node]  # A line, a premise, and what it requires.


def results_in(node: Node) -> set[str]:
    return {each.parameter for each in node.walk() if isinstance(each, ResultTerm)}


def as_outcomes(
    results: Sequence[PictParameter], demands: Sequence[Demand], notes: Notes
) -> tuple[Outcome, ...]:
    """One for each way to settle some of the results; those that settle more come first."""
    own: dict[str, list[Node]] = {each.name: [] for each in results}
    for line, premise, required in demands:
        for part in required.operands if isinstance(required, tree.And) else (required,):
            rule = disjunction([negation(premise), part])
            if len(names := results_in(rule)) == 1:
                own[min(names)].append(rule)
            elif names:
                cause = "This constraint ties several results together, and is not carried over."
                notes.warn(line, cause, "Give each result its own constraint.")
    settled = [list(_settling(each, own[each.name])) for each in results]
    for each, ways in zip(results, settled, strict=True):
        if not ways:
            cause = f"No constraint settles the result {quoted(each.name)}, so it is in no outcome."
            notes.warn(each.line, cause, "Add the outcomes by hand.")
    if math.prod(len(ways) + 1 for ways in settled) > _MOST_OUTCOMES:
        cause = f"The results combine in over {_MOST_OUTCOMES:,} ways, and are not carried over."
        notes.warn(results[0].line, cause, "Add the outcomes by hand.")
        return ()
    outcomes, taken = [], set[str]()
    for picks in itertools.product(*([*ways, None] for ways in settled)):
        known = {each.name: pick for each, pick in zip(results, picks, strict=True) if pick}
        condition = conjunction(when for _, when in known.values())
        if known and condition != NEVER:
            taken.add(name := unused_name(", ".join(value for value, _ in known.values()), taken))
            values = tuple((key, data_text(value)) for key, (value, _) in known.items())
            line = results[0].line
            outcomes.append(
                Outcome(
                    name=name,
                    condition=notes.text_of(condition, line),
                    values=values,
                    lines={"": line},
                )
            )
    return tuple(outcomes)


def _settling(result: PictParameter, rules: list[Node]) -> Iterator[tuple[str, Node]]:
    """Each value, with when the rules leave no other."""
    ruled_out = {c: [negation(_given(rule, c)) for rule in rules] for c in result.choices}
    by_rule = list(zip(*ruled_out.values(), strict=True))
    # The usual rule names one value, and so settles it in the rule's own words.
    is_usual = all(each.count(NEVER) == 1 and len(set(each)) == 2 for each in by_rule)
    for v, choice in enumerate(result.choices):
        if is_usual and len(result.choices) > 1:
            when = disjunction(each[v - 1] for each in by_rule if each[v] == NEVER)
        else:
            when = conjunction(disjunction(ruled_out[c]) for c in result.choices if c != choice)
        if when != NEVER:
            yield choice, when


def _given(node: Node, choice: str) -> Node:
    match node:
        case ResultTerm(_, choices):
            return ALWAYS if choice in choices else NEVER
        case tree.Not(operand):
            return negation(_given(operand, choice))
        case tree.And(operands) | tree.Or(operands):
            join = conjunction if isinstance(node, tree.And) else disjunction
            return join([_given(operand, choice) for operand in operands])
    return node
