"""A seeded user who tries every tool, control, menu and dialog in any order."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QDoubleSpinBox, QLineEdit, QMenu

from linviz.data.writing import as_tsv
from linviz.gui.canvas.live_canvas import LiveCanvas
from linviz.gui.checking.scripted_mouse import LEFT, MIDDLE, RIGHT, ScriptedMouse
from linviz.gui.dialogs.coefficients import CoefficientsDialog
from linviz.gui.dialogs.figure import FigureDialog
from linviz.gui.dialogs.filter import FilterDialog
from linviz.gui.dialogs.messages import show_dialog
from linviz.gui.dialogs.predict import PredictDialog
from linviz.gui.lessons.cards import ExerciseCard
from linviz.gui.lessons.question_card import QuestionCard
from linviz.scene.display import PLOT_VIEWS
from linviz.scene.homework import student_copy
from linviz.scene.lessons import LESSONS
from linviz.scene.workspace import Workspace
from tests.gui.random_controls import KEYS, NUMBERS, TEXTS, RandomControls
from tests.homework import homework

PASTED = [
    "X = [1,2;3,4;5,7;8,1];",
    "g = [1,2,1,2];",
    "t,y,k\n1700000000,1e-9,a\n1700000060,3e-9,b\n1700000120,,a\n1700000180,2e-9,b\n",
    "a\tb\tc\td\n1\t1\t1\tx\n1\t2\t4\ty\n1\t3\t9\tz\n1\t4\t7\tx\n",
    "only words here",
    "2\t3\tA\n4\t\tC\n5\t5\t\n",
]


class RandomUser(RandomControls):
    def act(self):
        if (box := QApplication.activeModalWidget()) is not None:
            self._answer(box)
        elif (menu := QApplication.activePopupWidget()) is not None:
            self._choose_from(menu)
        else:
            weights = {
                self._mouse: 34,
                self._control: 30,
                self._command: 20,
                self._key: 7,
                self._wheel: 4,
                self._cell: 4,
                self._resize: 1,
                self._figure: 2,
                self._question: 10,
                self._filter: 3,
                self._diagnose: 2,
                self._view: 8,
                self._resample: 3,
                self._coefficients: 4,
                self._predict: 2,
                self._present: 4,
                self._lesson: 8,
            }
            self.dice.choices(list(weights), list(weights.values()))[0]()
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _spot(self, canvas):
        scene = self.window.document.scene
        if canvas is self.window.canvas and len(scene.data) and self.dice.random() < 0.4:
            points, row = canvas.plot.data.points, self.dice.randrange(len(scene.data))
            if row < len(points):
                spot = self.mouse.position((points.x[row], points.y[row]))
                if 0 <= spot.x() < canvas.width() and 0 <= spot.y() < canvas.height():
                    return spot
        return QPointF(self.dice.uniform(0, canvas.width()), self.dice.uniform(0, canvas.height()))

    def _canvas(self):
        # One that was just shown has no size until the next layout, and no real mouse can be over it.
        canvases = [canvas for canvas in self.visible(LiveCanvas) if not canvas.rect().isEmpty()]
        return self.dice.choice(
            canvases + canvases.count(self.window.canvas) * [self.window.canvas] or [None]
        )

    def _mouse(self):
        if (canvas := self._canvas()) is None:
            return
        mouse, spot = ScriptedMouse(self.window, canvas), self._spot(canvas)
        button = self.dice.choices((LEFT, RIGHT, MIDDLE), (12, 6, 1))[0]
        self.log.append(f"{button} on {canvas.accessibleName()} at {spot} with {self.window.canvas.tool}")
        mouse.move(spot)
        mouse.press(spot, button)
        for _ in range(self.dice.choice((0, 0, 1, 3))):
            spot += QPointF(self.dice.gauss(0, 40), self.dice.gauss(0, 40))
            mouse.move(spot)
            if self.dice.random() < 0.04:  # a key or a shortcut, with the button still down
                self.dice.choice((self._key, self._command))()
        mouse.release()

    def _wheel(self):
        if (canvas := self._canvas()) is not None:
            self.log.append("wheel")
            ScriptedMouse(self.window, canvas).scroll(
                self._spot(canvas), self.dice.choice((-10, -1, 1, 3, 10))
            )

    def _key(self):
        if (canvas := self._canvas()) is not None:
            self.log.append(key := self.dice.choice(KEYS))
            QTest.keyClick(canvas, key)

    def _resize(self):
        self.log.append("resize")
        self.window.resize(self.dice.randint(700, 1400), self.dice.randint(450, 900))

    def _cell(self):
        table = self.window.table
        if table.isVisible() and table.columns.rowCount():
            model = table.columns
            cell = model.index(
                self.dice.randrange(model.rowCount()), self.dice.randrange(model.columnCount())
            )
            self.log.append(f"cell {cell.row()}, {cell.column()}")
            table.setCurrentIndex(cell)
            if self.dice.random() < 0.3:
                table.horizontalHeader().setSortIndicator(cell.column(), self.dice.choice(list(Qt.SortOrder)))
            elif Qt.ItemFlag.ItemIsEditable in model.flags(cell):
                model.setData(cell, self.dice.choice(TEXTS))

    def _command(self):
        actions = [
            action for action in self.window.actions() if action.isEnabled() and action.objectName() != "quit"
        ]
        # Most commands replace the work, which would otherwise never grow.
        action = self.dice.choices(actions, [4 if action.shortcuts() else 1 for action in actions])[0]
        self.log.append(action.text())
        if action.objectName() == "paste" and self.dice.random() < 0.6:
            QApplication.clipboard().setText(self.dice.choice(PASTED))
        if len(self.window.document.scene.data) < 5000 or action.objectName() not in ("paste", "duplicate"):
            action.trigger()

    def _diagnose(self):
        """Select a row beside one of the residual plots, with bands, which chance would seldom do."""
        document, dice = self.window.document, self.dice
        display = {
            "residuals_by": dice.choice(("column", "qq", "cook")),
            "confidence_band": dice.random() < 0.7,
            "prediction_band": dice.random() < 0.5,
        }
        self.log.append(f"diagnose {display}")
        if not document.in_gesture and len(document.scene.data):
            document.show("Change view", view="scores", **display)
            document.select(np.array([dice.randrange(len(document.scene.data))]))

    def _question(self):
        """The question's controls start folded, and would seldom be reached by chance."""
        section = self.dice.choice((self.window.controls.question,) * 3 + (self.window.controls.rows,))
        section.heading.setChecked(True)
        self._control(section.body)

    def _filter(self):
        """Keep the rows within a range, or those with some of a column's values."""
        self.log.append("filter")
        show_dialog(box := FilterDialog(self.window, self.window.document))
        box.column.setCurrentIndex(self.dice.randrange(box.column.count()))
        column = self.window.document.scene.data[box.column.currentData()]
        if column.labels is not None:
            box.levels.tick([self.dice.random() < 0.7 for _ in range(box.levels.count())])
        elif len(column.values):
            self.dice.choice(list(box.ends.values())).setText(column.format(self.dice.choice(column.values)))
        box.accept()

    def _coefficients(self):
        """Work the table of weights in the right panel, or the dialog that has all the statistics."""
        self.log.append("coefficients")
        if self.dice.random() < 0.5:
            self.window.exports.show_coefficients()
        self.mouse.wait_until_idle()
        within = self.dice.choice([self.window.results.coefficients, *self.visible(CoefficientsDialog)])
        for _ in range(3):
            if not self.is_interrupted and within.isVisible():
                self._control(within)

    def _predict(self):
        """Paste some of the table's own rows into Predict, or rows that have nothing to do with it."""
        self.log.append("predict")
        self.window.commands["predict"].trigger()
        for box in self.visible(PredictDialog):
            own = "".join(as_tsv(self.window.document.scene.data.columns).splitlines(keepends=True)[:20])
            QApplication.clipboard().setText(own if self.dice.random() < 0.7 else self.dice.choice(PASTED))
            box.paste()

    def _view(self):
        """Work a view's own controls, typed values included, which are few among the window's."""
        if self.dice.random() < 0.3 or (view := self.window.views.current) is None:
            self.log.append("next view")
            self.window.commands["next-view"].trigger()
        elif (boxes := self.visible(QLineEdit, view)) and self.dice.random() < 0.5:
            box, text = self.dice.choice(boxes), str(self.dice.choice(NUMBERS + TEXTS))
            if not isinstance(box.parent(), QDoubleSpinBox):
                self.log.append(f"{text} in {box.accessibleName()}")
                box.selectAll()
                box.insert(text)
                QTest.keyClick(box, Qt.Key.Key_Return)
        else:
            self._control(view)

    def _resample(self):
        """Open the Resample view and work it, since its sources and charts lie several choices deep."""
        self.log.append("resample")
        self.window.commands["view-resample"].trigger()
        for _ in range(3):
            self._control(self.window.views.current)

    def _present(self):
        """Use the presenting bar, which is seldom on show by chance, and now and then leave it."""
        if self.window.presenting is None or self.dice.random() < 0.5:
            self.log.append("F5")
            self.window.commands["present"].trigger()
        if self.window.presenting is not None:
            QApplication.processEvents()
            self._control(self.window.presenting.bar)

    def _lesson(self):
        """Answer a lesson's questions and work its column and buttons, or now and then its editor."""
        window, dice = self.window, self.dice
        if window.document.lesson is None:
            self._open_lesson()
        elif dice.random() < 0.15:
            self.log.append("editor")
            editor = window.lessons.edit()
            for _ in range(8):
                if editor.isVisible() and not self.visible(QDialog, editor) and not self.visible(QMenu):
                    editor.form.setCurrentIndex(dice.randrange(editor.form.count()))
                    self._control(editor.form)
        else:
            for _ in range(5):
                if (screen := window.lessons.screen) is None or self.is_interrupted:
                    break
                if (cards := self.visible(ExerciseCard)) and dice.random() < 0.6:
                    self._exercise(dice.choice(cards))
                else:
                    self._control(dice.choice((screen.column, screen.column, screen.footer)))
                QApplication.processEvents()

    def _open_lesson(self):
        if self.dice.random() < 0.3:
            lesson = Workspace(self.dice.choice((homework(), student_copy(homework()))))
        else:
            lesson = self.dice.choice(LESSONS).workspace()
        lesson.index = self.dice.randrange(len(lesson.pages))
        self.log.append(f"{lesson.title}, step {lesson.index + 1}")
        self.window.document.open(lesson)

    def _exercise(self, card):
        """Give an answer, or ask for a hint or the solution."""
        if isinstance(card, QuestionCard) and self.dice.random() < 0.7:
            choices = [choice.text for choice in card.question.choices]
            self.log.append(
                answer := str(self.dice.choice(choices or [card.question.value, *NUMBERS, *TEXTS]))
            )
            card.answer.setText(answer)
            button = card.button
        else:
            button = self.dice.choice((card.hint_link, card.show_me_link))
        if button.isVisible():
            self.log.append(button.text())
            button.click()

    def _figure(self):
        """The preview comes late, so it is waited for: its axes can be labelled only then."""
        self.window.exports.ask_for_figure(self.dice.choice(PLOT_VIEWS))
        for box in self.visible(FigureDialog):
            for _ in range(3):
                self._control(box.form)
                while not box.idle:
                    QTest.qWait(5)
            assert not box.preview.image.isNull()
