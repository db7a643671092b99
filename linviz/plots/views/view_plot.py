"""What the views' plots share: a reason in place of a picture, steady axes, and the scene's own points."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic

import numpy as np

from linviz.analysis.result import Result
from linviz.analysis.views.calculator import F, ViewCalculator
from linviz.arrays import Floats, Ints
from linviz.plots.legend import LegendEntry, class_entries
from linviz.plots.marker_scales import marker_scales
from linviz.plots.painter import Painter
from linviz.plots.plot import BARE, AxesSpec, Plot
from linviz.plots.scatter import NO_ROWS, Points, marker_size, paint_halos, paint_markers
from linviz.scene.display import Display

_CAPTION_ROOM = 3.2  # ems above the axes of an animation
_ROOMY = 30  # ems of width from which markers have their full size


@dataclass(frozen=True, eq=False)
class ViewState(Generic[F]):
    """What one frame of a view is painted from: its data or a message, and the selected rows."""

    view_data: F | str  # or the reason why there is none
    selected: Ints = field(default_factory=lambda: NO_ROWS)  # among the rows in use; a sample of many
    steady: bool = False  # keep the axes as they are
    standalone: bool = False  # an export, which has to carry its own caption and key


class ViewPlot(Plot[ViewState[F]]):
    """The base class of the views' plots. It draws a message where a view does not apply."""

    calculator: ClassVar[type[ViewCalculator[Any]]]
    margins = (4.9, 3.5, 1.0, 1.2)
    fits_ticks = True

    def frame_of(self, view_data: F) -> AxesSpec:
        raise NotImplementedError

    def draw(self, painter: Painter, view_data: F) -> None:
        raise NotImplementedError

    def drawn_rows(self, view_data: F) -> tuple[Ints, Floats, Floats]:
        """The rows in use that can be picked in this picture, and their places in data coordinates."""
        return NO_ROWS, np.zeros(0), np.zeros(0)

    @property
    def view_data(self) -> F | None:
        return None if self.data is None or isinstance(self.data.view_data, str) else self.data.view_data

    @property
    def standalone(self) -> bool:
        return self.data is not None and self.data.standalone

    @property
    def _has_caption(self) -> bool:
        return self.standalone and not self.on_page

    @property
    def selected(self) -> Ints:
        return NO_ROWS if self.data is None else self.data.selected

    def frame_for(self, data: ViewState[F]) -> AxesSpec:
        if isinstance(data.view_data, str):
            return BARE
        frame, old = self.frame_of(data.view_data), self.frame
        if data.steady and old.visible and (frame.x_name, frame.y_name) == (old.x_name, old.y_name):
            return old
        return frame if frame.limits.drawable else BARE

    def display_of(self, data: ViewState[F]) -> Display | None:
        return None if isinstance(data.view_data, str) else data.view_data.result.scene.display

    def captions(self) -> list[str]:
        caption = "" if self.view_data is None else self.view_data.caption
        caption = caption.replace(".\n", ". ").replace("\n", " · ")
        return [caption.removesuffix(".") + "."] if caption else []

    def _box(self, visible: bool) -> tuple[int, int, int, int]:
        left, bottom, width, height = super()._box(visible)
        return left, bottom, width, height - (round(_CAPTION_ROOM * self.em) if self._has_caption else 0)

    def paint(self, painter: Painter, data: ViewState[F]) -> None:
        if isinstance(data.view_data, str) or self.frame is BARE:
            too_large = "These numbers are too large to draw."
            painter.paragraph(data.view_data if isinstance(data.view_data, str) else too_large)
            return
        self.draw(painter, data.view_data)
        if self._has_caption:
            with painter.unclipped():
                painter.paragraph(" ".join(self.captions()), 1 + 2.0 * painter.em / painter.box.height)

    def point_size(self, count: int) -> float:
        return marker_size(count) * min(1.0, max(0.8, self.size[0] / self.em / _ROOMY))

    def paint_points(self, painter: Painter, result: Result, rows: Ints, pixels: Floats, size: float) -> None:
        """Paint some of the rows in use, with the markers that they have on the plane."""
        scene, held_out = result.scene, result.rows.held_out
        outcomes = scene.partition.cases.outcomes
        codes = scene.codes[result.rows.in_table[rows]] if outcomes is None else outcomes[rows]
        hollow = None if held_out is None else held_out[rows]
        scales = marker_scales(result.rows.used.row_weights)
        points = Points(pixels[:, 0], pixels[:, 1], codes, scene.class_styles, hollow)
        paint_markers(
            painter, pixels, points if scales is None else replace(points, scales=scales[rows]), size
        )

    def paint_selection(self, painter: Painter, result: Result, pixels: Floats, size: float) -> None:
        """Paint the selected rows at `pixels`, on top, even if the sample passed them over."""
        if len(pixels):
            paint_halos(painter, pixels, size)
            self.paint_points(painter, result, self.selected, pixels, size)

    def class_entries(self, result: Result) -> list[LegendEntry]:
        has_test_set = result.rows.held_out is not None
        return class_entries(result.scene, self.style, has_test_set) if self.standalone else []


def rectangle(painter: Painter, left: float, right: float) -> Floats:
    """The corners of an upright band between two pixels."""
    bottom, top = painter.box.intervaly
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
