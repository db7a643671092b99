"""The controls beneath the plane: a slider or picker for each feature that is held."""

from __future__ import annotations

from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from linviz.gui.bindings import Bindings, shown
from linviz.gui.document import Document
from linviz.gui.held_input import UNDO_TEXT, HeldInput
from linviz.gui.inputs import ComboBox, Slider
from linviz.gui.widgets import MUTED, Label, ems, tooltip, with_accessible_text, without_margins
from linviz.scene.held import HeldRange
from linviz.scene.scene import Scene
from linviz.wording import shorten

_NOTCHES = 400
_MOST_CONTROLS = 6  # with more features, the last control serves whichever of the rest is picked
_CONTROL_WIDTH = 23  # ems


class HeldControl(QWidget):
    """The held value of one feature, which is picked from `columns` if there are several."""

    def __init__(self, document: Document, columns: tuple[str, ...]) -> None:
        super().__init__()
        self._document, self.column = document, columns[0]
        self._bind = Bindings(self, document, follows_rows=True)
        self.slider, self.input = Slider(0, _NOTCHES), HeldInput(document, self)
        self.slider.setMaximumWidth(ems(16))
        self.name: QWidget
        if len(columns) == 1:
            self.name = Label(f"{shorten(self.column, 20)} held at", MUTED, wrap=False)
            self.name.setToolTip(tooltip(self.column))
        else:
            picker = self.name = ComboBox((name, shorten(name, 30)) for name in columns)
            with_accessible_text(picker, "Held feature", "Pick which of the other held features to set.")
            picker.currentIndexChanged.connect(lambda: self._pick(picker.currentData()))
        row = without_margins(QHBoxLayout(self), 6)
        for widget, stretch in ((self.name, 0), (self.slider, 9), (self.input, 0)):
            row.addWidget(widget, stretch)
        row.addStretch(1)
        self.input.levels.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self._pick(self.column)
        self._bind.follow(self._state, lambda _: self._show())
        self._bind.slide(self.slider, UNDO_TEXT, self._slid)

    def _state(self, scene: Scene) -> object:
        """All that the control shows. It is None once the column has left the model."""
        if self.column not in scene.features:
            return None
        return scene.held_values[self.column], scene.data[self.column], scene.partition

    def _pick(self, name: str) -> None:
        self.column = name
        with_accessible_text(self.slider, f"{name} slider", f"Drag to hold {name} at another value.")
        self._show()

    def _show(self) -> None:
        scene = self._document.scene
        if self.column not in scene.features:
            return
        value = scene.held_values[self.column]
        self.input.show_feature(self.column)
        self.slider.setHidden(isinstance(value, str))
        if not isinstance(value, str):
            held, column = self._range(scene), scene.data[self.column]
            self.slider.set_position(held.share_at(value) * _NOTCHES)
            # By the range and not the value, so that the slider keeps its length under the hand.
            is_short = column.kind == "number" and 1e-2 <= max(abs(held.low), abs(held.high)) < 1e6
            self.input.box.setFixedWidth(ems(5 if is_short else 7.5))

    def _range(self, scene: Scene) -> HeldRange:
        variable = next(v for v in scene.specification.variables if v.column == self.column)
        return HeldRange.of(scene.data[self.column], variable, scene.partition.training_index)

    def _slid(self, scene: Scene, notch: int) -> Scene:
        return scene.with_held(self.column, self._range(scene).value_at(notch / _NOTCHES))


class HeldBar(QWidget):
    """It takes no room while the plane draws every feature."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self.controls: list[HeldControl] = []
        self._grid, self._across = without_margins(QGridLayout(), 3), 0
        self._grid.setHorizontalSpacing(ems(1.2))
        bind = Bindings(self, document)
        tip = "Draw each point where it would be if it had the held values: its partial residual."
        self.adjust = bind.check("Adjust the points to it", tip, shown("adjusted"))
        self.adjust.setParent(self)
        column = QVBoxLayout(self)
        column.setContentsMargins(ems(1.2), 0, ems(1), 6)
        column.addLayout(self._grid)
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        self.setMinimumWidth(1)  # long names must not widen the window
        self._names: tuple[str, ...] | None = None
        bind.follow(lambda scene: scene.can_adjust, self.adjust.setVisible)
        bind.follow(lambda scene: scene.held_columns, self._offer)

    def _offer(self, names: tuple[str, ...]) -> None:
        if names == self._names:  # as after a refused edit, which must not take the focus away
            return
        self._names = names
        for control in self.controls:
            self._grid.removeWidget(control)
            control.hide()
            control.deleteLater()
        choices = [*((name,) for name in names[: _MOST_CONTROLS - 1]), names[_MOST_CONTROLS - 1 :]]
        self.controls = [HeldControl(self._document, columns) for columns in choices if columns]
        self.adjust.setText("Adjust the points to it" if len(names) == 1 else "Adjust the points to them")
        self._across = 0
        self._arrange()
        self.setVisible(bool(names))

    def _arrange(self) -> None:
        """Put as many controls side by side as fit, with their sliders in line."""
        across = max(1, min(3, self.width() // ems(_CONTROL_WIDTH)))
        if across == self._across:
            return
        self._across = across
        for place, widget in enumerate([*self.controls, self.adjust]):
            self._grid.removeWidget(widget)
            self._grid.addWidget(widget, *divmod(place, across))
        for control in self.controls:
            control.name.setMinimumWidth(0)  # a label's size hint is never less than this
        for place in range(3):
            controls = self.controls[place::across] if place < across else []
            self._grid.setColumnStretch(place, 1 if controls else 0)
            widest = max((control.name.sizeHint().width() for control in controls), default=0)
            for control in controls:
                control.name.setMinimumWidth(widest)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._across = 0
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
