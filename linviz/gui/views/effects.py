"""The Effects view."""

from __future__ import annotations

from functools import partial

from matplotlib.transforms import Bbox
from PySide6.QtCore import QRectF, Slot
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLayout

from linviz.analysis.views.effects import Effect, EffectsData, current_feature
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import shown
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.held_input import UNDO_TEXT, HeldInput
from linviz.gui.links import Link
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.gui.widgets import ems, row
from linviz.plots.style import blend
from linviz.plots.views.effects import HEADING, EffectsPlot
from linviz.scene.scene import Scene
from linviz.wording import shorten

_TEXT_SCALE = 0.88
_KEY_STEP = 0.05  # of a panel's width


class EffectsView(PlotView[EffectsData]):
    """Shows the prediction along each feature, with an input for its held value above each panel."""

    hint = (
        "Drag in a panel, or type above it, to hold its feature at another value. "
        "Left and Right move a feature, and Up and Down pick which."
    )
    caption_lines = 3

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, EffectsPlot)
        self.inputs: list[HeldInput] = []
        self.feature = self.bind.choice(
            "Feature",
            "Go to this feature's panel.",
            (current_feature, shown("effects_feature")[1]),
            lambda scene: enumerate(shorten(name, 40) for name in scene.features),
        )
        self.previous = Link("Previous features", "Show the panels of the features before these.")
        self.next = Link("Next features", "Show the panels of the features after these.")
        for link, text, step in ((self.previous, "‹ Previous", -1), (self.next, "Next ›", 1)):
            link.setText(text)
            link.clicked.connect(partial(self._turn_page, step))
        self.pager = row(self.feature, self.previous, self.next)
        self.add_row(self.caption)
        self.add_row(self.pager)
        self.pager.hide()
        self.bind.follow(
            lambda scene: len(scene.features) > 2,
            lambda two_rows: self.canvas.setMinimumHeight(ems(22 if two_rows else 11)),
        )
        self.canvas.mpl_connect("resize_event", lambda _: self.refresh())
        appearance.changed.connect(self.refresh)

    @property
    def plot(self) -> EffectsPlot:
        plot: EffectsPlot = self.canvas.plot
        return plot

    def describe(self, view_data: EffectsData) -> str:
        return f"{', '.join(view_data.headline)}. {view_data.caption}"

    def redraw(self) -> None:
        super().redraw()
        if (view_data := self.plot.view_data) is None:
            self._place_inputs([])
            return
        panels = self.plot.panels(view_data)
        self._place_inputs(panels)
        self.pager.setVisible(len(panels) < len(view_data.result.scene.features))

    def _place_inputs(self, panels: list[tuple[Effect, Bbox]]) -> None:
        """Lay an input over the right of each panel's heading."""
        while len(self.inputs) < len(panels):
            self.inputs.append(held := HeldInput(self.document, self))  # the canvas has a palette of its own
            held.layout().setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)  # type: ignore[union-attr]
            held.levels.setMinimumWidth(1)
        font = self.font()
        font.setPointSizeF(_TEXT_SCALE * font.pointSizeF())
        style, palette = self.plot.style, QPalette()
        # In the dark theme a box has no edge, so its face must differ from the plot's.
        face = blend(style.background, style.foreground, 0.14) if style.dark else style.background
        palette.setColor(QPalette.ColorRole.Base, face)
        ratio, heading = self.canvas.device_pixel_ratio, HEADING * self.plot.em
        for held, (effect, box) in zip(self.inputs, panels, strict=False):
            width = self.plot.value_width(effect, box)
            left, top = box.x1 - width, self.canvas.figure.bbox.height - box.y1 - 0.92 * heading
            place = QRectF(left / ratio, top / ratio, width / ratio, 0.86 * heading / ratio)
            held.setGeometry(place.translated(self.canvas.pos()).toRect())
            held.setFont(font)
            held.box.setPalette(palette)
            held.show_feature(effect.axis.variable.column)
        for index, held in enumerate(self.inputs):
            held.setVisible(index < len(panels))

    @Slot()
    def _turn_page(self, step: int) -> None:
        if (view_data := self.current()) is not None:
            scene, size = self.document.scene, self.plot.page_size(view_data)
            page = (current_feature(scene) // size + step) % -(-len(scene.features) // size)
            self.document.show("Change feature", effects_feature=page * size)

    def start_gesture(self, view_data: EffectsData, pointer: Pointer) -> Gesture | None:
        for effect, box in self.plot.panels(view_data):
            if box.padded(0.4 * self.plot.em).contains(*pointer.pixel):
                return Drag(self.document, pointer, UNDO_TEXT, partial(_held_under, effect, box))
        return None

    def on_arrow_key(self, view_data: EffectsData, across: float, up: float) -> None:
        scene, feature = self.document.scene, current_feature(self.document.scene)
        if up:
            feature = (feature + (-1 if up > 0 else 1)) % len(scene.features)
            self.document.show("Change feature", "effects-feature", effects_feature=feature)
        elif effect := next((e for e in view_data.effects if e.feature == feature), None):
            axis, name = effect.axis, scene.features[feature]
            value, step = scene.held_values[name], across * _KEY_STEP * (axis.span[1] - axis.span[0])
            # Levels and whole numbers take longer steps to move at all.
            moves = (axis.value_at(axis.coordinate(value) + step * 1.5**n) for n in range(14))
            moved = next((other for other in moves if other != value), value)
            self.document.commit(scene.with_held(name, moved), UNDO_TEXT, merge_id=("held", name))


def _held_under(effect: Effect, box: Bbox, scene: Scene, pointer: Pointer) -> Scene:
    """Return the scene with a panel's feature held at the value under the pointer."""
    (low, high), share = effect.axis.span, float(pointer.pixel[0] - box.x0) / box.width
    scene = scene.with_held(effect.axis.variable.column, effect.axis.value_at(low + share * (high - low)))
    return scene.with_display(effects_feature=effect.feature)


VIEW = EffectsView
