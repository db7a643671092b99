"""The Path view."""

from __future__ import annotations

from linviz.analysis.views.path import PathData, path_option, with_strength
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import setting, shown
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.plots.views.path import PathPlot
from linviz.scene.scene import Scene
from linviz.solver import OPTIONS

_PENALTIES = (("l1", "Lasso"), ("l2", "Ridge"))
_KEY_STEP = 0.25  # decades
_UNDO_TEXT = "Change λ"


class PathView(PlotView[PathData]):
    """Shows every weight against λ. Dragging sets λ."""

    hint = "Click, drag or use the arrow keys to set λ. The far left is 0."

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, PathPlot)
        field = path_option, shown("path_penalty")[1]
        self.penalty = self.bind.choice("Penalty", "The penalty whose λ varies.", field, lambda _: _PENALTIES)
        option = OPTIONS["standardize"]
        self.standardize = self.bind.check(option.label, option.help, setting(option.name))
        self.add_row(self.caption)
        self.add_row(self.penalty, self.standardize)

    def redraw(self) -> None:
        super().redraw()
        for control in (self.penalty, self.standardize):
            control.setEnabled(not isinstance(self.view_data, str))

    def start_gesture(self, view_data: PathData, pointer: Pointer) -> Gesture | None:
        def moved(scene: Scene, to: Pointer) -> Scene:
            return with_strength(scene, view_data.option, view_data.axis.strength_at(to.position[0]))

        return Drag(self.document, pointer, _UNDO_TEXT, moved) if pointer.inside else None

    def on_arrow_key(self, view_data: PathData, across: float, up: float) -> None:
        scene, axis, step = self.document.scene, view_data.axis, (across + up) * _KEY_STEP
        strength = getattr(scene.settings, view_data.option)
        moved = axis.strength_at(max(axis.position(strength) + step, axis.decades[0]))
        if step < 0 and moved >= strength:
            moved = 0.0
        self.document.commit(with_strength(scene, view_data.option, moved), _UNDO_TEXT, merge_id="path")


VIEW = PathView
