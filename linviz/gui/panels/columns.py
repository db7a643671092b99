"""Which columns of the table are on the plane."""

from __future__ import annotations

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QLineEdit, QPushButton

from linviz.gui.bindings import Bindings, Field
from linviz.gui.document import Document
from linviz.gui.sections import Section
from linviz.gui.widgets import MUTED, Label, with_accessible_text
from linviz.scene.formula import format_formula
from linviz.scene.question_edits import with_formula, with_outcome
from linviz.scene.scene import Scene
from linviz.wording import shorten


def _outcomes(scene: Scene) -> list[tuple[object, str]]:
    none: list[tuple[object, str]] = [(None, "(none)")] if scene.target is None else []
    return [*none, *((name, shorten(name, 40)) for name in scene.data.names)]


class ColumnsSection(Section):
    reading_options_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__("Columns", "Which columns of the table are in use.", folded=True)
        self._document = document
        bind = Bindings(self, document)
        outcome: Field = (lambda scene: scene.target), with_outcome
        self.add(bind.choice("Outcome", "The column to predict.", outcome, _outcomes), "Predict")
        tip = "The outcome, then ~, then the features with + between them."
        self._formula = with_accessible_text(QLineEdit(), "Formula", tip)
        self._formula.editingFinished.connect(self._take_formula)
        bind.follow(lambda scene: (scene.specification, scene.has_intercept), lambda _: self._show_formula())
        self.add(self._formula)

        notes = Label(tone=MUTED)
        self.add(notes)
        document.result_changed.connect(lambda: notes.set_text(" ".join(document.summary.notes)))
        document.workspace_changed.connect(lambda: notes.set_text(""))
        tip = "Read the file again with another sheet, separator, header or decimal mark."
        self._options = with_accessible_text(QPushButton("Reading options…"), "Reading options", tip)
        self._options.clicked.connect(self.reading_options_wanted)
        self.add(self._options)
        document.workspace_changed.connect(self._on_work)

    def _show_formula(self) -> None:
        scene = self._document.scene
        outcome, terms = scene.specification.outcome, scene.specification.terms
        self._formula.setText(format_formula(outcome, terms, scene.has_intercept, scene.data))

    @Slot()
    def _take_formula(self) -> None:
        if self._formula.isModified():
            self._formula.setModified(False)
            self._document.edit("Change formula", lambda scene: with_formula(scene, self._formula.text()))

    @Slot()
    def _on_work(self) -> None:
        workspace, scene = self._document.workspace, self._document.scene
        self.show_row(self._options, workspace.source is not None)
        noted = bool(scene.notes) or any(column.notes for column in scene.columns_in_use)
        wanted = len(scene.data.columns) > 3 or noted
        self.heading.setChecked("columns" in workspace.page.step.controls if workspace.is_lesson else wanted)
