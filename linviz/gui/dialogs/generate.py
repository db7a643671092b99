"""Generated points that follow their sliders."""

from __future__ import annotations

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from linviz.data.generators import GENERATORS, GeneratorSettings, Parameter
from linviz.gui.bindings import Bindings
from linviz.gui.document import Document
from linviz.gui.inputs import Slider, SpinBox
from linviz.gui.widgets import MUTED, Label, ems, row, with_accessible_text
from linviz.scene.new_scenes import from_generator
from linviz.scene.scene import Scene

_NOTCHES = 100
_WIDEST_LINEAR = 10_000  # a count with more values than this gets a logarithmic slider
_SLIDER_COUNT = 100_000  # more points than this can be typed


class GeneratorDialog(QDialog):
    """A dialog with a slider for each parameter of a data generator.

    It stays open beside the canvas, for as long as the scene's points come from its generator.
    """

    def __init__(self, parent: QWidget, document: Document, name: str) -> None:
        super().__init__(parent, Qt.WindowType.Tool)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._name, generator = name, GENERATORS[name]
        self.setWindowTitle(generator.title)
        self.setMinimumWidth(ems(25))
        form, bind = QFormLayout(self), Bindings(self, document)
        explanation = Label(generator.explanation, MUTED)
        # A form gives wrapped text too little height.
        explanation.setMinimumHeight(explanation.heightForWidth(ems(23)))
        form.addRow(explanation)
        for parameter in generator.parameters:
            form.addRow(parameter.title, self._control(bind, parameter))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        buttons.rejected.connect(self.close)
        form.addRow(buttons)
        bind.follow(
            lambda scene: not scene.locked and scene.generator_settings and scene.generator_settings.name,
            lambda now: now == name or self.close(),
        )

    def _control(self, bind: Bindings, parameter: Parameter) -> QWidget:
        get_value, set_value = partial(_value, parameter), partial(self._with_value, parameter)
        tip, low, high = f"{parameter.title}. The points follow at once.", parameter.low, parameter.high
        box = bind.number(parameter.title, tip, (get_value, set_value), SpinBox(low, high, parameter.step))
        if parameter.name == "seed":
            return box
        logarithmic = (high - low) / parameter.step > _WIDEST_LINEAR and low > 0

        def value_at(notch: int) -> float:
            if logarithmic:
                return max(low, int(float(f"{low * (_SLIDER_COUNT / low) ** (notch / _NOTCHES):.2g}")))
            return min(high, round(low + notch * parameter.step, 9))

        def notch_of(value: float) -> float:
            if logarithmic:
                return _NOTCHES * math.log(max(value, low) / low, _SLIDER_COUNT / low)
            return (value - low) / parameter.step

        notches = _NOTCHES if logarithmic else round(notch_of(high))
        slider = with_accessible_text(Slider(0, notches), f"{parameter.title} slider", tip)
        bind.follow(get_value, lambda value: slider.set_position(notch_of(value)))
        bind.slide(slider, "Change generated points", lambda scene, notch: set_value(scene, value_at(notch)))
        return row(slider, box)

    def _with_value(self, parameter: Parameter, scene: Scene, value: float) -> Scene:
        values = dict(scene.generator_settings.values if scene.generator_settings else ()) | {
            parameter.name: value
        }
        return from_generator(GeneratorSettings(self._name, tuple(values.items())), scene)


def _value(parameter: Parameter, scene: Scene) -> float:
    return dict(scene.generator_settings.values if scene.generator_settings else ()).get(
        parameter.name, parameter.default
    )
