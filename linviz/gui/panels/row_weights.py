"""The control that picks the kind of row weight and its column."""

from __future__ import annotations

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QVBoxLayout, QWidget

from linviz.gui.bindings import Bindings
from linviz.gui.document import Document
from linviz.gui.inputs import ComboBox
from linviz.gui.widgets import with_accessible_text, without_margins
from linviz.scene.question_edits import with_row_weights
from linviz.scene.row_weights import KINDS
from linviz.scene.scene import Scene
from linviz.scene.specification import RowWeights
from linviz.wording import shorten


class RowWeightsControl(QWidget):
    """A kind takes effect once its column is picked. Until then the rows count alike."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        kinds = ComboBox([(None, "None"), *((name, kind.label) for name, kind in KINDS.items())])
        tip = " ".join(f"{kind.label}: {kind.help}" for kind in KINDS.values())
        self.kind = with_accessible_text(kinds, "Row weights", tip)
        self.column = with_accessible_text(ComboBox(), "Column of row weights", "The column that holds them.")
        layout = without_margins(QVBoxLayout(self), 3)
        layout.addWidget(self.kind)
        layout.addWidget(self.column)
        self.kind.currentIndexChanged.connect(self._on_kind)
        self.column.currentIndexChanged.connect(self._on_column)
        Bindings(self, document).follow(_question, lambda _: self._show_scene())

    def _show_scene(self) -> None:
        weights = self._document.scene.specification.row_weights
        self._show(weights and weights.kind, weights and weights.column)

    def _show(self, kind: object, column: object) -> None:
        items = [(name, shorten(name, 40)) for name in _candidates(self._document.scene)]
        self.kind.set_value(kind)
        self.column.set_items(items if column else [(None, "Pick a column"), *items], column)
        self.column.setVisible(kind is not None)

    def _put(self, weights: RowWeights | None) -> None:
        self._document.edit("Change row weights", lambda scene: with_row_weights(scene, weights))

    @Slot()
    def _on_kind(self) -> None:
        kind = self.kind.currentData()
        self._put(None)
        if self._document.scene.specification.row_weights is None:
            self._show(kind, None)

    @Slot()
    def _on_column(self) -> None:
        kind, column = self.kind.currentData(), self.column.currentData()
        if kind is not None and column is not None:
            self._put(RowWeights(kind, column))
            if self._document.scene.specification.row_weights is None:  # refused: let another be picked
                self._show(kind, None)


def _question(scene: Scene) -> object:
    """Return what decides the candidates, without looking at each column in every frame of a drag."""
    return scene.specification, scene.class_column, scene.data.names


def _candidates(scene: Scene) -> list[str]:
    weights = scene.specification.row_weights
    return [
        column.name
        for column in scene.data.columns
        if (column.labels is None and column.name != scene.target)
        or (weights and column.name == weights.column)
    ]
