"""The threshold as a slider, a number and a sentence."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Slot
from PySide6.QtWidgets import QHBoxLayout, QWidget

from linviz.analysis.thresholds import NEAREST_TO_CERTAIN, tidy_threshold
from linviz.gui.bindings import Bindings, setting
from linviz.gui.document import Document
from linviz.gui.inputs import Slider, SpinBox
from linviz.gui.panels.model import OptionsSection, positive_classes
from linviz.gui.widgets import MUTED, Label, SteadyLabel, with_accessible_text, without_margins
from linviz.scene.scene import Scene
from linviz.scene.validation import MAX_WEIGHT

_NOTCHES = 200
_NO_LINE = "It applies once there is a line."
_TIP = "A point is predicted positive when the model's output reaches this. Moving it needs no refit."


class ThresholdControl(QWidget):
    """The decision threshold's slider and number box."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._span = document, (0.0, 1.0)
        self.slider = with_accessible_text(Slider(0, _NOTCHES), "Threshold slider", _TIP)
        self.box = with_accessible_text(SpinBox(), "Threshold", _TIP)
        self.box.setObjectName("threshold")
        layout = without_margins(QHBoxLayout(self), 6)
        layout.addWidget(self.slider, 1)
        layout.addWidget(self.box)
        bind = Bindings(self, document)
        bind.follow(lambda scene: scene.model.scale, self._use_scale)
        bind.slide(self.slider, "Move threshold", self._slid)
        self.box.valueChanged.connect(self._typed)
        document.result_changed.connect(self._show)
        self._show()

    def _use_scale(self, scale: str | None) -> None:
        with QSignalBlocker(self.box), QSignalBlocker(self.slider):
            probability = scale == "probability"
            edge = NEAREST_TO_CERTAIN
            self.box.setRange(*((edge, 1 - edge) if probability else (-MAX_WEIGHT, MAX_WEIGHT)))
            self.slider.setRange(probability, _NOTCHES - probability)
        self.setEnabled(scale is not None)

    def _slid(self, scene: Scene, notch: int) -> Scene:
        result, (low, high) = self._document.current_result, self._span
        if result is None:
            return scene
        return replace(scene, threshold=tidy_threshold(result, low + (high - low) * notch / _NOTCHES))

    @Slot(float)
    def _typed(self, value: float) -> None:
        self._document.commit(
            replace(self._document.scene, threshold=value), "Move threshold", merge_id="move-threshold"
        )

    @Slot()
    def _show(self) -> None:
        result, summary, scene = self._document.current_result, self._document.summary, self._document.scene
        if result is None:
            return
        probability = scene.model.scale == "probability"
        self.setEnabled(result.threshold is not None)
        low, high = self._span = summary.threshold_span or ((0.0, 1.0) if probability else (-1.0, 1.0))
        default = None if result.shown is None else result.shown.default_threshold
        threshold = next(t for t in (scene.threshold, default, (low + high) / 2) if t is not None)
        self.box.setSingleStep((high - low) / 100 or 0.01)
        self.box.set_value(threshold)
        self.slider.set_position((threshold - low) / (high - low or 1) * _NOTCHES)


class ThresholdSection(OptionsSection):
    """The section for the decision threshold and the positive class."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Threshold", "Where the model's output is cut into two classes.")
        self._document, self._rule = document, SteadyLabel(Label(tone=MUTED))
        self.add(ThresholdControl(document))
        self.add(self._rule)
        tip = "The class that high scores stand for. With three or more, it is set against all the others."
        picker = self.bind.choice("Positive class", tip, setting("positive"), positive_classes)
        self.add_option("positive", "Positive class", picker)
        document.result_changed.connect(self._show_rule)
        document.result_dropped.connect(self._show_rule)

    @Slot()
    def _show_rule(self) -> None:
        self._rule.set_text(self._document.summary.rule or _NO_LINE)
