"""A page of mathematics whose numbers can change in every frame, since only its symbols are typeset."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QFontMetricsF, QPainter, QPen

from linviz.analysis.views.maths.page import Block, Heading, Line, Matrix, Numbers, Paragraph
from linviz.gui.formulas import formula_picture, typeset_formula
from linviz.plots.style import Style

_FONT_FILE = "fonts/STIXTwoMath-Regular.ttf"
_MATHS_SIZE = 1.2  # the maths font's letters are smaller than those of screen fonts
_AXIS = 0.26  # ems above the baseline, where fractions and matrices have their middle
_ROW = 1.2  # ems from one row of a matrix to the next
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop

Draw = Callable[[QPainter, float, float], None]  # at a left edge and a baseline


@cache
def _maths_family() -> str:
    """Return the typesetter's own font, so that live numbers match its symbols."""
    package = find_spec("ziamath")  # which leaves importing it to the typesetter
    assert package is not None
    font = QFontDatabase.addApplicationFont(str(Path(str(package.origin)).parent / _FONT_FILE))
    return next(iter(QFontDatabase.applicationFontFamilies(font)), "")


def typeset_ahead(blocks: list[Block]) -> None:
    """Typeset the blocks' formulas into the cache. Call it on a worker, before laying them out."""
    for line in blocks:
        for piece in line if isinstance(line, tuple) else ():
            if isinstance(piece, str):
                typeset_formula(piece, False)


@dataclass(frozen=True)
class Box:
    """A piece of a line: its width, its extent above and below the baseline, and how to draw it."""

    width: float
    above: float
    below: float
    draw: Draw


def _joined(boxes: list[Box], gap: float) -> Box:
    def draw(painter: QPainter, x: float, y: float) -> None:
        for box in boxes:
            box.draw(painter, x, y)
            x += box.width + gap

    width = sum(box.width + gap for box in boxes) - gap
    return Box(width, max(box.above for box in boxes), max(box.below for box in boxes), draw)


