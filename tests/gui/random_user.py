"""A seeded user who tries every tool, control, menu and dialog in any order."""

import random
import re

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QColorDialog,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from linviz.analysis.result import Pipeline
from linviz.data.writing import as_tsv
from linviz.gui.canvas.live_canvas import LiveCanvas
from linviz.gui.checking.scripted_mouse import LEFT, MIDDLE, RIGHT, ScriptedMouse
from linviz.gui.column_list import ColumnList
from linviz.gui.dialogs.coefficients import CoefficientsDialog
from linviz.gui.dialogs.edit import CheckList
from linviz.gui.dialogs.figure import FigureDialog
from linviz.gui.dialogs.filter import FilterDialog
from linviz.gui.dialogs.messages import show_dialog
from linviz.gui.dialogs.predict import PredictDialog
from linviz.gui.expression_edit import WrappingLineEdit
from linviz.gui.lessons.cards import ExerciseCard
from linviz.gui.lessons.editor import LessonEditor
from linviz.gui.lessons.editor.fields import TickList
from linviz.gui.lessons.question_card import QuestionCard
from linviz.gui.text_grid import TextGrid
from linviz.scene.display import PLOT_VIEWS
from linviz.scene.homework import student_copy
from linviz.scene.lessons import LESSONS
from linviz.scene.tokenizer import written_name
from linviz.scene.workspace import Workspace
from tests.gui.looking import pixels, words
from tests.homework import homework
from tests.scenes import contents

KEYS = [
    getattr(Qt.Key, f"Key_{name}") for name in ("1", "2", "3", "Left", "Up", "Return", "Space", "N", "Escape")
]
NUMBERS = [0, 1, 2, 3, 5, 10, 0.5, 0.01, -1, 100, 1e-9, 1e9, -1e9]
TEXTS = ["", " ", "x", "1", "A", "$a$", "<b>", "_x", "=1+1", 'it\'s "x"', "a" * 200, "1e9", "-3,5", "{0}%s"]
PASTED = [
    "X = [1,2;3,4;5,7;8,1];",
    "g = [1,2,1,2];",
    "t,y,k\n1700000000,1e-9,a\n1700000060,3e-9,b\n1700000120,,a\n1700000180,2e-9,b\n",
    "a\tb\tc\td\n1\t1\t1\tx\n1\t2\t4\ty\n1\t3\t9\tz\n1\t4\t7\tx\n",
    "only words here",
    "2\t3\tA\n4\t\tC\n5\t5\t\n",
]
FORMULAS = [
    *("{a} ~ {b}", "{a} ~ .", "{a} ~ {b}:{c}", "{a} ~ {b} * C({c})", "log({a}) ~ sqrt({b}) - 1"),
    *("{a} ~ I({b}^2) + I({c}^2)", "{a} ~ I(1/{b}) + {c}", "{a} ~ {b} +", "~", "{a} ~ exp({b})"),
]
FILTERS = [
    "",
    "{a} > 3",
    "{a} <= 6 and {b} != 1",
    "not {a} in (1, 2) or {b} < 0",
    '{a} == "A"',
    "{a} >",
    "{a} > 1e9",
]
# Larger values are valid, but would have the user wait for minutes.
MOST = {"Width": 12, "Height": 12, "Epochs": 200, "Points": 3000, "Points slider": 60}
MOST_RESAMPLES = 40


