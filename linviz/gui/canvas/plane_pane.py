"""The middle of the window: the plane, its Show button, and the held values beneath it."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from linviz.gui.appearance import Appearance
from linviz.gui.canvas.held_bar import HeldBar
from linviz.gui.canvas.plane_canvas import PlaneCanvas
from linviz.gui.canvas.show_button import ShowButton
from linviz.gui.canvas.welcome import Welcome
from linviz.gui.document import Document
from linviz.gui.widgets import without_margins


class PlanePane(QWidget):
    """The canvas, with the Show button over its corner."""

    def __init__(self, document: Document, appearance: Appearance, canvas: PlaneCanvas) -> None:
        super().__init__()
        self._appearance = appearance
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.show_button, self.held = ShowButton(document), HeldBar(document, self)
        self._corner = QWidget()
        self._corner.setAutoFillBackground(True)  # being opaque, it is not repainted with each frame
        self._corner.setBackgroundRole(QPalette.ColorRole.Base)
        without_margins(QHBoxLayout(self._corner)).addWidget(self.show_button)
        canvas.setPalette(QPalette())  # matplotlib gives it a white one, which the button would inherit
        over_canvas = QVBoxLayout(canvas)
        over_canvas.setContentsMargins(0, 4, 8, 0)
        over_canvas.addWidget(self._corner, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        self._corner.setCursor(Qt.CursorShape.ArrowCursor)
        self.welcome = Welcome(canvas)
        column = without_margins(QVBoxLayout(self))
        column.addWidget(canvas, 1)
        column.addWidget(self.held)
        appearance.changed.connect(self._use_controls_font)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.welcome.place()

    @Slot()
    def _use_controls_font(self) -> None:
        self.held.setFont(self._appearance.controls_font())

    def offer_show_button(self, is_offered: bool) -> None:
        self._corner.setVisible(is_offered)
