"""A student at the lesson screen, who knows nothing of any one lesson."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QRadioButton

from linviz.gui.checking.scripted_mouse import ScriptedMouse, wait_until
from tests.gui.looking import control


class Student:
    def __init__(self, window):
        self.window, self.mouse = window, ScriptedMouse(window)

    @property
    def screen(self):
        return self.window.lessons.screen

    @property
    def page(self):
        return self.screen.page

    def click(self, button):
        assert button.isVisible()
        assert button.isEnabled()
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        self.mouse.wait_until_idle()

    def fill(self, name, value):
        box = control(self.window, name)
        box.selectAll()
        QTest.keyClicks(box, str(value))
        QTest.keyClick(box, Qt.Key.Key_Return)
        self.mouse.wait_until_idle()

    def do(self, command):
        self.window.commands[command].trigger()
        self.mouse.wait_until_idle()

    def answer(self, card, text):
        if card.question.kind == "choice":
            place = [choice.text for choice in card.question.choices].index(text)
            self.click(card.answer.findChildren(QRadioButton)[place].parent())
        else:
            card.answer.selectAll()
            QTest.keyClicks(card.answer, text)
        self.click(card.button)
        self.assert_in_view(card.explanation)

    def answer_rightly(self, card):
        question = card.question
        typed = "In my own words." if question.value is None else f"{question.value:.12g}"
        choices = sorted(question.choices, key=lambda choice: not choice.correct)
        self.answer(card, choices[0].text if choices else typed)

    def assert_in_view(self, widget):
        """Check that the column has scrolled so that none of a widget is cut off."""
        wait_until(lambda: widget.isHidden() or widget.visibleRegion().boundingRect() == widget.rect(), 10)

    def solve_step(self):
        """Make the guesses, have the task's solution shown, and answer the other questions."""
        page = self.page
        for card in page.questions:
            if card.question.guess_first:
                self.answer_rightly(card)
        if page.task is not None and self.window.document.workspace.page.step.task.solution is not None:
            assert not page.task.is_done
            self.click(page.task.show_me_link)
            assert page.task.status.text() == "✓ Solved", page.task.verdict
            self.assert_in_view(page.task.explanation)
        for card in page.questions:
            if not card.question.guess_first:
                self.answer_rightly(card)
            assert card.is_done, card.question.prompt
