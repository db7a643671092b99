"""The Resample view, which also hands its lines to the plane."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Slot
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from linviz.analysis.truth import has_truth
from linviz.analysis.views.bias_variance import BiasVariance
from linviz.analysis.views.resample import ResampleData, charts, chosen_chart
from linviz.analysis.views.resample_captions import BIAS_VARIANCE_HEADING
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import shown
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.held_bar import HeldControl
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.inputs import ComboBox
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.gui.widgets import PLAIN, with_accessible_text, without_margins
from linviz.plots.views.resample import ResamplePlot, sweep_positions
from linviz.scene.display import MANY_RESAMPLES
from linviz.scene.scene import Scene
from linviz.solver import OPTIONS


def _sources(scene: Scene) -> list[tuple[object, str]]:
    fresh = has_truth(scene) or scene.display.resample_source == "truth"
    return [
        ("bootstrap", "Bootstrap"),
        ("shuffle", "Shuffle"),
        *([("truth", "Fresh samples")] if fresh else []),
    ]


def _prediction_columns(scene: Scene) -> tuple[str, ...]:
    """The features that a prediction is made at, but for those that have a slider under the plane."""
    if scene.display.resample_statistic != "prediction" or chosen_chart(scene) in OPTIONS:
        return ()
    return tuple(name for name in scene.features if name not in scene.held_columns)


def with_samples(scene: Scene, many: bool) -> Scene:
    """Draw one more sample, or fill up to a thousand. After a thousand, either starts a new series."""
    count, seed = scene.display.resample_count, scene.display.resample_seed
    if count >= MANY_RESAMPLES:
        count, seed = 0, (seed + 1) % 2**64
    return scene.with_display(resample_count=MANY_RESAMPLES if many else count + 1, resample_seed=seed)


class ResampleView(PlotView[ResampleData]):
    """Shows how a weight or a prediction varies over many refits."""

    hint = "Enter draws one more sample."
    caption_lines = 3

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, ResamplePlot)
        tip = "Draw rows with replacement, deal the outcomes out at random, or generate new points."
        self.source = self.bind.choice("Source of samples", tip, shown("resample_source"), _sources)
        tip = "Show the samples' values, each one's confidence interval, or bias² and variance."
        field = chosen_chart, shown("resample_chart")[1]
        self.chart = self.bind.choice("Resample chart", tip, field, lambda scene: charts(scene).items())
        self.statistic = with_accessible_text(
            ComboBox(), "Resampled statistic", "What is read from each refit."
        )
        self.draw_one = self._button("Draw one", "Draw one more sample, and see its points.", many=False)
        self.draw_many = self._button(
            f"Draw {MANY_RESAMPLES:,}", "Fill up the series, or draw a new one.", many=True
        )
        self._offered: list[tuple[object, str]] = []
        self._places = without_margins(QVBoxLayout(), 2)
        self._place_controls: list[HeldControl] = []

        self.caption.setForegroundRole(PLAIN)
        self.column.insertWidget(0, self.caption)
        self.add_row(self.source, self.statistic, stretching=(0, 1))
        self.add_row(self.draw_one, self.draw_many, self.chart, stretching=(0, 1, 2))
        self.column.addLayout(self._places)
        self.statistic.currentIndexChanged.connect(self._pick_statistic)
        self.bind.follow(lambda scene: len(charts(scene)) > 1, self.chart.setVisible)
        self.bind.follow(_prediction_columns, self._offer_places)

    @property
    def update_interval(self) -> float:
        """Longer than other views', since each update also repaints the lines on the plane."""
        return 0.046

    def _button(self, text: str, tip: str, many: bool) -> QWidget:
        button = with_accessible_text(QPushButton(text), text, tip)
        button.clicked.connect(lambda: self._draw(many))
        return button

    def _draw(self, many: bool) -> None:
        self.document.commit(with_samples(self.document.scene, many), "Draw samples", merge_id="draw-samples")

    @Slot()
    def _pick_statistic(self) -> None:
        kind, index = self.statistic.currentData().split()
        self.document.show("Change resampled statistic", resample_statistic=kind, resample_index=int(index))

    def _offer_places(self, columns: tuple[str, ...]) -> None:
        if columns == tuple(control.column for control in self._place_controls):
            return
        for control in self._place_controls:
            control.hide()
            control.deleteLater()
        self._place_controls = [HeldControl(self.document, (column,)) for column in columns]
        for control in self._place_controls:
            self._places.addWidget(control)

    @Slot(object)
    def set_view_data(self, view_data: ResampleData | str) -> None:
        withholds = self.document.withholds_best
        if withholds and not isinstance(view_data, str) and isinstance(view_data.chart, BiasVariance):
            view_data = replace(view_data, caption=BIAS_VARIANCE_HEADING)
        super().set_view_data(view_data)

    def redraw(self) -> None:
        super().redraw()
        view_data = None if isinstance(self.view_data, str) else self.view_data
        self.document.show_cloud(None if view_data is None else view_data.cloud)
        self.statistic.setEnabled(view_data is not None and not isinstance(view_data.chart, BiasVariance))
        if view_data is not None:
            offered: list[tuple[object, str]] = [(f"{e.kind} {e.index}", e.name) for e in view_data.estimands]
            if offered != self._offered:
                self._offered = offered
                self.statistic.set_items(offered)
            self.statistic.set_value(f"{view_data.estimand.kind} {view_data.estimand.index}")

    def on_enter_key(self, view_data: ResampleData) -> None:
        self._draw(many=False)

    def start_gesture(self, view_data: ResampleData, pointer: Pointer) -> Gesture | None:
        """On the chart of bias² and variance, a click or a drag sets the degree or the penalty."""
        chart, document = view_data.chart, self.document
        if not (isinstance(chart, BiasVariance) and pointer.inside):
            return None
        values, name = chart.option.sweep, f"Change {chart.option.label}"

        def using(scene: Scene, to: Pointer) -> Scene:
            nearest = np.abs(sweep_positions(chart, values) - to.position[0]).argmin()
            return scene.with_settings(**{chart.option.name: values[nearest]})

        return Drag(document, pointer, name, using)


VIEW = ResampleView
