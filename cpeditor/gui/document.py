"""The open model and all that is known about it. Panels meet only here."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from cpeditor.base.problems import Error, Place, Problem
from cpeditor.base.task import Task
from cpeditor.gui.kit.jobs import Job
from cpeditor.model.elements import Model
from cpeditor.workflows.opening import OpenedModel

if TYPE_CHECKING:
    from cpeditor.workflows.checking import CheckReport
    from cpeditor.workflows.generating import Generated


class Document(QObject):
    """Read the attributes freely; change them only through the methods, which announce it.

    `report` is the latest check. While `checking`, it may describe an earlier state of the model.
    """

    loaded = Signal()  # Another file took this one's place; follows the signals below.
    model_changed = Signal()
    report_changed = Signal()  # Also when `checking` or `problems` changes.
    suite_changed = Signal()
    selection_changed = Signal()
    revealed = Signal(Place)  # Whichever panel shows this place should bring it into view.
    announced = Signal(str)  # A passing message for the user.

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.opened: OpenedModel | None = None
        self.model = Model()
        self.report: CheckReport | None = None
        self.problems: tuple[Problem, ...] = ()
        self.generated: Generated | None = None
        self.selection: tuple[int, ...] = ()
        self._check = Job(self)
        self._check.succeeded.connect(self._on_checked)
        self._check.failed.connect(self._on_check_refused)

    @property
    def checking(self) -> bool:
        return self._check.running

    @property
    def title(self) -> str:
        return self.model.name or (self.model.path.stem if self.model.path else "Untitled")

    def load(self, opened: OpenedModel) -> None:
        self.opened = opened
        self.report, self.problems = None, ()
        self.select(())
        self.set_generated(None)
        self.set_model(opened.model)
        self.loaded.emit()

    def set_model(self, model: Model) -> None:
        self.model = model
        self._check.start(partial(_check, model))
        self.model_changed.emit()
        self.report_changed.emit()

    def set_generated(self, generated: "Generated | None") -> None:
        self.generated = generated
        self.suite_changed.emit()

    def select(self, element_ids: Iterable[int]) -> None:
        if (selection := tuple(element_ids)) != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def reveal(self, place: Place) -> None:
        self.select([place.element_id])
        self.revealed.emit(place)

    def announce(self, message: str) -> None:
        self.announced.emit(message)

    def _on_checked(self, report: "CheckReport") -> None:
        self.report, self.problems = report, report.problems
        self.report_changed.emit()

    def _on_check_refused(self, error: Error) -> None:
        self.report, self.problems = None, error.problems
        self.report_changed.emit()


def _check(model: Model, task: Task) -> "CheckReport":
    from cpeditor.workflows.checking import check_model

    return check_model(model, task)
