"""Adding features, many at once, and interactions between them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Slot
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from linviz.analysis.feature_map import variable_name
from linviz.data.association import association, sample_rows
from linviz.data.identifiers import is_row_counter
from linviz.gui.column_list import NAME, ColumnList, PictureDelegate, describe_kind
from linviz.gui.dialogs.edit import CheckList, EditDialog, TickOnClick
from linviz.gui.document import Document
from linviz.gui.widgets import MUTED, Label, ems
from linviz.scene.question_edits import with_features, with_terms
from linviz.scene.scene import Scene
from linviz.scene.specification import MAX_LEVELS
from linviz.wording import plural, quoted

_STRENGTH_TIP = (
    "How strongly each column goes with the outcome on its own, from 0 to 1: the size of the correlation, "
    "the correlation ratio or Cramér's V, less what chance would give."
)


class _StrengthBars(PictureDelegate):
    def __init__(self, strengths: dict[str, float]) -> None:
        super().__init__()
        self._strengths = strengths

    def bars(self, name: str, area: QRectF) -> Iterator[QRectF]:
        length = (area.width() - ems(3)) * self._strengths[name]
        yield QRectF(area.left() + ems(3), area.center().y() - 3, length, 6)


def strengths(scene: Scene) -> dict[str, float]:
    """Return the association with the outcome of each column not yet in the model, strongest first."""
    outcome, taken = scene.specification.outcome, set(scene.specification.model_columns)
    names = [name for name in scene.data.names if name not in taken]
    if outcome is None:
        return dict.fromkeys(names, 0.0)
    sample = sample_rows(scene.data, np.arange(len(scene.data))[scene.partition.training_index])
    target = sample[outcome.column]
    if target.labels is None:
        target = replace(target, values=outcome.apply(target.values))
    columns = (sample[name].as_numbers() if sample[name].is_numeric else sample[name] for name in names)
    found = {column.name: association(column, target) for column in columns}
    return dict(sorted(found.items(), key=lambda pair: -pair[1]))


class FeaturesDialog(EditDialog):
    """Ticked columns are added. With none ticked, Enter adds the one under the cursor."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Add features", "Add")
        scene = document.scene
        found = strengths(scene)
        self.columns = ColumnList(("Column", "Kind", "Strength"), _STRENGTH_TIP, _StrengthBars(found))
        for name, strength in found.items():
            column = scene.data[name]
            item = self.columns.add_column(
                name, "row number" if is_row_counter(column) else describe_kind(column)
            )
            item.setText(2, f"{strength:.2f}")
            item.setCheckState(0, Qt.CheckState.Unchecked)
            item.setDisabled(_has_too_many_levels(scene, name) or item.text(1) == "empty")
        target = "the outcome" if scene.target is None else quoted(scene.target)
        hint = Label(f"Strength: how well a column alone goes with {target}, from 0 to 1.", MUTED)
        hint.setToolTip(_STRENGTH_TIP)
        self.add(self.columns.search, self.columns, hint)
        self.buttons.addButton("Tick all shown", QDialogButtonBox.ButtonRole.ResetRole).clicked.connect(
            self._tick_all
        )
        if matches := self.columns.matches():
            self.columns.setCurrentItem(matches[0])
        TickOnClick(self.columns)
        self.columns.itemChanged.connect(self._count)
        self.columns.search.textChanged.connect(self._count)
        self.columns.search.setFocus()
        self._count()

    def _ticked(self) -> list[str]:
        items = self.columns.items()
        ticked = {item.data(0, NAME) for item in items if item.checkState(0) == Qt.CheckState.Checked}
        return [name for name in self.document.scene.data.names if name in ticked]

    @Slot()
    def _tick_all(self) -> None:
        with QSignalBlocker(self.columns):
            for item in self.columns.matches():
                item.setCheckState(0, Qt.CheckState.Checked)
        self._count()

    @Slot()
    def _count(self) -> None:
        count = len(self._ticked())
        self.ok.setText(plural(count, "Add {count} feature", "Add {count} features") if count else "Add")
        self.ok.setEnabled(bool(count or self.columns.matches()))

    def edited(self, scene: Scene) -> Scene:
        current = self.columns.currentItem()
        under_cursor = [current.data(0, NAME)] if current in self.columns.matches() else []
        return with_features(scene, self._ticked() or under_cursor)


def _has_too_many_levels(scene: Scene, name: str) -> bool:
    column = scene.data[name]
    unfiltered = scene.specification.where is None  # a filter may leave few enough
    return unfiltered and not column.is_numeric and int(np.count_nonzero(column.counts)) > MAX_LEVELS


class InteractionDialog(EditDialog):
    """The product of the ticked features becomes a term."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Add an interaction", "Add")
        self._variables = variables = document.scene.specification.variables
        names = [variable_name(variable) for variable in variables]
        tip = "Tick two or more. Their product lets the effect of one depend on the others."
        self.factors = CheckList("Features to multiply", tip, names, [len(names) == 2] * len(names))
        self.add(Label(tip), self.factors)
        self.factors.setFocus()
        self.factors.itemChanged.connect(self._count)
        self._count()

    @Slot()
    def _count(self) -> None:
        self.ok.setEnabled(len(self.factors.ticked()) >= 2)

    def edited(self, scene: Scene) -> Scene:
        product = tuple(self._variables[place] for place in self.factors.ticked())
        return with_terms(scene, [*scene.specification.terms, product])
