"""What the model makes of a point that the user types."""

from __future__ import annotations

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QFormLayout, QWidget

from linviz.analysis.readout import readout
from linviz.gui.bindings import Bindings
from linviz.gui.document import Document
from linviz.gui.inputs import SpinBox
from linviz.gui.sections import Section
from linviz.gui.widgets import Label, with_accessible_text, without_margins
from linviz.wording import shorten

_MAX_FEATURES = 30


class ProbeSection(Section):
    moved = Signal(object)  # the typed values, one for each feature

    def __init__(self, document: Document) -> None:
        super().__init__("Try a point", "Type a point to see its score and probability.", folded=True)
        self._document = document
        self.boxes: list[SpinBox] = []
        self.answer = with_accessible_text(Label(), "Prediction", "What the model makes of the typed point.")
        fields = QWidget()
        self._fields = without_margins(QFormLayout(fields), 4)
        self.add(fields)
        self.add(self.answer)
        self._features: tuple[str, ...] = ()
        Bindings(self, document).follow(lambda scene: scene.features, self._ask_for)
        document.result_changed.connect(self._show)
        self.heading.toggled.connect(self._show)

    def _ask_for(self, features: tuple[str, ...]) -> None:
        if features == self._features:
            return
        for box in self.boxes:
            self._fields.removeRow(box)
        self._features, self.boxes = features, []
        for name in features if len(features) <= _MAX_FEATURES else ():
            box = with_accessible_text(SpinBox(step=1.0, digits=12), name, f"The typed point's {name}.")
            box.valueChanged.connect(self._typed)
            self._fields.addRow(Label(shorten(name), wrap=False), box)
            self.boxes.append(box)

    @Slot()
    def _typed(self) -> None:
        self._show()
        self.moved.emit([box.value() for box in self.boxes])

    @Slot()
    def _show(self) -> None:
        result = self._document.current_result
        if self.heading.isChecked() and result is not None:
            answer = readout(result, [box.value() for box in self.boxes]) or "There is no line yet."
            self.answer.setText(answer if self.boxes else f"This takes up to {_MAX_FEATURES} features.")