class MathsLayout:
    """Lays blocks out for one font, style and width. `ratio` is the dots in a pixel."""

    def __init__(self, font: QFont, style: Style, width: float, ratio: float) -> None:
        self.key = font.key(), style, width, ratio
        self._style, self._width, self._ratio = style, width, ratio
        size = QFontInfo(font).pixelSize()
        self._em = round(size * _MATHS_SIZE)
        self._words, self._heading, self._numbers = QFont(font), QFont(font), QFont(_maths_family())
        self._words.setPixelSize(round(size * 0.92))
        self._heading.setPixelSize(size)
        self._heading.setWeight(QFont.Weight.DemiBold)
        self._numbers.setPixelSize(self._em)
        self._advance = lru_cache(maxsize=2048)(QFontMetricsF(self._numbers).horizontalAdvance)
        self._boxes = lru_cache(maxsize=128)(self._boxes_of)

    def lay_out(self, blocks: list[Block]) -> tuple[list[tuple[float, Box]], float]:
        """Return each line with its baseline, and the height of them all."""
        placed, y = list[tuple[float, Box]](), 0.0
        for block in blocks:
            if placed and isinstance(block, Heading):
                y += 0.7 * self._em
            for box in self._boxes(block):
                placed.append((round(y + box.above), box))
                y += box.above + box.below + 0.4 * self._em
        return placed, y

    def paint(self, painter: QPainter, placed: list[tuple[float, Box]], top: float, bottom: float) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        for baseline, box in placed:
            if baseline + box.below >= top and baseline - box.above <= bottom:
                painter.setPen(QPen(QColor(self._style.foreground), self._em / 16))
                painter.setFont(self._numbers)
                box.draw(painter, 0.0, baseline)

    def _boxes_of(self, block: Block) -> list[Box]:
        return (
            [self._paragraph(block)] if isinstance(block, Heading | Paragraph) else list(self._wrapped(block))
        )

    def _paragraph(self, block: Heading | Paragraph) -> Box:
        font, colour = (
            (self._heading, self._style.foreground)
            if isinstance(block, Heading)
            else (self._words, self._style.muted)
        )
        height = QFontMetricsF(font).boundingRect(QRectF(0, 0, self._width, 0), _WRAPPED, block.text).height()

        def draw(painter: QPainter, x: float, y: float) -> None:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            painter.drawText(QRectF(x, y, self._width, height), _WRAPPED, block.text)

        return Box(self._width, 0, height, draw)

    def _wrapped(self, line: Line) -> Iterator[Box]:
        gap, groups = 0.28 * self._em, list[list[Box]]()
        starts = []  # whether each group begins a statement of its own, which wants more room before it
        for before, piece in zip((None, *line), line, strict=False):
            if isinstance(piece, str) or (isinstance(piece, Numbers) and isinstance(before, Numbers)):
                groups.append([])
                starts.append(isinstance(piece, str) and not piece.startswith(("=", r"\leq")))
            groups[-1].append(self._piece(piece))
        row, space = list[Box](), Box(0.9 * self._em, 0, 0, lambda *_: None)
        for group, start in zip(groups, starts, strict=True):
            box = _joined(group, gap)
            longer = [*row, space, box] if row and start else [*row, box]
            if row and _joined(longer, gap).width > self._width:
                yield self._fitted(_joined(row, gap))
                longer = [box] if start else [space, box]  # a statement that goes on is indented
            row = longer
        yield self._fitted(_joined(row, gap))

    def _fitted(self, box: Box) -> Box:
        if box.width <= self._width:
            return box
        shrink = self._width / box.width

        def draw(painter: QPainter, x: float, y: float) -> None:
            painter.save()
            painter.translate(x, y)
            painter.scale(shrink, shrink)
            box.draw(painter, 0, 0)
            painter.restore()

        return Box(self._width, box.above * shrink, box.below * shrink, draw)

    def _piece(self, piece: str | Numbers | Matrix) -> Box:
        if isinstance(piece, Matrix):
            return self._matrix(piece)
        if isinstance(piece, str) and piece != "=":
            image, above = formula_picture(piece, self._em, self._style.foreground, self._ratio)
            size = image.deviceIndependentSize()
            return Box(
                size.width(),
                above,
                size.height() - above,
                lambda p, x, y: p.drawImage(QPointF(round(x), y - above), image),
            )
        text = piece if isinstance(piece, str) else piece.text
        return Box(
            self._advance(text),
            0.8 * self._em,
            0.25 * self._em,
            lambda p, x, y: p.drawText(QPointF(x, y), text),
        )

    def _matrix(self, matrix: Matrix) -> Box:
        em, rows = self._em, matrix.rows
        widths = [max(map(self._advance, column)) for column in zip(*rows, strict=True)]
        width, half = sum(widths) + 0.7 * em * len(widths), _ROW * em * len(rows) / 2

        def draw(painter: QPainter, x: float, y: float) -> None:
            top = y - _AXIS * em - half
            for edge, turn in ((x, 0.25 * em), (x + width, -0.25 * em)):
                corners = (
                    (edge + turn, top),
                    (edge, top),
                    (edge, top + 2 * half),
                    (edge + turn, top + 2 * half),
                )
                painter.drawPolyline([QPointF(round(a) + 0.5, round(b) + 0.5) for a, b in corners])
            for line, row in enumerate(rows):
                right, baseline = x - 0.35 * em, top + (_ROW * (line + 0.5) + 0.36) * em
                for text, column in zip(row, widths, strict=True):
                    right += column + 0.7 * em
                    spare = (column - self._advance(text)) / 2 if text in "⋮⋯⋱" else 0
                    painter.drawText(QPointF(right - self._advance(text) - spare, baseline), text)

        return Box(width + 1, half + _AXIS * em, half - _AXIS * em, draw)
