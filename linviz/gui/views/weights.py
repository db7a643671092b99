"""The Weights view."""

from __future__ import annotations

from functools import partial

import numpy as np

from linviz.analysis.my_line import with_manual_line
from linviz.analysis.views.training import with_gradient_descent
from linviz.analysis.views.weights import WeightsData, penalty_is_on
from linviz.arrays import Floats
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import shown
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.inputs import ComboBox
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.gui.widgets import Label, with_accessible_text
from linviz.plots.views.weights import WeightsPlot
from linviz.scene.scene import Scene
from linviz.solver import SolverError

_KEY_STEP = 0.02  # of the axes


class WeightsView(PlotView[WeightsData]):
    """Shows contours of the loss over two parameters, with the path of training."""

    hint = "Drag, or use the arrow keys, to move the line. Click, or press Enter, to start training there."
    caption_lines = 3

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, WeightsPlot)
        self.axes = tuple(
            with_accessible_text(ComboBox(), f"Parameter {way}", f"The parameter that runs {way} the map.")
            for way in ("across", "up")
        )
        self._offered: object = None
        for axis, choice in enumerate(self.axes):
            choice.currentIndexChanged.connect(partial(self._choose, axis))
        self.add_row(self.caption)
        across, up = Label("Across", wrap=False), Label("Up", wrap=False)
        self.add_row(across, self.axes[0], up, self.axes[1], stretching=(1, 3))
        tip = "Give both axes the same scale, so that a narrow valley looks narrow."
        self.equal_scales = self.bind.check("Equal scales", tip, shown("equal_scales"))
        tip = "Draw the loss alone, and the penalty as the region that it allows."
        self.penalty_apart = self.bind.check("Penalty apart", tip, shown("penalty_apart"))
        self.add_row(self.equal_scales, self.penalty_apart, stretching=(0, 1))
        self.bind.follow(penalty_is_on, self.penalty_apart.setEnabled)

    def redraw(self) -> None:
        super().redraw()
        offer = (
            ((), (0, 0)) if isinstance(self.view_data, str) else (self.view_data.choices, self.view_data.axes)
        )
        if offer != self._offered:
            self._offered = offer
            for choice, chosen in zip(self.axes, offer[1], strict=True):
                choice.set_items(offer[0], chosen)

    def _choose(self, axis: int, index: int) -> None:
        """Put a parameter on an axis. Picking the other axis's parameter swaps the two."""
        if (view_data := self.current()) is not None:
            chosen, axes = self.axes[axis].itemData(index), list(view_data.axes)
            if chosen == axes[1 - axis]:
                axes.reverse()
            axes[axis] = chosen
            self.document.show("Change parameters", weight_axes=tuple(axes))

    def start_gesture(self, view_data: WeightsData, pointer: Pointer) -> Gesture | None:
        if not pointer.inside:
            return None
        return Drag(
            self.document,
            pointer,
            "Move my line",
            lambda scene, to: self._with_line(scene, view_data, to.position),
            lambda: self._start_at(view_data, pointer.position),
        )

    def on_arrow_key(self, view_data: WeightsData, across: float, up: float) -> None:
        if view_data.here is not None:
            position = view_data.here + np.multiply((across, up), view_data.limits.size) * _KEY_STEP
            if (scene := self._with_line(self.document.scene, view_data, position)) is not None:
                self.document.commit(scene, "Move my line", merge_id="move-my-line")

    def on_enter_key(self, view_data: WeightsData) -> None:
        if view_data.here is not None:
            self._start_at(view_data, view_data.here)

    def _with_line(self, scene: Scene, view_data: WeightsData, position: Floats) -> Scene | None:
        if view_data.result.fit is None or view_data.result.fit.per_class:
            self.document.refused.emit(
                "One line cannot stand for three classes. Pick a positive class first."
            )
            return None
        parameters = view_data.parameters_at(position)
        return with_manual_line(scene, parameters[:-1], parameters[-1])

    def _start_at(self, view_data: WeightsData, position: Floats) -> None:
        """Start training at a point or, for a model with no steps, put the user's line there."""
        document, scene = self.document, self.document.scene
        if "start" not in scene.model.options:
            if (with_line := self._with_line(scene, view_data, position)) is not None:
                document.commit(with_line, "Move my line")
            return
        start = tuple(view_data.parameters_at(position).tolist())
        try:
            document.commit(
                with_gradient_descent(scene, view_data.result).with_settings(start=start),
                "Start training here",
            )
        except SolverError as error:
            document.refused.emit(str(error))


VIEW = WeightsView
