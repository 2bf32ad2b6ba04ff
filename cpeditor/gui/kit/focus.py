"""What is being typed, but is not in the model yet."""

from PySide6.QtWidgets import QApplication, QWidget


def commit_typing(window: QWidget) -> None:
    """Editors commit when they lose the focus, so take it away and give it back."""
    widget = QApplication.focusWidget()
    if widget is None or widget.window() is not window:
        return
    widget.clearFocus()
    heir: QWidget | None = widget
    while heir and not heir.isVisible():  # A cell's editor has closed by now.
        heir = heir.parentWidget()
    if heir and QApplication.focusWidget() is None:
        heir.setFocus()
