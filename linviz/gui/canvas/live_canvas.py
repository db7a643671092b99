"""A matplotlib canvas that redraws its axes only when they change."""

from __future__ import annotations

from typing import Any, Generic, TypeVar

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from linviz.gui.appearance import Appearance
from linviz.gui.canvas.pointer import Pointer
from linviz.plots.plot import Plot

P = TypeVar("P", bound=Plot[Any])


def _pass_on(error: Exception) -> None:
    raise error


class LiveCanvas(FigureCanvasQTAgg, Generic[P]):
    """A Qt canvas for one Plot, which paints a frame on request and keeps its axes between frames."""

    def __init__(self, plot_type: type[P], appearance: Appearance) -> None:
        super().__init__(Figure())
        self.plot = plot_type(self.figure, appearance.style)
        self._appearance = appearance
        self._has_frame = False
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.redraw)
        self.callbacks.exception_handler = _pass_on  # matplotlib would print an error and carry on
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        appearance.changed.connect(self._restyle)

    @property
    def idle(self) -> bool:
        return not self._soon.isActive()

    def update_plot(self) -> None:
        """Bring the plot's data up to date before a frame."""
        self.plot.lay_out()

    def redraw(self) -> None:
        """Paint a frame now. Qt puts it on the screen when it next repaints."""
        self._soon.stop()
        if min(self.figure.bbox.size) < 1:
            return
        self.update_plot()
        self.plot.draw_frame()
        self._has_frame = True
        self.update()

    def redraw_within(self, milliseconds: int = 0) -> None:
        if not self._soon.isActive() or self._soon.remainingTime() > milliseconds:
            self._soon.start(milliseconds)

    def draw(self) -> None:
        self.plot.forget_axes()
        self.redraw()

    def draw_idle(self, *args: Any, **kwargs: Any) -> None:
        if hasattr(self, "_soon"):  # matplotlib may ask while it is still being built
            self.redraw_within()

    def paintEvent(self, event: QPaintEvent) -> None:
        # matplotlib's own version copies the buffer and blends it, which takes several times as long.
        width, height = self.get_width_height(physical=True)
        if not self._has_frame or self.buffer_rgba().shape[:2] != (height, width):
            self.redraw()
        if self._has_frame:
            pixels = self.buffer_rgba()
            image = QImage(pixels, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888)
            image.setDevicePixelRatio(self.device_pixel_ratio)
            with QPainter(self) as painter:
                if not float(self.device_pixel_ratio).is_integer():  # the buffer can then be a pixel short
                    painter.fillRect(self.rect(), self.plot.style.background)
                painter.drawImage(0, 0, image)

    def pointer_of(self, event: QMouseEvent) -> Pointer:
        """Place a mouse event on the plot. Subclasses take Qt's events, since matplotlib's are slow."""
        return Pointer.of(event, self.mouseEventCoords(event), self.plot)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def sizeHint(self) -> QSize:
        return QSize(320, 240)

    def _restyle(self) -> None:
        if self.plot.style != self._appearance.style:
            data = self.plot.data
            self.plot = type(self.plot)(self.figure, self._appearance.style)
            self.plot.data = data
            self.redraw_within()
