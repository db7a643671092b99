"""A side panel, and the sections that fold within it."""

from __future__ import annotations

from typing import Literal

from PySide6.QtCore import QEvent, QMargins, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPalette, QPen
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linviz.gui.widgets import MUTED, PLAIN, Label, ems, with_accessible_text, without_margins

_FILL = Qt.AlignmentFlag(0)


class Section(QWidget):
    """A heading that folds away the form beneath it."""

    def __init__(self, title: str, tip: str, folded: bool = False) -> None:
        super().__init__()
        self.heading = with_accessible_text(_Heading(title), f"{title} section", tip)
        self.body = QWidget()
        # A QFormLayout would clip wrapped text beside hidden rows.
        self._grid = without_margins(QGridLayout(self.body), 3)
        self._grid.setHorizontalSpacing(8)
        self._grid.setColumnStretch(1, 1)
        self._captions: dict[QWidget, Label] = {}
        layout = without_margins(QVBoxLayout(self), 2)
        layout.addWidget(self.heading)
        layout.addWidget(self.body, 1)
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

    def show_state(self, state: str) -> None:
        """Say in the heading, while it is folded, what the controls beneath it are set to."""
        self.heading.show_state(state)

    def show_row(self, control: QWidget, visible: bool) -> None:
        for widget in (control, self._captions.get(control, control)):
            widget.setVisible(visible)


def _heading_font() -> QFont:
    font = QFont()
    font.setWeight(QFont.Weight.DemiBold)
    return font


def caption(text: str) -> Label:
    """Make a label that looks like a heading but folds nothing."""
    label = Label(text)
    label.setFont(_heading_font())
    return label


def paint_name_and_state(
    painter: QPainter, widget: QWidget, area: QRect, name: str, state: str, arrow: Literal["right", "down"]
) -> None:
    """Paint a name on the left, and a muted state and an arrow on the right. Both are cut short to fit."""
    centred, size = Qt.AlignmentFlag.AlignVCenter, ems(1) / 4.5
    regular = widget.font()
    regular.setWeight(QFont.Weight.Normal)
    room, metrics, plain = area.width() - ems(1), widget.fontMetrics(), QFontMetrics(regular)
    wanted = plain.horizontalAdvance(state) + ems(0.8) if state else 0
    name = metrics.elidedText(
        " ".join(name.split()), Qt.TextElideMode.ElideMiddle, room - min(wanted, room // 2)
    )
    painter.setPen(widget.palette().color(QPalette.ColorRole.Highlight if widget.hasFocus() else PLAIN))
    painter.drawText(area, centred, name)
    left_over = room - metrics.horizontalAdvance(name) - ems(0.6)
    state = plain.elidedText(" ".join(state.split()), Qt.TextElideMode.ElideRight, left_over)
    painter.setFont(regular)
    painter.setPen(QPen(widget.palette().color(MUTED), size / 2.3))
    painter.drawText(area.adjusted(0, 0, -ems(1), 0), centred | Qt.AlignmentFlag.AlignRight, state)
    corners = ((-size / 2, -size), (size / 2, 0), (-size / 2, size))
    middle = QPointF(area.right() - size, area.center().y() + 1)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.drawPolyline(
        [middle + (QPointF(x, y) if arrow == "right" else QPointF(y, x)) for x, y in corners]
    )


class _Heading(QToolButton):
    """A section's heading. With a state it fills a row, which has the state and an arrow on the right."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.state: str | None = None
        self.setText(title)
        self.setCheckable(True)
        self.setChecked(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFont(_heading_font())

    def show_state(self, state: str) -> None:
        if state != self.state:
            self.state = state
            self.setAccessibleDescription(state)
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(ems(5), self.fontMetrics().height() + (4 if self.state is None else ems(0.9)))

    def paintEvent(self, event: QEvent) -> None:
        folded, palette, area = not self.isChecked(), self.palette(), self.rect()
        with QPainter(self) as painter:
            if self.state is None and not folded:
                painter.setPen(palette.color(QPalette.ColorRole.Highlight if self.hasFocus() else PLAIN))
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, self.text())
                return
            section = self.parentWidget()
            if self.state is not None and section and section.y() > self.height():  # none above the first
                rule = palette.color(MUTED)
                rule.setAlpha(55)
                painter.fillRect(0, 0, self.width(), 1, rule)
                area.adjust(0, ems(0.45), 0, 0)
            state = (self.state or "") if folded else ""
            paint_name_and_state(painter, self, area, self.text(), state, "right" if folded else "down")


class PanelColumn(QWidget):
    """Widgets from the top down, for a scroll area. It takes whatever width it is given."""

    def __init__(self, spacing: int, margins: QMargins) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.box = without_margins(QVBoxLayout(self), spacing)
        self.box.setContentsMargins(margins)
        self.box.addStretch(1)

    def add(self, *widgets: QWidget, alignment: Qt.AlignmentFlag = _FILL) -> None:
        for widget in widgets:
            self.box.insertWidget(self.box.count() - 1, widget, 0, alignment)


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
        self._column = PanelColumn(7, QMargins(10, 6, 10, 2))
        self.setWidget(self._column)

    def add(self, *widgets: QWidget) -> None:
        self._column.add(*widgets)

    def set_stretching(self, widget: QWidget, stretching: bool) -> None:
        """Set whether a widget takes the panel's spare height."""
        self._column.box.setStretchFactor(widget, 100 if stretching else 0)

    def set_width(self, width: float) -> None:
        """Set the panel's width, in ems."""
        self._width = width
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(ems(self._width), 200)
