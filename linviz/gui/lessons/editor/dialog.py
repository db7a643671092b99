"""The lesson editor: the list of steps, beside the form of the one that is picked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from linviz.gui.appearance import Appearance
from linviz.gui.background import run_in_background
from linviz.gui.dialogs.messages import Button, ask, show_error
from linviz.gui.document import Document
from linviz.gui.inputs import ComboBox, finish_typing
from linviz.gui.lessons.editor.fields import MarkdownEdit, form_layout, line_edit
from linviz.gui.lessons.editor.sources import AddStepMenu
from linviz.gui.lessons.editor.step_form import StepForm
from linviz.gui.lessons.editor.task_form import Trial
from linviz.gui.widgets import ems, row, with_accessible_text
from linviz.plots.named_colours import named_colours
from linviz.scene.lessons import LESSONS, rewrite
from linviz.scene.project import Project, Step
from linviz.scene.workspace import OpenStep
from linviz.wording import shorten

_KEY = Qt.ItemDataRole.UserRole


@dataclass
class _Entry:
    """A step in the list. It gets its form when it is first picked."""

    page: OpenStep
    form: StepForm | None = None

    def written(self) -> Step:
        return self.page.step if self.form is None else self.form.written()


class LessonEditor(QDialog):
    """Edits the open lesson. Nothing changes until OK, and it never closes on changes without asking."""

    def __init__(self, parent: QWidget, document: Document, appearance: Appearance) -> None:
        super().__init__(parent)
        self._document, self._appearance, self._work = document, appearance, document.workspace
        self._entries: list[_Entry] = []  # by the key of their item in the list
        self.setWindowTitle("Edit the lesson")
        self.lesson_title = line_edit(self._work.title, "Lesson title", "The lesson's title")
        self.steps = with_accessible_text(QListWidget(), "Steps", "Drag a step to move it.")
        self.steps.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.setFixedWidth(ems(12))
        self.forms = QStackedWidget()
        self.forms.addWidget(self._recap_form())
        self.add_menu = AddStepMenu(self, document, self.add_steps)
        self._lay_out()
        self._insert(0, self._work.pages)
        self._as_opened = self._written()
        self.steps.currentItemChanged.connect(self._show_form)
        self.steps.itemClicked.connect(self._show_form)
        self.steps.model().rowsMoved.connect(self._number_steps)
        self.steps.setCurrentRow(self._work.index)
        self._work.draft = self._draft
        self.resize(ems(68), ems(48))
        self.form.title.setFocus()

    def _recap_form(self) -> QWidget:
        work, page = self._work, QWidget()
        colours = named_colours(work.pages[-1].step, work.pages[-1].scene, self._appearance.style)
        self.recap = MarkdownEdit(self._appearance, work.recap, "Recap text", colours)
        titles = {"": "None"} | {lesson.name: lesson.title for lesson in LESSONS}
        titles.setdefault(work.next_lesson, shorten(work.next_lesson))
        self.next_lesson = with_accessible_text(
            ComboBox(titles.items()), "Next lesson", "The recap leads to it."
        )
        self.next_lesson.set_value(work.next_lesson)
        form = form_layout(page)
        form.addRow(self.recap)
        form.addRow("Next lesson", self.next_lesson)
        return page

    def _lay_out(self) -> None:
        add = with_accessible_text(
            QPushButton("&Add a step", autoDefault=False), "Add a step", "After this one."
        )
        add.setMenu(self.add_menu)
        tools = []
        for text, name, slot in (
            ("Delete", "Delete step", self.ask_to_delete),
            ("↑", "Move step earlier", partial(self.move_step, -1)),
            ("↓", "Move step later", partial(self.move_step, 1)),
        ):
            tools.append(with_accessible_text(QToolButton(), name, f"{name}."))
            tools[-1].setText(text)
            tools[-1].clicked.connect(lambda _=False, slot=slot: slot())
        self._delete = tools[0]
        self.recap_button = QPushButton("&Recap", autoDefault=False)
        self.recap_button.setCheckable(True)
        with_accessible_text(self.recap_button, "Recap", "What the student reads after the last step.")
        self.recap_button.clicked.connect(self._toggle_recap)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        grid = QGridLayout(self)
        grid.addWidget(self.lesson_title, 0, 0, 1, 2)
        for line, part in enumerate((self.steps, row(*tools), add, self.recap_button), start=1):
            grid.addWidget(part, line, 0)
        grid.addWidget(self.forms, 1, 1, 3, 1)
        grid.addWidget(buttons, 4, 1)
        grid.setColumnStretch(1, 1)

    def _entry(self, place: int) -> _Entry:
        return self._entries[int(self.steps.item(place).data(_KEY))]

    def _listed(self) -> list[_Entry]:
        return list(map(self._entry, range(self.steps.count())))

    @property
    def form(self) -> StepForm:
        """The form of the step that is picked."""
        entry = self._entry(self.steps.currentRow())
        if entry.form is None:
            step, attempt = entry.page.step, entry.page.attempted.attempt
            trial = run_in_background(
                self, "Fitting the step…", partial(Trial.of, entry.page), cancellable=False
            )
            entry.form = StepForm(self._appearance, step, attempt, trial)
            entry.form.title.textChanged.connect(self._number_steps)
            self.forms.addWidget(entry.form)
        return entry.form

    @Slot()
    def _show_form(self) -> None:
        if self.steps.currentRow() >= 0:
            self.forms.setCurrentWidget(self.form)
            self.recap_button.setChecked(False)

    @Slot(bool)
    def _toggle_recap(self, is_wanted: bool) -> None:
        if is_wanted:
            self.forms.setCurrentIndex(0)
            self.recap.box.setFocus()
        else:
            self._show_form()

    @Slot()
    def _number_steps(self) -> None:
        for place, entry in enumerate(self._listed()):
            self.steps.item(place).setText(f"{place + 1}  {shorten(entry.written().title or 'Untitled', 60)}")
        self._delete.setEnabled(self.steps.count() > 1)

    def _insert(self, place: int, pages: Sequence[OpenStep]) -> None:
        for page in reversed(pages):
            item = QListWidgetItem()
            item.setData(_KEY, len(self._entries))
            self._entries.append(_Entry(page))
            self.steps.insertItem(place, item)
        self._number_steps()

    def add_steps(self, steps: Sequence[Step]) -> None:
        """Put steps after the one that is picked, and pick the first of them."""
        place = self.steps.currentRow() + 1
        self._insert(place, list(map(OpenStep.of, steps)))
        self.steps.setCurrentRow(place)
        self.form.title.setFocus()

    def move_step(self, by: int) -> None:
        place = self.steps.currentRow()
        if 0 <= place + by < self.steps.count():
            self.steps.insertItem(place, self.steps.takeItem(place + by))  # the picked one stays picked
            self._number_steps()

    def ask_to_delete(self) -> None:
        def delete() -> None:
            self.steps.takeItem(self.steps.currentRow())
            self._show_form()
            self._number_steps()

        question = f"Delete step {self.steps.currentRow() + 1} with its text, task and questions?"
        ask(self, question, {Button.Yes: delete}, {Button.Yes: "Delete"}, default=Button.Cancel)

    def _written(self) -> Project:
        return Project(
            steps=tuple(entry.written() for entry in self._listed()),
            title=self.lesson_title.text().strip() or self._work.title,
            recap=self.recap.box.toPlainText(),
            next_lesson=self.next_lesson.currentData(),
            student=self._work.student,
            is_student_copy=self._work.is_student_copy,
        )

    def _draft(self) -> Project | None:
        """What a recovery copy should hold, if anything has been changed here."""
        if (written := self._written()) == self._as_opened:
            return None
        work = (entry.page.attempted for entry in self._listed())
        steps = (
            replace(s, attempt=w.attempt, answers=w.answers) for s, w in zip(written.steps, work, strict=True)
        )
        return replace(written, steps=tuple(steps))

    def accept(self) -> None:
        finish_typing(self)
        for place, entry in enumerate(self._listed()):
            if entry.form is not None and (fault := entry.form.task.fault or entry.form.questions.fault):
                self.steps.setCurrentRow(place)
                show_error(self, fault)
                return
        written, self._work.draft = self._written(), None
        rewrite(self._work, written, [entry.page for entry in self._listed()])
        self._document.go_to_step(self.steps.currentRow())
        super().accept()

    def done(self, result: int) -> None:
        self._work.draft = None
        super().done(result)

    def reject(self) -> None:
        finish_typing(self)
        if self._draft() is None:
            super().reject()
            return
        question = "Keep your changes to this lesson?"
        ask(self, question, {Button.Save: self.accept, Button.Discard: super().reject}, {Button.Save: "Keep"})
