"""The right panel."""

from __future__ import annotations

from PySide6.QtCore import Qt, Slot

from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.panels.confusion import ConfusionSection
from linviz.gui.panels.metrics import MetricsRow
from linviz.gui.panels.probe import ProbeSection
from linviz.gui.sections import Section, SidePanel
from linviz.gui.widgets import GOOD, MUTED, PLAIN, WARNING, Label, ems, with_accessible_text

_TONES = {"ok": GOOD, "diverged": WARNING, "refused": WARNING}
_NARROWEST, _WIDEST = 20.0, 26.8  # ems
_ROOM_FOR_OTHERS = 50  # ems, for the left panel and the plane
_LONGEST_IN_LARGE_TYPE = 70
_LONGEST_IN_PLACE = 330  # a longer equation would push the scores out of sight


class ResultsPanel(SidePanel):
    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__("Results", _WIDEST)
        self._document = document
        self._equation = with_accessible_text(
            Label(scale=1.2), "Equation", "The model's score, in the units of your data."
        )
        self._small_equation = with_accessible_text(
            Label(), "Equation", "The model's score, in the units of your data."
        )
        self._long_equation = with_accessible_text(
            Label(), "Equation", "The model's score, in the units of your data."
        )
        self._key = Label(tone=MUTED)
        self._boundary = with_accessible_text(
            Label(tone=MUTED), "Boundary", "Where the score equals the threshold."
        )
        self._status = with_accessible_text(Label(), "Status", "How the fit ended.")
        self._figures, self._test_figures = MetricsRow(), MetricsRow(scale=1.2)
        self._errors, self._test_note = Label(), Label(tone=MUTED)
        self.probe = ProbeSection(document)

        result = Section("Result", "The fitted line and how well it does.")
        for widget in (self._equation, self._small_equation, self._key, self._boundary, self._status):
            result.add(widget)
        result.add(self._figures)
        result.add(self._test_figures)
        result.add(self._test_note)
        self._long_section = Section("Equation", "The model's score, term by term.", folded=True)
        self._long_section.add(self._long_equation)
        self._confusion_section = ConfusionSection(document, appearance)
        self.confusion = self._confusion_section.matrix
        tip = "How much each weight would vary from one sample of points to the next."
        self._errors_section = Section("Standard errors", tip, folded=True)
        self._errors_section.add(self._errors)
        self._long_equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.add(result, self._long_section, self._confusion_section)

        document.result_changed.connect(self._show)
        document.result_dropped.connect(self._show)
        appearance.changed.connect(self._show)
        self._long_section.heading.toggled.connect(self._show)

    def fit_to_window(self, window_width: int) -> None:
        """In large type it gives up some room to the plane."""
        self.set_width(min(max((window_width - ems(_ROOM_FOR_OTHERS)) / ems(1), _NARROWEST), _WIDEST))

    def add_views(self, views: Section) -> None:
        self.add(views, self.probe, self._errors_section)

    @Slot()
    def _show(self) -> None:
        result, summary = self._document.result, self._document.summary
        length = len(summary.equation)
        self._equation.set_text(summary.equation if length <= _LONGEST_IN_LARGE_TYPE else "")
        self._small_equation.set_text(
            summary.equation if _LONGEST_IN_LARGE_TYPE < length <= _LONGEST_IN_PLACE else ""
        )
        folded = length > _LONGEST_IN_PLACE
        self._long_section.setVisible(folded)
        unfolded = folded and self._long_section.heading.isChecked()
        self._long_equation.setText(f"{summary.equation}\n{summary.key}".strip() if unfolded else "")
        self._key.set_text("" if folded else summary.key)
        self._boundary.set_text(
            summary.boundary and f"Boundary: {summary.boundary}".replace("\n", "\nthat is, ")
        )

        tone = (
            _TONES.get(result.status, PLAIN)
            if result and not result.by_hand and result.step is None
            else PLAIN
        )
        if tone != self._status.foregroundRole():
            self._status.setForegroundRole(tone)
        self._status.set_text(f"✓ {summary.status}" if tone is GOOD else summary.status)
        self._figures.set_text(summary.figures)
        self._test_figures.set_text(summary.test_figures, " (test)")
        self._test_note.set_text(summary.test_note)
        self._errors_section.setVisible(bool(summary.standard_errors))
        self._errors.setText(summary.standard_errors)

        metrics = None if result is None else result.train
        counts = None if metrics is None else metrics.confusion
        self._confusion_section.setVisible(counts is not None)
