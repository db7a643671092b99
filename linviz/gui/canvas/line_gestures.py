"""Gestures that move the threshold, the user's own line and the view."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linviz.analysis.my_line import with_line_through
from linviz.analysis.result import Result
from linviz.analysis.slices import Slice
from linviz.analysis.thresholds import tidy_threshold
from linviz.arrays import Floats
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.plots.model_lines import output_at
from linviz.scene.display import Limits


class MoveThreshold(Gesture):
    """The boundary, or with one feature the level line, stays under the mouse."""

    name = "Move threshold"
    drag_threshold = 2.5

    def __init__(
        self,
        document: Document,
        start: Pointer,
        result: Result,
        by_height: bool,
        on_click: Callable[[], None],
    ) -> None:
        super().__init__(document, start)
        self._result, self._by_height, self._on_click = result, by_height, on_click

    def click(self) -> None:
        self._on_click()

    @np.errstate(all="ignore")
    def drag(self, pointer: Pointer) -> None:
        fit = self._result.shown
        assert fit is not None
        if self._by_height:
            threshold = output_at(fit, pointer.position[1])
        else:
            whole = Slice.of(self._result)
            threshold = fit.threshold_at(whole.decision_function(pointer.position[: len(whole.axes)])[0])
        if np.isfinite(threshold):
            self.show(replace(self.base, threshold=tidy_threshold(self._result, threshold)))


class PlaceLine(Gesture):
    """The line runs through a pivot and the mouse or, with no pivot, slides along with the mouse.

    With no intercept it cannot slide, and its pivot is the origin.
    """

    name = "Place my line"
    drag_threshold = 2.5

    def __init__(
        self,
        document: Document,
        start: Pointer,
        result: Result,
        limits: Limits,
        pivot: Floats | None,
        ends: Floats,
    ) -> None:
        super().__init__(document, start)
        self._result, self._limits, self._pivot, self._ends = result, limits, pivot, ends

    def drag(self, pointer: Pointer) -> None:
        if not self.base.has_intercept:
            first, second = np.zeros(2), pointer.position
        elif self._pivot is None:
            first, second = self._ends + (pointer.position - self.start.position)
        else:
            first, second = self._pivot, pointer.position
        scene = with_line_through(self._result, self.document.scene, self._limits, first, second)
        if scene is not self.document.scene:
            self.show(scene)


class Pan(Gesture):
    """Dragging shifts the limits of the axes."""

    name = "Pan"

    def __init__(self, document: Document, start: Pointer, limits: Limits) -> None:
        super().__init__(document, start)
        self._limits = limits

    def drag(self, pointer: Pointer) -> None:
        dx, dy = ((self.start.pixel - pointer.pixel) / self.start.point * self.start.per_point).tolist()
        limits = self._limits.shifted(dx, 0.0 if self.base.axes.y is None else dy)
        if limits.drawable:
            self.show(self.base.with_display(limits=limits))
