"""A box for a formula or a filter, which marks the place where the text is wrong."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal, Slot
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QVBoxLayout, QWidget

from linviz.data.errors import DataError
from linviz.gui.document import Document
from linviz.gui.widgets import WARNING, Label, with_accessible_text, without_margins
from linviz.scene.scene import Scene
from linviz.scene.tokenizer import ParseError

_MAX_LINES = 3


class WrappingLineEdit(QPlainTextEdit):
    """One line of text that wraps, in a box that grows to a few lines."""

    finished = Signal()  # by Enter, or by leaving it
    abandoned = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.document().setDocumentMargin(3)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        # Qt holds that signal back while it adjusts the scroll bar, as after a change of width.
        self.verticalScrollBar().rangeChanged.connect(self._fit_height, Qt.ConnectionType.QueuedConnection)
        self._fit_height()

    @Slot()
    def _fit_height(self) -> None:
        needed, policy = self.document().lineCount(), Qt.ScrollBarPolicy
        # Left to Qt, the bar could add a line, for which the box would grow and lose the bar, without end.
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if needed > _MAX_LINES else policy.ScrollBarAlwaysOff
        )
        lines = min(max(needed, 1), _MAX_LINES)
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 2 * self.frameWidth() + 8)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:
            self._fit_height()
        keys = QKeySequence.StandardKey
        undoes = isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo))
        if undoes and not self.document().isModified():
            event.ignore()  # with nothing typed, these belong to the scene
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finished.emit()
        elif event.key() == Qt.Key.Key_Escape and self.document().isModified():
            self.abandoned.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.finished.emit()


class ExpressionEdit(QWidget):
    """A box for a formula or a filter. A refused text stays in it, with the reason beneath."""

    def __init__(
        self,
        document: Document,
        name: str,
        tip: str,
        write: Callable[[Scene], str],
        read: Callable[[Scene, str], Scene],
    ) -> None:
        super().__init__()
        self._document, self._write, self._read, self._undo_text = document, write, read, f"Change “{name}”"
        self.box = with_accessible_text(WrappingLineEdit(), name, tip)
        self._problem = Label(tone=WARNING)
        layout = without_margins(QVBoxLayout(self), 3)
        layout.addWidget(self.box)
        layout.addWidget(self._problem)
        self.box.finished.connect(self._apply)
        self.box.abandoned.connect(self.refresh)
        self.box.textChanged.connect(lambda: self.box.setExtraSelections([]))
        document.workspace_changed.connect(self.refresh)
        self._shown: str | None = None

    def follow_scene(self) -> None:
        """Show the scene's text if that has changed, and otherwise leave what is being typed."""
        if self._write(self._document.scene) != self._shown:
            self.refresh()

    @Slot()
    def refresh(self) -> None:
        """Show the scene's own text."""
        self._shown = self._write(self._document.scene)
        self.box.setPlainText(self._shown)
        self._problem.set_text("")

    @Slot()
    def _apply(self) -> None:
        if not self.box.document().isModified():
            return
        text = self.box.toPlainText()
        try:
            self._document.commit(self._read(self._document.scene, text), self._undo_text)
        except DataError as error:
            self._problem.set_text(str(error))
            if isinstance(error, ParseError):
                self._mark(text, error.start, error.end)
        else:
            self.refresh()
            self.box.moveCursor(QTextCursor.MoveOperation.End)

    def _mark(self, text: str, start: int, end: int) -> None:
        if start == end:  # the text ends too soon, so mark its last character
            start = max(len(text.rstrip()) - 1, 0)
        cursor, modes = self.box.textCursor(), QTextCursor.MoveMode
        for position, mode in ((start, modes.MoveAnchor), (end, modes.KeepAnchor)):
            cursor.setPosition(len(text[:position].encode("utf-16-le", "replace")) // 2, mode)  # Qt's units
        colour, look = self.palette().color(WARNING), QTextCharFormat()
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(colour)
        look.setForeground(colour)
        colour.setAlpha(45)
        look.setBackground(colour)
        mark = QTextEdit.ExtraSelection()
        mark.cursor, mark.format = QTextCursor(cursor), look
        self.box.setExtraSelections([mark])
        cursor.clearSelection()
        self.box.setTextCursor(cursor)
