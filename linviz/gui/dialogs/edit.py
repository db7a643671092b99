"""A dialog that makes one edit to the scene, and lists to tick in it."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from linviz.data.errors import DataError
from linviz.gui.document import Document
from linviz.gui.widgets import MUTED, WARNING, Index, Label, ems, with_accessible_text
from linviz.scene.scene import Scene
from linviz.wording import shorten

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class EditDialog(QDialog):
    """A dialog for one edit, which stays open and says why if that is refused.

    Its title names the step of undo.
    """

    def __init__(self, parent: QWidget, document: Document, title: str, verb: str) -> None:
        super().__init__(parent)
        self.document = document
        self.setWindowTitle(title)
        self._problem = Label(tone=WARNING)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self._layout = QVBoxLayout(self)
        self._layout.addWidget(self._problem)
        self._layout.addWidget(self.buttons)
        self._problem.hide()
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.ok.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        document.workspace_changed.connect(self.reject)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._layout.insertWidget(self._layout.count() - 2, widget)

    def edited(self, scene: Scene) -> Scene:
        """Return the scene that the controls ask for, or raise a DataError."""
        raise NotImplementedError

    def accept(self) -> None:
        try:
            if self.ok.isEnabled():
                self.document.commit(self.edited(self.document.scene), self.windowTitle())
        except DataError as error:
            self._problem.set_text(str(error))
        else:
            super().accept()


class _OutlinedBoxes(QStyledItemDelegate):
    """Fusion outlines a check box in a darker shade of the window, which a dark list would hide."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        palette = option.palette
        if palette.color(QPalette.ColorRole.Base).lightness() < 128:
            palette.setColor(QPalette.ColorRole.Window, palette.color(MUTED))
            option.palette = palette


class TickOnClick(QObject):
    """Lets a click anywhere in a row tick it, and not only one on its small box."""

    def __init__(self, view: QAbstractItemView) -> None:
        super().__init__(view)
        self._view = view
        view.setItemDelegateForColumn(0, _OutlinedBoxes(view))
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or event.button() != Qt.MouseButton.LeftButton:
            return False
        index = self._view.indexAt(event.position().toPoint()).siblingAtColumn(0)
        if event.type() != QEvent.Type.MouseButtonRelease and Qt.ItemFlag.ItemIsEnabled in index.flags():
            role = Qt.ItemDataRole.CheckStateRole
            ticked = Qt.CheckState(index.data(role)) == _CHECKED
            self._view.model().setData(index, (_UNCHECKED if ticked else _CHECKED).value, role)
            self._view.setCurrentIndex(index)
        return True


class CheckList(QListWidget):
    """A list of texts, each with a check box."""

    def __init__(self, name: str, tip: str, texts: Iterable[str] = (), ticks: Iterable[bool] = ()) -> None:
        super().__init__()
        with_accessible_text(self, name, tip)
        self.setSpacing(2)
        self.setMinimumSize(ems(22), ems(14))
        self.setUniformItemSizes(True)
        TickOnClick(self)
        self.set_items(texts, ticks)

    def set_items(self, texts: Iterable[str], ticks: Iterable[bool]) -> None:
        self.clear()
        self.addItems([shorten(text, 60) for text in texts])
        self.tick(ticks)

    def tick(self, ticks: Iterable[bool]) -> None:
        with QSignalBlocker(self):
            for place, ticked in enumerate(ticks):
                self.item(place).setCheckState(_CHECKED if ticked else _UNCHECKED)

    def ticked(self) -> list[int]:
        return [place for place in range(self.count()) if self.item(place).checkState() == _CHECKED]
