"""The fit as a program, to read, copy or save."""

from __future__ import annotations

import itertools
import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from linviz.analysis.programs import LANGUAGES, program
from linviz.analysis.result import Result
from linviz.data.errors import DataError
from linviz.gui.background import attempt, run_in_background
from linviz.gui.dialogs.paths import ask_to_write
from linviz.gui.inputs import ComboBox
from linviz.gui.widgets import MUTED, Label, ems, with_accessible_text
from linviz.scene.atomic import atomic_write_text


def save_program(result: Result, language: str, path: Path) -> None:
    """Write the fit as a program in another language.

    A large table goes beside the program, under a name that no other file has.
    """
    names = (path.with_name(f"{path.stem}-data{f'-{n}' if n > 1 else ''}.csv") for n in itertools.count(1))
    beside = next(name for name in names if not os.path.lexists(name))
    code = program(result, language, beside.name)
    if code.table is not None:
        with atomic_write_text(beside) as stream:
            code.table(stream)
    with atomic_write_text(path) as stream:
        stream.write(code.text)


class ProgramDialog(QDialog):
    """A dialog that shows the fit as a program in a chosen language, to copy or to save."""

    def __init__(self, parent: QWidget, result: Result, inputs: Sequence[Path]) -> None:
        super().__init__(parent)
        self.setWindowTitle("The fit as a program")
        self.resize(ems(62), ems(46))
        self._result, self._inputs = result, inputs
        self.language = ComboBox((key, language.title) for key, language in LANGUAGES.items())
        with_accessible_text(
            self.language, "Language", "The language and library that the program is written for."
        )
        self.text = with_accessible_text(
            QPlainTextEdit(readOnly=True), "Program", "It fits the same points and draws the plot."
        )
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.note = Label(tone=MUTED)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self._copy = buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self._save = buttons.addButton("Save…", QDialogButtonBox.ButtonRole.ActionRole)
        layout = QVBoxLayout(self)
        for widget in (self.language, self.text, self.note, buttons):
            layout.addWidget(widget)
        buttons.rejected.connect(self.reject)
        self._copy.clicked.connect(lambda: QApplication.clipboard().setText(self.text.toPlainText()))
        self._save.clicked.connect(self._ask_to_save)
        self.language.currentIndexChanged.connect(self._show)
        self._show()

    @Slot()
    def _show(self) -> None:
        text, note, whole = "", "", False
        try:
            language = self.language.currentData()
            code = run_in_background(
                self, "Writing…", lambda _: program(self._result, language, "data.csv"), False
            )
            text, whole = code.text, code.table is None
            note = "" if whole else "The table is large, so Save puts it in a file beside the program."
        except DataError as error:
            note = str(error)
        self.text.setPlainText(text)
        self.note.set_text(note)
        self._copy.setEnabled(whole)
        self._save.setEnabled(bool(text))

    @Slot()
    def _ask_to_save(self) -> None:
        key = self.language.currentData()

        def save(path: Path) -> None:
            title = f"Writing {path.name}…"
            attempt(self, title, lambda _: save_program(self._result, key, path), cancellable=False)

        kinds = {LANGUAGES[key].suffix: LANGUAGES[key].title}
        ask_to_write(self, "Save the program", "linviz_fit", kinds, save, self._inputs)
