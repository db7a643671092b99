"""The 3D view."""

from __future__ import annotations

import numpy as np

from linviz.analysis.views.surface import SurfaceData
from linviz.analysis.views.viewpoint import best_turn
from linviz.gui.appearance import Appearance
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.plots.views.surface import ELEVATIONS, SurfacePlot
from linviz.scene.scene import Scene

_DEGREES_PER_POINT = 0.6
_KEY_STEP = 7.5  # degrees


def _rotated(turn: tuple[float, float], across: float, up: float) -> tuple[float, float]:
    """Return the elevation and azimuth after a drag. The near side of the cube follows the pointer."""
    elevation, azimuth = float(np.clip(turn[0] - up, *ELEVATIONS)), (turn[1] - across + 180) % 360 - 180
    return round(elevation, 1), round(azimuth, 1)


class SurfaceView(PlotView[SurfaceData]):
    """Shows the fitted surface in 3D. Dragging rotates it."""

    hint = "Drag, or use the arrow keys, to turn it; Enter turns it back. Click a point to select it."

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, SurfacePlot)
        self.add_row(self.caption)

    @property
    def update_interval(self) -> float:
        """Seconds between updates: longer unless it is being rotated, as it is slow to paint."""
        return super().update_interval * (2 if self.gesture is None else 1)

    def start_gesture(self, view_data: SurfaceData, pointer: Pointer) -> Gesture | None:
        def turned(scene: Scene, to: Pointer) -> Scene:
            across, up = ((to.pixel - pointer.pixel) / to.point * _DEGREES_PER_POINT).tolist()
            return scene.with_display(turn=_rotated(scene.display.turn, across, up))

        return Drag(self.document, pointer, "Turn 3D view", turned, lambda: self.pick(view_data, pointer))

    def on_arrow_key(self, view_data: SurfaceData, across: float, up: float) -> None:
        turn = _rotated(self.document.scene.display.turn, across * _KEY_STEP, up * _KEY_STEP)
        self.document.show("Turn 3D view", merge_id="turn-3d-view", turn=turn)

    def on_enter_key(self, view_data: SurfaceData) -> None:
        self.document.show("Turn 3D view", turn=best_turn(view_data.result))


VIEW = SurfaceView
