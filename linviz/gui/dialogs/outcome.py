"""The question that a table is asked on opening."""

from __future__ import annotations

from collections.abc import Iterator

from PySide6.QtCore import QRectF, Signal, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from linviz.data.association import sample_rows
from linviz.data.column_selection import looks_like_classes
from linviz.data.dataset import Dataset
from linviz.data.outcomes import holds_classes
from linviz.gui.column_list import NAME, ColumnList, PictureDelegate, describe_kind, histogram
from linviz.gui.widgets import MUTED, ElidedLabel, Label
from linviz.wording import plural, quoted

_QUESTION = "What do you want to predict?"
_SEARCH_FROM = 12  # columns


class _Histograms(PictureDelegate):
    def __init__(self, sample: Dataset) -> None:
        super().__init__()
        self._sample = sample

    def bars(self, name: str, area: QRectF) -> Iterator[QRectF]:
        heights = histogram(self._sample[name])
        for place, share in enumerate(heights):
            width, height = area.width() / max(len(heights), 8), max(share * area.height(), 1 if share else 0)
            yield QRectF(area.left() + place * width, area.bottom() - height, width - 1, height)


class OutcomeDialog(QDialog):
    """Lists the columns with the guess selected. Closing it keeps the guess."""

    chosen = Signal(str)

    def __init__(self, parent: QWidget, data: Dataset, guess: str | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(_QUESTION)
        self._sample = sample = sample_rows(data)
        self.columns = ColumnList(("Column", "Kind", "Values"), _QUESTION, _Histograms(sample))
        self._consequence = ElidedLabel(MUTED)
        buttons = QDialogButtonBox()
        self._ok = buttons.addButton("Predict", QDialogButtonBox.ButtonRole.AcceptRole)
        self._ok.setDefault(True)
        layout = QVBoxLayout(self)
        for widget in (Label(_QUESTION, scale=1.3), self.columns.search, self.columns, self._consequence):
            layout.addWidget(widget)
        layout.addWidget(buttons)

        for column in sample.columns:
            classes = looks_like_classes(column) and holds_classes(column)
            count = len(set(column.values[~column.gaps].tolist())) if classes else 0
            kind = plural(count, "{count} class", "{count} classes") if classes else describe_kind(column)
            item = self.columns.add_column(column.name, kind)
            item.setDisabled(count < 2 if classes else not column.is_numeric or bool(column.gaps.all()))
            if column.name == guess:
                self.columns.setCurrentItem(item)
        searchable = len(sample.columns) >= _SEARCH_FROM
        self.columns.search.setVisible(searchable)
        (self.columns.search if searchable else self.columns).setFocus()
        self.columns.currentItemChanged.connect(self._describe)
        self.columns.search.textChanged.connect(self._describe)
        self.columns.itemDoubleClicked.connect(self._ok.click)
        buttons.accepted.connect(self._choose)
        self._describe()

    @property
    def selected(self) -> str | None:
        item = self.columns.currentItem()
        return None if item is None or item.isHidden() or item.isDisabled() else str(item.data(0, NAME))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.columns.scrollTo(self.columns.currentIndex(), ColumnList.ScrollHint.PositionAtCenter)

    @Slot()
    def _describe(self) -> None:
        name = self.selected
        self._ok.setEnabled(name is not None)
        if name is None:
            self._consequence.set_text("Pick a column of numbers, or one with two to ten classes.")
        elif holds_classes(self._sample[name]):
            self._consequence.set_text(f"{quoted(name)} holds classes, so this is classification.")
        else:
            self._consequence.set_text(f"{quoted(name)} holds numbers, so this is regression.")

    @Slot()
    def _choose(self) -> None:
        if (name := self.selected) is not None:
            self.accept()
            self.chosen.emit(name)
