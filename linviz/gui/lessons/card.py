"""The strip above the canvas: a step's text, its task with a live tick, and the way on."""

from __future__ import annotations

import math

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QAction, QFont, QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from linviz.analysis.tasks import TaskResult, check, goal_of
from linviz.gui.appearance import Appearance
from linviz.gui.commands import plain_text
from linviz.gui.document import Document
from linviz.gui.typeset import MarkdownView
from linviz.gui.widgets import GOOD, MUTED, ElidedLabel, Label, with_accessible_text, without_margins
from linviz.wording import shorten

MAX_PROMPT_LENGTH = 300  # characters; a longer one would push the canvas out of the window
_TEXT_SHARE = 0.3  # of the window's height; longer text scrolls


class LessonCard(QFrame):
    """Shows the open step's text, its task, and the buttons that lead to other steps."""

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__()
        self._document = document
        self.verdict: TaskResult | None = None  # None: there is no task, or no fit yet
        self.title, self.place = ElidedLabel(), Label(tone=MUTED, wrap=False)
        self.text = with_accessible_text(MarkdownView(appearance), "Lesson text", "What this step is about.")
        self.text.setToolTip("")  # it would cover the words
        self.text.viewport().setAutoFillBackground(False)
        self.text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.mark, self.prompt, self.reading = Label(scale=1.5, wrap=False), Label(), ElidedLabel(MUTED)
        bold = QFont()
        bold.setWeight(QFont.Weight.DemiBold)
        self.title.setFont(bold)
        self._lay_out()
        self.hide()
        self.text.document().documentLayout().documentSizeChanged.connect(self._fit_text)
        document.workspace_changed.connect(self._show_step)
        document.result_changed.connect(self._check)

    def _lay_out(self) -> None:
        self.setAccessibleName("Lesson")
        # Its buttons must never push the window off the screen.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self._header = without_margins(QHBoxLayout(), 4)
        self.title.setIndent(6)
        self._header.addWidget(self.title, 1)
        self._header.addSpacing(6)
        self._header.addWidget(self.place)
        self._header.addSpacing(6)
        self._task = QWidget(autoFillBackground=True)
        self._task.setBackgroundRole(QPalette.ColorRole.Base)
        grid = without_margins(QGridLayout(self._task))
        grid.setContentsMargins(8, 3, 8, 3)
        grid.setHorizontalSpacing(6)
        self.mark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        grid.addWidget(self.mark, 0, 0, 2, 1)
        grid.addWidget(self.prompt, 0, 1)
        grid.addWidget(self.reading, 1, 1)
        grid.setColumnStretch(1, 1)
        column = without_margins(QVBoxLayout(self), 3)
        column.setContentsMargins(10, 4, 8, 7)
        column.addLayout(self._header)
        column.addWidget(self.text)
        column.addWidget(self._task)

    def add_button(self, action: QAction, words: str, leading: bool = False) -> None:
        """A leading button stays under the mouse when the next step makes the card wider."""
        action.setIconText(words)
        button = QToolButton()
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setDefaultAction(action)
        button.setAccessibleName(plain_text(action))
        self._header.insertWidget(self._header.indexOf(self.title) if leading else -1, button)

    @Slot()
    def _show_step(self) -> None:
        workspace = self._document.workspace
        self.setVisible(workspace.is_lesson)
        step = workspace.page.step
        self.title.set_text(shorten(step.title or workspace.title, MAX_PROMPT_LENGTH))
        self.place.setText(f"{workspace.index + 1} of {len(workspace.pages)}")
        self.text.set_markdown(step.text)
        self.text.verticalScrollBar().setValue(0)
        self.text.setVisible(bool(step.text))
        self._task.setVisible(step.task is not None)
        if step.task is not None:
            self.prompt.setText(shorten(step.task.prompt, MAX_PROMPT_LENGTH) or goal_of(step.task))
        self._show_verdict(None)

    @Slot()
    def _check(self) -> None:
        step, result = self._document.workspace.page.step, self._document.finished_result
        if step.task is not None and result is not None:
            verdict = check(step, result)
            if verdict != self.verdict:
                self._show_verdict(verdict)

    def _show_verdict(self, verdict: TaskResult | None) -> None:
        self.verdict = verdict
        solved = verdict is not None and verdict.solved
        self.mark.setText("✓" if solved else "○")
        self.mark.setFixedWidth(self.mark.fontMetrics().height())
        self.mark.setAccessibleName("Task solved" if solved else "Task not solved yet")
        reading = verdict.text if verdict else ""
        self.reading.set_text(f"Solved. {reading}" if solved else reading)
        for label in (self.mark, self.reading):
            label.setForegroundRole(GOOD if solved else MUTED)

    @Slot()
    def _fit_text(self) -> None:
        needed = math.ceil(self.text.document().size().height())
        most = round(self.window().height() * _TEXT_SHARE)
        policy = (
            Qt.ScrollBarPolicy.ScrollBarAsNeeded if needed > most else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        )
        self.text.setFixedHeight(min(needed, most))
        if policy != self.text.verticalScrollBarPolicy():
            self.text.setVerticalScrollBarPolicy(policy)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()
        self._show_verdict(self.verdict)  # the text size may have changed
