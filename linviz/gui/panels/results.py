"""The right panel."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QTimer, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QSlider

from linviz.analysis.summary import heading
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import Bindings, toggle_fit_shown
from linviz.gui.document import Document
from linviz.gui.links import Links
from linviz.gui.panels.coefficients import CoefficientsPanel, EquationLabels
from linviz.gui.panels.confusion import ConfusionSection
from linviz.gui.panels.metrics import MetricsRow
from linviz.gui.sections import Section, SidePanel
from linviz.gui.widgets import GOOD, MUTED, PLAIN, WARNING, Label, ems, with_accessible_text
from linviz.wording import shorten

_LAYOUT_WAIT = 50  # milliseconds
_ANY_HEIGHT = 2**24 - 1  # Qt's QWIDGETSIZE_MAX
_TONES = {"ok": GOOD, "diverged": WARNING, "refused": WARNING}
_NARROWEST, _USUAL, _WIDEST = 20.0, 26.8, 36.0  # ems
_SHARE = 0.25  # of a wide window
_ROOM_FOR_OTHERS = 50  # ems, for the left panel and the plane


class ResultsPanel(SidePanel):
    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__("Results", _USUAL)
        self._document = document
        self.equation, self.coefficients = EquationLabels(document), CoefficientsPanel(document)
        self._status = with_accessible_text(Label(), "Status", "How the fit ended.")
        self._figures, self._test_figures = MetricsRow(), MetricsRow(scale=1.2)
        self._remarks = Label(tone=MUTED)
        self._reveal = Links()
        tip = "Show the fit and its numbers again. The key H does this too."
        self._reveal.add("show", "Show the line", tip, partial(toggle_fit_shown, document))
        self._reveal.show_only(["show"])

        result = Section("Result", "The fitted line and how well it does.")
        for widget in (
            self.equation,
            self._status,
            self._reveal,
            self._figures,
            self._test_figures,
            self._remarks,
            self.coefficients,
        ):
            result.add(widget)
        self._confusion_section = ConfusionSection(document, appearance)
        self.confusion = self._confusion_section.matrix
        self.add(result, self._confusion_section)
        self._is_steady = False
        self._after_layout = QTimer(self, singleShot=True, interval=0)
        self._after_layout.timeout.connect(self._fit_coefficients)
        grid = self.coefficients.grid
        for signal in (self.verticalScrollBar().rangeChanged, grid.reshaped, grid.selection_changed):
            signal.connect(lambda: self._after_layout.start())

        bind = Bindings(self, document)
        bind.follow(lambda scene: scene.display.line, self._reveal.setHidden)
        bind.follow(heading, lambda text: result.heading.setText(shorten(text, 46)))
        document.result_changed.connect(self._show)
        document.result_dropped.connect(self._show)
        appearance.changed.connect(self._show)

    def fit_to_window(self, window_ems: float) -> None:
        """In large type it gives up some room to the plane, and in a wide window it takes more."""
        wanted = min(max(_USUAL, _SHARE * window_ems), _WIDEST)
        self.set_width(max(_NARROWEST, min(window_ems - _ROOM_FOR_OTHERS, wanted)))

    def add_views(self, views: Section) -> None:
        self.add(views)
        self.set_stretching(views, views.heading.isChecked())
        views.heading.toggled.connect(partial(self.set_stretching, views))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._after_layout.start()

    @Slot()
    def _fit_coefficients(self) -> None:
        """Shorten the table of weights, which scrolls by itself, so that the whole panel need not."""
        grid, content = self.coefficients.grid, self.widget()
        if grid.isVisible() and content is not None and not self._is_steady:
            grid.take_spare_height(self.height() - content.heightForWidth(self.width()))

    def _keep_steady(self) -> None:
        """While a slider in this panel is held, fix every height, so that the slider stays under the hand."""
        focus = QApplication.focusWidget()
        is_held = isinstance(focus, QSlider) and focus.isSliderDown() and self.isAncestorOf(focus)
        if is_held != self._is_steady:
            self._is_steady = is_held
            for part in filter(None, (self.widget(), *self.findChildren(Section))):
                part.setMinimumHeight(part.height() if is_held else 0)
                part.setMaximumHeight(part.height() if is_held else _ANY_HEIGHT)
            if not is_held and focus is not None and self.isAncestorOf(focus):  # once the layout has grown
                QTimer.singleShot(_LAYOUT_WAIT, focus, partial(self.ensureWidgetVisible, focus, 0, ems(1)))

    @Slot()
    def _show(self) -> None:
        self._keep_steady()
        result, summary = self._document.result, self._document.summary
        self.equation.refresh()
        self.coefficients.refresh()
        tone = (
            _TONES.get(result.status, PLAIN)
            if result and not result.is_manual and result.step is None
            else PLAIN
        )
        if tone != self._status.foregroundRole():
            self._status.setForegroundRole(tone)
        # A short sentence keeps the room of the last, so that nothing below bounces in a drag.
        is_passing = self._document.in_gesture or (result is not None and result.provisional)
        self._status.setMinimumHeight(self._status.height() if is_passing and self._status.text() else 0)
        self._status.set_text(f"✓ {summary.status}" if tone is GOOD else summary.status)
        self._figures.set_text(summary.figures)
        if not (self._is_steady and self._test_figures.isHidden()):  # else there is no room for them yet
            self._test_figures.set_text(summary.test_figures, " (test)")
            self._remarks.set_text(" ".join(filter(None, [summary.baseline, summary.test_note])))

        metrics = None if result is None else result.train
        counts = None if metrics is None else metrics.confusion
        self._confusion_section.setVisible(counts is not None)
