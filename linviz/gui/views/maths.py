"""The Maths view."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from linviz.analysis.result import Result
from linviz.analysis.views.maths import MathsCalculator, MathsData
from linviz.analysis.views.maths.page import Block, Paragraph, as_text
from linviz.gui.appearance import Appearance
from linviz.gui.background import run_in_background
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.views.maths_layout import Box, MathsLayout, typeset_ahead
from linviz.gui.views.printout import Printout
from linviz.gui.views.view import View
from linviz.gui.widgets import ems, with_accessible_text
from linviz.gui.worker import Job
from linviz.progress import ProgressCallback
from linviz.scene.atomic import atomic_write

_MARGIN = 8
_KINDS = {".png": "PNG image", ".pdf": "PDF document"}


class _Page(QAbstractScrollArea):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.blocks: list[Block] = []
        self._layout: MathsLayout | None = None
        self._placed: list[tuple[float, Box]] = []
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        appearance.changed.connect(self.lay_out)

    def sizeHint(self) -> QSize:
        return QSize(ems(20), ems(18))

    def minimumSizeHint(self) -> QSize:
        return QSize(ems(12), ems(13))

    def lay_out(self) -> None:
        """Lay out the blocks, with room for a scroll bar so that one coming or going changes nothing."""
        bar, font, style = self.verticalScrollBar(), QApplication.font(), self._appearance.style
        width = max(ems(4), self.width() - bar.sizeHint().width() - 2 * _MARGIN)
        ratio = self.devicePixelRatioF()
        if self._layout is None or self._layout.key != (font.key(), style, width, ratio):
            self._layout = MathsLayout(font, style, width, ratio)
        self._placed, height = self._layout.lay_out(self.blocks)
        bar.setRange(0, max(0, math.ceil(height) + 2 * _MARGIN - self.height()))
        bar.setPageStep(self.height())
        bar.setSingleStep(ems(1.5))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        top = self.verticalScrollBar().value() - _MARGIN
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self._appearance.style.background)
            painter.translate(_MARGIN, -top)
            if self._layout is not None:
                self._layout.paint(painter, self._placed, top, top + self.height())


def _blocks(view_data: MathsData | str) -> list[Block]:
    return [Paragraph(view_data)] if isinstance(view_data, str) else view_data.blocks


class MathsView(View[MathsData]):
    """Shows the model's derivation, worked through with the scene's numbers."""

    def __init__(self, document: Document, appearance: Appearance) -> None:
        self._calculator = MathsCalculator()
        super().__init__(document, appearance, self._calculator)
        self.page = with_accessible_text(
            _Page(appearance), "Maths", "The derivation, with these points' own numbers."
        )
        self.page.setToolTip("")  # it would cover what is being read
        self.column.addWidget(self.page, 1)
        document.selection_changed.connect(self.refresh)
        document.selection_changed.connect(lambda: self.page.verticalScrollBar().setValue(0))

    def _point(self, result: Result) -> int | None:
        """Return the position of the first selected point among the rows in use."""
        ids = self.document.scene.data.ids[self.document.selected[:1]]
        places = result.rows.find(result.scene.data.rows_of(ids))
        return int(places[0]) if len(places) else None

    def job(self, result: Result) -> Job:
        calculator, point = self._calculator, self._point(result)

        def job(on_progress: ProgressCallback) -> MathsData | str:
            calculator.point = point
            view_data = calculator.run(result, on_progress)
            typeset_ahead(_blocks(view_data))
            return view_data

        return job

    def redraw(self) -> None:
        self.page.blocks = list(_blocks(self.view_data))
        if not isinstance(self.view_data, str) and self.view_data.caption:
            self.page.blocks.append(Paragraph(self.view_data.caption))
        self.page.lay_out()
        if not self.document.in_gesture:
            self.page.setAccessibleDescription(as_text(self.page.blocks))

    def exports(self, exports: Exports, name: str) -> dict[str, Callable[[], object]]:
        def ask() -> None:
            title = f"{self.document.workspace.name} maths"
            exports.ask_where("Export maths", title, _KINDS, lambda path: self.export(exports, path))

        def copy(result: Result) -> None:
            QApplication.clipboard().setImage(self._printout(result).image())
            exports.status_message.emit("Copied the maths.")

        return {"Export figure…": ask, "Copy figure": lambda: exports.with_result(copy)}

    def export(self, exports: Exports, path: Path) -> None:
        def write(result: Result) -> None:
            printout = self._printout(result)
            with atomic_write(path) as stream:
                stream.write(printout.pdf() if path.suffix.lower() == ".pdf" else printout.png())
            exports.status_message.emit(f"Exported {path.name}.")

        exports.with_result(write)

    def _printout(self, result: Result) -> Printout:
        calculator = MathsCalculator()
        calculator.point = self._point(result)
        return Printout(
            _blocks(run_in_background(self.window(), "Working it out…", partial(calculator.run, result)))
        )


VIEW = MathsView
