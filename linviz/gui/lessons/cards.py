"""What a task's card and a question's card share: the prompt, the hints, "Show me" and the explanation."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal, Slot
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QApplication, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.lessons.prose import Prose
from linviz.gui.links import Link
from linviz.gui.widgets import (
    GOOD,
    MUTED,
    Label,
    ems,
    escape_mnemonics,
    with_accessible_text,
    without_margins,
)
from linviz.scene.exercises import Exercise


def main_button(text: str, tip: str) -> QPushButton:
    """Make the button that stands out as the thing to do next."""
    button = with_accessible_text(QPushButton(escape_mnemonics(text)), text, tip)
    palette, usual = QPalette(), QApplication.palette()
    for group in (QPalette.ColorGroup.Active, QPalette.ColorGroup.Inactive):
        palette.setColor(group, QPalette.ColorRole.Button, usual.highlight().color())
        palette.setColor(group, QPalette.ColorRole.ButtonText, usual.highlightedText().color())
    button.setPalette(palette)
    button.setAutoDefault(True)  # Enter presses it
    return button


class ExerciseCard(QWidget):
    """A framed task or question. A subclass gives its body and buttons, and says when it is done."""

    progressed = Signal()
    grew = Signal(QWidget)  # something has appeared that should be scrolled into view

    def __init__(
        self,
        document: Document,
        appearance: Appearance,
        exercise: Exercise,
        prompt: str,
        body: Sequence[QWidget],
        button: QPushButton,
        *links: Link,
    ) -> None:
        super().__init__()
        self._document, self._exercise, self._hints_shown = document, exercise, 0
        self.button, self.is_done = button, False
        self.prompt, self.hints = Prose(appearance, "Prompt"), Prose(appearance, "Hints")
        self.feedback, self.explanation = Prose(appearance, "Feedback"), Prose(appearance, "Explanation")
        self.status = Label(scale=1.05, weight=QFont.Weight.DemiBold)
        self.hint_link = Link("Hint", "Show one more hint.")
        self.show_me_link = Link("Show me", "Show a solution.")
        foot = without_margins(QHBoxLayout(), 8)
        for part in (button, *links, self.hint_link, self.show_me_link):
            foot.addWidget(part)
        foot.addStretch(1)
        column = without_margins(QVBoxLayout(self), ems(0.45))
        column.setContentsMargins(ems(0.9), ems(0.8), ems(0.9), ems(0.7))
        for widget in (self.prompt, *body, self.status, self.feedback, self.hints, self.explanation):
            column.addWidget(widget)
        column.addLayout(foot)
        self.prompt.set_markdown(prompt)
        self.hint_link.clicked.connect(self._show_hint)
        self.show_me_link.clicked.connect(self._show_me)

    @Slot()
    def _show_hint(self) -> None:
        self._hints_shown += 1
        self._show_help()
        self.grew.emit(self.hints)

    @Slot()
    def _show_me(self) -> None:
        if self._exercise.solution is not None:
            self._document.commit(self._document.workspace.page.as_shown(self._exercise.solution), "Show me")

    def _show_help(self) -> None:
        hints = () if self.is_done else self._exercise.hints
        self.hints.set_markdown("\n\n".join(f"*Hint.* {hint}" for hint in hints[: self._hints_shown]))
        more = "Another hint" if self._hints_shown else "Hint"
        self.hint_link.set_text(more if self._hints_shown < len(hints) else "")

    def offer_button(self, is_offered: bool) -> None:
        if self.button.hasFocus() and not is_offered:
            self.setFocus()  # Tab goes on from here
        self.button.setVisible(is_offered)

    def show_state(self, is_done: bool, status: str, tone: QPalette.ColorRole, can_show: bool) -> None:
        """Show how the exercise stands. The explanation comes once it is done."""
        self.is_done = is_done
        self.status.setForegroundRole(tone)
        self.status.set_text(status)
        self.explanation.set_markdown(self._exercise.explanation if is_done else "")
        self.show_me_link.set_text("Show me" if can_show else "")
        self._show_help()
        self.update()
        self.progressed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        is_right = self.status.foregroundRole() == GOOD
        edge = self.palette().color(GOOD if is_right else MUTED)
        edge.setAlpha(200 if is_right else 80)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(edge, 1, Qt.PenStyle.SolidLine))
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), ems(0.55), ems(0.55))
