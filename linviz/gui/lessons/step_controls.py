"""The controls and tools that a step needs, and no others."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from linviz.data.generators import GENERATORS
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import FIT_SHOWN, Bindings, setting
from linviz.gui.commands import Commands, plain_text
from linviz.gui.document import Document
from linviz.gui.flow import Flow
from linviz.gui.inputs import SpinBox
from linviz.gui.links import Link
from linviz.gui.panels.classes import ClassBar
from linviz.gui.panels.compare import compare_button
from linviz.gui.panels.generator import parameter_control
from linviz.gui.panels.model import offers, option_control, positive_classes, suitable_choices
from linviz.gui.panels.my_line import MyLineSection
from linviz.gui.panels.question import QuestionSection
from linviz.gui.panels.rows import RowsSection
from linviz.gui.panels.threshold import ThresholdControl
from linviz.gui.sections import Section
from linviz.gui.widgets import ems, with_accessible_text
from linviz.scene.change_names import needed_controls
from linviz.scene.exercises import Allowed
from linviz.scene.positions import has_class_rows
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from linviz.scene.validation import MAX_TEST_SHARE
from linviz.solver import MODELS
from linviz.solver.options import OPTIONS, Choices, Switch

# What each of Step.controls shows, besides the settings of the options' group of that name.
_SECTIONS = {
    "columns": ("specification.outcome", "specification.terms"),
    "model": ("settings.model",),
    "my line": ("my_line", "reveal"),
}
_TOOLS = {
    "points.add": ("tool-point", "tool-brush"),
    "points.move": ("tool-select",),
    "points.relabel": ("tool-select",),
    "points.remove": ("tool-erase", "tool-select"),
    "my_line": ("tool-line",),
}


def on_offer(step: Step) -> Allowed:
    """Return the changes that a step has controls for: those that it allows, and its sections'."""
    options = (f"settings.{name}" for name, option in OPTIONS.items() if option.group in step.controls)
    sections = (change for name in step.controls for change in _SECTIONS.get(name, ()))
    return Allowed((*step.allowed.changes, *options, *sections))


def first_tool(step: Step, scene: Scene) -> str:
    """Return the tool that a step opens with: one whose click changes nothing that the step forbids."""
    permits = step.allowed.permits
    if not scene.locked and permits("points.add"):
        return "point"
    if on_offer(step).permits("my_line") and (scene.my_line is not None or not step.allowed.is_unrestricted):
        return "line"
    if not scene.locked and permits("points.remove") and not permits("points.move"):
        return "erase"
    return "point" if permits("threshold") else "select"


