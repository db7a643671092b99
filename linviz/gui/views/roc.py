"""The ROC view."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Slot
from PySide6.QtWidgets import QPushButton

from linviz.analysis.views.roc import Roc
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import shown
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.inputs import NumberBox
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.gui.widgets import Label, described, ems
from linviz.plots.views.roc import RocPlot
from linviz.scene.scene import Scene

_MODES = (("roc", "ROC"), ("precision-recall", "Precision-recall"))
_KEY_STEP = 0.01  # of the curve's corners


class RocView(PlotView[Roc]):
    hint = "Drag along the curve, or use the arrow keys, to move the threshold. Click it to select a point."

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, RocPlot)
        tip = "Plot recall against false alarms, or precision against recall."
        self.mode = self.bind.choice("Curve", tip, shown("roc_mode"), lambda _: _MODES)
        tip = "What missing a positive costs, where a false alarm costs 1."
        self.cost = self.bind.number("Cost of a miss", tip, shown("miss_cost"), NumberBox(1e-6, 1e6, 1.0))
        self.best = described(
            QPushButton(), "Best threshold", "Set the threshold that costs least on the training points."
        )
        self.bind.follow(
            lambda scene: "Fewest errors" if scene.display.miss_cost == 1 else "Least cost", self.best.setText
        )
        self.cost.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        self.cost.setMaximumWidth(ems(3))
        self.best.clicked.connect(self._use_best)
        self.add_row(self.caption)
        self.add_row(self.mode, Label("Miss ×", wrap=False), self.cost, self.best)

    def present(self) -> None:
        super().present()
        usable = not isinstance(self.finding, str) and self.finding.result.threshold is not None
        for control in (self.cost, self.best):
            control.setEnabled(usable)

    @Slot()
    def _use_best(self) -> None:
        scene, finding = self.document.scene, self.current()
        if finding is not None and finding.result.threshold is not None:
            threshold = finding.best_threshold(scene.display.miss_cost)
            self.document.commit(replace(scene, threshold=threshold), "Move threshold")

    def begin(self, finding: Roc, pointer: Pointer) -> Gesture | None:
        if finding.result.threshold is None:
            return None
        ranking = finding.curves[0].ranking
        corners = ranking.drawn
        places = ranking.places(corners, finding.precision_recall)

        def moved(scene: Scene, to: Pointer) -> Scene:
            nearest = np.hypot(*((places - to.place) / to.per_point).T).argmin()
            return replace(scene, threshold=finding.threshold_for(int(corners[nearest])))

        return Drag(self.document, pointer, "Move threshold", moved, lambda: self.pick(finding, pointer))

    def nudge(self, finding: Roc, across: float, up: float) -> None:
        scene, fit, ranking = self.document.scene, finding.result.shown, finding.curves[0].ranking
        if fit is not None and finding.result.threshold is not None:
            last, step = len(ranking.hits) - 1, across + up
            corner = ranking.corner_at(fit.cut(scene.threshold))
            corner += int(np.sign(step)) * max(1, int(abs(step) * _KEY_STEP * last))
            threshold = finding.threshold_for(min(max(corner, 0), last))
            self.document.commit(replace(scene, threshold=threshold), "Move threshold", merge=True)

    def enter(self, finding: Roc) -> None:
        self._use_best()


VIEW = RocView
