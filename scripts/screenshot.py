"""Draws docs/images/editor.png from the running editor: NextDate and its CBC frames."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from cpeditor.base.resources import examples
from cpeditor.gui.kit.jobs import prepare_for_workers
from cpeditor.gui.window import MainWindow

TARGET = Path(__file__).resolve().parent.parent / "docs" / "images" / "editor.png"


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(condition: Callable[[], object]) -> None:
    for _ in range(3_000):
        if condition():
            return
        pause(20)
    raise SystemExit("The editor did not get there within a minute.")


def draw(application: QApplication, appearance: str, target: Path) -> bool:
    prepare_for_workers(application)
    window = MainWindow()
    window.theme.choose(appearance)
    window.resize(1440, 860)
    window.show()
    document = window.document
    window.files.open_path(examples()["next_date"])
    wait_until(lambda: document.report)
    window.frames.form.criterion.setCurrentText("cbc")
    window.frames.generate_action.trigger()
    wait_until(lambda: document.suite)
    document.select(e.id for e in document.model.walk() if getattr(e, "name", "") == "29th")
    document.history.setClean()
    pause(1_000)  # The differences from the base frame are found in the background.
    is_saved = window.grab().save(str(target))
    window.close()
    return is_saved


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--appearance", choices=["light", "dark"], default="light")
    parser.add_argument("--output", type=Path, default=TARGET)
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        if not draw(QApplication([]), arguments.appearance, arguments.output):
            raise SystemExit(f"{arguments.output} could not be written.")


if __name__ == "__main__":
    main()
