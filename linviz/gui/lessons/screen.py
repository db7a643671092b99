"""What the window gains while a lesson is open: the reading column, its buttons, and the headline."""

from __future__ import annotations

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from linviz.analysis.tasks import TaskResult
from linviz.gui.appearance import Appearance
from linviz.gui.commands import Commands, plain_text
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.flow import Flow
from linviz.gui.lessons.pages import Page, RecapPage, StepPage
from linviz.gui.lessons.progress import LessonProgress
from linviz.gui.lessons.progress_dots import ProgressDots
from linviz.gui.links import Link
from linviz.gui.presenting.headline import Headline
from linviz.gui.widgets import MUTED, ElidedLabel, Label, ems, with_accessible_text, without_margins
from linviz.scene.workspace import Workspace

_NARROWEST, _WIDEST = 17.0, 30.0  # ems
_SHARE = 0.36  # of the window, at most
_LAYOUT_WAIT = 30  # milliseconds
_MAX_NAME_LENGTH = 200


def _is_tab_stop(widget: QWidget) -> bool:
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.focusProxy() is None


class LessonScreen(QObject):
    """Puts the column and its buttons around whatever `left` holds, and the headline on top of `middle`."""

    changed = Signal()  # other panels are wanted, or the recap has come or gone

    def __init__(
        self,
        document: Document,
        appearance: Appearance,
        commands: Commands,
        exports: Exports,
        left: QBoxLayout,
        middle: QBoxLayout,
    ) -> None:
        super().__init__(document)
        self._document, self._appearance = document, appearance
        self._commands, self._exports, self._middle = commands, exports, middle
        self._shown: tuple[Workspace, bool] | None = None  # the lesson, and whether its step needs everything
        self._wants_all = self._arranged_for = False
        self._open_verdict: TaskResult | None = None
        self.progress = LessonProgress(self, document)
        self.page: StepPage | RecapPage | None = None
        self.headline = Headline(document)
        self.column, self.footer = self._make_column(), self._make_footer()
        left.insertWidget(0, self.column, 3)
        left.addWidget(self.footer)
        middle.insertWidget(0, self.headline)
        self.column.show()  # at once, so that it can take the focus
        self.footer.show()
        self.progress.changed.connect(self._show_progress)
        document.committed.connect(self._follow_work)
        appearance.changed.connect(self._restyle)

    def _make_column(self) -> QWidget:
        self.lesson_title, self.dots = ElidedLabel(MUTED), ProgressDots()
        self.dots.picked.connect(self._document.go_to_step)
        self.name = QLineEdit(maxLength=_MAX_NAME_LENGTH, placeholderText="Type your name here")
        with_accessible_text(self.name, "Your name", "It is saved with your work.")
        self.name.textEdited.connect(self._rename)
        self._name_row = QWidget()
        self.scroll = QScrollArea(widgetResizable=True)
        self.scroll.setAccessibleName("Lesson")
        self.scroll.setFrameShape(QFrame.Shape.NoFrame)
        self.scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._holder = QWidget()
        self._page_layout = without_margins(QVBoxLayout(self._holder))
        self.scroll.setWidget(self._holder)
        column, header = QWidget(), QWidget()
        for box, first, second, stretches in (
            (header, self.lesson_title, self.dots, (1, 0)),
            (self._name_row, Label("Name", wrap=False), self.name, (0, 1)),
        ):
            line = without_margins(QHBoxLayout(box), 8)
            line.setContentsMargins(ems(1.2), 0, ems(1.2), 0)
            line.addWidget(first, stretches[0])
            line.addWidget(second, stretches[1])
        layout = without_margins(QVBoxLayout(column), ems(0.6))
        layout.setContentsMargins(0, ems(1), 0, 0)
        for part in (header, self._name_row, self.scroll):
            layout.addWidget(part)
        return column

    def _make_footer(self) -> QWidget:
        footer = QWidget()
        flow = Flow(ems(0.5), footer)
        layout = QVBoxLayout(footer)
        layout.setContentsMargins(ems(1.2), ems(0.5), ems(0.6), ems(0.8))
        layout.addWidget(flow)
        self._buttons: dict[str, QPushButton | Link] = {
            "previous-step": QPushButton("Back", autoDefault=True),
            "next-step": QPushButton("Next", autoDefault=True),
        }
        for command_id, text in (
            ("reset-step", "Reset"),
            ("all-controls", "All controls"),
            ("leave-the-lesson", "Leave"),
        ):
            self._buttons[command_id] = Link(text, "")
            self._buttons[command_id].setText(text)
        for command_id, button in self._buttons.items():
            action = self._commands[command_id]
            button.setAccessibleName(plain_text(action))
            button.setToolTip(action.toolTip())
            button.clicked.connect(action.trigger)
            action.enabledChanged.connect(button.setEnabled)
            button.setEnabled(action.isEnabled())
            flow.add(button)
        return footer

    @property
    def at_recap(self) -> bool:
        return isinstance(self.page, RecapPage)

    @property
    def shows_all(self) -> bool:
        """Whether the window has all its controls. They wait for a guess like everything else."""
        return self._wants_all and not self._document.workspace.page.awaits_guess

    def toggle_all(self) -> None:
        self._wants_all = not self._wants_all
        self._arrange()

    def fit_to_window(self, window_ems: float) -> float:
        """Set the column's width, and return it in ems."""
        width = min(max(_SHARE * window_ems, _NARROWEST), _WIDEST)
        for part in (self.column, self.footer):
            part.setFixedWidth(ems(width))
        return width

    def show_step(self) -> None:
        """Show the open step. An unrestricted one has every control."""
        workspace = self._document.workspace
        shown = workspace, workspace.page.step.allowed.is_unrestricted
        if shown != self._shown:
            self._shown, self._wants_all = shown, shown[1]
        self.lesson_title.set_text(workspace.title)
        self._name_row.setVisible(workspace.is_student_copy or bool(workspace.student))
        self.name.setText(workspace.student)
        self.name.setReadOnly(not workspace.is_student_copy)
        page = StepPage(self._document, self._appearance, self._commands, self._exports)
        page.progressed.connect(self._show_progress)
        page.grew.connect(self._bring_into_view)
        self.progress.catch_up(but_for=workspace.page)
        self._use_page(page)

    def show_recap(self) -> None:
        self.progress.catch_up()
        self._use_page(RecapPage(self._document, self._appearance, self._commands))

    def _use_page(self, page: StepPage | RecapPage) -> None:
        if self.page is not None:
            self.page.hide()
            self.page.deleteLater()  # one of its buttons may be what asked for this
        self.page = page
        self._page_layout.addWidget(page)
        page.show()
        self.scroll.verticalScrollBar().setValue(0)
        self._order_tabs(page)
        self._show_progress()
        self._arrange()

    def _order_tabs(self, page: Page) -> None:
        """Have Tab go through the page before the buttons beneath it, which were made first."""
        # A combo box's list is a child too, but in a window of its own.
        inner = (w for w in page.findChildren(QWidget) if page.isAncestorOf(w) and _is_tab_stop(w))
        stops = [self.name, self.scroll, *inner, *self._buttons.values()]
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)

    def _arrange(self) -> None:
        self._arranged_for = self.shows_all
        if isinstance(self.page, StepPage):
            self.page.make_way(self.shows_all)
        workspace = self._document.workspace
        self._buttons["all-controls"].setText("Fewer" if self.shows_all else "All controls")
        self._buttons["next-step"].setText("Finish" if workspace.page is workspace.pages[-1] else "Next")
        self.changed.emit()

    @Slot()
    def _follow_work(self) -> None:
        if self._document.lesson is not None:
            if self.at_recap:
                self.progress.catch_up()
            self._show_progress()
            if self.shows_all != self._arranged_for:
                self._arrange()

    @Slot()
    def _show_progress(self) -> None:
        if (lesson := self._document.lesson) is not None:
            if isinstance(self.page, StepPage):
                self._open_verdict = None if self.page.task is None else self.page.task.verdict
            done = self.progress.done(self._open_verdict)
            self.dots.show_progress(done, None if self.at_recap else lesson.index)
            if isinstance(self.page, RecapPage):
                self.page.show_progress(done)

    @Slot(QWidget)
    def _bring_into_view(self, widget: QWidget) -> None:
        QTimer.singleShot(_LAYOUT_WAIT, widget, partial(self._scroll_to, widget))

    def _scroll_to(self, widget: QWidget) -> None:
        """Show all of a widget. Of a text, `ensureWidgetVisible` would show only the line with the cursor."""
        for corner in (widget.rect().topLeft(), widget.rect().bottomLeft()):
            self.scroll.ensureVisible(0, widget.mapTo(self._holder, corner).y(), 0, ems(2))

    @Slot(str)
    def _rename(self, name: str) -> None:
        self._document.workspace.student = name
        self._document.committed.emit()

    @Slot()
    def _restyle(self) -> None:
        """Make the parts afresh: their lengths and colours are those of the text size and the theme."""
        old, self.headline = self.headline, Headline(self._document)
        self._middle.insertWidget(0, self.headline)
        old.hide()
        old.deleteLater()
        (self.show_recap if self.at_recap else self.show_step)()

    def close(self) -> None:
        self.progress.worker.close()
        self._appearance.changed.disconnect(self._restyle)
        for part in (self.column, self.footer, self.headline):
            part.hide()
            part.deleteLater()
        self.deleteLater()
