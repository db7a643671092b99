"""A question, with the means to answer it."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from linviz.analysis.answers import check_answer, right_answer
from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.lessons.cards import ExerciseCard, main_button
from linviz.gui.lessons.prose import Prose
from linviz.gui.typeset import escape_markdown
from linviz.gui.widgets import GOOD, PLAIN, WARNING, without_margins
from linviz.scene.exercises import Question

_STATUSES = {"recorded": ("Recorded", PLAIN), "right": ("✓ Right", GOOD), "wrong": ("Not quite", WARNING)}
_TEXT_LINES = 4


class _ChoiceRow(QWidget):
    """A radio button beside Markdown. A click on either picks it."""

    def __init__(self, appearance: Appearance, markdown: str) -> None:
        super().__init__()
        self.button, words = QRadioButton(), Prose(appearance, "Choice")
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layout = without_margins(QHBoxLayout(self), 7)
        layout.addWidget(self.button, 0, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(words, 1)
        words.set_markdown(markdown)
        self.button.setAccessibleName(markdown)
        self.button.setFixedHeight(round(words.document().defaultFont().pointSizeF() * 1.7))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.button.setFocus()
        self.button.click()


class _Choices(QWidget):
    """Radio buttons that are read and set by a choice's text, as a line edit is."""

    textChanged = Signal()

    def __init__(self, appearance: Appearance, question: Question) -> None:
        super().__init__()
        self._texts = [choice.text for choice in question.choices]
        self._group, column = QButtonGroup(self), without_margins(QVBoxLayout(self), 5)
        for place, text in enumerate(self._texts):
            choice = _ChoiceRow(appearance, text)
            self._group.addButton(choice.button, place)
            column.addWidget(choice)
        self._group.idToggled.connect(self.textChanged)

    def text(self) -> str:
        return self._texts[self._group.checkedId()] if self._group.checkedButton() else ""

    def setText(self, text: str) -> None:
        if text in self._texts:
            self._group.button(self._texts.index(text)).setChecked(True)

    def setReadOnly(self, is_read_only: bool) -> None:
        self.setEnabled(not is_read_only)


class _FreeText(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, placeholderText="In your own words")
        self.setFixedHeight(_TEXT_LINES * self.fontMetrics().lineSpacing() + 12)

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        self.setPlainText(text)


class QuestionCard(ExerciseCard):
    """An answer that nothing judges is recorded as it is typed. Others, and guesses, wait for the button."""

    def __init__(self, document: Document, appearance: Appearance, position: int) -> None:
        self._page, self._position = document.workspace.page, position
        self.question = question = self._page.step.questions[position]
        lead = "**Guess first.**" if question.guess_first else "**Question.**"
        self.answer: _Choices | QLineEdit | _FreeText
        if question.kind == "choice":
            self.answer = _Choices(appearance, question)
        else:
            self.answer = _FreeText() if question.kind == "text" else QLineEdit(placeholderText="A number")
        self.answer.setAccessibleName(f"Answer {position + 1}")
        self.answer.setText(self._recorded)
        button = main_button("Check" if question.is_judged else "Answer", "Give this as your answer.")
        super().__init__(document, appearance, question, f"{lead} {question.prompt}", [self.answer], button)
        self._is_given = bool(self._recorded)
        self.answer.textChanged.connect(self._follow_typing)
        self.button.clicked.connect(self.give_answer)
        self._show()

    @property
    def _recorded(self) -> str:
        return self._page.attempted.answer(self._position)

    @Slot()
    def _follow_typing(self) -> None:
        self._is_given = False
        if not (self.question.is_judged or self.question.guess_first):
            self._document.answer(self._position, self.answer.text())
        self._show()

    @Slot()
    def give_answer(self) -> None:
        text, self._is_given = self.answer.text(), True
        if check_answer(self.question, text).status not in ("unanswered", "unreadable"):
            self._document.answer(self._position, text)
        self._show()
        self.grew.emit(self)

    @Slot()
    def _show_me(self) -> None:
        super()._show_me()
        if self.question.is_judged:
            self.answer.setText(right_answer(self.question))
            self.give_answer()

    def _show(self) -> None:
        question, text = self.question, self.answer.text()
        verdict = check_answer(question, text if self._is_given else "")
        is_open_guess = question.guess_first and not self._recorded
        is_final = question.guess_first and not is_open_guess and self._document.workspace.is_student_copy
        self.answer.setReadOnly(is_final)
        self.button.setEnabled(bool(text.strip()))
        self.offer_button(not verdict.is_done)
        is_plain = verdict.status == "unreadable"
        self.feedback.set_markdown(escape_markdown(verdict.feedback) if is_plain else verdict.feedback)
        has_more = question.solution is not None and not is_open_guess
        status, tone = _STATUSES.get(verdict.status, ("", PLAIN))
        self.show_state(verdict.is_done, status, tone, has_more or verdict.status == "wrong")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.give_answer()
        else:
            event.ignore()
