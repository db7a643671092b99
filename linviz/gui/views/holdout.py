"""The Test set view."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Slot
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QStackedWidget, QWidget

from linviz.analysis.views.holdout import ValidationCurve, sweep_options, swept_option
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import Field, shown
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.inputs import Slider, SpinBox
from linviz.gui.links import Link
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.gui.widgets import Label, with_accessible_text, without_margins
from linviz.plots.views.holdout import ValidationCurvePlot, positions
from linviz.scene.scene import Scene
from linviz.scene.validation import MAX_TEST_SHARE

_NOTCH = 5  # per cent
_MAX_SLIDER_FOLDS = 20
_METHODS = {"hold-out": "Hold-out", "k-fold": "k folds", "leave-one-out": "Leave one out"}


def _split(scene: Scene, **changes: float) -> Scene:
    return replace(scene, split=replace(scene.split, **changes))  # type: ignore[arg-type]


class HoldoutView(PlotView[ValidationCurve]):
    """Shows the validation curve, with controls for the test set or the folds."""

    hint = "Click, drag or use the arrow keys to give the model that degree or penalty."

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, ValidationCurvePlot)
        tip = "Score each setting on a test set, or by cross-validation, in which every row is held out once."
        self.method = self.bind.choice("Validation", tip, shown("validation"), lambda _: _METHODS.items())
        swept = (lambda scene: swept_option(scene).name), shown("sweep")[1]
        self.sweep = self.bind.choice("Sweep", "What the curves vary.", swept, sweep_options)
        self.best = Link(
            "Use the best value", "Give the model the value with the least error on unseen rows."
        )
        self.best.clicked.connect(self._use_best)
        for choice in (self.method, self.sweep):
            choice.setSizeAdjustPolicy(choice.SizeAdjustPolicy.AdjustToContents)
        self.best.hide()
        pages = QStackedWidget()  # of one size, so that nothing moves when the method changes
        pages.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        for page in (self._hold_out_controls(), self._fold_controls(), QWidget()):
            pages.addWidget(page)
        self.bind.follow(lambda scene: list(_METHODS).index(scene.display.validation), pages.setCurrentIndex)
        self.add_row(self.caption)
        self.add_row(self.method, self.sweep, QWidget(), self.best, stretching=(2,))
        self.add_row(pages)

    def _hold_out_controls(self) -> QWidget:
        tip = "The share of the points that the fit never sees. They are drawn hollow."
        self.share = with_accessible_text(Slider(0, round(100 * MAX_TEST_SHARE / _NOTCH)), "Test share", tip)
        self.bind.slide(
            self.share, "Change test share", lambda scene, notch: _split(scene, share=notch * _NOTCH / 100)
        )
        self.bind.follow(lambda scene: 100 * scene.split.share / _NOTCH, self.share.set_position)
        field = (lambda scene: scene.split.seed), (lambda scene, seed: _split(scene, seed=seed))
        self.seed = self._seed_box("Test seed", "Picks which points are held out.", field)
        return self._slider_row(lambda scene: f"Hold out {scene.split.share:.0%}", self.share, self.seed)

    def _fold_controls(self) -> QWidget:
        tip = "The rows are dealt into this many folds. Each is predicted by a fit to the others."
        self.folds = with_accessible_text(Slider(2, _MAX_SLIDER_FOLDS), "Folds", tip)
        self.bind.slide(self.folds, "Change folds", shown("folds")[1])
        self.bind.follow(shown("folds")[0], self.folds.set_position)
        seed = self._seed_box("Fold seed", "Picks which rows share a fold.", shown("fold_seed"))
        return self._slider_row(lambda scene: f"{scene.display.folds} folds", self.folds, seed)

    def _seed_box(self, name: str, tip: str, field: Field) -> SpinBox:
        return self.bind.number(name, tip, field, SpinBox(0, 2**31 - 1, 1))

    def _slider_row(self, text: Callable[[Scene], str], slider: Slider, seed: SpinBox) -> QWidget:
        label, page = Label(wrap=False), QWidget()
        label.setMinimumWidth(label.fontMetrics().horizontalAdvance("Hold out 000%"))  # the slider stays put
        self.bind.follow(text, label.setText)
        slider.setPageStep(2)
        layout = without_margins(QHBoxLayout(page), 6)
        for widget in (label, slider, Label("Seed", wrap=False), seed):
            layout.addWidget(widget, 1 if widget is slider else 0)
        return page

    def redraw(self) -> None:
        super().redraw()
        curve = self.view_data
        if isinstance(curve, str) or curve.best in (None, curve.own[0]) or self.document.withholds_best:
            self.best.set_text("")
        else:
            self.best.set_text(f"Use best: {curve.best:g}")

    @Slot()
    def _use_best(self) -> None:
        if (curve := self.current()) is not None and curve.best is not None:
            scene = self.document.scene.with_settings(**{curve.option: curve.best})
            self.document.commit(scene, f"Change {curve.name}")

    def start_gesture(self, view_data: ValidationCurve, pointer: Pointer) -> Gesture | None:
        def moved(scene: Scene, to: Pointer) -> Scene:
            nearest = np.abs(positions(view_data, view_data.values) - to.position[0]).argmin()
            return scene.with_settings(**{view_data.option: view_data.values[nearest]})

        return Drag(self.document, pointer, f"Change {view_data.name}", moved) if pointer.inside else None

    def on_arrow_key(self, view_data: ValidationCurve, across: float, up: float) -> None:
        scene, values = self.document.scene, view_data.values
        own = getattr(scene.settings, view_data.option)
        further = [v for v in values if v > own] if across + up > 0 else [v for v in values[::-1] if v < own]
        if further:
            changed = scene.with_settings(**{view_data.option: further[0]})
            self.document.commit(changed, f"Change {view_data.name}", merge_id=view_data.option)


VIEW = HoldoutView
