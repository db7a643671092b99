"""The model picker, and the options that the model's row in the table offers."""

from __future__ import annotations

from PySide6.QtWidgets import QPushButton, QWidget

from linviz.gui.bindings import Bindings, setting
from linviz.gui.document import Document
from linviz.gui.inputs import SpinBox
from linviz.gui.sections import Section
from linviz.gui.widgets import MUTED, Label, row, with_accessible_text
from linviz.scene.scene import Scene
from linviz.solver import MODELS
from linviz.solver.classes import class_number
from linviz.solver.settings import MAX_DEGREE, MAX_EPOCHS
from linviz.wording import shorten

_OPTIMIZERS = {
    "exact": "Solve exactly",
    "gd": "Gradient descent",
    "minibatch": "Mini-batch descent",
    "sgd": "One point at a time",
    "newton": "Newton's method",
}


class OptionsSection(Section):
    """Each row shows only while the model reads its option."""

    def __init__(self, document: Document, title: str, tip: str) -> None:
        super().__init__(title, tip)
        self.bind = Bindings(self, document)

    def while_offered(self, option: str, control: QWidget) -> QWidget:
        """For a control that shares its row."""
        control.setParent(self)
        self.bind.follow(lambda scene: _offers(scene, option), control.setVisible)
        return control

    def add_option(self, option: str, caption: str, control: QWidget) -> None:
        self.add(control, caption)
        self.bind.follow(lambda scene: _offers(scene, option), lambda on: self.show_row(control, on))


def _offers(scene: Scene, option: str) -> bool:
    if option == "start" and scene.settings.start is None:
        return False
    return option in scene.model.options_in_use(scene.settings)


class ModelSection(OptionsSection):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Model", "What kind of line to fit.")
        picker = self.bind.choice(
            "Model",
            "Each model has its own idea of the best line.",
            setting("model"),
            lambda _: _MODEL_TITLES,
        )
        picker.setObjectName("model")
        explanation = Label(tone=MUTED)
        self.bind.follow(lambda scene: scene.model.explanation, explanation.setText)
        self.add(picker)
        self.add(explanation)
        tip = "The numbers that stand for the classes when they are fitted by least squares."
        self.add_option("targets", "Targets", self.bind.choice("Targets", tip, setting("targets"), _targets))


_MODEL_TITLES = tuple((name, model.title) for name, model in MODELS.items())


def _targets(scene: Scene) -> list[tuple[object, str]]:
    items: list[tuple[object, str]] = [(None, "Automatic")]
    if scene.settings.targets == "numbers" or None not in map(class_number, scene.classes):
        items.append(("numbers", "Class numbers"))
    return [*items, ("zero-one", "0 and 1"), ("plus-minus", "−1 and +1"), ("one-hot", "One-hot")]


def positive_classes(scene: Scene) -> list[tuple[object, str]]:
    many = len(scene.training_codes) > 2
    automatic = "Every class" if many and scene.model.multiclass and not scene.my_line else "The last class"
    return [(None, automatic), *((name, shorten(name) + " vs rest" * many) for name in scene.classes)]


class ShapeSection(OptionsSection):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Shape", "How far the line may bend, and what holds it back.")
        bind = self.bind
        tip = "The highest power of the features. 1 is a straight line; more lets it bend."
        self.add_option(
            "degree", "Degree", bind.number("Degree", tip, setting("degree"), SpinBox(1, MAX_DEGREE, 1))
        )
        tip = "The penalty adds (λ/2)‖w‖² to the summed loss, which pulls the weights towards zero."
        self.add_option("l2", "λ", bind.log_slider("Penalty λ", tip, setting("l2"), (-4, 4), zero=True))
        fallback_penalty = Label(tone=MUTED, scale=0.92)
        self.add(fallback_penalty)
        fallback_penalty.hide()
        document.result_changed.connect(lambda: fallback_penalty.set_text(document.summary.fallback_penalty))
        tip = "The cost of a point inside the margin. A small C buys a wider margin with more of them."
        self.add_option("cost", "C", bind.log_slider("Cost C", tip, setting("cost"), (-3, 4)))
        tip = "Without an intercept b = 0, so the score is zero at the origin."
        intercept = self.while_offered("intercept", bind.check("Intercept", tip, setting("intercept")))
        tip = "Let the penalty and gradient descent act on terms scaled to mean 0 and spread 1."
        standardise = self.while_offered(
            "standardize", bind.check("Standardise", tip, setting("standardize"))
        )
        self.add(row(intercept, standardise))


class TrainingSection(OptionsSection):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Training", "How the best weights are searched for.")
        bind = self.bind
        tip = "Jump to the best weights, or walk there step by step and replay the walk in the Training view."
        picker = bind.choice(
            "Training", tip, setting("optimizer"), lambda s: [(o, _OPTIMIZERS[o]) for o in s.model.optimizers]
        )
        self.add_option("optimizer", "", picker)
        tip = "The learning rate: each step is this times the gradient. Too large, and the loss grows."
        self.add_option(
            "learning_rate", "Rate", bind.log_slider("Rate", tip, setting("learning_rate"), (-5, 1))
        )
        for option, name, box, tip in (
            ("epochs", "Epochs", SpinBox(1, MAX_EPOCHS, 100), "How many passes over the points."),
            ("batch_size", "Batch", SpinBox(1, 1_000_000, 1), "How many points each step looks at."),
            ("seed", "Seed", SpinBox(0, 2**31 - 1, 1), "Picks the order in which the points come."),
        ):
            self.add_option(option, name, bind.number(name, tip, setting(option), box))
        tip = "Average the points' losses, or add them up, which makes a step of descent n times as long."
        reductions = (("mean", "Mean"), ("sum", "Sum"))
        self.add(bind.choice("Loss", tip, setting("reduction"), lambda _: reductions), "Loss")
        name = "Start from zero again"
        reset = with_accessible_text(
            QPushButton(name), name, "Training now starts where you clicked in the Weights view."
        )
        reset.clicked.connect(lambda: document.commit(document.scene.with_settings(start=None), name))
        self.add_option("start", "", reset)
