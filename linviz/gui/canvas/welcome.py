"""The other ways to begin, offered on the empty plane."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QBoxLayout, QWidget

from linviz.gui.bindings import Bindings
from linviz.gui.canvas.plane_canvas import PlaneCanvas
from linviz.gui.links import Link
from linviz.gui.widgets import ems, without_margins
from linviz.scene.scene import Scene

_BELOW_THE_HINT = 2.6  # ems from the middle of the axes


class Welcome(QWidget):
    """A few links beneath the empty plane's hint. They go with the first point."""

    def __init__(self, canvas: PlaneCanvas) -> None:
        super().__init__(canvas, autoFillBackground=True)
        self._canvas, self._links = canvas, list[Link]()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._line = without_margins(QBoxLayout(QBoxLayout.Direction.LeftToRight, self))
        self._line.setSizeConstraint(QBoxLayout.SizeConstraint.SetFixedSize)
        Bindings(self, canvas.document).follow(self._applies, self.setVisible)

    def add(self, text: str, tip: str, slot: Callable[[], object]) -> Link:
        link = Link(text, tip)
        link.setText(text)
        link.clicked.connect(lambda: slot())
        self._links.append(link)
        self._line.addWidget(link)
        return link

    def _applies(self, scene: Scene) -> bool:
        return not (len(scene.data) or scene.my_line or self._canvas.document.workspace.is_lesson)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize):
            self.place()
        return super().event(event)

    def place(self) -> None:
        """Centre the links on the axes: in a row or, in a narrow plane, one above another."""
        left, bottom, right, top = (ems(margin) for margin in self._canvas.plot.margins)
        axes = self._canvas.rect().adjusted(left, top, -right, -bottom)
        fits = sum(link.sizeHint().width() + ems(1.2) for link in self._links) < axes.width()
        self._line.setDirection(
            QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom
        )
        self._line.setSpacing(ems(1.2 if fits else 0.3))
        self.move(axes.center() + QPoint(-self.width() // 2, ems(_BELOW_THE_HINT * (1 if fits else 1.6))))
