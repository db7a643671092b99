"""A row of widgets that wraps like words."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QSizePolicy, QWidget, QWidgetItem


class Flow(QWidget):
    """Lays its widgets out from left to right at their preferred sizes, in as many lines as that takes."""

    def __init__(self, spacing: int, parent: QWidget) -> None:
        super().__init__(parent)
        self._spacing, self._height = spacing, 0
        self._widgets: list[QWidget] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._widgets.append(widget)
            widget.setParent(self)
            widget.show()

    def sizeHint(self) -> QSize:
        return QSize(self._spacing, self._height)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._arrange()
        return super().event(event)

    def _arrange(self) -> None:
        sizes = {w: QWidgetItem(w).sizeHint() for w in self._widgets if not w.isHidden()}
        line_height = max((size.height() for size in sizes.values()), default=0)
        left = top = 0
        for widget, size in sizes.items():
            if left and left + size.width() > self.width():
                left, top = 0, top + line_height + self._spacing // 3
            widget.setGeometry(left, top, min(size.width(), self.width()), line_height)
            left += size.width() + self._spacing
        if top + line_height != self._height:
            self._height = top + line_height
            self.updateGeometry()
