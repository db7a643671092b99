"""Filtering rows by one column's values or range, with nothing to spell."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from linviz.data.dataset import Column
from linviz.data.errors import DataError
from linviz.gui.dialogs.edit import CheckList, EditDialog
from linviz.gui.document import Document
from linviz.gui.inputs import ComboBox
from linviz.gui.widgets import MUTED, Label, ems, row, with_accessible_text, without_margins
from linviz.scene.filters import Combination, Filter, Operator, Predicate
from linviz.scene.question_edits import conditions_on, with_conditions
from linviz.scene.scene import Scene
from linviz.wording import quoted, shorten

_MOST_LISTED = 5_000  # levels


def _sets_an_end(condition: Filter) -> bool:
    return isinstance(condition, Predicate) and condition.operator in ("==", "<", "<=", ">", ">=")


class FilterDialog(EditDialog):
    """A dialog that shows the filter's conditions on one column, and replaces only those that it shows."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Filter rows", "Filter")
        scene = document.scene
        self.column = with_accessible_text(
            ComboBox(), "Filter by", "The column that decides which rows stay."
        )
        where = scene.specification.where
        first = scene.axes.x.column if where is None else where.columns[-1]
        self.column.set_items(((name, shorten(name, 40)) for name in scene.data.names), first)
        self._pages = self._range_page(), self._levels_page()
        self.add(Label("Keep rows by"), self.column, *self._pages)
        self.setMinimumWidth(ems(25))
        self.column.currentIndexChanged.connect(self._show_column)
        self._show_column()

    def _range_page(self) -> QWidget:
        page, tip = QWidget(), "Rows with this very value stay too. Leave it empty for no limit."
        self.ends: dict[Operator, QLineEdit] = {
            ">=": with_accessible_text(QLineEdit(), "From", tip),
            "<=": with_accessible_text(QLineEdit(), "To", tip),
        }
        form = without_margins(QFormLayout(page), 6)
        for box in self.ends.values():
            form.addRow(box.accessibleName(), box)
        form.addRow(Label("Both ends are included.", MUTED, wrap=False))
        return page

    def _levels_page(self) -> QWidget:
        page = QWidget()
        self.levels = CheckList("Values to keep", "Rows with a ticked value stay.")
        every, none = QPushButton("All", autoDefault=False), QPushButton("None", autoDefault=False)
        every.clicked.connect(lambda: self.levels.tick([True] * self.levels.count()))
        none.clicked.connect(lambda: self.levels.tick([False] * self.levels.count()))
        layout = without_margins(QVBoxLayout(page), 6)
        layout.addWidget(self.levels)
        layout.addWidget(row(QWidget(), every, none))
        return page

    @property
    def _column(self) -> Column:
        return self.document.scene.data[self.column.currentData()]

    @Slot()
    def _show_column(self) -> None:
        column, scene = self._column, self.document.scene
        conditions = conditions_on(scene, column.name)
        if column.labels is None:
            conditions = tuple(filter(_sets_an_end, conditions))
        passes = np.ones(len(scene.data), dtype=bool)
        if conditions:
            passes = Combination("and", conditions).evaluate(scene.data).passes
        for page, for_labels in zip(self._pages, (False, True), strict=True):
            page.setVisible(for_labels == (column.labels is not None))
        QTimer.singleShot(0, self, self.adjustSize)
        if column.labels is not None:
            passing = np.bincount(column.values[passes] + 1, minlength=len(column.labels) + 1)[1:]
            listed = column.labels[:_MOST_LISTED]
            texts = (
                f"{shorten(label, 44)}  ({n:,})" for label, n in zip(listed, column.counts, strict=False)
            )
            self.levels.set_items(texts, ((passing > 0) | (column.counts == 0))[: len(listed)].tolist())
            return
        every, kept = column.numbers[~column.gaps], column.numbers[passes & ~column.gaps]
        for box, end in zip(self.ends.values(), (np.min, np.max), strict=True):
            box.setPlaceholderText(column.format(end(every)) if len(every) else "")
            box.setText(column.format(end(kept)) if len(kept) and end(kept) != end(every) else "")
        for condition in conditions:  # a limit that was typed is shown as typed
            if isinstance(condition, Predicate) and condition.operator in self.ends:
                self.ends[condition.operator].setText(condition.values[0])

    def edited(self, scene: Scene) -> Scene:
        column = self._column
        if column.labels is not None:
            return with_conditions(scene, column.name, self._membership(column))
        unseen = (condition for condition in conditions_on(scene, column.name) if not _sets_an_end(condition))
        return with_conditions(scene, column.name, [*unseen, *self._range(column)])

    def _range(self, column: Column) -> list[Filter]:
        ends = {sign: column.format(column.parse(box.text())) for sign, box in self.ends.items()}
        if ends[">="] and ends[">="] == ends["<="]:
            return [Predicate(column.name, "==", (ends[">="],))]
        return [Predicate(column.name, sign, (value,)) for sign, value in ends.items() if value]

    def _membership(self, column: Column) -> list[Filter]:
        labels, ticked = column.labels or (), set(self.levels.ticked())
        if len(labels) > _MOST_LISTED:
            raise DataError(f"{quoted(column.name)} has too many values to list. Type the filter instead.")
        kept = tuple(label for code, label in enumerate(labels) if code in ticked)
        dropped = tuple(label for code, label in enumerate(labels) if code not in ticked)
        if not dropped:
            return []
        if not kept:
            raise DataError("Tick at least one value.")
        if len(kept) <= len(dropped):
            return [Predicate(column.name, "in" if len(kept) > 1 else "==", kept)]
        if len(dropped) == 1:
            return [Predicate(column.name, "!=", dropped)]
        return [Combination("not", (Predicate(column.name, "in", dropped),))]
