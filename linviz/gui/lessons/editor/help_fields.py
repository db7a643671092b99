"""The fields for the help that a task or a question can have."""

from __future__ import annotations

from typing import Any

from PySide6.QtWidgets import QFormLayout

from linviz.gui.inputs import ComboBox
from linviz.gui.lessons.editor.fields import text_edit
from linviz.gui.widgets import with_accessible_text
from linviz.scene.exercises import Exercise
from linviz.scene.scene import Scene


class HelpFields:
    """Hints, "Show me" and the explanation. `attempt` is what the author has made of the step's scene."""

    def __init__(self, exercise: Exercise, attempt: Scene | None) -> None:
        self._hints = exercise.hints
        self._scenes = {"none": None, "saved": exercise.solution, "now": attempt}
        self.hints = text_edit("\n".join(exercise.hints), "Hints", "One on each line, the gentlest first.")
        titles = {"saved": "The solution saved earlier", "now": "The scene as I have changed it"}
        items = [("none", "No scene"), *(item for item in titles.items() if self._scenes[item[0]])]
        tip = "To give a solution, close the editor, solve the step in the window, and come back."
        self.show_me = with_accessible_text(ComboBox(items), "Show me", tip)
        self.show_me.set_value("saved")
        self.explanation = text_edit(exercise.explanation, "Explanation", "Shown once it is solved.")

    def add_to(self, form: QFormLayout) -> None:
        form.addRow("Hints", self.hints)
        form.addRow("Show me", self.show_me)
        form.addRow("Explanation", self.explanation)

    def written(self) -> dict[str, Any]:
        """Return the fields of an Exercise."""
        text = self.hints.toPlainText()
        lines = tuple(filter(None, map(str.strip, text.splitlines())))
        return {
            "hints": self._hints if text == "\n".join(self._hints) else lines,  # one may have several lines
            "solution": self._scenes[self.show_me.currentData()],
            "explanation": self.explanation.toPlainText().strip(),
        }
