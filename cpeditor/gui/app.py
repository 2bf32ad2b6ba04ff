"""Starts the editor."""

import atexit
import os
import signal
import sys
import threading
import traceback
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from cpeditor.gui.kit import dialogs
from cpeditor.gui.kit.jobs import prepare_for_workers
from cpeditor.gui.kit.theme import application_icon
from cpeditor.gui.window import MainWindow

_WARM_UP_DELAY_MS = 300


def run(path: Path | None) -> int:
    """Show the editor until it is closed, and return the exit status. The process then ends."""
    application = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setOrganizationName("cpeditor")
    QApplication.setApplicationName("cpeditor")
    QApplication.setWindowIcon(application_icon())
    prepare_for_workers(application)

    window = MainWindow()
    sys.excepthook = partial(_show_unexpected, window)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    if path:
        window.files.open_path(path)
    window.show()
    warming = threading.Thread(target=_warm_up, name="warm-up", daemon=True)
    QTimer.singleShot(_WARM_UP_DELAY_MS, warming.start)

    status = application.exec()
    if warming.is_alive():
        # The compiler cannot be interrupted, and crashes if its library is unloaded under it.
        QSettings().sync()
        atexit.register(os._exit, status)
    return status


def _warm_up() -> None:
    from cpeditor.tuples.warm_up import warm_up

    warm_up()


def _show_unexpected(
    window: MainWindow,
    kind: type[BaseException],
    error: BaseException,
    trace: TracebackType | None,
) -> None:
    sys.__excepthook__(kind, error, trace)
    # A fault in painting recurs with every repaint, and must not pile up messages.
    if not isinstance(QApplication.activeModalWidget(), QMessageBox):
        text = f"cpeditor met a fault of its own. Your model is still open.\n\n{error!r}"
        details = "".join(traceback.format_exception(error))
        dialogs.show_message(window, text, details, QMessageBox.Icon.Critical)
