import pytest

from cpeditor.base.problems import UsageError
from cpeditor.cli.terminal import importing_qt


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (ImportError("libEGL.so.1: no such file", path="lib/PySide6/QtGui.so"), "system packages"),
        (ModuleNotFoundError("No module named 'PySide6'", name="PySide6"), "Qt cannot be loaded"),
        (ModuleNotFoundError("No module named 'jinja2'", name="jinja2"), "Install cpeditor again"),
    ],
)
def test_only_qt_is_blamed_on_the_system(error, words):
    with pytest.raises(UsageError, match=words), importing_qt():
        raise error
