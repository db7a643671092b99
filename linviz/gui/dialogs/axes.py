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
from linviz.plots.plot import AxesSpec
from linviz.scene.display import MAX_AXIS_LABEL, Limits
from linviz.scene.edits import rename_column
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable

_AXES = ("Horizontal", "Vertical")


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
    """A dialog for the labels, the columns' names and the limits of the plane's axes."""

    def __init__(self, parent: QWidget, document: Document, frame: AxesSpec) -> None:
        super().__init__(parent)
        self.setWindowTitle("Axes")
        limits = frame.limits
        self._document, self._limits = document, limits
        self.labels: dict[str, QLineEdit] = {}  # by the name that each axis has without one
        self.names: list[QLineEdit] = []
        self.ends: list[tuple[SpinBox, SpinBox]] = []
        grid, scene = QGridLayout(self), document.scene
        for column, heading in enumerate(("Label", "Column", "From", "To"), start=1):
            grid.addWidget(Label(heading), 0, column)
        for line, (axis, name) in enumerate(zip(_AXES, (frame.x_name, frame.y_name), strict=True), start=1):
            edit = QLineEdit(dict(scene.display.axis_labels).get(name, ""), placeholderText=name)
            edit.setMaxLength(MAX_AXIS_LABEL)
            edit.setMinimumWidth(ems(14))
            self.labels[name] = with_accessible_text(edit, f"{axis} axis label", "The column keeps its name.")
            grid.addWidget(Label(axis, wrap=False), line, 0)
            grid.addWidget(edit, line, 1)
        axes = zip(
            _AXES,
            filter(None, (scene.axes.x, scene.axes.y)),
            (limits.x, limits.y),
            strict=False,
        )
        for line, (axis, variable, span) in enumerate(axes, start=1):
            edit = with_accessible_text(
                QLineEdit(variable.column),
                f"{axis} axis column",
                "Renames the column, in the table and the equation too.",
            )
            edit.setMinimumWidth(ems(9))
            low, high = (
                with_accessible_text(
                    _limit_box(scene, variable), f"{axis} axis {end}", f"The {end} value in view."
                )
                for end in ("lowest", "highest")
            )
            for box, value in zip((low, high), span, strict=True):
                box.setMinimumWidth(ems(9))
                box.set_value(value)
            for column, widget in enumerate((edit, low, high), start=2):
                grid.addWidget(widget, line, column)
            self.names.append(edit)
            self.ends.append((low, high))
        self.problem = Label(tone=WARNING)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        grid.addWidget(self.problem, 3, 0, 1, 5)
        grid.addWidget(buttons, 4, 0, 1, 5)

    def accept(self) -> None:
        for box in self.findChildren(SpinBox):
            box.interpretText()
        spans = [(low.value(), high.value()) for low, high in self.ends]
        limits = Limits(*[*spans, self._limits.y][:2])
        scene = self._document.scene
        labels = {name: edit.text() for name, edit in self.labels.items()}
        try:
            if not limits.drawable:
                raise DataError("Each axis must run from a smaller number to a clearly larger one.")
            for old, edit, axis in zip(scene.axes.columns, self.names, self.labels, strict=False):
                scene = rename_column(scene, old, edit.text())
                label, labels[axis] = labels[axis], ""  # a label is kept under the axis's name
                labels[axis.replace(old, edit.text().strip(), 1)] = label
        except DataError as error:
            self.problem.setText(str(error))
            return
        scene = scene.with_display(limits=limits, axis_labels=scene.display.relabelled(labels))
        self._document.commit(scene, "Change axes")
        super().accept()
