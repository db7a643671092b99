"""Exporting a figure, with a preview that follows each choice."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt, QTimer, Signal, SignalInstance, Slot
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QWidget

from linviz.analysis.result import Result
from linviz.gui.dialogs.figure_form import FigureForm
from linviz.gui.inputs import SpinBox, finish_typing
from linviz.gui.widgets import MUTED, ElidedLabel, ems, with_accessible_text
from linviz.gui.worker import Worker
from linviz.plots.export import DPI, FigureExport
from linviz.plots.figure_options import FigureOptions

_PAUSE = 60  # milliseconds without a change before the preview is drawn
_BORDER = 14  # pixels around the sheet
_MOST_DPI = 150  # a small figure is shown larger than life, but not without limit


class _Preview(QWidget):
    """Shows a picture as a sheet on a desk."""

    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setMinimumSize(200, 150)

    @property
    def room(self) -> QSizeF:
        return QSizeF(self.width() - 2 * _BORDER, self.height() - 2 * _BORDER)

    def sizeHint(self) -> QSize:
        return QSize(ems(52), ems(38))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().color(QPalette.ColorRole.Window).darker(115))
            if self.image.isNull():
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Preparing the figure…")
                return
            size = self.image.deviceIndependentSize()
            if size.width() > self.width() or size.height() > self.height():  # until it is drawn again
                size.scale(self.room, Qt.AspectRatioMode.KeepAspectRatio)
            left, top = (self.width() - size.width()) // 2, (self.height() - size.height()) // 2
            painter.drawImage(QRectF(left, top, size.width(), size.height()), self.image)


class FigureDialog(QDialog):
    """A dialog for a figure's options. Its numbers are worked out on a worker, and only when they change."""

    chosen = Signal(object, object)  # the options and the axes' labels, however the dialog is closed
    copy_wanted = Signal()  # these two follow `chosen`
    save_wanted = Signal()

    def __init__(self, parent: QWidget, result: Result, view: str, options: FigureOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export figure")
        self._result, self._view = result, view
        self._asked: object = None
        self._export: FigureExport | None = None
        self.form, self.note = FigureForm(options, result.scene), ElidedLabel(MUTED)
        self.preview = with_accessible_text(_Preview(), "Preview", "The figure as it will be exported.")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy_button = buttons.addButton("Copy", QDialogButtonBox.ButtonRole.AcceptRole)
        self.save_button = buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        grid = QGridLayout(self)
        grid.setSpacing(12)
        grid.addWidget(self.preview, 0, 0)
        grid.addWidget(self.form, 0, 1, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.note, 1, 0)
        grid.addWidget(buttons, 1, 1)
        grid.setColumnStretch(0, 1)
        self.save_button.setDefault(True)
        self.resize(self.sizeHint().boundedTo(self.screen().availableSize() * 0.92))
        self._worker, self._soon = Worker(self), QTimer(self, singleShot=True, interval=_PAUSE)
        self._worker.done.connect(self._on_computed)
        self._soon.timeout.connect(self._update)
        self.form.changed.connect(self._soon.start)
        self.preview.resized.connect(self._soon.start)
        buttons.rejected.connect(self.reject)
        self.copy_button.clicked.connect(lambda: self._finish(self.copy_wanted))
        self.save_button.clicked.connect(lambda: self._finish(self.save_wanted))
        self.form.title.setFocus()
        self._update()

    @property
    def idle(self) -> bool:
        return self._worker.idle and not self._soon.isActive()

    @Slot()
    def _update(self) -> None:
        options, labels = self.form.options, self.form.axis_labels
        if self._asked != (options.line, labels):
            self._asked, self._export = (options.line, labels), None
            result, view = (
                replace(self._result, scene=self._result.scene.with_display(axis_labels=labels)),
                self._view,
            )
            self._worker.abandon()
            self._worker.submit(
                lambda on_progress: FigureExport.of(result, view, on_progress, options=options)
            )
        elif self._export is not None:
            self._show(replace(self._export, options=options))

    @Slot(object)
    def _on_computed(self, export: FigureExport) -> None:
        self._export = export
        self._update()

    def _show(self, export: FigureExport) -> None:
        (width, height), room, ratio = export.options.size, self.preview.room, self.devicePixelRatioF()
        drawing = export.draw()
        dpi = ratio * min(room.width() / width, room.height() / height, _MOST_DPI)
        self.preview.image = QImage.fromData(drawing.image("png", dpi))
        self.preview.image.setDevicePixelRatio(ratio)
        self.preview.update()
        self.form.show_axes(drawing.axis_names)
        if drawing.text_size < export.options.points:
            self.note.set_text(
                f"The text is reduced to {drawing.text_size:g} pt, to leave room for the plot."
            )
        else:
            self.note.set_text(
                f"{int(width * DPI)} × {int(height * DPI)} pixels as PNG. SVG and PDF stay sharp at any size."
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (enter and isinstance(self.focusWidget(), SpinBox)):  # there it only ends the number
            super().keyPressEvent(event)

    def _finish(self, wanted: SignalInstance) -> None:
        self.accept()
        wanted.emit()

    def done(self, outcome: int) -> None:
        finish_typing(self)
        self._soon.stop()
        self._worker.close()
        self.chosen.emit(self.form.options, self.form.axis_labels)
        super().done(outcome)
