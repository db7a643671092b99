"""The ROC view."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Slot
from PySide6.QtWidgets import QPushButton

from linviz.analysis.views.roc import RocData
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import shown
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.inputs import SpinBox
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.gui.widgets import Label, ems, with_accessible_text
from linviz.plots.views.roc import RocPlot
from linviz.scene.scene import Scene

_MODES = (("roc", "ROC"), ("precision-recall", "Precision-recall"))
_KEY_STEP = 0.01  # of the curve's corners


class RocView(PlotView[RocData]):
    """Shows the ROC or the precision-recall curve. Dragging along it sets the threshold."""

    hint = "Drag along the curve, or use the arrow keys, to move the threshold. Click it to select a point."

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, RocPlot)
        tip = "Plot recall against the false positive rate, or precision against recall."
        self.mode = self.bind.choice("Curve", tip, shown("roc_mode"), lambda _: _MODES)
        tip = "The cost of a false negative, where a false positive costs 1."
        self.cost = self.bind.number("Cost of a miss", tip, shown("miss_cost"), SpinBox(1e-6, 1e6, 1.0))
        self.best = with_accessible_text(
            QPushButton(), "Best threshold", "Set the threshold that costs least on the training points."
        )
        self.bind.follow(
            lambda scene: "Fewest errors" if scene.display.miss_cost == 1 else "Least cost", self.best.setText
        )
        self.cost.setButtonSymbols(SpinBox.ButtonSymbols.NoButtons)
        self.cost.setMaximumWidth(ems(3))
        self.mode.setMinimumWidth(ems(4))
        self.best.clicked.connect(self._use_best)
        self.add_row(self.caption)
        self.add_row(self.mode, Label("Miss ×", wrap=False), self.cost, self.best)
        self.bind.follow(lambda _: self.document.withholds_best, self.best.setHidden)

    def redraw(self) -> None:
        super().redraw()
        usable = not isinstance(self.view_data, str) and self.view_data.result.threshold is not None
        for control in (self.cost, self.best):
            control.setEnabled(usable)

    @Slot()
    def _use_best(self) -> None:
        scene, view_data = self.document.scene, self.current()
        if view_data is not None and view_data.result.threshold is not None:
            threshold = view_data.best_threshold(scene.display.miss_cost)
            self.document.commit(replace(scene, threshold=threshold), "Move threshold")

    def start_gesture(self, view_data: RocData, pointer: Pointer) -> Gesture | None:
        if view_data.result.threshold is None:
            return None
        threshold_curve = view_data.curves[0].threshold_curve
        operating_points = threshold_curve.drawn
        coordinates = threshold_curve.coordinates(operating_points, view_data.precision_recall)

        def moved(scene: Scene, to: Pointer) -> Scene:
            nearest = np.hypot(*((coordinates - to.position) / to.per_point).T).argmin()
            return replace(scene, threshold=view_data.threshold_for(int(operating_points[nearest])))

        return Drag(self.document, pointer, "Move threshold", moved, lambda: self.pick(view_data, pointer))

    def on_arrow_key(self, view_data: RocData, across: float, up: float) -> None:
        scene, fit = self.document.scene, view_data.result.shown
        threshold_curve = view_data.curves[0].threshold_curve
        if fit is not None and view_data.result.threshold is not None:
            last, step = len(threshold_curve.true_positives) - 1, across + up
            operating_point = threshold_curve.operating_point_at(fit.cutoff(scene.threshold))
            operating_point += int(np.sign(step)) * max(1, int(abs(step) * _KEY_STEP * last))
            threshold = view_data.threshold_for(min(max(operating_point, 0), last))
            self.document.commit(
                replace(scene, threshold=threshold), "Move threshold", merge_id="move-threshold"
            )

    def on_enter_key(self, view_data: RocData) -> None:
        if not self.document.withholds_best:
            self._use_best()


VIEW = RocView