class RandomUser:
    def __init__(self, window, folder, seed):
        self.window, self.folder, self.mouse = window, folder, ScriptedMouse(window)
        self.dice = random.Random(seed)
        self.log = []
        self._starts = {}

    def act(self):
        self._note_start()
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

    def _note_start(self):
        history = self.window.document.workspace.page.history
        self._starts = {history: self._starts.get(history)}
        if history.undo_text is None:
            self._starts[history] = contents(history.scene)

    def _visible(self, kind, within=None):
        return [w for w in (within or self.window).findChildren(kind) if w.isVisible() and w.isEnabled()]

    @property
    def _is_interrupted(self):
        return bool(QApplication.activeModalWidget() or QApplication.activePopupWidget())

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
        canvases = self._visible(LiveCanvas)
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

    def _choose_from(self, menu):
        if boxes := self._visible(QCheckBox, menu):
            self.log.append((box := self.dice.choice(boxes)).text())
            box.click()
        actions = [action for action in menu.actions() if action.isEnabled() and action.text()]
        actions += [
            inner
            for action in actions
            if action.menu()
            for inner in action.menu().actions()
            if inner.isEnabled()
        ]
        menu.close()
        if (
            isinstance(menu, QMenu)
            and actions
            and (action := self.dice.choice(actions)).objectName() != "quit"
        ):
            self.log.append(action.text())
            action.trigger()

    def _control(self, within=None):
        kinds = (QComboBox, QDoubleSpinBox, QSlider, QAbstractButton, QTabBar, QLineEdit)
        kinds += (QPlainTextEdit, TickList, ColumnList, CheckList, TextGrid)
        controls = [
            w for w in self._visible(QWidget, within) if isinstance(w, kinds) and w.parent() is not None
        ]
        controls = [w for w in controls if not isinstance(w.parent(), QDoubleSpinBox)]
        if not controls:
            return
        widget, dice = self.dice.choice(controls), self.dice
        most = MOST.get(widget.accessibleName(), 1e9)
        self.log.append(f"{type(widget).__name__} {widget.accessibleName()}")
        if isinstance(widget, QComboBox | QTabBar):
            widget.setCurrentIndex(dice.randrange(widget.count() or 1))
        elif isinstance(widget, QDoubleSpinBox):
            widget.setValue(min(most, dice.choice(NUMBERS)))
        elif isinstance(widget, QSlider):
            widget.setSliderDown(dice.random() < 0.5)
            for _ in range(2):
                widget.setValue(dice.randint(widget.minimum(), min(most, widget.maximum())))
            widget.setSliderDown(False)
        elif isinstance(widget, QLineEdit):
            widget.clear()
            widget.insert(dice.choice(TEXTS))  # as typing does, this obeys a validator
        elif isinstance(widget, WrappingLineEdit):
            self._type_expression(widget)
        elif isinstance(widget, QPlainTextEdit):
            widget.setPlainText(dice.choice(TEXTS))
        elif isinstance(widget, QAbstractItemView):
            row = widget.model().index(dice.randrange(widget.model().rowCount() or 1), 0)
            QTest.mouseClick(
                widget.viewport(), Qt.MouseButton.LeftButton, pos=widget.visualRect(row).center()
            )
        elif isinstance(widget, TextGrid):
            spot = QPoint(widget.width() // 2, dice.randint(0, widget.height()))
            QTest.mouseClick(widget, LEFT, pos=spot)
            QTest.keyClick(widget, dice.choice(KEYS))
        elif hasattr(widget, "menu") and (menu := widget.menu()) is not None:
            menu.popup(widget.mapToGlobal(widget.rect().center()))  # a click would wait for the menu to close
        else:
            widget.click()

    def _type_expression(self, box):
        names = [written_name(name) for name in self.window.document.scene.data.names]
        a, b, c = (self.dice.sample(names, len(names)) * 3)[:3]
        pattern = self.dice.choice(FORMULAS if box.accessibleName() == "Formula" else FILTERS)
        self.log.append(text := pattern.format(a=a, b=b, c=c))
        box.selectAll()
        box.insertPlainText(text)
        QTest.keyClick(box, Qt.Key.Key_Return)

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
        within = self.dice.choice([self.window.results.coefficients, *self._visible(CoefficientsDialog)])
        for _ in range(3):
            if not self._is_interrupted and within.isVisible():
                self._control(within)

    def _predict(self):
        """Paste some of the table's own rows into Predict, or rows that have nothing to do with it."""
        self.log.append("predict")
        self.window.commands["predict"].trigger()
        for box in self._visible(PredictDialog):
            own = "".join(as_tsv(self.window.document.scene.data.columns).splitlines(keepends=True)[:20])
            QApplication.clipboard().setText(own if self.dice.random() < 0.7 else self.dice.choice(PASTED))
            box.paste()

    def _view(self):
        """Work a view's own controls, typed values included, which are few among the window's."""
        if self.dice.random() < 0.3 or (view := self.window.views.current) is None:
            self.log.append("next view")
            self.window.commands["next-view"].trigger()
        elif (boxes := self._visible(QLineEdit, view)) and self.dice.random() < 0.5:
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
                if editor.isVisible() and not self._visible(QDialog, editor) and not self._visible(QMenu):
                    editor.form.setCurrentIndex(dice.randrange(editor.form.count()))
                    self._control(editor.form)
        else:
            for _ in range(5):
                if (screen := window.lessons.screen) is None or self._is_interrupted:
                    break
                if (cards := self._visible(ExerciseCard)) and dice.random() < 0.6:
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
        for box in self._visible(FigureDialog):
            for _ in range(3):
                self._control(box.form)
                while not box.idle:
                    QTest.qWait(5)
            assert not box.preview.image.isNull()

    def _answer(self, box):
        self.log.append(f"in {type(box).__name__}")
        if isinstance(box, QFileDialog):
            self._choose_file(box)
        elif isinstance(box, QMessageBox):
            self.dice.choice(box.buttons()).click()
        elif isinstance(box, QColorDialog) or self.dice.random() < 0.3:
            self.dice.choice((box.accept, box.reject))()
        else:
            self._control(box)

    def _choose_file(self, box):
        opening = box.acceptMode() is QFileDialog.AcceptMode.AcceptOpen
        names = sorted(path.name for path in self.folder.iterdir()) if opening else [f"file{len(self.log)}"]
        if not names or self.dice.random() < 0.5:
            box.reject()
            return
        box.setDirectory(str(self.folder))
        box.findChild(QLineEdit, "fileNameEdit").setText(self.dice.choice(names))
        box.accept()

    def check(self):
        """At rest, the window shows what a fresh fit and a fresh draw of its scene would."""
        window, document = self.window, self.window.document
        if (
            document.scene.display.view == "resample"
            and document.scene.display.resample_count > MOST_RESAMPLES
        ):
            document.show("Draw fewer", resample_count=MOST_RESAMPLES)
        self.mouse.wait_until_idle()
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

    def check_undo(self):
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

    def check_reopening(self):
        """What is saved and opened again is the same work, with the same fit. The user goes on with it."""
        if self._is_interrupted or self._visible(LessonEditor):
            return
        window, document, path = (
            self.window,
            self.window.document,
            self.folder / f"kept{len(self.log)}.linviz",
        )
        self.log.append("save and reopen")
        document.cancel_gesture()
        saved = document.workspace
        window.files.saving.save_to(path, saved)
        assert not saved.modified
        fit = Pipeline().run(document.scene)
        assert window.open(path)
        assert document.workspace is not saved
        assert not document.workspace.modified
        assert contents(document.workspace.project()) == contents(saved.project())
        document.go_to_step(saved.index)
        self.check()
        assert document.finished_result.status == fit.status

    def leave(self):
        for kind in (QMenu, QDialog):
            for widget in self._visible(kind):
                widget.close()
        QApplication.clipboard().clear()
