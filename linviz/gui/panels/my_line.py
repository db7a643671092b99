"""The hand-placed line: its weights, its steepness and how it scores."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QPushButton

from linviz.analysis.my_line import with_manual_line, with_scaled_line
from linviz.analysis.numbers import to_subscript
from linviz.gui.bindings import FIT_SHOWN, Bindings
from linviz.gui.document import Document
from linviz.gui.inputs import Slider, SpinBox
from linviz.gui.sections import Section
from linviz.gui.widgets import Label, SteadyLabel, with_accessible_text
from linviz.scene.scene import ManualLine, Scene

_TYPED_WEIGHTS = 2
_NOTCHES_PER_DECADE = 25


def _parameters(scene: Scene) -> tuple[float, ...]:
    return (0.0,) if scene.my_line is None else (*scene.my_line.weights, scene.my_line.intercept)


def _has_parameter(place: int, scene: Scene) -> bool:
    if place < 0:
        return scene.has_intercept or _parameter(place, scene) != 0
    return place < len(_parameters(scene)) - 1


def _parameter(place: int, scene: Scene) -> float:
    values = _parameters(scene)
    return values[min(place, len(values) - 1)]


def _with_parameter(place: int, scene: Scene, value: float) -> Scene:
    values = list(_parameters(scene))
    values[min(place, len(values) - 1)] = value
    return with_manual_line(scene, np.array(values[:-1]), values[-1])


class MyLineSection(Section):
    """The section for the line that the user places by hand.

    A brief one, for a lesson's step, has only what sets the line, and leaves the numbers to the step.
    """

    removed = Signal()

    def __init__(self, document: Document, brief: bool = False) -> None:
        super().__init__("My line", "A line of your own, scored like a fitted one.")
        self._document = document
        self._drawn_at: float | None = None  # the length of w that the middle of the slider stands for
        bind = Bindings(self, document)
        for place in (*range(_TYPED_WEIGHTS), -1):
            name = f"w{to_subscript(place + 1)}" if place >= 0 else "b"
            field = partial(_parameter, place), partial(_with_parameter, place)
            box = bind.number(name, "Type this part of z = w·x + b.", field, SpinBox(digits=4))
            self.add(box, name)
            bind.follow(partial(_has_parameter, place), partial(self.show_row, box))

        tip = "Scale w and b together: the probabilities change, and the P = 0.5 line stays where it is."
        self._steepness = with_accessible_text(
            Slider(-2 * _NOTCHES_PER_DECADE, 2 * _NOTCHES_PER_DECADE), "Steepness", tip
        )
        self.add(self._steepness, "Steep")
        bind.slide(self._steepness, "Change steepness", self._steepen)
        bind.follow(lambda scene: scene.my_line, self._place_slider)
        bind.follow(
            lambda scene: scene.model.scale == "probability" if brief else scene.model.is_classifier,
            partial(self.show_row, self._steepness),
        )
        if not brief:
            self._add_objectives_and_buttons(bind)

    def _add_objectives_and_buttons(self, bind: Bindings) -> None:
        tip = "d is a point's distance from the line, and y is +1 or −1 by its class."
        self._objectives = SteadyLabel(with_accessible_text(Label(), "Objectives of my line", tip))
        self.add(self._objectives)
        self._document.result_changed.connect(self._show_objectives)
        self.add(bind.check("Reveal the best fit", "Draw the model's own line beside yours.", FIT_SHOWN))
        remove = QPushButton("Remove my line")
        remove.clicked.connect(self.remove_line)
        self.add(with_accessible_text(remove, "Remove my line", "Go back to the model's fit."))

    def _place_slider(self, line: ManualLine | None) -> None:
        length = math.hypot(*line.weights) if line else 0.0
        if not length:
            self._drawn_at = None
            return
        if self._drawn_at is None or not 0.009 < length / self._drawn_at < 101:
            self._drawn_at = length
        self._steepness.set_position(math.log10(length / self._drawn_at) * _NOTCHES_PER_DECADE)

    def _steepen(self, scene: Scene, notch: int) -> Scene:
        result = self._document.current_result
        if result is None or scene.my_line is None or self._drawn_at is None:
            return scene
        length = self._drawn_at * 10 ** (notch / _NOTCHES_PER_DECADE)
        return with_scaled_line(result, scene, length / math.hypot(*scene.my_line.weights))

    @Slot()
    def remove_line(self) -> None:
        self._document.commit(replace(self._document.scene, my_line=None), "Remove my line")
        self.removed.emit()

    @Slot()
    def _show_objectives(self) -> None:
        self._objectives.set_text(self._document.summary.objectives)
