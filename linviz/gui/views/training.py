"""The Training view. The buttons that play it belong to the ViewStack, so that they serve every view."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QProgressDialog, QPushButton

from linviz.analysis.result import Result
from linviz.analysis.views.training import TrainingCurve, with_gradient_descent
from linviz.gui.appearance import Appearance
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.views.plot_view import Drag, PlotView
from linviz.gui.widgets import with_accessible_text
from linviz.gui.worker import Cancelled
from linviz.plots.export import export_gif
from linviz.plots.views.training import TrainingPlot


class TrainingView(PlotView[TrainingCurve]):
    """Shows the loss at each step of training. Dragging moves through the steps."""

    hint = "Drag along the curve, or use the arrow keys, to go to a step."

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, TrainingPlot)
        name = "Train step by step"
        self.train = with_accessible_text(
            QPushButton(name), name, "Switch to gradient descent, whose steps can be replayed."
        )
        self.train.clicked.connect(self._train)
        self.add_row(self.caption, self.train)
        self.bind.follow(
            lambda scene: bool(scene.model.optimizers) and scene.settings.optimizer == "exact",
            self.train.setVisible,
        )

    @Slot()
    def _train(self) -> None:
        if (result := self.document.current_result) is not None:
            self.document.commit(with_gradient_descent(self.document.scene, result), self.train.text())

    def start_gesture(self, view_data: TrainingCurve, pointer: Pointer) -> Gesture | None:
        def scrub(to: Pointer) -> None:
            self.step_wanted.emit(int(np.abs(view_data.steps - to.position[0]).argmin()))

        scrub(pointer)
        return Drag(self.document, pointer, "", lambda scene, to: scrub(to), lambda: None)

    def on_arrow_key(self, view_data: TrainingCurve, across: float, up: float) -> None:
        record = view_data.record if self.document.step is None else self.document.step
        self.step_wanted.emit(record + int(np.sign(across + up)))

    def exports(self, exports: Exports, name: str) -> dict[str, Callable[[], object]]:
        def ask() -> None:
            title, kinds = f"{self.document.workspace.name} training", {".gif": "Animated GIF"}
            exports.ask_where("Export animation", title, kinds, lambda path: self.export_gif(exports, path))

        return super().exports(exports, name) | {"Export animation…": ask}

    def export_gif(self, exports: Exports, path: Path) -> None:
        """Write the training as an animated GIF.

        It runs on the GUI thread, as matplotlib needs, behind a modal progress dialog.
        """
        dialog = QProgressDialog(
            "Drawing the animation…", "Cancel", 0, 100, self.window(), minimumDuration=300
        )
        dialog.setWindowModality(Qt.WindowModality.WindowModal)

        def on_progress(progress: float) -> None:
            dialog.setValue(min(99, round(100 * progress)))
            if dialog.wasCanceled():
                raise Cancelled

        def export(result: Result) -> None:
            try:
                export_gif(result, path, on_progress)
            finally:
                dialog.reset()
            exports.status_message.emit(f"Exported {path.name}.")

        exports.with_result(export)
        dialog.deleteLater()


VIEW = TrainingView
