"""The form for a step's questions."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QFrame, QGridLayout, QVBoxLayout, QWidget

from linviz.gui.inputs import ComboBox
from linviz.gui.lessons.editor.fields import (
    Row,
    RowList,
    check_box,
    form_layout,
    line_edit,
    number_box,
    text_edit,
)
from linviz.gui.lessons.editor.help_fields import HelpFields
from linviz.gui.widgets import Label, row, with_accessible_text, without_margins
from linviz.scene.exercises import Choice, Question, QuestionKind
from linviz.scene.scene import Scene

_KIND_TITLES: dict[QuestionKind, str] = {"choice": "A choice", "number": "A number", "text": "Free text"}
_NO_CHOICE = Choice("")
_NEW_QUESTION = Question("", "choice")


class _ChoiceFields(Row):
    def __init__(self, choice: Choice = _NO_CHOICE) -> None:
        super().__init__()
        self.text = line_edit(choice.text, "Choice", "A choice")
        self.correct = check_box(
            choice.correct, "Right", "With no right choice, the answer is only recorded."
        )
        self.feedback = line_edit(choice.feedback, "Feedback", "What to tell a student who picks it")
        grid = without_margins(QGridLayout(self), 3)
        for place, part in enumerate((self.text, self.correct, self.feedback, self.remove_link)):
            grid.addWidget(part, *divmod(place, 2))
        self.setFocusProxy(self.text)

    def written(self) -> Choice:
        return Choice(self.text.text().strip(), self.correct.isChecked(), self.feedback.text().strip())


class _QuestionRow(Row):
    def __init__(self, attempt: Scene | None, question: Question = _NEW_QUESTION) -> None:
        super().__init__()
        self.kind = with_accessible_text(ComboBox(_KIND_TITLES.items()), "Answer by", "How it is answered.")
        self.kind.set_value(question.kind)
        tip = "The task, the controls and the other questions wait for this answer."
        self.guess_first = check_box(question.guess_first, "Guess first", tip)
        self.prompt = text_edit(question.prompt, "Question", "What you ask.")
        choices = question.choices or (_NO_CHOICE, _NO_CHOICE)
        self.choices = RowList(list(map(_ChoiceFields, choices)), "Choice", _ChoiceFields, 10)
        is_judged = question.value is not None or question.kind != "number"
        self.is_judged = check_box(is_judged, "Judge it", "Otherwise the number is only recorded.")
        self.value = number_box(question.value, "Right number", "The right answer.")
        self.tolerance = number_box(question.tolerance, "Tolerance", "How far off an answer may be.", low=0)
        self._number = row(self.value, Label("±", wrap=False), self.tolerance, self.is_judged)
        self.help = HelpFields(question, attempt)
        self._form = form = without_margins(form_layout(self), 6)
        form.addRow("Question", self.prompt)
        form.addRow("Answer by", row(self.kind, self.guess_first, self.remove_link))
        form.addRow("Choices", self.choices)
        form.addRow("Number", self._number)
        self.help.add_to(form)
        form.addRow(QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken))
        self.setFocusProxy(self.prompt)
        self.kind.currentIndexChanged.connect(self._show_kind)
        self._show_kind()

    @Slot()
    def _show_kind(self) -> None:
        self._form.setRowVisible(self.choices, self.kind.currentData() == "choice")
        self._form.setRowVisible(self._number, self.kind.currentData() == "number")

    def written(self) -> Question:
        kind, is_number = self.kind.currentData(), self.kind.currentData() == "number"
        choices = (each.written() for each in self.choices.rows if each.has_words() and kind == "choice")
        return Question(
            self.prompt.toPlainText().strip(),
            kind,
            tuple(choices),
            self.value.value() if is_number and self.is_judged.isChecked() else None,
            self.tolerance.value() if is_number else 0.0,
            self.guess_first.isChecked(),
            **self.help.written(),
        )


class QuestionsForm(QWidget):
    """Any number of questions. One in which nothing has been typed is left out."""

    def __init__(self, questions: tuple[Question, ...], attempt: Scene | None) -> None:
        super().__init__()
        question_row = partial(_QuestionRow, attempt)
        self.questions = RowList(list(map(question_row, questions)), "Question", question_row, 8)
        column = QVBoxLayout(self)
        column.addWidget(self.questions)
        column.addStretch(1)

    @property
    def fault(self) -> str:
        """Why a question could not be answered, if one could not."""
        for number, question in enumerate(self.written(), start=1):
            texts = [choice.text for choice in question.choices]
            if question.kind == "choice" and (len(texts) < 2 or len(set(texts) - {""}) < len(texts)):
                return f"Question {number} needs two or more choices, each with words of its own."
        return ""

    def written(self) -> tuple[Question, ...]:
        return tuple(each.written() for each in self.questions.rows if each.has_words())
