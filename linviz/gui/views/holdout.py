"""The Test set view."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linviz.analysis.views.holdout import ValidationCurve, sweep_options, swept_option
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import shown
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.inputs import Slider, SpinBox
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.gui.widgets import Label, with_accessible_text
from linviz.plots.views.holdout import ValidationCurvePlot, positions
from linviz.scene.scene import Scene
from linviz.scene.validation import MAX_TEST_SHARE

_NOTCH = 5  # per cent


def _split(scene: Scene, **changes: float) -> Scene:
    return replace(scene, split=replace(scene.split, **changes))  # type: ignore[arg-type]


class HoldoutView(PlotView[ValidationCurve]):
    """Shows the validation curve, with controls for the test set."""

    hint = "Click, drag or use the arrow keys to give the model that degree or penalty."
    caption_lines = 3

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, ValidationCurvePlot)
        tip = "The share of the points that the fit never sees. They are drawn hollow."
        self.share = with_accessible_text(Slider(0, round(100 * MAX_TEST_SHARE / _NOTCH)), "Test share", tip)
        self.share.setPageStep(2)
        said = Label(wrap=False)
        said.setMinimumWidth(said.fontMetrics().horizontalAdvance("Hold out 00%"))
        self.bind.slide(
            self.share, "Change test share", lambda scene, notch: _split(scene, share=notch * _NOTCH / 100)
        )
        self.bind.follow(lambda scene: 100 * scene.split.share / _NOTCH, self.share.set_position)
        self.bind.follow(lambda scene: f"Hold out {scene.split.share:.0%}", said.setText)
        field = (lambda scene: scene.split.seed), (lambda scene, seed: _split(scene, seed=seed))
        self.seed = self.bind.number(
            "Test seed", "Picks which points are held out.", field, SpinBox(0, 2**31 - 1, 1)
        )
        swept = (lambda scene: swept_option(scene).name), shown("sweep")[1]
        self.sweep = self.bind.choice("Sweep", "What the curves vary.", swept, sweep_options)
        self.sweep.setSizeAdjustPolicy(self.sweep.SizeAdjustPolicy.AdjustToContents)
        self.add_row(self.caption, self.sweep)
        self.add_row(said, self.share, Label("Seed", wrap=False), self.seed, stretching=(1,))

    def redraw(self) -> None:
        super().redraw()
        self.sweep.setEnabled(not isinstance(self.view_data, str))

    def _using(self, scene: Scene, view_data: ValidationCurve, position: float) -> Scene:
        nearest = np.abs(positions(view_data, view_data.values) - position).argmin()
        return scene.with_settings(**{view_data.option: view_data.values[nearest]})

    def start_gesture(self, view_data: ValidationCurve, pointer: Pointer) -> Gesture | None:
        document, name = self.document, f"Change {view_data.name}"
        if not pointer.inside:
            return None
        return Drag(
            document,
            pointer,
            name,
            lambda scene, to: self._using(scene, view_data, to.position[0]),
            lambda: document.commit(self._using(document.scene, view_data, pointer.position[0]), name),
        )

    def on_arrow_key(self, view_data: ValidationCurve, across: float, up: float) -> None:
        scene = self.document.scene
        own = getattr(scene.settings, view_data.option) or view_data.values[0] / 10
        position = float(positions(view_data, own)) + float(np.sign(across + up))
        self.document.commit(
            self._using(scene, view_data, position), f"Change {view_data.name}", merge_id=view_data.option
        )


VIEW = HoldoutView
