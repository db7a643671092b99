"""The model picker, and a control for each row of the table of options."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QPushButton, QWidget

from linviz.analysis.penalty_range import offered_decades
from linviz.gui.bindings import Bindings, setting
from linviz.gui.document import Document
from linviz.gui.group_headings import GroupHeadings
from linviz.gui.inputs import ComboBox, SpinBox
from linviz.gui.sections import Section
from linviz.gui.widgets import MUTED, Label, row, with_accessible_text
from linviz.scene.comparison_models import shared_options
from linviz.scene.scene import Scene
from linviz.solver import MODELS
from linviz.solver.classes import class_number
from linviz.solver.options import OPTIONS, Choices, Group, Option, Real, Switch
from linviz.wording import shorten

_LARGEST_IN_BOX = 2**31 - 1  # a number box holds floats, so it cannot take every 64-bit seed


def _options_of(group: Group) -> list[Option]:
    return [option for option in OPTIONS.values() if option.group == group]


_CURVE = [OPTIONS["degree"], OPTIONS["intercept"]]
_PENALTY = [option for option in _options_of("shape") if option not in _CURVE]
PENALTIES = [option for option in _PENALTY if isinstance(option.values, Real)]


class OptionsSection(Section):
    """A section of model options, each of which shows only while the model reads it."""

    def __init__(self, document: Document, title: str, tip: str, folded: bool = False) -> None:
        super().__init__(title, tip, folded)
        self.bind = Bindings(self, document)

    def while_offered(self, option: str, control: QWidget) -> QWidget:
        """For a control that shares its row."""
        control.setParent(self)
        self.bind.follow(lambda scene: offers(scene, option), control.setVisible)
        return control

    def add_option(self, option: str, caption: str, control: QWidget) -> None:
        self.add(control, caption)
        self.bind.follow(lambda scene: offers(scene, option), lambda on: self.show_row(control, on))

    def add_options(self, options: Iterable[Option]) -> None:
        """Add a control for each option. Neighbouring check boxes go two to a row."""
        for are_switches, neighbours in groupby(options, lambda option: isinstance(option.values, Switch)):
            if are_switches:
                boxes = [self.while_offered(o.name, option_control(self.bind, o)) for o in neighbours]
                for first in range(0, len(boxes), 2):
                    self.add(row(*boxes[first : first + 2]))
            else:
                for option in neighbours:
                    self.add_option(option.name, option.label, option_control(self.bind, option))


def option_control(bind: Bindings, option: Option) -> QWidget:
    """Make the control that suits the option's values, bound to its setting."""
    values, described = option.values, (option.label, option.help, setting(option.name))
    if isinstance(values, Switch):
        return bind.check(*described)
    if isinstance(values, Choices):
        return bind.choice(*described, partial(suitable_choices, option.name))
    if isinstance(values, Real) and values.decades:
        return bind.log_slider(*described, partial(offered_decades, option=option), zero=values.low == 0)
    return bind.number(*described, SpinBox(values.low, min(values.high, _LARGEST_IN_BOX), values.step))


def suitable_choices(option: str, scene: Scene) -> list[tuple[object, str]]:
    """Return the values of an option that the scene can take, with their labels."""
    values = OPTIONS[option].values
    assert isinstance(values, Choices)
    return [item for item in values.labels.items() if _suits(scene, option, item[0])]


def _suits(scene: Scene, option: str, choice: str | None) -> bool:
    if option == "optimizer":
        return choice in scene.model.optimizers
    if (option, choice) == ("targets", "numbers"):
        return scene.settings.targets == choice or None not in map(class_number, scene.classes)
    return True


def offers(scene: Scene, option: str) -> bool:
    """Return whether the scene's model, or one that it is compared with, reads an option."""
    if option == "start" and scene.settings.start is None:
        return False
    return option in scene.model.options_in_use(scene.settings) or option in shared_options(scene)


def model_picker(bind: Bindings) -> ComboBox:
    """Make the box that picks the model."""
    models = sorted(MODELS.values(), key=lambda model: model.is_classifier)
    items = tuple((model.name, model.title) for model in models)
    tip = "Each model has its own idea of the best line."
    picker = bind.choice("Model", tip, setting("model"), lambda _: items)
    picker.setObjectName("model")
    groups = ["Classification" if model.is_classifier else "Regression" for model in models]
    picker.setItemDelegate(GroupHeadings(picker, groups))
    return picker


class ModelSection(OptionsSection):
    """The section with the model picker."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Model", "What kind of line to fit.")
        explanation = Label(tone=MUTED)
        self.bind.follow(lambda scene: scene.model.explanation, explanation.setText)
        self.add(model_picker(self.bind))
        self.add(explanation)
        self.add_options(_options_of("model"))


def positive_classes(scene: Scene) -> list[tuple[object, str]]:
    """Return the choices of the positive class. The first is the automatic one, and names its class."""
    present = scene.training_classes
    caption = "{} vs rest" if len(present) > 2 else "{}"
    if len(present) > 2 and scene.model.multiclass and not scene.my_line:
        automatic = "Every class"
    elif len(present) > 1:
        automatic = f"{caption.format(shorten(present[-1]))} (auto)"
    else:
        automatic = "Automatic"
    names = (scene.classes[code] for code in scene.offered_codes)
    return [(None, automatic), *((name, caption.format(shorten(name))) for name in names)]


class CurveSection(OptionsSection):
    """The section for the degree and the intercept."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Curve", "How far the line may bend.", folded=True)
        self.add_options(_CURVE)
        self.bind.follow(lambda scene: (scene.settings.degree, scene.has_intercept), self._show_curve)

    def _show_curve(self, curve: tuple[int, bool]) -> None:
        degree, has_intercept = curve
        self.show_state(f"degree {degree}" if has_intercept else f"degree {degree}, no intercept")


def offered_penalties(scene: Scene) -> list[Option]:
    """Return the options for the strength of a penalty that apply to the scene."""
    return [option for option in PENALTIES if offers(scene, option.name)]


def _penalties(scene: Scene) -> str:
    values = ((option.label, getattr(scene.settings, option.name)) for option in offered_penalties(scene))
    return ", ".join(f"{label} = {value:g}" for label, value in values if value) or "none"


def _training(scene: Scene) -> str:
    if not offers(scene, "optimizer"):
        return f"{scene.settings.epochs:,} epochs" if offers(scene, "epochs") else "best fit"
    choices, optimizer = OPTIONS["optimizer"].values, scene.settings.optimizer
    assert isinstance(choices, Choices)
    return "best fit" if optimizer == "exact" else choices.labels[optimizer]


class PenaltySection(OptionsSection):
    """The section for what holds the weights back."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Penalty", "What holds the weights back.", folded=True)
        self.add_options(_PENALTY)
        self.bind.follow(lambda scene: scene.settings, lambda _: self.show_state(_penalties(document.scene)))
        fallback_penalty = Label(tone=MUTED, scale=0.92)
        self.add(fallback_penalty)
        fallback_penalty.hide()
        document.result_changed.connect(lambda: fallback_penalty.set_text(document.summary.fallback_penalty))


class TrainingSection(OptionsSection):
    """The section for the optimizer and its options."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "Training", "How the best weights are searched for.", folded=True)
        self.add_options(_options_of("training"))
        self.bind.follow(lambda scene: scene.settings, lambda _: self.show_state(_training(document.scene)))
        name = "Start from zero again"
        reset = with_accessible_text(
            QPushButton(name), name, "Training now starts where you clicked in the Weights view."
        )
        reset.clicked.connect(lambda: document.commit(document.scene.with_settings(start=None), name))
        self.add_option("start", "", reset)
