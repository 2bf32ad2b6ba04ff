"""Generating in the background, and taking the result into a document that may have moved on."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from cpeditor.base.problems import counted, listed
from cpeditor.base.task import Task
from cpeditor.gui.document import Document, State
from cpeditor.gui.kit import dialogs
from cpeditor.gui.kit.jobs import Job
from cpeditor.model.elements import Model
from cpeditor.model.renaming import suite_after_renames
from cpeditor.model.suite import Frame, Suite
from cpeditor.model.suite_edits import carry_notes
from cpeditor.workflows.options import Options


@dataclass(frozen=True)
class _Fresh:
    suite: Suite
    summary: str
    basis: Model


@dataclass(frozen=True)
class _Fitted:
    """`suite` is the fresh one as it would follow `state`; `lost` frames would lose notes."""

    fresh: _Fresh
    state: State
    suite: Suite
    lost: list[Frame]


class Generation(QObject):
    finishing = Signal()  # The last moment to commit what is being typed.

    def __init__(self, document: Document, panel: QWidget) -> None:
        super().__init__(panel)
        self._document, self._panel = document, panel
        self.job = Job(self)
        self.job.succeeded.connect(self._on_fitted)
        self._in_question: _Fitted | None = None
        document.loaded.connect(self._drop)

    def _drop(self) -> None:
        self._in_question = None
        self.job.cancel()

    def _on_agreed(self) -> None:
        fitted, self._in_question = self._in_question, None
        if fitted:
            self._on_fitted(fitted, agreed=True)

    def start(self, options: Options) -> None:
        self.finishing.emit()
        self.job.start(partial(_generate, self._document.state, options))

    def _on_fitted(self, fitted: _Fitted, agreed: bool = False) -> None:
        self.finishing.emit()
        document, fresh = self._document, fitted.fresh
        if document.state is not fitted.state:
            self.job.start(partial(_fit, fresh, document.state))
        elif fitted.lost and not agreed:
            self._ask_before_losing_notes(fitted)
        else:
            document.step(
                "Generate", State(document.model, fitted.suite, fresh.summary, fresh.basis)
            )

    def _ask_before_losing_notes(self, fitted: _Fitted) -> None:
        text = (
            f"Notes on {counted(len(fitted.lost), 'frame')} have no place in the new suite: "
            f"{listed((frame.id for frame in fitted.lost), most=5)}.\n\n"
            "Replace the frames and lose those notes? Undo brings them back."
        )
        self._in_question = fitted
        dialogs.ask(
            self._panel,
            text,
            ("Replace", QMessageBox.ButtonRole.AcceptRole, self._on_agreed),
            ("Cancel", QMessageBox.ButtonRole.RejectRole, self._drop),
        )


def _generate(state: State, options: Options, task: Task) -> _Fitted:
    from cpeditor.workflows.generating import generate_suite

    generated = generate_suite(state.model, options, task)
    return _fit(_Fresh(generated.suite, generated.summary, state.model), state, task)


def _fit(fresh: _Fresh, state: State, _task: Task) -> _Fitted:
    suite = suite_after_renames(fresh.suite, fresh.basis, state.model)
    suite, lost = (suite, []) if state.suite is None else carry_notes(state.suite, suite)
    return _Fitted(fresh, state, suite, lost)
