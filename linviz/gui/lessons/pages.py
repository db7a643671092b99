"""What the reading column holds: a step, or the recap after the last one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QMargins, Qt, Signal, Slot
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QPushButton, QWidget

from linviz.gui.appearance import Appearance
from linviz.gui.bindings import Bindings
from linviz.gui.commands import Commands
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.lessons.cards import ExerciseCard, main_button
from linviz.gui.lessons.prose import Prose
from linviz.gui.lessons.question_card import QuestionCard
from linviz.gui.lessons.step_controls import StepControls
from linviz.gui.lessons.step_numbers import StepNumbers
from linviz.gui.lessons.task_card import TaskCard
from linviz.gui.links import Link
from linviz.gui.sections import PanelColumn
from linviz.gui.widgets import MUTED, WARNING, Label, ems
from linviz.plots.named_colours import named_colours, other_lines
from linviz.scene.lessons import shipped_lesson
from linviz.wording import plural, shorten

_MAX_TITLE_LENGTH = 200
_NESTING = 10


class Page(PanelColumn):
    """A title and a text, with whatever `add` puts beneath them."""

    def __init__(self, document: Document, appearance: Appearance, title: str, text: str) -> None:
        super().__init__(ems(0.75), QMargins(ems(1.2), 0, ems(1.2), ems(0.5)))
        self._document, self._appearance = document, appearance
        self.title = Label(scale=1.5 if appearance.scale == 1 else 1.2, weight=QFont.Weight.DemiBold)
        self.text = Prose(appearance, "Lesson text")
        self.add(self.title, self.text)
        self.title.set_text(shorten(title, _MAX_TITLE_LENGTH))
        self.text.set_markdown(text)

    def colour_words(self) -> None:
        colours = named_colours(
            self._document.workspace.page.step, self._document.scene, self._appearance.style
        )
        for prose in self.findChildren(Prose):
            prose.set_colours(colours)


class StepPage(Page):
    """The guesses come first, and hold back the task, the controls and the other questions."""

    progressed = Signal()
    grew = Signal(QWidget)

    def __init__(
        self, document: Document, appearance: Appearance, commands: Commands, exports: Exports
    ) -> None:
        self._open_step, step = document.workspace.page, document.workspace.page.step
        super().__init__(document, appearance, step.title, step.text)
        self._shows_all = False
        self.questions = [QuestionCard(document, appearance, place) for place in range(len(step.questions))]
        self.controls = StepControls(document, appearance, commands)
        self.task = None if step.task is None else TaskCard(document, appearance, step.task, self.controls)
        self.controls.heading.setVisible(self.task is None)
        self.numbers = StepNumbers(document, appearance, exports)
        tasks = [] if self.task is None else [self.task]
        later = [card for card in self.questions if not card.question.guess_first]
        self._held_back = [*tasks, *later]
        guesses = (card for card in self.questions if card.question.guess_first)
        self.add(*guesses, self.task or self.controls, self.numbers, *later)
        for card in self.findChildren(ExerciseCard):
            card.progressed.connect(self.progressed)
            card.grew.connect(self.grew)
            card.grew.connect(self._settle)
        bind = Bindings(self, document)
        bind.follow(lambda scene: (scene.class_styles, other_lines(scene)), lambda _: self.colour_words())
        document.committed.connect(self._arrange)
        document.result_changed.connect(self._settle)
        self._arrange()

    @Slot()
    def _settle(self) -> None:
        """Lay out what has grown before it is painted. Each pass reaches one more level of nesting."""
        for _ in range(_NESTING):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def make_way(self, shows_all: bool) -> None:
        """Put the step's own controls and numbers away while the window shows all of them."""
        self._shows_all = shows_all
        self._arrange()

    @Slot()
    def _arrange(self) -> None:
        is_open = not self._open_step.awaits_guess
        for card in self._held_back:
            card.setVisible(is_open)
        has_own = is_open and not self._shows_all
        self.controls.setVisible(has_own and self.controls.has_controls(self._document.scene))
        self.numbers.setVisible(has_own)


class RecapPage(Page):
    """What the lesson taught, the steps that are left, and the way on."""

    def __init__(self, document: Document, appearance: Appearance, commands: Commands) -> None:
        workspace = document.workspace
        super().__init__(document, appearance, "Recap", workspace.recap)
        self.summary, self._name_reminder = Label(tone=MUTED), Label(tone=WARNING)
        self.add(self.summary)
        self._links = [
            Link(f"Step {place + 1}", "Go back to this step.") for place in range(len(workspace.pages))
        ]
        for place, link in enumerate(self._links):
            link.clicked.connect(partial(document.go_to_step, place))
            self._add_button(link)
        self.add(self._name_reminder)
        if workspace.is_student_copy:
            self.add(Label("Save your work as a file, and hand that file in."))
            self._add_command(main_button("Save my work", ""), commands, "save")
        elif (following := shipped_lesson(workspace.next_lesson)) is not None:
            self.add(Label(f"Next: {following.title}"))
            self._add_command(main_button("Next lesson", ""), commands, "next-lesson")
        if not workspace.is_student_copy:
            afresh = Link("Start afresh", "")
            afresh.set_text("Start afresh")
            self._add_command(afresh, commands, "start-afresh")
        self.colour_words()

    def show_progress(self, done: Sequence[bool]) -> None:
        """Lead to the steps that are not done, and ask for a missing name."""
        workspace, left = self._document.workspace, done.count(False)
        count = plural(left, "{count} step is still open:", "{count} steps are still open:")
        self.summary.set_text(count if left else "You have done every step.")
        for place, (link, page) in enumerate(zip(self._links, workspace.pages, strict=True)):
            link.set_text(
                "" if done[place] else f"{place + 1}.  {shorten(page.step.title or 'Untitled', 38)}"
            )
        needs_name = workspace.is_student_copy and not workspace.student.strip()
        self._name_reminder.set_text("Type your name at the top before you save." if needs_name else "")

    def _add_button(self, button: QWidget) -> None:
        self.add(button, alignment=Qt.AlignmentFlag.AlignLeft)

    def _add_command(self, button: Link | QPushButton, commands: Commands, command_id: str) -> None:
        button.setToolTip(commands[command_id].toolTip())
        button.clicked.connect(commands[command_id].trigger)
        self._add_button(button)
