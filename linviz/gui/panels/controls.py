"""The left panel."""

from __future__ import annotations

from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QWidget

from linviz.gui.appearance import Appearance
from linviz.gui.bindings import Bindings
from linviz.gui.document import Document
from linviz.gui.panels.compare import CompareSection
from linviz.gui.panels.generator import GeneratorSection, adjustable_generator
from linviz.gui.panels.model import (
    CurveSection,
    ModelSection,
    PenaltySection,
    TrainingSection,
    offered_penalties,
)
from linviz.gui.panels.my_line import MyLineSection
from linviz.gui.panels.question import QuestionSection
from linviz.gui.panels.rows import RowsSection
from linviz.gui.panels.threshold import ThresholdSection
from linviz.gui.sections import Section, SidePanel
from linviz.scene.scene import Scene

_NARROWEST, _USUAL = 16.5, 18.6  # ems
_SHARE = 0.28  # of the window, at most


class ControlsPanel(SidePanel):
    """The question, the model and the threshold, and then a folded row for everything else."""

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__("Controls", _USUAL)
        self._document = document
        self.question, self.rows = QuestionSection(document), RowsSection(document)
        self.my_line, self.generator = MyLineSection(document), GeneratorSection(document)
        self._threshold, self._penalty = ThresholdSection(document), PenaltySection(document)
        # Each section, under the name by which a lesson's step asks for it.
        self._sections: dict[QWidget, str] = {
            self.question: "columns",
            ModelSection(document): "model",
            self._threshold: "threshold",
            self.my_line: "my line",
            self.generator: "generator",
            self.rows: "rows",
            CurveSection(document): "shape",
            self._penalty: "shape",
            TrainingSection(document): "training",
            CompareSection(document): "compare",
        }
        self._unfolded_for_work: list[Section] = []
        self.add(*self._sections)
        for section in self.findChildren(Section):
            section.heading.clicked.connect(lambda _=False, section=section: self._reveal(section))
        Bindings(self, document).follow(self._wanted, self._show_only)
        appearance.changed.connect(self.updateGeometry)
        document.workspace_changed.connect(self._unfold_for_work)

    def fit_to_window(self, window_ems: float) -> None:
        """In large type it gives up some room to the plane."""
        self.set_width(min(max(_SHARE * window_ems, _NARROWEST), _USUAL))

    def _wanted(self, scene: Scene) -> list[QWidget]:
        applies: dict[object, object] = {
            self._threshold: scene.model.is_classifier,
            self.my_line: scene.my_line,
            self.generator: adjustable_generator(scene),
            self._penalty: offered_penalties(scene),
        }
        return [section for section in self._sections if applies.get(section, True)]

    def _show_only(self, wanted: list[QWidget]) -> None:
        for section in self._sections:
            section.setVisible(section in wanted)

    def unfold(self, section: Section) -> None:
        """Unfold a section, and scroll to it."""
        section.heading.setChecked(True)
        self._reveal(section)

    @Slot()
    def _unfold_for_work(self) -> None:
        """Unfold what a lesson's step asks for, or a table's question. What the user unfolded stays."""
        workspace, scene = self._document.workspace, self._document.scene
        names: set[str] = set(workspace.page.step.controls)
        is_table = scene.locked or len(scene.data.columns) > 3
        if not workspace.is_lesson and (is_table or scene.target is None):
            names.add("columns")
        if not workspace.is_lesson and adjustable_generator(scene) and scene.display.line:
            names.add("generator")
        for section in self._unfolded_for_work:
            section.heading.setChecked(False)
        wanted = (s for s, name in self._sections.items() if name in names and isinstance(s, Section))
        self._unfolded_for_work = [section for section in wanted if not section.heading.isChecked()]
        for section in self._unfolded_for_work:
            section.heading.setChecked(True)

    def _reveal(self, section: Section) -> None:
        if section.heading.isChecked():  # once the layout has made room for it
            QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(section, 0, 0))
