"""Working any control, menu or dialog at random, whatever it is for."""

import random

from PySide6.QtCore import QPoint, Qt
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

from linviz.gui.checking.scripted_mouse import LEFT, ScriptedMouse
from linviz.gui.column_list import ColumnList
from linviz.gui.dialogs.edit import CheckList
from linviz.gui.expression_edit import WrappingLineEdit
from linviz.gui.lessons.editor.fields import TickList
from linviz.gui.text_grid import TextGrid
from linviz.scene.tokenizer import written_name

KEYS = [
    getattr(Qt.Key, f"Key_{name}") for name in ("1", "2", "3", "Left", "Up", "Return", "Space", "N", "Escape")
]
NUMBERS = [0, 1, 2, 3, 5, 10, 0.5, 0.01, -1, 100, 1e-9, 1e9, -1e9]
TEXTS = ["", " ", "x", "1", "A", "$a$", "<b>", "_x", "=1+1", 'it\'s "x"', "a" * 200, "1e9", "-3,5", "{0}%s"]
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


class RandomControls:
    def __init__(self, window, folder, seed):
        self.window, self.folder, self.mouse = window, folder, ScriptedMouse(window)
        self.dice = random.Random(seed)
        self.log = []

    def visible(self, kind, within=None):
        return [w for w in (within or self.window).findChildren(kind) if w.isVisible() and w.isEnabled()]

    @property
    def is_interrupted(self):
        return bool(QApplication.activeModalWidget() or QApplication.activePopupWidget())

    def _control(self, within=None):
        kinds = (QComboBox, QDoubleSpinBox, QSlider, QAbstractButton, QTabBar, QLineEdit)
        kinds += (QPlainTextEdit, TickList, ColumnList, CheckList, TextGrid)
        controls = [
            w for w in self.visible(QWidget, within) if isinstance(w, kinds) and w.parent() is not None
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

    def _choose_from(self, menu):
        if boxes := self.visible(QCheckBox, menu):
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

    def leave(self):
        for kind in (QMenu, QDialog):
            for widget in self.visible(kind):
                widget.close()