class StepControls(Section):
    """Made for one step. A row shows only while the scene has a use for it."""

    def __init__(self, document: Document, appearance: Appearance, commands: Commands) -> None:
        super().__init__("In this step", "The controls that this step needs.")
        self._document, self._bind = document, Bindings(self, document)
        self._step = step = document.workspace.page.step
        self._offer = on_offer(step)
        self._needed = needed_controls(replace(step, allowed=self._offer))
        self._applies: list[Callable[[Scene], object]] = []
        self._add_tools(appearance, commands)
        self._add_question()
        self._add_settings()
        self._add_lines()
        self._add_data()

    def has_controls(self, scene: Scene) -> bool:
        return any(applies(scene) for applies in self._applies)

    def _add(self, control: QWidget, caption: str = "", applies: Callable[[Scene], object] = bool) -> None:
        self.add(control, caption)
        self._applies.append(applies)
        self._bind.follow(lambda scene: bool(applies(scene)), partial(self.show_row, control))

    def _add_section(self, section: Section, applies: Callable[[Scene], object] = bool) -> None:
        section.heading.setChecked(True)
        section.heading.hide()
        self._add(section, applies=applies)

    def _needs(self, *changes: str) -> bool:
        return any(change in self._needed for change in changes)

    def _add_tools(self, appearance: Appearance, commands: Commands) -> None:
        is_locked = self._step.scene.locked
        wanted = [
            change for change in _TOOLS if self._needs(change) and (change == "my_line" or not is_locked)
        ]
        names = [name for change in wanted for name in _TOOLS[change]]
        if self._step.allowed.max_points == 1:
            names = [name for name in names if name != "tool-brush"]
        if is_locked and self._needs("points.remove"):
            names += ["tool-select", "exclude-from-the-fit"]
        if names:
            tools = Flow(ems(0.3), self)
            tools.add(*(_tool_button(commands[name]) for name in dict.fromkeys(names)))
            undo = Link("Undo", "Take back the last change.")
            undo.setText("Undo")
            undo.clicked.connect(self._document.undo)
            tools.add(undo)
            self._add(tools)
        if "points.add" in wanted:
            self._add(ClassBar(self._document, appearance), applies=_picks_class)

    def _add_question(self) -> None:
        if self._needs("specification.outcome", "specification.terms", "specification.references"):
            question = QuestionSection(self._document)
            self._add_section(question)
            question.heading.show()  # it begins the sentence "Predict … from …"
        if self._needs("specification.where", "specification.row_weights"):
            self._add_section(RowsSection(self._document))

    def _permitted(
        self, name: str, scene: Scene, items: Iterable[tuple[object, str]]
    ) -> list[tuple[object, str]]:
        """Keep the choices that the step allows, the one it starts with, and the one in use."""
        own = getattr(self._step.scene.settings, name), getattr(scene.settings, name)
        return [item for item in items if item[0] in own or self._offer.permits(f"settings.{name}.{item[0]}")]

    def _add_settings(self) -> None:
        bind = self._bind
        if self._needs("settings.model"):
            models = [(model.name, model.title) for model in MODELS.values()]
            tip = "Each model has its own idea of the best line."
            items = partial(self._permitted, "model", items=models)
            self._add(bind.choice("Model", tip, setting("model"), items), "Model")
        for name, option in OPTIONS.items():
            if not self._needs(f"settings.{name}"):
                continue
            control: QWidget
            if isinstance(option.values, Choices):
                control = bind.choice(option.label, option.help, setting(name), partial(self._choices, name))
            else:
                control = option_control(bind, option)
            caption = "" if isinstance(option.values, Switch) else option.label
            self._add(control, caption, partial(offers, option=name))
        if self._needs("settings.positive"):
            name, tip = "Positive class", "The class that high scores stand for."
            picker = bind.choice(name, tip, setting("positive"), positive_classes)
            self._add(picker, name, partial(offers, option="positive"))
        if self._needs("settings.start"):
            name = "Start from zero again"
            reset = with_accessible_text(QPushButton(name), name, "Forget the start that you clicked.")
            reset.clicked.connect(partial(self._document.edit, name, lambda s: s.with_settings(start=None)))
            self._add(reset, applies=partial(offers, option="start"))
        if self._needs("threshold"):
            self._add(ThresholdControl(self._document), "Threshold", lambda scene: scene.model.is_classifier)

    def _choices(self, name: str, scene: Scene) -> list[tuple[object, str]]:
        return self._permitted(name, scene, suitable_choices(name, scene))

    def _add_lines(self) -> None:
        if self._needs("my_line"):
            section = MyLineSection(self._document, brief=True)
            self._add_section(section, lambda scene: scene.my_line)
        may_reveal = self._needs("reveal")
        name = "Show the line" if self._step.scene.my_line is None else "Reveal the best fit"
        box = self._bind.check(name, "Draw the model's own line.", FIT_SHOWN)
        was_guessed = any(question.guess_first for question in self._step.questions)
        self._add(box, applies=lambda s: may_reveal or (was_guessed and not (s.display.line or s.my_line)))
        if "compare" in self._step.controls:
            self._add(compare_button(self._bind), "Compare with")

    def _add_data(self) -> None:
        bind, scene = self._bind, self._step.scene
        if scene.generator_settings is not None:
            name = scene.generator_settings.name
            for parameter in GENERATORS[name].parameters:
                if self._needs(f"generator.{parameter.name}"):
                    self._add(parameter_control(bind, name, parameter), parameter.title)
        for field, caption, box in (
            ("share", "Test share", partial(SpinBox, 0, MAX_TEST_SHARE, 0.05)),
            ("seed", "Test seed", partial(SpinBox, 0, 2**31 - 1, 1)),
        ):
            if self._needs(f"split.{field}") and scene.display.view != "test":  # that view has its own
                split = partial(_split, field), partial(_with_split, field)
                self._add(bind.number(caption, "The points that the fit never sees.", split, box()), caption)


def _picks_class(scene: Scene) -> bool:
    """Whether the user picks the class of a new point. Otherwise the height of the click does."""
    return len(scene.offered_codes) > 1 and (scene.axes.y is not None or has_class_rows(scene))


def _split(field: str, scene: Scene) -> object:
    return getattr(scene.split, field)


def _with_split(field: str, scene: Scene, value: float) -> Scene:
    return replace(scene, split=replace(scene.split, **{field: value}))  # type: ignore[arg-type]


def _tool_button(action: QAction) -> QToolButton:
    button = QToolButton(autoRaise=True, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setDefaultAction(action)
    button.setAccessibleName(plain_text(action))
    return button
