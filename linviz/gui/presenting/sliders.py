"""The sliders of the presenting bar, each between its name and its value."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QWidget

from linviz.gui.bindings import Bindings, setting
from linviz.gui.inputs import Slider, SpinBox
from linviz.gui.links import Link
from linviz.gui.panels.model import offered_penalties, option_control
from linviz.gui.widgets import Label, ems, row, with_accessible_text, without_margins
from linviz.scene.scene import Scene
from linviz.solver.options import OPTIONS, Option, Whole

_SLIDER_WIDTH, _VALUE_WIDTH, _DEGREE_WIDTH = 4.0, 2.7, 1.3  # ems
_EXCHANGEABLE = ("l1", "l2")  # their strengths mean much the same


def named(name: str | QWidget, control: QWidget, value_width: float = _VALUE_WIDTH) -> QWidget:
    """Put a name before a control. Its number box looks like plain text, and no value changes its width."""
    whole = QWidget()
    layout = without_margins(QHBoxLayout(whole), ems(0.4))
    layout.addWidget(Label(name, wrap=False) if isinstance(name, str) else name)
    layout.addWidget(control)
    for slider in whole.findChildren(Slider):
        slider.setFixedWidth(ems(_SLIDER_WIDTH))
        if (box := whole.findChild(SpinBox)) is not None:
            box.setFrame(False)
            box.setButtonSymbols(SpinBox.ButtonSymbols.NoButtons)
            box.setFixedWidth(ems(value_width))
            clear = QPalette()
            clear.setColor(QPalette.ColorRole.Base, Qt.GlobalColor.transparent)
            box.setPalette(clear)
    return whole


def degree_slider(bind: Bindings) -> QWidget:
    """Make the control for the polynomial's degree."""
    option, (get_degree, with_degree) = OPTIONS["degree"], setting("degree")
    assert isinstance(option.values, Whole)
    slider = with_accessible_text(Slider(option.values.low, option.values.high), "Degree slider", option.help)
    bind.follow(get_degree, slider.set_position)
    bind.slide(slider, "Change the degree", with_degree)
    return named(option.label, row(slider, option_control(bind, option)), _DEGREE_WIDTH)


class PenaltySliders:
    """A slider for each penalty that is in use, or for the one last picked. Its name picks another kind."""

    def __init__(self, bind: Bindings, options: list[Option]) -> None:
        self._document, self._picked = bind.document, "l2"
        self.controls = {
            o.name: named(
                self._name(bind, o) if o.name in _EXCHANGEABLE else o.label, option_control(bind, o)
            )
            for o in options
        }

    def shown(self, scene: Scene) -> list[str]:
        """Return the names of the penalties whose sliders show."""
        offered = [option.name for option in offered_penalties(scene)]
        in_use = [name for name in offered if getattr(scene.settings, name)]
        held = [name for name in offered if self._is_held(name)]
        if len(in_use) == 1:
            self._picked = in_use[0]  # so that its slider stays when it comes to 0
        return [n for n in offered if n in in_use + held] or (
            [self._picked] if self._picked in offered else offered[:1]
        )

    def _is_held(self, name: str) -> bool:
        return any(slider.isSliderDown() for slider in self.controls[name].findChildren(Slider))

    def _name(self, bind: Bindings, option: Option) -> Link:
        button = Link(f"{option.label} kind", "Pick another kind of penalty.")
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(button)
        button.setMenu(menu)

        def offer(options: list[Option]) -> None:
            kinds = [other for other in options if other.name in _EXCHANGEABLE]
            button.setText(f"{option.label} ▾" if len(kinds) > 1 else option.label)
            menu.clear()
            for other in kinds:
                menu.addAction(other.label, partial(self._switch, option.name, other.name))

        bind.follow(offered_penalties, offer)
        return button

    def _switch(self, old: str, new: str) -> None:
        """Carry the strength over, so that no penalty stays at work without a slider."""
        scene, self._picked = self._document.scene, new
        settings = {old: 0.0, new: getattr(scene.settings, old)}
        self._document.commit(scene.with_settings(**settings), "Change the penalty")
