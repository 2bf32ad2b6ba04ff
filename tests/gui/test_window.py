import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QDockWidget, QLabel, QLineEdit

from cpeditor.base.resources import examples
from cpeditor.gui.kit import theme
from cpeditor.gui.window import MainWindow
from tests.gui.driver import grid_model


def test_an_empty_window_offers_the_examples_and_nothing_that_needs_a_model(window):
    assert window.welcome.isVisible()
    assert window.welcome.cards.keys() == examples().keys()
    assert all(card.height() > 30 for card in window.welcome.cards.values())
    card = window.welcome.cards["next_date"]
    assert card.accessibleName() == "NextDate"
    assert "Gregorian" in card.accessibleDescription()
    assert not any(dock.isVisible() for dock in window.findChildren(QDockWidget))
    assert not window.frames.generate_action.isEnabled()
    assert not window.frames.export_action.isEnabled()


def test_one_click_opens_an_example(user, window):
    user.open_example("triangle")
    assert window.windowTitle() == "Triangle[*] – cpeditor"
    assert not window.welcome.isVisible()
    assert window.outline.isVisible()
    assert window.status.frames.text().startswith("31 of ")


def test_examples_open_from_the_menu(user, window):
    user.choose_from_menu("File", "Open Example", "Next date")
    user.wait(lambda: window.document.model.name == "NextDate")


def test_a_file_that_does_not_parse_leaves_the_document_alone(user, window):
    user.open_example("accounts")
    user.generate("cbc")
    model, frames = window.document.model, user.table()
    user.choose_from_menu("File", "Open…")
    user.answer_file_dialog(user.write("format: 1\nname: a\n\tparameters: []\n", "bad.yaml"))
    assert "bad.yaml, line 3\n" in user.read_message()
    assert window.document.model is model
    assert user.table() == frames


def test_a_missing_file_is_named(user, window):
    window.files.open_path(user.folder / "absent.yaml")
    assert "absent.yaml" in user.read_message()
    assert window.welcome.isVisible()


def test_closing_stops_the_work(user, window):
    user.open(user.write(grid_model(6, 9)))
    user.start_generating("all")
    window.close()
    assert "job" not in [thread.name for thread in threading.enumerate()]
    assert window.document.suite is None


def test_the_appearance_can_be_overridden_and_is_remembered(user, window, qtbot):
    def icon_image():
        return window.files.open_action.icon().pixmap(20).toImage()

    user.choose_from_menu("View", "Appearance", "Light")
    assert not theme.is_dark()
    light_icon = icon_image()
    user.choose_from_menu("View", "Appearance", "Dark")
    user.wait(lambda: window.grab().toImage().pixelColor(5, 300).lightness() < 80)
    assert icon_image() != light_icon
    second = MainWindow()
    qtbot.addWidget(second)
    assert second.theme.appearance == "dark"


def test_a_hidden_dock_comes_back_from_the_view_menu(user, window):
    user.open_example("accounts")
    user.choose_from_menu("View", "Outline")
    assert not window.outline.isVisible()
    user.choose_from_menu("View", "Outline")
    assert window.outline.isVisible()


@pytest.mark.parametrize("kind", [QAbstractItemView, QComboBox, QLineEdit])
def test_every_input_has_an_accessible_name(user, window, kind):
    user.open_example("accounts")
    user.generate("cbc")
    inputs = [
        widget
        for widget in window.findChildren(kind)
        if widget.isVisible() and widget.focusPolicy() != Qt.FocusPolicy.NoFocus
    ]
    assert inputs
    assert [widget for widget in inputs if not widget.accessibleName()] == []


def test_markup_in_names_stays_text(user, window):
    name = "<b>a &amp; b</b> 🙂 שלום"
    text = f"format: 1\nname: '{name}'\nparameters: [{{name: p, choices: ['{name}']}}]\n"
    user.open(user.write(text))
    user.generate("all")
    assert window.windowTitle().startswith(name)
    items = window.outline.model()
    for index in (items.index(0, 0, items.index(0, 0)), window.frames.table.model().index(0, 2)):
        assert index.data() == name
        tip = index.data(Qt.ItemDataRole.ToolTipRole)
        assert QTextDocumentFragment.fromHtml(tip).toPlainText() == name
    labels = [label for label in window.findChildren(QLabel) if label.isVisible() and label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
