"""The main window: puts the panels and their commands in place, and does nothing else."""

from importlib.metadata import version

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QMenu,
    QMessageBox,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from cpeditor.gui.document import Document
from cpeditor.gui.file_commands import FileCommands
from cpeditor.gui.frames.panel import FramesPanel
from cpeditor.gui.kit import dialogs
from cpeditor.gui.kit.jobs import Job
from cpeditor.gui.kit.theme import APPEARANCES, Theme, application_icon
from cpeditor.gui.kit.widgets import action
from cpeditor.gui.outline.panel import OutlinePanel
from cpeditor.gui.problems import ProblemsPanel
from cpeditor.gui.status import StatusBar
from cpeditor.gui.welcome import WelcomeView

_Area = Qt.DockWidgetArea


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("cpeditor")
        self.theme = Theme(self)
        self.document = Document(self)
        self.files = FileCommands(self.document, self)

        self.welcome = WelcomeView(self.files.open_action)
        self.welcome.path_chosen.connect(self.files.open_path)
        self.frames = FramesPanel(self.document)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views")
        self.tabs.addTab(self.frames, "Frames")
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.tabs)
        self.setCentralWidget(self._pages)

        self.outline = OutlinePanel(self.document)
        self.problems = ProblemsPanel(self.document)
        self._docks: dict[QDockWidget, int] = {}
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        self._add_dock("Outline", self.outline, _Area.LeftDockWidgetArea, extent=380)
        self._add_dock("Problems", self.problems, _Area.BottomDockWidgetArea, extent=120)

        self.status = StatusBar(self.document)
        self.setStatusBar(self.status)
        self._add_tool_bar()
        self._add_menus()
        self.resize(QSize(1280, 820).boundedTo(self.screen().availableSize()))
        self.document.loaded.connect(self._on_loaded)

    def closeEvent(self, event: QCloseEvent) -> None:
        jobs = self.findChildren(Job)
        for job in jobs:
            job.cancel()
        # Work inside the compiler cannot stop at once, and nobody need watch it end.
        self.hide()
        for job in jobs:
            job.join()
        event.accept()

    def _add_dock(self, title: str, panel: QWidget, area: _Area, extent: int) -> None:
        """Docks stay hidden until there is a model; `extent` is the first width or height."""
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(panel)
        self.addDockWidget(area, dock)
        dock.hide()
        dock.toggleViewAction().setEnabled(False)
        self._docks[dock] = extent

    def _add_tool_bar(self) -> None:
        self.tool_bar = self.addToolBar("Tool Bar")
        self.tool_bar.setObjectName("Tool Bar")
        self.tool_bar.setAccessibleName("Tool bar")
        self.tool_bar.setMovable(False)
        self.tool_bar.setIconSize(QSize(20, 20))
        self.tool_bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.tool_bar.addAction(self.files.open_action)
        self.tool_bar.addSeparator()
        self.tool_bar.addActions([self.frames.generate_action, self.frames.stop_action])
        self.tool_bar.addSeparator()
        self.tool_bar.addAction(self.frames.export_action)

    def _add_menus(self) -> None:
        quit_action = action(self, "&Quit", self.close, shortcut="Ctrl+Q")
        quit_action.setMenuRole(QAction.MenuRole.QuitRole)
        file = self.menuBar().addMenu("&File")
        file.addAction(self.files.open_action)
        file.addMenu(self.files.examples_menu)
        file.addSeparator()
        file.addAction(self.frames.export_action)
        file.addSeparator()
        file.addAction(quit_action)

        view = self.menuBar().addMenu("&View")
        view.addActions([dock.toggleViewAction() for dock in self._docks])
        view.addAction(self.tool_bar.toggleViewAction())
        view.addSeparator()
        self._fill_appearance_menu(view.addMenu("&Appearance"))

        suite = self.menuBar().addMenu("&Suite")
        suite.addActions([self.frames.generate_action, self.frames.stop_action])

        about = action(self, "&About cpeditor", self._show_about)
        about.setMenuRole(QAction.MenuRole.AboutRole)
        self.menuBar().addMenu("&Help").addAction(about)

    def _fill_appearance_menu(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for appearance in APPEARANCES:
            entry = group.addAction(f"&{appearance.capitalize()}")
            entry.setData(appearance)
            entry.setCheckable(True)
            entry.setChecked(appearance == self.theme.appearance)
        group.triggered.connect(self._choose_appearance)
        menu.addActions(group.actions())

    def _choose_appearance(self, entry: QAction) -> None:
        self.theme.choose(entry.data())

    def _show_about(self) -> None:
        text = f"cpeditor {version('cpeditor')}\n\nAn editor for category-partition test design."
        box = dialogs.show_message(self, text, icon=QMessageBox.Icon.NoIcon)
        box.setIconPixmap(application_icon().pixmap(64, 64))

    def _on_loaded(self) -> None:
        # Qt takes a lone [*] for the place of the modified marker.
        title = self.document.title.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title} – cpeditor")
        self.setWindowFilePath(str(self.document.model.path or ""))
        if self._pages.currentWidget() is self.welcome:
            self._pages.setCurrentWidget(self.tabs)
            self._show_docks()
        self.outline.setFocus()

    def _show_docks(self) -> None:
        for dock, extent in self._docks.items():
            dock.toggleViewAction().setEnabled(True)
            dock.show()
            below = self.dockWidgetArea(dock) == _Area.BottomDockWidgetArea
            direction = Qt.Orientation.Vertical if below else Qt.Orientation.Horizontal
            self.resizeDocks([dock], [extent], direction)
