from PySide6.QtCore import QModelIndex, Qt

MODEL = """\
format: 1
parameters:
  - name: size
    choices: [{name: small, base: true}, {name: huge, single: true}, {name: minus, error: true}]
  - name: box
    categories:
      - name: Kind
        choices:
          - paper
          - {name: steel, if: size == "small"}
          - glass
constraints:
  - {name: Too fragile, rule: box.Kind != "glass"}
"""


def tree(items, parent):
    indexes = [items.index(row, 0, parent) for row in range(items.rowCount(parent))]
    return {index.data(): tree(items, index) for index in indexes}


def choice(window, name):
    columns = window.document.model.columns
    return next(c for column in columns for c in column.choices if c.name == name)


def spoken(window, name):
    index = window.outline.items.index_of(choice(window, name).id)
    return index.data(Qt.ItemDataRole.AccessibleDescriptionRole)


def test_the_short_form_has_no_row_for_its_category(user, window):
    user.open(user.write(MODEL))
    assert tree(window.outline.model(), QModelIndex()) == {
        "size": {"small": {}, "huge": {}, "minus": {}},
        "box": {"Kind": {"paper": {}, "steel": {}, "glass": {}}},
    }


def test_marks_selectors_and_deaths_are_given_in_words(user, window):
    user.open(user.write(MODEL))
    marks = [spoken(window, name) for name in ("small", "huge", "minus", "paper")]
    assert marks == ["Base", "Single", "Error", ""]
    assert spoken(window, "steel") == 'if size == "small"'
    assert spoken(window, "glass").startswith("Dead")
    assert "Too fragile" in spoken(window, "glass")


def test_mouse_and_keys_select_in_the_document(user, window, qtbot):
    user.open(user.write(MODEL))
    user.click_item(window.outline, window.outline.items.index_of(choice(window, "small").id))
    assert window.document.selection == (choice(window, "small").id,)
    qtbot.keyClick(window.outline, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert set(window.document.selection) == {choice(window, n).id for n in ("small", "huge")}


def test_clicking_a_problem_goes_to_its_element(user, window):
    user.open(user.write(MODEL))
    window.outline.collapseAll()
    problems = window.problems.list
    first = problems.model().index(0, 0)
    assert first.data().startswith("Warning, line 11: ")
    user.click_item(problems, first)
    (selected,) = window.outline.selectedIndexes()
    assert selected.data() == "glass"
    assert window.outline.isExpanded(selected.parent())


def test_another_model_takes_the_selection_and_problems_with_it(user, window):
    user.open(user.write(MODEL))
    window.outline.selectAll()
    user.open(user.write("format: 1\nparameters: [{name: p, choices: [a, b]}]\n", "other.yaml"))
    assert tree(window.outline.model(), QModelIndex()) == {"p": {"a": {}, "b": {}}}
    assert window.document.selection == ()
    assert window.problems.empty.hint.text() == "No problems"
    assert window.status.frames.text() == "2 of 2 frames feasible"
