"""A side panel, and the sections that fold within it."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPalette
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linviz.gui.widgets import MUTED, Label, ems, flush, with_accessible_text


class Section(QWidget):
    """A heading that folds away the form beneath it."""

    def __init__(self, title: str, tip: str, folded: bool = False) -> None:
        super().__init__()
        self.heading = with_accessible_text(_Heading(title), f"{title} section", tip)
        self.body = QWidget()
        self._grid = flush(QGridLayout(self.body), 3)  # QFormLayout clips wrapped text beside hidden rows
        self._grid.setHorizontalSpacing(8)
        self._grid.setColumnStretch(1, 1)
        self._captions: dict[QWidget, Label] = {}
        layout = flush(QVBoxLayout(self), 2)
        layout.addWidget(self.heading)
        layout.addWidget(self.body)
        self.heading.toggled.connect(self.body.setVisible)
        self.heading.setChecked(not folded)

    def add(self, control: QWidget, caption: str = "") -> None:
        line = self._grid.rowCount()
        if caption:
            self._captions[control] = Label(caption, wrap=False)
            self._grid.addWidget(self._captions[control], line, 0)
            self._grid.addWidget(control, line, 1)
        else:
            self._grid.addWidget(control, line, 0, 1, 2)

    def show_row(self, control: QWidget, visible: bool) -> None:
        for widget in (control, self._captions.get(control, control)):
            widget.setVisible(visible)


class _Heading(QToolButton):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setText(title)
        self.setCheckable(True)
        self.setChecked(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        font = QFont()
        font.setWeight(QFont.Weight.DemiBold)
        self.setFont(font)

    def sizeHint(self) -> QSize:
        return QSize(ems(5), self.fontMetrics().height() + 4)

    def paintEvent(self, event: QEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(QPalette.ColorRole.Highlight if self.hasFocus() else MUTED))
            text = self.text() if self.isChecked() else f"{self.text()}  ›"
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class SidePanel(QScrollArea):
    """A column of sections, as wide as its text size asks for."""

    def __init__(self, name: str, width: float) -> None:
        super().__init__(widgetResizable=True)
        self._width = width
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        content = QWidget()
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._column = flush(QVBoxLayout(content), 7)
        self._column.setContentsMargins(10, 6, 10, 2)
        self._column.addStretch(1)
        self.setWidget(content)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._column.insertWidget(self._column.count() - 1, widget)

    def set_width(self, width: float) -> None:
        """Set the panel's width, in ems."""
        self._width = width
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(ems(self._width), 200)
