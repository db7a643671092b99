"""Typing the names and limits of the axes."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLineEdit, QWidget

from linviz.analysis.readout import format_rounded
from linviz.data.dataset import Column
from linviz.data.errors import DataError
from linviz.gui.document import Document
from linviz.gui.inputs import SpinBox
from linviz.gui.widgets import WARNING, Label, ems, with_accessible_text
from linviz.scene.display import Limits
from linviz.scene.edits import rename_column
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable


class _LimitBox(SpinBox):
    """Holds a coordinate, and shows and takes it in the original units of a transformed or dated column."""

    def __init__(self, column: Column, axis: Variable) -> None:
        self._column, self._axis = column, axis
        super().__init__(step=1.0, digits=11)

    def textFromValue(self, value: float) -> str:
        original = float(self._axis.invert(np.array(value)))
        if self._column.kind == "number" or not np.isfinite(original):
            return super().textFromValue(float(f"{original:.6g}"))
        return format_rounded(self._column, original)

    def _parsed(self, text: str) -> float | None:
        if text == self.textFromValue(self.value()):
            return self.value()
        try:
            coordinate = float(self._axis.apply(np.array(self._column.parse(text))))
        except DataError:
            return None
        return coordinate if self.minimum() <= coordinate <= self.maximum() else None


def _limit_box(scene: Scene, axis: Variable) -> SpinBox:
    column = scene.data[axis.column]
    if axis.categorical or axis.power > 1 or (axis.is_plain and column.kind == "number"):
        return SpinBox(step=1.0, digits=11)
    return _LimitBox(column, axis)


class AxesDialog(QDialog):
    """A dialog for the names and the limits of the plane's axes."""

    def __init__(self, parent: QWidget, document: Document, limits: Limits) -> None:
        super().__init__(parent)
        self.setWindowTitle("Axes")
        self._document, self._limits = document, limits
        self.names: list[QLineEdit] = []
        self.ends: list[tuple[SpinBox, SpinBox]] = []
        grid, scene = QGridLayout(self), document.scene
        for column, heading in enumerate(("Name", "From", "To"), start=1):
            grid.addWidget(Label(heading), 0, column)
        axes = zip(
            ("Horizontal", "Vertical"),
            filter(None, (scene.axes.x, scene.axes.y)),
            (limits.x, limits.y),
            strict=False,
        )
        for line, (axis, variable, span) in enumerate(axes, start=1):
            edit = with_accessible_text(
                QLineEdit(variable.column), f"{axis} axis name", "It is also the name of the column."
            )
            edit.setMinimumWidth(ems(13))
            low, high = (
                with_accessible_text(
                    _limit_box(scene, variable), f"{axis} axis {end}", f"The {end} value in view."
                )
                for end in ("lowest", "highest")
            )
            for box, value in zip((low, high), span, strict=True):
                box.setMinimumWidth(ems(9))
                box.set_value(value)
            for column, widget in enumerate((Label(axis, wrap=False), edit, low, high)):
                grid.addWidget(widget, line, column)
            self.names.append(edit)
            self.ends.append((low, high))
        self.problem = Label(tone=WARNING)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        grid.addWidget(self.problem, 3, 0, 1, 4)
        grid.addWidget(buttons, 4, 0, 1, 4)

    def accept(self) -> None:
        for box in self.findChildren(SpinBox):
            box.interpretText()
        spans = [(low.value(), high.value()) for low, high in self.ends]
        limits = Limits(*[*spans, self._limits.y][:2])
        scene = self._document.scene
        try:
            if not limits.drawable:
                raise DataError("Each axis must run from a smaller number to a clearly larger one.")
            for old, edit in zip(scene.axes.columns, self.names, strict=False):
                scene = rename_column(scene, old, edit.text())
        except DataError as error:
            self.problem.setText(str(error))
            return
        self._document.commit(scene.with_display(limits=limits), "Change axes")
        super().accept()
