"""The left panel."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from linviz.gui.appearance import Appearance
from linviz.gui.bindings import Bindings
from linviz.gui.document import Document
from linviz.gui.panels.columns import ColumnsSection
from linviz.gui.panels.compare import CompareSection
from linviz.gui.panels.confusion import ConfusionSection
from linviz.gui.panels.metrics import KeyNumbers
from linviz.gui.panels.model import ModelSection, ShapeSection, TrainingSection
from linviz.gui.panels.my_line import MyLineSection
from linviz.gui.panels.show import ShowSection
from linviz.gui.panels.threshold import ThresholdSection
from linviz.gui.sections import SidePanel
from linviz.scene.scene import Scene


class ControlsPanel(SidePanel):
    """While presenting it keeps the key numbers, the threshold, and what the lesson's step asks for."""

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__("Controls", 18.6)
        self._document, self._appearance = document, appearance
        self.columns, self.my_line = ColumnsSection(document), MyLineSection(document)
        self._sections: dict[str, QWidget] = {
            "numbers": KeyNumbers(document),
            "model": ModelSection(document),
            "threshold": ThresholdSection(document),
            "confusion": ConfusionSection(document, appearance),
            "my line": self.my_line,
            "columns": self.columns,
            "shape": ShapeSection(document),
            "training": TrainingSection(document),
            "compare": CompareSection(document),
            "show": ShowSection(document),
        }
        self.add(*self._sections.values())
        Bindings(self, document).follow(self._wanted, self._show_only)
        appearance.changed.connect(self._on_appearance)

    def _wanted(self, scene: Scene) -> set[str]:
        if self._appearance.presenting:
            names = {"numbers", "threshold", *(self._document.workspace.page.step.controls)}
        else:
            names = set(self._sections) - {"numbers", "confusion"}
        return names - {"" if scene.model.is_classifier else "threshold", "" if scene.my_line else "my line"}

    def _show_only(self, names: set[str]) -> None:
        for name, section in self._sections.items():
            section.setVisible(name in names)

    def _on_appearance(self) -> None:
        self._show_only(self._wanted(self._document.scene))
        self.updateGeometry()
