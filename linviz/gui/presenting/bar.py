"""The bar along the bottom of the presenting screen."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QVBoxLayout, QWidget

from linviz.analysis.views import VIEWS, views_with_tabs
from linviz.data.generators import GENERATORS
from linviz.gui.bindings import FIT_SHOWN, Bindings
from linviz.gui.canvas.tools import TOOLS
from linviz.gui.flow import Flow
from linviz.gui.inputs import ComboBox
from linviz.gui.menus import WindowParts
from linviz.gui.panels.generator import adjustable_generator, parameter_control
from linviz.gui.panels.model import PENALTIES, model_picker, offers, option_control
from linviz.gui.panels.threshold import ThresholdControl
from linviz.gui.popups import add_choice
from linviz.gui.presenting.sliders import PenaltySliders, degree_slider, named
from linviz.gui.views.player import PlaybackBar
from linviz.gui.widgets import MUTED, ems, escape_mnemonics, with_accessible_text, without_margins
from linviz.scene.scene import Scene
from linviz.solver.options import OPTIONS
from linviz.wording import shorten

_SPACING = 0.5  # ems


def _menu_button(text: str, name: str, tip: str, menu: QMenu) -> QPushButton:
    button = with_accessible_text(QPushButton(text), name, tip)
    button.setMenu(menu)
    return button


def _fit_to_choice(bind: Bindings, picker: ComboBox) -> None:
    """Keep a picker as wide as what it shows, which leaves room for the bar to be one line."""

    def fit(text: str) -> None:
        picker.setFixedWidth(picker.fontMetrics().horizontalAdvance(text) + ems(1.7))

    bind.follow(lambda _: picker.currentText(), fit)


class PresentingBar(QWidget):
    """A bar of the controls that apply to the scene.

    Rows that come and go are above the main one, which therefore stays put.
    In a lesson the step says which of the model's controls there are, and its column holds them.
    """

    def __init__(self, parts: WindowParts, more: QMenu) -> None:
        super().__init__()
        self._parts, self._document = parts, parts.document
        self._bind = Bindings(self, parts.document)
        self.setAccessibleName("Presenting bar")
        self.setFont(parts.appearance.controls_font())
        self._column = without_margins(QVBoxLayout(self), ems(0.3))
        self._column.setContentsMargins(ems(0.8), ems(0.5), ems(0.8), ems(0.5))
        self._column.addWidget(PlaybackBar(parts.views.player, parts.appearance))
        self._flow, self._generator = Flow(ems(_SPACING), self), Flow(0, self)
        self._column.addWidget(self._generator)
        last_line = without_margins(QHBoxLayout(), ems(0.4))
        self._column.addLayout(last_line)
        last_line.addWidget(self._flow, 1)
        for button in (self._hide_button(), self._more_button(more)):
            last_line.addWidget(button, 0, Qt.AlignmentFlag.AlignBottom)
        more.setParent(self, more.windowFlags())
        self._add_data_controls()
        self._add_model_controls()
        self._add_view_picker()
        self._bind.follow(adjustable_generator, self._offer_generator)
        self._bind.follow(lambda scene: scene.display.line, self._put_generator_away)

    def _add(self, control: QWidget, applies: Callable[[Scene], bool] = lambda _: True) -> None:
        self._flow.add(control)
        self._bind.follow(
            lambda scene: applies(scene) and not self._document.workspace.is_lesson, control.setVisible
        )

    def _add_data_controls(self) -> None:
        samples = self._parts.window.findChild(QMenu, "samples")
        assert samples is not None
        self._add(_menu_button("Samples", "Samples", "Open a table, or generate points.", samples))
        menu = QMenu(self)
        menu.aboutToShow.connect(partial(self._fill_tools, menu))
        self._tool = _menu_button("", "Tool", "What the mouse does on the plane.", menu)
        self._tool.setIconSize(QSize(ems(0.9), ems(0.9)))
        self._flow.add(self._tool)
        self._parts.canvas.tool_changed.connect(self._show_tool)
        self._show_tool()
        remove = with_accessible_text(QPushButton("Remove my line"), "Remove my line", "Go back to the fit.")
        remove.clicked.connect(self._parts.remove_my_line)
        self._add(remove, lambda scene: scene.my_line is not None)

    def _fill_tools(self, menu: QMenu) -> None:
        commands, document = self._parts.commands, self._document
        menu.clear()
        menu.addActions([*(commands[f"tool-{name}"] for name in TOOLS), commands["lock"]])
        menu.addSeparator()
        for code in document.scene.offered_codes:
            name = escape_mnemonics(shorten(document.scene.classes[code]))
            add_choice(
                menu, f"Add “{name}”", partial(document.pick_class, code), code == document.active_class
            )

    @Slot()
    def _show_tool(self) -> None:
        self._tool.setIcon(self._parts.commands[f"tool-{self._parts.canvas.tool}"].icon())

    def _add_model_controls(self) -> None:
        bind, picker = self._bind, model_picker(self._bind)
        self._add(picker)
        _fit_to_choice(bind, picker)
        quantile = OPTIONS["quantile"]
        self._add(named(quantile.label, option_control(bind, quantile)), partial(offers, option="quantile"))
        self._add(
            named("Threshold", ThresholdControl(self._document)),
            lambda scene: scene.model.is_classifier and not scene.scores_each_class,
        )
        self._add(degree_slider(bind), partial(offers, option="degree"))
        penalties = PenaltySliders(bind, PENALTIES)

        def shows(name: str, scene: Scene) -> bool:
            return name in penalties.shown(scene)

        for name, control in penalties.controls.items():
            self._add(control, partial(shows, name))

    def _add_view_picker(self) -> None:
        views = self._parts.views
        picker = with_accessible_text(ComboBox(), "View", "Another view of the same scene, beside the plane.")

        def choices(scene: Scene) -> tuple[list[tuple[object, str]], object]:
            titles = ((n, VIEWS[n].title_for(scene.model.is_classifier)) for n in views_with_tabs(scene))
            return [(None, "No view"), *titles], scene.display.view if views.is_large else None

        def pick() -> None:
            if (name := picker.currentData()) is None:
                views.toggle_large()
            else:
                views.show(name)

        self._bind.follow(choices, lambda new: picker.set_items(*new))
        picker.currentIndexChanged.connect(pick)
        self._flow.add(picker)
        _fit_to_choice(self._bind, picker)

    def _hide_button(self) -> QPushButton:
        action = self._parts.commands["hide-line"]
        tip = "Hide the fit and its numbers, so that a class can guess first. The key H does this too."
        button = with_accessible_text(QPushButton("Show line"), "Hide or show the line", tip)
        button.setFixedWidth(ems(4.5))
        button.clicked.connect(action.trigger)
        self._bind.follow(lambda s: "Hide line" if FIT_SHOWN[0](s) else "Show line", button.setText)
        return button

    def _more_button(self, menu: QMenu) -> QPushButton:
        button = _menu_button("More", "More", "Undo, comparisons, files and every other command.", menu)
        button.setFixedWidth(ems(3.4))
        return button

    def _offer_generator(self, name: str | None) -> None:
        old, self._generator = self._generator, Flow(ems(_SPACING), self)
        self._column.replaceWidget(old, self._generator)
        old.hide()
        old.deleteLater()
        if name is not None:
            bind = Bindings(self._generator, self._document)
            for parameter in GENERATORS[name].parameters:
                self._generator.add(named(parameter.title, parameter_control(bind, name, parameter)))
        is_wanted = self._document.scene.display.line and not self._document.workspace.is_lesson
        self._generator.setVisible(name is not None and is_wanted)

    def _put_generator_away(self, is_line_shown: bool) -> None:
        if not is_line_shown:  # a generator's slope would give the line away
            self._generator.hide()

    def toggle_generator(self) -> None:
        """Show the generator's sliders, or put them away."""
        self._generator.setVisible(self._generator.isHidden())

    def paintEvent(self, event: QPaintEvent) -> None:
        rule = self.palette().color(MUTED)
        rule.setAlpha(70)
        with QPainter(self) as painter:
            painter.fillRect(0, 0, self.width(), 1, rule)
