"""What the outline shows of each element."""

from collections.abc import Sequence
from dataclasses import dataclass

from cpeditor.gui.kit.badges import MARKS
from cpeditor.model.edits import Mark
from cpeditor.model.elements import Category, Choice, Parameter
from cpeditor.workflows.placing import Part


@dataclass(frozen=True)
class Row:
    """`element_ids` starts with the row's own element; the others have no row to themselves."""

    element_ids: tuple[int, ...]
    notes: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    children: Sequence[Part] = ()


def row_of(element: Part) -> Row:
    if isinstance(element, Parameter):
        return _parameter_row(element)
    return _category_row(element) if isinstance(element, Category) else _choice_row(element)


def _parameter_row(parameter: Parameter) -> Row:
    notes = _present(parameter.type, parameter.kind if parameter.kind != "input" else "")
    if not parameter.is_short:
        return Row((parameter.id,), notes, children=parameter.categories)
    only = _category_row(parameter.categories[0])
    return Row((parameter.id, *only.element_ids), notes + only.notes, children=only.children)


def _category_row(category: Category) -> Row:
    notes = _present(category.condition and f"if {category.condition}")
    return Row((category.id,), notes, children=category.choices)


def _choice_row(choice: Choice) -> Row:
    notes = _present(
        ", ".join(choice.properties) and f"[{', '.join(choice.properties)}]",
        choice.condition and f"if {choice.condition}",
        choice.where and f"where {choice.where}",
        "absent" if choice.absent else "",
        choice.outcome and f"expects {choice.outcome}",
    )
    marks = tuple(mark for mark in MARKS if getattr(choice, mark))
    return Row(tuple(element.id for element in choice.walk()), notes, marks)


def _present(*notes: str) -> tuple[str, ...]:
    return tuple(note for note in notes if note)
