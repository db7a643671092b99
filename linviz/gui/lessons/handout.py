"""A lesson as a PDF: each step's text, figures, task and questions, and the student's work on them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCursor,
    QTextTableFormat,
)
from PySide6.QtWidgets import QApplication

from linviz.analysis.result import Result, analyse
from linviz.gui.lessons.handout_text import FittedStep, opening, step_text
from linviz.gui.typeset import TypesetDocument
from linviz.plots.export import FigureExport
from linviz.plots.figure_options import FigureOptions
from linviz.plots.named_colours import named_colours
from linviz.plots.style import Style
from linviz.progress import ProgressCallback, ignore_progress
from linviz.scene.atomic import atomic_write
from linviz.scene.display import PLOT_VIEWS
from linviz.scene.project import Project, Step

T = TypeVar("T")

_DOTS_PER_INCH = 96  # of the layout; text stays outlines, and pictures have more
_FORMULA_SHARPNESS = 5
_TEXT_PIXELS = 13
_FIGURE = FigureOptions((4.6, 3.5), text_size=9.5)  # as drawn; on the page it takes half the width
_GAP = 22  # between steps, and above the page number


class Runner(Protocol):
    """Runs a slow job, perhaps on another thread, and gives its value."""

    def __call__(self, job: Callable[[ProgressCallback], T]) -> T: ...


def _at_once(job: Callable[[ProgressCallback], T]) -> T:
    return job(ignore_progress)


def write_handout(project: Project, path: Path, run: Runner = _at_once) -> None:
    """Write a lesson as a PDF.

    GUI thread only. Raises DataError if the file cannot be written, and leaves an older one whole.
    """
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(project.title)
    writer.setCreator("linviz")
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 15, 18, 12), QPageLayout.Unit.Millimeter)
    with QPainter(writer) as painter:
        sheets = _Sheets(writer, painter)
        steps = [_fitted(step, run) for step in project.steps]
        heading = opening(project, steps)
        for number, fitted in enumerate(steps, start=1):
            sheets.add(_section(f"{heading}\n\n{step_text(number, fitted)}", fitted, run, writer.width()))
            heading = ""
    with atomic_write(path) as stream:
        stream.write(buffer.data().data())


def _font() -> QFont:
    font = QFont(QApplication.font().family())
    font.setPixelSize(_TEXT_PIXELS)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def _fitted(step: Step, run: Runner) -> FittedStep:
    attempt = None if step.attempt is None else run(partial(analyse, step.attempt))
    return FittedStep(step, run(partial(analyse, step.scene)), attempt)


def _section(words: str, fitted: FittedStep, run: Runner, width: int) -> TypesetDocument:
    section, style = TypesetDocument(), Style()
    section.setDefaultFont(_font())
    section.setUseDesignMetrics(True)
    section.colours = named_colours(fitted.step, fitted.step.scene, style)
    section.typeset(words, style.foreground, style.background, _FORMULA_SHARPNESS, width)
    figures = [
        (text, run(partial(FigureExport.of, result, view, options=_FIGURE)))
        for text, result, view in _figures(fitted.start, fitted.attempt)
    ]
    _add_figures(section, figures, width / 2 - 4)
    return section


def _figures(start: Result, attempt: Result | None) -> list[tuple[str, Result, str]]:
    """(caption, result, view), two to a row."""
    display = start.scene.display
    views = ["plane", *([display.view] if display.large and display.view in PLOT_VIEWS else [])]
    if attempt is None:
        return [("", start, str(view)) for view in views]
    pair = (("At the start", start), ("The attempt", attempt))
    return [
        (caption if view == "plane" else "", result, str(view)) for view in views for caption, result in pair
    ]


def _add_figures(section: TypesetDocument, figures: list[tuple[str, FigureExport]], width: float) -> None:
    cursor = QTextCursor(section)
    cursor.movePosition(QTextCursor.MoveOperation.End)
    look = QTextTableFormat()
    look.setBorder(0)
    look.setTopMargin(8)
    look.setCellPadding(0)
    table = cursor.insertTable((len(figures) + 1) // 2, 2, look)
    for index, (caption, picture) in enumerate(figures):
        image = QImage.fromData(picture.png()).convertToFormat(QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(image.width() / width)
        cell = table.cellAt(*divmod(index, 2)).firstCursorPosition()
        centred = cell.blockFormat()
        centred.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        cell.setBlockFormat(centred)
        if caption:
            cell.insertText(caption + "\n")
        cell.insertImage(section.picture_format(image))


class _Sheets:
    """Sections one below another. Only one that is longer than a page is split."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter = writer, painter
        self._page = QRectF(0, 0, writer.width(), writer.height() - _GAP)
        self._count, self._used = 1, 0.0
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        self._write_number()

    def add(self, section: TypesetDocument) -> None:
        section.setTextWidth(self._page.width())
        height = section.size().height()
        if self._used and self._used + height > self._page.height():
            self._new_page()
        section.setPageSize(self._page.size())
        for page in range(section.pageCount()):
            if page:
                self._new_page()
            part = self._page.translated(0, page * self._page.height())
            self._painter.save()
            self._painter.translate(0, self._used - part.top())
            section.paint(self._painter, part)
            self._painter.restore()
        self._used += height + _GAP

    def _new_page(self) -> None:
        self._writer.newPage()
        self._count, self._used = self._count + 1, 0.0
        self._write_number()

    def _write_number(self) -> None:
        self._painter.setFont(_font())
        self._painter.setPen(Style().muted)
        foot = QRectF(0, self._page.bottom(), self._page.width(), _GAP)
        self._painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, str(self._count))
