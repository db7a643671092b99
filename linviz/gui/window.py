"""The main window: it holds the parts together and does none of their work."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QCoreApplication, QEvent, QSignalBlocker, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QCloseEvent, QCursor, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStyle

from linviz.data.generators import GENERATORS, GeneratorSettings
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import Bindings
from linviz.gui.canvas.plane_canvas import PlaneCanvas
from linviz.gui.canvas.plane_pane import PlanePane
from linviz.gui.central_widget import CentralWidget
from linviz.gui.commands import Commands
from linviz.gui.dialogs.messages import show_dialog
from linviz.gui.document import Document
from linviz.gui.editing import Editing
from linviz.gui.exports import Exports
from linviz.gui.files import Files
from linviz.gui.icons import application_icon
from linviz.gui.inputs import finish_typing
from linviz.gui.lessons import Lessons
from linviz.gui.lock import Lock
from linviz.gui.menus import WindowParts, build_menus
from linviz.gui.panels.classes import ClassBar
from linviz.gui.panels.controls import ControlsPanel
from linviz.gui.panels.results import ResultsPanel
from linviz.gui.panels.status import StatusBar
from linviz.gui.panels.table import DataTable
from linviz.gui.toolbar import ToolBar
from linviz.gui.user_files import preferences
from linviz.gui.views import Views
from linviz.gui.widgets import room_on_screen
from linviz.gui.worker import configure_threads
from linviz.scene.lessons import LESSONS
from linviz.scene.new_scenes import from_generator
from linviz.scene.workspace import Workspace

if TYPE_CHECKING:
    from linviz.gui.presenting.screen import PresentingScreen

_DEFAULT_SIZE = (1280, 800)


class MainWindow(QMainWindow):
    """The application's window: the plane, the panels around it, the menus and the toolbar."""

    drawn = Signal(object)  # the Result, once it is on show; a provisional one only during a gesture

    def __init__(self) -> None:
        super().__init__()
        configure_threads()
        self.appearance = Appearance(self)
        self.document = document = Document(self)
        self.commands = Commands(self, self.appearance)
        self.files, self.exports = Files(self, document), Exports(self, document)
        self.canvas = PlaneCanvas(document, self.appearance)
        self.plane = PlanePane(document, self.appearance, self.canvas)
        self.classes = ClassBar(document, self.appearance)
        self.controls = ControlsPanel(document, self.appearance)
        self.results = ResultsPanel(document, self.appearance)
        self.table = DataTable(document, self.appearance)
        self.editing = Editing(self, document, self.files, self.table)
        self.views = Views(self, document, self.appearance, self.exports)
        self.lessons = Lessons(self, document, self.appearance, self.files, self.exports, self.canvas)
        self.status = StatusBar(document, self.canvas)
        self.lock = Lock(self, document, self.canvas)
        self._parts = WindowParts(
            window=self,
            document=self.document,
            appearance=self.appearance,
            commands=self.commands,
            files=self.files,
            exports=self.exports,
            editing=self.editing,
            canvas=self.canvas,
            lock=self.lock,
            classes=self.classes,
            views=self.views,
            lessons=self.lessons,
            generate=self.generate,
            adjust_generator=self.adjust_generator,
            remove_my_line=self.controls.my_line.remove_line,
            edit_axes=self.edit_axes,
            toggle_presenting=self.toggle_presenting,
        )
        build_menus(self._parts)
        self.toolbar = ToolBar(self, self.commands, self.classes)
        self.commands.paint_icons()
        self.presenting: PresentingScreen | None = None
        self._state_before_presenting = self.windowState()
        self._remembers_layout = self._may_close = False
        self._lay_out()
        self._add_welcome_links()
        self._connect()
        document.go_to_step(0)

    def _lay_out(self) -> None:
        panels = self.controls, self.plane, self.table, self.results
        self._centre = CentralWidget(self._parts, self.toolbar, *panels)
        self.setCentralWidget(self._centre)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)
        self.resize(*_DEFAULT_SIZE)
        self.canvas.setFocus()

    def _add_welcome_links(self) -> None:
        add, samples = self.plane.welcome.add, self.findChild(QMenu, "samples")
        assert samples is not None
        add("Try a sample", "Real tables, and generated points.", lambda: samples.popup(QCursor.pos()))
        add("Open a table", "A file of your own, such as a CSV or a workbook.", self.files.ask_to_open)
        add("Start a regression", "Fit a line to clicked points.", partial(self.files.new, "regression"))
        add("Take a lesson", LESSONS[0].title, partial(self.lessons.open, LESSONS[0]))

    def _connect(self) -> None:
        document, canvas = self.document, self.canvas
        bind = Bindings(self, document)
        bind.follow(lambda scene: scene.display.table, self.table.setVisible)
        bind.follow(lambda scene: scene.classes, lambda _: self.toolbar.update_button_texts())
        # Connected last, so that every panel has taken the result before it is painted.
        document.result_changed.connect(self._paint_result)
        document.committed.connect(self._show_title)
        for source in (self.files, self.exports, self.editing):
            source.status_message.connect(self.status.show_message)
        self.exports.busy.connect(self.status.show_busy)
        self.files.recovery.failed.connect(self.status.show_warning)
        self.appearance.changed.connect(self.toolbar.update_button_texts)
        self.controls.rows.reading_options_wanted.connect(self.files.read_again)
        self.controls.my_line.removed.connect(self.lock.pick_tool)
        self.appearance.changed.connect(self._arrange_panels)
        self.views.moved.connect(self._arrange_panels)
        self.lessons.screen_changed.connect(self._arrange_panels)
        self.lessons.kept_progress.failed.connect(self.status.show_warning)
        bind.follow(
            lambda scene: (scene.my_line is None, scene.display.table), lambda _: self._arrange_panels()
        )
        self.results.coefficients.copy_wanted.connect(self.exports.copy_coefficients)
        self.results.coefficients.details_wanted.connect(self.exports.show_coefficients)
        self.results.coefficients.predict_wanted.connect(self.exports.show_predictions)
        canvas.points_menu_wanted.connect(self.editing.show_context_menu)
        canvas.axes_wanted.connect(self.edit_axes)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop_threads)

    def open(self, path: str | PathLike[str]) -> bool:
        """Open a table, project or lesson, and say whether that worked. `drawn` follows.

        It asks nothing: unsaved work is kept for File ▸ Recover unsaved work.
        """
        with QSignalBlocker(self):  # a late `drawn` of the old scene would be taken for the file's
            return self.files.open(Path(path), asking=False)

    @property
    def idle(self) -> bool:
        """Whether everything on show is up to date."""
        parts = self.document, self.canvas, self.canvas.without_selection.worker, self.views, self.table
        return self.lessons.idle and all(part.idle for part in parts)

    @Slot()
    def _paint_result(self) -> None:
        result = self.document.result
        self.canvas.redraw()
        if not self.document.in_gesture:
            self.canvas.setAccessibleDescription(self.document.summary.description)
        for event in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
            QCoreApplication.sendPostedEvents(None, event)
        if self.document.in_gesture or self.document.finished_result is not None:
            self.drawn.emit(result)

    @Slot()
    def _arrange_panels(self) -> None:
        self._centre.arrange(self.presenting)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange_panels()

    @Slot()
    def _show_title(self) -> None:
        workspace = self.document.workspace
        self.setWindowTitle(f"{workspace.name.replace('[*]', '')}[*] – linviz")
        self.setWindowModified(workspace.modified)

    def edit_axes(self) -> None:
        from linviz.gui.dialogs.axes import AxesDialog

        show_dialog(AxesDialog(self, self.document, self.canvas.plot.frame))

    def generate(self, name: str) -> None:
        workspace = Workspace.of_scene(
            from_generator(GeneratorSettings(name), replace(self.document.scene, generator_settings=None)),
            GENERATORS[name].title,
        )
        self.files.open_workspace(workspace)

    def adjust_generator(self) -> None:
        if self.presenting is None:
            self.controls.unfold(self.controls.generator)
        else:
            self.presenting.bar.toggle_generator()

    def toggle_presenting(self) -> None:
        from linviz.gui.presenting.screen import PresentingScreen  # most runs never need it

        screen, self.presenting = self.presenting, None
        for part in (self.menuBar(), self.status):
            part.setVisible(screen is not None)
        if screen is None:
            self.appearance.set_presenting(True)
            self.presenting = PresentingScreen(
                self._parts, self._centre.column, self.plane.show_button.menu()
            )
            self.presenting.panels_changed.connect(self._arrange_panels)
            self._state_before_presenting = self.windowState()
            self.setWindowState(Qt.WindowState.WindowFullScreen)
        else:
            screen.close()
            self.appearance.set_presenting(False)
            self.setWindowState(self._state_before_presenting)
        self._arrange_panels()
        self._centre.reset_splitter()
        self.canvas.setFocus()

    def restore_session(self) -> None:
        """Restore the layout of the last run, and offer to recover what a crash left."""
        self._remembers_layout, stored = True, preferences()
        if isinstance(geometry := stored.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        else:
            self._fit_screen()
        if isinstance(sizes := stored.value("splitter"), QByteArray):
            self._centre.splitter.restoreState(sizes)
        QTimer.singleShot(0, self, self.files.offer_recovery)

    def _fit_screen(self) -> None:
        """Centre the window on its screen, or fill a screen that is too small for it."""
        room = room_on_screen(self)
        size = self.size().boundedTo(room.size())
        if size != self.size():
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.setGeometry(QStyle.alignedRect(self.layoutDirection(), Qt.AlignmentFlag.AlignCenter, size, room))

    @Slot()
    def stop_threads(self) -> None:
        from linviz.gui.dialogs.coefficients import CoefficientsDialog

        for dialog in self.findChildren(CoefficientsDialog):
            dialog.close()
        self.document.close()
        self.lessons.close()
        self.canvas.without_selection.worker.close()
        self.views.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if Qt.Key.Key_0 <= event.key() <= Qt.Key.Key_9:
            self.classes.pick((event.key() - Qt.Key.Key_1) % 10)
        elif event.key() == Qt.Key.Key_Escape and self.appearance.presenting:
            self.toggle_presenting()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        contents = event.mimeData()
        has_file = any(url.isLocalFile() for url in contents.urls())
        if has_file or (contents.hasText() and not contents.hasUrls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # on a move, the source would delete its copy
        event.accept()
        self.editing.paste_mime_data(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing(self)
        self.lessons.kept_progress.write()
        workspaces = list(filter(None, (self.document.lesson, self.document.own)))
        if not self._may_close and any(workspace.modified for workspace in workspaces):
            event.ignore()
            self.files.saving.confirm_discard(workspaces, self.close_without_asking)
            return
        if self.appearance.presenting:
            self.toggle_presenting()
        elif self._remembers_layout:
            preferences().setValue("geometry", self.saveGeometry())
            preferences().setValue("splitter", self._centre.splitter.saveState())
        self.stop_threads()
        self.files.recovery.close()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
