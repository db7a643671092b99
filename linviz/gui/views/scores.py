"""The Scores view, in which the threshold can be dragged."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linviz.analysis.my_line import with_manual_line
from linviz.analysis.result import Result
from linviz.analysis.thresholds import tidy_threshold
from linviz.analysis.views.logistic_terms import turning_point
from linviz.analysis.views.residuals import residual_column
from linviz.analysis.views.scores_data import ScoresData
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import shown
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import GRAB_LINE, Pointer
from linviz.gui.document import Document
from linviz.gui.inputs import ComboBox
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.plots.views.scores import ScoresPlot
from linviz.scene.scene import Scene
from linviz.wording import shorten

_MODES = (
    ("curve", "By score"),
    ("loss", "By loss"),
    ("probability", "By probability"),
    ("sigmoid", "Sigmoid"),
    ("log-sigmoid", "Log sigmoid"),
    ("angle", "Sum by angle"),
    ("calibration", "Calibration"),
)
_RESIDUAL_MODES = (
    ("fitted", "By fitted value"),
    ("column", "By column"),
    ("qq", "Normal Q-Q"),
    ("leverage", "By leverage"),
    ("cook", "Cook's distance"),
    ("loss", "By loss"),
    ("weight", "By weight"),
)
_KEY_STEP = 0.02  # of the axis
_KEY_TURN = 5.0  # degrees


def _is_by_column(scene: Scene) -> bool:
    return not scene.model.is_classifier and scene.display.residuals_by == "column"


def _columns(scene: Scene) -> list[tuple[object, str]]:
    return [(name, shorten(name, 60)) for name in scene.data.names] if _is_by_column(scene) else []


def _turned(result: Result, scene: Scene, degrees: float) -> Scene:
    """Turn the user's line until w, with its length kept, is at this angle."""
    assert result.shown is not None
    angle = np.radians(degrees)
    weights = np.hypot(*result.shown.weights) * np.array([np.cos(angle), np.sin(angle)])
    return with_manual_line(scene, weights, result.cutoff - weights @ turning_point(result))


class ScoresView(PlotView[ScoresData]):
    """Shows a classifier's scores, or a regression's residuals."""

    hint = "Drag, or use the arrow keys, to move the threshold or turn My line. Click a point to select it."

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, ScoresPlot)
        tip = "Plot the points by score or by loss, or check whether the probabilities come true."
        self.mode = self.bind.choice("Scores mode", tip, shown("scores_mode"), lambda _: _MODES)
        tip = "Look for a pattern in the residuals, for heavy tails, or for a point that pulls the line."
        self.residuals = self.bind.choice(
            "Residual plot", tip, shown("residuals_by"), lambda _: _RESIDUAL_MODES
        )
        for choice in (self.mode, self.residuals):
            choice.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        field = residual_column, shown("residual_column")[1]
        self.against = self.bind.choice("Residuals against", "Any column of the table.", field, _columns)
        self.add_row(self.caption, self.mode, self.residuals)
        self.add_row(self.against)
        self.bind.follow(_is_by_column, self.against.setVisible)
        self.bind.follow(lambda scene: scene.model.is_classifier, self.mode.setVisible)
        self.bind.follow(lambda scene: scene.model.is_classifier, self.residuals.setHidden)

    def start_gesture(self, view_data: ScoresData, pointer: Pointer) -> Gesture | None:
        result, fit = view_data.result, view_data.result.shown
        if view_data.kind == "angle" and result.is_manual:
            return Drag(
                self.document, pointer, "Turn my line", lambda s, to: _turned(result, s, to.position[0])
            )
        if view_data.kind != "curve" or fit is None or result.threshold is None:
            return super().start_gesture(view_data, pointer)
        away = abs(pointer.position - (result.cutoff, result.threshold)) / pointer.per_point
        by_height = away[1] <= GRAB_LINE and away[0] > 2 * GRAB_LINE

        def moved(scene: Scene, to: Pointer) -> Scene:
            threshold = to.position[1] if by_height else fit.threshold_at(to.position[0])
            return replace(scene, threshold=tidy_threshold(result, threshold))

        return Drag(self.document, pointer, "Move threshold", moved, lambda: self.pick(view_data, pointer))

    def on_arrow_key(self, view_data: ScoresData, across: float, up: float) -> None:
        scene, fit = self.document.scene, view_data.result.shown
        if view_data.handle is not None and view_data.result.is_manual:
            turned = _turned(view_data.result, scene, view_data.handle[0] + (across + up) * _KEY_TURN)
            self.document.commit(turned, "Turn my line", merge_id="turn-my-line")
        elif view_data.kind == "curve" and fit is not None:
            cutoff = fit.cutoff(scene.threshold) + (across + up) * _KEY_STEP * view_data.limits.size[0]
            threshold = tidy_threshold(view_data.result, fit.threshold_at(cutoff))
            self.document.commit(
                replace(scene, threshold=threshold), "Move threshold", merge_id="move-threshold"
            )


VIEW = ScoresView
