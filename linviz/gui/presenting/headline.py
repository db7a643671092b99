"""The top of the presenting screen: the equation, and the key numbers."""

from __future__ import annotations

from PySide6.QtCore import QRect, Qt, QTimer, Slot
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from linviz.analysis.result import Result
from linviz.analysis.summary import Figures, Summary, heading
from linviz.gui.document import Document
from linviz.gui.panels.metrics import MetricsRow
from linviz.gui.panels.status import NOTICE_TIME
from linviz.gui.widgets import MUTED, WARNING, ElidedLabel, ems, tooltip

# The equation's sizes, each with whether it may wrap, from the best: one line reads better than two.
_STYLES = (
    *((scale, False) for scale in (1.75, 1.5, 1.3, 1.15)),
    *((scale, True) for scale in (1.3, 1.15, 1.0)),
)
_HEIGHT = 4.9  # ems
_LONGEST_WITH_RULE = 60  # characters; a longer equation needs the room
_LONGEST = 300  # characters; no longer equation would fit
_FLAGS = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


class FittedText(QWidget):
    """Paints a text in the largest type that has room for it, or else a shorter text."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: tuple[str, ...] = ()
        self.setAccessibleName("Equation")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def set_texts(self, *texts: str) -> None:
        """Give the texts to choose from, the best first."""
        self.texts = texts
        self.setAccessibleDescription(texts[0])
        self.update()

    def fitted(self) -> tuple[str, QFont]:
        """Return the text that is painted, and its font."""
        font, room = self.font(), QRect(0, 0, self.width(), 0)
        for text in self.texts:
            for scale, wraps in _STYLES if len(text) <= _LONGEST else ():
                font.setPointSizeF(self.font().pointSizeF() * scale)
                needed = QFontMetrics(font).boundingRect(room, _FLAGS, text)
                is_whole = wraps or QFontMetrics(font).size(0, text).width() <= self.width()
                if is_whole and needed.height() <= self.height() and needed.width() <= self.width():
                    return text, font
        return "", font

    def paintEvent(self, event: QPaintEvent) -> None:
        text, font = self.fitted()
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.drawText(self.rect(), _FLAGS, text)


def _remark(result: Result | None, summary: Summary) -> str:
    """What an audience must know to read the equation. That a fit went well goes without saying."""
    if result is None or result.is_manual or result.step is not None:
        return summary.status
    if result.status == "separable" and summary.fallback_penalty:
        return f"The classes separate completely. {summary.fallback_penalty}."
    if result.status != "ok":
        return summary.status
    rule = summary.rule if len(summary.equation) <= _LONGEST_WITH_RULE else ""
    return summary.key.replace("\n", ",  ") or rule


def _key_numbers(result: Result | None, summary: Summary) -> Figures:
    if summary.test_figures:
        # The user's own line has test figures even if every row is held out.
        training = [(value, f"training {name}") for value, name in summary.figures[:1]]
        value, name = summary.test_figures[0]
        return *training, (value, f"test {name}")
    if result is None or not len(result.rows):
        return ()
    if result.scene.model.is_classifier and summary.figures:
        return summary.figures[:2]
    count = len(result.rows) if result.train is None else result.train.count
    return *summary.figures[:2], (f"{count:,}", "point" if count == 1 else "points")


class Headline(QWidget):
    """The equation, the key numbers and any warning, at a fixed height so that the plane never moves."""

    def __init__(self, document: Document) -> None:
        super().__init__(autoFillBackground=True)
        self._document = document
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.equation, self.remark, self.numbers = FittedText(), ElidedLabel(MUTED), MetricsRow(1.75, gap=1.8)
        grid = QGridLayout(self)
        grid.setContentsMargins(ems(1.4), ems(0.8), 0, ems(0.1))
        grid.setHorizontalSpacing(ems(1.5))
        grid.setVerticalSpacing(0)
        grid.addWidget(self.equation, 0, 0)
        grid.addWidget(self.remark, 1, 0)
        grid.addWidget(self.numbers, 0, 1, 2, 1, Qt.AlignmentFlag.AlignTop)
        grid.setRowStretch(0, 1)
        grid.setColumnStretch(0, 1)
        self.setFixedHeight(ems(_HEIGHT))
        self._notice = QTimer(self, singleShot=True, interval=NOTICE_TIME)
        self._notice.timeout.connect(self._show)
        document.result_changed.connect(self._show)
        document.result_dropped.connect(self._show)
        document.committed.connect(self._notice.stop)
        document.refused.connect(self.show_warning)
        document.warned.connect(self.show_warning)
        self._show()

    @Slot(str)
    def show_warning(self, text: str) -> None:
        self.remark.setForegroundRole(WARNING)
        self.remark.set_text(text)
        self.remark.show()
        self._notice.start()

    @Slot()
    def _show(self) -> None:
        document = self._document
        result, summary, title = document.result, document.summary, heading(document.scene)
        if result is not None and summary.equation:
            self.equation.set_texts(
                summary.equation, f"{document.scene.model.title}:  {result.formula}", title
            )
        else:
            self.equation.set_texts(title)
        self.numbers.set_text(_key_numbers(result, summary))
        if not self._notice.isActive():
            self.remark.setForegroundRole(MUTED)
            self.remark.set_text(_remark(result, summary))
            self.remark.setVisible(bool(self.remark.whole))
            if not document.in_gesture:
                self.remark.setToolTip(tooltip(self.remark.whole))  # a long one is cut short
