"""What must hold whatever the random user has done."""

import re

import numpy as np
from PySide6.QtWidgets import QApplication

from linviz.analysis.result import Pipeline
from linviz.gui.lessons.editor import LessonEditor
from tests.gui.looking import pixels, words
from tests.scenes import contents

MOST_RESAMPLES = 40


def stored(value):
    """Leave out the reader's guesses about a column, which belong to the table's file and are not saved."""
    if isinstance(value, dict):
        return {name: stored(part) for name, part in value.items() if name != "guesses"}
    return tuple(map(stored, value)) if isinstance(value, tuple) else value


class Checks:
    def __init__(self, user):
        self.user, self.window = user, user.window
        self._starts = {}

    def note_start(self):
        history = self.window.document.workspace.page.history
        self._starts = {history: self._starts.get(history)}
        if history.undo_text is None:
            self._starts[history] = contents(history.scene)

    def at_rest(self):
        """At rest, the window shows what a fresh fit and a fresh draw of its scene would."""
        window, document = self.window, self.window.document
        if (
            document.scene.display.view == "resample"
            and document.scene.display.resample_count > MOST_RESAMPLES
        ):
            document.show("Draw fewer", resample_count=MOST_RESAMPLES)
        if document.scene.display.validation == "leave-one-out" and len(document.scene.data) > 100:
            document.show("Use folds", validation="k-fold")  # thousands of barely separable fits take minutes
        self.user.mouse.wait_until_idle()
        result, fresh = document.result, Pipeline().run(document.scene, document.step).visible
        assert result.scene == document.scene
        assert result.status == fresh.status
        assert not re.search(r"\b(nan|inf)\b", words(window))
        if result.evaluation is not None and len(result.rows):
            ours, theirs = (np.nan_to_num(r.evaluation.scored.scores) for r in (result, fresh))
            assert np.abs(ours - theirs).max() <= 1e-3 * max(np.abs(theirs).max(), 1e-6)
        if window.canvas.isVisible():
            before = pixels(window.canvas)
            window.canvas.plot = type(window.canvas.plot)(window.canvas.figure, window.appearance.style)
            window.canvas.draw()
            assert np.array_equal(before, pixels(window.canvas))

    def undo(self):
        """Undoing everything restores the start, and redoing it comes back."""
        document = self.window.document
        history, steps = document.workspace.page.history, 0
        if QApplication.activeModalWidget() is None and self._starts.get(history):
            document.cancel_gesture()
            end = contents(history.scene)
            while history.undo_text:
                document.undo()
                steps += 1
            assert contents(document.scene) == self._starts[history]
            for _ in range(steps):
                document.redo()
            assert contents(document.scene) == end

    def reopening(self):
        """What is saved and opened again is the same work, to the bit. The user goes on with it."""
        if self.user.is_interrupted or self.user.visible(LessonEditor):
            return
        window, document = self.window, self.window.document
        path = self.user.folder / f"kept{len(self.user.log)}.linviz"
        self.user.log.append("save and reopen")
        document.cancel_gesture()
        saved = document.workspace
        window.files.saving.save_to(path, saved)
        assert not saved.modified
        assert window.open(path)
        assert document.workspace is not saved
        assert not document.workspace.modified
        assert stored(contents(document.workspace.project())) == stored(contents(saved.project()))
        document.go_to_step(saved.index)
        self.at_rest()
