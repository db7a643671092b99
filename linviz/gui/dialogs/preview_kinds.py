"""The import preview's control that overrules a column's kind."""

from __future__ import annotations

from collections.abc import Sequence
from typing import get_args

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QWidget

from linviz.data.dataset import Column
from linviz.data.kinds import Kind
from linviz.gui.inputs import ComboBox
from linviz.gui.widgets import Label, with_accessible_text, without_margins
from linviz.wording import shorten


class KindPicker(QWidget):
    """One box picks a column, and another its kind."""

    changed = Signal()

    def __init__(self, types: Sequence[tuple[str, Kind]]) -> None:
        super().__init__()
        self.types = dict(types)  # for `ReadOptions.types`
        self.column = with_accessible_text(ComboBox(), "Column", "The column whose kind you choose.")
        self.kind = with_accessible_text(
            ComboBox([(None, "Automatic"), *((kind, kind.capitalize()) for kind in get_args(Kind))]),
            "Kind",
            "Read the column as numbers, a category, dates or durations.",
        )
        self.column.currentIndexChanged.connect(self._show_kind)
        self.kind.currentIndexChanged.connect(self._choose_kind)
        layout = without_margins(QHBoxLayout(self), 6)
        for box in (self.column, self.kind):
            layout.addWidget(Label(box.accessibleName(), wrap=False))
            layout.addWidget(box, 1)
        self._offer(list(self.types))

    def reset(self) -> None:
        """Leave every kind to the reader again."""
        self.types = {}
        self._show_kind()

    def show_columns(self, columns: Sequence[Column]) -> None:
        """Offer these columns, and stay with the one that is picked."""
        self._offer([column.name for column in columns])

    def _offer(self, names: list[str]) -> None:
        self.column.set_items([(name, shorten(name, 40)) for name in names], self.column.currentData())
        self.setEnabled(bool(names))
        self._show_kind()

    @Slot()
    def _show_kind(self) -> None:
        self.kind.set_value(self.types.get(self.column.currentData()))

    @Slot()
    def _choose_kind(self) -> None:
        name, kind = self.column.currentData(), self.kind.currentData()
        self.types.pop(name, None)
        if kind is not None:
            self.types[name] = kind
        self.changed.emit()
