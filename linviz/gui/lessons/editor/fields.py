"""The kinds of field that the editor's forms are made of."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from linviz.gui.appearance import Appearance
from linviz.gui.dialogs.messages import Button, ask
from linviz.gui.inputs import SpinBox
from linviz.gui.links import Link
from linviz.gui.typeset import MarkdownView
from linviz.gui.widgets import with_accessible_text, without_margins

_TYPING_PAUSE = 250  # milliseconds before a preview follows
_ID = Qt.ItemDataRole.UserRole
_MARKDOWN_TIP = (
    "Markdown: **bold**, *italic*, lists and tables. Formulas are LaTeX between dollar signs. "
    "[These words]{class:A} take the colour of class A; so too {line}, {my-line}, {pin} and {resamples}."
)


def form_layout(widget: QWidget) -> QFormLayout:
    """Give a widget a form whose fields take its width on every system."""
    return QFormLayout(widget, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)


def line_edit(text: str, name: str, tip: str) -> QLineEdit:
    """Make a box for one line, which shows its tip while it is empty."""
    return with_accessible_text(QLineEdit(text, placeholderText=tip, cursorPosition=0), name, tip)


def text_edit(text: str, name: str, tip: str, lines: int = 2) -> QPlainTextEdit:
    """Make a box for a few lines, which shows its tip while it is empty."""
    box = with_accessible_text(QPlainTextEdit(text, tabChangesFocus=True, placeholderText=tip), name, tip)
    if lines:
        box.setFixedHeight(lines * box.fontMetrics().lineSpacing() + 14)
        box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return box


def check_box(is_checked: bool, name: str, tip: str) -> QCheckBox:
    """Make a check box with a tooltip."""
    box = with_accessible_text(QCheckBox(name), name, tip)
    box.setChecked(is_checked)
    return box


def number_box(value: float | None, name: str, tip: str, low: float = -1e150) -> SpinBox:
    """Make a box for a number, with room for its digits in place of arrows."""
    box = with_accessible_text(SpinBox(low, step=1.0, digits=10), name, tip)
    box.setButtonSymbols(SpinBox.ButtonSymbols.NoButtons)
    box.set_value(value or 0.0)
    return box


class MarkdownEdit(QWidget):
    """A text beside its preview."""

    def __init__(self, appearance: Appearance, text: str, name: str, colours: Mapping[str, str]) -> None:
        super().__init__()
        self.box = text_edit(text, name, _MARKDOWN_TIP, lines=0)
        self.preview = with_accessible_text(
            MarkdownView(appearance), "Preview", "As the student will see it."
        )
        self.preview.document().setDocumentMargin(4)
        self.preview.set_colours(colours)
        self.preview.set_markdown(text)
        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        pause.timeout.connect(lambda: self.preview.set_markdown(self.box.toPlainText()))
        self.box.textChanged.connect(pause.start)
        both = without_margins(QHBoxLayout(self), 6)
        both.addWidget(self.box, 1)
        both.addWidget(self.preview, 1)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)


class TickList(QListWidget):
    """Ids to tick, by their titles. The ticked ones are put first."""

    def __init__(self, name: str, tip: str, titles: Mapping[str, str], ticked: Collection[str]) -> None:
        super().__init__()
        with_accessible_text(self, name, tip)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(6 * (self.fontMetrics().height() + 3))
        self._titles = titles
        self.tick(ticked)

    def tick(self, ticked: Collection[str]) -> None:
        self.clear()
        for key in dict.fromkeys([*ticked, *self._titles]):
            item = QListWidgetItem(self._titles.get(key, key))
            item.setData(_ID, key)
            item.setCheckState(Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked)
            self.addItem(item)

    def ticked(self) -> tuple[str, ...]:
        items = map(self.item, range(self.count()))
        return tuple(item.data(_ID) for item in items if item.checkState() == Qt.CheckState.Checked)


class Row(QWidget):
    """One of a RowList's rows. A subclass lays out `remove_link` with its fields."""

    def __init__(self) -> None:
        super().__init__()
        self.remove_link = Link("Remove", "Take this away.")
        self.remove_link.setText("Remove")

    def has_words(self) -> bool:
        """Return whether removing it would lose something that was typed."""
        lines = (box for box in self.findChildren(QLineEdit) if not isinstance(box.parent(), SpinBox))
        texts = (box.toPlainText() for box in self.findChildren(QPlainTextEdit))
        return any(box.text() for box in lines) or any(texts)


R = TypeVar("R", bound=Row)


class RowList(QWidget, Generic[R]):
    """Rows of one kind, and a link that adds another."""

    changed = Signal()

    def __init__(self, rows: list[R], link_text: str, new_row: Callable[[], R], spacing: int = 4) -> None:
        super().__init__()
        self.rows: list[R] = []
        self._column = without_margins(QVBoxLayout(self), spacing)
        self.add_link = Link(link_text, "It goes after the others.")
        self.add_link.setText(f"+ {link_text}")
        self.add_link.clicked.connect(lambda: self.add(new_row()).setFocus())
        self._column.addWidget(self.add_link, 0, Qt.AlignmentFlag.AlignLeft)
        for row in rows:
            self.add(row)

    def add(self, row: R) -> R:
        self._column.insertWidget(len(self.rows), row)
        self.rows.append(row)
        row.show()
        row.remove_link.clicked.connect(partial(self._ask_to_remove, row))
        self.changed.emit()
        return row

    def _ask_to_remove(self, row: R) -> None:
        remove = partial(self._remove, row)
        if row.has_words():
            question = "Remove this with what you have typed in it?"
            ask(self.window(), question, {Button.Yes: remove}, {Button.Yes: "Remove"}, Button.Cancel)
        else:
            remove()

    def _remove(self, row: R) -> None:
        self.rows.remove(row)
        row.hide()
        row.deleteLater()
        self.changed.emit()
