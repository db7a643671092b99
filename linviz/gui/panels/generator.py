"""Generated points that follow their sliders."""

from __future__ import annotations

import math
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from linviz.data.generators import GENERATORS, GeneratorSettings, Parameter
from linviz.gui.bindings import Bindings
from linviz.gui.document import Document
from linviz.gui.inputs import Slider, SpinBox
from linviz.gui.sections import Section
from linviz.gui.widgets import MUTED, Label, row, with_accessible_text, without_margins
from linviz.scene.new_scenes import from_generator
from linviz.scene.scene import Scene

_NOTCHES = 100
_WIDEST_LINEAR = 10_000  # a count with more values than this gets a logarithmic slider
_SLIDER_COUNT = 100_000  # more points than this can be typed


def adjustable_generator(scene: Scene) -> str | None:
    """Return the name of the generator that the scene's points come from, unless they are locked."""
    return None if scene.locked or scene.generator_settings is None else scene.generator_settings.name


class GeneratorSection(Section):
    """A slider for each parameter of the generator that the points come from."""

    def __init__(self, document: Document) -> None:
        super().__init__("Generated points", "The points follow these sliders.", folded=True)
        self._document = document
        self._form: QWidget | None = None
        bind = Bindings(self, document)
        bind.follow(adjustable_generator, self._offer)
        bind.follow(lambda scene: scene.display.line, self._fold_with_line)

    def _fold_with_line(self, is_line_shown: bool) -> None:
        if not is_line_shown:  # a generator's slope would give the line away
            self.heading.setChecked(False)

    def _offer(self, name: str | None) -> None:
        if self._form is not None:
            self._form.hide()
            self._form.deleteLater()
            self._form = None
        if name is None:
            return
        generator, self._form = GENERATORS[name], QWidget()
        grid, bind = without_margins(QGridLayout(self._form), 3), Bindings(self._form, self._document)
        grid.addWidget(Label(generator.explanation, MUTED), 0, 0, 1, 2)
        for line, parameter in enumerate(generator.parameters, start=1):
            control = parameter_control(bind, name, parameter)
            grid.addWidget(Label(parameter.title, wrap=False), line, 0)
            grid.addWidget(control, line, 1)
        grid.setColumnStretch(1, 1)
        self.add(self._form)
        self._form.show()
        self.show_state(generator.title)


def parameter_control(bind: Bindings, name: str, parameter: Parameter) -> QWidget:
    """Make a slider and a number box for a parameter of the generator with this name."""
    get_value, set_value = partial(_value, parameter), partial(_with_value, name, parameter)
    tip, low, high = f"{parameter.title}. The points follow at once.", parameter.low, parameter.high
    box = bind.number(parameter.title, tip, (get_value, set_value), SpinBox(low, high, parameter.step))
    if parameter.name == "seed":
        return box
    box.setButtonSymbols(SpinBox.ButtonSymbols.NoButtons)  # the slider needs their room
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


def _with_value(name: str, parameter: Parameter, scene: Scene, value: float) -> Scene:
    values = dict(scene.generator_settings.values if scene.generator_settings else ())
    values[parameter.name] = value
    return from_generator(GeneratorSettings(name, tuple(values.items())), scene)


def _value(parameter: Parameter, scene: Scene) -> float:
    return dict(scene.generator_settings.values if scene.generator_settings else ()).get(
        parameter.name, parameter.default
    )
