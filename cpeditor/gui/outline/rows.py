"""What the outline shows of each element."""

from dataclasses import dataclass

from cpeditor.model.elements import Category, Choice, Parameter


@dataclass(frozen=True)
class Row:
    """`element_ids` starts with the row's own element; the others have no row to themselves."""

    element_ids: tuple[int, ...]
    name: str
    description: str
    notes: tuple[str, ...]
    badges: tuple[str, ...] = ()
    bold: bool = False
    children: tuple["Row", ...] = ()


def parameter_row(parameter: Parameter) -> Row:
    ids: tuple[int, ...] = (parameter.id,)
    notes = _present(parameter.type, parameter.kind if parameter.kind != "input" else "")
    children = tuple(map(_category_row, parameter.categories))
    if parameter.is_short:
        (only,) = children
        ids, notes, children = ids + only.element_ids, notes + only.notes, only.children
    return Row(ids, parameter.name, parameter.description, notes, bold=True, children=children)


def _category_row(category: Category) -> Row:
    notes = _present(category.condition and f"if {category.condition}")
    children = tuple(map(_choice_row, category.choices))
    return Row((category.id,), category.name, category.description, notes, children=children)


def _choice_row(choice: Choice) -> Row:
    notes = _present(
        ", ".join(choice.properties) and f"[{', '.join(choice.properties)}]",
        choice.condition and f"if {choice.condition}",
        choice.where and f"where {choice.where}",
    )
    marks = {"Base": choice.base, "Single": choice.single, "Error": choice.error}
    badges = tuple(word for word, marked in marks.items() if marked)
    ids = tuple(element.id for element in choice.walk())
    return Row(ids, choice.name, choice.description, notes, badges)


def _present(*notes: str) -> tuple[str, ...]:
    return tuple(note for note in notes if note)
