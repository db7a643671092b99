"""The left panel."""

from __future__ import annotations

from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QWidget

from linviz.gui.appearance import Appearance
from linviz.gui.bindings import Bindings
from linviz.gui.document import Document
from linviz.gui.panels.compare import CompareSection
from linviz.gui.panels.confusion import ConfusionSection
from linviz.gui.panels.metrics import KeyNumbers
from linviz.gui.panels.model import CurveSection, ModelSection, PenaltySection, TrainingSection
from linviz.gui.panels.my_line import MyLineSection
from linviz.gui.panels.question import QuestionSection
from linviz.gui.panels.rows import RowsSection
from linviz.gui.panels.threshold import ThresholdSection
from linviz.gui.sections import Section, SidePanel
from linviz.scene.scene import Scene


class ControlsPanel(SidePanel):
    """The question, the model and the threshold, and then a folded row for everything else.

    While presenting it keeps the key numbers, the threshold, and what the lesson's step asks for.
    """

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__("Controls", 18.6)
        self._document, self._appearance = document, appearance
        self.question, self.rows = QuestionSection(document), RowsSection(document)
        self.my_line = MyLineSection(document)
        # Each section, under the name by which a lesson's step asks for it.
        self._sections: dict[QWidget, str] = {
            KeyNumbers(document): "numbers",
            self.question: "columns",
            ModelSection(document): "model",
            ThresholdSection(document): "threshold",
            ConfusionSection(document, appearance): "confusion",
            self.my_line: "my line",
            self.rows: "rows",
            CurveSection(document): "shape",
            PenaltySection(document): "shape",
            TrainingSection(document): "training",
            CompareSection(document): "compare",
        }
        self._unfolded_for_work: list[Section] = []
        self.add(*self._sections)
        for section in self.findChildren(Section):
            section.heading.clicked.connect(lambda _=False, section=section: self._reveal(section))
        Bindings(self, document).follow(self._wanted, self._show_only)
        appearance.changed.connect(self._on_appearance)
        document.workspace_changed.connect(self._unfold_for_work)

    def _wanted(self, scene: Scene) -> set[str]:
        if self._appearance.presenting:
            names = {"numbers", "threshold", *(self._document.workspace.page.step.controls)}
        else:
            names = set(self._sections.values()) - {"numbers", "confusion"}
        return names - {"" if scene.model.is_classifier else "threshold", "" if scene.my_line else "my line"}

    def _show_only(self, names: set[str]) -> None:
        for section, name in self._sections.items():
            section.setVisible(name in names)

    @Slot()
    def _unfold_for_work(self) -> None:
        """Unfold what a lesson's step asks for, or a table's question. What the user unfolded stays."""
        workspace, scene = self._document.workspace, self._document.scene
        names: set[str] = set(workspace.page.step.controls)
        is_table = scene.locked or len(scene.data.columns) > 3
        if not workspace.is_lesson and (is_table or scene.target is None):
            names.add("columns")
        for section in self._unfolded_for_work:
            section.heading.setChecked(False)
        wanted = (s for s, name in self._sections.items() if name in names and isinstance(s, Section))
        self._unfolded_for_work = [section for section in wanted if not section.heading.isChecked()]
        for section in self._unfolded_for_work:
            section.heading.setChecked(True)

    def _reveal(self, section: Section) -> None:
        if section.heading.isChecked():  # once the layout has made room for it
            QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(section, 0, 0))

    def _on_appearance(self) -> None:
        self._show_only(self._wanted(self._document.scene))
        self.updateGeometry()
