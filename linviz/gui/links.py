"""Quiet buttons that look like links."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from linviz.gui.widgets import ems, escape_mnemonics, with_accessible_text, without_margins


class Link(QToolButton):
    """Words that a click acts on. It takes no room while it has no text."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(autoRaise=True)
        with_accessible_text(self, name, tip)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, self.text()) + QSize(ems(0.6), 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        """In the palette's link colour, which a style sheet would not follow to another theme."""
        font = self.font()
        font.setUnderline(self.underMouse() or self.hasFocus())
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(self.palette().link().color())
            painter.drawText(
                self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextShowMnemonic, self.text()
            )

    def set_text(self, text: str) -> None:
        self.setText(escape_mnemonics(text))
        if self.isHidden() == bool(text):
            self.setVisible(bool(text))


class Links(QWidget):
    """A row of links, of which some are shown at a time."""

    def __init__(self) -> None:
        super().__init__()
        self._links: dict[str, Link] = {}
        self._shown: Sequence[str] = ()
        self._row = without_margins(QHBoxLayout(self), 4)
        self._row.addStretch(1)

    def __getitem__(self, name: str) -> Link:
        return self._links[name]

    def add(self, name: str, text: str, tip: str, slot: Callable[[], object]) -> None:
        link = self._links[name] = Link(text, tip)
        link.setText(text)
        link.clicked.connect(lambda: slot())
        self._row.insertWidget(len(self._links) - 1, link)
        link.hide()

    def show_only(self, names: Sequence[str]) -> None:
        if names != self._shown:
            self._shown = names
            for name, link in self._links.items():
                link.setVisible(name in names)
