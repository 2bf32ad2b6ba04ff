"""A list of problems, each of which can be followed to its element."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListView

from cpeditor.base.problems import Place, Problem
from cpeditor.gui.kit import theme
from cpeditor.gui.kit.indexes import ROOT, Index


def problem_icon(problems: Sequence[Problem]) -> QIcon | None:
    """That of the worst."""
    if any(problem.is_error for problem in problems):
        return theme.icon("close-circle", theme.Tone.ERROR)
    return theme.icon("alert", theme.Tone.WARNING) if problems else None


class _Problems(QAbstractListModel):
    problems: Sequence[Problem] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.problems)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        problem = self.problems[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            line = f", line {problem.line}" if problem.line else ""
            return f"{problem.severity.capitalize()}{line}: {problem.message}"
        if role == Qt.ItemDataRole.DecorationRole:
            return problem_icon([problem])
        return None


class ProblemList(QListView):
    place_chosen = Signal(Place)

    def __init__(self, accessible_name: str) -> None:
        super().__init__(wordWrap=True, spacing=2)
        self.setAccessibleName(accessible_name)
        self._model = _Problems(self)
        self.setModel(self._model)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(25)
        self.setIconSize(QSize(16, 16))
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._follow)
        self.activated.connect(self._follow)

    def show_problems(self, problems: Sequence[Problem]) -> None:
        self._model.beginResetModel()
        self._model.problems = problems
        self._model.endResetModel()

    def _follow(self, index: QModelIndex) -> None:
        if place := self._model.problems[index.row()].place:
            self.place_chosen.emit(place)
